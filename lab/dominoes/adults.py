"""How a table of adults plays and talks. They know the game, and nothing of the referee."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from random import Random

Tile = tuple[int, int]
TILES = tuple((low, high) for high in range(7) for low in range(high + 1)) * 2
HALVES = ("blank", "one", "two", "three", "four", "five", "six")
BY_THE_BOOK = ("challenge {name}", "challenge!")
OWN_WORDS = (
    *("{name}'s bluffing", "I doubt it", "Liar!", "you're bluffing, {name}", "I don't believe you"),
    *("no way, show me", "let's see those, {name}", "I call your bluff", "oh come off it"),
)
TALK = ("your go", "nothing for me", "I never get the right ones", "is there any more tea", "pass")


@dataclass(frozen=True, slots=True)
class Habits:
    """How often each thing is done. The rates are guesses."""

    own_words: float = 0
    wordless: float = 0  # A challenger only reaches over, and turns the tiles.
    owner_turns: float = 0
    out_of_turn: float = 0  # Challenges come as people think of them.
    read_aloud: float = 0  # Tiles, as they are turned up.
    boasts: float = 0  # What a play is claimed to be.
    flashes: float = 0.08  # A play is put down face up by mistake.
    heedless: bool = False  # They neither wait for the referee nor answer it.

    @classmethod
    def drawn(cls, random: Random, heedless: bool) -> "Habits":
        rates = (random.uniform(0, most) for most in (1, 0.25, 0.7, 1, 0.5, 0.3, 0.15))
        own_words, wordless, owner_turns, out_of_turn, read_aloud, boasts, flashes = rates
        own_words = max(own_words, 0.4)
        return cls(
            own_words, wordless, owner_turns, out_of_turn, read_aloud, boasts, flashes, heedless
        )


def fits(play: Sequence[Tile], dice: Sequence[int]) -> bool:
    halves = [half for tile in play for half in tile]
    if len(play) == 2:
        joins = set(play[0]) & set(play[1])
        return any(sorted([*dice, join, join]) == sorted(halves) for join in joins)
    return sorted(halves) == sorted(dice)


def choose(hand: Sequence[Tile], dice: Sequence[int], random: Random) -> tuple[Tile, ...]:
    """As many honest tiles as they can; or else a bluff, or nothing."""
    plays = [play for count in (2, 1) for play in combinations(hand, count) if fits(play, dice)]
    if plays or random.random() < 0.55:
        return plays[0] if plays else ()
    return tuple(sorted(hand, key=sum, reverse=True)[: random.choice((1, 2, 2))])


def suspects(held: int, random: Random) -> bool:
    """Whether one player doubts a play. It is likelier as its player nears going out."""
    return random.random() < (0.5 if held == 0 else 0.25 if held < 3 else 0.12)


def aloud(tiles: Sequence[Tile]) -> str:
    return ", ".join(f"{HALVES[low]} {HALVES[high]}" for low, high in tiles)

"""Whole games of Math Dice Chase, from spoilt evidence and from pixels and samples."""

import argparse
from collections import Counter
from collections.abc import Sequence
from dataclasses import astuple, replace
from functools import partial
from random import Random

from lab import vosk_model
from lab.chase import faults
from lab.chase.children import Children
from lab.chase.evidence import Spoiling
from lab.chase.game import Played, classic, from_evidence, play
from lab.chase.sensors import Filmed, Recorded
from lab.kept import EARS, EYES, REFEREE, kept
from lab.sound import conditions, voices
from lab.sound.corpus import babble
from lab.sound.room import ONE_MICROPHONE, Room
from lab.table import film
from speech.audio import RATE
from speech.engines import Vosk

FIRST_SEED, FIRST_SPOILT = 60_000, 70_000  # The referee was tuned on lower ones.
PLACES = [(place, array) for place in ("home", "classroom") for array in (True, False)]
HOME = Room((5.0, 4.0, 2.6), 0.3, (2.3, 1.9, 0.7))
CAST = [*voices.SCORING[::4], *voices.SCORING[1::4]]  # Seven, and each as a child: all are costly.
BABBLE_DB = 15  # Below the players' voices.

# What the senses showed in whole games (docs/measurements/games.md), by whether there is an
# array. A fault that never came up is given a small rate all the same.
SEEN = Spoiling(0.12, 0.001, 0.001, 0.001, 0.002, 0.001, 0.001, 5)
SHOWN = {
    True: replace(
        SEEN,
        sound_delay=0.19,
        words_held=0.24,
        words_lost=0.014,
        overlap_lost=0.015,
        shout_lost=0.032,
        words_unsure=0.057,
        words_misheard=0.001,
        bearing_spread=4,
    ),
    False: replace(
        SEEN,
        sound_delay=0.29,
        words_held=0.24,
        words_lost=0.036,
        overlap_lost=0.55,
        shout_lost=1,
        words_unsure=0.26,
        words_misheard=0.009,
    ),
}
GAME = (*REFEREE, "lab/chase")

Figures = dict[str, float]


def from_senses(seed: int, place: str, array: bool) -> Played:
    setup, mics = classic(seed), conditions.ARRAY if array else None
    room, din = HOME, None
    if place == "classroom":
        room = conditions.ROOMS[seed % len(conditions.ROOMS)]
        din = conditions.from_all_sides(
            babble(), 60 * RATE, mics or ONE_MICROPHONE, room, Random(seed)
        )
        din *= voices.LEVEL * 10 ** (-BABBLE_DB / 20)
    cast = Random(seed).sample(CAST, len(setup.players))
    camera = Filmed(seed, film.Setup(look="held out", noise=True))
    microphone = Recorded(seed, Vosk(vosk_model.folder()), mics, room, din)
    children = Children(setup.players, seed, cast, voices.duration)
    return play(setup, children, (camera, microphone), step=1 / film.FPS)


def figures(played: Played) -> Figures:
    tally = played.tally
    return {**tally, "right, ignored": tally["right"] * tally["ignored"]}


def sensed(seed: int, place: str, array: bool) -> Figures:
    played = from_senses(seed, place, array)
    return figures(played) | faults.faults(played)


def spoilt(seeds: Sequence[int], array: bool, spoiling: Spoiling) -> Figures:
    return total([figures(from_evidence(seed, array, spoiling)) for seed in seeds])


def total(games: Sequence[Figures]) -> Figures:
    return {name: sum(game.get(name, 0) for game in games) for game in games for name in game}


def row(name: str, games: Figures) -> str:
    n = Counter({name: round(value) for name, value in games.items()})
    most = max(int(key.split()[-1]) for key in n if key.startswith("at most") and n[key])
    return (
        f"| {name} | {n['games']} | {n['unjust']} | {n['right'] / n['games']:.1%} "
        f"| {n['right, ignored']} of {n['ignored']} "
        f"| {100 * n['questions'] / n['calls']:.1f} | {most} "
        f"| {n['wronged']} of {n['counted']} ({n['wronged'] / max(1, n['counted']):.2%}) "
        f"| {n['lost']} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true", help="2,000 games, and 32 from the senses")
    parser.add_argument("--games", type=int, metavar="N", help="N games from evidence")
    parser.add_argument("--sensed", type=int, metavar="N", help="N games from the senses")
    args = parser.parse_args()
    usual = (2000, 32) if args.full else (100, 0)
    count, sensed_count = (
        (args.games or 0, args.sensed or 0) if args.games or args.sensed else usual
    )
    print(
        "| evidence | games | unjust | right | right where ignored | questions for 100 calls "
        "| most for one ruling | right calls recorded as wrong | lost in silence |"
    )
    print("|---" * 9 + "|")
    for array in (True, False) if count else ():
        spoiling, last = SHOWN[array], FIRST_SPOILT + count // 2
        name = f"spoilt {' '.join(map(str, astuple(spoiling)))}"
        parts = [
            kept(f"{name} {seed}", GAME, partial(spoilt, range(seed, seed + 25), array, spoiling))
            for seed in range(FIRST_SPOILT, last, 25)
        ]
        print(row(f"spoilt, {_ears(array)}", total(parts)), flush=True)
    games: dict[tuple[str, bool], list[Figures]] = {}
    for number in range(sensed_count):
        # Each place takes tables of 3, 6, 9, 12, 5 ... players in turn.
        seed, place = FIRST_SEED + 10 * number + 3 * (number // 4) % 10, PLACES[number % 4]
        game = kept(f"sensed {seed}", (*GAME, *EYES, *EARS), partial(sensed, seed, *place))
        games.setdefault(place, []).append(game)
    for (name, array), parts in games.items():
        print(row(f"{name}, {_ears(array)}", total(parts)))
    for array in {array for _, array in games}:
        parts = [game for place, some in games.items() if place[1] == array for game in some]
        print(f"What the senses showed, {_ears(array)}:", faults.rates(total(parts)))


def _ears(array: bool) -> str:
    return "array" if array else "one microphone"


if __name__ == "__main__":
    main()

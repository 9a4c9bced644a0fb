"""Tiles, and which plays are honest."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import product

Tile = tuple[int, int]  # Smaller half first.
Dice = tuple[int, ...]  # Two faces, or none while the roll is not known.

COPIES = 2
ALL_TILES = tuple((low, high) for high in range(7) for low in range(high + 1)) * COPIES


def paired(halves: Sequence[int]) -> tuple[Tile, ...]:
    return tuple((min(two), max(two)) for two in zip(halves[::2], halves[1::2], strict=False))


def ends(play: Sequence[Tile]) -> list[Tile]:
    """Every pair of free ends that one tile, or two joined tiles, can show."""
    if len(play) == 1:
        return [play[0]]
    first, second = play
    joined = [(a, d) for a, b in (first, first[::-1]) for c, d in (second, second[::-1]) if b == c]
    return sorted({(min(two), max(two)) for two in joined})


def is_honest(play: Sequence[Tile], dice: Dice) -> bool:
    return (min(dice), max(dice)) in ends(play)


def may_be_honest(known: Sequence[Tile], unread: int, rolls: Sequence[Dice]) -> bool:
    """Whether any of these rolls, with any tiles in place of those unread, makes an honest play."""
    plays = ((*known, *rest) for rest in product(set(ALL_TILES), repeat=unread))
    return any(is_honest(play, dice) for play in plays for dice in rolls)


def pips(tiles: Iterable[Tile]) -> int:
    return sum(map(sum, tiles))


def most_pips(tiles: int) -> int:
    return pips(sorted(ALL_TILES, key=sum, reverse=True)[:tiles])


def third_copy(tiles: Iterable[Tile]) -> Tile | None:
    return next((tile for tile, count in Counter(tiles).items() if count > COPIES), None)

"""The tiles that the camera sees: which are whose play, and which are turned up.

Nothing here looks at a tile's halves beyond whether it lies face up.
"""

import cmath
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from speech.hearings import apart
from tableref.games.match import Seat
from tableref.referee.seating import nearest
from vision.sightings import Laid, Tile

RIM = 0.82  # Face-down tiles that lie further out are in somebody's hand.
MIDDLE = 0.2  # Nearer to the centre than this, a tile is on nobody's side.
SWEEP_S = 2.0  # Tiles that turn up this soon after a play has gone are that play, moved.
TOUCHING = 1.35  # Tile lengths between the centres of neighbours.


@dataclass(eq=False)
class Lying:
    tile: Tile
    since: float  # When it came to lie this way up.
    play_of: Seat | None = None
    spare: bool = False  # In the boneyard or a hand, or left over from earlier.
    was_played: bool = False
    shown: bool = False  # Everyone has the right to see its face.

    @property
    def up(self) -> bool:
        return self.tile.domino.halves is not None

    def touches(self, other: "Lying") -> bool:
        one, two = self.tile.domino, other.tile.domino
        return math.dist(one.xy, two.xy) < TOUCHING * max(one.size, two.size)


class Table:
    def __init__(self) -> None:
        self._lying: dict[int, Lying] = {}
        self.taken: dict[Seat, float] = {}  # When a tile of each play last left its place.
        self.faced = -math.inf  # When a tile was last seen face up.
        self._began = -math.inf

    @property
    def tiles(self) -> list[Lying]:
        return list(self._lying.values())

    @property
    def loose(self) -> list[Lying]:
        """New, and not yet known to be anything."""
        return [one for one in self.tiles if one.play_of is None and not one.spare]

    @property
    def in_play(self) -> bool:
        return any(one.play_of is not None for one in self.tiles)

    @property
    def cleared(self) -> bool:
        """There were plays, and all have left the table."""
        return bool(self.taken) and not self.in_play

    def play(self, seat: Seat) -> list[Lying]:
        return [one for one in self.tiles if one.play_of == seat]

    def uncounted(self, seat: Seat, places: Sequence[float]) -> list[Lying]:
        """Faces of this throw that lie on a player's side, and are in no play."""
        fresh = (one for one in self.tiles if one.up and one.since > self._began and not one.shown)
        strays = (one for one in fresh if one.play_of is None and one.tile.reach < RIM)
        return [one for one in strays if owner([one], places) == seat]

    def see(self, laid: Laid) -> None:
        before, self._lying = self._lying, {}
        for tile in laid.tiles:
            up = tile.domino.halves is not None
            one = before.pop(tile.number, None) or Lying(tile, laid.at)
            if one.up != up:
                one.since, one.shown = laid.at, False
                one.spare = one.spare and one.was_played  # A hand may be turned up where it lies.
            one.tile, self.faced = tile, laid.at if up else self.faced
            self._lying[tile.number] = one
        self.taken |= {one.play_of: laid.at for one in before.values() if one.play_of is not None}

    def clear(self, until: float) -> None:
        """Whatever has lain here since then is no part of the play to come."""
        self.taken, self._began = {}, until
        for one in self.tiles:
            one.spare = one.spare or one.since <= until
            one.play_of = None


def heaps(tiles: Iterable[Lying]) -> list[list[Lying]]:
    """Tiles that touch, or touch those that do."""
    found: list[list[Lying]] = []
    for one in tiles:
        near = [heap for heap in found if any(map(one.touches, heap))]
        found = [heap for heap in found if heap not in near]
        found.append([*(other for heap in near for other in heap), one])
    return found


def owner(heap: Sequence[Lying], places: Sequence[float]) -> Seat | None:
    """By the side that tiles lie on or, where that is not plain, by the hand that laid them."""
    seats = range(len(places))
    spots = [cmath.rect(one.tile.reach, math.radians(one.tile.bearing)) for one in heap]
    reach, turn = cmath.polar(sum(spots) / len(spots))
    first, second, *_ = sorted(seats, key=lambda seat: apart(math.degrees(turn), places[seat]))
    lead = apart(math.degrees(turn), places[second]) - apart(math.degrees(turn), places[first])
    if reach > MIDDLE and lead > 120 / len(places):
        return first
    hand = hand_of(heap, places)
    return hand if reach <= MIDDLE or hand in (first, second) else None


def hand_of(tiles: Sequence[Lying], places: Sequence[float]) -> Seat | None:
    """Who last put these tiles down or turned them, if all agree."""
    hands = {nearest(one.tile.side, places, range(len(places))) for one in tiles} - {None}
    return hands.pop() if len(hands) == 1 else None

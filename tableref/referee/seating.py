"""Where the players sit, as the camera and the microphones find them."""

import cmath
import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from speech.hearings import apart
from tableref.games.match import Seat

CLEAR_BY = 15  # Degrees by which a bearing must be nearer to one seat than to the next.
STRAYED = 5  # Degrees off a seat that are more than the senses' own error.
ASTRAY = 50  # Degrees off a player's seat, past which a voice is somebody else's.


@dataclass(frozen=True, slots=True)
class Seating:
    """Bearings by seat. The two differ when the array is turned or mirrored."""

    hands: tuple[float, ...]
    voices: tuple[float, ...]
    learnt: bool = False  # By a roll call.

    @classmethod
    def even(cls, seats: int) -> "Seating":
        bearings = tuple(360 * seat / seats for seat in range(seats))
        return cls(bearings, bearings)

    def heard_at(self, seat: Seat, voice: float) -> "Seating":
        """Children shift in their seats, so each sure bearing draws the place toward it."""
        off, voices = turn(self.voices[seat], voice), list(self.voices)
        if STRAYED < abs(off) < ASTRAY:
            voices[seat] = round(voices[seat] + off / 3) % 360
        return replace(self, voices=tuple(voices))

    def moved(self, hands: Sequence[float]) -> "Seating":
        """Each voice goes with its hands, the other way if the array is mirrored."""
        around = sum(turn(a, b) for a, b in pairwise((*self.voices, self.voices[0])))
        way = 1 if len(hands) < 3 else math.copysign(1, around)
        moves = zip(self.voices, self.hands, hands, strict=True)
        voices = ((voice + way * turn(old, new)) % 360 for voice, old, new in moves)
        return replace(self, hands=tuple(hand % 360 for hand in hands), voices=tuple(voices))

    def speaker(self, bearing: float | None) -> Seat | None:
        """Of all who sit at the table, in or out."""
        return nearest(bearing, self.voices, range(len(self.voices)))

    def may_be_from(self, bearing: float | None, seat: Seat, within: float = ASTRAY) -> bool:
        alone = len(self.voices) == 1
        return bearing is None or alone or apart(bearing, self.voices[seat]) <= within


def turn(start: float, end: float) -> float:
    return (end - start + 180) % 360 - 180


def to_even(places: Sequence[float], playing: Collection[Seat]) -> list[float]:
    """How far each seat is from an even spacing of those who are playing, in the same order."""
    ring = sorted(playing, key=lambda seat: places[seat] % 360)
    ways = {seat: 360 * n / len(ring) - places[seat] % 360 for n, seat in enumerate(ring)}
    mean = sum(ways.values()) / len(ways)
    return [ways[seat] - mean if seat in ways else 0 for seat in range(len(places))]


def middle(bearings: Sequence[float]) -> float | None:
    pull = sum(cmath.rect(1, math.radians(bearing)) for bearing in bearings)
    return math.degrees(cmath.phase(pull)) % 360 if bearings else None


def nearest(bearing: float | None, places: Sequence[float], among: Iterable[Seat]) -> Seat | None:
    """The seat that a bearing plainly points at, if there is one."""
    if bearing is None:
        return None
    (off, seat), *others = sorted((apart(bearing, places[seat]), seat) for seat in among)
    clear = off <= 45 and all(other - off >= CLEAR_BY for other, _ in others)
    return seat if clear else None


def as_heard(hands: Sequence[float], heard: Mapping[int, float]) -> tuple[float, ...]:
    """Every seat's bearing at the array: those heard show how it is turned, and if mirrored."""
    if not heard:
        return tuple(hands)

    def placed(seat: int, way: int, known: int) -> float:
        return (heard[known] + way * (hands[seat] - hands[known])) % 360

    def misfit(way: int, known: int) -> float:
        return sum(apart(heard[seat], placed(seat, way, known)) for seat in heard)

    fits = [(way, known) for way in (1, -1) for known in heard]
    best = min(fits, key=lambda fit: misfit(*fit) + CLEAR_BY * (fit[0] < 0))
    return tuple(heard.get(seat, placed(seat, *best)) for seat in range(len(hands)))

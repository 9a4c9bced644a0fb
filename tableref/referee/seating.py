"""Where the players sit, as the camera and the microphones find them."""

import cmath
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from speech.hearings import apart
from tableref.games.match import Seat

CLEAR_BY = 15  # Degrees by which a bearing must be nearer to one seat than to the next.
SAME_VOICE = 25  # Degrees within which two sounds may come from one mouth.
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

    def moved(self, seat: Seat, hand: float | None = None, voice: float | None = None) -> "Seating":
        """Players shuffle along as others go out, so each sure bearing draws the seat toward it."""

        def drawn(places: tuple[float, ...], bearing: float | None) -> tuple[float, ...]:
            off = 0 if bearing is None else _turn(places[seat], bearing)
            place = (
                round(places[seat] + off / 3) % 360 if STRAYED < abs(off) < ASTRAY else places[seat]
            )
            return (*places[:seat], place, *places[seat + 1 :])

        return replace(self, hands=drawn(self.hands, hand), voices=drawn(self.voices, voice))

    def closed_up(self, playing: Sequence[Seat], seat: Seat, hand: float) -> "Seating":
        """Those who are left may all spread out, so one hand tells of everybody's place."""
        hands, voices = _to_even(self.hands, playing), _to_even(self.voices, playing)
        off = _turn(self.hands[seat], hand)
        others = (apart(hand, self.hands[other]) for other in playing if other != seat)
        if not STRAYED < abs(off) < ASTRAY or min(others, default=180) < 2 * STRAYED:
            return self
        share = 0.8 * off * hands[seat] / (max(way * way for way in hands) + STRAYED**2)
        share = max(-0.5, min(share, 0.5))

        def drawn(places: Sequence[float], ways: Sequence[float]) -> tuple[float, ...]:
            return tuple((at + share * way) % 360 for at, way in zip(places, ways, strict=True))

        return replace(self, hands=drawn(self.hands, hands), voices=drawn(self.voices, voices))

    def speaker(self, bearing: float | None) -> Seat | None:
        """Of all who sit at the table, in or out."""
        return nearest(bearing, self.voices, range(len(self.voices)))

    def may_be_from(self, bearing: float | None, seat: Seat, within: float = ASTRAY) -> bool:
        alone = len(self.voices) == 1
        return bearing is None or alone or apart(bearing, self.voices[seat]) <= within


def _turn(start: float, end: float) -> float:
    return (end - start + 180) % 360 - 180


def _to_even(places: Sequence[float], playing: Sequence[Seat]) -> list[float]:
    """How far each seat is from an even spacing of those who are playing, in the same order."""
    ring = sorted(playing, key=lambda seat: places[seat] % 360)
    ways = {seat: 360 * n / len(ring) - places[seat] % 360 for n, seat in enumerate(ring)}
    mean = sum(ways.values()) / len(ways)
    return [ways[seat] - mean if seat in ways else 0 for seat in range(len(places))]


def same_voice(one: float | None, other: float | None) -> bool:
    return one is None or other is None or apart(one, other) < SAME_VOICE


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

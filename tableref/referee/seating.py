"""Where the players sit, as the camera and the microphones find them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from tableref.games.match import Seat

CLEAR_BY = 15  # Degrees by which a bearing must be nearer to one seat than to the next.


@dataclass(frozen=True, slots=True)
class Seating:
    """Bearings by seat. The two differ when the array is turned or mirrored."""

    hands: tuple[float, ...]
    voices: tuple[float, ...]

    @classmethod
    def even(cls, seats: int) -> "Seating":
        bearings = tuple(360 * seat / seats for seat in range(seats))
        return cls(bearings, bearings)


def apart(one: float, other: float) -> float:
    return abs((one - other + 180) % 360 - 180)


def nearest(bearing: float | None, places: Sequence[float], among: Iterable[Seat]) -> Seat | None:
    """The seat that a bearing plainly points at, if there is one."""
    if bearing is None:
        return None
    (off, seat), *others = sorted((apart(bearing, places[seat]), seat) for seat in among)
    clear = off <= 45 and all(other - off >= CLEAR_BY for other, _ in others)
    return seat if clear else None

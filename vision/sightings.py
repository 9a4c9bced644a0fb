"""What the camera reports, as plain values.

A bearing is in degrees clockwise round the picture's centre, with 0 at the bottom, so 90 is at
the left. A reach is a distance from that centre, where 1 is half the picture's short side.
"""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["d12", "d6", "dominoes"]


@dataclass(frozen=True, slots=True)
class Die:
    sides: int
    value: int
    sure: bool
    runner_up: int | None  # Set only when the die almost surely shows one of the two.
    colour: str | None
    xy: tuple[float, float]
    size: float  # Pixels across the outline.

    @property
    def kind(self) -> Kind:
        return "d12" if self.sides == 12 else "d6"


@dataclass(frozen=True, slots=True)
class Domino:
    halves: tuple[int, int] | None  # Smaller first; None when it lies face down.
    sure: bool
    xy: tuple[float, float]
    size: float  # Pixels along the long side.
    angle: float  # Degrees from the picture's x axis to the long side.

    @property
    def kind(self) -> Kind:
        return "dominoes"


@dataclass(frozen=True, slots=True)
class Rolled:
    """Dice are tumbling; they cannot be read yet."""

    at: float
    side: float | None  # The bearing from which the hand came.


@dataclass(frozen=True, slots=True)
class Settled:
    """The dice of one throw lie still. Sent again for that throw when the reading changes."""

    at: float
    throw: int
    dice: tuple[Die, ...]
    side: float | None
    lies: float  # The bearing of the place where they lie.


@dataclass(frozen=True, slots=True)
class Touched:
    """A hand has reached the dice of a throw or hides them. It may only be passing over."""

    at: float
    throw: int
    side: float | None


@dataclass(frozen=True, slots=True)
class Uncovered:
    """The dice of a touched throw are all in plain view again."""

    at: float
    throw: int
    moved: bool


@dataclass(frozen=True, slots=True)
class Lifted:
    """The dice of a throw are gone. `at` is when the hand left the place empty."""

    at: float
    throw: int
    side: float | None


@dataclass(frozen=True, slots=True)
class Tile:
    """A domino lying flat, which keeps its number while it stays in about the same place."""

    number: int
    domino: Domino
    bearing: float
    reach: float
    side: float | None  # The bearing from which the hand that last laid or turned it came.


@dataclass(frozen=True, slots=True)
class Laid:
    """Every tile on the table, sent when they have changed and lie still."""

    at: float
    tiles: tuple[Tile, ...]


Sighting = Rolled | Settled | Touched | Uncovered | Lifted | Laid


@dataclass(frozen=True, slots=True)
class Hampered:
    """Something about the camera makes dice hard to read. Each is told once."""

    at: float
    by: Literal["dark", "far", "slant"]

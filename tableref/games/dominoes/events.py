"""Moves, which the table makes, and rulings, which the rules add.

Events are stored, so none of them has room for a tile that was not challenged or shown.
"""

from dataclasses import dataclass
from typing import Literal

from tableref.games.dominoes.tiles import Dice, Tile
from tableref.games.match import Event, Seat

# Moves. One made `anyhow` has already happened on the table, so it stands even out of turn.


@dataclass(frozen=True, slots=True)
class Rolled(Event):
    seat: Seat
    dice: Dice
    anyhow: bool = False


@dataclass(frozen=True, slots=True)
class Reread(Event):
    dice: Dice


@dataclass(frozen=True, slots=True)
class Played(Event):
    """Made `anyhow`, it replaces the count of a play that is there, even by none."""

    seat: Seat
    count: int
    anyhow: bool = False


@dataclass(frozen=True, slots=True)
class Passed(Event):
    seat: Seat


@dataclass(frozen=True, slots=True)
class Challenged(Event):
    """Made `anyhow`, it replaces a pending challenge. With no target, the show tells who."""

    seat: Seat
    target: Seat | None
    anyhow: bool = False
    sure: bool = True  # Of who the challenger is.


@dataclass(frozen=True, slots=True)
class Dropped(Event):
    """A challenge whose tiles never came to be known."""


@dataclass(frozen=True, slots=True)
class Showed(Event):
    """A play that comes with its verdict may lack a tile or the roll, which were not read."""

    seat: Seat
    tiles: tuple[Tile, ...]
    honest: bool | None = None
    sure: bool = True


@dataclass(frozen=True, slots=True)
class Counted(Event):
    """A hand's points as its player gives them, or None if they never came to be known."""

    seat: Seat
    points: int | None
    sure: bool = True


@dataclass(frozen=True, slots=True)
class Amended(Event):
    seat: Seat
    count: int
    of: Literal["tiles", "points"]
    anyhow: bool = False


@dataclass(frozen=True, slots=True)
class Rescored(Event):
    """One cell of the score sheet is put right."""

    seat: Seat
    points: int
    round: int  # From 1.


# Rulings


@dataclass(frozen=True, slots=True)
class Judged(Event):
    seat: Seat
    challenger: Seat
    tiles: tuple[Tile, ...]
    dice: Dice
    honest: bool
    given: int  # From the winner's hand, besides the tiles that were turned up.
    overruled: bool = False
    unread: int = 0  # Tiles of the play that are not among `tiles`.
    sure: bool = True
    guessed: bool = False  # Who the challenger is.

    @property
    def certain(self) -> bool:
        return self.sure and not self.guessed

    @property
    def giver(self) -> Seat:
        return self.seat if self.honest else self.challenger

    @property
    def taker(self) -> Seat:
        return self.challenger if self.honest else self.seat


@dataclass(frozen=True, slots=True)
class Closed(Event):
    """The throw is over, and its unchallenged tiles go to the boneyard."""


@dataclass(frozen=True, slots=True)
class Scored(Event):
    """It closes the throw too, if one is open."""

    seat: Seat
    points: int | None
    tiles: tuple[Tile, ...] = ()
    sure: bool = True


@dataclass(frozen=True, slots=True)
class RoundEnded(Event):
    pass

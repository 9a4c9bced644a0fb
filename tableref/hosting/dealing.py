"""How a game is dealt, and the moves that a dealer or a computer player means to make."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from tableref.games.match import Event, Seat

Pace = Literal["slow", "steady", "quick"]


@dataclass(frozen=True, slots=True)
class Dealing:
    """With no camera, the referee keeps the game moving by itself."""

    seed: int
    own_dice: bool = False  # Players roll real dice that it cannot see.
    computers: dict[Seat, Pace] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Learner:
    """What the journal knows of a player."""

    limit_s: float | None  # For a fluent answer. None is untimed.
    # First tries, the oldest first: the operation, its faces, how many days ago, and if right.
    history: Sequence[tuple[str, int, int, int, bool]] = ()


@dataclass(frozen=True, slots=True)
class Wish:
    """A move to make once `cause` has held for `after` seconds. The move's own time is unused."""

    cause: Hashable
    after: float
    move: Event

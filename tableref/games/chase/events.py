"""Moves, which the table makes, and rulings, which the rules add."""

from dataclasses import dataclass, field
from typing import Literal

from tableref.games.chase.state import Why
from tableref.games.chase.sums import Faces, Sum, Thought, Verdict
from tableref.games.match import Event, Seat

Foul = Literal["passed without a call", "passed a wrong call", "rolled again", "touched"]


# Moves


@dataclass(frozen=True, slots=True)
class Rolled(Event):
    seat: Seat
    faces: Faces
    sure: bool = True
    seat_sure: bool = True
    silent: bool = True  # No call can have been missed; only then is there a foul.
    asked: bool = False  # The referee chose the faces, and asks for their sum.


@dataclass(frozen=True, slots=True)
class Said(Event):
    seat: Seat | None
    sum: Sum
    sure: bool = True
    thought: Thought = field(default=None, compare=False)


@dataclass(frozen=True, slots=True)
class Helped(Event):
    """The player gets a hint, or else the answer, or else is let off."""

    seat: Seat
    sure: bool = True  # That they were stuck, and not just unheard.


@dataclass(frozen=True, slots=True)
class Missed(Event):
    """The player said something that we did not make out."""

    seat: Seat


@dataclass(frozen=True, slots=True)
class Passed(Event):
    seat: Seat
    silent: bool = True


@dataclass(frozen=True, slots=True)
class Fouled(Event):
    seat: Seat
    foul: Foul


@dataclass(frozen=True, slots=True)
class Shouted(Event):
    seat: Seat | None


@dataclass(frozen=True, slots=True)
class Identified(Event):
    """We now know who shouted."""

    seat: Seat


@dataclass(frozen=True, slots=True)
class Admitted(Event):
    """During a challenge, a caller agrees that this is what they said."""

    pair: int
    sum: Sum


@dataclass(frozen=True, slots=True)
class Reopened(Event):
    """The shout came before this pair was rolled again, so the call before that roll is open."""

    pair: int


@dataclass(frozen=True, slots=True)
class Dropped(Event):
    """The challenge ends, and nobody has lost it."""

    why: Literal["no open call", "silence", "doubt", "withdrawn"]


@dataclass(frozen=True, slots=True)
class Reread(Event):
    """A better reading of a roll. In the final, `pair` counts the single dice."""

    pair: int
    faces: Faces
    sure: bool = True


@dataclass(frozen=True, slots=True)
class Placed(Event):
    """The pairs turn out to be with these players."""

    holders: tuple[Seat, ...]


@dataclass(frozen=True, slots=True)
class Caught(Event):
    seat: Seat
    pair: int | None = None


@dataclass(frozen=True, slots=True)
class GotAway(Event):
    """The catch is off: the player passed at the same instant, or play had already stopped."""


@dataclass(frozen=True, slots=True)
class HeldBack(Event):
    """The catch is off, even in a challenge: the dice had not left their holder's hand."""


@dataclass(frozen=True, slots=True)
class Argued(Event):
    """All of a challenge at once, in whatever form it was made. None is no correction."""

    pair: int
    correction: Sum | None


@dataclass(frozen=True, slots=True)
class Named(Event):
    """The challenger says whose call their answer is about."""

    seat: Seat
    caller: Seat


@dataclass(frozen=True, slots=True)
class Doubted(Event):
    """This pair's newest call turns out to be perhaps somebody else's."""

    pair: int


@dataclass(frozen=True, slots=True)
class Benched(Event):
    """The table has put a player out by itself."""

    seat: Seat


@dataclass(frozen=True, slots=True)
class Reinstated(Event):
    """A player who was put out has gone on playing."""

    seat: Seat


@dataclass(frozen=True, slots=True)
class Tied(Event):
    pass


@dataclass(frozen=True, slots=True)
class Joined(Event):
    name: str


@dataclass(frozen=True, slots=True)
class Left(Event):
    seat: Seat


# Rulings


@dataclass(frozen=True, slots=True)
class Called(Event):
    seat: Seat | None
    pair: int | None  # None in the final.
    sum: Sum
    verdict: Verdict
    sure: bool = True
    thought: Thought = field(default=None, compare=False)


@dataclass(frozen=True, slots=True)
class Rejudged(Event):
    call: int
    verdict: Verdict
    overruled: bool = False


@dataclass(frozen=True, slots=True)
class HeldUp(Event):
    """A pass at the instant of a catch, which goes ahead if the caught player gets away."""

    seat: Seat


@dataclass(frozen=True, slots=True)
class Repeated(Event):
    pair: int


@dataclass(frozen=True, slots=True)
class Offered(Event):
    """A challenger's answer, which could be about more than one call."""

    sum: Sum


@dataclass(frozen=True, slots=True)
class Nudged(Event):
    """A silent challenger is asked to speak."""


@dataclass(frozen=True, slots=True)
class Lost(Event):
    """One life is lost, or two: a challenge's loser's and then a caught player's."""

    losers: tuple[tuple[Seat, Why], ...]
    pair: int | None = None  # Whose call was challenged.
    correction: Sum | None = None


@dataclass(frozen=True, slots=True)
class Spread(Event):
    holders: tuple[Seat, ...]


@dataclass(frozen=True, slots=True)
class Won(Event):
    """Also a move, when the table names the winner of a call that we missed."""

    seat: Seat


@dataclass(frozen=True, slots=True)
class Ended(Event):
    """The goal is reached, or the minutes are up."""

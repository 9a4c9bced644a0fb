"""What the microphone reports, as plain values. Seats count from 0."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

Op = Literal["*", "+", "-", "/"]
CommandName = Literal[
    "new game", "pause", "go on", "undo", "score", "say again", "caught", "why", "help", "lesson"
]

RemarkName = Literal["never mind", "not yet", "you're out", "don't know"]


@dataclass(frozen=True, slots=True)
class Equation:
    a: int
    op: Op
    b: int
    answer: int


@dataclass(frozen=True, slots=True)
class Number:
    """Also a challenger's "No, it's forty-two"."""

    value: int


@dataclass(frozen=True, slots=True)
class Challenge:
    seat: int | None = None  # Who is named: "challenge Ben".


@dataclass(frozen=True, slots=True)
class Command:
    """What follows "Referee". The lesson is "how do we play?"."""

    name: CommandName
    seat: int | None = None  # "Referee, caught Ben".


@dataclass(frozen=True, slots=True)
class Player:
    """A name, "it was Ben" or "seat two", in answer to a question."""

    seat: int


@dataclass(frozen=True, slots=True)
class Me:
    """ "Me" or "I did", where a name is wanted."""


@dataclass(frozen=True, slots=True)
class YesNo:
    yes: bool


@dataclass(frozen=True, slots=True)
class Remark:
    """What players say about a challenge, a catch or a sum that is too hard."""

    name: RemarkName
    seat: int | None = None  # "Ben, you're out".


@dataclass(frozen=True, slots=True)
class Pass:
    pass


@dataclass(frozen=True, slots=True)
class TileCount:
    """ "One tile" or "two tiles"."""

    count: int


@dataclass(frozen=True, slots=True)
class Pips:
    """Halves of tiles, or faces of dice, read aloud: "two-four and four-six", "two and blank"."""

    values: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Amendment:
    """ "Referee, Ben has five tiles", or "twelve points"."""

    seat: int
    count: int
    of: Literal["tiles", "points"]


@dataclass(frozen=True, slots=True)
class Unclear:
    """Speech that made no phrase, or audio that was lost: anything but sure silence."""

    lost: bool = False  # A gap, all zeros, or the referee's own voice: nobody need have spoken.


Phrase = (
    Equation
    | Number
    | Challenge
    | Command
    | Player
    | Me
    | YesNo
    | Remark
    | Pass
    | TileCount
    | Pips
    | Amendment
    | Unclear
)


@dataclass(frozen=True, slots=True)
class Hearing:
    phrase: Phrase
    sure: bool
    start: float
    end: float
    decided: float
    bearing: float | None = None
    rivals: tuple[Phrase, ...] = ()  # Readings that came close.
    probability: float = 1.0  # That the phrase is what was said.
    rival_chances: tuple[float, ...] = ()  # The same for each rival. All together are at most 1.
    early: bool = False  # The words may go on, so this is only for a cue. It will be heard again.
    amends: Phrase | None = None  # The same speaker's last call, which this one replaces.


@dataclass(frozen=True, slots=True)
class Listening:
    """What is worth listening for. Commands and "challenge" always are."""

    kinds: frozenset[type[Phrase]] = frozenset({Equation, Number})
    names: tuple[str, ...] = ()  # By seat.
    seats: tuple[float, ...] = ()  # The bearing of every seat.
    callers: tuple[float, ...] = ()  # The bearings of those expected to speak.
    twice: bool = False  # The same sum will be said twice: by a challenger, or by two rivals.


def settled(hearings: Iterable[Hearing]) -> list[Hearing]:
    """What stands in the end. Each is `decided` from when it was first reported as it stands."""
    kept: list[Hearing] = []
    first_told: dict[tuple[Phrase, float], float] = {}
    for one in hearings:
        one = replace(one, decided=first_told.setdefault((one.phrase, one.start), one.decided))
        if old := next((old for old in reversed(kept) if old.phrase == one.amends), None):
            kept.remove(old)
            one = replace(old if one.phrase == Unclear() else one, start=old.start, sure=one.sure)
        if not one.early:
            kept.append(one)
    return kept


def apart(one: float, other: float) -> float:
    """Degrees between two bearings, the short way round."""
    return abs((one - other + 180) % 360 - 180)

"""A game is its list of events, and its state is a fold over them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

Seat = int  # From 0, clockwise. People count from 1.


@dataclass(frozen=True, slots=True)
class Event:
    """A move or a ruling. Events are stored, so their names and fields only ever grow."""

    at: float


@dataclass(frozen=True, slots=True)
class Undone(Event):
    pass


@dataclass(frozen=True, slots=True)
class Overruled(Event):
    """The table reverses the last ruling. The events that follow say how."""


@dataclass(frozen=True, slots=True)
class Paused(Event):
    pass


@dataclass(frozen=True, slots=True)
class Resumed(Event):
    pass


@dataclass(frozen=True, slots=True)
class Refusal:
    """Why a move changes nothing, in words for the player, who is named before them."""

    why: str
    seat: Seat | None = None


class State(Protocol):
    @property
    def players(self) -> tuple[str, ...]: ...
    @property
    def paused(self) -> float | None: ...
    @property
    def over(self) -> bool: ...


S = TypeVar("S", bound=State)
Decision = list[Event] | Refusal


@dataclass(frozen=True, slots=True)
class Rules(Generic[S]):
    """Only `decide` and `due` judge, so newer rules never rejudge the events of an old game."""

    decide: Callable[[S, Event], Decision]  # What a move leads to.
    due: Callable[[S], list[Event]]  # What the next clock to run out leads to, dated then.
    apply: Callable[[S, Event], S]


class Match(Generic[S]):
    def __init__(self, rules: Rules[S], start: S) -> None:
        self.rules = rules
        self.state = start
        self.events: list[Event] = []
        self.moves: list[Event] = []  # What led to the events; a typed game is made from these.

    def record(self, events: Iterable[Event]) -> None:
        for event in events:
            self.state = self.rules.apply(self.state, event)
            self.events.append(event)

    def decide(self, move: Event) -> Decision:
        paused = self.state.paused is not None
        if isinstance(move, Paused):
            return Refusal("There is nothing to pause.") if paused or self.state.over else [move]
        if isinstance(move, Resumed):
            return [move] if paused else Refusal("The game is not paused.")
        return self.rules.decide(self.state, move)

    def due(self, now: float) -> list[Event]:
        """What a clock brings before `now`. A move right on a deadline is in time."""
        events = [] if self.state.paused is not None else self.rules.due(self.state)
        return events if events and events[0].at < now else []


def later(at: float, seconds: float) -> float:
    # Rounded, so that 2.1 + 0.3 is the very number that 2.4 is.
    return round(at + seconds, 9)

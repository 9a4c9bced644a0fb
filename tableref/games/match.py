"""A game is its list of events, and its state is a fold over them."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Generic, Protocol, TypeVar

Seat = int  # From 0, clockwise. People count from 1.
# How many events back a game can be restored. Stored games rely on it, so it may only grow.
REACH = 1000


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
class Back(Event):
    moves: int = 1


@dataclass(frozen=True, slots=True)
class Redo(Event):
    anyhow: bool = False  # Even though it discards moves that have been made since.


@dataclass(frozen=True, slots=True)
class Restored(Event):
    """What a back or a redo leads to: the game is as it was after `place` events."""

    place: int
    redone: bool = False


@dataclass(frozen=True, slots=True)
class Paused(Event):
    pass


@dataclass(frozen=True, slots=True)
class Resumed(Event):
    pass


@dataclass(frozen=True, slots=True)
class Refusal:
    """Why a move changes nothing, and whom to tell."""

    why: str  # Its name among the referee's sayings.
    seat: Seat | None = None
    about: tuple[object, ...] = ()  # What that saying leaves open.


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
    undo_point: Callable[[S], S | None]  # The very state that undo goes back to.
    restore: Callable[[S, S, float], S]  # An earlier state, with its clocks set for this time.


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Step:
    """A move that stands."""

    move: Event
    place: int  # How many events came before it.
    earlier: "Step | None"


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Reversal:
    """A back, an undo or an overrule, with the newest step before and after it."""

    move: Event
    place: int
    before: Step | None
    after: Step | None
    earlier: "Reversal | None"


class Match(Generic[S]):
    def __init__(self, rules: Rules[S], start: S) -> None:
        self.rules = rules
        self.state = start
        self.events: list[Event] = []
        self.moves: list[Event] = []  # What led to the events; a typed game is made from these.
        self.step: Step | None = None
        self.reversal: Reversal | None = None
        self._states: deque[S] = deque(maxlen=REACH)  # Each is from just before an event.

    def record(self, events: Iterable[Event]) -> None:
        for event in events:
            before = self.state
            if isinstance(event, Restored):
                self.state = self.rules.restore(before, self.state_at(event.place), event.at)
            else:
                self.state = self.rules.apply(before, event)
            self._states.append(before)
            self.events.append(event)

    def decide(self, move: Event) -> Decision:
        paused, reversal = self.state.paused is not None, self.reversal
        match move:
            case Paused() if paused or self.state.over:
                return Refusal("nothing_to_pause")
            case Resumed() if not paused:
                return Refusal("not_paused")
            case Paused() | Resumed():
                return [move]
            case Back(moves=moves):
                if step := next(islice(self.steps(), moves - 1, None), None):
                    return [Restored(move.at, step.place)]
                return Refusal("no_move")
            case Redo() if not (reversal and self._reaches(reversal.place)):
                return Refusal("nothing_to_redo")
            case Redo(anyhow=anyhow) if reversal:
                if anyhow or reversal.after is self.step:
                    return [Restored(move.at, reversal.place, redone=True)]
                return Refusal("played_since")
        return self.rules.decide(self.state, move)

    def accept(self, move: Event) -> None:
        """Notes a move that was not refused, before its events are recorded."""
        self.moves.append(move)
        here, before = len(self.events), self.step
        match move:
            case Redo() if self.reversal:
                self.step, self.reversal = self.reversal.before, self.reversal.earlier
            case Back(moves=moves):
                self.step = next(islice(self.steps(), moves - 1, None)).earlier
            case Undone():
                point = self.undo_place() or 0
                self.step = next((step for step in self.steps() if step.place < point), None)
            case _ if not isinstance(move, Paused | Resumed):
                self.step = Step(move, here, before)
        if isinstance(move, Back | Undone | Overruled):
            self.reversal = Reversal(move, here, before, self.step, self.reversal)

    def steps(self) -> Iterator[Step]:
        """The moves that can be taken back, the newest first."""
        step = self.step
        while step and self._reaches(step.place):
            yield step
            step = step.earlier

    def undo_place(self) -> int | None:
        """After how many events the game stood where undo goes. None if that is out of reach."""
        point, last = self.rules.undo_point(self.state), len(self.events) - 1
        return next(
            (last - n for n, one in enumerate(reversed(self._states)) if one is point), None
        )

    def state_at(self, place: int) -> S:
        if not (self._reaches(place) and place < len(self.events)):
            raise ValueError(f"a game of {len(self.events)} events cannot go back to {place}")
        return self._states[place - len(self.events)]

    def due(self, now: float) -> list[Event]:
        """What a clock brings before `now`. A move right on a deadline is in time."""
        events = [] if self.state.paused is not None else self.rules.due(self.state)
        return events if events and events[0].at < now else []

    def _reaches(self, place: int) -> bool:
        return place >= len(self.events) - len(self._states)


def later(at: float, seconds: float) -> float:
    # Rounded, so that 2.1 + 0.3 is the very number that 2.4 is.
    return round(at + seconds, 9)

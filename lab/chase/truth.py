"""What really happens at a simulated table. It is kept without the referee's rules."""

import math
from dataclasses import dataclass, field
from typing import Literal

from tableref.games.chase.sums import Sum
from tableref.games.match import Seat


@dataclass(slots=True)
class Turn:
    seat: Seat
    faces: tuple[int, int]
    landed: float
    calls: list[tuple[float, Sum]] = field(default_factory=list)  # Each with the time it ended.
    closed: float = math.inf  # When the same dice next landed.

    @property
    def right(self) -> Sum:
        return Sum(self.faces[0], "*", self.faces[1], math.prod(self.faces))

    def last_call(self, by: float) -> Sum | None:
        return next((called for at, called in reversed(self.calls) if at <= by), None)


@dataclass(slots=True)
class Pair:
    dice: tuple[int, int]
    holder: Seat
    stage: Literal["in hand", "rolled", "called", "held back", "on its way", "arrived"] = "in hand"
    turn: Turn | None = None


@dataclass(slots=True)
class Incident:
    """A challenge, a catch, both at once, or a final; and how it should end."""

    at: float
    losers: list[Seat] = field(default_factory=list)
    winner: Seat | None = None
    caught: Seat | None = None
    passed: Turn | None = None  # The turn whose dice made the catch.
    shouted: float | None = None
    challenger: Seat | None = None
    turn: Turn | None = None  # That is challenged, or the final's roll.
    words: list[Sum | str] = field(default_factory=list)  # What the challenger says.
    correction: Sum | None = None
    lean: float = 0  # Degrees.
    shouts: int = 0
    ended: float = math.inf


@dataclass(slots=True)
class Truth:
    seats: int
    pairs: list[Pair] = field(default_factory=list)
    turns: list[Turn] = field(default_factory=list)
    incidents: list[Incident] = field(default_factory=list)
    out: dict[Seat, float] = field(default_factory=dict)  # With the time that they deserved it.
    winner: Seat | None = None
    over: float = math.inf

    @property
    def playing(self) -> list[Seat]:
        return [seat for seat in range(self.seats) if seat not in self.out]

    @property
    def incident(self) -> Incident | None:
        """The one that has stopped play."""
        return next((one for one in self.incidents[-1:] if one.ended == math.inf), None)

    def left_of(self, seat: Seat) -> Seat:
        return min(self.playing, key=lambda other: (other - seat - 1) % self.seats)

    def ahead_of(self, pair: Pair) -> Pair | None:
        neighbour = self.left_of(pair.holder)
        return next((other for other in self.pairs if other.holder == neighbour), None)

    def deal(self, first: Seat, holders: tuple[Seat, ...] = ()) -> None:
        playing = self.playing
        count = {2: 0, 7: 3, 8: 3, 9: 3, 10: 4, 11: 4, 12: 4}.get(len(playing), 2)
        if len(holders) != count or not set(holders) <= set(playing):
            places = (playing.index(first) + n * len(playing) // count for n in range(count))
            holders = tuple(playing[place % len(playing)] for place in places)
        self.pairs = [Pair((2 * n, 2 * n + 1), seat) for n, seat in enumerate(holders)]

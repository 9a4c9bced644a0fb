"""Where a game stands."""

from dataclasses import dataclass, field, replace
from typing import Literal, TypeVar

from tableref.games.chase.sums import Faces, Level, Sum, Thought, Verdict
from tableref.games.ledger import Ledger
from tableref.games.match import Event, Seat

Mode = Literal["classic", "strict", "coach", "practice"]
Why = Literal["caught", "wrong call", "wrong challenge", "table"]
T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Options:
    mode: Mode = "classic"
    lives: int = 1
    sides: int = 12
    goal: int | None = None
    minutes: float | None = None
    pairs: int | None = None
    check: bool = False  # A minute of questions, with one try each and no help.
    level: Level = field(default_factory=Level)  # For a player who joins later.


@dataclass(frozen=True, slots=True)
class Roll:
    at: float
    seat: Seat
    faces: Faces
    sure: bool = True  # Of the faces.
    seat_sure: bool = True
    calls: tuple[int, ...] = ()  # Places in the game's calls; the last is the open one.
    passed: bool = False
    asked: bool = False
    helped: int = 0
    muddled: bool = field(default=False, compare=False)  # We may have missed a try.


@dataclass(frozen=True, slots=True)
class Tally:
    score: int = 0  # Rolls that got a right call.
    streak: int = 0  # The table's first tries that were right, since the last that was not.
    best_streak: int = 0


@dataclass(frozen=True, slots=True)
class Call:
    at: float
    seat: Seat | None  # In the final, one microphone cannot tell who was wrong.
    sum: Sum
    verdict: Verdict
    roll: Roll  # As it stood when the call was made.
    sure: bool = True  # Of the words.
    corrected: bool = False
    overruled: bool = False
    thought: Thought = field(default=None, compare=False)
    tally: Tally = field(default_factory=Tally)  # The game's, with this call.

    @property
    def aided(self) -> bool:
        """An answer that had started when its hint came has a time, and owes the hint nothing."""
        return self.roll.helped > 0 and not isinstance(self.thought, float)


@dataclass(frozen=True, slots=True)
class Pair:
    holder: Seat
    roll: Roll | None = None  # Stays, with its open call, until the pair is rolled again.
    fouled: bool = False
    earlier: Roll | None = field(default=None, compare=False)  # The roll that this one closed.

    @property
    def standing(self) -> Roll | None:
        """The holder's own roll."""
        return self.roll if self.roll and not self.roll.passed else None


@dataclass(frozen=True, slots=True)
class Catch:
    at: float
    seat: Seat
    pair: int | None  # The pair that caught up; unknown when the table calls the catch.
    deadline: float
    before: "Chase" = field(compare=False, repr=False)
    held_up: tuple[Seat, ...] = ()  # Others who passed at the same instant.


@dataclass(frozen=True, slots=True)
class Challenge:
    at: float
    seat: Seat | None
    deadline: float
    before: "Chase" = field(compare=False, repr=False)
    pair: int | None = None  # Whose call has been repeated.
    asked: bool = False
    offered: Sum | None = None  # An answer that waits to be told whose call it puts right.


@dataclass(frozen=True, slots=True)
class Lead:
    """A right call in the final, which the other player may still tie."""

    seat: Seat
    deadline: float
    before: "Chase" = field(compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Ruling:
    event: Event
    before: "Chase" = field(compare=False, repr=False)  # Where undo goes.
    upon: "Chase" = field(compare=False, repr=False)  # What the ruling was made on.


@dataclass(frozen=True, slots=True)
class Out:
    at: float
    seat: Seat
    why: Why


@dataclass(frozen=True, slots=True)
class Chase:
    players: tuple[str, ...]
    options: Options
    levels: tuple[Level, ...]
    lives: tuple[int, ...]
    ends: float | None = None
    pairs: tuple[Pair, ...] = ()
    dice: tuple[Roll, ...] = ()  # The single dice of the final, in seat order.
    calls: Ledger[Call] = field(default_factory=Ledger)
    out: tuple[Out, ...] = ()
    catch: Catch | None = None
    challenge: Challenge | None = None
    lead: Lead | None = None
    ruling: Ruling | None = None
    winner: Seat | None = None
    over: bool = False
    paused: float | None = None

    @property
    def playing(self) -> list[Seat]:
        return [seat for seat, lives in enumerate(self.lives) if lives]

    @property
    def competing(self) -> bool:
        return self.options.mode in ("classic", "strict")

    @property
    def in_final(self) -> bool:
        return self.competing and len(self.playing) == 2

    @property
    def holders(self) -> tuple[Seat, ...]:
        return tuple(pair.holder for pair in self.pairs)

    @property
    def tally(self) -> Tally:
        return self.calls[-1].tally if self.calls else Tally()

    @property
    def score(self) -> int:
        return self.tally.score

    @property
    def final_roll(self) -> Roll | None:
        """Both dice of the final as one roll, once they have landed."""
        if len(self.dice) < 2:
            return None
        one, other = self.dice
        return Roll(
            max(one.at, other.at), one.seat, one.faces + other.faces, one.sure and other.sure
        )

    @property
    def last_verdict(self) -> Call | None:
        """The newest call, if its verdict was given out and nothing has been ruled since."""
        if not self.calls or self.options.mode == "classic":
            return None
        ruled_since = self.ruling and self.ruling.event.at >= self.calls[-1].at
        return None if ruled_since else self.calls[-1]

    def left_of(self, seat: Seat) -> Seat:
        return min(self.playing, key=lambda other: (other - seat - 1) % len(self.players))

    def held_by(self, seat: Seat) -> int | None:
        return self.holders.index(seat) if seat in self.holders else None

    def open_call(self, pair: int) -> Call | None:
        roll = self.pairs[pair].roll
        return self.calls[roll.calls[-1]] if roll and roll.calls else None

    def level(self, roll: Roll, caller: Seat | None = None) -> Level:
        """What a call for this roll is held to."""
        level = self.levels[roll.seat if caller is None else caller]
        if roll.asked:
            return replace(level, table=(), asked=True)
        # The faces of a division give its answer away.
        return replace(level, short_answers=False) if level.operation == "/" else level

    def helps(self, roll: Roll) -> int:
        """A wrong call brings the next help too: 1 is a hint, 2 the answer, and 3 moves on."""
        return roll.helped + sum(self.calls[place].verdict == "wrong" for place in roll.calls)

    def is_first_try(self, call: Call) -> bool:
        return all(self.calls[place].verdict == "unsure" for place in call.roll.calls)

    def with_pair(self, pair: int, new: Pair) -> "Chase":
        return replace(self, pairs=swap(self.pairs, pair, new))

    def spread_to(self, holders: tuple[Seat, ...]) -> "Chase":
        pairs = tuple(Pair(holder) for holder in holders)
        return replace(self, pairs=pairs, dice=(), catch=None, challenge=None, lead=None)


def spread(game: Chase, first: Seat) -> tuple[Seat, ...]:
    """Who holds the pairs when they are dealt out evenly, starting at `first`."""
    playing = game.playing
    players = len(playing)
    if players <= 2:
        pairs = 0 if game.competing else 1
    else:
        pairs = min(game.options.pairs or max(2, (players + 2) // 3), players - 1)
    offset = playing.index(first)
    return tuple(playing[(offset + i * players // pairs) % players] for i in range(pairs))


def swap(items: tuple[T, ...], place: int, new: T) -> tuple[T, ...]:
    return (*items[:place], new, *items[place + 1 :])

"""What a game of Math Dice Chase shows of each player's facts. Doubt leaves no mark."""

from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass

from tableref.games.chase import events as e
from tableref.games.chase.rules import RULES
from tableref.games.chase.setup import start
from tableref.games.chase.state import Call, Chase
from tableref.games.chase.sums import Op, operands
from tableref.games.chase.turn import fact_of
from tableref.games.match import Event, Match, Overruled, Restored, Resumed, Seat, Undone
from tableref.games.settings import Setup

LONGEST_S = 60  # A longer wait is not thought about the sum.
LARGEST = 10**9  # Any number can be typed, but SQLite cannot hold it.
UNANSWERED = -LARGEST - 1  # In place of a wrong answer, where the player needed help.
INTERRUPTIONS = (e.Shouted, e.Caught, Resumed, Undone, Overruled, Restored)
CHECK = "check"


@dataclass(frozen=True, slots=True)
class Mark:
    seat: Seat
    op: Op
    # 7 × 8 and 8 × 7 are one fact, with the smaller first. A division has its divisor and answer.
    a: int
    b: int
    wrong: int | None  # The answer given, if it was wrong.
    seconds: float | None  # From the dice settling to the end of the call.
    thought: float | None  # From seeing or hearing the question to the start of the call.
    doubted: bool  # We may have missed an earlier try, so no time is the player's own.


class Marker:
    def __init__(self, setup: Setup) -> None:
        self.settled = 0  # No mark before this place has changed, since this was last set.
        self.unheard = Counter[Seat]()
        self._match = Match(RULES, start(setup.players, setup.settings))
        self._disputed: set[tuple[float, Seat | None]] = set()
        self._interrupted: list[float] = []

    @property
    def game(self) -> Chase:
        return self._match.state

    def take(self, event: Event) -> None:
        before = self.game
        self._match.record([event])
        if isinstance(event, INTERRUPTIONS):
            self._interrupted.append(event.at)
        match event:
            case e.Missed(seat=seat) | e.Called(seat=int(seat), sure=False):
                self.unheard[seat] += 1
        reversal = isinstance(event, Undone | Overruled | Restored)
        if isinstance(event, Restored) and event.redone:
            if call := _ruled_on(self.game):
                self._disputed.discard((call.at, call.seat))
        elif reversal and before.ruling is not self.game.ruling and (call := _ruled_on(before)):
            self._disputed.add((call.at, call.seat))
        if reversal:
            self.settled = 0
        elif before.calls is not self.game.calls and not isinstance(event, e.Called):
            self.settled = min(self.settled, before.calls.shared_with(self.game.calls))

    def marks(self, since: int = 0) -> dict[int, Mark]:
        """By place in the game's calls."""
        places = range(since, len(self.game.calls))
        return {place: mark for place in places if (mark := self._mark(place))}

    def drill(self) -> tuple[str, float] | None:
        """For finished practice: what was practised, and the right answers a minute."""
        game = self.game
        level, options = game.levels[0], game.options
        if options.mode != "practice" or not game.over or not (game.score or options.check):
            return None
        what = (level.operation, *sorted(level.table), f"to {min(level.up_to, options.sides)}")
        if options.check:
            return " ".join(map(str, (CHECK, *what))), game.score
        seconds = game.calls[-1].at if game.score == options.goal else (options.minutes or 0) * 60
        how = (level.short_answers, options.goal, options.minutes)
        return " ".join(map(str, what + how)), 60 * game.score / max(seconds, 1)

    def _mark(self, place: int) -> Mark | None:
        call = self.game.calls[place]
        if call.seat is None or not (call.roll.seat_sure and _is_sure(call)) or call.overruled:
            return None
        if self._is_second_try(place) or (call.aided and call.roll.muddled):
            return None
        wrong, fact = call.verdict == "wrong", fact_of(self.game, call)
        # A true equation about other numbers is a misread die, and says nothing of the fact.
        if not fact or (wrong and (call.sum.true or (call.at, call.seat) in self._disputed)):
            return None
        op = call.sum.op or self.game.levels[call.seat].operation
        if call.roll.asked:
            op = self.game.levels[call.seat].operation
        a, b = fact if op in ("-", "/") else sorted(fact)
        given = call.sum.answer
        if call.sum.op == "/" and operands(call.sum) == tuple(sorted(fact)):
            given = call.sum.a or 0  # The dice showed the rest.
        missed = max(-LARGEST, min(given, LARGEST)) if wrong else UNANSWERED if call.aided else None
        seconds, thought = self._time(call), call.thought
        own = thought if isinstance(thought, float) and seconds is not None else None
        return Mark(
            call.seat, op, a, b, missed, seconds, own and min(own, LONGEST_S), thought == "unknown"
        )

    def _is_second_try(self, place: int) -> bool:
        """A roll counts once: a second try has had a hint."""
        calls, call = self.game.calls, self.game.calls[place]
        while (place := place - 1) >= 0 and (earlier := calls[place]).at >= call.roll.at:
            if (earlier.roll.at, earlier.seat) == (call.roll.at, call.seat) and _is_sure(earlier):
                return True
        return False

    def _time(self, call: Call) -> float | None:
        roll, breaks = call.roll, self._interrupted
        broken = any(at <= call.at for at in breaks[bisect_left(breaks, roll.at) :][:1])
        if broken or roll.calls or not roll.faces or not 0 <= call.at - roll.at <= LONGEST_S:
            return None
        return round(call.at - roll.at, 2)


def _is_sure(call: Call) -> bool:
    return call.sure and call.verdict != "unsure"


def _ruled_on(game: Chase) -> Call | None:
    """The call that undo would take a ruling back from."""
    if not game.ruling or game.challenge or game.catch or game.lead:
        return None
    upon = game.ruling.upon
    match game.ruling.event:
        case e.Lost(pair=int(pair)):
            return upon.open_call(pair)
        case e.Fouled(seat=seat):
            return upon.open_call(upon.holders.index(seat))
    return None

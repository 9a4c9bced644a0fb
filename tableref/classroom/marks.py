"""What a game of Math Dice Chase shows of each player's facts. Doubt leaves no mark."""

from dataclasses import dataclass

from tableref.games.chase import events as e
from tableref.games.chase.rules import RULES
from tableref.games.chase.setup import start
from tableref.games.chase.state import Call, Chase
from tableref.games.chase.sums import Op, Sum
from tableref.games.match import Event, Match, Overruled, Restored, Resumed, Seat, Undone
from tableref.games.settings import Setup

LONGEST_S = 60  # A longer wait is not thought about the sum.
LARGEST = 10**9  # Any number can be typed, but SQLite cannot hold it.
INTERRUPTIONS = (e.Shouted, e.Caught, Resumed, Undone, Overruled, Restored)


@dataclass(frozen=True, slots=True)
class Mark:
    seat: Seat
    op: Op
    a: int  # The smaller operand, except in subtraction: 7 × 8 and 8 × 7 are one fact.
    b: int
    wrong: int | None  # The answer given, if it was wrong.
    seconds: float | None  # From the dice settling to the end of the call.


class Marker:
    def __init__(self, setup: Setup) -> None:
        self._match = Match(RULES, start(setup.players, setup.settings))
        self._disputed: set[tuple[float, Seat | None]] = set()
        self._interrupted: list[float] = []

    @property
    def _game(self) -> Chase:
        return self._match.state

    def take(self, event: Event) -> None:
        before = self._game
        self._match.record([event])
        if isinstance(event, INTERRUPTIONS):
            self._interrupted.append(event.at)
        reversal = isinstance(event, Undone | Overruled | Restored)
        if isinstance(event, Restored) and event.redone:
            if call := _ruled_on(self._game):
                self._disputed.discard((call.at, call.seat))
        elif reversal and before.ruling is not self._game.ruling and (call := _ruled_on(before)):
            self._disputed.add((call.at, call.seat))

    def marks(self) -> dict[int, Mark]:
        """By place in the game's calls. A roll counts once: a second try has had a hint."""
        marks, counted = {}, set()
        for place, call in enumerate(self._game.calls):
            roll = (call.roll.at, call.seat)
            if roll in counted or call.verdict == "unsure" or not call.sure:
                continue
            counted.add(roll)
            if mark := self._mark(call):
                marks[place] = mark
        return marks

    def drill(self) -> tuple[str, float] | None:
        """For finished practice: what was practised, and the right answers a minute."""
        game = self._game
        if game.options.mode != "practice" or not game.over or not game.score:
            return None
        level, options = game.levels[0], game.options
        seconds = game.calls[-1].at if game.score == options.goal else (options.minutes or 0) * 60
        what = (level.operation, *sorted(level.table), f"to {min(level.up_to, options.sides)}")
        how = (level.short_answers, options.goal, options.minutes)
        return " ".join(map(str, what + how)), 60 * game.score / max(seconds, 1)

    def _mark(self, call: Call) -> Mark | None:
        if call.seat is None or not call.roll.seat_sure or call.overruled:
            return None
        wrong, asked = call.verdict == "wrong", self._asked(call, call.seat)
        # A true equation about other numbers is a misread die, and says nothing of the fact.
        if wrong and (call.sum.true or (call.at, call.seat) in self._disputed):
            return None
        if not (asked.op and asked.a and asked.b and {asked.a, asked.b} <= set(range(1, 13))):
            return None
        a, b = (asked.a, asked.b) if asked.op == "-" else sorted((asked.a, asked.b))
        answer = max(-LARGEST, min(call.sum.answer, LARGEST))
        return Mark(call.seat, asked.op, a, b, answer if wrong else None, self._time(call))

    def _asked(self, call: Call, seat: Seat) -> Sum:
        if not call.sum.bare or len(call.roll.faces) != 2:
            return call.sum
        sums = self._game.levels[seat].right_sums(call.roll.faces)
        return min(sums, key=lambda right: abs(right.answer - call.sum.answer))

    def _time(self, call: Call) -> float | None:
        roll = call.roll
        broken = any(roll.at <= at <= call.at for at in self._interrupted)
        if broken or roll.calls or not roll.faces or not 0 <= call.at - roll.at <= LONGEST_S:
            return None
        return round(call.at - roll.at, 2)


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

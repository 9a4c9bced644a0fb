"""Times each answer, helps whoever is stuck, and praises."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial

from speech.hearings import Hearing, Number
from tableref.games.chase import events as e
from tableref.games.chase.state import Call, Chase, Roll
from tableref.games.chase.sums import Thought
from tableref.games.chase.turn import ANSWERED, HINTED, LET_OFF, right_sum, waiting
from tableref.games.match import Event, Paused, Restored, Resumed, Seat, Undone
from tableref.hosting.chase.host import Host
from tableref.hosting.dealing import Learner
from tableref.referee.chase import lessons, lines
from tableref.referee.chase.follower import Follower
from tableref.referee.chase.witnesses import could_be_call
from tableref.referee.messages import Told
from tableref.referee.umpire import LOST, Alarm, Umpire
from tableref.sayings import joined, line

USUAL = Learner(limit_s=6)
GRACE_S = 4  # Help comes this long after a player's limit.
UNTIMED_S = 20
SAY_BACK_S = 8
DEAF_S = 1.0  # We may be deaf for so long after our own words, and have missed nothing.
SAYING_S = {False: 3.5, True: 2.0}  # The longest that a whole call, or a number, takes to say.
LONG_RUN = 5  # Of right calls.
PRAISE_EVERY = 3
UNANSWERED = 3  # After so many questions in a row, nobody is there.
SLIP_IN_EVERY = 6  # Rolls of real dice.
LATE_S = 8


@dataclass(slots=True)
class Turn:
    since: float  # When the player last spoke, or was spoken to.
    question: str | None = None
    shown: float | None = None
    heard: float | None = None
    helped: float | None = None


class Coach:
    def __init__(self, umpire: Umpire[Chase], follower: Follower, host: Host) -> None:
        self._umpire, self._follower, self._host = umpire, follower, host
        self._learners: Mapping[Seat, Learner] = {}
        self._turns: dict[Seat, Turn] = {}
        self._slipped_in: dict[Seat, int] = {}  # At which of each player's rolls.
        self._one_more: Seat | None = None
        self._to_beat = self._praised = self._unanswered = 0
        self._overtaken = -float(LATE_S)

    def meet(self, learners: Mapping[Seat, Learner], best_streak: int) -> None:
        game, self._learners = self._umpire.game, learners
        if best_streak >= LONG_RUN and not (game.competing or game.options.check):
            self._to_beat = best_streak
            self._umpire.say(None, line("coach.best_streak", streak=best_streak))

    # Times.

    def spoke(self, text: str, at: float) -> None:
        for seat, turn in self._turns.items():
            if turn.question and turn.question in text and turn.helped is None:
                turn.shown, turn.heard = at if turn.shown is None else turn.shown, at
            if len(self._turns) == 1 or self._umpire.game.players[seat] in text:
                turn.since = max(turn.since, at)

    def tapped(self, told: Told) -> Thought:
        roll = None if told.seat is None else waiting(self._umpire.game, told.seat)
        turn = roll and self._turns.get(roll.seat)
        if not (roll and turn) or told.began is None:
            return None
        return self._thought(roll, turn, turn.shown or roll.at, told.began)

    def heard(self, roll: Roll, hearing: Hearing) -> Thought:
        """A child who reads the dice aloud and then thinks has not started to answer."""
        start = max(hearing.start, hearing.end - SAYING_S[isinstance(hearing.phrase, Number)])
        turn = self._turns.get(roll.seat)
        if not (turn and roll.faces) or roll.passed:
            return "unknown"
        # One who answers before we have finished asking has read the question on a screen.
        asked = turn.heard if turn.heard and start > turn.heard - 0.3 else turn.shown or roll.at
        if self._may_have_tried(roll, asked, hearing.start, hearing):
            return "unknown"
        return self._thought(roll, turn, asked, start)

    def _thought(self, roll: Roll, turn: Turn, asked: float, start: float) -> Thought:
        if roll.muddled or not roll.faces or (roll.helped and (turn.helped or 0) < start):
            return "unknown"
        return round(max(0.0, start - asked), 2)

    def _may_have_tried(
        self, roll: Roll, start: float, end: float, but: Hearing | None = None
    ) -> bool:
        umpire = self._umpire
        level = umpire.game.level(roll)
        return any(
            sound.end > start + DEAF_S
            if sound.phrase == LOST
            else sound.start > start - 0.3
            and could_be_call(sound, level.short_answers)
            # A sure call about other dice is a neighbour's.
            and (isinstance(sound.phrase, Number) or not sound.sure)
            for sound in umpire.sounds_between(start, end, roll.seat)
            if not (but and sound.end >= but.start)
        )

    # Help.

    def help_out(self, seat: Seat | None, sure: bool) -> bool:
        """With no telling who asked, whoever has waited longest is helped, and not marked."""
        umpire, game = self._umpire, self._umpire.game
        stuck = [
            roll for one in game.holders if seat in (None, one) and (roll := waiting(game, one))
        ]
        if not stuck:
            return False
        self._unanswered, first = -1, min(stuck, key=lambda roll: roll.at)
        return umpire.move(e.Helped(umpire.now, first.seat, sure and not stuck[1:]), quietly=True)

    def alarms(self) -> Iterator[Alarm]:
        umpire, game = self._umpire, self._umpire.game
        if game.competing or game.catch or not (umpire.dealing or umpire.senses.camera):
            return
        if self._unanswered >= UNANSWERED:
            yield umpire.now, self._wait_for_them
        if self._one_more is not None:
            yield umpire.now, self._slip_in
        for pair, seat in enumerate(game.holders):
            roll, turn = waiting(game, seat), self._turns.get(seat)
            if umpire.dealing and seat in umpire.dealing.computers:
                continue
            if roll and turn and (umpire.dealing or roll.asked or self._follower.in_view(pair)):
                due = turn.since + self._patience(roll)
                yield umpire.lull(due, seat), partial(self._offer_help, roll, turn)

    def _patience(self, roll: Roll) -> float:
        limit = self._learners.get(roll.seat, USUAL).limit_s
        patience = UNTIMED_S if limit is None or not roll.faces else limit + GRACE_S
        return (
            max(SAY_BACK_S, limit or 0) if self._umpire.game.helps(roll) >= ANSWERED else patience
        )

    def _offer_help(self, roll: Roll, turn: Turn) -> None:
        umpire, turn.since = self._umpire, self._umpire.now
        silent = not self._may_have_tried(roll, turn.heard or roll.at, umpire.now)
        umpire.move(e.Helped(umpire.now, roll.seat, silent), quietly=True)

    def _wait_for_them(self) -> None:
        self._unanswered = 0
        if self._umpire.move(Paused(self._umpire.now), quietly=True):
            self._umpire.say(None, line("coach.nobody"))

    # One more, between rolls of real dice.

    def _slip_in(self) -> None:
        umpire, game = self._umpire, self._umpire.game
        seat, self._one_more = self._one_more, None
        assert seat is not None
        tutor, pair = self._host.tutor(game, seat), game.held_by(seat)
        chased = any(game.left_of(other) == seat for other in game.holders if other != seat)
        if pair is None or chased or tutor.rolls < self._slipped_in.get(seat, 0) + SLIP_IN_EVERY:
            return
        if faces := tutor.due():
            self._slipped_in[seat] = tutor.rolls + 1
            self._follower.pairs.pop(pair, None)  # Lifting the dice now is no pass.
            umpire.move(e.Rolled(umpire.now, seat, faces, silent=False, asked=True), quietly=True)

    def may_be_late(self, hearing: Hearing) -> bool:
        """The table has rolled on over such a question, and this may be its answer."""
        return hearing.start < self._overtaken + LATE_S

    # What it says.

    def follow(self, before: Chase, event: Event) -> lines.Line | None:
        umpire, game = self._umpire, self._umpire.game
        if isinstance(event, e.Spread | Resumed | Undone | Restored):
            self._turns = {seat: Turn(event.at) for seat in game.holders}
        seat = getattr(event, "seat", None)
        if seat is None or game.in_final:
            return None
        old = waiting(before, seat)
        if isinstance(event, e.Rolled | e.Passed) and old and old.asked and not umpire.dealing:
            self._overtaken = event.at
        turn, pair = self._turns.get(seat), game.held_by(seat)
        roll = None if pair is None else game.pairs[pair].roll
        if turn and isinstance(event, e.Called | e.Helped | e.Missed):
            turn.since = event.at
        match event:
            case e.Rolled(asked=asked) if roll:
                question = lines.asked_for(game, roll) if asked else None
                self._turns[seat] = Turn(event.at, question)
                if question and umpire.senses.camera and not umpire.dealing:
                    return "question", line("coach.one_more", name=game.players[seat], sum=question)
            case e.Helped() if roll:
                if turn and turn.helped is None:
                    turn.helped = event.at
                self._unanswered += game.helps(roll) >= LET_OFF and roll.asked and not roll.calls
                return self._help(roll, game.open_call(game.holders.index(seat)), called=False)
            case e.Called(verdict="right" | "wrong") if not game.competing:
                self._unanswered, call = 0, game.calls[-1]
                if call.verdict == "wrong":
                    return self._help(call.roll, call, called=True)
                if seat in self._learners and not (umpire.dealing or call.roll.asked):
                    self._one_more = seat
                return "right", "" if game.options.check else self._praise(before, call)
        return None

    def _help(self, roll: Roll, call: Call | None, called: bool) -> lines.Line:
        game = self._umpire.game
        helps, right = game.helps(roll) + called, call and right_sum(game, call)
        if not right and roll.sure and roll.faces:
            right = game.level(roll).right_sums(roll.faces)[0]
        if game.options.check:
            return "hint", ""
        if helps >= LET_OFF:
            told = f"{lines.spoken(right)}." if right and called else None
            return "hint", joined(told, line("coach.move_on"))
        if not right:
            text = line("coach.try_again" if called else "coach.unseen")
        elif helps == HINTED:
            text = lessons.hint(right, roll.asked, call.sum if call and called else None)
        else:
            text = line("coach.answer", sum=lines.spoken(right))
        return "hint", self._umpire.addressed(roll.seat, text)

    def _praise(self, before: Chase, call: Call) -> str:
        """Seldom enough to mean something, and not over other children's calls."""
        umpire, game = self._umpire, self._umpire.game
        streak = game.tally.streak
        if game.score == before.score or (umpire.dealing and call.seat in umpire.dealing.computers):
            return ""
        if self._to_beat and streak > self._to_beat:
            self._to_beat = 0
            return line("coach.new_best_streak", streak=streak)
        if streak > before.tally.streak and streak % LONG_RUN == 0:
            return line("coach.streak", streak=streak)
        mended = game.helps(call.roll) > 0
        if len(game.pairs) > 1 or not (mended or game.score % PRAISE_EVERY == 1):
            return ""
        self._praised += 1
        return line("coach.mended" if mended else "coach.praise", way=self._praised)

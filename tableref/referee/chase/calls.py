"""Finds whose call an equation is."""

from speech.hearings import Hearing
from tableref.games.chase import events as e
from tableref.games.chase.state import Chase, Roll
from tableref.games.chase.sums import Sum, operands
from tableref.games.chase.turn import finished
from tableref.hosting.chase.typed import as_sum
from tableref.referee.chase.coach import Coach
from tableref.referee.chase.follower import Follower
from tableref.referee.chase.witnesses import (
    could_be_call,
    faces_named,
    sounds_like,
    surely_said,
    with_faces,
)
from tableref.referee.seating import nearest
from tableref.referee.umpire import Umpire
from tableref.sayings import line

BLUR_S = 0.3  # By this much the end of a sound may be misplaced.
AMENDS_S = 10  # The ears amend no call that is older.


class Calls:
    def __init__(self, umpire: Umpire[Chase], follower: Follower, coach: Coach) -> None:
        self._umpire, self._follower, self._coach = umpire, follower, coach
        self._reminded: Roll | None = None
        self._asked: Roll | None = None

    def hear(self, hearing: Hearing, called: Sum) -> None:
        umpire = self._umpire
        self.settle_faces(called)
        self._settle_seat(hearing, called)
        game = umpire.game
        rolls = {
            pair: held.roll
            for pair, held in enumerate(game.pairs)
            if held.roll and umpire.seating.may_be_from(hearing.bearing, held.roll.seat)
        }
        named = [
            pair for pair, roll in rolls.items() if game.levels[roll.seat].names(called, roll.faces)
        ]
        if named:
            speaker = nearest(hearing.bearing, umpire.seating.voices, game.playing)
            own = [pair for pair in named if rolls[pair].seat == speaker]
            pair = min(own or named, key=lambda pair: (bool(rolls[pair].calls), rolls[pair].at))
            unread = [p for p, roll in rolls.items() if not (roll.sure or roll.calls or p == pair)]
            if (
                umpire.seating.speaker(hearing.bearing) not in (None, rolls[pair].seat)
                and speaker is None
            ):
                return  # Those who are out like to help.
            theirs = (
                len(named) == 1 and not unread if speaker is None else speaker == rolls[pair].seat
            )
            lying, bearing = self._follower.pairs.get(pair), hearing.bearing
            if lying and bearing is not None and speaker == lying.seat and len(named) == 1:
                lying.voiced = True
                umpire.seating = umpire.seating.heard_at(speaker, bearing)
            self._call(hearing, called, pair, theirs or len(game.players) == 1)
        elif not self._coach.may_be_late(hearing):
            self._unnamed(hearing, called, rolls)

    def is_right(self, hearing: Hearing, called: Sum) -> bool:
        """Whether it would be taken for a right call, if nothing more were said."""
        game = self._umpire.game
        return any(
            level.judge(called, roll.faces, roll.sure) == "right"
            for roll in self._waiting(hearing.bearing)
            if (level := game.level(roll)).short_answers or not called.bare
        )

    def reopened(self, hearing: Hearing) -> bool:
        """Takes back the call that these words amend. False if they no longer matter."""
        umpire, game = self._umpire, self._umpire.game
        recent = (call for call in reversed(game.calls) if call.at > hearing.start - AMENDS_S)
        old = next((call for call in recent if call.sum == as_sum(hearing.amends)), None)
        if not old:
            return True
        pair = next((pair for pair in range(len(game.pairs)) if game.open_call(pair) == old), None)
        # A child who is right may say what they like, short of another answer.
        if pair is None or (old.verdict == "right" and as_sum(hearing.phrase) in (None, old.sum)):
            return False
        return umpire.move(e.Doubted(hearing.end, pair), quietly=True)

    def _waiting(self, bearing: float | None) -> list[Roll]:
        """The rolls that have yet to be called rightly, and may be this speaker's."""
        umpire, game = self._umpire, self._umpire.game
        return [
            roll
            for pair, held in enumerate(game.pairs)
            if (roll := held.standing) and not finished(game, pair)
            if umpire.seating.may_be_from(bearing, roll.seat)
        ]

    def missed(self, sound: Hearing) -> None:
        """Where a player waits for a verdict, words that we did not catch are asked for, once."""
        umpire, game = self._umpire, self._umpire.game
        waiting = [
            roll
            for roll in self._waiting(sound.bearing)
            if roll.at < sound.start and could_be_call(sound, game.levels[roll.seat].short_answers)
        ]
        if game.options.mode == "classic" and sound.bearing is None:
            for pair in filter(self._follower.in_view, range(len(game.pairs))):
                call = game.open_call(pair)
                if (
                    call
                    and call.verdict == "wrong"
                    and sound.start > call.at
                    and could_be_call(sound, False)
                ):
                    umpire.move(e.Doubted(sound.end, pair), quietly=True)  # This may be the call.
        elif game.options.mode != "classic" and len(waiting) == 1 and waiting[0] != self._asked:
            self._asked = waiting[0]
            umpire.move(e.Missed(sound.end, waiting[0].seat), quietly=True)

    def settle_faces(self, called: Sum) -> None:
        """The operands say which of two likely faces a die shows."""
        game = self._umpire.game
        rolls = [pair.roll for pair in game.pairs if pair.roll and pair.roll.sure]
        if any(tuple(sorted(roll.faces)) == operands(called) for roll in rolls):
            return
        fitting = [
            (e.Reread(self._umpire.now, pair, faces), roll.seat)
            for pair, lying in self._follower.pairs.items()
            if (roll := game.pairs[pair].roll) and not roll.sure
            if (faces := faces_named(lying.dice, called))
        ]
        if len(fitting) == 1 and not game.levels[fitting[0][1]].table:
            self._umpire.move(fitting[0][0], quietly=True)

    def _settle_seat(self, hearing: Hearing, called: Sum) -> None:
        """Whoever calls a roll has thrown it, where the picture left that in doubt."""
        umpire, game = self._umpire, self._umpire.game
        speaker = nearest(hearing.bearing, umpire.seating.voices, game.playing)
        if speaker is None:
            return
        named = [
            (pair, held.standing)
            for pair, held in enumerate(game.pairs)
            if held.roll and game.levels[speaker].names(called, held.roll.faces)
        ]
        if len(named) == 1 and (roll := named[0][1]) and not (roll.seat_sure or roll.calls):
            self._follower.thrown_by(named[0][0], speaker)

    def _unnamed(self, hearing: Hearing, called: Sum, rolls: dict[int, Roll]) -> None:
        """A bare answer, a call about other numbers, or one for a throw that we missed."""
        umpire, game = self._umpire, self._umpire.game
        for pair, roll in rolls.items():
            if (fitted := with_faces(hearing, game.levels[roll.seat], roll.faces)) != hearing:
                self._call(fitted, as_sum(fitted.phrase) or called, pair, theirs=False)
                return
        waiting = [pair for pair, roll in rolls.items() if self._awaits(pair, roll, called)]
        speaker = nearest(hearing.bearing, umpire.seating.voices, game.playing)
        if speaker is not None and not called.bare:
            waiting = [pair for pair in waiting if rolls[pair].seat == speaker]
        if waiting:
            pair = max(
                waiting,
                key=lambda pair: (
                    rolls[pair].seat == speaker,
                    len({called.a, called.b} & {*rolls[pair].faces}),
                    -rolls[pair].at,
                ),
            )
            theirs = len(game.pairs) == 1 or speaker == rolls[pair].seat
            self._call(hearing, called, pair, theirs)
            return
        holders = [seat for seat in game.holders if speaker in (None, seat)]
        if umpire.senses.camera and len(holders) == 1 and hearing.sure and not called.bare:
            pair = game.holders.index(holders[0])
            self._follower.pairs.pop(pair, None)
            unseen = e.Rolled(hearing.end, holders[0], (), sure=False, silent=False)
            if umpire.move(unseen, quietly=True):
                self._call(hearing, called, pair, theirs=True)

    def _awaits(self, pair: int, roll: Roll, called: Sum) -> bool:
        """Whether words that do not name a roll's faces may still be meant for it."""
        game = self._umpire.game
        call = game.open_call(pair)
        if not call:
            return not roll.passed or len(game.pairs) > 1
        if roll.passed or (self._umpire.senses.camera and not self._follower.in_view(pair)):
            return False
        if not self._umpire.senses.camera:
            return call.verdict != "right"
        return called.bare or not game.levels[roll.seat].names(call.sum, roll.faces)

    def _call(self, hearing: Hearing, called: Sum, pair: int, theirs: bool) -> None:
        umpire, game = self._umpire, self._umpire.game
        roll, old = game.pairs[pair].roll, game.open_call(pair)
        assert roll
        level = game.level(roll)
        if roll.asked and hearing.start < roll.at:
            return  # It answers the question before.
        if called.bare and not level.short_answers:
            if hearing.sure and theirs and not old and roll != self._reminded:
                self._reminded = roll
                umpire.say("hint", umpire.addressed(roll.seat, line("refused.whole_sum")))
            return
        if old and old.sure and not hearing.sure and called.same_as(old.sum):
            return
        faces = roll.faces if roll.sure else ()
        sure = theirs and surely_said(hearing, level, faces)
        if game.options.mode == "classic" and umpire.senses.camera and len(game.pairs) > 1:
            # Players say each other's sums, and at a table that has changed we may misplace them.
            own = faces and level.names(called, faces) and not self._follower.attendance.astray
            sure &= bool(own) or called.true or called.bare
        if hearing.bearing is None and len(game.pairs) > 1 and faces:
            wrong = level.judge(called, faces) == "wrong"
            sure &= not (
                wrong
                and any(sounds_like(called.answer, one.answer) for one in level.right_sums(faces))
            )
            if game.options.mode == "classic":
                sure &= not wrong or self._is_alone(hearing, pair)
                if old and old.verdict == "wrong":
                    umpire.move(e.Doubted(hearing.end, pair), quietly=True)
        thought = self._coach.heard(roll, hearing)
        umpire.move(e.Said(hearing.end, roll.seat, called, sure, thought), quietly=True)
        self._check_touch(hearing, pair, first=not old and theirs and hearing.sure)

    def _is_alone(self, hearing: Hearing, pair: int) -> bool:
        """One microphone takes a neighbour's blurt for a slip, unless it is the only call."""
        game, follower = self._umpire.game, self._follower
        lying = follower.pairs.get(pair)
        gone = lying and lying.lifted and lying.lifted < hearing.start
        return not (
            gone or game.open_call(pair) or follower.may_have_called(pair, hearing.start, deaf=True)
        )

    def _check_touch(self, hearing: Hearing, pair: int, first: bool) -> None:
        """Dice that were picked up before half of the call was out are a foul."""
        game, lying = self._umpire.game, self._follower.pairs.get(pair)
        if not (first and lying and lying.trusted and game.competing and game.pairs[pair].standing):
            return
        early = lying.lifted is not None and lying.lifted < (hearing.start + hearing.end) / 2
        if early and not self._follower.may_have_called(pair, hearing.start, deaf=True):
            self._umpire.move(e.Fouled(hearing.end, lying.seat, "touched"), quietly=True)

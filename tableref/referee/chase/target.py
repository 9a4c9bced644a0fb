"""Finds which roll a challenge is about, and whether its call was still open at the shout."""

from tableref.games.chase import events as e
from tableref.games.chase.state import Chase, Roll
from tableref.games.chase.sums import Sum
from tableref.referee.chase.calls import BLUR_S, Calls
from tableref.referee.chase.follower import Follower
from tableref.referee.chase.interview import Interview
from tableref.referee.chase.testimony import subject, sums, support
from tableref.referee.chase.witnesses import SHORTEST_CALL_S
from tableref.referee.messages import Query
from tableref.referee.umpire import LOST, Umpire


class Target:
    def __init__(
        self, umpire: Umpire[Chase], follower: Follower, calls: Calls, interview: Interview
    ) -> None:
        self._umpire, self._follower, self._calls = umpire, follower, calls
        self._interview = interview
        self._pair: int | None = None
        self._in_time = False
        self._overdue = interview.shout.overdue

    def find(self) -> int | None:
        """The pair, once that is beyond doubt. Until then it asks, or drops the challenge."""
        pair = self._find_pair()
        return pair if pair is not None and self._beat_catch() and self._is_in_time(pair) else None

    def turn_to(self, pair: int) -> None:
        """Another pair's caller has owned up to the call."""
        self._in_time &= self._pair == pair
        self._pair = pair

    def roll(self, pair: int) -> Roll:
        roll = self._umpire.game.pairs[pair].roll
        assert roll
        return roll

    def is_right(self, pair: int, said: Sum) -> bool:
        roll = self.roll(pair)
        level = self._umpire.game.levels[roll.seat]
        return level.judge(said, roll.faces if roll.sure else ()) == "right"

    def _find_pair(self) -> int | None:
        interview, words = self._interview, self._interview.words
        if self._pair is not None and not self._was_own_call(self.roll(self._pair)):
            return self._pair
        self._pair, self._in_time = None, False
        interview.testimony.corrections.clear()
        for said in sums(words):
            self._calls.settle_faces(said)
        game, sure = self._umpire.game, sums(word for word in words if word.sure)
        rolls = {pair: held.roll for pair, held in enumerate(game.pairs) if held.roll}
        closed = {pair: held.earlier for pair, held in enumerate(game.pairs) if held.earlier}
        shouted, seat = self._interview.shout.first(0) - SHORTEST_CALL_S, interview.challenger
        others = {p: roll for p, roll in rolls.items() if roll.seat != seat and roll.at < shouted}
        unread = [pair for pair, roll in others.items() if not roll.sure]
        pair, late = subject(game, others, words), subject(game, closed, words)
        most = 0 if pair is None else support(game, rolls[pair], words)
        meant = [roll for roll in closed.values() if support(game, roll, words) > most]
        # Their own roll, or one too new to have been called.
        barred = subject(game, rolls, words) if sure and pair is None else None
        holding = barred is not None and (
            rolls[barred].seat == seat or not (rolls[barred].calls or meant)
        )
        if holding and not interview.questions:
            interview.words = []  # They were only getting their own call out.
            interview.prompt(Query("repeat"))
        elif len(meant) > 1:
            interview.give_up()  # Two pairs showed these faces, and both have been thrown since.
        elif late is not None and meant:
            self._ask_if_rolled(late, closed[late], rolls[late])
        elif pair is not None:
            self._pair = pair
        elif barred is not None:
            interview.drop()
        elif sure and len(unread) == 1:
            self._pair = unread[0]
        elif len(sure) > 1 and interview.questions:
            interview.give_up()
        else:
            interview.words = []
            interview.prompt(Query("equations"))
        return self._pair

    def _was_own_call(self, roll: Roll) -> bool:
        """We took an equation for a correction, but the call that they repeat is another roll's."""
        game, testimony = self._umpire.game, self._interview.testimony
        if testimony.wanted != "repeat" or testimony.repeats or roll.calls:
            return False
        rolls = {pair: held.roll for pair, held in enumerate(game.pairs) if held.roll}
        meant = subject(game, rolls, self._interview.words)
        return meant is not None and not support(game, roll, self._interview.words)

    def _ask_if_rolled(self, pair: int, closed: Roll, closing: Roll) -> None:
        def answered(rolled: bool) -> None:
            if rolled or not self._umpire.move(e.Reopened(self._umpire.now, pair), quietly=True):
                self._interview.drop()
            self._pair, self._in_time = pair, True

        # A call from before the last stop has had its hearing, and the words may be about another.
        fresh, shout = closed.at > self._follower.went_on, self._interview.shout
        close = shout.at < closing.at + BLUR_S
        if fresh and (close or shout.may_be_between(closed.at, closing.at)):
            self._interview.confirm(Query("had rolled", closing.seat), False, answered)
        else:
            self._interview.drop()

    def _beat_catch(self) -> bool:
        interview = self._interview

        def answered(shouted: bool) -> None:
            self._overdue = not shouted
            if self._overdue:
                interview.drop()

        if overdue := self._overdue:
            interview.confirm(Query("had shouted", interview.challenger), True, answered)
        return not overdue

    def _is_in_time(self, pair: int) -> bool:
        """The pair may have been thrown where we missed it, or too near the shout to tell."""
        game, roll = self._umpire.game, self.roll(pair)
        called = game.calls[roll.calls[0]].at if roll.calls else roll.at
        shouted = self._interview.shout.soonest(called)
        for sound in self._umpire.sounds_between(called + BLUR_S, shouted):
            if sound.bearing is None and sound.phrase != LOST:
                shouted = min(shouted, sound.start)  # One microphone loses a shout under any voice.

        def answered(rolled: bool) -> None:
            self._in_time = not rolled
            if rolled:
                self._interview.drop()

        close = self._follower.landed_by(pair, self._interview.shout.first(called) + BLUR_S)
        self._in_time = self._in_time or not (close or self._follower.may_be_thrown(pair, shouted))
        if not self._in_time:
            seat = game.left_of(roll.seat)
            self._interview.confirm(Query("had rolled", seat), False, answered)
        return self._in_time

"""Establishes what a challenged player last called: by two witnesses, or by asking them."""

from math import inf

from tableref.games.chase import events as e
from tableref.games.chase.state import Call, Chase
from tableref.games.chase.sums import Sum
from tableref.referee.chase.calls import Calls
from tableref.referee.chase.follower import Follower
from tableref.referee.chase.interview import Interview
from tableref.referee.chase.target import Target
from tableref.referee.chase.testimony import borne_out, concerns, nearly, sums
from tableref.referee.messages import Query
from tableref.referee.umpire import Umpire


class Recall:
    def __init__(
        self,
        umpire: Umpire[Chase],
        follower: Follower,
        calls: Calls,
        interview: Interview,
        target: Target,
    ) -> None:
        self._umpire, self._follower, self._calls = umpire, follower, calls
        self._interview, self._testimony, self._target = interview, interview.testimony, target
        self._owned: dict[tuple[int, Sum], bool] = {}  # Whether a pair's caller says they said it.
        self._admitted: Sum | None = None
        self._denied: list[Sum] = []

    def knows_call(self, pair: int) -> bool:
        """Whether the game has the caller's last words beyond doubt."""
        umpire, game, roll = self._umpire, self._umpire.game, self._target.roll(pair)
        call, repeats = game.open_call(pair), sums(self._testimony.repeats)
        if game.challenge and game.challenge.pair is not None:
            return True
        shout = self._interview.shout
        raced = call and not self._admitted and shout.may_be_between(roll.at, call.at)
        alone = not (self._testimony.corrections or self._testimony.wanted)
        if call and raced and alone and self._target.is_right(pair, call.sum):
            self._testimony.take_as_correction(call.sum)  # It may have mended the one they mean.
        calls = [game.calls[place] for place in roll.calls]
        mended = [old for old in calls[:-1] if any(nearly(old.sum, said) for said in repeats)]
        if called := self._admitted or self._witnessed(pair):
            if self._may_mean_another(pair, called):
                self._ask_for_repeat(pair)
                return False
            if not (call and call.sure and call.sum.same_as(called)):
                self._admitted = called  # Or it would now look like a second call on this roll.
                umpire.move(e.Admitted(umpire.now, pair, called), quietly=True)
            return True
        if (
            call
            and call.sure
            and roll.seat_sure
            and mended
            and not nearly(mended[-1].sum, call.sum)
        ):
            self._ask_if_mended(pair, mended[-1], calls[calls.index(mended[-1]) + 1])
        else:
            self._ask_for_call(pair)
        return False

    def _witnessed(self, pair: int) -> Sum | None:
        """The call, if what we heard of the caller and of the challenger agree on it."""
        game, roll, testimony = self._umpire.game, self._target.roll(pair), self._testimony
        call, repeat = game.open_call(pair), borne_out(testimony.repeats)
        if not call or self._owned or not self._is_theirs(pair, call):
            return None
        level, corrections = game.levels[roll.seat], sums(testimony.corrections)
        agreeing = [said for said in sums(testimony.repeats) if nearly(said, call.sum)]
        named = [said for said in (call.sum, *agreeing) if self._shows(pair, said)]
        same = repeat is not None and repeat.same_as(call.sum)
        alike = any(self._alike(pair, said) for said in (call.sum, *agreeing, *corrections))
        if (repeat and repeat not in agreeing) or (alike and not call.sure):
            return None
        rights = level.right_sums(roll.faces) if roll.sure else [call.sum] * call.sum.true
        if any(call.sum.answer == right.answer for right in rights):
            # A right equation is also what a correction sounds like, so it bears out less.
            followed = any(not said.true for said in corrections)
            return call.sum if (same and followed) or (agreeing and call.sure) else None
        if agreeing and named:
            return named[0]
        corrected = any(self._target.is_right(pair, said) for said in corrections)
        return call.sum if call.sure and (same or (named and corrected)) else None

    def _may_mean_another(self, pair: int, called: Sum) -> bool:
        """Only the repeat tells this call from an earlier slip, or from one on the same faces."""
        game, repeat = self._umpire.game, borne_out(self._testimony.repeats)
        if repeat and nearly(repeat, called):
            return False
        calls = [game.calls[place].sum for place in self._target.roll(pair).calls]
        slips = [said for said in calls if not self._target.is_right(pair, said)]
        slips = [said for said in slips if not nearly(said, called)]
        others = [held.roll for p, held in enumerate(game.pairs) if held.roll and p != pair]
        return bool(slips) or any(concerns(game, roll, called) for roll in others)

    def _is_theirs(self, pair: int, call: Call) -> bool:
        lying, roll = self._follower.pairs.get(pair), call.roll
        thrown = roll.seat_sure or bool(lying and lying.trusted and lying.seat == roll.seat)
        shouted, catch = self._interview.shout.first(call.at), self._umpire.game.catch
        return thrown and self._calls.is_last_word(pair, min(shouted, catch.at if catch else inf))

    def _alike(self, pair: int, called: Sum) -> list[int]:
        """Other pairs on which the same call may have been made."""
        game = self._umpire.game
        return [
            other
            for other, held in enumerate(game.pairs)
            if other != pair and held.roll
            if concerns(game, held.roll, called) or not (held.roll.sure or held.roll.calls)
            if not ((call := game.open_call(other)) and call.sure and not call.sum.same_as(called))
        ]

    def _shows(self, pair: int, called: Sum) -> bool:
        roll = self._target.roll(pair)
        return called.bare or self._umpire.game.levels[roll.seat].names(called, roll.faces)

    def _ask_if_mended(self, pair: int, old: Call, new: Call) -> None:
        def answered(corrected: bool) -> None:
            self._admitted = borne_out(self._testimony.repeats) or old.sum
            if corrected:
                self._interview.drop()

        shout = self._interview.shout  # One microphone may lose it altogether under a call.
        raced = shout.bearing is None or shout.may_be_between(old.at, new.at)
        if old.verdict == "right" or not raced:
            self._interview.drop()
        elif not old.sure:
            self._ask_for_call(pair)  # The slip may have been somebody else's.
        else:
            self._interview.confirm(Query("had corrected", old.seat), False, answered)

    def _ask_for_call(self, pair: int) -> None:
        """Puts the likeliest reading to the caller, or gets a better one from the challenger."""
        game, testimony = self._umpire.game, self._testimony
        call, repeat = game.open_call(pair), borne_out(testimony.repeats)
        repeats = sums(testimony.repeats)
        heard = [*filter(None, [repeat, call.sum if call else None]), *repeats[::-1]]
        likely = [said for said in heard if self._shows(pair, said)]
        likely = [s for s in (*likely, repeat) if s and not any(map(s.same_as, self._denied))]
        if any(self._target.is_right(pair, said) for said in sums(testimony.corrections[-1:])):
            likely = [said for said in likely if not self._target.is_right(pair, said)]
        elif not repeats:
            likely = []
        witnesses = [*repeats, *([call.sum] if call and call.sure else [])]
        if any(sum(map(denied.same_as, witnesses)) > 1 for denied in self._denied):
            self._interview.give_up()  # They had corrected it, or the challenger misheard.
        elif likely:
            self._ask_callers([pair, *self._alike(pair, likely[0])], likely[0])
        elif testimony.corrections and not repeats:
            self._ask_for_repeat(pair)
        else:
            self._interview.prompt(Query("equations"))

    def _ask_for_repeat(self, pair: int) -> None:
        self._interview.prompt(Query("repeat", about=self._target.roll(pair).seat), "repeat")

    def _ask_callers(self, pairs: list[int], called: Sum) -> None:
        pair = next((pair for pair in pairs if (pair, called) not in self._owned), pairs[0])

        def answered(yes: bool) -> None:
            self._owned[pair, called] = yes
            for other in pairs if yes and self._shows(pair, called) else ():
                if self._target.roll(other).sure and not self._shows(other, called):
                    self._owned.setdefault((other, called), False)
            owners = [pair for pair in pairs if self._owned.get((pair, called))]
            if any((pair, called) not in self._owned for pair in pairs):
                return
            if len(owners) > 1:
                self._interview.give_up()  # We cannot tell which of them called last.
            elif owners:
                self._target.turn_to(owners[0])
                self._admitted = called
            else:
                self._denied.append(called)
                if self._target.is_right(pair, called):
                    self._testimony.take_as_correction(called)

        query = Query("last call", self._target.roll(pair).seat, sum=called)
        self._interview.confirm(query, True, answered)

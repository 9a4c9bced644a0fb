"""Settles one challenge. Each fact needs sure words or two witnesses, or else a question.

The challenger's words are put to the rules only once they can be relied on.
"""

from collections.abc import Sequence
from math import inf

from speech.hearings import Challenge, Hearing
from tableref.games.chase import events as e
from tableref.games.chase.state import Call, Chase, Roll
from tableref.games.chase.sums import Sum
from tableref.games.match import Seat
from tableref.referee.chase.calls import BLUR_S, Calls
from tableref.referee.chase.follower import Follower
from tableref.referee.chase.interview import Interview
from tableref.referee.chase.lines import spoken
from tableref.referee.chase.testimony import (
    borne_out,
    concerns,
    nearly,
    subject,
    sums,
    support,
    with_faces,
)
from tableref.referee.chase.witnesses import SHORTEST_CALL_S, as_sum, operands
from tableref.referee.umpire import Umpire


class Inquiry:
    def __init__(
        self,
        umpire: Umpire[Chase],
        follower: Follower,
        calls: Calls,
        bearing: float | None,
        earlier: Sequence[Hearing],
    ) -> None:
        """`earlier` are sounds that may have been the same shout, but were not made out."""
        self._umpire, self._follower, self._calls = umpire, follower, calls
        assert umpire.game.challenge
        self._earlier, self._opened = earlier, umpire.game.challenge.at
        self.interview = Interview(umpire, self._shouted(0), bearing, self._weigh)
        self._testimony = self.interview.testimony
        self._pair: int | None = None
        self._in_time = False
        self._owned: dict[tuple[int, Sum], bool] = {}  # Whether a pair's caller says they said it.
        self._admitted: Sum | None = None
        self._denied: list[Sum] = []
        self._confirmed: Sum | None = None  # By the challenger, as their correction.
        self._garbled = False  # Some of the newest words were not made out.
        self._asked_again = False  # For the correction.

    def _weigh(self) -> None:
        """Each step either passes, or asks a question, or drops the challenge."""
        if self._follower.played_on() and not self.interview.bearings:
            self.interview.give_up()  # These words may be a second challenger's, who was too late.
        elif (pair := self._find_pair()) is not None and self._is_in_time(pair):
            self._sort_words(pair)
            if self._know_call(pair):
                self._weigh_correction(pair)

    # Which roll is meant, and whether its call was still open.

    def _find_pair(self) -> int | None:
        interview, words = self.interview, self.interview.words
        if self._pair is not None:
            return self._pair
        for said in sums(words):
            self._calls.settle_faces(said)
        game, sure = self._umpire.game, sums(word for word in words if word.sure)
        rolls = {pair: held.roll for pair, held in enumerate(game.pairs) if held.roll}
        closed = {pair: held.earlier for pair, held in enumerate(game.pairs) if held.earlier}
        shouted, seat = self._shouted(0) - SHORTEST_CALL_S, interview.challenger
        others = {p: roll for p, roll in rolls.items() if roll.seat != seat and roll.at < shouted}
        unread = [pair for pair, roll in others.items() if not roll.sure]
        pair, late = subject(game, others, words), subject(game, closed, words)
        most = 0 if pair is None else support(game, rolls[pair], words)
        meant = [roll for roll in closed.values() if support(game, roll, words) > most]
        if len(meant) > 1:
            interview.give_up()  # Two pairs showed these faces, and both have been thrown since.
        elif late is not None and meant:
            self._ask_if_rolled(late, closed[late], rolls[late])
        elif pair is not None:
            self._pair = pair
        elif sure and (barred := subject(game, rolls, words)) is not None:
            if rolls[barred].calls or interview.questions:
                interview.drop()  # Their own roll, or one too new to have been called.
            else:
                interview.words = []  # They were only getting their own call out.
                interview.prompt("what was the wrong call?")
        elif sure and len(unread) == 1:
            self._pair = unread[0]
        elif len(sure) > 1 and interview.questions:
            interview.give_up()
        else:
            interview.words = []
            interview.prompt("say that again?")
        return self._pair

    def _ask_if_rolled(self, pair: int, closed: Roll, closing: Roll) -> None:
        def answered(rolled: bool) -> None:
            if rolled or not self._umpire.move(e.Reopened(self._umpire.now, pair), quietly=True):
                self.interview.drop()
            self._pair, self._in_time = pair, True

        # A call from before the last stop has had its hearing, and the words may be about another.
        if closed.at > self._follower.went_on and self._may_have_shouted(closed.at, closing.at):
            self.interview.confirm(
                closing.seat, "had you rolled before the shout?", False, answered
            )
        else:
            self.interview.drop()

    def _is_in_time(self, pair: int) -> bool:
        """A pair that has long been out of sight may have been thrown where we missed it."""
        game, roll = self._umpire.game, self._roll(pair)
        called = game.calls[roll.calls[0]].at if roll.calls else roll.at
        shouted = min([self._opened, *(sound.end for sound in self._earlier if sound.end > called)])

        def answered(rolled: bool) -> None:
            self._in_time = not rolled
            if rolled:
                self.interview.drop()

        self._in_time = self._in_time or not self._follower.may_be_thrown(pair, shouted)
        if not self._in_time:
            seat = game.left_of(roll.seat)
            self.interview.confirm(seat, "had you rolled before the shout?", False, answered)
        return self._in_time

    def _may_have_shouted(self, after: float, before: float) -> bool:
        return any(after < sound.end < before + BLUR_S for sound in self._earlier)

    def _shouted(self, after: float) -> float:
        """When "challenge" was first heard, surely or not."""
        shouts = (sound.end for sound in self._earlier if isinstance(sound.phrase, Challenge))
        return min([self._opened, *(end for end in shouts if end > after)])

    # What was said.

    def _sort_words(self, pair: int) -> None:
        game, interview, roll = self._umpire.game, self.interview, self._roll(pair)
        others = [held.roll for held in game.pairs if held.roll and held.roll is not roll]
        words = [
            word
            for word in (with_faces(word, game, roll) for word in interview.words)
            if not (said := as_sum(word.phrase))
            or concerns(game, roll, said)
            or not any(concerns(game, other, said) for other in others)
        ]
        call = game.open_call(pair)
        rights = [said for said in sums(words) if self._is_right(pair, said)]
        self._testimony.add(words, call.sum if call else None, rights)
        self._garbled = len(sums(words)) < len(words) or len(words) > 2 if words else self._garbled
        interview.bearings += [word.bearing for word in words if word.bearing is not None]
        interview.words = []
        self._agree_on_faces(pair)

    def _agree_on_faces(self, pair: int) -> None:
        """Whatever we saw, the dice show what a call and its correction both name."""
        umpire, game, roll = self._umpire, self._umpire.game, self._roll(pair)
        call, said = game.open_call(pair), borne_out(self._testimony.corrections)
        if not said or said.bare or game.levels[roll.seat].table:
            return
        faces, heard = operands(said), [call.sum] if call and (call.sure or not roll.sure) else []
        heard += [] if roll.sure else sums(self._testimony.repeats)
        named = any(operands(other) == faces and not other.same_as(said) for other in heard)
        seen = roll.sure and tuple(sorted(roll.faces)) == faces
        if named and not seen and all(1 <= face <= game.options.sides for face in faces):
            umpire.move(e.Reread(umpire.now, pair, faces), quietly=True)

    def _know_call(self, pair: int) -> bool:
        """Whether the game has the caller's last words beyond doubt."""
        umpire, game, roll = self._umpire, self._umpire.game, self._roll(pair)
        call, repeats = game.open_call(pair), sums(self._testimony.repeats)
        if game.challenge and game.challenge.pair is not None:
            return True
        raced = call and not self._admitted and self._may_have_shouted(roll.at, call.at)
        alone = not (self._testimony.corrections or self._testimony.wanted)
        if call and raced and alone and self._is_right(pair, call.sum):
            self._testimony.take_as_correction(call.sum)  # It may have mended the one they mean.
        calls = [game.calls[place] for place in roll.calls]
        mended = [old for old in calls[:-1] if any(nearly(old.sum, said) for said in repeats)]
        if called := self._admitted or self._witnessed(pair):
            if self._may_mean_another(pair, called):
                self._ask_for_repeat(pair)
                return False
            if not (call and call.sure and call.sum.same_as(called)):
                umpire.move(e.Admitted(umpire.now, pair, called), quietly=True)
            return True
        if (
            call
            and call.sure
            and roll.seat_sure
            and mended
            and not nearly(mended[-1].sum, call.sum)
        ):
            self._ask_if_mended(mended[-1], calls[calls.index(mended[-1]) + 1])
        else:
            self._ask_for_call(pair)
        return False

    def _witnessed(self, pair: int) -> Sum | None:
        """The call, if what we heard of the caller and of the challenger agree on it."""
        game, roll, testimony = self._umpire.game, self._roll(pair), self._testimony
        call, repeat = game.open_call(pair), borne_out(testimony.repeats)
        if not call or self._owned or not self._is_theirs(pair, call):
            return None
        level, corrections = game.levels[roll.seat], sums(testimony.corrections)
        agreeing = [said for said in sums(testimony.repeats) if nearly(said, call.sum)]
        named = [s for s in (call.sum, *agreeing) if s.bare or level.names(s, roll.faces)]
        same = repeat is not None and repeat.same_as(call.sum)
        if (repeat and repeat not in agreeing) or (self._alike(pair, call.sum) and not call.sure):
            return None
        rights = level.right_sums(roll.faces) if roll.sure else [call.sum] * call.sum.true
        if any(call.sum.answer == right.answer for right in rights):
            # A right equation is also what a correction sounds like, so it bears out less.
            followed = any(not said.true for said in corrections)
            return call.sum if (same and followed) or (agreeing and call.sure) else None
        if agreeing and named:
            return named[0]
        corrected = any(self._is_right(pair, said) for said in corrections)
        return call.sum if same or (call.sure and named and corrected) else None

    def _may_mean_another(self, pair: int, called: Sum) -> bool:
        """Only the repeat tells this call from an earlier slip, or from one on the same faces."""
        game, repeat = self._umpire.game, borne_out(self._testimony.repeats)
        if repeat and nearly(repeat, called):
            return False
        calls = [game.calls[place].sum for place in self._roll(pair).calls]
        slips = [said for said in calls if not (self._is_right(pair, said) or nearly(said, called))]
        others = [held.roll for p, held in enumerate(game.pairs) if held.roll and p != pair]
        return bool(slips) or any(concerns(game, roll, called) for roll in others)

    def _is_theirs(self, pair: int, call: Call) -> bool:
        lying, roll = self._follower.pairs.get(pair), call.roll
        thrown = roll.seat_sure or bool(lying and lying.trusted and lying.seat == roll.seat)
        shouted, catch = self._shouted(call.at), self._umpire.game.catch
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

    def _ask_if_mended(self, old: Call, new: Call) -> None:
        def answered(corrected: bool) -> None:
            self._admitted = borne_out(self._testimony.repeats) or old.sum
            if corrected:
                self.interview.drop()

        if old.verdict == "right" or not self._may_have_shouted(old.at, new.at):
            self.interview.drop()
        else:
            text = "had you corrected it before the shout?"
            self.interview.confirm(old.seat, text, False, answered)

    def _ask_for_call(self, pair: int) -> None:
        """Puts the likeliest reading to the caller, or gets a better one from the challenger."""
        game, roll, testimony = self._umpire.game, self._roll(pair), self._testimony
        call, repeat = game.open_call(pair), borne_out(testimony.repeats)
        repeats, level = sums(testimony.repeats), game.levels[roll.seat]
        heard = [*filter(None, [repeat, call.sum if call else None]), *repeats[::-1]]
        likely = [said for said in heard if said.bare or level.names(said, roll.faces)]
        likely = [s for s in (*likely, repeat) if s and not any(map(s.same_as, self._denied))]
        if any(self._is_right(pair, said) for said in sums(testimony.corrections[-1:])):
            likely = [said for said in likely if not self._is_right(pair, said)]
        elif not repeats:
            likely = []
        witnesses = [*repeats, *([call.sum] if call and call.sure else [])]
        if any(sum(map(denied.same_as, witnesses)) > 1 for denied in self._denied):
            self.interview.give_up()  # They had corrected it, or the challenger misheard.
        elif likely:
            self._ask_callers([pair, *self._alike(pair, likely[0])], likely[0])
        elif testimony.corrections and not repeats:
            self._ask_for_repeat(pair)
        else:
            self.interview.prompt("say that again?")

    def _ask_for_repeat(self, pair: int) -> None:
        caller = self._umpire.game.players[self._caller(pair)]
        self.interview.prompt(f"what did {caller} say?", "repeat")

    def _ask_callers(self, pairs: list[int], called: Sum) -> None:
        pair = next((pair for pair in pairs if (pair, called) not in self._owned), pairs[0])

        def answered(yes: bool) -> None:
            self._owned[pair, called] = yes
            owners = [pair for pair in pairs if self._owned.get((pair, called))]
            if any((pair, called) not in self._owned for pair in pairs):
                return
            if len(owners) > 1:
                self.interview.give_up()  # We cannot tell which of them called last.
            elif owners:
                self._in_time &= self._pair == owners[0]
                self._pair, self._admitted = owners[0], called
            else:
                self._denied.append(called)
                if self._is_right(pair, called):
                    self._testimony.take_as_correction(called)

        text = f"was your last call {spoken(called)}?"
        self.interview.confirm(self._roll(pair).seat, text, True, answered)

    # The ruling.

    def _weigh_correction(self, pair: int) -> None:
        game, interview, testimony = self._umpire.game, self.interview, self._testimony
        call, heard = game.open_call(pair), sums(testimony.corrections)
        assert call and game.challenge
        said = self._confirmed or borne_out(testimony.corrections)
        if call.verdict == "right" and heard and self._loses(pair, call, heard[-1]):
            self._rule(pair, call, heard[-1])
        elif said and (call.verdict == "unsure" or (call.verdict == "right" and said.true)):
            interview.give_up()  # If they hold it to be right, they heard another call.
        elif said and self._saw_other_faces(pair, said):
            interview.give_up()
        elif said and call.verdict == "wrong" and (self._confirmed or self._upholds(pair, said)):
            self._rule(pair, call, said)
        elif said and call.verdict == "wrong" and not said.same_as(call.sum):
            self._ask_challenger(said)
        elif heard and call.verdict == "right":
            interview.prompt("say that again?")
        elif heard or self._garbled or interview.unanswered:
            self._asked_again = True
            interview.prompt("say the right one again?", "correction")
        elif game.challenge.pair is None and interview.know_challenger(self._caller(pair), False):
            testimony.wanted = "correction"
            self._put(call.sum)  # The rules now wait for it.

    def _saw_other_faces(self, pair: int, said: Sum) -> bool:
        """If a true correction is about other numbers, we may have misread the dice."""
        roll = self._roll(pair)
        level = self._umpire.game.levels[roll.seat]
        return said.true and not said.bare and not level.names(said, roll.faces)

    def _upholds(self, pair: int, said: Sum) -> bool:
        """From a voice that we have just lost or heard otherwise, one sure hearing is too few."""
        heard = sums(self._testimony.corrections)
        twice = sum(map(said.same_as, heard)) > 1
        shaky = self._asked_again or any(other.answer != said.answer for other in heard)
        return self._is_right(pair, said) and (twice or not shaky)

    def _loses(self, pair: int, call: Call, offered: Sum) -> bool:
        """Whatever is put in place of a right call loses, if it is surely that call they mean."""
        testimony, level = self._testimony, self._umpire.game.levels[call.roll.seat]
        repeat = borne_out(testimony.repeats)
        sure = offered == borne_out(testimony.corrections)
        named = offered.bare or level.names(offered, call.roll.faces)
        meant = repeat is not None and repeat.same_as(call.sum)
        mistaken = level.judge(offered, call.roll.faces) == "wrong" and not offered.true
        # If the call was mended as they shouted, this may be their repeat of the slip.
        calls = self._umpire.game.calls
        slip = any(nearly(offered, calls[place].sum) for place in self._roll(pair).calls)
        raced = slip or self._may_have_shouted(call.roll.at, call.at)
        return meant and named and mistaken and not raced and (sure or testimony.wanted is None)

    def _ask_challenger(self, said: Sum) -> None:
        def answered(yes: bool) -> None:
            self._confirmed, self._garbled = said if yes else None, not yes
            if not yes:
                self._testimony.corrections.clear()

        interview = self.interview
        interview.confirm(interview.challenger, f"did you say {spoken(said)}?", True, answered)

    def _rule(self, pair: int, call: Call, correction: Sum) -> None:
        umpire = self._umpire
        upheld = call.verdict == "wrong" and self._is_right(pair, correction)
        if not self.interview.know_challenger(self._caller(pair), upheld):
            return
        if umpire.game.challenge and umpire.game.challenge.pair is None:
            self._put(call.sum)
        if umpire.game.challenge and umpire.game.challenge.pair == pair:
            self._put(correction)
        if umpire.game.challenge:
            self.interview.give_up()

    def _put(self, said: Sum) -> None:
        pending = self._umpire.game.challenge
        assert pending
        self._umpire.move(e.Said(self._umpire.now, pending.seat, said))

    def _roll(self, pair: int) -> Roll:
        roll = self._umpire.game.pairs[pair].roll
        assert roll
        return roll

    def _caller(self, pair: int) -> Seat:
        return self._roll(pair).seat

    def _is_right(self, pair: int, said: Sum) -> bool:
        roll = self._roll(pair)
        level = self._umpire.game.levels[roll.seat]
        return level.judge(said, roll.faces if roll.sure else ()) == "right"

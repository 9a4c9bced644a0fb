"""Settles one challenge. Each fact needs sure words or two witnesses, or else a question.

The challenger's words are put to the rules only once they can be relied on.
"""

from dataclasses import replace

from tableref.games.chase import events as e
from tableref.games.chase.state import Call, Chase
from tableref.games.chase.sums import Sum
from tableref.referee.chase.calls import Calls
from tableref.referee.chase.follower import Follower
from tableref.referee.chase.interview import Interview, Shout
from tableref.referee.chase.recall import Recall
from tableref.referee.chase.target import Target
from tableref.referee.chase.testimony import (
    borne_out,
    concerns,
    nearly,
    sums,
    with_faces,
)
from tableref.referee.chase.witnesses import as_sum, operands, surely_said
from tableref.referee.messages import Query
from tableref.referee.umpire import Umpire


class Inquiry:
    def __init__(
        self, umpire: Umpire[Chase], follower: Follower, calls: Calls, shout: Shout
    ) -> None:
        self._umpire, self._follower = umpire, follower
        self.interview = Interview(umpire, shout, self._weigh)
        self._testimony = self.interview.testimony
        self._target = Target(umpire, follower, calls, self.interview)
        self._recall = Recall(umpire, follower, calls, self.interview, self._target)
        self._confirmed: Sum | None = None  # By the challenger, as their correction.
        self._garbled = False  # Some of the newest words were not made out.
        self._asked_again = False  # For the correction.

    def _weigh(self) -> None:
        """Each step either passes, or asks a question, or drops the challenge."""
        interview, testimony = self.interview, self._testimony
        lost = interview.questions and not (testimony.repeats or testimony.corrections)
        if self._follower.played_on(1 if lost else 2) and not interview.bearings:
            interview.give_up()  # These words may be a second challenger's, who was too late.
        elif (pair := self._target.find()) is not None:
            self._sort_words(pair)
            if self._recall.knows_call(pair):
                self._weigh_correction(pair)

    def _sort_words(self, pair: int) -> None:
        game, interview, roll = self._umpire.game, self.interview, self._target.roll(pair)
        others = [held.roll for held in game.pairs if held.roll and held.roll is not roll]
        words = [
            word
            for word in (with_faces(word, game, roll) for word in interview.words)
            if not (said := as_sum(word.phrase))
            or concerns(game, roll, said)
            or not any(concerns(game, other, said) for other in others)
        ]
        call, level = game.open_call(pair), game.levels[roll.seat]
        words = [
            replace(word, sure=word.sure or surely_said(word, level, roll.faces))
            if roll.sure and as_sum(word.phrase)
            else word
            for word in words
        ]
        rights = [said for said in sums(words) if self._target.is_right(pair, said)]
        self._testimony.add(words, call.sum if call else None, rights)
        self._garbled = len(sums(words)) < len(words) or len(words) > 2 if words else self._garbled
        interview.bearings += [word.bearing for word in words if word.bearing is not None]
        interview.words = []
        self._agree_on_faces(pair)

    def _agree_on_faces(self, pair: int) -> None:
        """Whatever we saw, the dice show what a call and its correction both name."""
        umpire, game, roll = self._umpire, self._umpire.game, self._target.roll(pair)
        call, said = game.open_call(pair), borne_out(self._testimony.corrections)
        if not said or said.bare or game.levels[roll.seat].table:
            return
        faces, heard = operands(said), [call.sum] if call and (call.sure or not roll.sure) else []
        heard += [] if roll.sure else sums(self._testimony.repeats)
        named = any(operands(other) == faces and not other.same_as(said) for other in heard)
        seen = roll.sure and tuple(sorted(roll.faces)) == faces
        if named and not seen and all(1 <= face <= game.options.sides for face in faces):
            umpire.move(e.Reread(umpire.now, pair, faces), quietly=True)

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
        elif len(heard) > 2 and call.verdict == "right":
            interview.give_up()
        elif heard and call.verdict == "right":
            interview.prompt(Query("equations"))
        elif heard or self._garbled or interview.unanswered:
            self._asked_again = True
            interview.prompt(Query("correction"), "correction")
        elif game.challenge.pair is None and interview.know_challenger(call.roll.seat, False):
            testimony.wanted = "correction"
            self._put(call.sum)  # The rules now wait for it.

    def _saw_other_faces(self, pair: int, said: Sum) -> bool:
        """If a true correction is about other numbers, we may have misread the dice."""
        roll = self._target.roll(pair)
        level = self._umpire.game.levels[roll.seat]
        return said.true and not said.bare and not level.names(said, roll.faces)

    def _upholds(self, pair: int, said: Sum) -> bool:
        """From a voice that we have just lost or heard otherwise, one sure hearing is too few."""
        heard = sums(self._testimony.corrections)
        shaky = self._asked_again or any(other.answer != said.answer for other in heard)
        return self._target.is_right(pair, said) and (self._heard_twice(said) or not shaky)

    def _heard_twice(self, correction: Sum) -> bool:
        return sum(map(correction.same_as, sums(self._testimony.corrections))) > 1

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
        slip = any(nearly(offered, calls[place].sum) for place in self._target.roll(pair).calls)
        twice = len(testimony.repeats) > 1 and self._heard_twice(offered)
        raced = slip or (self.interview.shout.may_be_between(call.roll.at, call.at) and not twice)
        return meant and named and mistaken and not raced and (sure or testimony.wanted is None)

    def _ask_challenger(self, said: Sum) -> None:
        def answered(yes: bool) -> None:
            self._confirmed, self._garbled = said if yes else None, not yes
            if not yes:
                self._testimony.deny(said)

        interview = self.interview
        interview.confirm(Query("your correction", interview.challenger, sum=said), True, answered)

    def _rule(self, pair: int, call: Call, correction: Sum) -> None:
        umpire = self._umpire
        upheld = call.verdict == "wrong" and self._target.is_right(pair, correction)
        if not self.interview.know_challenger(
            call.roll.seat, upheld and not self._may_be_own(pair)
        ):
            return
        if umpire.game.challenge and umpire.game.challenge.pair is None:
            self._put(call.sum)
        if umpire.game.challenge and umpire.game.challenge.pair == pair:
            self._put(correction)
        if umpire.game.challenge:
            self.interview.give_up()

    def _may_be_own(self, pair: int) -> bool:
        """Whether the caller may be the challenger, of another call: then it takes a name."""
        if self.interview.bearings:
            return False
        faces = sorted(self._target.roll(pair).faces)
        for other, held in enumerate(self._umpire.game.pairs):
            if other == pair or not held.roll:
                continue
            if held.earlier and sorted(held.earlier.faces) == faces:
                return True
            if not self._testimony.repeats and self._may_be_wrong(other):
                return True  # A lone correction may be of their own call.
        return False

    def _may_be_wrong(self, pair: int) -> bool:
        if call := self._umpire.game.open_call(pair):
            return call.verdict != "right"
        return self._follower.may_have_called(pair, self.interview.shout.at, deaf=False)

    def _put(self, said: Sum) -> None:
        pending = self._umpire.game.challenge
        assert pending
        self._umpire.move(e.Said(self._umpire.now, pending.seat, said))

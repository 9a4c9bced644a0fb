"""Settles a shouted challenge, asking about whatever was not heard for sure."""

import math
from collections.abc import Callable, Iterator

from speech.hearings import Challenge, Hearing, Phrase, Player, Unclear, YesNo
from tableref.games.chase import events as e
from tableref.games.chase.challenge import pick
from tableref.games.chase.state import Chase
from tableref.games.chase.sums import Sum
from tableref.games.match import Seat
from tableref.referee.chase.calls import Calls
from tableref.referee.chase.follower import Follower
from tableref.referee.chase.lines import spoken
from tableref.referee.chase.witnesses import as_sum, could_be_call, operands, surely_said
from tableref.referee.seating import middle, nearest
from tableref.referee.umpire import LOST, Alarm, Umpire

MOST_QUESTIONS, LONGEST_S = 6, 50  # After either, the challenge is dropped and play goes on.
PAUSE_S = 1.6  # The referee is deaf while it speaks, so it first lets the challenger finish.
START_S = 3.5
WAIT_S = 8  # The rules' clock counts silence, not the time that words and questions take.
MOST_WORDS = 4
REPEAT_S = 2.5  # A child whose shout goes unheeded shouts again within this time.


class Inquiry:
    def __init__(self, umpire: Umpire[Chase], follower: Follower, calls: Calls) -> None:
        self._umpire, self._follower, self._calls = umpire, follower, calls
        self._words: list[Hearing] = []  # What the challenger said, not yet put to the rules.
        self._correction: Hearing | None = None  # Given first, for a call that we had missed.
        self._denied: list[Sum] = []  # What the caller says they did not call.
        self._unsure: list[
            Sum
        ] = []  # Some voices are never sure, so twice the same is put to them.
        self._questions = 0
        self._pause: float | None = None  # When the challenger will have finished.
        self._bearings: list[float] = []  # Of the shout and the equations, until we know whose.
        self._maybe: Hearing | None = None  # Something like a shout.
        self._shouted = 0.0  # When play first stopped.
        self._give_up_at = math.inf
        self.patient_until = 0.0

    def shout(self, hearing: Hearing) -> None:
        umpire, game = self._umpire, self._umpire.game
        if game.options.mode != "classic" or game.in_final or game.challenge:
            return
        seat = nearest(hearing.bearing, umpire.seating.voices, range(len(game.players)))
        if seat is not None and not game.lives[seat]:
            return
        if hearing.sure:
            self._open(seat, hearing.bearing)
        elif self._maybe is None:
            self._maybe = hearing
            self._follower.wary = True

    def _after_maybe(self) -> None:
        umpire, maybe, self._maybe = self._umpire, self._maybe, None
        assert maybe
        game, played_on = umpire.game, self._follower.thrown_since(maybe.end + PAUSE_S)
        self._follower.wary = False
        if any(map(game.open_call, range(len(game.pairs)))) and not (played_on or umpire.question):
            self.ask_if_shouted(maybe.bearing)

    def ask_if_shouted(self, bearing: float | None) -> None:
        def answered(phrase: Phrase | None) -> None:
            if isinstance(phrase, Player):
                self._open(phrase.seat)
            elif phrase not in (None, YesNo(False)):
                self._open(None, bearing)
            elif phrase is None and self._umpire.game.catch:
                # Play may have stopped first, so only the table can now call this catch.
                self._umpire.move(e.GotAway(self._umpire.now), quietly=True)
                self._follower.go_on()
                self._umpire.say("go", "I am not sure about that catch. Play on!")

        self._umpire.ask("Did someone challenge?", answered, YesNo, Player, Challenge)

    def hear(self, hearing: Hearing) -> None:
        umpire, pending = self._umpire, self._umpire.game.challenge
        said = as_sum(hearing.phrase)
        assert pending
        if hearing.start < pending.at - 0.2 or umpire.question:
            return  # A call that the shout cut across, or the answer to a question.
        if pending.seat is not None and not umpire.seating.may_be_from(
            hearing.bearing, pending.seat
        ):
            return
        short = any(level.short_answers for level in umpire.game.levels)
        if not said or (said.bare and not short):
            if hearing.phrase == LOST or not could_be_call(hearing, short):
                return
            hearing = Hearing(Unclear(), False, hearing.start, hearing.end, hearing.decided)
        elif not hearing.sure:
            self._unsure.append(said)
        self._words.append(hearing)
        self._pause, self.patient_until = hearing.end + PAUSE_S, hearing.end + WAIT_S
        finished = hearing.sure and (pending.pair is not None or self._both_given())
        if finished or len(self._words) >= MOST_WORDS:
            self._go_on()

    def alarms(self) -> Iterator[Alarm]:
        if self._pause is not None and (pending := self._umpire.game.challenge):
            yield self._umpire.lull(self._pause, pending.seat), self._go_on
        if self._umpire.game.challenge:
            yield self._give_up_at, self._give_up
        if self._maybe is not None:
            yield self._umpire.lull(self._maybe.end + REPEAT_S), self._after_maybe

    def _open(self, seat: Seat | None, bearing: float | None = None) -> None:
        self._shouted = self._maybe.end if self._maybe else self._umpire.now
        umpire, self._maybe, self._follower.wary = self._umpire, None, False
        self._bearings = [] if bearing is None else [bearing]
        self._words, self._denied, self._unsure = [], [], []
        self._correction, self._questions = None, 0
        if catch := umpire.game.catch:
            sounds = umpire.sounds_between(catch.at - 2 * REPEAT_S, catch.at, seat)
            if any(not sound.sure and sound.phrase != LOST for sound in sounds):
                # This shout may repeat one that stopped play before the catch.
                umpire.move(e.GotAway(umpire.now), quietly=True)
        if umpire.move(e.Shouted(umpire.now, seat), quietly=True):
            self._pause, self._give_up_at = umpire.now + START_S, umpire.now + LONGEST_S
            if umpire.senses.stopgap:
                self._give_up()

    def _both_given(self) -> bool:
        pairs = [self._pair_of(hearing) for hearing in self._words[-2:]]
        return len(pairs) == 2 and pairs[0] == pairs[1] is not None

    def _go_on(self) -> None:
        umpire, self._pause = self._umpire, None
        pending = umpire.game.challenge
        if not pending or umpire.question:
            return
        self.patient_until = umpire.now + WAIT_S
        if not self._know_challenger(pending.seat):
            self._ask("Who challenged?", self._identify, Player)
        elif pending.pair is not None:
            words, self._words = self._words or [*filter(None, [self._correction])], []
            self._correction = None
            if words:
                self._second(words[-1], pending.pair)
        elif self._words:
            self._first()
        elif pending.seat is not None:
            umpire.say(None, f"Go on, {umpire.game.players[pending.seat]}.")

    def _know_challenger(self, seat: Seat | None) -> bool:
        """The equations' bearings may settle that of the shout, or cast doubt on it."""
        umpire = self._umpire
        words = [word.bearing for word in self._words[-2:] if word.bearing is not None]
        if not (self._bearings and words):
            return seat is not None
        bearing, self._bearings = middle([*self._bearings, *words]), []
        speaker = nearest(bearing, umpire.seating.voices, range(len(umpire.game.players)))
        if seat is None and speaker is not None:
            return umpire.move(e.Identified(umpire.now, speaker), quietly=True)
        return seat is not None and speaker in (None, seat)

    def _identify(self, phrase: Phrase | None) -> None:
        umpire, self._bearings = self._umpire, []
        if not isinstance(phrase, Player):
            self._give_up()
        elif not umpire.move(e.Identified(umpire.now, phrase.seat)):
            umpire.move(e.Dropped(umpire.now, "no open call"), quietly=True)

    def _pair_of(self, hearing: Hearing) -> int | None:
        """The pair that an equation is about, even if we missed that pair's call."""
        game, said = self._umpire.game, as_sum(hearing.phrase)
        if not said:
            return None
        if (picked := pick(game, said)[0]) is not None:
            return picked
        unread = []
        for pair, held in enumerate(game.pairs):
            roll, call = held.roll, game.open_call(pair)
            if roll and not call and game.levels[roll.seat].names(said, roll.faces):
                return pair
            if roll and not roll.sure and (not call or operands(call.sum) == operands(said)):
                unread.append(pair)
        return unread[0] if len(unread) == 1 else None

    def _opening(self) -> tuple[Hearing | None, bool]:
        """Takes the first equation that can be relied on, and tells if one was lost before it."""
        last = next(
            (pair for pair in map(self._pair_of, self._words[::-1]) if pair is not None), None
        )
        lost = False
        while self._words:
            hearing = self._words.pop(0)
            said = as_sum(hearing.phrase)
            if self._pair_of(hearing) not in (None, last):
                continue  # Another holder, who had not noticed that play had stopped.
            # A slip that we have heard from the caller too need not be sure a second time.
            if said and (hearing.sure or (pick(self._umpire.game, said)[1] and not said.true)):
                return hearing, lost
            lost = True
        return None, lost

    def _first(self) -> None:
        umpire = self._umpire
        for hearing in self._words:
            if hearing.sure and (said := as_sum(hearing.phrase)):
                self._calls.settle_faces(said)
        first, lost = self._opening()
        said, game = as_sum(first.phrase) if first else None, umpire.game
        assert game.challenge
        if not first or not said:
            self._prompt("say that again?")
            return
        pair = self._pair_of(first)
        roll = None if pair is None else game.pairs[pair].roll
        if pair is None or not roll or roll.seat == game.challenge.seat:
            self._picks_none(said)
            return
        if self._follower.may_be_thrown(pair, self._shouted):
            self._ask_if_late(pair, first)
            return
        self._agree_on_faces(pair, first)
        call, right = umpire.game.open_call(pair), self._is_right(said, pair)
        repeat = pick(game, said) == (pair, True)
        # A call about other numbers may have been another pair's, so it has to be repeated.
        about = call and (call.sum.bare or operands(call.sum) == operands(said))
        if right and not self._words and call and call.verdict == "wrong" and about:
            self._rely(pair, call.sum, said, agreed=call.sure)  # The correction, given alone.
        elif right and not (self._words or self._correction) and (lost or not repeat):
            self._correction = first
            self._prompt(f"what did {game.players[roll.seat]} say?")
        elif right and self._words and not (repeat or self._words[-1].sure):
            self._words.clear()
            self._prompt("say that again?")
        else:
            # A right equation is also what a correction sounds like, so it bears nothing out.
            heard = call is not None and call.sure
            agreed = (heard and not lost) if right else (heard or first.sure)
            self._rely(pair, said, said, agreed=repeat and agreed)

    def _ask_if_late(self, pair: int, first: Hearing) -> None:
        """The pair has been out of sight for long enough to be thrown where we missed it."""
        game, roll = self._umpire.game, self._umpire.game.pairs[pair].roll
        assert roll

        def answered(phrase: Phrase | None) -> None:
            if phrase == YesNo(False):
                self._shouted = -math.inf
                self._words.insert(0, first)
            else:
                self._give_up()

        text = "had you rolled before the shout?"
        self._ask(self._umpire.addressed(game.left_of(roll.seat), text), answered, YesNo)

    def _picks_none(self, said: Sum) -> None:
        game = self._umpire.game
        if any(call.sum.same_as(said) for call in game.calls[-2 * len(game.pairs) :]):
            self._umpire.move(e.Dropped(self._umpire.now, "no open call"), quietly=True)
        elif any(self._pair_of(hearing) is not None for hearing in self._words):
            self._first()  # One of its operands was misheard.
        else:
            self._give_up()

    def _agree_on_faces(self, pair: int, hearing: Hearing) -> None:
        """Whatever we saw, the dice show what a call and its correction both name."""
        umpire, call, said = self._umpire, self._umpire.game.open_call(pair), as_sum(hearing.phrase)
        if not (call and said and call.sure and hearing.sure) or said.same_as(call.sum):
            return
        faces, game = operands(said), umpire.game
        seen = call.roll.sure and tuple(sorted(call.roll.faces)) == faces
        possible = all(1 <= face <= game.options.sides for face in faces)
        named = faces and faces == operands(call.sum) and not game.levels[call.roll.seat].table
        if named and possible and not seen:
            umpire.move(e.Reread(umpire.now, pair, faces), quietly=True)

    def _is_right(self, said: Sum, pair: int) -> bool:
        game = self._umpire.game
        roll = game.pairs[pair].roll
        assert roll
        return game.levels[roll.seat].judge(said, roll.faces if roll.sure else ()) == "right"

    def _second(self, hearing: Hearing, pair: int) -> None:
        self._agree_on_faces(pair, hearing)
        umpire, game, said = self._umpire, self._umpire.game, as_sum(hearing.phrase)
        call = game.open_call(pair)
        assert call and game.challenge
        level = game.levels[call.roll.seat]
        sure = said is not None and surely_said(hearing, level, call.roll.faces, stopgap=False)

        def answered(phrase: Phrase | None) -> None:
            if phrase == YesNo(True) and said:
                self._put(said)
            elif phrase:
                self._prompt("say the right one again?")
            else:
                self._give_up()

        if said and said.same_as(call.sum):
            if (
                call.verdict == "right" and hearing.sure
            ):  # They hold it to be right, so they heard another call.
                self._give_up()
        elif not said or not (sure or self._unsure.count(said) > 1):
            self._prompt("say the right one again?")
        elif sure and (call.verdict == "right" or self._is_right(said, pair)):
            self._put(said)
        else:
            text = umpire.addressed(game.challenge.seat, f"did you say {spoken(said)}?")
            self._ask(text, answered, YesNo)

    def _rely(self, pair: int, called: Sum, then: Sum, agreed: bool) -> None:
        """Goes on as if `called` was the call. Unless we heard it too, the caller is asked."""
        umpire, roll = self._umpire, self._umpire.game.pairs[pair].roll
        assert roll

        def answered(phrase: Phrase | None) -> None:
            call = umpire.game.open_call(pair)
            if phrase == YesNo(True):
                if not (call and call.sure and call.sum.same_as(called)):
                    umpire.move(e.Admitted(umpire.now, pair, called), quietly=True)
                self._put(then)
            elif phrase:
                self._denied.append(called)
                self._words.clear()  # Then it may be the challenger whom we misheard.
                self._prompt("say that again?")
            else:
                self._give_up()

        level, rolls = umpire.game.levels[roll.seat], (held.roll for held in umpire.game.pairs)
        alike = sum(level.names(called, other.faces) for other in rolls if other) > 1
        if agreed and roll.seat_sure and not alike and self._calls.is_last_word(pair):
            answered(YesNo(True))
            self._carry_on()
        elif called in self._denied:
            self._give_up()
        else:
            text = umpire.addressed(roll.seat, f"was your last call {spoken(called)}?")
            self._ask(text, answered, YesNo)

    def _carry_on(self) -> None:
        pending = self._umpire.game.challenge
        if pending and (self._words or pending.pair is not None):
            self._go_on()

    def _put(self, said: Sum) -> None:
        umpire = self._umpire
        if umpire.game.challenge:
            umpire.move(e.Said(umpire.now, umpire.game.challenge.seat, said))

    def _prompt(self, text: str) -> None:
        umpire, pending = self._umpire, self._umpire.game.challenge
        if pending and self._may_ask():
            umpire.say("question", umpire.addressed(pending.seat, text))

    def _ask(self, text: str, then: Callable[[Phrase | None], None], kind: type[Phrase]) -> None:
        def answered(phrase: Phrase | None) -> None:
            if self._umpire.game.challenge:
                self.patient_until = self._umpire.now + WAIT_S
                then(phrase)
                self._go_on() if kind is Player else self._carry_on()

        if self._may_ask():
            self._umpire.ask(text, answered, kind, insist=True)

    def _may_ask(self) -> bool:
        self._questions += 1
        if self._questions > MOST_QUESTIONS:
            self._give_up()
        return self._questions <= MOST_QUESTIONS

    def _give_up(self) -> None:
        self._give_up_at = math.inf
        self._umpire.move(e.Dropped(self._umpire.now, "doubt"), quietly=True)

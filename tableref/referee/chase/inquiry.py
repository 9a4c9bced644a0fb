"""Settles a shouted challenge, asking about whatever was not heard for sure."""

from collections.abc import Callable

from speech.hearings import Challenge, Hearing, Phrase, Player, YesNo
from tableref.games.chase import events as e
from tableref.games.chase.challenge import pick
from tableref.games.chase.state import Chase
from tableref.games.chase.sums import Sum
from tableref.games.match import Seat
from tableref.referee.chase.calls import Calls
from tableref.referee.chase.lines import spoken
from tableref.referee.chase.witnesses import as_sum, surely_said
from tableref.referee.seating import nearest
from tableref.referee.umpire import Umpire

MOST_QUESTIONS = 5  # After that the challenge is dropped, so that play goes on.


class Inquiry:
    def __init__(self, umpire: Umpire[Chase], calls: Calls) -> None:
        self._umpire, self._calls = umpire, calls
        self._words: list[Hearing] = []  # The challenger's equations, not yet put to the rules.
        self._correction: Hearing | None = None  # Given first, for a call that we had missed.
        self._questions = 0

    def shout(self, hearing: Hearing) -> None:
        umpire, game = self._umpire, self._umpire.game
        if game.options.mode != "classic" or game.in_final or game.challenge:
            return
        seat = nearest(hearing.bearing, umpire.seating.voices, range(len(game.players)))
        if seat is not None and not game.lives[seat]:
            return
        if hearing.sure:
            self._open(seat)
        elif not umpire.question:
            self.ask_if_shouted()

    def ask_if_shouted(self) -> None:
        def answered(phrase: Phrase | None) -> None:
            if phrase not in (None, YesNo(False)):
                self._open(phrase.seat if isinstance(phrase, Player) else None)

        self._umpire.ask("Did someone challenge?", answered, YesNo, Player, Challenge)

    def hear(self, hearing: Hearing) -> None:
        umpire, pending = self._umpire, self._umpire.game.challenge
        called = as_sum(hearing.phrase)
        assert pending and called
        if hearing.start < pending.at:
            return  # A call that the shout cut across.
        if called.bare and not any(level.short_answers for level in umpire.game.levels):
            return
        speaker = nearest(hearing.bearing, umpire.seating.voices, range(len(umpire.game.players)))
        if None in (speaker, pending.seat) or speaker == pending.seat:
            self._words.append(hearing)
            self._go_on()

    def _open(self, seat: Seat | None) -> None:
        umpire = self._umpire
        self._words, self._correction, self._questions = [], None, 0
        if umpire.move(e.Shouted(umpire.now, seat), quietly=True):
            if umpire.senses.stopgap:
                self._give_up()
            self._go_on()

    def _go_on(self) -> None:
        umpire = self._umpire
        while (pending := umpire.game.challenge) and not umpire.question:
            if pending.seat is None:
                self._ask("Who challenged?", self._identify, Player)
            elif not self._words:
                return
            elif not (hearing := self._words.pop(0)).sure:
                self._words.clear()
                self._prompt("say that again?")
            elif pending.pair is None:
                self._first(hearing)
            else:
                self._second(hearing, pending.pair)

    def _identify(self, phrase: Phrase | None) -> None:
        umpire = self._umpire
        if not isinstance(phrase, Player):
            if self._questions > 1:
                self._give_up()
        elif not umpire.move(e.Identified(umpire.now, phrase.seat)):
            umpire.move(e.Dropped(umpire.now, "no open call"), quietly=True)

    def _first(self, hearing: Hearing) -> None:
        umpire, said = self._umpire, as_sum(hearing.phrase)
        assert said
        self._calls.settle_faces(said)
        game = umpire.game
        pair, repeat = pick(game, said)
        if pair is None:
            pair = self._unheard(said)
        roll = None if pair is None else game.pairs[pair].roll
        assert game.challenge
        if pair is None or not roll or roll.seat == game.challenge.seat:
            sure = all(self._solid(pair) for pair, held in enumerate(game.pairs) if held.roll)
            self._put(said) if sure else self._give_up()
            return
        call, solid = game.open_call(pair), self._solid(pair)
        right = game.levels[roll.seat].judge(said, roll.faces) == "right"
        if solid and (repeat or right):
            self._put(said)
        elif not right:
            self._confirm(pair, said, then=said)
        elif call and call.verdict == "wrong":
            self._confirm(pair, call.sum, then=said)
        elif self._words:
            self._confirm(pair, said, then=said)  # They go on, so that was their repeat.
        elif self._correction:
            self._give_up()
        else:
            self._correction = hearing
            self._prompt(f"what did {game.players[roll.seat]} say?")

    def _second(self, hearing: Hearing, pair: int) -> None:
        umpire, game, said = self._umpire, self._umpire.game, as_sum(hearing.phrase)
        call = game.open_call(pair)
        assert said and call and game.challenge
        level, faces = game.levels[call.roll.seat], call.roll.faces
        if call.verdict == "right" or level.judge(said, faces) == "right":
            self._put(said)
        elif said.same_as(call.sum):
            return  # The repeat, said twice.
        elif not surely_said(hearing, level, faces, stopgap=False):
            self._prompt("say the right one again?")
        else:

            def answered(phrase: Phrase | None) -> None:
                if phrase == YesNo(True):
                    self._put(said)
                elif phrase:
                    self._prompt("say the right one again?")
                else:
                    self._give_up()

            text = umpire.addressed(game.challenge.seat, f"did you say {spoken(said)}?")
            self._ask(text, answered, YesNo)

    def _unheard(self, said: Sum) -> int | None:
        game = self._umpire.game
        for pair, held in enumerate(game.pairs):
            roll = held.roll
            if roll and not roll.calls and game.levels[roll.seat].names(said, roll.faces):
                return pair
        return None

    def _solid(self, pair: int) -> bool:
        """We heard the call, know whose it was, and can have missed no correction."""
        game = self._umpire.game
        call, roll = game.open_call(pair), game.pairs[pair].roll
        assert game.challenge
        if not (call and roll and call.sure and roll.seat_sure):
            return False
        if call.verdict == "wrong" and len(roll.calls) > 1:
            return False  # It may have been a bystander who spoke last.
        return not self._umpire.muddled(call.at, game.challenge.at)

    def _confirm(self, pair: int, called: Sum, then: Sum) -> None:
        """Nobody is out for words that we only have from the challenger."""
        umpire, roll = self._umpire, self._umpire.game.pairs[pair].roll
        assert roll

        def answered(phrase: Phrase | None) -> None:
            if phrase != YesNo(True):
                call = umpire.game.open_call(pair)
                if phrase and call and call.verdict == "right" and self._solid(pair):
                    self._put(then)  # The caller and our own ears agree.
                else:
                    self._give_up()
                return
            call = umpire.game.open_call(pair)
            if not (call and call.sure and call.sum.same_as(called)):
                umpire.move(e.Admitted(umpire.now, pair, called), quietly=True)
            self._put(then)
            if self._correction:
                self._words.append(self._correction)

        text = umpire.addressed(roll.seat, f"was your last call {spoken(called)}?")
        self._ask(text, answered, YesNo)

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
                then(phrase)
                self._go_on()

        if self._may_ask():
            self._umpire.ask(text, answered, kind)

    def _may_ask(self) -> bool:
        self._questions += 1
        if self._questions > MOST_QUESTIONS:
            self._give_up()
        return self._questions <= MOST_QUESTIONS

    def _give_up(self) -> None:
        self._umpire.move(e.Dropped(self._umpire.now, "doubt"), quietly=True)

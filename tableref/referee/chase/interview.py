"""Hears a challenger out, finds out who they are, and puts questions to the table."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from speech.hearings import Challenge, Hearing, Phrase, Player, Unclear, YesNo, apart
from tableref.games.chase import events as e
from tableref.games.chase.state import Chase
from tableref.games.match import Seat
from tableref.referee.chase import lines
from tableref.referee.chase.calls import BLUR_S
from tableref.referee.chase.testimony import Part, Testimony, concerns, sums
from tableref.referee.chase.witnesses import as_sum, could_be_call
from tableref.referee.messages import Query
from tableref.referee.seating import SAME_VOICE, middle
from tableref.referee.umpire import LOST, Alarm, Umpire

MOST_QUESTIONS = 7  # After these, the challenge is dropped and play goes on.
FRUITLESS_S = 50  # The same, after this long with nothing established.
PAUSE_S = 1.6  # The referee is deaf while it speaks, so it first lets the challenger finish.
SINKS_IN_S = 1.0
START_S = 3.5
PROMPT_S = 6
WAIT_S = 8  # The rules' clock counts silence, not the time that words and questions take.
MOST_WORDS = 4
STILL_IN = "Is the challenger still in the game?"


@dataclass(frozen=True, slots=True)
class Shout:
    at: float  # When it stopped the game.
    bearing: float | None
    earlier: Sequence[Hearing]  # Sounds that may have been the same shout, not made out.
    overdue: bool  # It came after a catch's two seconds, so it counts only if it is a repeat.

    def first(self, after: float) -> float:
        """When "challenge" was first heard, surely or not."""
        shouts = (sound.end for sound in self.earlier if isinstance(sound.phrase, Challenge))
        return min([self.at, *(end for end in shouts if end > after)])

    def soonest(self, after: float) -> float:
        """When it may first have been shouted, heard or not."""
        return min([self.at, *(sound.end for sound in self.earlier if sound.end > after)])

    def may_be_between(self, after: float, before: float) -> bool:
        return any(after < sound.end < before + BLUR_S for sound in self.earlier)


class Interview:
    """It calls `weigh` whenever there is something new to go on."""

    def __init__(self, umpire: Umpire[Chase], shout: Shout, weigh: Callable[[], None]) -> None:
        self._umpire, self.shout, self._weigh = umpire, shout, weigh
        self.words: list[Hearing] = []  # Not yet sorted into the testimony.
        self.testimony = Testimony()
        self.bearings = [] if shout.bearing is None else [shout.bearing]  # And the equations'.
        self.questions = 0
        self.unanswered = 0  # Prompts in a row.
        self.patient_until = umpire.present + START_S + PROMPT_S
        self.give_up_at = umpire.now + FRUITLESS_S
        self._named = False  # The table has said who challenged.
        self._still_in = False  # Or that, whoever it was, they may.
        self._pause: float | None = umpire.present + START_S  # When they will have finished.

    @property
    def challenger(self) -> Seat | None:
        """The equations' bearings may settle that of the shout, or cast doubt on it."""
        umpire, game = self._umpire, self._umpire.game
        if self._named or not self.bearings:
            return game.challenge.seat if game.challenge else None
        return umpire.seating.speaker(middle(self.bearings))

    def hear(self, hearing: Hearing) -> None:
        umpire, said = self._umpire, as_sum(hearing.phrase)
        if hearing.start < self.shout.first(0) - 0.2 or umpire.question:
            return  # A call that the shout cut across, or the answer to a question.
        if not self._is_challengers(hearing.bearing) or self._is_neighbours(hearing):
            return
        short = any(level.short_answers for level in umpire.game.levels)
        if not said or (said.bare and not short):
            if hearing.phrase == LOST or not could_be_call(hearing, short):
                return
            hearing = replace(hearing, phrase=Unclear(), sure=False)
        self.words.append(hearing)
        self.unanswered = 0
        self._pause, self.patient_until = hearing.end + PAUSE_S, hearing.end + WAIT_S
        if (hearing.sure and self._has_finished()) or len(self.words) >= MOST_WORDS:
            self._go_on()

    def alarms(self) -> Iterator[Alarm]:
        if pending := self._umpire.game.challenge:
            yield self.give_up_at, self.give_up
            if self._pause is not None:
                yield self._umpire.lull(self._pause, pending.seat), self._go_on

    def prompt(self, query: Query, wanted: Part | None = None) -> None:
        """Asks the challenger for an equation, or for both."""
        umpire = self._umpire
        self.testimony.wanted = wanted
        self.unanswered += 1
        if self.unanswered > 2:
            self.give_up()
        elif self._may_ask():
            query = replace(query, to=self.challenger)
            umpire.say("question", lines.question(umpire.game, query), query=query)
            self._pause = umpire.present + PROMPT_S
            self.patient_until = self._pause + WAIT_S

    def confirm(self, query: Query, likely: bool, then: Callable[[bool], None]) -> None:
        """Asks for a yes or a no. The evidence so far points to the `likely` one."""
        self._ask(query, YesNo, [YesNo(likely)], lambda said: then(said == YesNo(True)))

    def know_challenger(self, caller: Seat, upheld: bool) -> bool:
        """If not, it is asked. Of one who is upheld, it only matters that they are still in."""
        umpire, game = self._umpire, self._umpire.game
        seat, bearing = self.challenger, middle(self.bearings)
        assert game.challenge
        able = {*game.playing} - {caller}
        near = {
            other
            for other, voice in enumerate(umpire.seating.voices)
            if (other != caller if bearing is None else apart(bearing, voice) < SAME_VOICE)
        }

        def answered(phrase: Phrase) -> None:
            self._named, self._still_in = isinstance(phrase, Player), phrase == YesNo(True)
            if isinstance(phrase, Player) and phrase.seat != caller:
                self._still_in = umpire.move(e.Identified(umpire.now, phrase.seat))
            if not self._still_in:
                self.drop()

        if seat is None and not (upheld and (self._still_in or (near and near <= able))):
            likely = [Player(other) for other in able if upheld]
            self._ask(Query("who challenged"), Player, likely, answered, STILL_IN * upheld)
            return False
        if seat is not None and (seat != game.challenge.seat or seat == caller):
            answered(Player(seat))
        return umpire.game.challenge is not None

    def drop(self) -> None:
        self._umpire.move(e.Dropped(self._umpire.now, "no open call"), quietly=True)

    def give_up(self) -> None:
        self.give_up_at = float("inf")
        self._umpire.move(e.Dropped(self._umpire.now, "doubt"), quietly=True)

    def _is_challengers(self, bearing: float | None) -> bool:
        pending = self._umpire.game.challenge
        if pending and pending.seat is not None:
            return self._umpire.seating.may_be_from(bearing, pending.seat)
        shout = self.bearings[0] if self.bearings else None
        return bearing is None or shout is None or apart(bearing, shout) < 2 * SAME_VOICE

    def _is_neighbours(self, hearing: Hearing) -> bool:
        """Whoever sits beside the challenger may have begun a call before the buzzer sank in."""
        speaker, challenger = self._umpire.seating.speaker(hearing.bearing), self.challenger
        early = hearing.start < self.shout.at + SINKS_IN_S
        return early and challenger is not None and speaker not in (None, challenger)

    def _has_finished(self) -> bool:
        game, said = self._umpire.game, sums(self.words[-2:])
        if self.testimony.wanted == "correction" and len(self.words) == 1:
            return not any(map(said[0].same_as, sums(self.testimony.repeats)))
        rolls = (pair.roll for pair in game.pairs if pair.roll)
        return len(said) == 2 and any(all(concerns(game, r, one) for one in said) for r in rolls)

    def _go_on(self) -> None:
        umpire, self._pause = self._umpire, None
        if not umpire.game.challenge or umpire.question:
            return
        self.patient_until = umpire.now + WAIT_S
        if self.words or self.questions:
            self._weigh()
        else:
            seat = self.challenger
            text = "Go on." if seat is None else f"Go on, {umpire.game.players[seat]}."
            umpire.say(None, text, query=Query("equations", seat))

    def _ask(
        self,
        query: Query,
        kind: type[Phrase],
        likely: Sequence[Phrase],
        then: Callable[[Phrase], None],
        otherwise: str = "",
    ) -> None:
        umpire = self._umpire

        def answered(phrase: Phrase | None) -> None:
            if phrase is None:
                self.give_up()
            elif umpire.game.challenge:
                then(phrase)
                self._go_on()

        if self._may_ask():
            text = lines.question(umpire.game, query)
            umpire.ask(
                text, answered, kind, insist=True, likely=likely, otherwise=otherwise, query=query
            )

    def _may_ask(self) -> bool:
        self.questions += 1
        if self.questions > MOST_QUESTIONS:
            self.give_up()
        return self.questions <= MOST_QUESTIONS

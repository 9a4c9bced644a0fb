"""What the referee needs from a game, and what it offers to each."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Any, ClassVar, Generic

from speech.hearings import Hearing, Listening, Number, Phrase, Player, Unclear, YesNo
from tableref.games.match import Event, Match, Overruled, Refusal, S, Seat
from tableref.games.settings import Setting, Setup
from tableref.hosting.dealing import Dealing, Learner, Wish
from tableref.referee.agenda import Agenda
from tableref.referee.messages import Cue, Focus, Query, Senses, Signal, Told
from tableref.referee.questions import Question
from tableref.referee.seating import Seating
from tableref.sayings import addressed, line
from vision.sightings import Die, Domino, Sighting

Alarm = tuple[float, Callable[[], None]]
Parse = Callable[[str], Phrase | None]
ANSWER_S = 8  # Counted from when the question starts to be spoken.
AGAIN_S = 2  # After an answer that was not made out.
KEPT_SIGNALS = 100_000
LOST = Unclear(lost=True)


@dataclass(frozen=True, slots=True)
class Ruled:
    what: str  # As in "Overrule Ana's foul".
    at: float
    pending: bool = False
    moves_game: bool = True  # Or else it is a verdict that can be turned with nothing lost.


class Umpire(ABC, Generic[S]):
    """Referees one game. Times are seconds from its start."""

    SETTINGS: ClassVar[tuple[str, ...]]
    TYPING: ClassVar[str]  # How a person plays at the keyboard.
    PATIENCE: ClassVar[int] = 4  # Of a question that insists: it is asked twice in silence.

    def __init__(self, setup: Setup, senses: Senses, dealing: Dealing | None) -> None:
        self.setup, self.senses, self.dealing = setup, senses, dealing
        self.match = self.new_match()
        self.seating = Seating.even(len(setup.players))
        self.now = 0.0
        self.question: Question | None = None
        self.signals: list[Signal] = []  # Not yet collected.
        self.said: deque[Signal] = deque(maxlen=KEPT_SIGNALS)
        self.sounds: deque[Hearing] = deque(maxlen=200)
        self.by_hand: set[int] = set()  # The places of moves that a person tapped or typed.
        self.own_screens: frozenset[Seat] = frozenset()  # The rest share the table's.
        self.known: tuple[Mapping[Seat, Learner], int] | None = None  # What `meet` was told.
        self._agenda = Agenda()

    # What a game provides.

    @abstractmethod
    def new_match(self) -> Match[S]:
        """Raises BadSetting for a set-up that cannot be played."""

    @abstractmethod
    def see(self, sighting: Sighting) -> None: ...

    @abstractmethod
    def hear(self, hearing: Hearing) -> None: ...

    @abstractmethod
    def told(self, told: Told) -> None: ...

    @abstractmethod
    def announce(self, before: S, event: Event) -> None:
        """Called once an event is recorded."""

    @abstractmethod
    def briefing(self) -> str:
        """Where the pieces belong and who goes, at the start and after a break."""

    @abstractmethod
    def lesson(self, seat: Seat | None = None) -> str:
        """How to play this game, for whoever asks."""

    @abstractmethod
    def score(self) -> str: ...

    @abstractmethod
    def why(self) -> str: ...

    @abstractmethod
    def ruled(self, verdicts: bool = False) -> Ruled | None:
        """The last ruling, or the one that is pending. `verdicts` counts those on calls too."""

    @abstractmethod
    def named(self, move: Event) -> str:
        """As in "Undo Ana's call"."""

    @abstractmethod
    def moment(self, seat: Seat | None) -> object:
        """Changes whenever a tap for this seat, or for the table, would mean something else."""

    @abstractmethod
    def focus(self) -> Focus: ...

    @abstractmethod
    def view(self) -> dict[str, Any]:
        """What onlookers may see."""

    @abstractmethod
    def result(self) -> dict[str, Any]:
        """The game's fields in the commands' JSON."""

    @abstractmethod
    def read_line(self, at: float, seat: Seat | None, words: list[str], parse: Parse) -> Event:
        """The move on a line of a typed game, after its time and its player's name."""

    @abstractmethod
    def write_line(self, move: Event) -> tuple[Seat | None, list[str]]:
        """The reverse of `read_line`."""

    @classmethod
    def by_voice(cls, setup: Setup) -> Setup:
        """The nearest set-up that people can play with a microphone and no camera."""
        return setup

    def opening(self) -> str:
        return self.briefing()

    def meet(self, learners: Mapping[Seat, Learner], best_streak: int) -> None:
        """The journal knows these players, and their best run of right calls together."""
        self.known = learners, best_streak

    def spoke(self, text: str, at: float) -> None:
        """By this time the table has been shown these words, or has heard them out."""

    def saved_settings(self) -> tuple[Setting, ...]:
        return self.setup.settings

    def still_here(self) -> tuple[str, ...]:
        """Who would play another game."""
        return self.game.players

    def secrets(self, seat: Seat | None) -> dict[str, Any] | None:
        """What only this player's screen, or only the table's, may show."""
        return None

    def prompt(self) -> str:
        """What a player at a keyboard should do now."""
        return ""

    def check(self, move: Event) -> None:
        """Raises BadInput for a tapped move that the rules would take, but that must be a slip."""

    def public_pieces(self, width: int, height: int) -> list[Die | Domino] | None:
        """In a game with secrets, onlookers see these in place of the camera's picture."""
        return None

    def resume(self, events: Sequence[Event], moves: Sequence[Event]) -> None:
        """Takes up a stored game at the time of its last event."""
        self.match.record(events)
        self.match.moves += moves
        self.now = events[-1].at if events else 0

    def glimpse(self, hearing: Hearing) -> None:
        """A hearing has just come, and must wait its turn. A lamp may act on it already."""
        last = self.sounds[-1] if self.sounds else None
        if last and last.phrase == hearing.phrase == LOST and hearing.start - last.end < 0.01:
            hearing = replace(hearing, start=self.sounds.pop().start)  # Lost audio comes in bits.
        self.sounds.append(hearing)

    def light_early(self, hearing: Hearing) -> None:
        """An answer that may yet grow, or a shout just before it. Only a cue may act on it."""

    def foresee(self, sightings: Sequence[Sighting], seen: float) -> None:
        """The camera has got this far ahead of the microphone. A signal may act on it already."""

    def wishes(self) -> Iterable[Wish]:
        return ()

    def alarms(self) -> Iterable[Alarm]:
        return ()

    def grace(self) -> float:
        """For how long past a deadline the table is given the benefit of the doubt."""
        return 0

    def time_out(self, events: list[Event]) -> None:
        self.record(events)

    # What it may use.

    @property
    def game(self) -> S:
        return self.match.state

    @property
    def present(self) -> float:
        """When the table hears what we say now. We run behind while anyone is still speaking."""
        return self._caught_up(self.now)

    def move(self, move: Event, quietly: bool = False) -> bool:
        """Makes a move if the rules allow. A refusal is spoken, unless the move was a guess."""
        # Late evidence and grace must not make a list that a typed game could not repeat.
        overdue = self.match.due(move.at)
        newest = self.match.events[-1].at if self.match.events else 0
        move = replace(move, at=max(newest, overdue[0].at if overdue else move.at))
        decision = self.match.decide(move)
        if isinstance(decision, Refusal):
            if not quietly:
                self.refuse(decision)
            return False
        self.match.accept(move)
        self.record(decision)
        return True

    def overruled_since(self, at: float) -> bool:
        since = takewhile(lambda step: step.move.at >= at, self.match.steps())
        return bool(self.match.reversal) and any(isinstance(one.move, Overruled) for one in since)

    def record(self, events: Sequence[Event]) -> None:
        for event in events:
            before = self.game
            self.match.record([event])
            self.announce(before, event)

    def say(
        self,
        cue: Cue | None,
        text: str = "",
        caption: str = "",
        query: Query | None = None,
        to: Seat | None = None,
    ) -> None:
        cue = None if cue == "go" and self.game.paused is not None else cue
        signal = Signal(self.now, cue, text, caption, query, to)
        self.signals.append(signal)
        if text:
            self.said.append(signal)

    def refuse(self, refusal: Refusal) -> None:
        why = line(f"refused.{refusal.why}", *refusal.about)
        self.say(None, self.addressed(refusal.seat, why), to=refusal.seat)

    def addressed(self, seat: Seat | None, text: str) -> str:
        return addressed(None if seat is None else self.game.players[seat], text)

    def ask(
        self,
        text: str,
        answer: Callable[[Phrase | None], None],
        *kinds: type[Phrase],
        insist: bool = False,
        likely: Iterable[Phrase] = (),
        among: Iterable[Seat] | None = None,
        query: Query | None = None,
        by_ear: bool = True,
    ) -> None:
        """With `insist`, it is asked again after silences and muffled answers."""
        until = self.present + ANSWER_S
        seats = {*(range(len(self.game.players)) if among is None else among)}
        patience = self.PATIENCE * insist
        self.question = Question(
            text,
            frozenset(kinds),
            answer,
            until,
            patience,
            frozenset(likely),
            seats,
            query,
            by_ear,
        )
        self.say("question", text, query=query)

    def answer(self, phrase: Phrase | None) -> None:
        question, self.question = self.question, None
        if not question:
            return
        if question.guess and phrase == YesNo(False):
            question.seats.discard(question.guess.seat)
            self._ask_again(question, 0)
        else:
            question.answer(question.guess or phrase if phrase == YesNo(True) else phrase)

    def meant_by_me(self, words: Hearing | Told) -> Phrase:
        """ "I did" is a yes where one is wanted, and otherwise names its speaker."""
        if self.question and self.question.query and Player not in self.question.wanted:
            return YesNo(True)
        seat = words.seat if isinstance(words, Told) else self.seating.speaker(words.bearing)
        return words.phrase if seat is None else Player(seat)

    def full_table(self) -> Seating:
        """Where everyone will sit for the next game."""
        return self.seating

    def listening(self, kinds: Iterable[type[Phrase]], callers: Iterable[Seat]) -> Listening:
        voices = self.seating.voices
        if self.question:
            # A short answer is easily taken for a number, so only a seat may be one, and only once.
            numbered = Player in self.question.kinds and not self.question.repeated
            kinds = (kind for kind in kinds if kind is not Number or numbered)
            kinds, callers = (*kinds, *self.question.kinds), range(len(voices))
        calling = tuple(voices[seat] for seat in callers)
        seats = voices if self.seating.learnt else ()
        return Listening(frozenset(kinds), self.game.players, seats, calling)

    def silent_since(self, at: float) -> bool:
        """Nothing at all has been said, and we would have heard it."""
        return self.senses.microphone and not any(sound.end > at for sound in self.sounds)

    def sounds_between(self, start: float, end: float, seat: Seat | None = None) -> list[Hearing]:
        """With a seat, only those that may have come from there."""
        recent = takewhile(lambda sound: sound.decided > start - 10, reversed(self.sounds))
        return [
            sound
            for sound in recent
            if sound.end > start and sound.start < end
            if seat is None or self.seating.may_be_from(sound.bearing, seat)
        ]

    def heard_since(self, at: float) -> list[Hearing]:
        """In order, up to now."""
        sounds = (sound for sound in self.sounds_between(at, self.now) if sound.end <= self.now)
        return sorted(sounds, key=lambda sound: sound.end)

    def lull(self, at: float, seat: Seat | None = None) -> float:
        """This time, or the end of what was being said when we came to it."""
        sounds = self.sounds_between(at, self._caught_up(at), seat)
        return max([at, *(sound.end for sound in sounds)])

    def _caught_up(self, at: float) -> float:
        return max([at, *(sound.decided for sound in self.sounds_between(at - 5, at))])

    # Time.

    def run_until(self, now: float) -> None:
        """Everything that happened before `now` has been told."""
        while True:
            at, ring = min(self._alarms(), key=lambda alarm: alarm[0], default=(now, None))
            if not ring or at >= now:
                break
            self.now = max(self.now, at)
            ring()
        self.now = max(self.now, now)

    def run_out(self) -> None:
        """No more evidence will come, but the rules' own clocks run on."""
        self.answer(None)
        while due := self.match.due(float("inf")):
            self.now = max(self.now, due[0].at)
            self.time_out(due)
            self.answer(None)

    def _alarms(self) -> Iterator[Alarm]:
        if self.question:
            yield self._lapses(self.question), self._lapse
        elif due := self.match.due(float("inf")):
            yield due[0].at + self.grace(), lambda: self.time_out(due)
        playing = self.game.paused is None and not self.game.over
        self._agenda.update(self.wishes() if playing else (), self.now)
        if planned := self._agenda.next():
            yield planned.at, lambda: self._carry_out(planned)
        if playing:
            yield from self.alarms()

    def _muffled_answers(self, question: Question) -> list[Hearing]:
        asked = question.until - ANSWER_S
        sounds = self.sounds_between(asked, question.until)
        heard = (s for s in sounds if s.start > asked + 1 and s.phrase != LOST)
        return [s for s in heard if not s.sure or isinstance(s.phrase, Player | Number)]

    def _lapses(self, question: Question) -> float:
        muffled = self._muffled_answers(question) if question.patience else []
        return self.lull(min([question.until, *(sound.end + AGAIN_S for sound in muffled)]))

    def _lapse(self) -> None:
        question = self.question
        assert question
        self._ask_again(question, 1 if self._muffled_answers(question) else 2)

    def _ask_again(self, question: Question, patience: int) -> None:
        self.question, question.until = question, self.present + ANSWER_S
        question.patience -= patience
        if question.patience <= 0 or not question.seats:
            self.answer(None)
            return
        question.repeat()
        guess = question.guess and self.game.players[question.guess.seat]
        query = Query("was it", about=question.guess.seat) if question.guess else question.query
        self.say(
            "question", line("table.was_it", name=guess) if guess else question.text, query=query
        )

    def _carry_out(self, move: Event) -> None:
        self._agenda.tick_off(move)
        self.move(move, quietly=True)

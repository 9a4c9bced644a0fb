"""Puts the evidence in order of time, obeys the table's commands, and starts each game."""

import heapq
import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from typing import Any

from speech.hearings import Command, Hearing, Me, Phrase, YesNo
from tableref.games.match import Back, Event, Paused, Resumed, Undone
from tableref.games.settings import BadSetting, Setup
from tableref.hosting.dealing import Dealing
from tableref.referee.games import umpire_for
from tableref.referee.messages import Cue, Focus, Message, Senses, Signal, Told
from tableref.referee.outlook import Outlook
from tableref.referee.rollcall import RollCall
from tableref.referee.umpire import Umpire
from tableref.sayings import joined, line
from vision.sightings import Hampered, Sighting

AHEAD_S = 0.4  # The camera is looked ahead to this often, while the microphone is behind.
USUAL = Setup("chase", ("1", "2", "3"))  # To explain, before any game is set up.


class Referee:
    """Times here are on the station's clock; each game counts its own from its start."""

    def __init__(self, senses: Senses) -> None:
        self.senses = senses
        self.umpire: Umpire[Any] | None = None
        self.roll_call: RollCall | None = None
        self.setup: Setup | None = None  # What "new game" starts.
        self.dealing: Dealing | None = None
        self.now = 0.0
        self.locked = False  # The table may not start again, and has only `undos_left`.
        self.undos_left = 0
        self.vouched = False  # An adult started this game, and answers for who is playing.
        self.help_wanted = False
        self.notice = ""  # Said before each game.
        self._outlook = Outlook()
        self._origin = self._foreseen = 0.0
        self._waiting: list[tuple[float, int, Message]] = []
        self._order = count()
        self._signals: list[Signal] = []

    def start(
        self,
        setup: Setup,
        dealing: Dealing | None = None,
        roll_call: bool = False,
        vouched: bool = False,
    ) -> None:
        umpire = umpire_for(setup, self.senses, dealing)
        self.setup, self.dealing, self.vouched = setup, dealing, vouched
        if roll_call:
            self._seat(None)
            self.roll_call = RollCall(setup.players, self.senses, self.now)
        else:
            self._begin(umpire)

    def resume(
        self, setup: Setup, dealing: Dealing | None, events: Sequence[Event], moves: Sequence[Event]
    ) -> None:
        """Takes up a stored game at the time of its last event."""
        umpire = umpire_for(setup, self.senses, dealing)
        umpire.resume(events, moves)
        self.setup, self.dealing = setup, dealing
        self._seat(umpire)
        umpire.say("go", joined(line("table.resumed"), umpire.briefing()))

    def stop(self) -> None:
        """Leaves the table empty."""
        self._seat(None)

    def take(self, message: Message) -> None:
        if isinstance(message, Hearing) and message.early:
            if self.umpire:
                self.umpire.light_early(self._in_game_time(message))
            return
        if self.umpire and isinstance(message, Hearing | Told) and message.phrase == Me():
            message = replace(message, phrase=self.umpire.meant_by_me(message))
        at = message.end if isinstance(message, Hearing) else message.at
        heapq.heappush(self._waiting, (at, next(self._order), message))
        if self.umpire and isinstance(message, Hearing):
            self.umpire.glimpse(self._in_game_time(message))

    @property
    def awaited(self) -> float:
        """How far the sensors must get, for the next piece of evidence to have its turn."""
        return self._waiting[0][0] if self._waiting else math.inf

    def advance(self, reached: float, seen: float = 0) -> None:
        """Every sensor has reported all that happened up to `reached`, and the camera to `seen`."""
        while self._waiting and self._waiting[0][0] <= reached:
            at, _, message = heapq.heappop(self._waiting)
            self._run_until(at)
            self._handle(message)
        self._run_until(reached)
        if (
            self.umpire
            and not self.umpire.dealing
            and seen > max(self.now, self._foreseen) + AHEAD_S
        ):
            self._foreseen = seen
            waiting = (m for at, _, m in sorted(self._waiting) if at <= seen)
            sightings = [self._in_game_time(m) for m in waiting if isinstance(m, Sighting)]
            self.umpire.foresee(sightings, seen - self._origin)

    def finish(self) -> None:
        """The evidence has ended."""
        self.advance(max((at for at, _, _ in self._waiting), default=self.now))
        if self.umpire:
            self.umpire.run_out()

    def say(self, cue: Cue | None, text: str) -> None:
        """For words that belong to no game."""
        self._signals.append(Signal(self.now, cue, text))

    def spoke(self, text: str, at: float) -> None:
        if self.umpire:
            self.umpire.spoke(text, at - self._origin)

    def collect(self) -> list[Signal]:
        """The signals since the last call."""
        signals, self._signals = self._signals, []
        if source := self.roll_call or self.umpire:
            signals += source.signals
            source.signals.clear()
        return signals

    def focus(self) -> Focus:
        if self.roll_call and self.setup:
            pieces = umpire_for(self.setup, self.senses).focus().pieces
            return Focus(pieces, self.roll_call.listening, (self.roll_call.seat,))
        return self.umpire.focus() if self.umpire else Focus(frozenset({"d12", "d6"}))

    def _seat(self, umpire: Umpire[Any] | None) -> None:
        self._signals = self.collect()
        self.umpire, self.roll_call = umpire, None
        self._origin = self.now - (umpire.now if umpire else 0)
        self._outlook.expect_dice(self.now)

    def _begin(self, umpire: Umpire[Any], lesson: bool = False) -> None:
        self._seat(umpire)
        if self.notice:
            umpire.say(None, self.notice)
        umpire.say("go", joined(umpire.lesson() * lesson, umpire.opening()))

    def _run_until(self, now: float) -> None:
        self.now = max(self.now, now)
        if self.roll_call:
            self.roll_call.run_until(self.now)
            if self.roll_call.done:
                self._after_roll_call(self.roll_call)
        if self.umpire:
            self.umpire.run_until(self.now - self._origin)
        game = self.umpire and not self.umpire.dealing and self.umpire.game
        rolling = bool(self.roll_call or (game and game.paused is None and not game.over))
        self._advise(self._outlook.due(self.now, rolling and self.senses.camera))

    def _advise(self, text: str | None) -> None:
        if text:
            (self.umpire or self).say(None, text)

    def _after_roll_call(self, called: RollCall) -> None:
        assert self.setup
        present = tuple(called.players[seat] for seat in called.present)
        try:
            umpire = umpire_for(self.setup.for_players(present), self.senses, self.dealing)
        except BadSetting:
            self._seat(None)
            self.say(None, line("table.too_few"))
            return
        umpire.seating = called.seating()
        self._begin(umpire, lesson=self.locked)  # No adult is there to explain.

    def _in_game_time(self, message: Any) -> Any:
        times: Sequence[str] = (
            ("start", "end", "decided") if isinstance(message, Hearing) else ("at",)
        )
        if isinstance(message, Told) and message.began is not None:
            times = ("at", "began")
        return replace(message, **{name: getattr(message, name) - self._origin for name in times})

    def _handle(self, message: Message) -> None:
        umpire = self.umpire
        place = len(umpire.match.events) if umpire else 0
        self._advise(self._outlook.take(message, self.now, bool(umpire or self.roll_call)))
        if not isinstance(message, Hampered):
            self._pass_on(message)
        # Where the referee deals, what is said is all that people do.
        spoken = isinstance(message, Hearing) and umpire and umpire.dealing
        if umpire and umpire.match.events[place:] and (spoken or isinstance(message, Told | Event)):
            umpire.by_hand.add(place)

    def _pass_on(self, message: Message) -> None:
        words = message if isinstance(message, Told | Hearing) else None
        command = words.phrase if words and (isinstance(words, Told) or words.sure) else None
        if words and isinstance(command, Command) and self._obey(command, words):
            return
        if self.roll_call:
            self.roll_call.take(message, self.now)
        umpire = self.umpire
        if not umpire or (isinstance(message, Told | Hearing) and self._answers(umpire, message)):
            return
        match message := self._in_game_time(message):
            case Hearing():
                umpire.hear(message)
            case Told():
                umpire.told(message)
            case Undone() | Back():
                self._take_back(umpire, message)
            case Event():
                umpire.move(message)
            case _ if not umpire.dealing:
                umpire.see(message)

    def _answers(self, umpire: Umpire[Any], words: Told | Hearing) -> bool:
        if not (question := umpire.question):
            return False
        if isinstance(words, Hearing) and not question.by_ear:
            return False
        phrase = question.meant(words.phrase)
        if question.accepts(words) if isinstance(words, Hearing) else question.allows(phrase):
            umpire.answer(phrase)
            return True
        # A seat's number that will not do is not to be taken for a call.
        numbered = phrase != words.phrase and question.allows(phrase)
        return isinstance(words, Hearing) and words.sure and numbered

    def _obey(self, command: Command, words: Told | Hearing) -> bool:
        """False for a command that is the game's own."""
        umpire = self.umpire
        if command.name == "help":
            self.help_wanted = True
            self.say("help", line("table.help"))
        elif self.locked and command.name == "new game":
            self.say(None, line("table.ask_the_teacher"))
        elif command.name == "new game":
            self._new_game(confirm=isinstance(words, Hearing))
        elif command.name == "lesson" and not umpire:
            self.say(None, umpire_for(self.setup or USUAL, self.senses, self.dealing).lesson())
        elif not umpire:
            return True
        elif command.name == "undo":
            self._take_back(umpire, Undone(umpire.now))
        elif command.name in ("pause", "go on"):
            umpire.move((Paused if command.name == "pause" else Resumed)(umpire.now))
        elif command.name == "say again":
            umpire.say(None, umpire.said[-1].text if umpire.said else umpire.briefing())
        elif command.name == "lesson":
            seat = words.seat if isinstance(words, Told) else umpire.seating.speaker(words.bearing)
            umpire.say(None, umpire.lesson(seat))
        elif command.name in ("score", "why"):
            umpire.say(None, umpire.score() if command.name == "score" else umpire.why())
        else:
            return False
        return True

    def _take_back(self, umpire: Umpire[Any], move: Event) -> None:
        if self.locked and not self.undos_left:
            self.say(None, line("table.ask_the_teacher"))
        elif umpire.move(move) and self.locked:
            self.undos_left -= 1

    def _new_game(self, confirm: bool) -> None:
        old = self.umpire

        def again(answer: Phrase | None) -> None:
            if answer != YesNo(True) or not self.setup:
                return
            dealing = self.dealing and replace(self.dealing, seed=self.dealing.seed + 1)
            setup = old.setup.for_players(old.still_here()) if old else self.setup
            if old and dealing:
                paces = {old.game.players[seat]: pace for seat, pace in dealing.computers.items()}
                seats = {s: paces[name] for s, name in enumerate(setup.players) if name in paces}
                dealing = replace(dealing, computers=seats)
            self.start(setup, dealing)
            if old and self.umpire and old.game.players == self.umpire.game.players:
                self.umpire.seating = old.full_table()

        if not self.setup:
            self.say(None, line("table.no_set_up"))
        elif confirm and old:
            old.answer(None)
            old.ask(line("table.new_game"), again, YesNo)
        else:
            again(YesNo(True))

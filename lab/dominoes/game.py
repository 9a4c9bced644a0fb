"""Plays a script before the referee, and marks the referee against the players' own count."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from lab.dominoes.script import Rest, Script
from lab.dominoes.senses import Glance, Hearer
from lab.table.actions import Speak
from lab.table.film import FPS
from tableref.games.dominoes import events as e
from tableref.games.match import Event
from tableref.games.settings import Setup
from tableref.referee.messages import Senses, Signal
from tableref.referee.referee import Referee
from tableref.referee.umpire import Question, Umpire

PATIENCE_S = 14  # Players wait this long for a ruling, and then carry on.
LETTER_S = 0.065  # The referee's pace of speech.


@dataclass
class Played:
    script: Script
    umpire: Umpire[Any]
    signals: list[Signal] = field(default_factory=list)
    waited: float = 0  # Seconds for which the players stood still for the referee.

    def tally(self) -> Counter[str]:
        """A ruling is wrong if the players made none like it."""
        truth, given = self.script.truth.match, self.umpire.match
        true = Counter(map(_gist, filter(_is_ruling, truth.events)))
        ruled = Counter(map(_gist, filter(_is_ruling, given.events)))
        guesses = [signal for signal in self.signals if signal.text.startswith("I take it")]
        return Counter(
            {
                "rounds": len(truth.state.sheet),
                "right sheets": sum(map(tuple.__eq__, truth.state.sheet, given.state.sheet)),
                "rulings": true.total(),
                "wrong rulings": (ruled - true).total(),
                "missed rulings": (true - ruled).total(),
                "guessed challengers": len(guesses),
                "throws": truth.state.throws,
                "questions": sum(signal.cue == "question" for signal in self.signals),
                "seconds": round(self.script.seconds),
                "seconds waited": round(self.waited),
            }
        )


def _is_ruling(event: Event) -> bool:
    return isinstance(event, e.Judged) or (isinstance(event, e.Scored) and event.points is not None)


def _gist(event: Event) -> object:
    if isinstance(event, e.Scored):
        return event.seat, event.points
    assert isinstance(event, e.Judged)
    return replace(event, at=0, tiles=tuple(sorted(event.tiles)), dice=tuple(sorted(event.dice)))


def play(
    script: Script,
    glances: Iterable[Glance],
    hearer: Hearer,
    watch: Callable[[Referee], None] = lambda referee: None,
) -> Played:
    """At a rest the film stands still for as long as the players wait. They correct nothing."""
    return _Evening(script, hearer, watch).run(glances)


class _Evening:
    def __init__(self, script: Script, hearer: Hearer, watch: Callable[[Referee], None]) -> None:
        self._script, self._hearer, self._watch = script, hearer, watch
        self._referee = Referee(Senses(camera=True, microphone=True))
        self._referee.start(Setup("dominoes", script.players))
        assert self._referee.umpire
        self._played = Played(script, self._referee.umpire)
        self._now = 0.0
        self._rested = 0  # The referee's events up to the last rest.

    def run(self, glances: Iterable[Glance]) -> Played:
        rests, speaks, played = [*self._script.rests], [*self._script.speaks], self._played
        for number, (sightings, reached) in enumerate(glances):
            while speaks and speaks[0].at < number / FPS + 0.2:
                speak = speaks.pop(0)
                self._hearer.add(replace(speak, at=speak.at + played.waited))
            for sighting in sightings:
                self._referee.take(replace(sighting, at=sighting.at + played.waited))
            self._step(reached + played.waited)
            # A hand that is still leaving the picture would leave it before anyone waits.
            if rests and rests[0].at + 0.3 <= number / FPS:
                self._rest(rests.pop(0))
        self._referee.finish()
        return played

    def _step(self, seen: float) -> None:
        self._now += 1 / FPS
        hearings, heard = self._hearer.until(self._now, self._referee.focus().listening)
        for hearing in hearings:
            self._referee.take(hearing)
        self._referee.advance(min(seen, heard))
        self._played.signals += self._referee.collect()
        self._watch(self._referee)

    def _rest(self, rest: Rest) -> None:
        umpire, began = self._played.umpire, self._now
        answered: Question | None = None
        while umpire.question or (not self._has_come(rest) and self._now < began + PATIENCE_S):
            if umpire.question and umpire.question is not answered:
                answered = umpire.question
                self._answer(rest, answered.text)
            self._step(self._now)
        self._played.waited += self._now - began
        self._rested = len(umpire.match.events)

    def _has_come(self, rest: Rest) -> bool:
        events = self._played.umpire.match.events[self._rested :]
        unread = (throw := self._played.umpire.game.throw) and not throw.dice
        return any(isinstance(event, rest.awaited) for event in events) and not unread

    def _answer(self, rest: Rest, question: str) -> None:
        known = [words for asked, words in rest.answers.items() if asked in question]
        at = self._now + LETTER_S * len(question) + 0.4
        for words in (known or ["no"] * ("yes or no" in question))[:1]:
            script = self._script
            self._hearer.add(Speak(at, script.bearing(rest.seat), script.voices[rest.seat], words))

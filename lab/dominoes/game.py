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
from tableref.referee.questions import Question
from tableref.referee.referee import Referee
from tableref.referee.umpire import Umpire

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
        missed, wrong, guesses = [*filter(_is_ruling, truth.events)], [], 0
        for ruling in filter(_is_ruling, given.events):
            guess = any("I take " in s.text for s in self.signals if abs(s.at - ruling.at) < 0.1)
            guesses += guess
            if true := next((true for true in missed if agrees(ruling, true)), None):
                missed.remove(true)
            else:
                wrong.append(guess)
        return Counter(
            {
                "rounds": len(truth.state.sheet),
                "right sheets": sum(map(tuple.__eq__, truth.state.sheet, given.state.sheet)),
                "rulings": sum(map(_is_ruling, truth.events)),
                "wrong rulings": len(wrong),
                "wrong and sure": wrong.count(False),
                "missed rulings": len(missed),
                "guesses": guesses,
                "throws": truth.state.throws,
                "questions": sum(signal.cue == "question" for signal in self.signals),
                "seconds": round(self.script.seconds),
                "seconds waited": round(self.waited),
            }
        )


def _is_ruling(event: Event) -> bool:
    return isinstance(event, e.Judged) or (isinstance(event, e.Scored) and event.points is not None)


def agrees(ruling: Event, true: Event) -> bool:
    """In every player, count, tile and die that the ruling names."""
    if isinstance(ruling, e.Scored) and isinstance(true, e.Scored):
        return (ruling.seat, ruling.points) == (true.seat, true.points)
    if not (isinstance(ruling, e.Judged) and isinstance(true, e.Judged)):
        return False
    one, other = ((v.seat, v.challenger, v.honest, v.given) for v in (ruling, true))
    unnamed = Counter(true.tiles) - Counter(ruling.tiles)
    tiles = unnamed.total() == ruling.unread == len(true.tiles) - len(ruling.tiles)
    return one == other and tiles and sorted(ruling.dice) in ([], sorted(true.dice))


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
        answered = None
        while umpire.question or (not self._has_come(rest) and self._now < began + PATIENCE_S):
            if (question := umpire.question) and (question.text, question.until) != answered:
                answered = question.text, question.until
                self._answer(rest, question)
            self._step(self._now)
        self._played.waited += self._now - began
        self._rested = len(umpire.match.events)

    def _has_come(self, rest: Rest) -> bool:
        umpire = self._played.umpire
        if rest.awaited is e.RoundEnded:
            return not umpire.game.counting
        events = umpire.match.events[self._rested :]
        return not rest.awaited or any(isinstance(event, rest.awaited) for event in events)

    def _answer(self, rest: Rest, question: Question) -> None:
        script, text = self._script, question.text
        known = [words for asked, words in rest.answers.items() if asked in text]
        if question.guess:
            known = [
                "yes" if name == script.players[question.guess.seat] else "no" for name in known
            ]
        at = self._now + LETTER_S * len(text) + 0.4
        for words in (known or ["no"] * ("yes or no" in text))[:1]:
            self._hearer.add(Speak(at, script.bearing(rest.seat), script.voices[rest.seat], words))

"""Plays a script before the referee, and marks the referee against the players' own count."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from lab.dominoes.script import Rest, Script, Verdict
from lab.dominoes.senses import Glance, Hearer
from lab.table.actions import Speak
from lab.table.film import FPS
from tableref.games.dominoes import events as e
from tableref.games.settings import Setup
from tableref.referee.messages import Senses, Signal
from tableref.referee.referee import Referee
from tableref.referee.umpire import Umpire

PATIENCE_S = 5  # Players who heed the referee wait this long for a word, and then carry on.
LETTER_S = 0.065  # The referee's pace of speech.
LATE_S = 20  # A verdict that comes later than this is of no use.


@dataclass
class Played:
    script: Script
    umpire: Umpire[Any]
    signals: list[Signal] = field(default_factory=list)
    verdicts: list[Verdict] = field(default_factory=list)  # The true ones, by the referee's clock.
    waited: float = 0  # Seconds for which the players stood still for the referee.

    def tally(self) -> Counter[str]:
        game, events, sheet = self.umpire.game, self.umpire.match.events, self.script.sheet
        counts = Counter(
            {
                "rounds": len(sheet),
                "right sheets": sum(map(tuple.__eq__, sheet, game.sheet)),
                "challenges": len(self.verdicts),
                "questions": sum(signal.cue == "question" for signal in self.signals),
                "seconds": round(self.script.seconds),
                "seconds waited": round(self.waited),
            }
        )
        missed = [*self.verdicts]
        for ruling in game.verdicts:
            recent = [true for true in missed if -1 < ruling.at - true.at < LATE_S]
            true = next((true for true in recent if true.challenged == ruling.seat), None)
            missed = [other for other in missed if other is not true]
            how = "sure" if ruling.certain else "guessed"
            if not (true and agrees(ruling, true)):
                counts[f"wrong verdicts, {how}"] += 1
            elif ruling.challenger != true.challenger:
                counts[f"wrong challengers, {how}"] += 1
            else:
                counts[f"right verdicts, {how}"] += 1
        counts["missed verdicts"] = len(missed)
        ended = 0
        for event in events:
            ended += isinstance(event, e.RoundEnded)
            if isinstance(event, e.Scored) and event.points is not None:
                right = ended < len(sheet) and event.points == sheet[ended][event.seat]
                how = "sure" if event.sure else "guessed"
                counts[f"{'right' if right else 'wrong'} counts, {how}"] += 1
        return counts


def agrees(ruling: e.Judged, true: Verdict) -> bool:
    """In the verdict, and in every tile and die that the ruling names."""
    unnamed = Counter(true.tiles) - Counter(ruling.tiles)
    tiles = unnamed.total() == ruling.unread == len(true.tiles) - len(ruling.tiles)
    return ruling.honest == true.honest and tiles and sorted(ruling.dice) in ([], sorted(true.dice))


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
        self._now = self._acted = 0.0
        self._question: Signal | None = None  # It has been heard, and not yet answered.
        self._spoken_at = 0.0

    def run(self, glances: Iterable[Glance]) -> Played:
        script, played = self._script, self._played
        rests, speaks, verdicts = [*script.rests], [*script.speaks], [*script.verdicts]
        for number, (sightings, reached) in enumerate(glances):
            while speaks and speaks[0].at < number / FPS + 0.2:
                speak = speaks.pop(0)
                self._hearer.add(replace(speak, at=speak.at + played.waited))
            if verdicts and verdicts[0].at < number / FPS:
                played.verdicts.append(replace(verdicts.pop(0), at=self._now))
            if any(0 <= number / FPS - gesture.at < 1 / FPS for gesture in script.gestures):
                self._acted = self._now
            for sighting in sightings:
                self._referee.take(replace(sighting, at=sighting.at + played.waited))
            self._step(reached + played.waited)
            # A hand that is still leaving the picture would leave it before anyone waits.
            if rests and rests[0].at - 0.2 <= number / FPS:
                self._rest(rests.pop(0))
        self._referee.finish()
        played.signals += self._referee.collect()
        return played

    def _step(self, seen: float) -> None:
        self._now += 1 / FPS
        hearings, heard = self._hearer.until(self._now, self._referee.focus().listening)
        for hearing in hearings:
            self._referee.take(hearing)
        self._referee.advance(min(seen, heard))
        for signal in self._referee.collect():
            self._played.signals.append(signal)
            if signal.text:
                self._question = signal if signal.query else None
                self._spoken_at = self._now
        self._watch(self._referee)

    def _rest(self, rest: Rest) -> None:
        began, until = self._now, self._now + PATIENCE_S * rest.waits
        asked = self._acted
        while self._question or (self._spoken_at <= asked and self._now < until):
            if self._question:
                asked, until = self._now, self._answer(rest, self._question)
            self._step(self._now)
        self._played.waited += self._now - began

    def _answer(self, rest: Rest, question: Signal) -> float:
        """Returns until when they then wait."""
        script, query, self._question = self._script, question.query, None
        assert query
        known = rest.answers.get((query.topic, query.about))
        if not (answer := known or (query.topic == "is challenged" and (query.about or 0, "no"))):
            return self._now
        seat, words = answer
        at = max(self._now, self._spoken_at + LETTER_S * len(question.text) + 0.4)
        speak = Speak(at, script.bearing(seat), script.voices[seat], words)
        return self._hearer.add(speak) + PATIENCE_S

"""Plays one whole simulated game before the referee."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from lab.chase.bodies import Action
from lab.chase.children import LETTER_S, Children
from speech.hearings import Hearing
from tableref.games.chase.state import Chase
from tableref.games.settings import Setup
from tableref.referee.messages import Focus, Senses
from tableref.referee.referee import Referee
from tableref.referee.umpire import Umpire
from vision.sightings import Sighting

NAMES = (
    *("Anna", "Ben", "Chloe", "David", "Emma", "Frank"),
    *("Grace", "Henry", "Ivy", "Jack", "Lucy", "Max"),
)
STEP_S = 1 / 15
STALL_S = 60  # With no event for this long, a game has stalled.


class Sensors(Protocol):
    def add(self, action: Action) -> None: ...
    def deafen(self, start: float, end: float) -> None: ...
    def until(self, now: float, focus: Focus) -> tuple[Sequence[Sighting | Hearing], float]: ...


@dataclass(frozen=True, slots=True)
class Played:
    umpire: Umpire[Chase]
    actions: list[Action]
    seconds: float
    tally: Counter[str]


def classic(players: int) -> Setup:
    return Setup("chase", NAMES[:players])


def play(setup: Setup, children: Children, sensors: Sensors, step: float = STEP_S) -> Played:
    referee = Referee(Senses(camera=True, microphone=True))
    referee.start(setup)
    umpire, now, speaking = referee.umpire, 0.0, 0.0
    assert umpire
    actions: list[Action] = []
    tally = children.tally
    while not umpire.game.over:
        now += step
        evidence, reached = sensors.until(now, referee.focus())
        for item in evidence:
            referee.take(item)
        referee.advance(reached)
        signals = referee.collect()
        tally["questions"] += sum(signal.cue == "question" for signal in signals)
        if words := " ".join(signal.text for signal in signals if signal.text):
            start = max(now, speaking)
            speaking = start + LETTER_S * len(words)
            sensors.deafen(start, speaking)
        children.step(now, umpire, signals)
        for action in children.bodies.actions:
            sensors.add(action)
        actions += children.bodies.actions
        children.bodies.actions.clear()
        if now - (umpire.match.events[-1].at if umpire.match.events else 0) > STALL_S:
            tally["stalled"] += 1
            break
    tally["calls"] = len(children.truth.state.calls)
    return Played(umpire, actions, now, tally)

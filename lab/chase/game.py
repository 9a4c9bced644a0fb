"""Plays one whole simulated game before the referee."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

from lab.chase.bodies import Action
from lab.chase.children import LETTER_S, Children
from lab.chase.evidence import Heard, Seen, Spoiling, plain_length
from speech.hearings import Hearing
from tableref.games.chase.state import Chase
from tableref.games.settings import Setup
from tableref.referee.messages import Focus, Senses
from tableref.referee.referee import Referee
from tableref.referee.umpire import Umpire
from tableref.station.loop import MOST_LAG_S
from tableref.station.stages import Report
from vision.sightings import Sighting

NAMES = (
    *("Anna", "Ben", "Chloe", "David", "Emma", "Frank"),
    *("Grace", "Henry", "Ivy", "Jack", "Lucy", "Max"),
)
STALL_S = 60  # With no event for this long, a game has stalled.
ENDLESS_S = 3600


class Sensor(Protocol):
    def add(self, action: Action) -> None: ...
    def deafen(self, start: float, end: float) -> None: ...
    def until(self, now: float, focus: Focus) -> Report: ...


@dataclass(slots=True)
class Played:
    umpire: Umpire[Chase]
    tally: Counter[str]
    seconds: float = 0
    actions: list[Action] = field(default_factory=list)
    evidence: list[tuple[float, Sighting | Hearing]] = field(default_factory=list)  # As it came.
    announcements: list[tuple[float, float]] = field(default_factory=list)


def classic(seed: int) -> Setup:
    """Seeds take tables of 3 to 12 players in turn."""
    return Setup("chase", NAMES[: 3 + seed % 10])


def from_evidence(seed: int, array: bool, spoiling: Spoiling) -> Played:
    setup = classic(seed)
    children = Children(setup, seed, [""] * len(setup.players), plain_length)
    sensors = Seen(seed, spoiling), Heard(setup.players, seed, array, spoiling)
    return play(setup, children, sensors, step=0.3)


def play(setup: Setup, children: Children, sensors: Sequence[Sensor], step: float) -> Played:
    referee = Referee(Senses(camera=True, microphone=True))
    referee.start(setup)
    umpire, now, speaking, changed = referee.umpire, 0.0, 0.0, (0, 0.0)
    assert umpire
    played, focus = Played(umpire, children.tally), referee.focus()
    while not umpire.game.over:
        now += step
        reports = [sensor.until(now, focus) for sensor in sensors]
        for item in (item for report in reports for item in report.evidence):
            referee.take(item)
            played.evidence.append((now, item))
        reached = {report.sense: report.reached for report in reports}
        referee.advance(max(now - MOST_LAG_S, min(reached.values())), reached["camera"])
        signals = referee.collect()
        played.tally["questions"] += sum(signal.cue == "question" for signal in signals)
        if words := " ".join(signal.text for signal in signals if signal.text):
            start = max(now, speaking)
            speaking = start + LETTER_S * len(words)
            played.announcements.append((start, speaking))
            for sensor in sensors:
                sensor.deafen(start, speaking)
        children.step(now, umpire, signals)
        while children.bodies.actions:
            played.actions.append(action := children.bodies.actions.pop(0))
            for sensor in sensors:
                sensor.add(action)
        if signals or len(umpire.match.events) != changed[0]:
            focus = referee.focus()
        if len(umpire.match.events) != changed[0]:
            changed = len(umpire.match.events), now
        if now - changed[1] > STALL_S or now > ENDLESS_S:
            played.tally["stalled"] += 1
            break
    played.tally["calls"], played.seconds = len(children.truth.state.calls), now
    return played

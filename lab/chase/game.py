"""Plays one whole simulated game before the referee."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

from lab.chase.bodies import Action
from lab.chase.children import LETTER_S, Children
from lab.chase.evidence import Heard, Seen, Spoiling, plain_length
from lab.chase.scoring import marked
from lab.chase.truth import Truth
from speech.hearings import Hearing
from tableref.games.chase.state import Chase
from tableref.games.settings import Setup
from tableref.referee.messages import Focus, Senses, Signal
from tableref.referee.referee import Referee
from tableref.referee.umpire import Umpire
from tableref.station.loop import MOST_LAG_S
from tableref.station.stages import Report
from vision.sightings import Hampered, Sighting

NAMES = (
    *("Anna", "Ben", "Chloe", "David", "Emma", "Frank"),
    *("Grace", "Henry", "Ivy", "Jack", "Lucy", "Max"),
)
LAST_WORDS_S = 15  # The referee has this long after the table's game is over.
LONGEST_S = 3600
MOST_LAPS = 2


class Sensor(Protocol):
    def add(self, action: Action) -> None: ...
    def deafen(self, start: float, end: float) -> None: ...
    def until(self, now: float, focus: Focus) -> Report: ...


@dataclass(slots=True)
class Played:
    umpire: Umpire[Chase]
    truth: Truth
    tally: Counter[str] = field(default_factory=Counter)
    seconds: float = 0
    actions: list[Action] = field(default_factory=list)
    evidence: list[tuple[float, Sighting | Hearing]] = field(default_factory=list)  # As it came.
    announcements: list[tuple[float, float]] = field(default_factory=list)


def classic(seed: int) -> Setup:
    """Seeds take tables of 3 to 12 players in turn."""
    return Setup("chase", NAMES[: 3 + seed % 10])


def from_evidence(seed: int, array: bool, spoiling: Spoiling) -> Played:
    setup = classic(seed)
    children = Children(setup.players, seed, [""] * len(setup.players), plain_length)
    sensors = Seen(seed, spoiling), Heard(setup.players, seed, array, spoiling)
    return play(setup, children, sensors, step=0.3)


def play(setup: Setup, children: Children, sensors: Sequence[Sensor], step: float) -> Played:
    referee = Referee(Senses(camera=True, microphone=True))
    referee.start(setup)
    umpire, truth, now, speaking = referee.umpire, children.truth, 0.0, 0.0
    assert umpire
    played, focus, watch, seen = Played(umpire, truth), referee.focus(), _Watch(umpire, truth), 0
    while now < min(truth.over + LAST_WORDS_S, LONGEST_S):
        now += step
        reports = [sensor.until(now, focus) for sensor in sensors]
        for item in (item for report in reports for item in report.evidence):
            if isinstance(item, Hampered):
                continue
            referee.take(item)
            played.evidence.append((now, item))
        reached = {report.sense: report.reached for report in reports}
        referee.advance(max(now - MOST_LAG_S, min(reached.values())), reached["camera"])
        signals = referee.collect()
        watch.step(signals)
        if words := " ".join(signal.text for signal in signals if signal.text):
            start = max(now, speaking)
            speaking = start + LETTER_S * len(words)
            played.announcements.append((start, speaking))
            for sensor in sensors:
                sensor.deafen(start, speaking)
        children.hear(now, signals, events := umpire.match.events[seen:])
        children.act(now + step)
        while children.bodies.actions:
            played.actions.append(action := children.bodies.actions.pop(0))
            for sensor in sensors:
                sensor.add(action)
        if signals or events or any(report.evidence for report in reports):
            focus, seen = referee.focus(), len(umpire.match.events)
    played.tally, played.seconds = marked(umpire, truth, children.tally), now
    played.tally.update(watch.tally(), ignored=not children.listen)
    return played


class _Watch:
    """Counts the questions, and for how long the referee has the wrong players in silence."""

    def __init__(self, umpire: Umpire[Chase], truth: Truth) -> None:
        self._umpire, self._truth = umpire, truth
        self._questions = 0
        self._by_ruling: Counter[int] = Counter()
        self._turns, self._laps, self._lost = 0, 0.0, False

    def step(self, signals: Sequence[Signal]) -> None:
        truth, asked = self._truth, [signal for signal in signals if signal.cue == "question"]
        self._questions += len(asked)
        if truth.incident:
            self._by_ruling[len(truth.incidents)] += len(asked)
        turns, self._turns = len(truth.turns) - self._turns, len(truth.turns)
        if turns and truth.pairs:
            self._laps += turns / len(truth.pairs) / len(truth.playing)
        says_so = any(one.query and one.query.topic in ("is out", "who is out") for one in signals)
        if says_so or (turns and self._umpire.game.playing == truth.playing):
            self._laps = 0
        self._lost |= self._laps > MOST_LAPS

    def tally(self) -> dict[str, int]:
        most = max(self._by_ruling.values(), default=0)
        return {"questions": self._questions, f"at most {most}": 1, "lost": self._lost}

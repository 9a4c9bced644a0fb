"""Fits how sure a hearing is, on voices that the networks never learnt from and nobody scores."""

import json
from collections.abc import Callable, Iterator
from random import Random
from unittest.mock import patch

import numpy as np

from lab import vosk_model
from lab.sound import marking
from lab.sound.conditions import ANSWERS, CONDITIONS, Condition, Recording, Utterance, record
from lab.sound.voices import younger
from lab.train.ears.drills import NAMES
from lab.train.ears.talkers import Line, talkers
from speech import sureness
from speech.audio import RATE, Audio
from speech.engines import Engine, Vosk
from speech.grammar import phrases
from speech.hearings import Challenge, Equation, Listening, Number, Phrase

Example = tuple[dict[str, float], bool]  # The signs behind a hearing, and whether it was right.

ROUNDS, LINES = 4, 20
HARD = (Condition("calls", 3), Condition("calls", 5), Condition("calls", 7))
ODDS = (*(Condition("odds", db) for db in (None, 5, 10, 20)), Condition("odds", 10, answers=True))
NUMBERS = tuple(Condition("numbers", db) for db in (None, 15, 25))
CAUTION = 1.0  # Keeps the weights small, for the mistakes are few.


def train() -> None:
    engine = Vosk(vosk_model.folder())
    found = [example for recording in recordings() for example in examples(engine, recording)]
    sureness.WEIGHTS.write_text(json.dumps(fitted(found), indent=2) + "\n")


def recordings() -> Iterator[Recording]:
    """Every condition, and more of those in which most mistakes are made."""
    lines = [(line, talker.pitch) for talker in talkers("tuning") for line in talker.lines]
    for seed in range(ROUNDS * len(everything := (*CONDITIONS, *HARD, *ODDS, *NUMBERS))):
        yield recording(everything[seed % len(everything)], lines, seed)


def recording(condition: Condition, lines: list[tuple[Line, float]], seed: int) -> Recording:
    rng = Random(seed)
    names = tuple(rng.sample(NAMES, 7))
    listening = Listening(ANSWERS, names) if condition.answers else Listening()

    def some(fits: Callable[[tuple[Phrase, ...]], bool]) -> list[Utterance]:
        found: list[Utterance] = []
        while len(found) < LINES:
            line, pitch = rng.choice(lines)
            if fits(meant := phrases(tuple(line.words), listening)):
                found.append(Utterance(line.text[:-1], _aged(line.samples, pitch, rng), meant))
        return found

    if condition.name == "odds":  # Numbers, commands, halves of calls, and talk.
        said = some(lambda meant: not _is(meant, Equation))
    elif condition.name == "numbers":
        said = some(lambda meant: _is(meant, Number))
    elif condition.answers:
        said = some(lambda meant: bool(meant) and not _is(meant, Number))
    else:
        said = some(lambda meant: _is(meant, Equation))
    shouts = some(lambda meant: _is(meant, Challenge)) if condition.shout else []
    return record(condition, said, shouts, names, _babble(lines, rng), seed)


def _is(meant: tuple[Phrase, ...], kind: type[Phrase]) -> bool:
    return any(isinstance(phrase, kind) for phrase in meant)


def _aged(samples: Audio, pitch: float, rng: Random) -> Audio:
    child = pitch < 280 and rng.random() < 0.5
    return younger(samples, rng.uniform(1.1, 1.35)) if child else samples


def _babble(lines: list[tuple[Line, float]], rng: Random) -> Audio:
    """Of talk only: a call in it would be heard aright, and marked wrong."""
    talk = [
        line for line, _ in rng.sample(lines, 600) if not phrases(tuple(line.words), Listening())
    ]
    streams = (rng.choices(talk, k=20) for _ in range(rng.choice((3, 8, 16))))
    runs = (np.concatenate([line.samples for line in stream]) for stream in streams)
    return np.asarray(sum(np.resize(run, 20 * RATE) for run in runs))


def examples(engine: Engine, recording: Recording) -> list[Example]:
    signs: dict[float, dict[str, float]] = {}

    def noted(choice: sureness.Choice) -> float:
        if choice.ceiling <= 0.5:  # Ruled unsure, whatever its signs.
            return choice.ceiling
        signs[label := 0.6 + len(signs) * 1e-6] = choice.signs
        return label

    with patch.object(sureness.Choice, "probability", property(noted)):
        heard = marking.ours(engine, recording)
    everything = [said for turn in recording.turns for said in turn]
    wrong = {one.probability for one in heard if not any(marking.is_of(one, s) for s in everything)}
    labels = {one.probability for one in heard} & signs.keys()
    return [(signs[label], label not in wrong) for label in sorted(labels)]


def fitted(found: list[Example]) -> dict[str, float]:
    """Logistic regression, by Newton's method."""
    names = list(found[0][0])
    signs = np.array([[these[name] for name in names] for these, _ in found])
    right, weights = np.array([truth for _, truth in found]), np.zeros(len(names))
    for _ in range(30):
        chance = 0.5 + 0.5 * np.tanh(signs @ weights / 2)
        curvature = signs.T * chance * (1 - chance) @ signs + CAUTION * np.eye(len(names))
        weights += np.linalg.solve(curvature, signs.T @ (right - chance) - CAUTION * weights)
    return dict(zip(names, weights.round(3).tolist(), strict=True))

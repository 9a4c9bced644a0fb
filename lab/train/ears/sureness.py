"""Fits how sure a hearing is, on voices that the networks never learnt from and nobody scores."""

import json
from collections.abc import Callable, Iterator
from dataclasses import replace
from random import Random
from unittest.mock import patch

import numpy as np

from lab import vosk_model
from lab.sound import marking
from lab.sound.conditions import ANSWERS, CONDITIONS, Condition, Recording, Utterance, record
from lab.sound.voices import younger
from lab.train.ears.drills import NAMES
from lab.train.ears.talkers import Line, Talker, clear_talkers, halting_talkers, talkers
from speech import sureness
from speech.audio import RATE, Audio
from speech.engines import Engine, Vosk
from speech.grammar import phrases
from speech.hearings import Challenge, Equation, Listening, Number, Phrase

Example = tuple[str, sureness.Signs, bool]  # A hearing's kind and signs, and whether it was right.
Lines = list[tuple[Line, float]]  # Each with its talker's pitch.

ROUNDS, LINES = 4, 20
HARD = tuple(Condition("calls", db) for db in (None, 3, 4, 5, 6, 7, 9, 12))
ODDS = (*(Condition("odds", db) for db in (None, 5, 10, 20)), Condition("odds", 10, answers=True))
NUMBERS = tuple(Condition("numbers", db) for db in (None, 15, 25))
CAUTION = 1.0  # Keeps the weights small, for the mistakes are few.


def train() -> None:
    fit(Vosk(vosk_model.folder()), [talkers("tuning"), clear_talkers(), halting_talkers()], ROUNDS)


def fit(engine: Engine, casts: list[list[Talker]], rounds: int) -> None:
    """Replaces this engine's weights, and keeps the other's."""
    found = [example for one in recordings(casts, rounds) for example in examples(engine, one)]
    weights = json.loads(sureness.WEIGHTS.read_bytes())
    for kind in sorted({kind for kind, *_ in found}):
        weights[kind] = fitted(these := [one for one in found if one[0] == kind])
        print(f"{kind}: {len(these)} hearings, {sum(not right for *_, right in these)} wrong")
    sureness.WEIGHTS.write_text(json.dumps(weights, indent=2) + "\n")


def recordings(casts: list[list[Talker]], rounds: int) -> Iterator[Recording]:
    """Every condition, and more of those in which most mistakes are made."""
    lines = [[(line, talker.pitch) for talker in cast for line in talker.lines] for cast in casts]
    for seed in range(rounds * len(everything := (*CONDITIONS, *HARD, *ODDS, *NUMBERS))):
        yield recording(everything[seed % len(everything)], lines, seed)


def recording(condition: Condition, casts: list[Lines], seed: int) -> Recording:
    rng = Random(seed)
    names = tuple(rng.sample(NAMES, 7))
    listening = Listening(ANSWERS, names) if condition.answers else Listening()

    def some(
        fits: Callable[[tuple[Phrase, ...]], bool], casts: list[Lines] = casts
    ) -> list[Utterance]:
        """As many from each cast that has such lines."""

        def meant(line: Line) -> tuple[Phrase, ...]:
            return phrases(tuple(line.words), listening)

        able = [[one for one in cast if fits(meant(one[0]))] for cast in casts]
        able = [cast for cast in able if len(cast) > LINES]
        return [
            Utterance(line.text[:-1], _aged(line.samples, pitch, rng), meant(line))
            for line, pitch in (rng.choice(able[n % len(able)]) for n in range(LINES))
        ]

    if condition.name == "odds":  # Numbers, commands, halves of calls, and talk.
        said = some(lambda meant: not _is(meant, Equation), casts[:1])
    elif condition.name == "numbers":
        said = some(lambda meant: _is(meant, Number))
    elif condition.answers:
        said = some(lambda meant: bool(meant) and not _is(meant, Number))
    else:
        said = some(lambda meant: _is(meant, Equation))
    shouts = some(lambda meant: _is(meant, Challenge)) if condition.shout else []
    return record(condition, said, shouts, names, _babble(casts[0], rng), seed)


def _is(meant: tuple[Phrase, ...], kind: type[Phrase]) -> bool:
    return any(isinstance(phrase, kind) for phrase in meant)


def _aged(samples: Audio, pitch: float, rng: Random) -> Audio:
    child = pitch < 280 and rng.random() < 0.5
    return younger(samples, rng.uniform(1.1, 1.35)) if child else samples


def _babble(lines: Lines, rng: Random) -> Audio:
    """Of talk only: a call in it would be heard aright, and marked wrong."""
    talk = [
        line for line, _ in rng.sample(lines, 600) if not phrases(tuple(line.words), Listening())
    ]
    streams = (rng.choices(talk, k=20) for _ in range(rng.choice((3, 8, 16))))
    runs = (np.concatenate([line.samples for line in stream]) for stream in streams)
    return np.asarray(sum(np.resize(run, 20 * RATE) for run in runs))


def examples(engine: Engine, recording: Recording) -> list[Example]:
    signed: dict[float, tuple[str, sureness.Signs]] = {}

    def noted(kind: str, signs: sureness.Signs, ceiling: float) -> float:
        """A label, by which the hearing is known again."""
        if ceiling <= sureness.DOUBTED:  # Ruled unsure, whatever its signs.
            return ceiling
        signed[label := sureness.SURE + len(signed) * 1e-6] = kind, signs
        return label

    with patch.object(sureness, "probability", noted):
        heard = marking.ours(engine, recording)
    everything = [said for turn in recording.turns for said in turn]
    # The numbers of a run share out its time evenly, and so may each be a second out.
    heard = [replace(one, start=one.start - 1, end=one.end + 1) for one in heard]
    return [
        (*signed[one.probability], any(marking.is_of(one, said) for said in everything))
        for one in heard
        if one.probability in signed
    ]


def fitted(found: list[Example]) -> dict[str, float]:
    """Logistic regression, by Newton's method."""
    names = list(found[0][1])
    signs = np.array([[these[name] for name in names] for _, these, _ in found])
    right, weights = np.array([truth for *_, truth in found]), np.zeros(len(names))
    for _ in range(30):
        chance = 0.5 + 0.5 * np.tanh(signs @ weights / 2)
        curvature = signs.T * chance * (1 - chance) @ signs + CAUTION * np.eye(len(names))
        weights += np.linalg.solve(curvature, signs.T @ (right - chance) - CAUTION * weights)
    return dict(zip(names, weights.round(3).tolist(), strict=True))

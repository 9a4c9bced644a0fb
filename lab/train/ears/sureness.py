"""Fits how sure a hearing is, on voices that the networks never learnt from and nobody scores."""

import json
from collections.abc import Iterator
from random import Random
from unittest.mock import patch

import numpy as np

from lab import vosk_model
from lab.sound import marking
from lab.sound.conditions import CONDITIONS, Recording, Said, record
from lab.sound.corpus import TALK, Call, calls
from lab.sound.cutting import cut
from lab.sound.drills import talk
from lab.sound.soundtrack import add
from lab.sound.voices import ESPEAK, LEVEL, TUNING, say
from speech import sureness
from speech.audio import RATE, Audio
from speech.engines import Engine, Vosk
from speech.hearings import Equation, Listening, Number, Phrase, Player, YesNo
from speech.parser import parse
from speech.words import COMMANDS, VALUES

ROUNDS = 3  # Each has a room of its own, and two calls by each voice.
ASKING = Listening(frozenset({Equation, Number, Player, YesNo}), ("Anna", "Ben", "Lucy", "Sam"))
ANSWERS = (
    *("yes", "no", "yeah", "no", "seat two", "seat four", "challenge", *ASKING.names),
    *(f"referee, {command}" for command in COMMANDS),
)
# Kokoro is too slow for these, so the spotter knows the voices, though not what they say.
OTHER_VOICES = ("flite/slt", "flite/rms", "flite/awb", *ESPEAK[:3])
CAUTION = 1.0  # Keeps the weights small, for the mistakes are few.


def train() -> None:
    engine = Vosk(vosk_model.folder())
    found = [example for recording in recordings() for example in examples(engine, recording)]
    sureness.WEIGHTS.write_text(json.dumps(fitted(found), indent=2) + "\n")


def recordings() -> Iterator[Recording]:
    size, crowd = 2 * len(TUNING), babble()
    for seed in range(ROUNDS):
        said = calls(TUNING, size * ROUNDS)[seed * size :][:size]
        for n, condition in enumerate(CONDITIONS):
            if not condition.array and (condition.apart or condition.babble_db in (5, 10)):
                yield record(condition, said, crowd, seed)  # Most mistakes are made here.
            elif n % ROUNDS == seed:
                yield record(condition, said[: len(TUNING)], crowd, seed)
        yield _odds_and_ends(said, crowd, seed)


def _odds_and_ends(said: list[Call], crowd: Audio, seed: int) -> Recording:
    """Numbers cut out of the calls, answers to questions, and talk, in more and more babble."""
    rng, clips = Random(seed), list[tuple[Audio, Phrase | None]]()
    for call in said:
        words = cut(say(call.voice, call.words), call.words)
        numbers = [(sound, Number(VALUES[word])) for word, sound in words if word in VALUES]
        clips += rng.sample(numbers, min(1, len(numbers)))
        voice = rng.choice(OTHER_VOICES) + rng.choice(("", "/child"))
        text = rng.choice(ANSWERS)
        clips += [(say(voice, text), parse(text, ASKING.names)), (say(voice, talk(rng)), None)]
    clips += [(line, None) for line in _talk()[seed::ROUNDS]]
    rng.shuffle(clips)
    track, turns, at = np.zeros(len(clips) * 8 * RATE, np.float32), [], 1.0
    for sound, phrase in clips:
        add(track, at, sound * LEVEL / sound.std())
        turns += [[Said(phrase, 0, at, at + len(sound) / RATE, False)]] if phrase else []
        at += len(sound) / RATE + (3.8 if isinstance(phrase, Number) else 1.2)
    length = int(at * RATE)
    noise = np.resize(crowd, length) / crowd.std() * LEVEL * np.geomspace(0.01, 0.45, length)
    return Recording((track[:length] + noise).astype(np.float32)[:, None], None, ASKING, turns)


def babble() -> Audio:
    rng, lines, crowd = Random(0), _talk(), np.zeros(30 * RATE, np.float32)
    for _ in range(60):
        add(crowd, rng.uniform(-1, 30), rng.choice(lines))
    return crowd


def _talk() -> list[Audio]:
    adults = TUNING[::2] * 2
    return [
        say(voice + age, line)
        for voice, line in zip(adults, TALK, strict=False)
        for age in ("", "/child")
    ]


def examples(engine: Engine, recording: Recording) -> list[tuple[dict[str, float], bool]]:
    """The signs behind each hearing, and whether it was right."""
    signs: dict[float, dict[str, float]] = {}

    def noted(these: dict[str, float]) -> float:
        signs[label := 0.6 + len(signs) * 1e-6] = these
        return label

    with patch.object(sureness, "probability", noted):
        heard = marking.ours(engine, recording)
    everything = [said for turn in recording.turns for said in turn]
    once = {one.probability: one for one in heard if one.probability in signs}
    return [
        (signs[label], any(marking.is_of(one, said) for said in everything))
        for label, one in once.items()
    ]


def fitted(found: list[tuple[dict[str, float], bool]]) -> dict[str, float]:
    """Logistic regression, by Newton's method."""
    names = list(found[0][0])
    signs = np.array([[these[name] for name in names] for these, _ in found])
    right, weights = np.array([truth for _, truth in found]), np.zeros(len(names))
    for _ in range(30):
        chance = 0.5 + 0.5 * np.tanh(signs @ weights / 2)
        curvature = signs.T * chance * (1 - chance) @ signs + CAUTION * np.eye(len(names))
        weights += np.linalg.solve(curvature, signs.T @ (right - chance) - CAUTION * weights)
    return dict(zip(names, weights.round(3).tolist(), strict=True))

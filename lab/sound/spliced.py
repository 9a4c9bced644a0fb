"""Calls spliced from recordings of real people's single words. For measuring only."""

from functools import cache
from random import Random

import numpy as np
import soundfile

from lab.real import labels
from lab.sound.voices import LEVEL, trimmed
from speech.audio import RATE, Audio
from speech.hearings import Equation
from speech.words import spell

OPERATIONS = {"*": "times", "+": "plus", "-": "minus"}


def speakers(equation: Equation) -> list[str]:
    """Those who have every word of this call; nobody, where the recordings are absent."""
    return [name for name, clips in _clips().items() if set(_words(equation, name)) <= set(clips)]


def splice(equation: Equation, rng: Random, speaker: str | None = None) -> Audio:
    """The call at 16 kHz in one person's voice, as loud as a simulated one."""
    speaker = speaker or rng.choice(speakers(equation))
    parts = []
    for word in _words(equation, speaker):
        gap = np.zeros(int(rng.uniform(0.02, 0.12) * RATE), np.float32)
        parts += [_clips()[speaker][word], gap]
    return np.concatenate(parts[:-1])


def _words(equation: Equation, speaker: str) -> list[str]:
    equals = "equals" if "equals" in _clips()[speaker] else ""
    a, b, answer = spell(equation.a), spell(equation.b), spell(equation.answer)
    return f"{a} {OPERATIONS[equation.op]} {b} {equals} {answer}".split()


@cache
def _clips() -> dict[str, dict[str, Audio]]:
    clips: dict[str, dict[str, Audio]] = {}
    for row in labels("voice"):
        if row["kind"] in ("numbers", "word") and " " not in row["text"]:
            word = trimmed(soundfile.read(row["path"], dtype="float32")[0])
            clips.setdefault(row["speaker"], {})[row["text"]] = word * LEVEL / word.std()
    return clips

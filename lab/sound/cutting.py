"""Cuts a line into its words, where Vosk finds their edges."""

import json
from functools import cache

import numpy as np
import vosk

from lab import vosk_model
from speech.audio import RATE, Audio
from speech.engines import Vosk, pcm


def cut(samples: Audio, text: str) -> list[Audio]:
    """The sound of each word. Nothing, if the words cannot be found."""
    words = text.lower().replace(",", "").strip("!").split()
    padded = np.pad(samples, RATE // 4)
    hiss = np.random.default_rng(0).standard_normal(len(padded), np.float32) * 3e-4
    aligner = vosk.KaldiRecognizer(_engine().model, RATE, json.dumps([" ".join(words)]))
    aligner.SetWords(True)
    aligner.AcceptWaveform(pcm(padded + hiss))
    found = json.loads(aligner.FinalResult()).get("result", [])
    if [one["word"] for one in found] != words:
        return []
    return [padded[round(one["start"] * RATE) : round(one["end"] * RATE)] for one in found]


@cache
def _engine() -> Vosk:
    return Vosk(vosk_model.folder())

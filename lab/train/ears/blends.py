"""Any number of talkers, each a blend of Kokoro's voices with its own accent, pace and pitch."""

import json
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from random import Random

import numpy as np
import soxr
import torch
from torch import Tensor

from lab.sound.engines import KOKORO, fetched, kokoro_styles
from lab.train.ears.accents import VOWELS, any_accent
from lab.train.ears.drills import line
from lab.train.ears.fitting import device
from lab.train.ears.graph import Graph
from speech.audio import FRAME, RATE, Audio

KOKORO_RATE, BEAT_S = 24000, 0.025  # Each phoneme lasts a whole number of beats.
DURATIONS, PITCH = "/encoder/Clip_output_0", "/encoder/F0_proj/Conv_output_0"
PHONEMES = 220  # That one talker says.


def blend(voices: Sequence[str], seed: str) -> list[tuple[str, Audio]]:
    """One talker's lines, with their punctuation. They are said in one go, and cut apart."""
    rng = Random(seed)
    lines, phonemes, drawl, ends = _script(rng)
    higher, livelier = rng.choice((1, rng.uniform(0.85, 1.35))), rng.uniform(0.7, 1.6)
    beats: list[int] = []

    def timed(durations: Tensor) -> Tensor:
        wanted = (durations.cpu() * torch.tensor(drawl)).round().clamp(1, 40)
        wanted[0, ends] += 7
        wanted[0, -1] += -wanted.sum() % 32  # A GPU is slow to take on each new length.
        beats.extend(wanted[0].cumsum(0).int().tolist())
        return wanted.to(durations)

    def pitched(hertz: Tensor) -> Tensor:
        middle = hertz[hertz > 60].median()
        bent = middle * higher * (hertz.clamp(min=60) / middle) ** livelier
        return torch.where(hertz > 60, bent.clamp(60, 520), hertz)

    inputs = {
        "input_ids": torch.tensor([[_ids()[phoneme] for phoneme in phonemes]]),
        "style": torch.tensor(_style(voices, rng)[None]),
        "speed": torch.tensor([rng.triangular(0.55, 1.15, 0.82)]),
    }
    wave = _kokoro().run(inputs, {DURATIONS: timed, PITCH: pitched}).cpu().numpy().ravel()
    sound = soxr.resample(np.nan_to_num(wave), KOKORO_RATE, RATE)
    cuts = [_gap(sound, beats[end - 2] * BEAT_S, beats[end] * BEAT_S) for end in ends[:-1]]
    return [
        (text, sound[first:last])
        for text, (first, last) in zip(lines, pairwise([0, *cuts, len(sound)]), strict=True)
        if first is not None and last is not None and last - first > RATE // 5
    ]


def _script(rng: Random) -> tuple[list[str], str, list[float], list[int]]:
    """The lines, their phonemes, how far each phoneme is drawn out, and where each line ends."""
    accent, lines, phonemes, drawl, ends = any_accent(rng), [], "$", [1.0], []
    while len(phonemes) < PHONEMES:
        text, mark = line(rng), rng.choice("..!!?…")
        for left, word in enumerate(text.split(), 1 - len(text.split())):
            said = "".join(filter(_ids().__contains__, accent.say(word.rstrip(","), rng)))
            said += "," * word.endswith(",") + mark * (not left) + " "
            hesitant = rng.random() < (0.6 if mark == "…" and not left else 0.06)
            pace, held = rng.lognormvariate(0, 0.12), rng.uniform(1.4, 3) if hesitant else 1
            drawl += [pace * (held if phoneme in VOWELS + "mn" else 1) for phoneme in said]
            phonemes += said
        lines.append(text + mark)
        ends.append(len(phonemes) - 1)
    return lines, phonemes[:-1] + "$", drawl, ends


def _style(voices: Sequence[str], rng: Random) -> Audio:
    """Its first half sets the throat and its second the delivery, so each is blended apart."""
    halves = []
    for half in (slice(128), slice(128, None)):
        row = rng.randint(10, 120)
        a, b, c, d = (kokoro_styles(name)[row, half] for name in rng.sample(voices, 4))
        halves.append(a + rng.uniform(-0.15, 0.5) * (b - a) + rng.uniform(0, 0.3) * (c - d))
    return np.concatenate(halves)


def _gap(sound: Audio, start_s: float, end_s: float) -> int | None:
    """The quietest moment about these times, if it is a pause."""
    first = max(int((start_s - 0.05) * RATE), 0)
    part = sound[first : int(end_s * RATE)]
    levels = np.lib.stride_tricks.sliding_window_view(part, 8 * FRAME)[::FRAME].std(axis=1)
    quiet = levels.min() < sound.std() / 20
    return first + (int(levels.argmin()) + 4) * FRAME if quiet else None


@cache
def _kokoro() -> Graph:
    return Graph(fetched(KOKORO, "onnx/model.onnx"), device())


@cache
def _ids() -> dict[str, int]:
    return dict(json.loads(fetched(KOKORO, "tokenizer.json").read_bytes())["model"]["vocab"])

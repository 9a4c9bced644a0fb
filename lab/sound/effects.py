"""Ways of speaking, made from plain speech."""

from random import Random

import numpy as np

from lab.sound.cutting import cut
from speech.audio import RATE, Audio


def whispered(samples: Audio, rng: np.random.Generator) -> Audio:
    """Noise shaped by frames too short to hold a pitch."""
    size, hop = 96, 24
    padded = np.pad(samples, (0, size))
    taper = np.hanning(size)

    def spectra(sound: Audio) -> np.ndarray:
        return np.fft.rfft(np.lib.stride_tricks.sliding_window_view(sound, size)[::hop] * taper)

    shape = abs(spectra(padded)) * np.minimum(np.arange(size // 2 + 1) / 6, 1)
    grains = np.fft.irfft(shape * spectra(rng.standard_normal(len(padded), np.float32))) * taper
    result = np.zeros(len(padded) + size, np.float32)
    for phase in range(size // hop):
        run = grains[phase :: size // hop].ravel()
        result[phase * hop :][: len(run)] += run
    return np.asarray(result[: len(samples)] * samples.std() / result.std(), np.float32)


def hesitant(samples: Audio, text: str, rng: Random) -> Audio:
    """With pauses of up to three seconds before the last two words, and now and then a restart."""
    words = cut(samples, text)
    if not words:
        return samples
    runs = [words[:2]] * (rng.random() < 0.3) + [words[:-2], words[-2:-1], words[-1:]]
    pauses = [int(rng.uniform(0.3, 3) * RATE) for _ in runs[1:]] + [0]
    parts = (np.pad(np.concatenate(run), (0, n)) for run, n in zip(runs, pauses, strict=True))
    return np.concatenate(list(parts))

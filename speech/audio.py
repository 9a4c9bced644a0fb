"""Sound as the recognisers take it."""

import numpy as np
from numpy.typing import NDArray

Audio = NDArray[np.float32]
Complex = NDArray[np.complex64]

RATE = 16000
FRAME = 160
STEP = 6 * FRAME  # Sound moves through the ears 60 ms at a time.
STEP_S = STEP / RATE
HERTZ = np.fft.rfftfreq(STEP, 1 / RATE)  # The pitches in a step's spectrum.
WINDOW = 400
BANDS = 80


def _edges() -> NDArray[np.float64]:
    """Slaney's mel scale: even steps up to 1 kHz, and even ratios above."""
    ratio = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(8) / ratio, BANDS + 2)
    return np.asarray(np.where(mels < 15, mels * 200 / 3, 1000 * np.exp(ratio * (mels - 15))))


def _filters() -> Audio:
    hertz = np.fft.rfftfreq(WINDOW, 1 / RATE)
    bands = [np.interp(hertz, BAND_EDGES[n : n + 3], (0, 2, 0)) for n in range(BANDS)]
    return np.asarray(np.transpose(bands) / (BAND_EDGES[2:] - BAND_EDGES[:-2]), np.float32)


BAND_EDGES = _edges()
_FILTERS = _filters()
_TAPER = np.hanning(WINDOW + 1)[:-1].astype(np.float32)


def log_mel(samples: Audio, hop: int = FRAME) -> Audio:
    """[frames, BANDS] in bels, as Whisper makes them: the spotter began as its encoder."""
    frames = np.lib.stride_tricks.sliding_window_view(samples, WINDOW)[::hop]
    bands = power(np.fft.rfft(frames * _TAPER)) @ _FILTERS
    return np.asarray(np.log10(bands + 1e-10), np.float32)


def power(bins: NDArray[np.complexfloating]) -> Audio:
    return np.asarray(bins.real**2 + bins.imag**2)


def pitch(samples: Audio) -> float:
    """The middle pitch of the loudest frames, in hertz."""
    size, shortest, longest = 640, RATE // 500, RATE // 80
    frames = samples[: len(samples) // size * size].reshape(-1, size)
    loudest = frames[frames.var(axis=1) >= frames.var(axis=1).max() / 4]
    likeness = np.fft.irfft(abs(np.fft.rfft(loudest, 2 * size)) ** 1.3)[:, shortest:longest]
    return RATE / float(np.median(likeness.argmax(axis=1) + shortest))

"""What throats, rooms, microphones and codecs do to speech, each at random."""

from functools import cache

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy import fft

from lab.sound.voices import LEVEL
from speech.audio import BAND_EDGES, BANDS, RATE, Audio

_HERTZ = BAND_EDGES[1:-1]


def gain(decibels: float) -> float:
    return float(10 ** (decibels / 20))


def in_room(dry: Audio, rng: Generator, direct_db: tuple[float, float] = (-2, 16)) -> Audio:
    if rng.random() < 0.35:
        return dry.copy()
    tail = rng.standard_normal(int(rng.uniform(0.15, 0.7) * RATE), np.float32)
    tail *= np.geomspace(1, 0.001, len(tail), dtype=np.float32)
    tail[:60] = 0
    tail *= gain(-rng.uniform(*direct_db)) / np.linalg.norm(tail)
    tail[0] = 1
    tail[rng.integers(4, 120)] += rng.uniform(-0.5, 0.5)  # Off the table.
    size = fft.next_fast_len(len(dry) + len(tail), True)
    wet = fft.irfft(fft.rfft(dry, size) * fft.rfft(tail / np.linalg.norm(tail), size), size)
    return np.asarray(wet[: len(dry)])


def coloured(sound: Audio, rng: Generator, spread_db: float = 4.5, tilt_db: float = 0) -> Audio:
    """Through some microphone or other, now and then with a narrow band."""
    size = fft.next_fast_len(len(sound), True)
    hertz = np.array([0, 150, 300, 600, 1000, 1600, 2400, 3400, 4200, 5600, 6400, 8000])
    gains = rng.normal(0, spread_db, len(hertz))
    gains += np.linspace(0, tilt_db + rng.normal(0, 6), len(hertz))
    gains[rng.choice((8, 10)) :] -= 60 * (rng.random() < 0.25)
    gains[:2] -= 25 * (rng.random() < 0.2)
    curve = np.interp(np.fft.rfftfreq(size, 1 / RATE), hertz, 10 ** (gains / 20)).astype("f")
    return np.asarray(fft.irfft(fft.rfft(sound, size) * curve, size)[: len(sound)])


def puff(rng: Generator) -> Audio:
    """A breath, a cough or a knock."""
    noise = coloured(rng.standard_normal(int(RATE * 0.02 * 25 ** rng.random()), "f"), rng, 10, -15)
    swell = np.sin(np.pi * np.linspace(0, 0.999, len(noise)) ** rng.uniform(0.2, 1))
    return np.asarray(noise / noise.std() * swell * LEVEL * gain(rng.uniform(-25, -5)), np.float32)


def other_throat(mel: Audio, younger: float, rng: Generator) -> Audio:
    """Moves the formants, each by its own amount, and leaves the pitch where it is."""
    if rng.random() < 0.25:
        return mel
    moved = rng.normal(-0.25 * np.log(younger), 0.05) + rng.normal(0, 0.045, 5)
    source = _HERTZ / np.exp(np.interp(_HERTZ, (300, 800, 1600, 3000, 6000), moved))
    places = np.interp(source, _HERTZ, np.arange(BANDS))
    taken = (1 - abs(np.arange(BANDS)[:, None] - places)).clip(0).astype(np.float32)
    outline = np.log10(10**mel @ _smoothing())
    # Harmonics stand out more in a pressed voice, and less in a breathy one.
    return np.asarray(outline @ taken + (mel - outline) * np.float32(rng.uniform(0.65, 1.15)))


def uneven(frames: int, rng: Generator) -> NDArray[np.int64]:
    """Frame numbers that linger and hurry."""
    knots = rng.normal(0, rng.uniform(0, 0.35), frames // 12 + 2)
    pace = np.exp(np.interp(np.arange(frames) / 12, np.arange(len(knots)), knots)).cumsum()
    return np.asarray((pace - pace[0]) / (pace[-1] - pace[0]) * (frames - 1) + 0.5, np.int64)


def blotted(mel: Audio, rng: Generator) -> Audio:
    """With the blotches and holes that a codec, a noise suppressor or a beam leaves."""
    rows, columns = (_spread(size, max(2, size // rng.integers(3, 14))) for size in mel.shape)
    blots = rng.standard_normal((rows.shape[1], columns.shape[1]), np.float32)
    mel = np.asarray(mel + rows @ blots @ columns.T * rng.uniform(0, 0.45), np.float32)
    if rng.random() < 0.15:
        mel -= 0.7 * (np.float32(np.percentile(mel, rng.uniform(10, 45))) - mel).clip(0, 2)
    for _ in range(rng.integers(3)):
        band = mel[:, rng.integers(76) :][:, : rng.integers(1, 12)]
        band[:] = band.mean()
    for _ in range(rng.integers(len(mel) // 60 + 1)):
        moment = mel[rng.integers(len(mel)) :][: rng.integers(1, 6)]
        moment[:] = mel.mean(axis=0)
    return mel


@cache
def _spread(size: int, knots: int) -> Audio:
    places = np.linspace(0, knots - 1, size)[:, None]
    return np.asarray((1 - abs(places - np.arange(knots))).clip(0), np.float32)


@cache
def _smoothing() -> Audio:
    near = np.exp(-(((_HERTZ[:, None] - _HERTZ) / 170) ** 2))
    return np.asarray(near / near.sum(axis=0), np.float32)

"""Finds which of a microphone's channels hold speech, and which are wired the wrong way round."""

from collections import deque

import numpy as np
from numpy.typing import NDArray

from speech.audio import HERTZ, STEP, Audio, power

Flags = NDArray[np.bool_]

TAPER = np.hanning(STEP)[:, None]
SPEECH = (HERTZ > 150) & (HERTZ < 4000)
FIRST_STEPS = 6  # Looked at before any is heard, since a recording may begin with a word.
RECENT_STEPS, ONSET_STEPS = 40, 8
NOTHING_DB = -90  # Digital silence.
STIRRED_DB = 6  # Steady noise never swings as far.
# Each pair is what a channel in use needs to stay, and what one that is not needs to come back.
SWING_SHARE = 1 / 3, 1 / 2  # Of the widest swing, in decibels.
NOISIER_DB = 10, 3
OPPOSED = 0.3  # By this much its deepest correlation outweighs its highest.
FORGET = 0.95


class Channels:
    """`signs` has 1 for a good channel, -1 for an inverted one and 0 for one that is no use."""

    def __init__(self, count: int) -> None:
        self.signs = np.ones(count, np.float32)
        self.settled = count == 1
        self._hears = np.ones(count, bool)
        self._polarity = np.ones(count, np.float32)
        self._levels: deque[Audio] = deque(maxlen=RECENT_STEPS)
        self._first, self._cross = 0, np.zeros((len(HERTZ), count), complex)

    def settle(self, sound: Audio) -> None:
        for step in np.split(sound[: FIRST_STEPS * STEP], FIRST_STEPS):
            self.step(step)
        self.settled = True

    def step(self, sound: Audio) -> None:
        """Takes [STEP, channels]."""
        if len(self.signs) == 1 or not sound.any():
            return
        bins = np.fft.rfft(sound * TAPER, axis=0)
        self._levels.append(10 * np.log10(power(bins[SPEECH]).mean(axis=0) + 1e-10))
        used = self._useful(np.array(self._levels))
        self._turn_round(bins, int(used.argmax()))
        self.signs = self._polarity * used

    def _useful(self, levels: Audio) -> Flags:
        """Those whose level swings when another's does, and that are not much noisier."""
        waves = np.minimum(_rise(levels), _rise(-levels))
        swings, hears = np.maximum(waves, _rise(levels[-ONSET_STEPS:])), self._hears
        if swings.max() > STIRRED_DB:
            hears = swings > np.where(hears, *SWING_SHARE) * swings.max()
        # A level that rises and stays there was no word, but a hiss that has begun.
        self._hears = hears if waves.max() > STIRRED_DB else self._hears
        floors, peaks = levels.min(axis=0), levels.max(axis=0)
        alive = peaks >= min(NOTHING_DB, peaks.max())
        hears = hears & alive if (hears & alive).any() else alive
        usual = np.sort(floors[hears])[(hears.sum() - 1) // 2]
        return np.asarray(hears & (floors < usual + np.where(self.signs, *NOISIER_DB)))

    def _turn_round(self, bins: NDArray[np.complex128], first: int) -> None:
        """Only the channels' agreement matters, so all are made to follow the first."""
        self._cross *= FORGET * (first == self._first)
        self._cross += bins * bins[:, first, None].conj()
        self._first = first
        # At whatever lag, so that the distance between microphones is of no account.
        whitened = self._cross / (abs(self._cross) + 1e-20) * SPEECH[:, None]
        alike = np.fft.irfft(whitened, axis=0) * STEP / 2 / SPEECH.sum()
        alike *= self._polarity * self._polarity[first]
        self._polarity[alike.max(axis=0) + alike.min(axis=0) < -OPPOSED] *= -1


def _rise(levels: Audio) -> Audio:
    return np.asarray((levels - np.minimum.accumulate(levels)).max(axis=0))

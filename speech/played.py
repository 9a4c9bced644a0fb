"""The referee's words as the loudspeaker was given them, at the ears' own rate."""

from collections import deque

import numpy as np
import soxr

from speech.audio import RATE, Audio

KEPT = 3 * RATE
SILENT = 1e-4


class Played:
    """A place counts samples from the start of an unbroken run of blocks."""

    def __init__(self) -> None:
        self.coming: deque[tuple[float, Audio, int]] = deque()  # When due, samples, rate.
        self._words: deque[tuple[float, float]] = deque()  # When each block with sound is due.
        self._sound = np.zeros(0, np.float32)
        self._dropped, self._began, self._ends = 0, 0.0, -np.inf

    def take(self, until: float) -> bool:
        """Takes in the blocks that are due by then, and says whether a new run has begun."""
        new = False
        while self.coming and self.coming[0][0] < until:
            at, samples, rate = self.coming.popleft()
            if abs(at - self._ends) > 1 / RATE:
                self._resampler = soxr.ResampleStream(rate, RATE, 1, quality="MQ")
                self._sound, self._dropped, self._began, new = self._sound[:0], 0, at, True
            self._ends = at + len(samples) / rate
            if abs(samples).max(initial=0) > SILENT:
                self._words.append((at, self._ends))
            self._dropped += max(0, len(self._sound) - KEPT)
            fresh = self._resampler.resample_chunk(samples)
            self._sound = np.concatenate([self._sound[-KEPT:], fresh])
        return new

    def sounds(self, start: float, end: float) -> bool:
        """Whether words are due between these times. Those before are forgotten."""
        while self._words and self._words[0][1] < start:
            self._words.popleft()
        return bool(self._words) and self._words[0][0] < end

    def place(self, at: float) -> int:
        return round((at - self._began) * RATE)

    def between(self, first: int, last: int) -> Audio:
        """With silence wherever nothing is known."""
        first, last = first - self._dropped, last - self._dropped
        sound, known = np.zeros(last - first, np.float32), self._sound[max(first, 0) : max(last, 0)]
        sound[max(-first, 0) :][: len(known)] = known
        return sound

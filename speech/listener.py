"""Follows one talker's stream, and decides when a phrase is over."""

from collections import deque

import numpy as np

from speech.audio import RATE, Audio
from speech.engines import Engine, Words
from speech.hearings import Hearing, Listening, Number, Unclear
from speech.parser import parse
from speech.phrases import phrase_list
from speech.words import UNKNOWN


class Listener:
    def __init__(self, engine: Engine, listening: Listening, at: float) -> None:
        self._recogniser = engine.recogniser(phrase_list(listening))
        self._names = listening.names
        self.at = at
        self.start: float | None = None
        self._end = at
        self._before: deque[Audio] = deque(maxlen=5)
        self._levels: deque[float] = deque([1e-3], maxlen=50)

    def step(self, samples: Audio) -> list[Hearing]:
        level = float(np.std(samples))
        self._levels.append(level)
        self._before.append(samples)
        if level > max(3 * min(self._levels), max(self._levels) / 20):
            self.start = self.at if self.start is None else self.start
            self._end = self.at + len(samples) / RATE
        self.at += len(samples) / RATE
        if self.start is None:
            return []
        while self._before:
            self._recogniser.feed(self._before.popleft())
        return self.close() if self.at - self._end > 0.45 or self.at - self.start > 10 else []

    def close(self, whole: bool = True) -> list[Hearing]:
        start, self.start = self.start, None
        if start is None:
            return []
        readings = self._recogniser.readings()
        best: Words = max(readings, key=readings.__getitem__)
        phrase = None if UNKNOWN in best else parse(" ".join(best), self._names)
        close = (words for words, score in readings.items() if score > -1)
        rivals = {parse(" ".join(words), self._names) for words in close} - {phrase}
        near = tuple(rival for rival in rivals if rival and not isinstance(rival, Number))
        sure = whole and phrase is not None and not near
        return [Hearing(phrase or Unclear(), sure, start, self._end, self.at, None, near)]

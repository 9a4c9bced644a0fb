"""Samples in, hearings out."""

import numpy as np
import soxr

from speech.arrays import Positions
from speech.audio import RATE, Audio
from speech.engines import Engine, open_engine
from speech.hearings import Hearing, Listening, Unclear
from speech.listener import Listener

__all__ = ["Ears", "Engine", "open_engine"]
STEP = 960


class Ears:
    def __init__(self, engine: Engine, positions: Positions | None = None) -> None:
        self._engine, self._listening = engine, Listening()
        self._listener: Listener | None = None
        self._deaf: list[tuple[float, float]] = []
        self._next: float | None = None
        self._rate = self._zeros = 0
        self._left = np.zeros(0, np.float32)
        self.reached = 0.0

    def listen(self, listening: Listening) -> None:
        self._listening = listening

    def deafen(self, start: float, end: float) -> None:
        self._deaf = [span for span in self._deaf[-9:] if span[0] != start] + [(start, end)]

    def feed(self, at: float, samples: Audio, rate: int) -> list[Hearing]:
        heard = []
        if self._next is None or abs(at - self._next) > 0.03 or rate != self._rate:
            if self._listener and self._next is not None:
                heard = self._listener.close(whole=False)
                heard.append(Hearing(Unclear(lost=True), False, self._next, at, at))
            self._listener = Listener(self._engine, self._listening, at)
            self._resampler, self._rate = soxr.ResampleStream(rate, RATE, 1), rate
        assert self._listener
        self._next = at + len(samples) / rate
        mono = samples.reshape(len(samples), -1).mean(axis=1)
        self._left = np.concatenate([self._left, self._resampler.resample_chunk(mono)])
        while len(self._left) >= STEP:
            step, self._left = self._left[:STEP], self._left[STEP:]
            now = self._listener.at
            deaf = any(start < now + 0.06 and now < end + 0.15 for start, end in self._deaf)
            heard += self._listener.step(step * (not deaf))
            self._zeros = 0 if step.any() else self._zeros + 1
            if deaf or self._zeros > 8:
                heard.append(Hearing(Unclear(lost=True), False, now, now + 0.06, self._next))
        start = self._listener.start
        self.reached = self._listener.at if start is None else start
        return heard

    def finish(self) -> list[Hearing]:
        self.reached = self._next or 0.0
        return self._listener.close() if self._listener else []

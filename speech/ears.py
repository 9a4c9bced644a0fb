"""Samples in, hearings out."""

from dataclasses import replace

import numpy as np
import soxr

from speech.arrays import Positions
from speech.audio import RATE, STEP, STEP_S, Audio
from speech.circle import Circle
from speech.doze import Doze
from speech.engines import Engine, Recognisers, open_engine
from speech.gate import Gate
from speech.hearings import Hearing, Listening, Number, Unclear
from speech.listener import Listener, doubted

__all__ = ["Ears", "Engine", "open_engine"]

GAP_S = 0.03
ECHO_S = 0.15  # The referee's voice rings on for this long.
ZEROS_STEPS = 8  # More digital silence than this is a dead microphone.
UNNOTICED_S = 0.4  # Speech may be this old before it is known to have begun.


class Ears:
    """`reached` is the time before which everything has been reported."""

    def __init__(self, engine: Engine, positions: Positions | None = None) -> None:
        self._recognisers, self._listening = Recognisers(engine), Listening()
        self._positions = positions
        self._channels = [n for n, place in enumerate(positions or ()) if place]
        self._own_voice: list[tuple[float, float]] = []
        self._next: float | None = None
        self._rate = self._zeros = 0
        self._lost_until = -np.inf
        self._left: Audio = np.zeros((0, 1), np.float32)
        self.reached = self._began = self._now = 0.0

    def listen(self, listening: Listening) -> None:
        self._listening = listening

    def deafen(self, start: float, end: float) -> None:
        """The referee speaks between these times. The same start again moves the end."""
        others = [span for span in self._own_voice[-9:] if span[0] != start]
        self._own_voice = [*others, (start, end)]

    def feed(self, at: float, samples: Audio, rate: int) -> list[Hearing]:
        """`samples` is [frames] or [frames, channels], and began at `at`."""
        heard = []
        if self._next is None or abs(at - self._next) > GAP_S or rate != self._rate:
            if self._next is not None:
                heard = self._table.close(self._now, self._listening, whole=False)
                heard.append(self._lost(min(self._next, at), at))
            self._restart(at, rate)
        else:
            self._now += at - self._next  # A sound card's clock drifts from ours.
        self._next = at + len(samples) / rate
        self._left = np.concatenate(
            [self._left, self._resampler.resample_chunk(self._mics(samples))]
        )
        heard += self._steps()
        start = self._table.start
        self.reached = max(
            self.reached, min(self._now - UNNOTICED_S, np.inf if start is None else start)
        )
        return [replace(one, decided=self._next) for one in heard]

    def finish(self) -> list[Hearing]:
        end, self._next = self._next, None
        if end is None:
            return []
        rest = self._resampler.resample_chunk(self._left[:0], last=True)
        self._left = np.pad(np.concatenate([self._left, rest]), ((0, 3 * STEP), (0, 0)))
        heard = self._steps() + self._table.close(self._now, self._listening, whole=True)
        self.reached = end
        return [
            replace(one, start=min(one.start, end), end=min(one.end, end), decided=end)
            for one in heard
        ]

    def _restart(self, at: float, rate: int) -> None:
        places = [place for place in self._positions or () if place]
        self._table: Circle | Listener = (
            Circle(self._recognisers, places)
            if len(places) > 1
            else Listener(self._recognisers, Gate())
        )
        self._doze, width = Doze(), max(len(places), 1)
        self._resampler, self._rate = soxr.ResampleStream(rate, RATE, width, quality="MQ"), rate
        self._left = np.zeros((0, width), np.float32)
        self._began = self._now = at

    def _mics(self, samples: Audio) -> Audio:
        samples = np.nan_to_num(samples.astype(np.float32), posinf=1, neginf=-1)
        samples = samples[:, None] if samples.ndim == 1 else samples
        if self._positions is None:
            return np.asarray(samples.mean(axis=1, keepdims=True))
        if samples.shape[1] != len(self._positions):
            wanted, given = len(self._positions), samples.shape[1]
            raise ValueError(f"the array has {wanted} channels, but the sound has {given}")
        return np.ascontiguousarray(samples[:, self._channels])

    def _steps(self) -> list[Hearing]:
        heard = []
        while len(self._left) >= STEP:
            step, self._left = self._left[:STEP], self._left[STEP:]
            start, self._now = self._now, self._now + STEP_S
            self._zeros = 0 if step.any() else self._zeros + 1
            if any(first < self._now and start < last + ECHO_S for first, last in self._own_voice):
                heard += self._table.close(start, self._listening, whole=False)
                heard.append(self._lost(start, self._now))
                continue
            due = self._doze.step(step, busy=self._table.start is not None)
            for back, sound in enumerate(due, 1 - len(due)):
                at, sound = self._now + back * STEP_S, sound if sound.shape[1] > 1 else sound[:, 0]
                heard += map(self._checked, self._table.step(at, sound, self._listening))
            if self._zeros > ZEROS_STEPS:
                heard.append(Hearing(Unclear(lost=True), False, start, self._now, self._now))
        return heard

    def _lost(self, start: float, end: float) -> Hearing:
        self._lost_until = end
        return Hearing(Unclear(lost=True), False, start, end, end)

    def _checked(self, hearing: Hearing) -> Hearing:
        """A number that starts as the sound comes back may be the end of a longer one."""
        clipped = (
            isinstance(hearing.phrase, Number) and abs(hearing.start - self._lost_until) < 0.15
        )
        hearing = replace(hearing, start=max(hearing.start, min(self._began, hearing.end)))
        return doubted(hearing) if clipped else hearing

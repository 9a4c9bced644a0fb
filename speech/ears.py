"""Samples in, hearings out."""

from collections import deque
from dataclasses import replace
from itertools import compress

import numpy as np
import soxr

from speech import spotter
from speech.arrays import Positions
from speech.audio import FRAME, RATE, STEP, STEP_S, Audio
from speech.channels import FIRST_STEPS, Channels
from speech.circle import Circle
from speech.doze import Doze
from speech.echo import Echo, Step
from speech.engines import Engine, Recognisers, open_engine
from speech.gate import Gate
from speech.hearings import Hearing, Listening, Number, Unclear
from speech.listener import Listener, doubted

__all__ = ["Ears", "Engine", "open_engine"]

GAP_S = 0.03
ECHO_S = 0.15  # The referee's voice rings on for this long.
ZEROS_STEPS = 8  # More digital silence than this is a dead microphone.
UNNOTICED_S = 0.4  # Speech may be this old before it is known to have begun.
CUT_S, CUT_DB = 0.15, 15  # Sound that ends this near its peak has been cut off inside a word.


class Ears:
    """`reached` is the time before which everything has been reported."""

    def __init__(self, engine: Engine, positions: Positions | None = None) -> None:
        spotter.load()
        self._recognisers, self._listening = Recognisers(engine), Listening()
        self._positions = positions
        self._places = [place for place in positions or () if place]
        self._channels, self._echo = Channels(1), Echo()
        self._signs = self._channels.signs  # Those of the sound that is being heard.
        self._own_voice: list[tuple[float, float]] = []
        self._next: float | None = None
        self._form, self._zeros = (0, 0), 0
        self._lost_until = -np.inf
        self._left: Audio = np.zeros((0, 1), np.float32)
        self._recent: deque[Audio] = deque(maxlen=round(1 / STEP_S))
        # `_taken` runs ahead of `_now` by the sound that is being cleared of echo.
        self.reached = self._began = self._taken = self._now = 0.0

    def listen(self, listening: Listening) -> None:
        self._listening = listening

    def played(self, at: float, samples: Audio, rate: int) -> None:
        """A block of the referee's words, to be cancelled. The loudspeaker plays it about `at`."""
        self._echo.played.coming.append((at, samples, rate))

    def deafen(self, start: float, end: float) -> None:
        """The referee speaks, but not through `played`. The same start again moves the end."""
        others = [span for span in self._own_voice[-9:] if span[0] != start]
        self._own_voice = [*others, (start, end)]

    def feed(self, at: float, samples: Audio, rate: int) -> list[Hearing]:
        """`samples` is [frames] or [frames, channels], and began at `at`."""
        heard, sound = [], self._mics(samples)
        form = rate, sound.shape[1]
        if self._next is None or abs(at - self._next) > GAP_S or form != self._form:
            if self._next is not None:
                heard = self._hear(self._echo.flush()) + self._close(whole=False)
                heard.append(self._lost(min(self._next, at), at))
            self._restart(at, *form)
        else:
            self._taken += at - self._next  # A sound card's clock drifts from ours.
        self._next = at + len(samples) / rate
        self._left = np.concatenate([self._left, self._resampler.resample_chunk(sound)])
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
        left = np.concatenate([self._left, rest])
        cut = _ends_in_a_word(np.concatenate([*self._recent, left]))
        self._left = np.pad(left, ((0, 3 * STEP), (0, 0)))
        heard = self._steps() + self._hear(self._echo.flush()) + self._close(whole=True)
        heard = [doubted(one) if cut and one.end > end - CUT_S else one for one in heard]
        self.reached = end
        return [
            replace(one, start=min(one.start, end), end=min(one.end, end), decided=end)
            for one in heard
        ]

    def _restart(self, at: float, rate: int, width: int) -> None:
        if width != len(self._signs):
            self._channels = Channels(width)
            self._signs = self._channels.signs
            self._echo.forget()
        self._resampler = soxr.ResampleStream(rate, RATE, width, quality="MQ")
        self._form, self._left = (rate, width), np.zeros((0, width), np.float32)
        self._taken = self._now = at
        self._recent.clear()
        self._set_table()

    def _set_table(self) -> None:
        self._circle = self._usable_places()
        self._table: Circle | Listener = (
            Circle(self._recognisers, self._circle)
            if self._circle
            else Listener(self._recognisers, Gate())
        )
        self._doze, self._began = Doze(), self._now

    def _usable_places(self) -> list[tuple[float, float]]:
        """None unless they can give bearings. Two left of more would confuse front and back."""
        places = list(compress(self._places, self._signs))
        return places if len(places) > 2 or len(places) == len(self._places) == 2 else []

    def _mics(self, samples: Audio) -> Audio:
        samples = np.nan_to_num(samples.astype(np.float32), posinf=1, neginf=-1)
        samples = samples[:, None] if samples.ndim == 1 else samples
        if self._positions is not None and samples.shape[1] != len(self._positions):
            wanted, given = len(self._positions), samples.shape[1]
            raise ValueError(f"the array has {wanted} channels, but the sound has {given}")
        if self._positions is not None:
            samples = samples[:, [place is not None for place in self._positions]]
        return np.ascontiguousarray(samples)

    def _steps(self) -> list[Hearing]:
        heard = []
        if not self._channels.settled and len(self._left) >= FIRST_STEPS * STEP:
            self._channels.settle(self._left)
        while self._channels.settled and len(self._left) >= STEP:
            sound, self._left = self._left[:STEP], self._left[STEP:]
            self._recent.append(sound)
            start, self._taken = self._taken, self._taken + STEP_S
            self._zeros = 0 if sound.any() else self._zeros + 1
            self._channels.step(sound)
            if not np.array_equal(signs := self._channels.signs, self._signs):
                heard += self._hear(self._echo.forget())
                self._signs = signs
                if self._usable_places() != self._circle:
                    heard += self._close(whole=False)
                    self._set_table()
            sound = (sound * signs)[:, signs != 0]
            sound = sound if self._circle else sound.mean(axis=1, keepdims=True)
            heard += self._hear(self._echo.step(start, sound))
        return heard

    def _hear(self, steps: list[Step]) -> list[Hearing]:
        heard = []
        for step in steps:
            start, end = step.start, step.start + STEP_S
            speaks = any(first < end and start < last + ECHO_S for first, last in self._own_voice)
            if speaks or not step.clean:
                heard += [*self._close(whole=False), self._lost(start, end)]
                self._now = end
                continue
            self._now = end
            due = self._doze.step(step.sound, busy=self._table.start is not None)
            for back, sound in enumerate(due, 1 - len(due)):
                at, sound = end + back * STEP_S, sound if self._circle else sound[:, 0]
                new = self._table.step(at, sound, self._listening, step.anyone)
                heard += map(self._checked, new)
            # A soft voice can hide under the referee's, so silence there is never sure.
            if step.spoken_over or self._zeros > ZEROS_STEPS:
                heard.append(Hearing(Unclear(lost=True), False, start, end, end))
        return heard

    def _close(self, whole: bool) -> list[Hearing]:
        return self._table.close(self._now, self._listening, whole)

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


def _ends_in_a_word(sound: Audio) -> bool:
    frames = sound[len(sound) % FRAME :].reshape(-1, FRAME * sound.shape[1])
    levels = frames.var(axis=1)
    return bool(levels[-3:].sum() / 3 > levels.max(initial=0) * 10 ** (-CUT_DB / 10))

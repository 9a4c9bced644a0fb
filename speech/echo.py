"""Takes the referee's own voice out of what the microphones hear, or says that it could not.

A sound card tells only roughly when it plays, so the echo of each line is first found by matching,
and again after a slip. Meanwhile the sound is held back, so that none of it is lost.
"""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from speech.audio import RATE, STEP, STEP_S, Audio, Complex, power
from speech.echopath import AHEAD, HOP, TAPS, TURN, EchoPath, sounded, spectra
from speech.played import Played
from speech.residue import Residue

EARLIEST_S, LATEST_S = 0.2, 0.45  # The echo may come this far from when it is due.
RINGS_S = 0.45  # The room rings for this long after words.
TRACE_RINGS_S = 0.65  # A trace of them is followed for longer, since that deafens nobody.
HELD_STEPS = 12
SOUGHT_STEPS = 3  # After a slip, the echo is sought in these.
WARY_STEPS = 5  # A failure rings on too, and is by then less like the echo.
STANDS_OUT = 2.0  # Times the likeness at any other lag.
OVERLAP = STEP - HOP


@dataclass(slots=True)
class Step:
    start: float
    sound: Audio
    spoken_over: bool
    clean: bool = False  # The referee's voice is gone from `sound`, but for a trace.
    anyone: bool = True  # There is more in it than that trace.


class Echo:
    """Steps come out in order: at once while the referee is silent, and otherwise a little late."""

    def __init__(self) -> None:
        self.played, self._residue = Played(), Residue()
        self._heard: deque[Audio] = deque(maxlen=HELD_STEPS + 2)
        self._held: deque[Step] = deque()
        self._path: EchoPath | None = None
        self._place: float | None = None  # In what was played, of the echo's newest sample.
        self._late_s = 0.0
        self._since_failure, self._failures = WARY_STEPS, 0

    def step(self, start: float, sound: Audio) -> list[Step]:
        """Takes [STEP, microphones]."""
        now = start + STEP_S
        steps = []
        if self.played.take(now + EARLIEST_S + 2 * STEP_S) and self._held:
            # Playback has stalled, and the words before that can no longer be cancelled.
            steps, self._since_failure = self.flush(), -HELD_STEPS
        self._heard.append(sound)
        rings = self._late_s + (RINGS_S if self._place is None else TRACE_RINGS_S)
        if not self.played.sounds(start - rings, now + EARLIEST_S):
            return [*steps, *self.flush(), Step(start, sound, spoken_over=False, clean=True)]
        if not self._held:
            self._residue.room = _background(self._heard)
        self._held.append(Step(start, sound.copy(), spoken_over=True))
        if self._place is not None:
            self._place += STEP
            self._cancel(0)
            self._recover(now, self._place)
        elif self._seek(now, len(self._held)):
            for back in reversed(range(len(self._held))):
                self._cancel(back)
        kept = HELD_STEPS if self._place is None else 1
        return steps + [self._held.popleft() for _ in range(len(self._held) - kept)]

    def flush(self) -> list[Step]:
        """The words are over, or sound was lost, so the echo will have to be found again."""
        if self._held and self._place is None:
            self._path = None  # It was not found, so what we expected may be all wrong.
        self._place = None
        return [self._held.popleft() for _ in range(len(self._held))]

    def forget(self) -> list[Step]:
        """The microphones are no longer the same."""
        self._path = None
        self._heard.clear()
        return self.flush()

    def _seek(self, now: float, steps: int) -> bool:
        """Matches the last steps with the echo that we expect or, at first, with the words."""
        heard, due = np.concatenate(list(self._heard)[-steps:])[:, 0], self.played.place(now)
        first = due - round(LATEST_S * RATE) - len(heard)
        last = first + (due + round(EARLIEST_S * RATE) - first) // HOP * HOP
        if self._path:
            expected = sounded(self._path.predict(self._frames(first, last)))[OVERLAP:]
        else:
            expected = self.played.between(first, last)
        if (begins := _found(heard, expected)) is None:
            return False
        self._place = first + begins + len(heard)
        self._late_s = max(0, (due - self._place) / RATE)
        if not self._path:
            words = expected[round(begins) :][: len(heard)] ** 2
            gain = heard**2 @ words / (words @ words + 1e-12)
            self._path = EchoPath(self._heard[-1].shape[1], float(gain))
        self._path.realigned()
        return True

    def _recover(self, now: float, place: float) -> None:
        """After a failure. Unless playback has slipped, the room must have changed."""
        if self._since_failure > WARY_STEPS:
            self._failures = 0
        if self._since_failure:
            return
        self._seek(now, SOUGHT_STEPS)
        assert self._path and self._place is not None
        self._failures = 0 if abs(self._place - place) > 0.5 else self._failures + 1
        if self._failures > SOUGHT_STEPS:
            self._path.unsettle()

    def _cancel(self, back: int) -> None:
        """A step's frames reach into the one before, which is not finished until now."""
        assert self._path and self._place is not None
        step, sound = self._held[-1 - back], self._heard[-1 - back]
        before = self._heard[-2 - back] if len(self._heard) > back + 1 else sound[::-1]
        heard = spectra(np.concatenate([before[HOP:], sound]))
        end = round(place := self._place - back * STEP)
        played = self._frames(end - STEP, end) * np.exp(np.complex64(1j * (place - end)) * TURN)
        echo, unsure, later = self._path.learn(played, heard)
        self._place -= later
        gains, verdict = self._residue.judge(echo, error := heard - echo, unsure)
        self._since_failure = 0 if verdict == "failure" else self._since_failure + 1
        step.clean = self._since_failure > WARY_STEPS and verdict != "learning"
        step.anyone = verdict == "player"
        unwanted = sounded(heard - error * gains[:, None])
        step.sound -= unwanted[OVERLAP:]
        if len(self._held) > back + 1:
            earlier = self._held[-2 - back]
            earlier.sound[HOP:] -= unwanted[:OVERLAP]
            earlier.clean &= step.clean

    def _frames(self, first: int, last: int) -> Complex:
        """Of all that was played and bears on the echo between these places."""
        first -= OVERLAP + (TAPS - 1 - AHEAD) * HOP
        return spectra(self.played.between(first, last + AHEAD * HOP))


def _background(steps: Sequence[Audio]) -> Audio:
    """The power at each pitch in the quietest of them."""
    quietest = power(spectra(min(steps, key=lambda sound: float(sound.var())))[0]).mean(axis=0)
    return np.asarray(np.convolve(quietest, np.full(15, 1 / 15, np.float32), "same") + 1e-12)


def _found(part: Audio, whole: Audio) -> float | None:
    """Where in the whole the part begins, to a fraction of a sample, if one place stands out."""
    size = 1 << len(whole).bit_length()
    fades = np.minimum(1, np.hanning(len(part)) * 8)  # Whitening would make much of a sharp end.
    cross = np.fft.rfft(whole, size) * np.fft.rfft(part * fades, size).conj()
    cross[size * 5000 // RATE :] = 0  # The voice has little above 5 kHz.
    cross /= abs(cross) ** 0.8 + 1e-9
    likeness = abs(np.fft.irfft(cross)[: len(whole) - len(part)])
    best = int(likeness.argmax())
    peak, likeness[max(best - 24, 0) : best + 24] = likeness[best], 0
    if peak <= STANDS_OUT * likeness.max():
        return None
    turns = 2j * np.pi * np.arange(len(cross)) / size
    early, at, late = (abs((cross @ np.exp(turns * (best + n))).real) for n in (-0.5, 0, 0.5))
    return best + float((early - late) / (early - 2 * at + late)) / 4

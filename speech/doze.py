"""Lets the ears sleep while the room is quiet."""

from collections import deque

import numpy as np

from speech.audio import Audio

STIRS = 2.0  # Times the power of the room at rest.
CREEP = 1.005  # Each step, so that a fan which is switched on is soon the room at rest.
STILL_STEPS = 25
KEPT_STEPS = 4  # Heard on waking, for a soft beginning stirs nothing.


class Doze:
    def __init__(self) -> None:
        self._rest = np.zeros(2)
        self._still = 0
        self._missed: deque[Audio] = deque(maxlen=KEPT_STEPS)

    def step(self, samples: Audio, busy: bool) -> list[Audio]:
        """Takes [frames, channels]. Returns the steps to be heard, ending with this one."""
        # The slope's power as well, or a hum would hide a whisper.
        power = np.array([samples[:, 0].var(), np.diff(samples[:, 0]).var()])
        rest = np.where(self._rest, self._rest, power)
        self._still = 0 if busy or (power > STIRS * rest).any() else self._still + 1
        if power.all():  # A dead microphone says nothing of the room.
            self._rest = np.minimum(rest * CREEP, 0.7 * rest + 0.3 * power)
        self._missed.append(samples)
        if self._still > STILL_STEPS:
            return []
        return [self._missed.popleft() for _ in range(len(self._missed))]

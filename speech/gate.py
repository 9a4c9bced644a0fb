"""Tells, as the sound comes in, a talker at the table from the babble of the room."""

import numpy as np

from speech.audio import FRAME, RATE, WINDOW, Audio, log_mel
from speech.networks import FOLDER, network

WEIGHTS = FOLDER / "gate.onnx"
ROW_FRAMES = 3
ROW_S = ROW_FRAMES * FRAME / RATE
LATE_ROWS = 3  # Each row is judged at once, and again, better, this much later.


class Gate:
    def __init__(self) -> None:
        self._network = network(WEIGHTS)
        carried = self._network.get_inputs()[1:]
        self._state = {one.name: np.zeros(one.shape, np.float32) for one in carried}
        self._tail: Audio | None = None

    def step(self, samples: Audio) -> Audio:
        """For each of two rows, the log odds that someone speaks now, and spoke LATE_ROWS ago."""
        tail = samples[: WINDOW - FRAME][::-1] if self._tail is None else self._tail
        sound = np.concatenate([tail, samples])
        self._tail = sound[-len(tail) :]
        odds, *state = self._network.run(None, {"mel": log_mel(sound)[None], **self._state})
        self._state = dict(zip(self._state, state, strict=True))
        return np.asarray(odds[0])

    def twin(self) -> "Gate":
        """For a new stream: it knows how loud the room and its talkers have been."""
        twin = Gate()
        twin._state = self._state | {"memory": twin._state["memory"]}
        return twin

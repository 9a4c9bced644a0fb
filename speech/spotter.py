"""The second opinion: our own network, which spots the table's words in children and in noise."""

from dataclasses import dataclass

import numpy as np

from speech.audio import FRAME, RATE, WINDOW, Audio, log_mel
from speech.networks import FOLDER, network
from speech.pieces import BLANK

WEIGHTS = FOLDER / "spotter.onnx.xz"
ROW_FRAMES = 4
ROW_S = ROW_FRAMES * FRAME / RATE
LONGEST_FRAMES = 680  # That it was trained on.


@dataclass(frozen=True, slots=True)
class Spotted:
    rows: Audio  # The probability of each piece, in each row.
    sounds: Audio  # The same for the sounds of English.
    overlap: float  # The log odds that two spoke at once.

    @property
    def last_sound_s(self) -> float:
        return ROW_S * float(np.flatnonzero(self.sounds[:, BLANK] < 0.5).max(initial=0))


def load() -> None:
    """It takes seconds on a Pi, which the first call of a game must not wait for."""
    network(WEIGHTS)


def spot(samples: Audio) -> Spotted:
    mel = log_mel(np.pad(samples, (0, WINDOW - FRAME), "reflect"))
    whole = len(mel) // ROW_FRAMES * ROW_FRAMES
    rows, sounds, overlap = network(WEIGHTS).run(None, {"mel": mel[None, :whole]})
    return Spotted(np.exp(rows[0]), np.exp(sounds[0]), float(overlap[0]))

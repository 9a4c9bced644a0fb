"""The referee's signals. Each has a rhythm of its own, so that none is told by colour alone."""

from dataclasses import dataclass
from itertools import zip_longest
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Cue = Literal[
    "ready", "go", "heard", "right", "wrong", "hint", "question", "foul",
    "challenge", "caught", "out", "win", "paused", "help", "fault",
]  # fmt: skip
Part = Literal["green", "yellow", "red", "buzzer"]

TONE_RATE = 22050


@dataclass(frozen=True, slots=True)
class Beat:
    seconds: float
    lamps: tuple[Part, ...] = ()
    hertz: int = 0


@dataclass(frozen=True, slots=True)
class Pattern:
    lamps: tuple[Part, ...]
    rhythm: tuple[float, ...]  # seconds on, off, on...
    tune: tuple[int, ...] = ()  # the buzzer's hertz for each flash
    stays: bool = False  # the lamps repeat, without the buzzer, until the cue is cleared

    def beats(self) -> list[Beat]:
        beats = []
        for on, off, hertz in zip_longest(self.rhythm[::2], self.rhythm[1::2], self.tune):
            beats.append(Beat(on, self.lamps, hertz or 0))
            if off:
                beats.append(Beat(off))
        return beats


ALL: tuple[Part, ...] = ("green", "yellow", "red")

# No lamp flashes more than three times in a second, which is the usual limit for epilepsy.
PATTERNS: dict[Cue, Pattern] = {
    "ready": Pattern(("green",), (0.15, 0.15, 0.15), (1047, 1319)),
    "go": Pattern(("green",), (0.1, 0.1, 0.1, 0.1, 0.4), (1047, 1047, 2093)),
    "heard": Pattern(("yellow",), (0.12,)),
    "right": Pattern(("green",), (0.4,)),
    "wrong": Pattern(("red",), (0.8,), (440,)),
    "hint": Pattern(("red",), (0.4, 0.4, 0.4)),
    "question": Pattern(("yellow",), (0.15, 0.2, 0.7)),
    "foul": Pattern(("yellow", "red"), (0.1, 0.1, 0.1, 0.1, 0.1), (587, 587, 587)),
    "challenge": Pattern(("yellow",), (0.1, 0.1, 0.4, 0.1, 0.1), (1175, 1568, 1175)),
    "caught": Pattern(("red",), (0.5, 0.1, 0.1, 0.1, 0.1), (880, 659, 659)),
    "out": Pattern(("red",), (0.5, 0.15, 0.15), (659, 440)),
    "win": Pattern(ALL, (0.25, 0.1, 0.25, 0.1, 0.25, 0.1, 0.7), (1047, 1319, 1568, 2093)),
    "paused": Pattern(("yellow",), (1.0, 1.0), stays=True),
    "help": Pattern(("green", "yellow"), (60.0,), stays=True),
    "fault": Pattern(("red",), (0.1, 0.2, 0.1, 1.6), (494, 494), stays=True),
}


def tone(cue: Cue, soft: bool = False) -> NDArray[np.float32]:
    """The buzzer's part for a loudspeaker, or a chime if `soft`. Empty for a silent cue."""
    pattern = PATTERNS[cue]
    beats = pattern.beats()[: max(0, 2 * len(pattern.tune) - 1)]
    return np.concatenate([np.zeros(0), *(_note(beat, soft) for beat in beats)]).astype(np.float32)


def sound_length(cue: Cue) -> float:
    """For how many seconds the buzzer or its tone is heard."""
    pattern = PATTERNS[cue]
    return sum(pattern.rhythm[: max(0, 2 * len(pattern.tune) - 1)])


def _note(beat: Beat, soft: bool) -> NDArray[np.float64]:
    time = np.arange(round(beat.seconds * TONE_RATE), dtype=np.float64) / TONE_RATE
    phase = 2 * np.pi * beat.hertz * time
    if soft:
        wave = 0.3 * np.sin(phase) * np.exp(-3 * time / beat.seconds)
    else:
        wave = 0.5 * (np.sin(phase) + np.sin(3 * phase) / 3 + np.sin(5 * phase) / 5)
    fade = np.minimum(1, np.minimum(time, beat.seconds - time) / 0.005)  # or it clicks
    return np.asarray(wave * fade)

"""What cameras and microphones give, whether live or recorded."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

BLOCKS_A_SECOND = 50


@dataclass(frozen=True, slots=True, eq=False)
class Frame:
    at: float
    image_bgr: NDArray[np.uint8]


@dataclass(frozen=True, slots=True, eq=False)
class Samples:
    """A block of sound, shaped [frames, channels]. Sound that was lost is a jump in `at`."""

    at: float
    rate: int
    channels: NDArray[np.float32]

    @property
    def end(self) -> float:
        return self.at + len(self.channels) / self.rate


class Camera(Protocol):
    def frames(self) -> Iterator[Frame]: ...


class Microphone(Protocol):
    def blocks(self) -> Iterator[Samples]: ...

"""What cameras and microphones give, whether live or recorded."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from device.planes import Image as Image
from device.planes import Planes

BLOCKS_A_SECOND = 50


class Frame:
    """A picture, or the way to unpack it. Most frames of a still table are never looked at."""

    def __init__(
        self, at: float, picture: Image | Planes | Callable[[], Image | Planes], jpeg: bytes = b""
    ) -> None:
        self.at, self._picture = at, picture
        self.jpeg = jpeg  # If it came as one.

    @property
    def image_bgr(self) -> Image:
        return self.unpack()[:, :]

    def unpack(self) -> Image | Planes:
        if callable(picture := self._picture):
            self._picture = picture = picture()
        return picture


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

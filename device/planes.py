"""A picture as cameras and JPEG have it, turned to BGR only where somebody looks."""

from dataclasses import dataclass, field

import cv2
import numpy as np
from numpy.typing import NDArray

Image = NDArray[np.uint8]


@dataclass(frozen=True, slots=True, eq=False)
class Planes:
    """Full-range BT.601. The two planes of colour may be coarser than the brightness."""

    y: Image
    u: Image
    v: Image
    _small: dict[tuple[int, int], Image] = field(default_factory=dict)

    @classmethod
    def from_bgr(cls, image: Image) -> "Planes":
        y, v, u = cv2.split(cv2.cvtColor(image, cv2.COLOR_BGR2YCrCb))
        half = (cv2.resize(one, None, fx=0.5, fy=0.5) for one in (u, v))
        y, u, v = (np.asarray(plane, np.uint8) for plane in (y, *half))
        return cls(y, u, v)

    @property
    def shape(self) -> tuple[int, ...]:
        return (*self.y.shape, 3)

    def __getitem__(self, window: tuple[slice, slice]) -> Image:
        """That part, in BGR."""
        y = self.y[window]
        if not y.size:
            return np.zeros((*y.shape, 3), np.uint8)
        coarse, inner, steps = [], [], []
        for cut, fine, size in zip(window, self.y.shape, self.u.shape, strict=True):
            first, last, _ = cut.indices(fine)
            step = round(fine / size)
            low = max(0, first // step - 1)  # With a margin, so that no edge shows.
            coarse.append(slice(low, last // step + 2))
            inner.append(slice(first - step * low, last - step * low))
            steps.append(step)
        u, v = (
            np.asarray(cv2.resize(plane[*coarse], None, fx=steps[1], fy=steps[0]), np.uint8)[*inner]
            for plane in (self.u, self.v)
        )
        return _bgr(y, u, v)

    def shrunk(self, width: int, height: int) -> Image:
        """Kept, so that another thread may make it beforehand."""
        if (width, height) not in self._small:
            planes = (_shrunk(plane, width, height) for plane in (self.y, self.u, self.v))
            self._small[width, height] = _bgr(*planes)
        return self._small[width, height]


def _shrunk(plane: Image, width: int, height: int) -> Image:
    for times in (3, 2, 1):  # Three easy steps cost half as much as a true average.
        if times == 1 or times * width < plane.shape[1]:
            plane = np.asarray(cv2.resize(plane, (times * width, times * height)), np.uint8)
    return plane


def _bgr(y: Image, u: Image, v: Image) -> Image:
    return np.asarray(cv2.cvtColor(cv2.merge((y, v, u)), cv2.COLOR_YCrCb2BGR), np.uint8)

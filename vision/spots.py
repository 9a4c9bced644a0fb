"""Remembers the last few small pictures, and finds in them what may be a die of some colour.

Colour shows a tumbling die even where it touches an arm or a die of another pair.
"""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

Colour = tuple[float, float, float]  # On the axes that `Changes` compares.
SAME_COLOUR = 2.5
_SHADING = 3.0  # How much the colour varies over one die.


@dataclass(eq=False, slots=True)
class Spot:
    place: complex
    fullness: float  # About 1 for a die in plain view.
    claimed: bool = False  # It lies on the trail of a throw that has been told.


class Moment:
    def __init__(
        self, at: float, picture: np.ndarray, changed: np.ndarray, arms: np.ndarray
    ) -> None:
        self.at, self._arms = at, arms
        self._where = np.flatnonzero(changed > 0)
        self._colours = picture.reshape(-1, 3).take(self._where, axis=0)
        self._spots: dict[Colour, list[Spot]] = {}

    def spots(self, colour: Colour, die: float) -> list[Spot]:
        if colour not in self._spots:
            self._spots[colour] = self._search(colour, die)
        return self._spots[colour]

    def from_arms(self, place: complex) -> float:
        """How far a place is from being hidden."""
        height, width = self._arms.shape
        x, y = int(place.real), int(place.imag)
        return float(self._clearance[y, x]) if 0 <= x < width and 0 <= y < height else 0

    @cached_property
    def _clearance(self) -> np.ndarray:
        return cv2.distanceTransform(~self._arms, cv2.DIST_L2, 3)

    def _search(self, colour: Colour, die: float) -> list[Spot]:
        off = (self._colours - np.array(colour, np.float32)) / _SHADING
        likeness = np.exp(-0.5 * np.einsum("ij,ij->i", off, off))
        like = likeness > 0.05
        if like.sum() < 0.1 * die**2:
            return []
        core, ring = (2 * round(share * die) + 1 for share in (0.3, 1.2))
        y, x = np.divmod(self._where[like], len(self._arms[0]))
        top, left = int(y.min()) - core, int(x.min()) - core
        alike = np.zeros((y.max() - top + core, x.max() - left + core), np.float32)
        alike[y - top, x - left] = likeness[like]
        inner = cv2.blur(cv2.blur(alike, (core, core)), (3, 3))
        # A sleeve may have the colour too, but it has it all round.
        heat = inner - 1.3 * cv2.blur(alike, (ring, ring), borderType=cv2.BORDER_CONSTANT)
        peaks = (heat > 0.13) & (heat == cv2.dilate(heat, np.ones((core, core), np.uint8)))
        found = [divmod(index, len(alike[0])) for index in np.flatnonzero(peaks)[:24].tolist()]
        return [
            Spot(complex(left + column + 0.5, top + row + 0.5), float(inner[row, column]) / 0.6)
            for row, column in found
        ]

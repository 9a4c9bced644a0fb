"""Notices what people could change about the camera, for the dice to be read better."""

import statistics
from collections import deque

import numpy as np

from vision.sightings import Die, Hampered
from vision.view import View

DARKEST = 50  # Of 255, for the brightest hundredth: dark felt with pale numerals is fine.
DARK_S = 3  # A camera takes a moment to open up, and a hand may pass over its lens.
LEAST_DIE_PX = {12: 30, 6: 20}
FEWEST_DICE = 4


def is_dark(image_bgr: np.ndarray) -> bool:
    step = max(1, min(image_bgr.shape[:2]) // 90)
    return bool(np.percentile(image_bgr[::step, ::step].max(axis=2), 99) < DARKEST)


class Aim:
    def __init__(self) -> None:
        self._sizes: deque[float] = deque(maxlen=2 * FEWEST_DICE)  # As shares of the least.
        self._looked_at, self._dark_for = -1.0, 0
        self._told: set[str] = set()

    def take(self, die: Die) -> None:
        self._sizes.append(die.size / LEAST_DIE_PX[die.sides])

    def tell(self, at: float, frame: np.ndarray, view: View) -> list[Hampered]:
        if at - self._looked_at < 1:
            return []
        self._looked_at, self._dark_for = at, (self._dark_for + 1) * is_dark(frame)
        rolled = len(self._sizes) >= FEWEST_DICE
        found = {
            Hampered(at, "dark"): self._dark_for > DARK_S,
            Hampered(at, "far"): rolled and statistics.median(self._sizes) < 1,
            Hampered(at, "slant"): view.too_slanted,
        }
        news = [one for one, is_so in found.items() if is_so and one.by not in self._told]
        self._told.update(one.by for one in news)
        return news

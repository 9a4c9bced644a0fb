"""Learns from which direction the camera sees each place on the table.

Far from overhead a side face of a die looks at the camera more squarely than its top does. Every
top face is level, so the faces read so far tell where to look for the next.
"""

from collections import deque

import numpy as np

FEWEST = 8
USUAL_SPREAD = 0.45  # The lean at the rim, between a usual lens's and a wide one's.
PHONE_SPREAD = 0.3
MOST_TILT = 0.74  # The sine of 48 degrees.
_AGREES = 0.2  # About 12 degrees. The faces of a twelve-sided die are 63 degrees apart.


class View:
    """Places and leans are complex: a place from the picture's centre, in half short sides."""

    def __init__(self) -> None:
        self._faces: deque[tuple[complex, complex]] = deque(maxlen=60)
        self._doubts: deque[bool] = deque(maxlen=8)
        self._newest: deque[tuple[complex, complex]] = deque(maxlen=12)  # However unsure.
        self._fit: tuple[complex, float] | None = None

    def at(self, place: complex) -> tuple[float, float] | None:
        """The table's upward normal there, projected on the picture; None until it is known."""
        return _lean(self._fit[0] + self._fit[1] * place) if self._fit else None

    def guess(self, place: complex) -> tuple[float, float]:
        """Straight from above, unless the first dice agree on a slant."""
        if abs(tilt := self.tilt) > 0.35:
            return _lean(tilt + PHONE_SPREAD * place)
        return _lean(USUAL_SPREAD * place / max(1, abs(place)))

    @property
    def tilt(self) -> complex:
        """The lean in the middle of the picture, as far as it is known."""
        if self._fit:
            return self._fit[0]
        tilts = [lean - PHONE_SPREAD * place for place, lean in self._newest]
        groups = ([b for b in tilts if abs(a - b) < _AGREES] for a in tilts)
        best = max(groups, key=len, default=[])
        return sum(best) / len(best) if len(best) > max(1, len(tilts) / 3) else 0j

    @property
    def too_slanted(self) -> bool:
        """Far past the limit, side faces are read, and they agree on no direction at all."""
        if self._fit or len(self._newest) < FEWEST:
            return len(self._newest) >= FEWEST / 2 and abs(self.tilt) > MOST_TILT
        return abs(self.tilt) > MOST_TILT or not _fitted(self._newest, 0.5)

    def learn(self, place: complex, lean: complex, sure: bool) -> None:
        self._newest.append((place, lean))
        self._doubts.append(not sure)
        if self._fit and sum(self._doubts) > 5:
            self.forget()  # So many dice are not cocked: the camera has been moved.
        if sure:
            self._faces.append((place, lean))
            if len(self._faces) >= FEWEST:
                self._fit = _fitted(self._faces, 0.7)

    def forget(self) -> None:
        self._faces.clear()
        self._doubts.clear()
        self._newest.clear()
        self._fit = None


def _lean(lean: complex) -> tuple[float, float]:
    lean /= max(1, abs(lean) / 0.85)
    return lean.real, lean.imag


def _fitted(faces: deque[tuple[complex, complex]], share: float) -> tuple[complex, float] | None:
    """The camera's tilt and the lens's spread, if more than this share of the faces agree."""
    (places, leans), weights = np.array(faces).T, np.ones(len(faces))
    for _ in range(8):
        middle, mean = np.average(places, weights=weights), np.average(leans, weights=weights)
        offsets = places - middle
        along = (weights * (leans - mean) * offsets.conj()).real.sum()
        spread = float(along / ((weights * np.abs(offsets) ** 2).sum() + 0.02))
        misses = np.abs(leans - mean - spread * offsets)
        weights = 1 / (1 + (misses / 0.1) ** 2)
    return (complex(mean - spread * middle), spread) if np.mean(misses < _AGREES) > share else None

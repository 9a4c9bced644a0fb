"""Watches a small copy of the picture for what differs from the still table.

A place is a complex number in the small copy's pixels: x to the right, y down.
"""

from dataclasses import dataclass

import cv2
import numpy as np

SHORT_SIDE = 180
# In logarithms, a change of light adds the same amount everywhere. 12 keeps black from being noisy.
_LOG = np.log(np.arange(256, dtype=np.float32) + 12)
# Brightness and two colour axes, scaled so that a difference of 1 matters. Flicker stays under it.
_AXES = np.array([[1.5, 1.5, 1.5], [0, -7, 7], [7, -3.5, -3.5]], np.float32)
_SHADOW = -2.0  # Darker by less than this, in the same colour, is only a shadow.
_NEAR = np.ones((3, 3), np.uint8)


@dataclass(frozen=True, slots=True)
class Box:
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, place: complex, radius: float) -> "Box":
        x, y = place.real, place.imag
        return cls(x - radius, y - radius, x + radius, y + radius)

    def grown(self, by: float) -> "Box":
        return Box(self.left - by, self.top - by, self.right + by, self.bottom + by)

    def holds(self, place: complex) -> bool:
        return self.left <= place.real <= self.right and self.top <= place.imag <= self.bottom

    def slices(self, scale: float = 1) -> tuple[slice, slice]:
        top, bottom, left, right = (
            max(0, round(edge * scale)) for edge in (self.top, self.bottom, self.left, self.right)
        )
        return slice(top, bottom), slice(left, right)


@dataclass(frozen=True, slots=True)
class Blob:
    """A connected patch that differs from the still table."""

    label: int
    place: complex
    box: Box
    area: int
    at_edge: bool
    still_s: float
    tint: np.ndarray  # How it differs. The place that a die has left has the opposite tint.


class Changes:
    def __init__(self, at: float, frame: np.ndarray) -> None:
        self.at = at
        self._now = shrink(frame)
        self.height, self.width = self._now.shape[:2]
        self._table = self._now.copy()
        # The table without whatever has only come to rest on it, such as an arm or a patch of
        # sunlight, so that no ghost of those stays behind when they go.
        self._beneath = self._now.copy()
        self._moved_at = np.full((self.height, self.width), at, np.float64)
        self._changed = np.zeros((self.height, self.width), np.uint8)
        self.labels: np.ndarray = self._changed
        self.blobs: list[Blob] = []
        self.stirring = 0.0  # The share of the picture that moved since the last frame.

    def look(self, at: float, frame: np.ndarray) -> None:
        before, self._now, self.at = self._now, shrink(frame), at
        step = self._now - before
        moved = _outside(step, _light(step), -1)
        self._moved_at[cv2.dilate(moved, _NEAR) > 0] = at
        self.stirring = cv2.countNonZero(moved) / moved.size

        light = _light(self._now - self._table)
        shift = (*light.tolist(), 0)
        self._table, self._beneath = cv2.add(self._table, shift), cv2.add(self._beneath, shift)
        difference = self._now - self._table
        changed = _outside(difference, np.zeros(3), _SHADOW)
        covered = _outside(self._now - self._beneath, np.zeros(3), _SHADOW)
        cv2.copyTo(self._now, changed & ~covered, self._table)
        # Light that drifts is followed, but not beside a change, whose soft edge would smear in.
        cv2.accumulateWeighted(self._now, self._table, 0.05, ~cv2.dilate(changed, _NEAR))
        cv2.accumulateWeighted(self._now, self._beneath, 0.05, ~cv2.dilate(covered, _NEAR))
        # The median drops the thin lines that a bump leaves along every edge.
        self._changed = cv2.medianBlur(changed & covered, 3)
        self._find_blobs(difference)

    def still_s(self, box: Box) -> float:
        return self.at - float(self._moved_at[box.slices()].max(initial=-np.inf))

    def accept(self, box: Box) -> None:
        """What the box shows now is part of the table."""
        self._table[box.slices()] = self._beneath[box.slices()] = self._now[box.slices()]

    def accept_resting(self, seconds: float, spared: list[Box]) -> list[Box]:
        """Stop seeing as a change whatever has rested so long, and tell where that was."""
        resting = self._changed.copy()
        resting[self._moved_at > self.at - seconds] = 0
        for box in spared:
            resting[box.slices()] = 0
        cv2.copyTo(self._now, resting, self._table)
        stats = cv2.connectedComponentsWithStats(resting)[2][1:].tolist()
        return [Box(x, y, x + w, y + h) for x, y, w, h, area in stats if area >= 20]

    def _find_blobs(self, difference: np.ndarray) -> None:
        _, self.labels, stats, centres = cv2.connectedComponentsWithStats(self._changed)
        self.blobs = []
        for label, (x, y, w, h, area) in enumerate(stats.tolist()):
            if label == 0 or area < 10:
                continue
            box = Box(x, y, x + w, y + h)
            inside = self.labels[box.slices()] == label
            last = float(self._moved_at[box.slices()][inside].max())
            tint = cv2.mean(difference[box.slices()], inside.view(np.uint8))[:3]
            at_edge = x == 0 or y == 0 or x + w == self.width or y + h == self.height
            place = complex(*centres[label]) + 0.5 + 0.5j
            still_s = self.at - last
            self.blobs.append(Blob(label, place, box, area, at_edge, still_s, np.array(tint)))


def shrink(frame: np.ndarray) -> np.ndarray:
    scale = SHORT_SIDE / min(frame.shape[:2])
    width, height = round(frame.shape[1] * scale), round(frame.shape[0] * scale)
    # Averaging every pixel would cost more than all the rest of the watching.
    double = cv2.resize(frame, (2 * width, 2 * height), interpolation=cv2.INTER_LINEAR)
    small = cv2.resize(double, (width, height), interpolation=cv2.INTER_AREA)
    return cv2.transform(cv2.LUT(small, _LOG), _AXES)


def _light(difference: np.ndarray) -> np.ndarray:
    """The part of a difference that the whole picture shares."""
    return np.asarray(np.median(difference[4::9, 4::9].reshape(-1, 3), axis=0))


def _outside(difference: np.ndarray, light: np.ndarray, darker: float) -> np.ndarray:
    low, high = light + np.array([darker, -1, -1]), light + 1.0
    return ~cv2.inRange(difference, low, high)

"""Watches a small copy of the picture for what differs from the still table.

A place is a complex number in the small copy's pixels: x to the right, y down.
"""

from dataclasses import dataclass

import cv2
import numpy as np

SHORT_SIDE = 180
# Brightness and two colour axes, scaled so that a difference of 1 matters. Flicker stays under it.
_AXES = np.array([[1.8, 1.8, 1.8], [0, -12, 12], [11, -5.5, -5.5]], np.float32)
_BLACK = 20  # Added before the logarithm, which would make black noisy.
_SHADOW = -2.2  # Darker by less than this, in the same colour, is only a shadow.
_FOR_GOOD_S = 8  # What has rested so long, and is no piece, is taken for the table itself.
_BUMP = 6  # The most pixels by which a bumped camera is followed.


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

    def meets(self, other: "Box") -> bool:
        across = self.left < other.right and other.left < self.right
        return across and self.top < other.bottom and other.top < self.bottom

    def __or__(self, other: "Box") -> "Box":
        corner = min(self.left, other.left), min(self.top, other.top)
        return Box(*corner, max(self.right, other.right), max(self.bottom, other.bottom))

    @property
    def middle(self) -> complex:
        return complex(self.left + self.right, self.top + self.bottom) / 2

    @property
    def span(self) -> float:
        return max(self.right - self.left, self.bottom - self.top)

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
        self.at = self.began = at
        small = shrink(frame)
        self._light, self._gain = _samples(small), np.ones(3)
        self._now = self._lit(small)
        self.height, self.width = self._now.shape[:2]
        self.whole = Box(0, 0, self.width, self.height)
        self.frame, self._bump = frame, 0j
        self._window = cv2.createHanningWindow((self.width, self.height), cv2.CV_32F)
        self._table = self._now.copy()
        # The table without what has come to rest on it, such as a die, an arm or a patch of
        # sunlight, so that no ghost of those stays behind when they go.
        self._beneath = self._now.copy()
        # Each pixel as it has been since it last moved. Against this, a slow fade is not stillness.
        self._anchor = self._now.copy()
        self._step = np.zeros_like(self._now[::2, ::2])
        self._moved_at = np.full((self.height, self.width), at, np.float64)
        self._unread = np.zeros((self.height, self.width), np.uint8)
        self._changed = np.zeros((self.height, self.width), np.uint8)
        self.labels: np.ndarray = self._changed
        self.blobs: list[Blob] = []
        self.travelling = False  # Whether things are moving about, rather than fading in place.

    def look(self, at: float, frame: np.ndarray) -> None:
        before, self.at = self._now, at
        self._steady(frame)
        self._find_motion(before)
        difference = self._now - self._table
        changed = _outside(difference, _SHADOW)
        covered = _outside(self._now - self._beneath, _SHADOW)
        cv2.copyTo(self._now, changed & ~covered, self._table)
        # Light that drifts is followed, but not beside a change, whose soft edge would smear in.
        cv2.accumulateWeighted(self._now, self._table, 0.05, ~_near(changed))
        cv2.accumulateWeighted(self._now, self._beneath, 0.05, ~_near(covered))
        # The median drops the thin lines that a bump leaves along every edge.
        self._changed = cv2.medianBlur(changed & covered, 3)
        self._find_blobs(difference)

    def still_s(self, box: Box) -> float:
        return self.at - float(self._moved_at[box.slices()].max(initial=-np.inf))

    def area(self, box: Box) -> int:
        """How many pixels in the box differ from the still table."""
        return int(np.count_nonzero(self._changed[box.slices()]))

    def unread(self, blob: Blob) -> bool:
        window = blob.box.slices()
        return bool(self._unread[window][self.labels[window] == blob.label].any())

    def mark_read(self, box: Box) -> None:
        window = box.slices()
        self._unread[window][self._moved_at[window] < self.at] = 0

    def accept(self, box: Box) -> None:
        """What the box shows now lies on the table."""
        self._table[box.slices()] = self._now[box.slices()]

    def forget_beneath(self, box: Box) -> None:
        """A piece has lain here from the start, so the table under it has never been seen."""
        self._beneath[box.slices()] = 99

    def accept_resting(self, seconds: float, spared: list[Box]) -> list[Box]:
        """Stop seeing as a change whatever has rested so long, and tell where that was."""
        resting = self._changed.copy()
        resting[self._moved_at > self.at - seconds] = 0
        old = (self._moved_at < self.at - _FOR_GOOD_S).view(np.uint8)
        for box in spared:
            resting[box.slices()] = old[box.slices()] = 0
        cv2.copyTo(self._now, resting, self._table)
        cv2.copyTo(self._table, old, self._beneath)
        stats = cv2.connectedComponentsWithStats(resting)[2][1:].tolist()
        return [Box(x, y, x + w, y + h) for x, y, w, h, area in stats if area >= 20]

    def _steady(self, frame: np.ndarray) -> None:
        """Take in the frame, shifted back by as much as the camera has been bumped."""
        self.frame = _shifted(frame, self._bump)
        small = shrink(self.frame)
        self._follow_light(_samples(small))
        self._now = self._lit(small)
        table, now = (cv2.extractChannel(picture, 0) for picture in (self._table, self._now))
        # A quarter of the pixels, at a quarter of the cost, tell whether to look closely.
        rough = cv2.phaseCorrelate(cv2.pyrDown(table), cv2.pyrDown(now), self._window[::2, ::2])[0]
        if abs(complex(*rough)) < 0.05:
            return
        (x, y), strength = cv2.phaseCorrelate(table, now, self._window)
        scale = frame.shape[0] / self.height
        bump = complex(np.round(self._bump + complex(x, y) * scale))
        if strength > 0.3 and abs(complex(x, y)) > 0.2 and abs(bump) < _BUMP * scale:
            self._bump, self.frame = bump, _shifted(frame, bump)
            self._now = self._lit(shrink(self.frame))

    def _follow_light(self, samples: np.ndarray) -> None:
        ratios = self._light / samples
        gain = np.median(ratios, axis=0)
        if np.mean(np.abs(ratios / gain - 1).max(axis=1) < 0.2) > 0.4:
            self._gain = gain.clip(0.4, 2.5)
            # Arms come and go too fast to count for much.
            self._light *= (samples * self._gain / self._light).clip(0.9, 1.1) ** 0.03
        else:  # Another picture altogether.
            self._light += 0.2 * (samples * self._gain - self._light)

    def _lit(self, small: np.ndarray) -> np.ndarray:
        """Brightness and colour, as they would be in the light of the first frame."""
        levels = np.log((np.arange(256)[:, None, None] + 2) * self._gain + _BLACK)
        return cv2.transform(cv2.LUT(small, levels.astype(np.float32)), _AXES)

    def _find_motion(self, before: np.ndarray) -> None:
        moved = _outside(self._now - self._anchor, -1)
        moved &= (cv2.blur(moved, (3, 3)) > 70) * np.uint8(255)  # Specks are noise.
        near = _near(moved)
        cv2.accumulateWeighted(self._now, self._anchor, 0.15)
        cv2.copyTo(self._now, near, self._anchor)
        self._moved_at[near > 0] = self.at
        self._unread |= near
        # In a fade each step repeats the one before. A thing that travels changes other pixels.
        last, self._step = self._step, self._now[::2, ::2] - before[::2, ::2]
        where = np.nonzero(moved[::2, ::2])
        step, last = self._step[where].ravel(), last[where].ravel()
        alike = float(step @ last) / (float(np.linalg.norm(step) * np.linalg.norm(last)) + 1e-6)
        self.travelling = len(where[0]) >= 8 and alike < 0.5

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
    # Three easy steps cost half as much as a true average.
    for times in (3, 2, 1):
        frame = cv2.resize(frame, (times * width, times * height), interpolation=cv2.INTER_LINEAR)
    return frame


def _shifted(frame: np.ndarray, by: complex) -> np.ndarray:
    if not by:
        return frame
    x, y, (height, width) = int(by.real), int(by.imag), frame.shape[:2]
    kept = frame[max(y, 0) : height + min(y, 0), max(x, 0) : width + min(x, 0)]
    top, bottom, left, right = (max(n, 0) for n in (-y, y, -x, x))
    return cv2.copyMakeBorder(kept, top, bottom, left, right, cv2.BORDER_REPLICATE)


def _near(mask: np.ndarray) -> np.ndarray:
    return cv2.dilate(mask, np.ones((3, 3), np.uint8))


def _samples(small: np.ndarray) -> np.ndarray:
    return np.asarray(small[4::9, 4::9].reshape(-1, 3) + 2.0)


def _outside(difference: np.ndarray, darker: float) -> np.ndarray:
    return cv2.bitwise_not(cv2.inRange(difference, np.array([darker, -1.0, -1.0]), np.ones(3)))

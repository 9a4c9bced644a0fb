"""Watches a small copy of the picture for what differs from the still table.

A place is a complex number in the small copy's pixels: x to the right, y down.
"""

from dataclasses import dataclass
from typing import Protocol

import cv2
import numpy as np

SHORT_SIDE = 180
USUAL_DIE = 0.047 * SHORT_SIDE  # In a tray 45 cm across.
# Brightness and two colour axes, scaled so that a difference of 1 matters. Flicker stays under it.
_AXES = np.array([[1.8, 1.8, 1.8], [0, -12, 12], [11, -5.5, -5.5]], np.float32)
_FLOOR = 5  # Below this level there is only noise, which dim light does not dim.
_BLACK = 20  # Added before the logarithm, which would make black noisy.
_SHADOW = -2.2  # Darker by less than this, in the same colour, is only a shadow.
_FOR_GOOD_S = 8  # What has rested so long, and is no piece, is taken for the table itself.
_SLIP = 0.3  # An edge may be this many pixels out of place, and have neither changed nor moved.
_STEP = 6  # What `_steps` gives for a slope of 1 a pixel.
_JOLT = 3  # A larger shift between two frames must show all over the picture.
_BUMP = 40  # The most pixels by which a camera is followed.


class Packed(Protocol):
    """A picture that is costly to have whole in BGR. Cutting it gives that part."""

    @property
    def shape(self) -> tuple[int, ...]: ...
    def __getitem__(self, window: tuple[slice, slice]) -> np.ndarray: ...
    def shrunk(self, width: int, height: int) -> np.ndarray: ...


Frame = np.ndarray | Packed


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

    def moved(self, by: complex) -> "Box":
        x, y = by.real, by.imag
        return Box(self.left + x, self.top + y, self.right + x, self.bottom + y)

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


class Changes:
    def __init__(self, at: float, frame: Frame) -> None:
        self.at = self.began = at
        self.small = small = shrink(frame)
        self._light, self._gain = _samples(small), np.ones(3)
        self.now = self._lit(small)
        self.height, self.width = self.now.shape[:2]
        self.whole = Box(0, 0, self.width, self.height)
        self.frame, self.bump = frame, 0j  # In the frame, all lies so far from its place.
        # The top of an upright picture shows the people across the table, who never keep still.
        self._top = top = max(0, self.height - round(1.15 * self.width))
        window = cv2.createHanningWindow((self.width, self.height - top), cv2.CV_32F)
        self._window = np.pad(window, ((top, 0), (0, 0)))
        self._table = self.now.copy()
        # The table without what has come to rest on it, such as a die, an arm or a patch of
        # sunlight, so that no ghost of those stays behind when they go.
        self._beneath = self.now.copy()
        self._study_edges()
        # Each pixel as it has been since it last moved. Against this, a slow fade is not stillness.
        self._anchor = self.now.copy()
        self._before, self._scratch = self.now, np.zeros_like(self.now)
        self._moved_at = np.full((self.height, self.width), at, np.float64)
        self._unread = np.zeros((self.height, self.width), np.uint8)
        self.changed = np.zeros((self.height, self.width), np.uint8)
        self._bare_at = self._moved_at.copy()  # When each pixel last showed the still table.
        self._unsteady = 0.0  # The share of the last frames in which the camera has moved.
        self.labels: np.ndarray = self.changed
        self.blobs: list[Blob] = []
        self.travelling = False  # Whether things are moving about, rather than fading in place.

    def look(self, at: float, frame: Frame) -> None:
        before, self.at = self.now, at
        self.frame = frame
        self.small = shrink(frame)
        self._steady(self.small)
        self._find_motion(before)
        changed, covered = self._differs_from(self._table), self._differs_from(self._beneath)
        cv2.copyTo(self.now, changed & ~covered, self._table)
        # Light that drifts is followed, but not beside a change, whose soft edge would smear in.
        cv2.accumulateWeighted(self.now, self._table, 0.05, ~_near(changed))
        cv2.accumulateWeighted(self.now, self._beneath, 0.05, ~_near(covered))
        # The median drops the thin lines that a bump leaves along every edge.
        self.changed = cv2.medianBlur(changed & covered, 3)
        np.copyto(self._bare_at, at, where=self.changed == 0)
        self._find_blobs()

    @property
    def trembling(self) -> bool:
        return self._unsteady > 0.4

    def stirs(self, frame: Frame) -> bool:
        """Whether anything has moved by the time of this frame, which is not taken in."""
        return bool(self._moved(self._lit(self._in_place(shrink(frame)))).any())

    def still_s(self, box: Box) -> float:
        return self.at - float(self._moved_at[box.slices()].max(initial=-np.inf))

    def restless(self, seconds: float) -> np.ndarray:
        """What differs from the still table, and has moved within so many seconds."""
        return np.asarray(self.changed * (self._moved_at > self.at - seconds))

    def area(self, box: Box) -> int:
        """How many pixels in the box differ from the still table."""
        return int(np.count_nonzero(self.changed[box.slices()]))

    def colour(self, box: Box) -> tuple[float, float, float]:
        brightness, red, blue = cv2.mean(self.now[box.slices()])[:3]
        return brightness, red, blue

    def is_bare(self, box: Box) -> bool:
        """Whether the box shows the table itself, with nothing on it."""
        window = box.slices()
        difference = self.now[window] - self._beneath[window]
        return bool(difference.size and np.mean(_outside(difference, -1) > 0) < 0.2)

    def unread(self, blob: Blob) -> bool:
        window = blob.box.slices()
        return bool(self._unread[window][self.labels[window] == blob.label].any())

    def lingers(self, blob: Blob, seconds: float) -> bool:
        """Whether it has stayed in one place for longer than this, and yet is not still."""
        window = blob.box.slices()
        old = self._bare_at[window][self.labels[window] == blob.label] < self.at - seconds - 0.1
        return blob.still_s < 0.2 and bool(2 * np.count_nonzero(old) > len(old))

    def under_arm(self, box: Box) -> bool:
        """Whether something that reaches in from the edge of the picture covers the box."""
        labels = self.labels[box.slices()]
        arms = [blob.label for blob in self.blobs if blob.at_edge]
        return bool(labels.size and np.isin(labels, arms).mean() > 0.3)

    def mark_read(self, box: Box) -> None:
        window = box.slices()
        self._unread[window][self._moved_at[window] < self.at] = 0

    def accept(self, box: Box) -> None:
        """What the box shows now lies on the table."""
        self._table[box.slices()] = self.now[box.slices()]

    def forget_beneath(self, box: Box) -> None:
        """A piece has lain here from the start, so the table under it has never been seen."""
        self._beneath[box.slices()] = 99

    def accept_resting(self, seconds: float, spared: list[Box]) -> list[Box]:
        """Stop seeing as a change whatever has rested so long, and tell where that was."""
        resting = self.changed.copy()
        resting[self._moved_at > self.at - seconds] = 0
        old = (self._moved_at < self.at - _FOR_GOOD_S).view(np.uint8)
        for box in spared:
            resting[box.slices()] = old[box.slices()] = 0
        cv2.copyTo(self.now, resting, self._table)
        cv2.copyTo(self._table, old, self._beneath)
        stats = patches(resting)[2][1:].tolist()
        return [Box(x, y, x + w, y + h) for x, y, w, h, area in stats if area >= 20]

    def _differs_from(self, picture: np.ndarray) -> np.ndarray:
        np.subtract(self.now, picture, out=self._scratch)
        self._scratch *= self._strictness
        return _outside(self._scratch, _SHADOW)

    def _steady(self, small: np.ndarray) -> None:
        """Take in the picture, shifted back by as much as the camera has been bumped."""
        steadied = self._in_place(small)
        self._follow_light(_samples(steadied))
        self.now = self._lit(steadied)
        if self.at - self._studied_at > 1:
            self._study_edges()
        # The table's sharpest edges tell a shift of under a pixel, and that there is a larger one.
        off = self._table.ravel()[self._edges] - self.now.ravel()[self._edges]
        slight = np.abs(off) < np.abs(self._edge_slopes).sum(axis=1) / 2 + 0.2
        slopes = self._edge_slopes[slight]
        # The added term holds the answer near nothing on a table that has no edges.
        shift = complex(*np.linalg.solve(slopes.T @ slopes + 20 * np.eye(2), off[slight] @ slopes))
        if abs(shift) > 0.25 or slight.mean() < 0.6:
            table, now = (cv2.extractChannel(picture, 0) for picture in (self._table, self.now))
            (x, y), strength = cv2.phaseCorrelate(table, now, self._window)
            shift = complex(x, y) if strength > 0.3 and abs(complex(x, y)) > 0.2 else 0
            if abs(shift) > _JOLT and not self._edges_all_over:
                shift = 0  # On a plain table, that is a piece being moved.
        self._unsteady += 0.2 * ((abs(shift) > 0.2) - self._unsteady)
        if abs(shift) > 0.05 and abs(self.bump + shift) < _BUMP:
            self.bump += shift
            if abs(shift) > _SLIP / 3:
                self.now = self._lit(self._in_place(small))

    def _study_edges(self) -> None:
        self._studied_at = self.at
        table = cv2.extractChannel(self._table, 0)
        x, y = (cv2.Sobel(table, -1, n, 1 - n, scale=1 / 8).ravel() for n in (1, 0))
        first = self._top * self.width
        sharpest = first + np.argpartition((x * x + y * y)[first:], -1000)[-1000:]
        self._edges, self._edge_slopes = 3 * sharpest, np.c_[x[sharpest], y[sharpest]]
        places = np.divmod(sharpest, self.width)
        spread = np.cov(places, aweights=np.abs(self._edge_slopes).sum(axis=1) + 1e-6).trace()
        self._edges_all_over = bool(spread > (SHORT_SIDE / 4) ** 2)
        # Only the bare table's edges count, or a die could hide where one has lain.
        slopes = _steps(self._beneath).astype(np.float32) / _STEP
        self._strictness = 1 / np.maximum(1, 0.6 + _SLIP * slopes)

    def _in_place(self, small: np.ndarray) -> np.ndarray:
        if not self.bump:
            return small
        back = np.array([[1, 0, -self.bump.real], [0, 1, -self.bump.imag]])
        return cv2.warpAffine(small, back, small.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)

    def _follow_light(self, samples: np.ndarray) -> None:
        ratios = self._light / samples
        # A deep colour has next to nothing in some channel, in any light.
        telling = self._light >= np.minimum(30, self._light.max(axis=0) / 2)
        ranked = [np.sort(ratios[telling[:, n], n]) for n in range(3)]
        gain = np.array([channel[len(channel) // 2] for channel in ranked])
        fits = np.abs(samples * gain - self._light) < 0.2 * self._light + 4
        if fits.all(axis=1).mean() > 0.4:
            self._gain = gain.clip(0.4, 2.5)
            # Arms come and go too fast to count for much.
            self._light *= (samples * self._gain / self._light).clip(0.9, 1.1) ** 0.03
        else:  # Another picture altogether.
            self._light += 0.2 * (samples * self._gain - self._light)

    def _lit(self, small: np.ndarray) -> np.ndarray:
        """Brightness and colour, as they would be in the light of the first frame."""
        levels = np.log(np.maximum(np.arange(256)[:, None, None] * self._gain, _FLOOR) + _BLACK)
        return cv2.transform(cv2.LUT(small, levels.astype(np.float32)), _AXES)

    def _moved(self, now: np.ndarray) -> np.ndarray:
        unit = _STEP / _SLIP  # So that a step is as much as its edge's slip would explain.
        off = cv2.convertScaleAbs(np.subtract(now, self._anchor, out=self._scratch), alpha=unit)
        moved = _outside(cv2.subtract(off, _steps(now)), 0, unit)
        return np.asarray(moved * (cv2.blur(moved, (3, 3)) > 70))  # No specks.

    def _find_motion(self, before: np.ndarray) -> None:
        moved = self._moved(self.now)
        near = _near(moved)
        cv2.accumulateWeighted(self.now, self._anchor, 0.15)
        cv2.copyTo(self.now, near, self._anchor)
        np.copyto(self._moved_at, self.at, where=near > 0)
        self._unread |= near
        # In a fade each step repeats the one before. A thing that travels changes other pixels.
        where, pictures, self._before = (
            np.flatnonzero(moved > 0),
            (self.now, before, self._before),
            before,
        )
        now, then, earlier = (one.reshape(-1, 3).take(where, axis=0).ravel() for one in pictures)
        step, last = now - then, then - earlier
        alike = float(step @ last) / (float(np.linalg.norm(step) * np.linalg.norm(last)) + 1e-6)
        self.travelling = len(where) >= 32 and alike < 0.5

    def _find_blobs(self) -> None:
        _, self.labels, stats, centres = patches(self.changed)
        self.blobs = []
        for label, (x, y, w, h, area) in enumerate(stats.tolist()):
            if label == 0 or area < 10:
                continue
            box = Box(x, y, x + w, y + h)
            inside = self.labels[box.slices()] == label
            last = float(self._moved_at[box.slices()][inside].max())
            at_edge = x == 0 or y == 0 or x + w == self.width or y + h == self.height
            place = complex(*centres[label]) + 0.5 + 0.5j
            still_s = self.at - last
            self.blobs.append(Blob(label, place, box, area, at_edge, still_s))


def merged(boxes: list[Box]) -> list[Box]:
    apart: list[Box] = []
    for box in boxes:
        while other := next((other for other in apart if other.meets(box)), None):
            apart.remove(other)
            box |= other
        apart.append(box)
    return apart


def shrink(frame: Frame) -> np.ndarray:
    scale = SHORT_SIDE / min(frame.shape[:2])
    width, height = round(frame.shape[1] * scale), round(frame.shape[0] * scale)
    if not isinstance(frame, np.ndarray):
        return frame.shrunk(width, height)
    # Three easy steps cost half as much as a true average.
    for times in (3, 2, 1):
        frame = cv2.resize(frame, (times * width, times * height), interpolation=cv2.INTER_LINEAR)
    return frame


def patches(mask: np.ndarray) -> tuple[int, np.ndarray, np.ndarray, np.ndarray]:
    return cv2.connectedComponentsWithStatsWithAlgorithm(mask, 8, cv2.CV_16U, cv2.CCL_BBDT)


def _steps(picture: np.ndarray) -> np.ndarray:
    """How steep the picture is, in bytes, which are ten times as fast."""
    levels = cv2.convertScaleAbs(picture, alpha=_STEP / 2, beta=128)
    return cv2.morphologyEx(levels, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))


def _near(mask: np.ndarray) -> np.ndarray:
    return cv2.dilate(mask, np.ones((3, 3), np.uint8))


def _samples(small: np.ndarray) -> np.ndarray:
    return np.asarray(small[4::9, 4::9].reshape(-1, 3) + 0.5)


def _outside(difference: np.ndarray, darker: float, most: float = 1) -> np.ndarray:
    least = np.array([darker, -most, -most], float)
    return cv2.bitwise_not(cv2.inRange(difference, least, np.full(3, most, float)))

"""Follows arms in the small picture, to tell from which side things came."""

import cmath
import math
from collections import deque
from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision.changes import SHORT_SIDE, Blob, Box, Changes, patches

MEMORY_S = 2.5
HALF = SHORT_SIDE / 2
_THROWS_AT = 0.75  # How far out from the centre a throwing hand usually is.
_FAR_OFF = 4.0  # A hand that misses a piece by so much has not touched it.
_SEAM = np.ones((5, 5), np.uint8)
_RAYS = np.exp(1j * np.radians(np.arange(0, 360, 3)))[:, None] * np.arange(2, 330, 3)


def apart(first: float, second: float) -> float:
    """Degrees between two bearings."""
    return abs((first - second + 180) % 360 - 180)


def may_agree(first: float | None, second: float | None) -> bool:
    return first is None or second is None or apart(first, second) < 25


@dataclass(frozen=True, slots=True, eq=False)
class Pose:
    """An arm in one frame. Here alone, places count from the picture's centre."""

    at: float
    root: complex  # Where the arm enters the picture.
    tip: complex
    tangled: bool  # It touches another arm, along which its tip may be found too far.
    on_piece: bool = False

    @property
    def length(self) -> float:
        return abs(self.tip - self.root)

    @property
    def palm(self) -> complex:
        return self.tip + (self.root - self.tip) * min(0.7, 0.3 * HALF / self.length)

    @property
    def out(self) -> float:
        """How far the palm is on its own side of the centre, where 1 is the tray's rim."""
        return (self.palm * self.root.conjugate()).real / abs(self.root) / HALF

    @property
    def lets_go_at(self) -> complex:
        """If its own hand cannot be told from the other arm, near its side of the tray."""
        if self.tangled and self.out < _THROWS_AT:
            return self.root / abs(self.root) * _THROWS_AT * HALF
        return self.palm

    def behind(self, distance: float) -> complex:
        # A stub of an arm says little about its direction.
        return self.root + (self.root - self.tip) * min(
            distance / self.length, 1.5 * self.length / HALF
        )

    def miss(self, place: complex) -> float:
        """How far the arm is from a place, and its hand too."""
        share = ((place - self.root) / (self.tip - self.root)).real
        beside = abs(place - self.root - min(1, max(0, share)) * (self.tip - self.root))
        return beside + min(abs(self.palm - place), 0.45 * HALF)


@dataclass(eq=False)
class Arm:
    poses: deque[Pose]
    travelled: bool = False  # A lamp's glow may have the shape of an arm, but it never travels.
    threw: Pose | None = None

    def side(self, near: bool = False) -> float:
        """Where its player sits, by the line of the arm. A throwing hand stays `near` its seat."""
        behind = 0.1 if near else 0.9
        places = np.array([pose.behind(behind * HALF) for pose in self.poses])
        weights = np.array([min(pose.length, 0.8 * HALF) ** 2 for pose in self.poses])
        # Where arms cross, some poses are far off.
        weights *= [0.1 if pose.tangled else 1 for pose in self.poses]
        spans = np.abs(np.angle(places[:, None] / places))
        weights *= spans[(spans @ weights).argmin()] < 0.2
        return _bearing(complex(weights @ places))

    def not_throwing(self, pose: Pose) -> float:
        """How unlike a throw's this pose is. A hand lets go at its farthest, and draws back."""
        around = [other for other in self.poses if -0.35 < other.at - pose.at < 0.45] or [pose]
        plain = [other for other in around if not other.tangled]
        short = max([pose.length, *(other.length for other in plain)]) - pose.length
        lingers = around[-1].at > pose.at + 0.35 and around[-1].length > 0.8 * pose.length
        busy = any(other.on_piece for other in plain if abs(other.at - pose.at) < 0.15)
        out = min((other.out for other in plain if abs(other.at - pose.at) < 0.3), default=1)
        return (
            min(1, short / HALF * 2)
            + 2 * lingers
            + 1.5 * busy
            + min(8, 10 * max(0, 0.45 - out))
            + pose.tangled * (1 + (pose.out < 0.4))
            + (twice(pose, self.threw) if self.threw else 0)
        )


def twice(first: Pose, second: Pose) -> float:
    """The cost of one hand's throwing in both these poses."""
    return 8 * (abs(first.at - second.at) < 0.5)


class Hands:
    def __init__(self, changes: Changes) -> None:
        self._changes = changes
        self.centre = complex(changes.width, changes.height) / 2
        self._arms: list[Arm] = []
        self._mask = np.zeros((changes.height, changes.width), np.uint8)
        self.hidden = self._mask.copy()  # Where a tumbling die would not be seen apart.
        pixels = np.arange(self._mask.size).reshape(self._mask.shape)[1:-1, 1:-1]
        self._rim = np.r_[pixels[0], pixels[:, -1], pixels[-1, ::-1], pixels[::-1, 0]]
        self.die = 1.0
        self._strokes = 0  # Frames in a row in which something has travelled.
        self._played_at = -math.inf
        self.loose: list[Blob] = []  # Blobs no larger than a few dice.
        self.large: list[Blob] = []

    @property
    def playing(self) -> bool:
        """Whether this is play at a table. In a slide show, things only come and go."""
        return self._changes.at - self._played_at < 120

    def follow(self, die: float, pieces: list[complex]) -> None:
        """Take in the newest frame, in which a die would be so many pixels across."""
        changes, self.die = self._changes, die
        self._strokes = self._strokes + 1 if changes.travelling else 0
        if self._strokes >= 4:
            self._played_at = changes.at
        self.loose, self.large = [], []
        self.hidden, self._mask = np.zeros_like(self._mask), np.zeros_like(self._mask)
        for blob in changes.blobs:
            if blob.area < (2.5 if blob.at_edge else 6) * die**2:
                self.loose.append(blob)
                continue
            self.large.append(blob)
            inside = changes.labels[blob.box.slices()] == blob.label
            self.hidden[blob.box.slices()][inside] = 255
            lies = not blob.at_edge and blob.still_s > 0.1  # Tiles, perhaps.
            if (self.playing or self._strokes) and not lies and blob.area < 0.6 * self._mask.size:
                self._mask[blob.box.slices()][inside] = 255
        if self._mask.any():
            self._find_arms(pieces)
        self._arms = [arm for arm in self._arms if arm.poses[-1].at > changes.at - MEMORY_S]

    def cover(self, box: Box) -> bool:
        return bool(self._mask[box.slices()].any())

    def bearing(self, place: complex) -> float:
        return _bearing(place - self.centre)

    def reach(self, place: complex) -> float:
        return abs(place - self.centre) / HALF

    def side_over(self, places: list[complex], since: float) -> float | None:
        """The side of the arm that has been over some places; of several, the nearest hand."""
        misses = []
        for arm in self._real_arms():
            if poses := [pose for pose in arm.poses if pose.at >= since]:
                miss = sum(min(pose.miss(at - self.centre) for pose in poses) for at in places)
                misses.append((miss / len(places) / (0.2 * HALF), arm.side()))
        least, side = min(misses, default=(_FAR_OFF, 0))
        rivals = [miss for miss, other in misses if apart(other, side) > 25]
        return side if min([_FAR_OFF, *rivals]) - least > 0.3 else None

    def thrower(self) -> float | None:
        """The side of the hand that looks most as if it has just thrown."""
        poses = [(arm, pose) for arm in self._real_arms() for pose in arm.poses]
        fresh = [(arm, pose) for arm, pose in poses if 0.1 < self._changes.at - pose.at < 0.5]
        best = min(fresh, key=lambda option: option[0].not_throwing(option[1]), default=None)
        return best[0].side(near=True) if best else None

    def poses_at(self, at: float) -> list[tuple[Arm, Pose]]:
        return [(arm, pose) for arm in self._real_arms() for pose in arm.poses if pose.at == at]

    def _real_arms(self) -> list[Arm]:
        return [arm for arm in self._arms if arm.travelled and self.playing]

    def _find_arms(self, pieces: list[complex]) -> None:
        # An arm falls apart where it has the colour of the tray's rim, or of the table.
        # One that rests is left out, or a hand that comes in beside it would be lost in it.
        whole = cv2.morphologyEx(self._changes.restless(0.35), cv2.MORPH_CLOSE, _SEAM)
        _, labels, stats, _ = patches(whole)
        depth = cv2.distanceTransform(whole, cv2.DIST_L2, 3)
        for label in np.flatnonzero(stats[:, cv2.CC_STAT_AREA] > 2.5 * self.die**2)[1:].tolist():
            inside = (labels == label).view(np.uint8)
            roots = self._roots(inside) if (inside & self._mask).any() else []
            for root in roots:
                tip = _tip(depth, root) - self.centre
                pose = Pose(self._changes.at, root - self.centre, tip, len(roots) > 1)
                busy = any(abs(at - self.centre - pose.palm) < 1.3 * self.die for at in pieces)
                self._place_arm(replace(pose, on_piece=busy))

    def _roots(self, inside: np.ndarray) -> list[complex]:
        """Where the arms of a patch enter. Arms that cross make one patch with two roots."""
        # Round the rim from a place that is clear, so that no run is cut in two.
        rim = np.roll(self._rim, -int(inside.ravel()[self._rim].argmin()))
        y, x = np.divmod(rim, len(inside[0]))
        runs = np.flatnonzero(np.diff(inside.ravel()[rim], prepend=0, append=0)).reshape(-1, 2)
        if roots := [complex(x[a:b].mean(), y[a:b].mean()) for a, b in runs if b - a >= 8]:
            return roots
        # A sleeve may be the colour of the table round the tray.
        places = cv2.findNonZero(inside).reshape(-1, 2) @ np.array([1, 1j])
        reaches = np.abs(places - self.centre) / HALF
        outermost = places[reaches > max(0.7, reaches.max() - 0.08)]
        return [complex(outermost.mean())] if len(outermost) else []

    def _is_at_edge(self, place: complex) -> bool:
        return not self._changes.whole.grown(-3).holds(place)

    def _place_arm(self, pose: Pose) -> None:
        def slip(arm: Arm) -> float:
            last = arm.poses[-1]
            return abs(last.root - pose.root) if 0 < pose.at - last.at < 0.3 else math.inf

        arm = min(self._arms, key=slip, default=None)
        if arm is None or slip(arm) > 0.35 * HALF:
            arm = Arm(deque(maxlen=60))
            self._arms.append(arm)
        arm.poses.append(pose)
        arm.travelled |= (
            self._is_at_edge(pose.root + self.centre) or abs(pose.tip - arm.poses[0].tip) > HALF / 7
        )


def _tip(depth: np.ndarray, root: complex) -> complex:
    """The end of the ray from an arm's root that best keeps to the middle of the arm."""
    places = root + _RAYS
    x, y = places.real.astype(np.float32), places.imag.astype(np.float32)
    depths = np.minimum(cv2.remap(depth, x, y, cv2.INTER_NEAREST), 0.12 * HALF)
    within = np.logical_and.accumulate(depths > 0, axis=1)
    best = int((depths * within).sum(axis=1).argmax())
    return complex(places[best, max(int(within[best].sum()) - 1, 0)])


def _bearing(place: complex) -> float:
    return math.degrees(cmath.phase(place / 1j)) % 360

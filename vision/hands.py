"""Follows arms in the small picture, to tell from which side things came."""

import cmath
import math
from collections import deque
from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from vision.changes import SHORT_SIDE, Blob, Box, Changes

MEMORY_S = 2.5
HALF = SHORT_SIDE / 2
_SIDES = np.arange(0, 360, 3.0)
_UNKNOWN = 4.0  # The cost of a side for which there is no evidence.
_RAYS = np.exp(1j * np.radians(np.arange(0, 360, 3)))[:, None] * np.arange(2, 330, 3)


def apart(first: float | np.ndarray, second: float) -> np.ndarray:
    """Degrees between two bearings."""
    return np.asarray(abs((first - second + 180) % 360 - 180))


@dataclass(frozen=True, slots=True)
class Origin:
    """For each side of the table, how badly it explains a die. The dice of a throw add up."""

    costs: np.ndarray = field(default_factory=lambda: np.full(len(_SIDES), _UNKNOWN))

    def also(self, side: float, cost: float) -> "Origin":
        return Origin(np.minimum(self.costs, cost + (apart(_SIDES, side) / 14) ** 2))

    def capped(self, cost: float) -> "Origin":
        return Origin(np.full(len(_SIDES), cost))

    def __add__(self, other: "Origin") -> "Origin":
        return Origin(self.costs + other.costs)

    def quarrel(self, other: "Origin") -> float:
        """How much worse one side explains both than a side each."""
        return float((self.costs + other.costs).min() - self.costs.min() - other.costs.min())

    @property
    def side(self) -> float | None:
        side = float(_SIDES[self.costs.argmin()])
        rival = self.costs[apart(_SIDES, side) > 25].min()
        return side if rival - self.costs.min() > 0.3 else None


@dataclass(frozen=True, slots=True)
class Pose:
    """An arm in one frame. Here alone, places count from the picture's centre."""

    at: float
    root: complex  # Where the arm enters the picture.
    tip: complex
    on_piece: bool = False

    @property
    def length(self) -> float:
        return abs(self.tip - self.root)

    @property
    def palm(self) -> complex:
        return self.tip + (self.root - self.tip) * min(0.5, 0.2 * HALF / self.length)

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
    threw_at: float = -math.inf
    sides: dict[bool, float] = field(default_factory=dict)

    def side(self, near: bool = False) -> float:
        """Where its player sits, by the line of the arm. A throwing hand stays `near` its seat."""
        if near not in self.sides:
            behind = (0.35 if near else 0.9) * HALF
            places = np.array([pose.behind(behind) for pose in self.poses])
            weights = np.array([min(pose.length, 0.8 * HALF) ** 2 for pose in self.poses])
            # Where arms cross, some poses are far off.
            spans = np.abs(np.angle(places[:, None] / places))
            weights *= spans[(spans @ weights).argmin()] < 0.2
            self.sides[near] = _bearing(complex(weights @ places))
        return self.sides[near]

    def not_throwing(self, pose: Pose) -> float:
        """How unlike a throw's this pose is. A hand lets go at its farthest, and draws back."""
        around = [other for other in self.poses if -0.35 < other.at - pose.at < 0.45]
        short = (max(other.length for other in around) - pose.length) / (0.25 * HALF)
        lingers = around[-1].at > pose.at + 0.35 and around[-1].length > 0.8 * pose.length
        busy = any(other.on_piece for other in around if abs(other.at - pose.at) < 0.15)
        far = max(0, 0.3 + (pose.tip / (pose.root / abs(pose.root))).real / -HALF)
        return (
            0.4 * min(short, 2)
            + 1.5 * lingers
            + 2 * busy
            + 3 * far
            + 3 * (abs(pose.at - self.threw_at) < 0.5)
        )


class Hands:
    def __init__(self, changes: Changes) -> None:
        self._changes = changes
        self.centre = complex(changes.width, changes.height) / 2
        self._arms: list[Arm] = []
        self._mask = np.zeros((changes.height, changes.width), np.uint8)
        self.hidden = self._mask.copy()  # Where a tumbling die would not be seen apart.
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
        self._mask[:] = 0
        self.hidden = np.zeros_like(self._mask)
        roots = []
        for blob in changes.blobs:
            if blob.area < (2.5 if blob.at_edge else 6) * die**2:
                self.loose.append(blob)
                continue
            self.large.append(blob)
            inside = changes.labels[blob.box.slices()] == blob.label
            self.hidden[blob.box.slices()] |= inside
            lies = not blob.at_edge and blob.still_s > 0.1  # Tiles, perhaps.
            if (self.playing or self._strokes) and not lies and blob.area < 0.6 * self._mask.size:
                self._mask[blob.box.slices()][inside] = 255
                roots += self._roots(blob, inside)
        if roots:
            depth = cv2.distanceTransform(self._mask, cv2.DIST_L2, 3)
            for root in roots:
                pose = Pose(changes.at, root - self.centre, _tip(depth, root) - self.centre)
                busy = any(abs(place - self.centre - pose.palm) < 1.3 * die for place in pieces)
                self._place_arm(replace(pose, on_piece=busy))
        self._arms = [arm for arm in self._arms if arm.poses[-1].at > changes.at - MEMORY_S]

    def cover(self, box: Box) -> bool:
        return bool(self._mask[box.slices()].any())

    def bearing(self, place: complex) -> float:
        return _bearing(place - self.centre)

    def reach(self, place: complex) -> float:
        return abs(place - self.centre) / HALF

    def side_over(self, places: list[complex], since: float) -> float | None:
        """The side of the arm that has been over some places; of several, the nearest hand."""
        origin = Origin()
        for arm in self._real_arms():
            if poses := [pose for pose in arm.poses if pose.at >= since]:
                miss = sum(
                    min(pose.miss(place - self.centre) for pose in poses) for place in places
                )
                origin = origin.also(arm.side(), miss / len(places) / (0.2 * HALF))
        return origin.side

    def poses_at(self, at: float) -> list[tuple[Arm, Pose]]:
        return [(arm, pose) for arm in self._real_arms() for pose in arm.poses if pose.at == at]

    def _real_arms(self) -> list[Arm]:
        return [arm for arm in self._arms if arm.travelled and self.playing]

    def _roots(self, blob: Blob, inside: np.ndarray) -> list[complex]:
        """Where the arms of a blob enter. Arms that cross make one blob with two roots."""
        if blob.at_edge:
            rim = (self._changes.labels == blob.label).view(np.uint8)
            rim[2:-2, 2:-2] = 0
            _, _, stats, centres = cv2.connectedComponentsWithStats(rim)
            if roots := [complex(*xy) for xy in centres[1:][stats[1:, cv2.CC_STAT_AREA] >= 12]]:
                return roots
        # A sleeve may be the colour of the table round the tray.
        y, x = np.nonzero(inside)
        places = x + 1j * y + complex(blob.box.left, blob.box.top)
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
        arm.sides.clear()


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

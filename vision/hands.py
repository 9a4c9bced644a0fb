"""Follows arms and tumbling dice in the small picture, to tell from which side things came."""

import cmath
import math
from collections import deque
from dataclasses import dataclass, field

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
    at: float
    root: complex  # Where the arm enters the picture.
    tip: complex

    @property
    def palm(self) -> complex:
        length = abs(self.tip - self.root)
        return self.tip + (self.root - self.tip) * min(0.5, 0.2 * HALF / max(length, 1))

    def miss(self, place: complex) -> float:
        """How far the arm is from a place, and its hand too."""
        share = ((place - self.root) / (self.tip - self.root)).real
        beside = abs(place - self.root - min(1, max(0, share)) * (self.tip - self.root))
        return beside + min(abs(self.palm - place), 0.45 * HALF)


@dataclass(slots=True)
class Arm:
    poses: deque[Pose]
    side: float = 0
    length: float = 0  # The most that was seen of it, which is when `side` was judged.


@dataclass(frozen=True, slots=True)
class Trail:
    """Where a die was first seen on its way to where it is."""

    at: float
    start: complex
    back: complex  # Pixels a second, toward where it came from.
    length: float
    steps: int


class Hands:
    def __init__(self, changes: Changes) -> None:
        self._changes = changes
        self._centre = complex(changes.width, changes.height) / 2
        self._arms: list[Arm] = []
        self._past: deque[tuple[float, list[Blob]]] = deque()
        self._mask = np.zeros((changes.height, changes.width), np.uint8)
        self.die = 1.0
        self._strokes = 0  # Frames in a row in which something has travelled.
        self._played_at = -math.inf
        self.loose: list[Blob] = []  # Blobs no larger than a few dice.
        self.large: list[Blob] = []

    @property
    def playing(self) -> bool:
        """Whether this is play at a table. In a slide show, things only come and go."""
        return self._changes.at - self._played_at < 120

    def follow(self, die: float) -> None:
        """Take in the newest frame, in which a die would be so many pixels across."""
        changes, self.die = self._changes, die
        self._strokes = self._strokes + 1 if changes.travelling else 0
        if self._strokes >= 4:
            self._played_at = changes.at
        self.loose, self.large = [], []
        self._mask[:] = 0
        roots = []
        for blob in changes.blobs:
            if blob.area < (2.5 if blob.at_edge else 6) * die**2:
                self.loose.append(blob)
                continue
            self.large.append(blob)
            lies = not blob.at_edge and blob.still_s > 0.1  # Tiles, perhaps.
            if (self.playing or self._strokes) and not lies and blob.area < 0.6 * self._mask.size:
                inside = changes.labels[blob.box.slices()] == blob.label
                self._mask[blob.box.slices()][inside] = 255
                roots += self._roots(blob, inside)
        if roots:
            depth = cv2.distanceTransform(self._mask, cv2.DIST_L2, 3)
            for root in roots:
                self._place_arm(Pose(changes.at, root, _tip(depth, root)))
        self._past.append((changes.at, self.loose))
        while self._past[0][0] < changes.at - MEMORY_S:
            self._past.popleft()
        self._arms = [arm for arm in self._arms if arm.poses[-1].at > changes.at - MEMORY_S]

    def cover(self, box: Box) -> bool:
        return bool(self._mask[box.slices()].any())

    def bearing(self, place: complex) -> float:
        return math.degrees(cmath.phase((place - self._centre) / 1j)) % 360

    def reach(self, place: complex) -> float:
        return abs(place - self._centre) / HALF

    def side_over(self, places: list[complex], since: float) -> float | None:
        """The side of the arm that has been over some places; if several, the one whose hand was."""
        origin = Origin()
        for arm in self._arms if self.playing else []:
            if poses := [pose for pose in arm.poses if pose.at >= since]:
                miss = sum(min(pose.miss(place) for pose in poses) for place in places)
                origin = origin.also(arm.side, miss / len(places) / (0.2 * HALF))
        return origin.side

    def trail(self, place: complex) -> Trail:
        """Follow a die back through the frames. That is the easy way, as it starts slowly."""
        at, back, length, steps = self._changes.at, 0j, 0.0, 0
        here = min(self.loose, key=lambda blob: abs(blob.place - place), default=None)
        if here is None or abs(here.place - place) > 1.5 * self.die:
            return Trail(at, place, back, length, steps)
        missed = 0
        for then, blobs in list(self._past)[-2::-1]:
            gap = at - then
            expected = place + back * gap * 1.15
            leeway = self.die * (0.8 + 7 * gap) + 0.8 * abs(back) * gap
            cost, blob = min(
                (
                    (abs(blob.place - expected) / leeway + _unlike(blob.tint, here.tint), blob)
                    for blob in blobs
                    # A blob that lies still elsewhere is some other die.
                    if blob.still_s == 0 or abs(blob.place - place) < 0.7 * self.die
                ),
                key=lambda scored: scored[0],
                default=(math.inf, here),
            )
            if cost < 1.3:
                back, length = (blob.place - place) / gap, length + abs(blob.place - place)
                at, place, missed, steps = then, blob.place, 0, steps + 1
            elif (missed := missed + 1) > 4:
                break
        return Trail(at, place, back, length, steps)

    def origin(self, trail: Trail) -> Origin:
        origin = Origin()
        for arm in self._arms:
            costs = []
            for pose in arm.poses:
                earlier = trail.at - pose.at
                if 0 < earlier < 0.9:
                    flown = trail.back * min(earlier, 0.4)
                    miss = abs(trail.start + flown - pose.palm) / (0.17 * HALF + 0.3 * abs(flown))
                    costs.append(miss + 2.5 * earlier)
            if costs:
                origin = origin.also(arm.side, min(costs))
        picture = self._changes.whole
        if trail.length > 3 * self.die and not picture.holds(trail.start + trail.back * 0.1):
            # It flew in from a hand that the camera does not see.
            origin = origin.also(self.bearing(trail.start + trail.back * 0.2), 2.5)
        return origin

    def _roots(self, blob: Blob, inside: np.ndarray) -> list[complex]:
        """Where the arms of a blob enter. Arms that cross make one blob with two roots."""
        corner = complex(blob.box.left, blob.box.top)
        if not blob.at_edge:
            # A sleeve may be the colour of the table round the tray.
            y, x = np.nonzero(inside)
            places = x + 1j * y + corner
            reaches = np.abs(places - self._centre) / HALF
            outermost = places[reaches > max(0.85, reaches.max() - 0.08)]
            return [complex(outermost.mean())] if len(outermost) else []
        rim = (self._changes.labels == blob.label).view(np.uint8)
        rim[2:-2, 2:-2] = 0
        _, _, stats, centres = cv2.connectedComponentsWithStats(rim)
        return [complex(*centre) for centre in centres[1:][stats[1:, cv2.CC_STAT_AREA] >= 12]]

    def _place_arm(self, pose: Pose) -> None:
        def slip(arm: Arm) -> float:
            last = arm.poses[-1]
            return abs(last.root - pose.root) if 0 < pose.at - last.at < 0.3 else math.inf

        arm = min(self._arms, key=slip, default=None)
        if arm is None or slip(arm) > 0.35 * HALF:
            arm = Arm(deque(maxlen=150))
            self._arms.append(arm)
        arm.poses.append(pose)
        length = abs(pose.tip - pose.root)
        if length > arm.length:
            # The player sits some way behind the picture's edge, along the line of the arm.
            behind = min(0.8 * HALF / length, 1.5)
            arm.side = self.bearing(pose.root + (pose.root - pose.tip) * behind)
            arm.length = length


def _tip(depth: np.ndarray, root: complex) -> complex:
    """The end of the ray from an arm's root that best keeps to the middle of the arm."""
    places = root + _RAYS
    x, y = places.real.astype(np.float32), places.imag.astype(np.float32)
    depths = np.minimum(cv2.remap(depth, x, y, cv2.INTER_NEAREST), 0.12 * HALF)
    within = np.logical_and.accumulate(depths > 0, axis=1)
    best = int((depths * within).sum(axis=1).argmax())
    return complex(places[best, max(int(within[best].sum()) - 1, 0)])


def _unlike(first: np.ndarray, second: np.ndarray) -> float:
    """0 for tints that point the same way, up to 2 for opposite ones."""
    return float(np.linalg.norm(first / np.linalg.norm(first) - second / np.linalg.norm(second)))

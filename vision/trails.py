"""Follows a die back through the frames to the hand that threw it.

Backward is the easy way, since a die that has just stopped was slow a moment before. Several paths
are kept at once, for dice cross, bounce and pass under arms. A cost is a negative log-likelihood.
"""

import math
import statistics
from collections import deque
from dataclasses import dataclass, field, replace

import numpy as np

from vision.changes import Blob, Changes
from vision.hands import HALF, Arm, Hands, Origin, Pose

LONGEST_S = 2.2
_PATHS = 10
_NO_HAND = 7.0  # The cost of a die that no hand explains.


@dataclass(frozen=True, slots=True)
class _Moment:
    at: float
    blobs: list[Blob]
    hidden: np.ndarray
    claimed: set[int] = field(default_factory=set)  # Labels on the trails of other dice.


@dataclass(frozen=True, slots=True)
class _Path:
    cost: float
    at: float  # When the die was first seen, as far as this path goes.
    place: complex
    back: complex  # Pixels a second, toward where it came from.
    stopped: tuple[float, float]  # Between which times. They differ if an arm hid it then.
    length: float = 0
    links: tuple[tuple[_Moment, Blob], ...] = ()


@dataclass(frozen=True, slots=True)
class Trail:
    origin: Origin
    stopped: tuple[float, float]
    length: float
    links: tuple[tuple[_Moment, Blob], ...]
    hands: dict[Arm, tuple[float, float]]  # The cost of each arm, and when it would have let go.


class Trails:
    def __init__(self, changes: Changes, hands: Hands) -> None:
        self._changes, self._hands = changes, hands
        self._past: deque[_Moment] = deque()
        self._tumbles: deque[float] = deque([0.7] * 3, maxlen=15)  # Seconds, on this table.

    def remember(self) -> None:
        blobs = [blob for blob in self._hands.loose if blob.area > 0.2 * self._hands.die**2]
        self._past.appendleft(_Moment(self._changes.at, blobs, self._hands.hidden))
        while self._past[-1].at < self._changes.at - LONGEST_S:
            self._past.pop()

    def trace(self, place: complex, rests: bool = True) -> Trail:
        now, die = self._changes.at, self._hands.die
        here = min(self._hands.loose, key=lambda blob: abs(blob.place - place), default=None)
        tint = here.tint if here and abs(here.place - place) < die else None
        paths = [_Path(0, now, place, 0j, (now, now))]
        best, hands, unseen = (_NO_HAND, paths[0]), dict[Arm, tuple[float, float]](), Origin()
        for moment in list(self._past)[1:]:
            paths = self._extend(paths, moment, tint, rests)
            poses = self._hands.poses_at(moment.at)
            for path in paths:
                best = min(best, (path.cost + _NO_HAND, path), key=lambda scored: scored[0])
                for arm, pose in poses:
                    cost = path.cost + self._let_go(path, arm, pose, rests)
                    hands[arm] = min(hands.get(arm, (math.inf, 0.0)), (cost, pose.at))
                    best = min(best, (cost, path), key=lambda scored: scored[0])
            if not paths or paths[0].cost > best[0] + 4:
                break
        least, path = best
        origin = unseen.capped(path.cost + _NO_HAND - least)
        for arm, (cost, _) in hands.items():
            origin = origin.also(arm.side(near=True), cost - least)
        if path.length > 3 * die and not self._changes.whole.holds(path.place + path.back * 0.1):
            # It flew in from a hand that the camera does not see.
            side = self._hands.bearing(path.place + path.back * 0.2)
            origin = origin.also(side, path.cost + _NO_HAND - 3 - least)
        if rests:
            for moment, blob in path.links:
                if blob.area < 1.2 * die**2:
                    moment.claimed.add(blob.label)
        hands = {arm: (cost - least, at) for arm, (cost, at) in hands.items()}
        return Trail(origin, path.stopped, path.length, path.links, hands)

    def credit(self, trails: list[Trail]) -> None:
        """These dice were thrown together, so their hand has thrown no others just then."""
        shared = [arm for arm in trails[0].hands if all(arm in one.hands for one in trails)]
        costs = {arm: sum(one.hands[arm][0] for one in trails) for arm in shared}
        arm = min(costs, key=costs.__getitem__, default=None)
        if arm and costs[arm] < 1.5:
            arm.threw_at = trails[0].hands[arm][1]
            self._tumbles.append(max(0.2, max(one.stopped[0] for one in trails) - arm.threw_at))

    def _extend(
        self, paths: list[_Path], moment: _Moment, tint: np.ndarray | None, rests: bool
    ) -> list[_Path]:
        die, longer = self._hands.die, dict[tuple[float, complex], _Path]()
        strange = [2.5 * _unlike(blob.tint, tint) for blob in moment.blobs]
        for path in paths:
            gap = path.at - moment.at
            ahead = path.back * gap * 1.15
            x, y = round((path.place + ahead).real), round((path.place + ahead).imag)
            hidden = moment.hidden[max(0, y - 5) : max(0, y + 6), max(0, x - 5) : max(0, x + 6)]
            unseen = replace(path, cost=path.cost + (0.1 if hidden.any() else 1.0))
            if hidden.any() and not path.links:
                unseen = replace(unseen, stopped=(moment.at, path.stopped[1]))
            options = [unseen]
            leeway = die * (0.25 + 2 * gap + 6 * gap**2) + 0.15 * abs(ahead)
            leeway += 0 if rests or path.links else 25 * die * gap
            for blob, unlike in zip(moment.blobs, strange, strict=True):
                step = blob.place - path.place
                stays = abs(step) < 0.25 * die and path.length < 0.5 * die
                if abs(step) > 5 * leeway + abs(ahead) or (blob.still_s > 0 and not stays):
                    continue
                straight, bounced = abs(step - ahead) / leeway, (abs(step) - abs(ahead)) / leeway
                miss = min(2 * math.log1p(straight**2), 2.5 + 2 * math.log1p(bounced**2))
                gain = 0 if stays or blob.label in moment.claimed else 2.2
                cost = path.cost + miss + unlike - gain + max(0, math.log(leeway / die / 0.6))
                if stays:
                    still = (moment.at, moment.at)
                    options.append(replace(path, cost=cost, at=moment.at, stopped=still))
                    continue
                # Behind an arm, the die may have lain still for most of the gap.
                back = step / (gap if path.links else min(gap, 0.2))
                length, links = path.length + abs(step), (*path.links, (moment, blob))
                options.append(
                    _Path(cost, moment.at, blob.place, back, path.stopped, length, links)
                )
            for option in options:
                key = (option.at, option.place)
                if key not in longer or option.cost < longer[key].cost:
                    longer[key] = option
        return sorted(longer.values(), key=lambda path: path.cost)[:_PATHS]

    def _let_go(self, path: _Path, arm: Arm, pose: Pose, rests: bool) -> float:
        """The cost of this hand's having let the die go in this pose."""
        unseen_s = path.at - pose.at
        if unseen_s <= 0:
            return math.inf
        flown, offset = path.back * unseen_s, path.place - self._hands.centre - pose.palm
        straight = abs(offset + flown) / (0.15 * HALF + 0.3 * abs(flown))
        anyhow = abs(offset) / (0.15 * HALF + abs(flown) + HALF * unseen_s)
        cost = min(2 * math.log1p(straight**2), 4.5 + anyhow**2) + arm.not_throwing(pose)
        if rests:
            usual = statistics.median(self._tumbles)
            shortest, longest = (max(0.05, at - pose.at) for at in path.stopped)
            tumble = min(max(usual, shortest), longest) / usual
            cost += 1.5 * math.log1p((math.log(tumble) / 0.4) ** 2)
        return cost


def _unlike(first: np.ndarray, second: np.ndarray | None) -> float:
    """0 for tints that point the same way, up to 2 for opposite ones."""
    if second is None:
        return 0.1
    return float(np.linalg.norm(first / np.linalg.norm(first) - second / np.linalg.norm(second)))

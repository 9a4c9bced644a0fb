"""Follows a die back through the frames to the hands that may have thrown it.

Backward is the easy way, since a die that has just stopped was slow a moment before. Several paths
are kept at once, for dice cross, bounce and pass under arms. A cost is a negative log-likelihood.
"""

import math
import statistics
from collections import deque
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

from vision.changes import Box, Changes
from vision.hands import HALF, Arm, Hands, Pose
from vision.spots import SAME_COLOUR, Colour, Moment, Spot

LONGEST_S = 2.2
_PATHS = 10
_COST = attrgetter("cost")
_NO_HAND = 9.0  # The cost of a die that no hand explains.
_BOUNCE = 2.0
_HIDDEN, _MISSED = 0.15, 2.5  # A frame in which a die cannot show, and one in which it should.
_MOST_GAIN = 0.8  # From one spot. With more, a path would go on along the trails of other dice.
_CHANCE = 1.5  # A place that is foretold only to within so many dice proves nothing.


class Path(NamedTuple):
    cost: float
    at: float  # When the die was first seen, as far as this path goes.
    place: complex
    stopped: tuple[float, float]  # Between which times. They differ if an arm hid it then.
    back: complex = 0j  # Pixels a second, toward where it came from.
    slowing: float = 0  # The share of its speed that it lost in a second.
    doubt: float = 0  # The share by which `back` may be out.
    length: float = 0
    links: tuple[Spot, ...] = ()

    def flown(self, seconds: float) -> complex:
        """Where it was so long before it was first seen, from there."""
        return self.back * seconds * (1 + self.slowing * seconds / 2)


@dataclass(frozen=True, slots=True)
class Trail:
    handless: Path  # The best path, whatever it leads to.
    side: float | None  # Where that comes from, if it flew in from a hand that is out of view.
    releases: dict[Arm, dict[Pose, Path]]
    unmoved: float  # The cost of its having lain here when a hand uncovered it.


class Trails:
    def __init__(self, changes: Changes, hands: Hands) -> None:
        self._changes, self._hands = changes, hands
        self._past: deque[Moment] = deque()
        self._colours: deque[Colour] = deque(maxlen=8)
        self._usual = 0.6  # Seconds that a tumble takes on this table.
        self._tumbles = deque([self._usual] * 3, maxlen=15)

    def remember(self) -> None:
        changes = self._changes
        self._past.appendleft(Moment(changes.at, changes.now, changes.changed, self._hands.hidden))
        while self._past[-1].at < changes.at - LONGEST_S:
            self._past.pop()

    def trace(self, place: complex) -> Trail:
        now, die, colour = self._changes.at, self._hands.die, self._colour_at(place)
        paths = [Path(0, now, place, (now, now))]
        best, least, releases = paths[0], _NO_HAND, dict[Arm, dict[Pose, Path]]()
        unmoved = _NO_HAND - 3
        for moment in list(self._past)[1:] if self._hands.playing else []:
            for arm, pose in self._hands.poses_at(moment.at):
                path = min((self._let_go(path, pose) for path in paths), key=_COST)
                least = min(least, path.cost)
                if path.cost < least + 14:
                    releases.setdefault(arm, {})[pose] = path
            paths = self._extend(paths, moment, moment.spots(colour, die))
            if moment.from_arms(place) < die / 2:
                unmoved = min([unmoved, *(path.cost for path in paths if not path.links)])
            best = min(best, paths[0], key=_COST)
            most = min(least, best.cost + _NO_HAND) + 9
            paths = [
                p for p in paths if p.cost + self._odd(p.stopped[0] - moment.at, math.inf) < most
            ]
            if not paths:
                break
        side, cost = None, best.cost + _NO_HAND
        if best.length > 3 * die and not self._changes.whole.holds(best.place + best.flown(0.1)):
            side, cost = self._hands.bearing(best.place + best.flown(0.15)), cost - 4
        return Trail(best._replace(cost=cost), side, releases, unmoved)

    def learn(self, tumble_s: float) -> None:
        self._tumbles.append(max(0.2, tumble_s))
        self._usual = statistics.median(self._tumbles)

    def _colour_at(self, place: complex) -> Colour:
        """One that has been looked for already if it will do, which saves looking again."""
        colour = self._changes.colour(Box.around(place, max(1, 0.28 * self._hands.die)))
        known = min(self._colours, key=lambda other: math.dist(other, colour), default=None)
        if known and math.dist(known, colour) < SAME_COLOUR:
            return known
        self._colours.append(colour)
        return colour

    def _extend(self, paths: list[Path], moment: Moment, spots: list[Spot]) -> list[Path]:
        longer = dict[tuple[float, complex, Spot | None], Path]()
        for path in paths:
            options = [self._unseen(path, moment)]
            if not path.links and spots:
                off = min(abs(spot.place - path.place) for spot in spots) / self._hands.die
                cost = path.cost + (off / 0.3) ** 2 - 0.2  # Of its having lain here already.
                options.append(Path(cost, moment.at, path.place, (moment.at, moment.at)))
            options += filter(None, (self._seen(path, moment.at, spot) for spot in spots))
            for option in options:
                key = option.at, option.place, option.links[-2] if option.links[1:] else None
                if key not in longer or option.cost < longer[key].cost:
                    longer[key] = option
        return sorted(longer.values(), key=_COST)[:_PATHS]

    def _unseen(self, path: Path, moment: Moment) -> Path:
        gap, die = path.at - moment.at, self._hands.die
        flown = path.flown(gap)
        clear = moment.from_arms(path.place + flown)
        leeway = 0.4 * die + (path.doubt * abs(flown) if path.links else self._first_step(gap))
        cost = path.cost + _HIDDEN + min(_MISSED, (clear / leeway) ** 2)
        if not path.links and clear < die / 2:
            return path._replace(cost=cost, stopped=(moment.at, path.stopped[1]))
        return path._replace(cost=cost)

    def _seen(self, path: Path, at: float, spot: Spot) -> Path | None:
        gap, die, step = path.at - at, self._hands.die, spot.place - path.place
        flown = path.flown(gap)
        if abs(step) < max(0.27 * die, 0.2 * abs(flown)):
            return None
        if path.links:
            cost, bounced = self._miss(step, flown, path.doubt, 0.25 * die)
            doubt = 0.5 if bounced or abs(step) < 0.7 * die else 0.25
            moving_s = gap
        else:
            # Behind an arm, it may have lain still for most of the gap.
            moving_s = sum(path.stopped) / 2 - at
            reach = self._first_step(moving_s)
            cost, doubt = self._within(step / reach, reach**2), 0.7
        if cost > 7:
            return None
        cost = max(cost, 0) + 0.8 if spot.claimed else max(cost, -_MOST_GAIN)
        cost += path.cost + 2 * max(0, 0.7 - spot.fullness)
        # Friction is steady, so the speed grows evenly with the time before the stop.
        slowing = 0.9 / (sum(path.stopped) / 2 + 0.05 - at)
        back = step / moving_s / max(0.5, 1 - slowing * moving_s / 2)
        back *= max(1, abs(path.back) / abs(back))
        length, links = path.length + abs(step), (*path.links, spot)
        return Path(cost, at, spot.place, path.stopped, back, slowing, doubt, length, links)

    def _first_step(self, seconds: float) -> float:
        """About how far a die goes in its last seconds."""
        return self._hands.die * min(7, 0.2 + 30 * (seconds + 0.05) ** 2)

    def _let_go(self, path: Path, pose: Pose) -> Path:
        """The path, with the cost of a hand's having let the die go in this pose."""
        flown = path.flown(path.at - pose.at)
        step = pose.lets_go_at + self._hands.centre - path.place
        if path.links:
            cost = self._miss(step, flown, path.doubt, 0.08 * HALF)[0]
        else:
            reach = 0.15 * HALF + self._first_step(path.stopped[1] - pose.at)
            cost = self._within(step / reach, reach**2)
        cost += self._odd(path.stopped[0] - pose.at, path.stopped[1] - pose.at)
        return path._replace(cost=path.cost + cost)

    def _odd(self, shortest: float, longest: float) -> float:
        """The cost of a tumble that took between so many seconds."""
        tumble = max(0.05, min(max(self._usual, shortest), longest)) / self._usual
        return 4 * math.log1p((math.log(tumble) / 0.85) ** 2)

    def _miss(
        self, step: complex, flown: complex, doubt: float, least: float
    ) -> tuple[float, bool]:
        """The cost of a step where another was foretold, and whether that took a bounce."""
        far = abs(flown) + 1e-9
        along, across = least + doubt * far, least + 0.6 * doubt * far
        off = (step - flown) * flown.conjugate() / far if flown else step
        straight = self._within(complex(off.real / along, off.imag / across), along * across)
        along += 0.15 * far
        turned = self._within((abs(step) - 0.85 * far) / along, along * (across + 2.5 * far))
        return min(straight, turned + _BOUNCE), turned + _BOUNCE < straight

    def _within(self, misses: complex, area: float) -> float:
        """The cost of missing by so many leeways, which span this area. Wild misses do happen."""
        chance = (_CHANCE * self._hands.die) ** 2
        return 3 * math.log1p(abs(misses) ** 2 / 4) + math.log(area / chance)

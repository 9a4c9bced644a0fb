"""Decides together which dice were thrown with which, and by which hand.

Each die alone is often in doubt. But a hand throws one pair at a time, both dice leave it at once,
and a spot in a frame is only one die. A cost is a negative log-likelihood.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import combinations
from operator import itemgetter

from vision.hands import Arm, Pose, may_agree, twice
from vision.lying import Lying, shown
from vision.spots import Spot
from vision.trails import Path, Trail

PARTNER_S = 0.9  # How much later than the first die of a throw the second may stop.
_ALONE = 3.5
_MISREAD = 3.0  # A nudged die that shows another face than before.
_OTHER_COLOUR = 4.0
_SHARED_SPOT = 1.5
_MOST_DICE = 8  # More than these at once were not thrown in pairs, and take too long to weigh.


@dataclass(eq=False)
class Arrival:
    lying: Lying
    trail: Trail
    with_scene: bool  # It came with a whole new picture.
    nudged_from: Sequence[Lying] = ()  # Missing dice that it may be.


Group = tuple[Arrival, ...]


@dataclass(frozen=True)
class Account:
    """How one or two dice may have come."""

    cost: float
    arrivals: Group
    paths: tuple[Path, ...]
    side: float | None
    release: tuple[Arm, Pose] | None = None
    nudged: Lying | None = None

    @cached_property
    def spots(self) -> frozenset[Spot]:
        return frozenset(spot for path in self.paths for spot in path.links)

    def agrees(self, other: "Account") -> bool:
        same = (self.arrivals, not self.nudged) == (other.arrivals, not other.nudged)
        return same and may_agree(self.side, other.side)

    def clash(self, other: "Account") -> float:
        if self.nudged and self.nudged is other.nudged:
            return math.inf
        cost = _SHARED_SPOT * len(self.spots & other.spots)
        if self.release and other.release and self.release[0] is other.release[0]:
            cost += twice(self.release[1], other.release[1])
        return cost


@dataclass(frozen=True, slots=True)
class Verdict:
    account: Account
    margin: float  # How much more it costs to give these dice another partner or another side.


def verdicts(arrivals: list[Arrival]) -> list[Verdict]:
    arrivals = arrivals[-_MOST_DICE:]
    groups = [*combinations(arrivals, 2), *((one,) for one in arrivals)]
    # A pose is weighed once for all the dice, but afresh each time, as its arm moves on.
    not_throwing = cache(Arm.not_throwing)
    accounts = [account for group in groups for account in _accounts(group, not_throwing)]
    stories = _stories(arrivals, accounts)
    least, best = stories[0]

    def margin(account: Account) -> float:
        rivals = (cost for cost, story in stories if not any(map(account.agrees, story)))
        return next(rivals, math.inf) - least

    return [Verdict(account, margin(account)) for account in best]


def _stories(
    arrivals: list[Arrival], accounts: list[Account]
) -> list[tuple[float, tuple[Account, ...]]]:
    """The likelier ways to account for every die, the best first."""
    alone = {one: min(a.cost for a in accounts if a.arrivals == (one,)) for one in arrivals}
    stories: list[tuple[float, tuple[Account, ...]]] = [(0, ())]
    for one in arrivals:
        longer = []
        for cost, story in stories:
            done = {arrival for account in story for arrival in account.arrivals}
            if one in done:
                longer.append((cost, story))
                continue
            for new in accounts:
                if new.arrivals[0] is one and new.arrivals[-1] not in done:
                    # Counted from each die's own best, so that unfinished stories compare.
                    more = new.cost - sum(alone[arrival] for arrival in new.arrivals)
                    longer.append((cost + more + sum(map(new.clash, story)), (*story, new)))
        stories = sorted(longer, key=lambda story: story[0])[:60]
    return stories


def _accounts(group: Group, not_throwing: Callable[[Arm, Pose], float]) -> list[Account]:
    """The few best for these dice. The last has no hand, so it clashes with none."""
    trails = [arrival.trail for arrival in group]
    paths = tuple(trail.handless for trail in trails)
    side = next((trail.side for trail in trails if trail.side is not None), None)
    affinity = _affinity(*group) if len(group) == 2 else _ALONE
    accounts = [
        Account(cost + affinity, group, both, arm.side(near=True), (arm, pose))
        for cost, arm, pose, both in sorted(_releases(group, not_throwing), key=itemgetter(0))[:4]
    ]
    # With no hand to go by, as in photographs, dice that come together are a pair however unlike.
    accounts.append(Account(_cost(paths) + affinity / len(group), group, paths, side))
    if len(group) == 1:
        accounts += [_nudged(group[0], old) for old in group[0].nudged_from]
    return [account for account in accounts if account.cost < math.inf]


def _nudged(new: Arrival, old: Lying) -> Account:
    cost = _MISREAD * (shown(old.piece) != shown(new.lying.piece)) + 2 * old.unlike(new.lying)
    cost += new.trail.unmoved + abs(new.lying.place - old.place) / old.size / 2
    return Account(cost, (new,), (), None, nudged=old)


def _releases(
    group: Group, not_throwing: Callable[[Arm, Pose], float]
) -> Iterator[tuple[float, Arm, Pose, tuple[Path, ...]]]:
    """For each arm, the moment at which it most likely let all of them go."""
    for arm, poses in group[0].trail.releases.items():
        options = []
        for pose in poses:
            paths = tuple(path for a in group if (path := a.trail.releases.get(arm, {}).get(pose)))
            if len(paths) == len(group):
                options.append((_cost(paths) + not_throwing(arm, pose), arm, pose, paths))
        if options:
            yield min(options, key=itemgetter(0))


def _affinity(first: Arrival, second: Arrival) -> float:
    sizes = abs(first.lying.place - second.lying.place) / first.lying.size
    far = min(2.5, 1.5 * math.log1p((sizes / 4) ** 2))
    return far + _OTHER_COLOUR * first.lying.unlike(second.lying)


def _cost(paths: tuple[Path, ...]) -> float:
    apart_s = max(path.stopped[0] for path in paths) - min(path.stopped[1] for path in paths)
    if apart_s > PARTNER_S:
        return math.inf
    return sum(path.cost for path in paths) + min(3, 8 * max(0, apart_s - 0.1))

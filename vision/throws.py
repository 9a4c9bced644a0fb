"""Gathers the dice that come to rest into throws, and tells what becomes of each throw."""

from dataclasses import dataclass, field
from itertools import combinations, count, permutations

import numpy as np

from vision.changes import Changes
from vision.hands import Hands, apart
from vision.lying import Lying, shown
from vision.sightings import Die, Lifted, Rolled, Settled, Sighting, Touched, Uncovered
from vision.trails import Trail, Trails

REST_S = 0.11  # A video may repeat a frame, so two alike do not prove that a die has stopped.
PARTNER_S = 0.9  # How much later than the first die of a throw the second may stop.
NUDGE_SIZES = 4
_PLAINLY_A_PAIR, _NO_PAIR = 1.5, 4.0


@dataclass(eq=False)
class Arrival:
    lying: Lying
    trail: Trail
    with_scene: bool  # It came with a whole new picture.

    @property
    def tumbled(self) -> bool:
        return len(self.trail.links) >= 2 and self.trail.length > 1.5 * self.lying.size

    def misfit(self, other: "Arrival") -> float:
        """How unlikely it is that the two were thrown together."""
        (a, b), (c, d) = self.trail.stopped, other.trail.stopped
        apart_s = max(0, a - d, c - b)
        sizes = abs(self.lying.place - other.lying.place) / self.lying.size
        cost = min(self.trail.origin.quarrel(other.trail.origin) / 2, 4) + 1.6 * self.lying.unlike(
            other.lying
        )
        return cost + 2 * apart_s + min(sizes / 20, 1) + 9 * (apart_s > PARTNER_S)


@dataclass(eq=False)
class Throw:
    number: int
    dice: list[Lying]
    arrivals: list[Arrival]
    told: object = None
    touched_at: float | None = None
    moved: bool = False
    side: float | None = field(init=False, default=None)


class Throws:
    def __init__(self, changes: Changes, hands: Hands, trails: Trails) -> None:
        self._changes, self._hands, self._trails = changes, hands, trails
        self._traced_at = changes.at
        self._numbers = count(1)
        self._throws: list[Throw] = []
        self._arrivals: list[Arrival] = []
        self._hints: list[Rolled] = []  # Tumbles that no throw has settled from yet.
        self._news: list[Sighting] = []

    @property
    def dice(self) -> list[Lying]:
        thrown = [die for throw in self._throws for die in throw.dice if not die.gone]
        return thrown + [arrival.lying for arrival in self._arrivals]

    @property
    def open_since(self) -> float:
        """The earliest time that a sighting still to come may be dated."""
        times = [arrival.lying.since for arrival in self._arrivals]
        times += [max(ends) for throw in self._throws if (ends := _ends(throw))]
        return min(times, default=self._changes.at)

    def arrive(self, lying: Lying, with_scene: bool) -> None:
        self._arrivals.append(Arrival(lying, self._trails.trace(lying.place), with_scene))

    def tell(self, frame: np.ndarray, last: bool) -> list[Sighting]:
        self._news = []
        self._hint()
        self._arrivals = [
            arrival
            for arrival in self._arrivals
            if not arrival.lying.gone and (arrival.lying.in_sight or arrival.lying.hidden)
        ]
        self._follow_nudges(frame)
        for throw in list(self._throws):
            self._tell_hands(throw, last)
        for group in self._groups(last):
            self._arrivals = [arrival for arrival in self._arrivals if arrival not in group]
            self._settle(group)
        for throw in self._throws:
            self._tell_faces(throw)
        return self._news

    def _hint(self) -> None:
        now = self._changes.at
        self._hints = [hint for hint in self._hints if hint.at > now - 1.2]
        die = self._hands.die
        # Larger blobs, and those at the rim, are fingers or the glow of a lamp.
        moving = [
            blob
            for blob in self._hands.loose
            if blob.still_s == 0
            and 0.4 < blob.area / die**2 < 2.5
            and self._hands.reach(blob.place) < 0.85
        ]
        if moving and self._hands.playing and now - self._traced_at > 0.19:
            self._traced_at = now
            trail = self._trails.trace(moving[0].place, rests=False)
            side = trail.origin.side
            told = any(_may_agree(hint.side, side) for hint in self._hints)
            if len(trail.links) >= 2 and trail.length > 2 * die and not told:
                self._hints.append(Rolled(now, side))
                self._news.append(self._hints[-1])

    def _follow_nudges(self, frame: np.ndarray) -> None:
        """Dice that turn up near missing ones, with the same faces and no tumble, are those."""
        for throw in self._throws:
            for old in [die for die in throw.dice if not die.in_sight]:
                near = [new for new in self._arrivals if self._is_nudged(old, new, frame)]
                if new := min(near, key=lambda a: abs(a.lying.place - old.place), default=None):
                    self._arrivals.remove(new)
                    new.lying.inherit(old)
                    throw.dice[throw.dice.index(old)] = new.lying
                    throw.moved |= abs(new.lying.place - old.place) > 0.3 * old.size

    def _is_nudged(self, old: Lying, new: Arrival, frame: np.ndarray) -> bool:
        before, now = _die(old), _die(new.lying)
        if new.tumbled or abs(new.lying.place - old.place) > NUDGE_SIZES * old.size:
            return False
        if new.with_scene or not self._hands.playing:
            return before.value == now.value and old.looks_like(new.lying, frame)
        if any(other.tumbled and new.misfit(other) < _PLAINLY_A_PAIR for other in self._arrivals):
            return False
        doubted = not (before.sure and now.sure) and abs(new.lying.place - old.place) < old.size / 3
        return (before.value == now.value and old.unlike(new.lying) < 1) or doubted

    def _tell_hands(self, throw: Throw, last: bool) -> None:
        now = self._changes.at
        out = [die for die in throw.dice if die.hidden or die.gone]
        if out and throw.touched_at is None:
            throw.touched_at = now
            self._news.append(Touched(now, throw.number, self._side_over(out, now - 0.2)))
        if all(die.gone for die in throw.dice):
            if last or not self._may_be_nudged(throw):
                self._lift(throw)
        elif throw.touched_at is not None and all(die.in_sight for die in throw.dice):
            self._news.append(Uncovered(now, throw.number, throw.moved))
            throw.touched_at, throw.moved = None, False

    def _may_be_nudged(self, throw: Throw) -> bool:
        """Whether its dice may yet turn up beside their places, from under the hand."""
        if not self._hands.playing or self._changes.at - max(_ends(throw)) > 1:
            return False
        boxes = [die.box(NUDGE_SIZES - 1) for die in throw.dice]
        waiting = [blob for blob in self._hands.loose if self._changes.unread(blob)]
        return any(
            self._hands.cover(box) or any(box.holds(blob.place) for blob in waiting)
            for box in boxes
        )

    def _lift(self, throw: Throw) -> None:
        at = max(_ends(throw), default=self._changes.at)
        self._throws.remove(throw)
        self._news.append(Lifted(at, throw.number, self._side_over(throw.dice, at - 0.7)))

    def _side_over(self, dice: list[Lying], since: float) -> float | None:
        return self._hands.side_over([die.place for die in dice], since)

    def _groups(self, last: bool) -> list[list[Arrival]]:
        """The arrivals that need wait no longer, in pairs where they fit."""
        now = self._changes.at
        tumbling = any(
            blob.still_s < REST_S and not blob.at_edge and self._changes.unread(blob)
            for blob in self._hands.loose
        )

        def waited(arrival: Arrival, seconds: float) -> bool:
            return last or now - arrival.lying.since >= seconds

        groups, free = [], list(self._arrivals)
        for first, second in sorted(combinations(free, 2), key=lambda two: two[0].misfit(two[1])):
            misfit = first.misfit(second)
            if first in free and second in free and misfit < _NO_PAIR:
                free = [arrival for arrival in free if arrival not in (first, second)]
                wait = 0.5 if tumbling and misfit > _PLAINLY_A_PAIR else REST_S
                if waited(first, wait) and waited(second, wait):
                    groups.append([first, second])
        for arrival in free:
            busy = tumbling or self._hands.cover(arrival.lying.box(5))
            if waited(arrival, 0.6 if busy else REST_S):
                groups.append([arrival])
        return groups

    def _settle(self, group: list[Arrival]) -> None:
        if len(group) == 1 and self._join(group[0]):
            return
        for old in [old for old in self._throws if all(die.gone for die in old.dice)]:
            self._lift(old)
        throw = Throw(next(self._numbers), [arrival.lying for arrival in group], group)
        self._throws.append(throw)
        throw.side = _side(group)
        self._trails.credit([arrival.trail for arrival in group])
        hint = next((hint for hint in self._hints if _may_agree(hint.side, throw.side)), None)
        if hint is None:
            self._news.append(Rolled(min(die.since for die in throw.dice), throw.side))
        self._tell_faces(throw, max(die.since for die in throw.dice))

    def _join(self, new: Arrival) -> bool:
        """Give a lone die to a throw that lacks one: it stopped late, or was rolled again."""
        lone = [throw for throw in self._throws if len(throw.dice) == 1 and not throw.dice[0].gone]
        late = min(lone, key=lambda throw: throw.arrivals[0].misfit(new), default=None)
        if late and late.arrivals[0].misfit(new) < _NO_PAIR:
            late.dice.append(new.lying)
            late.arrivals.append(new)
            late.side = _side(late.arrivals)
            return True
        for throw in self._throws:
            for gone, kept in permutations(throw.dice, 2):
                if not (gone.gone and kept.in_sight):
                    continue
                if not self._hands.playing:  # A new slide, of which one half is as before.
                    self._lift(throw)
                    kept.since = new.lying.since
                    self._settle([Arrival(kept, new.trail, True), new])
                    return True
                if _may_agree(throw.side, new.trail.origin.side):
                    throw.dice[throw.dice.index(gone)] = new.lying
                    throw.moved = True
                    return True
        return False

    def _tell_faces(self, throw: Throw, at: float | None = None) -> None:
        throw.dice.sort(key=lambda die: die.place.real if throw.told is None else 0)
        dice = tuple(_die(die) for die in throw.dice)
        reading = [(shown(die), die.sure) for die in dice]
        if reading != throw.told:
            throw.told = reading
            lies = self._hands.bearing(sum(die.place for die in throw.dice) / len(dice))
            at = self._changes.at if at is None else at
            self._news.append(Settled(at, throw.number, dice, throw.side, lies))


def _die(lying: Lying) -> Die:
    piece = lying.piece
    assert isinstance(piece, Die)
    return piece


def _ends(throw: Throw) -> list[float]:
    """When each place was left empty; nothing unless they all are."""
    ends = [die.bare_at for die in throw.dice if die.bare_at is not None]
    return ends if len(ends) == len(throw.dice) else []


def _side(group: list[Arrival]) -> float | None:
    return sum((one.trail.origin for one in group[1:]), group[0].trail.origin).side


def _may_agree(first: float | None, second: float | None) -> bool:
    return first is None or second is None or bool(apart(first, second) < 30)

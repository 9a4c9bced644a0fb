"""Gathers the dice that come to rest into throws, and tells what becomes of each throw."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import permutations, product

from vision.changes import Changes
from vision.hands import Hands, may_agree
from vision.lying import Lying, shown
from vision.pairing import Account, Arrival, Verdict, verdicts
from vision.sightings import Die, Lifted, Rolled, Settled, Sighting, Touched, Uncovered
from vision.trails import Trails

REST_S = 0.11  # A video may repeat a frame, so two alike do not prove that a die has stopped.
NUDGE_SIZES = 4
WAIT_S = 0.7  # The longest that dice at rest wait for others that may tell whose they are.
_PLAIN = 4.0  # A verdict that wins by so much need not wait.


@dataclass(eq=False)
class Throw:
    number: int
    dice: list[Lying]
    side: float | None
    alone: Arrival | None  # Its only die, whose partner may yet turn up.
    told: object = None
    touched_at: float | None = None
    moved: bool = False


class Throws:
    def __init__(
        self, changes: Changes, hands: Hands, trails: Trails, numbers: Iterator[int]
    ) -> None:
        self._changes, self._hands, self._trails = changes, hands, trails
        self._moving: deque[list[complex]] = deque([[]] * 3, maxlen=3)
        self._numbers = numbers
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

    def tell(self, last: bool) -> list[Sighting]:
        self._news = []
        self._hint()
        self._arrivals = [arrival for arrival in self._arrivals if not arrival.lying.gone]
        self._follow_nudges()
        if self._arrivals:
            self._gather(last)
        while last and self._arrivals:
            self._gather(last)
        for throw in list(self._throws):
            self._tell_hands(throw, last)
        for throw in self._throws:
            self._tell_faces(throw)
        return self._news

    def _hint(self) -> None:
        """Tell of a tumble when something like a die has gone straight for three frames."""
        now, hands = self._changes.at, self._hands
        self._hints = [hint for hint in self._hints if hint.at > now - 1.2]
        # Larger blobs, and those at the rim, are fingers or the glow of a lamp.
        moving = [
            blob.place
            for blob in hands.loose
            if blob.still_s == 0
            and 0.4 < blob.area / hands.die**2 < 2.5
            and hands.reach(blob.place) < 0.85
        ]
        self._moving.append(moving[:8])
        if hands.playing and any(
            abs(a - c) > max(1.5 * hands.die, 3 * abs(a - 2 * b + c))
            for a, b, c in product(*self._moving)
        ):
            side = hands.thrower()
            if not any(may_agree(hint.side, side) for hint in self._hints):
                self._hints.append(Rolled(now, side))
                self._news.append(self._hints[-1])

    def _follow_nudges(self) -> None:
        """Dice that turn up near missing ones, with the same faces, may be those."""
        for new in list(self._arrivals):
            missing = [die for throw in self._throws for die in throw.dice if not die.in_sight]
            new.nudged_from = [old for old in missing if self._may_be(old, new)]
            if new.nudged_from and (new.with_scene or not self._hands.playing):
                self._nudge(new.nudged_from[0], new)

    def _may_be(self, old: Lying, new: Arrival) -> bool:
        before, now = _die(old), _die(new.lying)
        if (sizes := abs(new.lying.place - old.place) / old.size) > NUDGE_SIZES:
            return False
        if new.with_scene or not self._hands.playing:
            frame, bump = self._changes.frame, self._changes.bump
            return before.value == now.value and old.looks_like(new.lying, frame, bump)
        doubted = not (before.sure and now.sure) and sizes < 1.5
        return (before.value == now.value or doubted) and (old.unlike(new.lying) < 1 or sizes < 2)

    def _nudge(self, old: Lying, new: Arrival) -> None:
        throw = next(throw for throw in self._throws if old in throw.dice)
        self._arrivals.remove(new)
        new.lying.inherit(old)
        throw.dice[throw.dice.index(old)] = new.lying
        throw.moved |= abs(new.lying.place - old.place) > 0.3 * old.size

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
        waiting = [blob.place for blob in self._hands.loose if self._changes.unread(blob)]
        waiting += [new.lying.place for new in self._arrivals if new.nudged_from]
        return any(self._hands.cover(box) or any(map(box.holds, waiting)) for box in boxes)

    def _lift(self, throw: Throw) -> None:
        at = max(_ends(throw), default=self._changes.at)
        self._throws.remove(throw)
        self._news.append(Lifted(at, throw.number, self._side_over(throw.dice, at - 0.7)))

    def _side_over(self, dice: list[Lying], since: float) -> float | None:
        return self._hands.side_over([die.place for die in dice], since)

    def _gather(self, last: bool) -> None:
        """Make throws of the arrivals that need wait no longer."""
        lone = {
            throw.alone: throw
            for throw in self._throws
            if throw.alone and not throw.alone.lying.gone and throw.dice == [throw.alone.lying]
        }
        # Nudges come first, since a new throw ends those whose dice are gone.
        found = verdicts([*lone, *self._arrivals])
        for verdict in sorted(found, key=lambda verdict: not verdict.account.nudged):
            first, *others = group = verdict.account.arrivals
            if group[-1] in lone or not (last or self._is_ripe(verdict)):
                continue
            if verdict.account.nudged:
                self._nudge(verdict.account.nudged, first)
                continue
            self._arrivals = [arrival for arrival in self._arrivals if arrival not in group]
            first.nudged_from = ()
            side = verdict.account.side if verdict.margin > 0.3 else None
            if first in lone:
                lone[first].dice.append(others[0].lying)
                lone[first].side, lone[first].alone = side, None
            elif others or not self._is_rolled_again(first, side):
                self._settle([one.lying for one in group], side, None if others else first)
            if others:
                self._credit(verdict.account)

    def _is_ripe(self, verdict: Verdict) -> bool:
        changes, account = self._changes, verdict.account
        dice = [arrival.lying for arrival in account.arrivals]
        rested = changes.at - max(die.since for die in dice)
        if account.nudged:  # Or it is half of a throw, and the other half is still to come.
            return verdict.margin > 1.5 * _PLAIN or rested > WAIT_S / 2
        plain = len(dice) == 2 and verdict.margin > _PLAIN
        if rested < REST_S:
            # Dice that were seen to slow down have stopped, even if a frame was repeated.
            steps = zip(account.paths, dice, strict=True)
            eased = all(p.links and abs(p.links[0].place - d.place) < d.size for p, d in steps)
            return plain and eased and all(die.piece.sure for die in dice)
        tumbling = any(
            blob.still_s < REST_S and not blob.at_edge and changes.unread(blob)
            for blob in self._hands.loose
        )
        hiding = any(self._hands.cover(die.box(5)) for die in dice)
        return plain or rested >= WAIT_S or not (tumbling or hiding)

    def _credit(self, account: Account) -> None:
        """What is known to be of this throw is of no other."""
        for spot in account.spots:
            spot.claimed = True
        if account.release:
            arm, pose = account.release
            arm.threw = pose
            self._trails.learn(sum(p.stopped[0] for p in account.paths) / 2 - pose.at)

    def _settle(self, dice: list[Lying], side: float | None, alone: Arrival | None = None) -> None:
        for old in [old for old in self._throws if all(die.gone for die in old.dice)]:
            if not (self._may_be_nudged(old) and self._changes.at - max(_ends(old)) < 0.5):
                self._lift(old)
        self._throws.append(throw := Throw(next(self._numbers), dice, side, alone))
        if not any(may_agree(hint.side, side) for hint in self._hints):
            self._news.append(Rolled(min(die.since for die in dice), side))
        self._tell_faces(throw, max(die.since for die in dice))

    def _is_rolled_again(self, new: Arrival, side: float | None) -> bool:
        """Give a lone die to a throw that has lost one."""
        for throw in self._throws:
            for gone, kept in permutations(throw.dice, 2):
                if not (gone.gone and kept.in_sight):
                    continue
                if not self._hands.playing:  # A new slide, of which one half is as before.
                    self._lift(throw)
                    kept.since = new.lying.since
                    self._settle([kept, new.lying], side)
                    return True
                if may_agree(throw.side, side):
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

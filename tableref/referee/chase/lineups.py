"""Who is playing, and from which places, going by the order and the sides of the throws.

A line-up is one story of the table. Every throw tests it: the dice should come from the next
player in that line-up, at that player's place. Its chances below are guesses, not fitted.
"""

import heapq
import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import permutations
from typing import NamedTuple

from tableref.games.match import Seat
from tableref.referee.chase.throws import AIR_S
from tableref.referee.seating import to_even, turn
from vision.sightings import Settled

Players = frozenset[Seat]
Ways = Iterator[tuple[float, "Lineup"]]  # What may have happened next, each with its chance.

MOST, FAINTEST = 30, 3e-5  # Line-ups that are kept.

# That the dice were gathered up and handed out again: after a ruling, and with an empty tray.
AFTER_A_STOP, AFTER_A_LULL, UNSEEN = 0.8, 0.4, 0.03
LULL_S = 9
RECALLED = 6  # Throws after a stop, in which a ruling may still be about it.
SOMEBODY_WENT = 0.5  # When they were, and we had heard nothing of it.
OVERLOOKED = 0.2  # That another went, if it was not whoever we had heard of.
MID_PLAY = 0.002  # That a player leaves or comes back with the dice still going round.
SHUFFLERS, NEW_HABIT = 0.3, 0.03  # Tables that spread out to fill an empty place.

AGAIN, OUT_OF_TURN = 0.03, 0.02  # The same player throws; anyone else does.
PUT_DOWN, BEFORE = 0.7, 25  # In place of AGAIN, if the dice lie this few degrees from the next.
LIFT_MISSED = 0.02
OTHER_DICE = 0.01  # One die before the final, or two in it.

# How far a hand's side misses its place, in degrees, and how often.
MISSES = ((7, 0.85), (18, 0.14))
ANOTHERS_HAND = 0.01
FIRST_SPREAD, FIDGET = 8, 1.5  # Of a place: before any throw, and from one throw to the next.


class Throw(NamedTuple):
    settled: Settled
    lying: Mapping[int, Settled]  # The earlier throws that were still in the tray.
    pairs: int
    quiet_s: float  # Since the throw before.


class Pair(NamedTuple):
    throw: int  # Its last.
    seat: Seat  # Who made it.


class Lineup(NamedTuple):
    playing: Players
    places: tuple[float, ...]
    variances: tuple[float, ...]
    shuffles: bool
    pairs: tuple[Pair, ...] = ()
    dealt: int = 0  # Pairs that nobody has thrown yet.

    def left_of(self, seat: Seat) -> Seat:
        return min((other for other in self.playing if other > seat), default=min(self.playing))

    def shuffled(self) -> "Lineup":
        """Each may have stayed put, or gone all the way to an even spacing."""
        halves = [way / 2 for way in to_even(self.places, self.playing)]
        places = (place + half for place, half in zip(self.places, halves, strict=True))
        spreads = (old + (half / 2) ** 2 for old, half in zip(self.variances, halves, strict=True))
        return self._replace(places=tuple(places), variances=tuple(spreads))

    def turns(self, throw: Throw) -> Iterator[tuple[float, Seat, Pair | None]]:
        """Who may throw next, how likely that is, and with which pair."""
        lying = throw.lying
        free = {pair: LIFT_MISSED if pair.throw in lying else 1.0 for pair in self.pairs}
        among = max(1, sum(free.values()) + self.dealt)
        for pair, chance in free.items():
            yield chance / among, (following := self.left_of(pair.seat)), pair
            if pair.seat in self.playing:
                before = abs(turn(throw.settled.lies, self.places[following])) < BEFORE
                yield chance * (PUT_DOWN if before else AGAIN) / among, pair.seat, pair
        anyone = (self.dealt / among or OUT_OF_TURN) / len(self.playing)
        lifted = [pair for pair in free if pair.throw not in lying and not self.dealt]
        for seat in self.playing:
            behind = min(lifted, key=lambda p: (seat - p.seat) % len(self.places), default=None)
            yield anyone, seat, behind

    def after(self, throw: Settled, seat: Seat, pair: Pair | None, most: int) -> "Lineup":
        places, variances = list(self.places), list(self.variances)
        if throw.side is not None:
            gain = _fit(places[seat], variances[seat], throw.side)[1]
            places[seat] += gain * turn(places[seat], throw.side)
            variances[seat] = variances[seat] * (1 - gain) + FIDGET**2
        pairs = (*(other for other in self.pairs if other != pair), Pair(throw.throw, seat))
        dealt = max(0, self.dealt - (pair is None or pair.seat != seat))
        return Lineup(
            self.playing, tuple(places), tuple(variances), self.shuffles, pairs[-most:], dealt
        )


class Lineups:
    def __init__(self, playing: Collection[Seat], places: Sequence[float], pairs: int) -> None:
        variances = (FIRST_SPREAD**2,) * len(places)
        first = Lineup(frozenset(playing), tuple(places), variances, False, dealt=max(pairs, 2))
        self.weighed = [(1 - SHUFFLERS, first), (SHUFFLERS, first._replace(shuffles=True))]
        # A ruling may come after the table has played on, so the last stop is kept to go back to.
        self._stopped, self._at_stop = -math.inf, self.weighed
        self._since: list[Throw] | None = None
        self._rumours: dict[Players, float] = {}  # Who may have gone out at it.

    @property
    def _at_a_stop(self) -> bool:
        last = self._stopped + AIR_S
        return self._since is not None and all(one.settled.at <= last for one in self._since)

    def chance(self, playing: Collection[Seat]) -> float:
        return sum(chance for chance, one in self.weighed if one.playing == {*playing})

    def absent(self, seat: Seat) -> float:
        return sum(chance for chance, one in self.weighed if seat not in one.playing)

    def told(self, seat: Seat, odds: float) -> None:
        """Takes in evidence that makes it so many times likelier that a player is out."""
        self._keep([(p * (1 if seat in one.playing else odds), one) for p, one in self.weighed])

    def stop(self, at: float) -> None:
        """Play has stopped for a ruling. Until it goes on, it is all one stop."""
        if not self._at_a_stop:
            self._stopped, self._at_stop, self._since, self._rumours = at, self.weighed, [], {}

    def rumour(self, at: float, gone: Players, chance: float) -> None:
        """They may have gone out at the last stop, so the throws since are weighed again."""
        if self._since is None:
            self.stop(at)
        self._rumours[gone] = 1 - (1 - chance) * (1 - self._rumours.get(gone, 0))
        again, self._since, self.weighed = self._since or [], [], self._at_stop
        for throw in again:
            self.thrown(throw)

    def returned(self, back: Players) -> None:
        self._keep([(p, one._replace(playing=one.playing | back)) for p, one in self.weighed])
        self._since = None

    def thrown(self, throw: Throw) -> None:
        settled, lying, pairs, quiet_s = throw
        since, resumes = self._since, self._at_a_stop and settled.at > self._stopped + AIR_S
        gathered = AFTER_A_STOP if resumes else AFTER_A_LULL if quiet_s > LULL_S else UNSEEN
        gathered *= LIFT_MISSED if lying else 1
        rumours = self._rumours if resumes else {}
        pairs, single = max(pairs, 2), len(settled.dice) == 1
        before = [
            (chance * way * change, changed)
            for chance, lineup in self.weighed
            for way, dealt in ((1 - gathered, 0), (gathered, pairs))
            for change, changed in _changes(lineup, dealt, rumours, FAINTEST / chance / way)
        ]
        if single and [len(one.dice) for one in lying.values()] == [1]:
            before += self._any_two(*lying.values())
        ways = [
            (chance * way * fit * dice, lineup, seat, pair)
            for chance, lineup in before
            for dice in [1 if single == (len(lineup.playing) == 2) else OTHER_DICE]
            for way, seat, pair in lineup.turns(throw)
            for fit, _ in [_fit(lineup.places[seat], lineup.variances[seat], settled.side)]
        ]
        likeliest = heapq.nlargest(2 * MOST, ways, key=lambda way: way[0])
        self._keep([(p, one.after(settled, seat, pair, pairs)) for p, one, seat, pair in likeliest])
        self._since = [*since, throw] if since is not None and len(since) < RECALLED else None

    def _any_two(self, first: Settled) -> Ways:
        """Whoever we thought was playing, two who throw one die each may be the finalists."""
        best, side = self.weighed[0][1], first.side
        fits = [_fit(*seat, side)[0] for seat in zip(best.places, best.variances, strict=True)]
        present = [max(OUT_OF_TURN, 1 - self.absent(seat)) for seat in range(len(fits))]
        unawares = sum(chance for chance, one in self.weighed if len(one.playing) > 2)
        for seat, other in permutations(range(len(fits)), 2):
            two = best._replace(playing=frozenset((seat, other)), pairs=(), dealt=2)
            chance = unawares * present[seat] * present[other] * fits[seat] / max(fits)
            yield chance, two.after(first, seat, None, 2)

    def _keep(self, weighed: list[tuple[float, Lineup]]) -> None:
        """Line-ups that foretell the same are merged into the likeliest of them."""
        merged: dict[object, tuple[float, Lineup]] = {}
        for chance, one in sorted(weighed, key=lambda each: -each[0]):
            key = one.playing, one.shuffles, one.pairs, one.dealt
            so_far, first = merged.get(key, (0, one))
            merged[key] = so_far + chance, first
        kept = sorted(merged.values(), key=lambda each: -each[0])[:MOST]
        total = sum(chance for chance, _ in kept)
        self.weighed = [(p / total, one) for p, one in kept if p > FAINTEST * total]


def _changes(lineup: Lineup, dealt: int, rumours: Mapping[Players, float], least: float) -> Ways:
    """Who may have gone or come back. It nearly always happens while the dice are gathered."""
    playing, unheard = lineup.playing, 1 - max(rumours.values(), default=0)
    anyone = (OVERLOOKED if rumours else SOMEBODY_WENT) * unheard / len(playing)
    # In mid play, a player's leaving shows only when their turn comes.
    due = playing if dealt else {lineup.left_of(pair.seat) for pair in lineup.pairs}
    changes = {playing - {seat}: anyone if dealt else MID_PLAY for seat in due}
    for seat in {*range(len(lineup.places))} - playing:
        changes[playing | {seat}] = MID_PLAY / 10
    for seats, chance in rumours.items():
        changes[playing - seats] = chance if dealt else chance**3
    changes[playing] = max(unheard / 2, 1 - sum(changes.values()))
    total = sum(changes.values())
    for players, chance in changes.items():
        if len(players) < 2 or chance < least:
            continue
        if not dealt:
            yield chance / total, lineup._replace(playing=players)
            continue
        anew = lineup._replace(playing=players, pairs=(), dealt=dealt)
        for habit, shuffles in ((1 - NEW_HABIT, anew.shuffles), (NEW_HABIT, not anew.shuffles)):
            if chance * habit > least:
                one = anew._replace(shuffles=shuffles)
                yield chance * habit / total, one.shuffled() if shuffles else one


def _fit(place: float, variance: float, side: float | None) -> tuple[float, float]:
    """How likely a hand is to come from that side, and how far toward it the place then moves."""
    if side is None:
        return 1, 0
    off, total, gain = turn(place, side), ANOTHERS_HAND / 360, 0.0
    for miss, share in MISSES if abs(off) < 90 else ():
        spread = variance + miss**2
        density = share * math.exp(-(off**2) / spread / 2) / math.sqrt(math.tau * spread)
        total, gain = total + density, gain + density * variance / spread
    return total, gain / total

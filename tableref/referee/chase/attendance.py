"""Notices who is really playing, when the table has settled something by itself."""

from collections.abc import Iterable
from dataclasses import dataclass

from speech.hearings import Phrase, Player, YesNo, apart
from tableref.games.chase import events as e
from tableref.games.chase.state import Chase
from tableref.games.match import Seat
from tableref.referee.chase import lines
from tableref.referee.messages import Query
from tableref.referee.seating import CLEAR_BY, nearest
from tableref.referee.umpire import Umpire
from vision.sightings import Lifted, Settled, Sighting

PASS_S = (0.8, 7.0)  # From a pair's being lifted to the next player's throw.
TOGETHER_S = 1.2  # Pairs that are all lifted within this are being gathered up.
FINAL_S = 3.0  # The finalists' dice land within this of each other.
PASSED_OVER = 2
IDLE_LAPS = 3


@dataclass(slots=True)
class Throw:
    settled: Settled
    seat: Seat
    lifted: float | None = None


class Attendance:
    def __init__(self, umpire: Umpire[Chase]) -> None:
        self._umpire = umpire
        self._throws: dict[int, Throw] = {}  # Those that lie, or are on their way to the next.
        self._passed_over: dict[Seat, int] = {}  # Since each last threw.
        self._last_threw: dict[Seat, float] = {}
        self._idle: dict[Seat, int] = {}  # The others' throws since each last threw.
        self._asked: set[Seat] = set()
        self._gatecrasher: Seat | None = None  # One who is out, and has thrown.
        self._thrown_since = 0  # The dice were last gathered up.
        self._strange = 0  # Throws in a row that we could not follow.

    @property
    def astray(self) -> bool:
        """The table may have other players than we think."""
        return self._gatecrasher is not None or any(self._passed_over.values())

    @property
    def lying(self) -> list[Settled]:
        return [throw.settled for throw in self._throws.values() if throw.lifted is None]

    @property
    def in_final(self) -> bool:
        return [len(settled.dice) for settled in self.lying] == [1, 1]

    def regather(self) -> None:
        """Play has stopped, so whoever throws next need not follow whoever threw last."""
        self._throws.clear()
        self._thrown_since = 0

    def suspect(self, seats: Iterable[Seat]) -> None:
        """The table may have put them out, and that counts as being passed over once."""
        for seat in {*seats} & {*self._umpire.game.playing}:
            self._passed_over[seat] = max(1, self._passed_over.get(seat, 0))

    def see(self, sighting: Sighting) -> None:
        throw = self._throws.get(getattr(sighting, "throw", -1))
        if isinstance(sighting, Lifted) and throw:
            throw.lifted = sighting.at
            together = [
                t for t in self._throws.values() if t.lifted and t.lifted > sighting.at - TOGETHER_S
            ]
            if len(together) > 1 and not self.lying:
                self.regather()
        elif isinstance(sighting, Settled) and throw:
            throw.settled = sighting
        elif isinstance(sighting, Settled) and sighting.side is not None:
            self._thrown(sighting, self._seat(sighting.side, final=len(sighting.dice) == 1))

    def followed(self, surely: bool) -> None:
        """After a lap of throws that fit nobody's turn, it says that it is lost."""
        self._strange = 0 if surely else self._strange + 1
        game = self._umpire.game
        if self._strange > len(game.playing) * len(game.pairs) and not self._umpire.question:
            self._strange = 0
            self._ask(Query("who is out"), Player)

    def _seat(self, side: float, final: bool) -> Seat:
        """Those who are still in may have shuffled toward an empty place."""
        game, hands = self._umpire.game, self._umpire.seating.hands
        ruled_out = {out.seat for out in game.out if out.why != "table"} - {self._gatecrasher}
        seats = [seat for seat in range(len(hands)) if not (final and seat in ruled_out)]
        return min(seats, key=lambda s: apart(side, hands[s]) + CLEAR_BY * (not game.lives[s]))

    def _thrown(self, settled: Settled, seat: Seat) -> None:
        game, before = self._umpire.game, self._passer(settled.at, seat)
        self._throws[settled.throw] = Throw(settled, seat)
        self._last_threw[seat], self._passed_over[seat] = settled.at, 0
        self._thrown_since += 1
        self._asked.discard(seat)
        self._count_idle(seat)
        if len(settled.dice) == 1:
            self._see_final(settled)
        elif not game.lives[seat]:
            self._gatecrasher = seat
        elif before is not None and not game.lives[before]:
            self._see_return(before, seat)
        elif before is not None and before != seat:
            if self._gatecrasher in self._between(before, seat, range(len(game.players))):
                self._gatecrasher = None
            skipped = self._between(before, seat, game.playing)
            for other in skipped if len(skipped) <= 2 else ():
                self._pass_over(other)

    def _passer(self, at: float, seat: Seat) -> Seat | None:
        """Who last threw the pair that this player has just thrown."""
        game, soonest, latest = self._umpire.game, *PASS_S
        self._throws = {n: t for n, t in self._throws.items() if (t.lifted or at) > at - latest}
        lifted = {n: t for n, t in self._throws.items() if t.lifted is not None}
        own = [n for n, t in lifted.items() if t.seat == seat]
        passed = [n for n, t in lifted.items() if (t.lifted or at) < at - soonest]
        pair = min(
            passed, key=lambda n: (seat - lifted[n].seat - 1) % len(game.players), default=None
        )
        if pair is None or game.left_of(lifted[pair].seat) != seat:
            if own:
                pair = own[-1]  # They have put the dice down, or thrown them again.
            elif self._thrown_since < len(game.pairs):
                pair = None  # It is the first throw of another pair.
        return None if pair is None else self._throws.pop(pair).seat

    def _count_idle(self, thrower: Seat) -> None:
        playing = self._umpire.game.playing
        self._idle = {seat: self._idle.get(seat, 0) + 1 for seat in playing} | {thrower: 0}
        for seat in playing:
            if self._idle[seat] > IDLE_LAPS * len(playing):
                self._idle[seat] -= len(playing)
                self.suspect([seat])
                self._pass_over(seat)

    def _between(self, before: Seat, after: Seat, among: Iterable[Seat]) -> list[Seat]:
        seats = len(self._umpire.game.players)
        return [s for s in among if 0 < (s - before) % seats < (after - before) % seats]

    def _see_return(self, seat: Seat, next_player: Seat) -> None:
        """Both neighbours must be in their own places, or one of them has only moved up."""
        umpire, game = self._umpire, self._umpire.game
        went = next((out.at for out in game.out if out.seat == seat), None)
        behind = min(game.playing, key=lambda other: (seat - other) % len(game.players))
        if (
            went is not None
            and next_player == game.left_of(seat)
            and self._last_threw.get(behind, 0) > went
        ):
            self._gatecrasher = None
            umpire.move(e.Reinstated(umpire.now, seat), quietly=True)

    def _see_final(self, settled: Settled) -> None:
        umpire = self._umpire
        lying = [throw for throw in self._throws.values() if throw.lifted is None]
        finalists = {
            t.seat
            for t in lying
            if len(t.settled.dice) == 1 and t.settled.at > settled.at - FINAL_S
        }
        if not len(lying) == len(finalists) == 2 or (umpire.game.in_final and not self.astray):
            return
        hands, seats = umpire.seating.hands, {*umpire.game.playing, *finalists}
        if all(
            nearest(one.settled.side, hands, seats) == one.seat
            and apart(one.settled.side or 0, hands[one.seat]) < 1.5 * CLEAR_BY
            for one in lying
        ):
            for seat in finalists - {*umpire.game.playing}:
                umpire.move(e.Reinstated(umpire.now, seat), quietly=True)
            for seat in sorted(seats - finalists, key=lambda seat: self._last_threw.get(seat, 0)):
                self._bench(seat)
            self._passed_over, self._gatecrasher = {}, None
        elif not umpire.game.in_final:
            self._ask(Query("who is out"), Player)

    def _pass_over(self, seat: Seat) -> None:
        self._passed_over[seat] = self._passed_over.get(seat, 0) + 1
        if self._passed_over[seat] < PASSED_OVER:
            return
        if seat in self._asked:
            self._bench(seat)
        elif not (self._umpire.question or self._umpire.game.challenge or self._umpire.game.catch):
            self._asked.add(seat)
            self._ask(Query("is out", about=seat), YesNo)

    def _ask(self, query: Query, kind: type[Phrase]) -> None:
        def answered(answer: Phrase | None) -> None:
            seat = answer.seat if isinstance(answer, Player) else query.about
            if (
                seat is not None
                and answer != YesNo(False)
                and (answer or self._passed_over.get(seat))
            ):
                self._bench(seat)

        game = self._umpire.game
        self._umpire.ask(
            lines.question(game, query), answered, kind, among=game.playing, query=query
        )

    def _bench(self, seat: Seat) -> None:
        if self._umpire.move(e.Benched(self._umpire.now, seat), quietly=True):
            self._passed_over.pop(seat, None)

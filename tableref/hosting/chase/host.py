"""Runs the dealer and the computer players, and makes them wait where that is only fair."""

from collections.abc import Collection, Iterator, Mapping
from functools import partial

from tableref.games.chase import events as e
from tableref.games.chase.state import Chase
from tableref.games.chase.turn import fact_of
from tableref.games.match import Event, Restored, Resumed, Seat, Undone
from tableref.hosting.chase import computer, dealer
from tableref.hosting.chase.tutor import Tutor
from tableref.hosting.dealing import Dealing, Learner, Wish

FAIR_S = 15  # The longest that computers wait for people after something is taken back.


class Host:
    def __init__(self) -> None:
        self._tutors: dict[Seat, Tutor] = {}
        self.fair_until: float | None = None
        self._owed: set[Seat] = set()  # People who held dice then, and have yet to pass them.

    def meet(self, game: Chase, learners: Mapping[Seat, Learner]) -> None:
        for seat, learner in learners.items():
            self._tutors.pop(seat, None)
            self.tutor(game, seat).recall(learner.history)

    def tutor(self, game: Chase, seat: Seat) -> Tutor:
        if seat not in self._tutors:
            self._tutors[seat] = Tutor(game.levels[seat], game.options.sides)
        return self._tutors[seat]

    def follow(self, game: Chase, event: Event, computers: Collection[Seat]) -> None:
        self._learn(game, event)
        taken_back = isinstance(event, Undone) or (isinstance(event, Restored) and not event.redone)
        people = {seat for seat in game.playing if seat not in computers}
        if taken_back and computers and people:
            self.fair_until, self._owed = event.at + FAIR_S, people & {*game.holders}
        elif isinstance(event, Resumed) and self.fair_until is not None:
            self.fair_until = event.at + FAIR_S
        elif isinstance(event, e.Shouted | e.Spread | Restored):
            self.end_fair_turn()
        elif isinstance(event, e.Called | e.Passed) and event.seat in people:
            self._owed &= {*game.holders}
            if not self._owed:
                self.end_fair_turn()

    def _learn(self, game: Chase, event: Event) -> None:
        match event:
            case e.Rolled(seat=seat):
                self.tutor(game, seat).rolls += 1
            case e.Helped(seat=seat, sure=True):
                roll = game.pairs[game.holders.index(seat)].roll
                if roll and roll.sure and roll.faces and game.helps(roll) == 1 and not roll.muddled:
                    self.tutor(game, seat).note(roll.faces, right=False)
            case e.Called(seat=int(seat), verdict="right" | "wrong"):
                call = game.calls[-1]
                if (
                    game.is_first_try(call)
                    and not call.roll.helped
                    and (fact := fact_of(game, call))
                ):
                    self.tutor(game, seat).note(fact, call.verdict == "right")

    def end_fair_turn(self) -> None:
        self.fair_until = None

    def wishes(
        self, game: Chase, dealing: Dealing, own_screens: Collection[Seat]
    ) -> Iterator[Wish]:
        queued = _queued(game, {*game.playing} - {*dealing.computers, *own_screens})
        wishes = [*dealer.wishes(game, dealing, partial(self.tutor, game))]
        for seat, pace in dealing.computers.items():
            wishes += computer.wishes(game, seat, pace, dealing.seed)
        computers_wait = (queued or self.fair_until is not None) and not game.challenge
        for wish in wishes:
            mover = getattr(wish.move, "seat", None)
            if isinstance(wish.move, e.Rolled):
                if mover not in queued:
                    yield wish
            elif not (computers_wait and mover in dealing.computers):
                yield wish


def _queued(game: Chase, sharing: Collection[Seat]) -> set[Seat]:
    """Who has dice but must wait for the one keypad. Their roll waits too, and so their clock."""
    pairs = [pair for pair in game.pairs if pair.holder in sharing]
    waiting = [pair for pair in pairs if not pair.standing]
    if len(waiting) == len(pairs):  # It is free for whoever has waited longest, or is in front.
        waiting.sort(
            key=lambda p: (p.roll.at if p.roll else -1, game.left_of(p.holder) in game.holders)
        )
        waiting = waiting[1:]
    return {pair.holder for pair in waiting}

"""Counts the plays as they are laid, and keeps the hands' sizes true to what is seen."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from speech.hearings import Phrase, Player
from tableref.games.dominoes import events as e
from tableref.games.dominoes.state import Dominoes
from tableref.games.match import Seat
from tableref.referee.dominoes import lines
from tableref.referee.dominoes.table import RIM, SWEEP_S, Lying, Table, heaps, owner
from tableref.referee.messages import Query
from tableref.referee.umpire import Alarm, Umpire
from tableref.sayings import line

LAID_S = 0.3  # A tile must lie for this long to be played.
SAME_PLAY_S = 2.5  # A count that is said and tiles that are seen, this close, are one play.


class Plays:
    """`before_play` is told when each was laid, since that may show a roll that was missed."""

    def __init__(
        self, umpire: Umpire[Dominoes], table: Table, before_play: Callable[[float], None]
    ) -> None:
        self._umpire, self._table, self._before_play = umpire, table, before_play
        self.slack = [0] * len(umpire.game.players)  # By how much each hand may be miscounted.
        self._newest: tuple[Seat, float] | None = None
        self._said: tuple[int, float] | None = None  # A count that nobody is known to have said.
        self._by_word: set[Seat] = set()  # Their word counts over the camera's.

    def begin(self) -> None:
        self._newest, self._said, self._by_word = None, None, set()

    def doubt(self, tiles: int, seats: Iterable[Seat] | None) -> None:
        for seat in range(len(self.slack)) if seats is None else seats:
            self.slack[seat] += tiles

    def alarms(self) -> Iterator[Alarm]:
        for heap in heaps(one for one in self._table.loose if not one.up):
            yield max(one.since for one in heap) + LAID_S, partial(self._place, heap)
        if self._said and not self._umpire.question:
            yield self._said[1] + SAME_PLAY_S, partial(self._ask_whose, self._said[0])

    def hear_count(self, seat: Seat | None, count: int) -> None:
        umpire = self._umpire
        if seat is None and not umpire.senses.camera:
            seat = umpire.game.turn
        if seat is None and self._newest and umpire.now - self._newest[1] < SAME_PLAY_S:
            seat = self._newest[0]
        if seat is None:
            self._said = count, umpire.now
        else:
            self._by_word.add(seat)
            self.count(seat, count)

    def hear_pass(self, seat: Seat | None) -> None:
        """Nobody has to say it, so with a camera it never ends a throw in which tiles lie."""
        umpire, game = self._umpire, self._umpire.game
        last = game.turn == game.order[-1] and game.throw and game.throw.bare and seat is None
        if game.throw and not (umpire.senses.camera and (last or not game.laying)):
            umpire.move(e.Passed(umpire.now, game.turn if seat is None else seat), quietly=True)

    def add(self, seat: Seat, heap: list[Lying]) -> None:
        for one in heap:
            one.play_of, one.spare, one.was_played = seat, False, True
        if seat not in self._by_word:
            self.count(seat, len(self._table.play(seat)), at_least=True)

    def count(self, seat: Seat, count: int, at_least: bool = False) -> None:
        umpire, game = self._umpire, self._umpire.game
        more = count - game.throw.plays[seat] if game.throw else 0
        if game.throw and (more > 0 or (more and not at_least)):
            if more > game.hands[seat]:
                self.hold(seat, more)
                self.doubt(2, [seat])
            late = game.order.index(seat) < game.throw.turn or game.challenge is not None
            umpire.move(e.Played(umpire.now, seat, count, anyhow=late))

    def hold(self, seat: Seat, count: int) -> None:
        """The table shows that this is the size of a hand."""
        if count != self._umpire.game.hands[seat]:
            self._umpire.move(e.Amended(self._umpire.now, seat, count, "tiles", True), True)

    def _place(self, heap: list[Lying]) -> None:
        umpire, table = self._umpire, self._table
        seat, since = owner(heap, umpire.seating.hands), min(one.since for one in heap)
        swept = any(other != seat and since - at < SWEEP_S for other, at in table.taken.items())
        idle = [one for one in table.tiles if one.spare and not one.up and not one.was_played]
        in_stock = any(len(pile) > 2 and heap[0] in pile for pile in heaps([*heap, *idle]))
        imagined = not any(one.tile.domino.sure or one.tile.side is not None for one in heap)
        if swept or in_stock or imagined or all(one.tile.reach > RIM for one in heap):
            seat = None
        elif seat is not None and len(heap) <= 2:
            self._before_play(since)
        throw = umpire.game.throw
        traded = throw and any(seat in (one.giver, one.taker) for one in throw.verdicts)
        if seat is None or not throw or traded or len(heap) + len(table.play(seat)) > 2:
            for one in heap:
                one.spare = True
            return
        self._newest, said, self._said = (seat, umpire.now), self._said, None
        if said:
            self.hear_count(seat, said[0])
        self.add(seat, heap)

    def _ask_whose(self, count: int) -> None:
        def answered(phrase: Phrase | None) -> None:
            if isinstance(phrase, Player):
                self.hear_count(phrase.seat, count)

        self._said = None
        if self._umpire.game.throw:
            text = line("dominoes.who laid", count=lines.half(count))
            self._umpire.ask(text, answered, Player, query=Query("who laid"))

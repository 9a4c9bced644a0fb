"""Scores the hands that are shown. They, and not our count, tell that a round is over."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

from speech.hearings import Number, Pips
from tableref.games.dominoes import events as e
from tableref.games.dominoes.state import HAND, Dominoes
from tableref.games.dominoes.tiles import Tile, paired, pips, third_copy
from tableref.games.match import Seat
from tableref.referee.dominoes import lines
from tableref.referee.dominoes.inquiry import Inquiry
from tableref.referee.dominoes.plays import Plays
from tableref.referee.dominoes.table import Lying, Table, hand_of, heaps, owner
from tableref.referee.messages import Query
from tableref.referee.umpire import Alarm, Umpire
from tableref.sayings import line
from vision.sightings import Domino

SHOWN_S = 1.0  # For a hand of just the size that we counted.
DOUBT_S = 2.0  # For any other, which may be half laid, or a play.
UNSEEN_S = 10.0
SHUFFLE_S = 30.0
MISSED = 2  # Tiles of a hand that we may not have seen go.
UNKNOWN_HAND = 3  # Counted for a player who plays on with what we took for an empty hand.


@dataclass
class Hand:
    due: float = math.inf  # Infinite with nothing to weigh, or while a question is open.
    lying: list[Lying] = field(default_factory=list)
    lots: list[tuple[Domino, ...]] = field(default_factory=list)  # A large one comes in several.
    said: tuple[Tile, ...] = ()
    waits: bool = False  # For a question to end.
    blind: bool = False  # The table has undone the camera's count, or given its own.


class Hands:
    def __init__(
        self, umpire: Umpire[Dominoes], table: Table, inquiry: Inquiry, plays: Plays
    ) -> None:
        self._umpire, self._table, self._inquiry, self._plays = umpire, table, inquiry, plays
        self._hands: dict[Seat, Hand] = {}
        self._round = umpire.game.round  # Theirs. It may have ended since.
        self._stirred = 0.0
        self._astray = False  # The round has ended against our count.

    def begin(self) -> None:
        self._hands, self._round, self._astray = {}, self._umpire.game.round, False

    def distrust(self, seat: Seat) -> None:
        self._hands[seat], self._round = Hand(self._umpire.now, blind=True), self._umpire.game.round
        self._inquiry.forget("points", about=seat)

    def look(self) -> None:
        """A hand is remembered once it has been taken up, but not if it is turned face down."""
        places, tiles = self._umpire.seating.hands, self._table.tiles
        self._stirred = self._umpire.now
        held = [one for hand in self._hands.values() for one in hand.lying]
        for heap in heaps(one for one in self._table.loose if one.up and one not in held):
            arm, seat = hand_of(heap, places), owner(heap, places)
            for other, hand in self._hands.items():
                beside = any(a.touches(b) for a in heap for b in hand.lying if b in tiles)
                seat = other if beside and arm in (None, other) else seat
            if seat is not None:
                hand = self._hands.setdefault(seat, Hand())
                if not any(one in tiles for one in hand.lying):
                    hand.lying, hand.lots = [], [*hand.lots, ()]
                hand.lying = [*(one for one in hand.lying if one in tiles), *heap]
        for seat, hand in [*self._hands.items()]:
            lot = tuple(one.tile.domino for one in hand.lying if one.up and one.play_of is None)
            if hand.lying and not lot:
                del self._hands[seat]
            elif lot and lot != hand.lots[-1]:
                hand.lots[-1] = lot
                game = self._umpire.game
                plain = game.may_count and len(lot) == game.hands[seat] and (lot[2:] or game.scored)
                hand.due = max(one.since for one in hand.lying) + (SHOWN_S if plain else DOUBT_S)

    def alarms(self) -> Iterator[Alarm]:
        umpire, game = self._umpire, self._umpire.game
        for seat, hand in self._hands.items():
            due = umpire.now if hand.waits and not umpire.question else hand.due
            yield due, partial(self._weigh, seat, True)
        unseen = [seat for seat in game.unscored if seat not in self._hands]
        if game.counting and unseen and umpire.senses.microphone and not umpire.question:
            # Several may be out together, and one wait does for them all.
            news = (one for one in reversed(umpire.match.events) if getattr(one, "points", 1) != 0)
            stirred = max(self._stirred, next(news).at)
            yield stirred + UNSEEN_S * umpire.senses.camera, partial(self._miss, unseen[0], True)

    def hear(self, seat: Seat | None, phrase: Pips | Number) -> None:
        """Players count aloud as they lay their tiles, so with a camera only an answer counts."""
        asked = self._inquiry.open
        seat = asked.about if seat is None and asked and asked.topic == "points" else seat
        game = self._umpire.game
        if seat is None or seat not in game.unscored or (self._umpire.senses.camera and not asked):
            return
        hand = self._hands.setdefault(seat, Hand())
        if isinstance(phrase, Number):
            self._inquiry.reply(Query("points", about=seat), phrase)
            hand.due = self._umpire.now
        elif len(said := (*hand.said, *paired(phrase.values))) < game.hands[seat]:
            hand.said = said
        else:
            hand.said, hand.waits = (), False
            self._umpire.move(e.Showed(self._umpire.now, seat, said))

    def scored(self, seat: Seat) -> None:
        self._inquiry.forget("points", about=seat)
        self._hands.setdefault(seat, Hand()).waits = False

    def recount(self, seat: Seat) -> None:
        if seat in self._hands and self._hands[seat].lots:
            self._hands[seat].due = self._umpire.now

    def weigh_all(self) -> None:
        for seat, hand in [*self._hands.items()]:
            if hand.waits or hand.due < math.inf:
                self._weigh(seat, asking=False)

    def close(self, thrower: Seat | None) -> None:
        """The dice are rolling: in a new round if this one is over, and otherwise in this."""
        umpire = self._umpire
        self.weigh_all()
        game = umpire.game
        if not (umpire.senses.camera and game.may_count and any(game.hands)):
            return
        out = [seat for seat in game.order if not game.hands[seat]]
        starter = game.round % len(game.players)
        next_up = game.order[1] if game.throw else game.roller
        dealt = umpire.now - umpire.match.events[-1].at > SHUFFLE_S and thrower in (starter, None)
        trusted = any(not self._plays.slack[seat] for seat in out)
        if game.scored or (out and dealt) or (trusted and thrower == starter != next_up):
            for seat in game.unscored:
                self._miss(seat, asking=False)
            return
        if trusted:
            umpire.say("hint", line("dominoes.miscounted"))
        for seat in out:
            self._plays.hold(seat, UNKNOWN_HAND)
            self._plays.doubt(UNKNOWN_HAND, [seat])

    def _miss(self, seat: Seat, asking: bool) -> None:
        """A player who shows nothing may have nothing."""
        umpire, game = self._umpire, self._umpire.game
        hand, low = self._hands.setdefault(seat, Hand()), self._may_be_out(seat)
        if low and umpire.senses.camera and game.scored and not hand.blind:
            umpire.move(e.Counted(umpire.now, seat, 0, sure=False))
        elif asking:
            hand.due = umpire.now
        else:
            umpire.move(e.Counted(umpire.now, seat, None), quietly=True)

    def _may_be_out(self, seat: Seat) -> bool:
        return self._umpire.game.hands[seat] <= self._plays.slack[seat] + MISSED

    def _weigh(self, seat: Seat, asking: bool) -> None:
        umpire, hand = self._umpire, self._hands[seat]
        hand.due, hand.waits = math.inf, False
        dominoes = () if hand.blind else _together(hand.lots)
        ended = umpire.game.round > self._round or umpire.game.over
        if not (ended or self._is_over()):
            return
        game, tiles = umpire.game, tuple(sorted(one.halves or (0, 0) for one in dominoes))
        again = ended or any(one.seat == seat for one in game.scored)
        held = (*game.hands_left, game.hands)[self._round - 1][seat]
        others = [tile for one in game.scored if one.seat != seat for tile in one.tiles]
        seen = (pips(tiles) if game.scoring == "pips" else len(tiles)) if tiles else None
        third = third_copy([*others, *tiles])
        clear = game.scoring == "tiles" or (all(one.sure for one in dominoes) and not third)
        # A size that our count may well be wrong about is no reason to ask.
        short = len(tiles) < held - self._plays.slack[seat] - MISSED
        asking &= not again and (
            not clear or not tiles or (short and 0 in game.hands and not self._astray)
        )
        whole = len(tiles) == held and (held <= HAND or not self._plays.slack[seat])
        doubt = lines.doubted_hand(len(tiles), held if short else len(tiles), third)
        found = self._inquiry.reading(
            Query("points", about=seat), seen, clear and whole, asking, text=doubt
        )
        hand.waits = found is None
        if (
            not found
            or found.value is None
            or not 0 <= found.value <= 12 * (max(held, len(tiles)) + 9)
        ):
            return
        for one in hand.lying:
            one.shown = True
        if again:
            if game.cells(seat)[self._round - 1] != found.value:
                umpire.move(e.Rescored(umpire.now, seat, found.value, self._round))
            return
        self._make_room(seat, len(tiles) if found.value == seen else held or 1)
        if found.sure and found.value == seen and not third and all(one.sure for one in dominoes):
            umpire.move(e.Showed(umpire.now, seat, tiles))
        else:
            umpire.move(e.Counted(umpire.now, seat, found.value, found.sure))
        self._finish()

    def _is_over(self) -> bool:
        """One or two faces may be a play, unless the plays have been cleared away."""
        game, sizes = self._umpire.game, [len(_together(h.lots)) for h in self._hands.values()]
        hidden = [seat for seat in game.order if seat not in self._hands]
        bare = not (self._table.in_play or (game.throw and game.throw.bare))
        small = bare and (len(sizes) > 1 or any(map(self._may_be_out, hidden)))
        return not game.challenge and (game.may_count or small or max(sizes) > 2)

    def _make_room(self, seat: Seat, size: int) -> None:
        """For the rules to score this hand, it must have this size and another must be empty."""
        self._plays.hold(seat, size)
        game = self._umpire.game
        if not game.may_count:
            self._astray, others = True, [other for other in game.order if other != seat]
            self._plays.hold(min(others, key=lambda s: (s in self._hands, game.hands[s])), 0)

    def _finish(self) -> None:
        """Hands that waited for the round to be over are next. The last who shows none is out."""
        umpire, game = self._umpire, self._umpire.game
        done = [one.seat for one in game.scored]
        left = [seat for seat in game.order if seat not in done] if done else []
        for seat in left:
            if (hand := self._hands.get(seat)) and hand.lots and not hand.waits:
                hand.due = min(hand.due, umpire.now + SHOWN_S)
        if (
            len(left) == 1
            and game.stalls == 0
            and umpire.senses.camera
            and left[0] not in self._hands
        ):
            self._plays.hold(left[0], 0)


def _together(lots: list[tuple[Domino, ...]]) -> tuple[Domino, ...]:
    """Only a large hand comes in lots. One much like the last is the same, laid out again."""
    whole: tuple[Domino, ...] = ()
    for lot in lots:
        new = Counter(one.halves for one in lot) - Counter(one.halves for one in whole)
        again = 2 * new.total() <= len(lot) and 2 * len(lot) > len(whole)
        whole = max(lot, whole, key=len) if again or len(whole) <= HAND else (*whole, *lot)
    return whole

"""Counts the hands that are shown at the end of a round."""

from collections import defaultdict
from typing import TYPE_CHECKING

from speech.hearings import Number, Phrase, Pips, Player
from tableref.games.dominoes import events as e
from tableref.games.dominoes.tiles import Tile, paired, pips, third_copy
from tableref.games.match import Seat, Undone
from tableref.referee.dominoes import lines
from tableref.referee.dominoes.table import Lying, heaps, owner
from tableref.referee.wording import counted, listed

if TYPE_CHECKING:
    from tableref.referee.dominoes.umpire import DominoesUmpire

SHOWN_S = 1.0  # A hand is laid tile by tile.
DOUBT_S = 3.0
UNFINISHED_S = 4.0
UNSEEN_S = 10.0
NEARLY_OUT = 3  # One misjudged challenge leaves our count of a hand out by about this much.
UNKNOWN_HAND = 3  # Counted for a player who plays on with what we took for an empty hand.


class Count:
    def __init__(self, umpire: "DominoesUmpire") -> None:
        self._umpire, self._table = umpire, umpire.table
        self._asked: list[Seat] = []
        self._words: dict[Seat, tuple[Tile, ...]] = {}
        self._blind: set[Seat] = set()  # The table has undone the camera's count.
        self._thirds: dict[Seat, tuple[Tile, int]] = {}  # With the pips that the camera read.
        self._seen: dict[Seat, int] = {}  # The points of each hand, however unsure.
        self._queried: tuple[int, Seat] | None = None

    @property
    def asked(self) -> Seat | None:
        """Who was last asked for their count."""
        return self._asked[-1] if self._asked else None

    def distrust(self, seat: Seat) -> None:
        self._blind.add(seat)
        self._seen.pop(seat, None)
        self._asked = [other for other in self._asked if other != seat]

    def forget(self) -> None:
        self._asked, self._words, self._blind, self._thirds = [], {}, set(), {}
        self._seen = {}

    def review(self) -> None:
        umpire = self._umpire
        for seat, hand in self._hands().items():
            game, since = umpire.game, max(one.since for one in hand)
            wait = DOUBT_S if game.throw and len(hand) <= 2 else SHOWN_S  # It may be a play.
            if game.may_count and seat in game.unscored and umpire.lasted(since, wait):
                self._read(seat, hand, since)
            elif last := self._last_before(seat):
                if umpire.lasted(since, DOUBT_S) and umpire.move(Undone(umpire.now)):
                    umpire.move(e.Amended(umpire.now, seat, len(hand), "tiles"), quietly=True)
                    umpire.move(e.Counted(umpire.now, last.seat, last.points), quietly=True)
            elif len(hand) > 2 and not game.hands[seat] and umpire.lasted(since, DOUBT_S):
                umpire.move(e.Amended(umpire.now, seat, len(hand), "tiles"), quietly=True)
            elif not game.may_count and len(hand) > 2 and umpire.lasted(since, DOUBT_S):
                self._ask_who_is_out(seat)
        game = umpire.game
        unseen = [seat for seat in game.unscored if seat in self._blind or not umpire.senses.camera]
        if game.counting and umpire.senses.microphone:
            stirred = max([umpire.match.events[-1].at, *(one.since for one in self._table.tiles)])
            if unseen or umpire.lasted(stirred, UNSEEN_S):
                self._ask((unseen or game.unscored)[0], "")

    def hear(self, seat: Seat | None, phrase: Pips | Number) -> None:
        umpire, game = self._umpire, self._umpire.game
        if seat is None:
            seat = next((s for s in self._asked[::-1] if s in game.unscored), None)
        elif seat not in self._asked and isinstance(phrase, Number) and umpire.senses.camera:
            return  # Players count aloud as they lay their tiles.
        if seat is None or seat not in game.unscored:
            return
        if isinstance(phrase, Number):
            self._counted(seat, phrase.value)
            return
        words = self._words[seat] = (*self._words.get(seat, ()), *paired(phrase.values))
        if len(words) >= game.hands[seat]:
            del self._words[seat]
            umpire.move(e.Showed(umpire.now, seat, words))

    def close(self) -> None:
        """The dice are rolling, though by our count the round is over and not yet scored."""
        umpire, game = self._umpire, self._umpire.game
        if not umpire.senses.camera or not any(game.hands) or not (0 in game.hands or game.scored):
            return
        if game.scored or self._asked:
            for seat in game.unscored:
                points = self._seen.get(seat)
                umpire.move(e.Counted(umpire.now, seat, points, sure=points is None))
            return
        for seat in (seat for seat in game.order if not game.hands[seat]):
            umpire.say("hint", "You play on, so I have miscounted. Put me right, but for now:")
            umpire.move(
                e.Amended(umpire.now, seat, min(UNKNOWN_HAND, umpire.game.boneyard), "tiles")
            )

    def _last_before(self, seat: Seat) -> e.Scored | None:
        """The hand that has just ended a round in which we took this player to have no tiles."""
        game, ruling = self._umpire.game, self._umpire.game.ruling
        if not ruling or not isinstance(ruling.event, e.Scored) or ruling.before.hands[seat]:
            return None
        fresh = ruling.before.round < game.round and ruling.before.throws == game.throws
        others = ruling.before.hands.count(0) > 1
        return ruling.event if fresh and others else None

    def _hands(self) -> dict[Seat, list[Lying]]:
        hands: dict[Seat, list[Lying]] = defaultdict(list)
        if not self._umpire.game.challenge:
            for heap in heaps(one for one in self._table.loose if one.up):
                if (seat := owner(heap, self._umpire.seating.hands)) is not None:
                    hands[seat] += heap
        return hands

    def _read(self, seat: Seat, hand: list[Lying], since: float) -> None:
        umpire, game = self._umpire, self._umpire.game
        tiles = tuple(sorted(one.tile.domino.halves or (0, 0) for one in hand))
        third = third_copy([*(tile for scored in game.scored for tile in scored.tiles), *tiles])
        if seat in self._blind:
            return
        self._seen[seat] = pips(tiles) if game.scoring == "pips" else len(tiles)
        if len(hand) != game.hands[seat]:
            held = counted(game.hands[seat], "tile", "tiles")
            if umpire.lasted(since, UNFINISHED_S):
                self._ask(seat, f"I see {len(hand)}, but I counted {held}. ")
        elif all(one.tile.domino.sure for one in hand) and not third:
            umpire.move(e.Showed(umpire.now, seat, tiles))
        elif game.scoring == "tiles":
            umpire.move(e.Counted(umpire.now, seat, len(hand)))
        elif third and all(one.tile.domino.sure for one in hand):
            self._thirds[seat] = third, pips(tiles)
            self._ask(seat, f"I see a third {lines.spoken([third])}, so I have misread one. ")
        elif umpire.lasted(since, DOUBT_S):
            self._ask(seat, "")

    def spend(self, scored: e.Scored) -> None:
        """A hand that is scored may lie where it is, and a neighbour's be laid against it."""
        for one in self._hands().get(scored.seat, ()):
            one.spare, one.shown = True, one.tile.domino.halves in scored.tiles

    def _counted(self, seat: Seat, points: int) -> None:
        umpire, game = self._umpire, self._umpire.game
        most = (game.hands[seat] + 2) * 12
        if not 0 <= points <= most or not umpire.move(e.Counted(umpire.now, seat, points)):
            return
        third, read = self._thirds.pop(seat, (None, None))
        others = [game.players[hand.seat] for hand in game.scored if third in hand.tiles]
        if points == read and others:
            umpire.say("hint", f"Then {listed(others)}, please check the points I gave you.")

    def _ask(self, seat: Seat, doubt: str) -> None:
        umpire, game = self._umpire, self._umpire.game

        def answered(phrase: Phrase | None) -> None:
            if isinstance(phrase, Pips | Number):
                self.hear(seat, phrase)
            else:
                self._guess(seat)

        if seat not in self._asked and not umpire.question:
            self._asked.append(seat)
            question = f"{doubt}{game.players[seat]}, how many {game.scoring} have you?"
            likely = [Number(points) for points in [self._seen.get(seat)] if points is not None]
            umpire.ask(question, answered, Number, Pips, insist=True, likely=likely)

    def _guess(self, seat: Seat) -> None:
        """Nobody has told us better than the camera."""
        if seat in self._seen:
            self._umpire.move(e.Counted(self._umpire.now, seat, self._seen[seat], False), True)

    def _ask_who_is_out(self, showing: Seat) -> None:
        umpire, game = self._umpire, self._umpire.game
        low = [seat for seat in game.order if seat != showing and game.hands[seat] <= NEARLY_OUT]

        def answered(phrase: Phrase | None) -> None:
            if isinstance(phrase, Player):
                umpire.move(e.Amended(umpire.now, phrase.seat, 0, "tiles"))
            elif low and showing in self._hands():  # Nobody leaves a hand open for so long in play.
                umpire.move(e.Amended(umpire.now, min(low, key=game.hands.__getitem__), 0, "tiles"))

        if self._queried != (game.throws, showing) and not umpire.question:
            self._queried = game.throws, showing
            text, likely = "Is the round over? Say who has no tiles.", map(Player, low)
            umpire.ask(text, answered, Player, insist=True, likely=likely)

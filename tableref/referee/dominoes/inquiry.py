"""Settles a challenge: who made it, whose tiles are meant, and what they show."""

import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from speech.hearings import Phrase, Pips, Player, YesNo
from tableref.games.dominoes import events as e
from tableref.games.dominoes.rules import challengers
from tableref.games.dominoes.tiles import Tile, is_honest, third_copy
from tableref.games.match import Seat, Undone
from tableref.referee.dominoes.table import Lying, hand_of, heaps, owner

if TYPE_CHECKING:
    from tableref.referee.dominoes.umpire import DominoesUmpire

MEANT_S = 0.4  # Tiles that stay up this long after a plain "challenge" are the ones meant.
UNHEARD_S = 1.5  # Tiles that stay up this long are no slip of the hand.
SECOND_LOOK_S = 1.5
PATIENCE_S = 8  # For tiles to be turned up.


@dataclass
class Case:
    shouted: float
    tiles: tuple[Tile, ...] = ()  # Once they are known for sure.
    words: tuple[Tile, ...] = ()  # Read aloud so far.
    turned: bool = False
    hand: Seat | None = None  # Who turned them up.
    blind: bool = False  # The table has undone the camera's reading.
    asked: set[str] = field(default_factory=set)


class Inquiry:
    def __init__(self, umpire: "DominoesUmpire") -> None:
        self._umpire, self._table = umpire, umpire.table
        self._case = Case(0)
        self._murmur = -math.inf  # When "challenge" may have been said.
        self._queried: set[tuple[Seat, float]] = set()

    def begin(self, undone: bool) -> None:
        """A challenge has been made, or undo has brought one back."""
        self._case = Case(self._umpire.now, blind=undone)

    def murmur(self, at: float) -> None:
        self._murmur = at

    def shout(self, seat: Seat | None, target: Seat | None, at: float) -> None:
        umpire, pending = self._umpire, self._umpire.game.challenge
        if pending and (self._case.tiles or self._case.turned) and target != pending.target:
            self.close()
        elif pending:  # The same shout again, perhaps with a name this time.
            seat = pending.seat if seat is None and pending.sure else seat
            target = pending.target if target is None else target
        fresh = not umpire.game.challenge
        if self._name(seat, target) and fresh:
            self._case.shouted = at

    def read_aloud(self, seat: Seat | None, tiles: tuple[Tile, ...]) -> None:
        case, game = self._case, self._umpire.game
        case.words = tiles if len(tiles) > 1 else (*case.words, *tiles)
        if game.challenge and game.challenge.target is None and seat in game.open_plays:
            self._name(self._challenger(seat), seat)
        case.asked.discard("whom")
        self.review()

    def close(self) -> None:
        """The table has moved on."""
        game = self._umpire.game
        if game.challenge and game.throw:
            target, tiles = game.challenge.target, self._case.tiles
            if target is not None and tiles and game.throw.dice:
                self._umpire.move(e.Showed(self._umpire.now, target, tiles))
        if self._umpire.game.challenge:
            self._umpire.move(e.Dropped(self._umpire.now))

    def review(self) -> None:
        umpire = self._umpire
        if umpire.game.challenge and umpire.game.challenge.target is None:
            self._find_target()
        self._notice_unheard()
        if umpire.game.challenge and (target := umpire.game.challenge.target) is not None:
            self._case.tiles = self._reading(target) or self._case.tiles
            self._settle(target)

    def _name(self, seat: Seat | None, target: Seat | None) -> bool:
        """With no challenger known, the next in turn stands in."""
        umpire, game = self._umpire, self._umpire.game
        able = challengers(game, target)
        if seat is None and not able and not game.open_plays and target is None:
            return False
        guess = seat if seat is not None else next(iter(able or {*game.order} - {target}))
        sure = seat is not None or len(able) == 1
        return umpire.move(e.Challenged(umpire.now, guess, target, True, sure))

    def _challenger(self, target: Seat | None) -> Seat | None:
        pending = self._umpire.game.challenge
        return pending.seat if pending and pending.sure and pending.seat != target else None

    def _turned(self, seat: Seat) -> list[Lying]:
        """A player's tiles, once all are face up. They may have been moved in the turning."""
        throw, table = self._umpire.game.throw, self._table
        play = table.play(seat)
        if throw and len(play) < throw.plays[seat] and self._umpire.game.challenge:
            places, shouted = self._umpire.seating.hands, self._case.shouted
            for heap in heaps(one for one in table.loose if one.up and one.since > shouted):
                play += heap if owner(heap, places) == seat else []
        return play if all(one.up for one in play) else []

    def _up_since(self, seat: Seat) -> float | None:
        return max((one.since for one in self._turned(seat)), default=None)

    def _find_target(self) -> None:
        umpire, case = self._umpire, self._case
        able = [seat for seat in umpire.game.open_plays if seat != self._challenger(None)]
        # Tiles that lay face up before the shout were not turned because of it.
        turned = {s: at for s in able if (at := self._up_since(s)) and at > case.shouted}
        meant = [seat for seat, at in turned.items() if umpire.lasted(at, MEANT_S)]
        if len(able) == 1 or (meant and len(turned) == 1):
            target = (meant or able)[0]
            self._name(self._challenger(target), target)
        elif meant or case.words or umpire.lasted(case.shouted, PATIENCE_S / 2):
            self._ask("whom", "Who is challenged?", Player)

    def _notice_unheard(self) -> None:
        """Tiles stay face up that nobody was heard to challenge."""
        umpire, pending = self._umpire, self._umpire.game.challenge
        if pending and (pending.target is None or self._turned(pending.target) or self._case.tiles):
            return
        for seat in umpire.game.open_plays:
            since, play = self._up_since(seat), self._turned(seat)
            if since is None or (seat, since) in self._queried:
                continue
            murmured = not pending and 0 < since - self._murmur < PATIENCE_S / 2
            if umpire.lasted(since, MEANT_S * 2 if murmured else UNHEARD_S) and not umpire.question:
                self._queried.add((seat, since))
                self._query(seat, play, murmured)
                return

    def _query(self, seat: Seat, play: list[Lying], murmured: bool) -> None:
        umpire = self._umpire
        tiles, hand = self._sure(seat, play), hand_of(play, umpire.seating.hands)

        def answered(phrase: Phrase | None) -> None:
            if phrase == YesNo(True) and self._name(self._challenger(seat), seat):
                self._case.tiles, self._case.hand = tiles, hand

        if murmured:
            answered(YesNo(True))
        else:
            name = umpire.game.players[seat]
            umpire.ask(f"Is {name} challenged? Say yes or no.", answered, YesNo)

    def _reading(self, target: Seat) -> tuple[Tile, ...]:
        umpire, case, throw = self._umpire, self._case, self._umpire.game.throw
        assert throw
        play = self._turned(target)
        if play and case.hand is None:
            case.turned, case.hand = True, hand_of(play, umpire.seating.hands)
        if len(case.words) > throw.plays[target]:
            umpire.move(e.Played(umpire.now, target, len(case.words), anyhow=True))
            case.words, words = (), case.words
            return words
        if len(case.words) == throw.plays[target]:
            return case.words
        return () if case.blind or case.tiles else self._sure(target, play)

    def _sure(self, seat: Seat, play: list[Lying]) -> tuple[Tile, ...]:
        throw = self._umpire.game.throw
        assert throw
        tiles = [one.tile.domino.halves or (0, 0) for one in play if one.tile.domino.sure]
        earlier = [tile for verdict in throw.verdicts for tile in verdict.tiles]
        whole = len(tiles) == len(play) == throw.plays[seat]
        return tuple(sorted(tiles)) if whole and not third_copy([*earlier, *tiles]) else ()

    def _settle(self, target: Seat) -> None:
        umpire, case, game = self._umpire, self._case, self._umpire.game
        assert game.challenge and game.throw
        if len(case.tiles) != game.throw.plays[target]:
            since = self._up_since(target)
            wait = (case.shouted, PATIENCE_S) if since is None else (since, SECOND_LOOK_S)
            if not umpire.senses.camera or case.blind or umpire.lasted(*wait):
                self._ask("tiles", f"{game.players[target]}, read your tiles aloud.", Pips)
        elif not game.throw.dice:
            if "roll" not in case.asked and not umpire.question:
                case.asked.add("roll")
                umpire.throws.ask_roll()
        elif game.challenge.sure or ("who" in case.asked and not umpire.question):
            umpire.move(e.Showed(umpire.now, target, case.tiles))
        elif case.hand in challengers(game, target) and not case.blind:
            self._name(case.hand, target)
            umpire.move(e.Showed(umpire.now, target, case.tiles))
        else:
            # The players need not wait for us to know what to do.
            verdict = "Honest" if is_honest(case.tiles, game.throw.dice) else "A bluff"
            if "who" not in case.asked:
                umpire.question = None  # This one matters more.
            self._ask("who", f"{verdict}. Who challenged?", Player)

    def _lies_untouched(self, seat: Seat) -> bool:
        case = self._case
        return bool(self._table.play(seat)) and not (case.turned or case.tiles or case.blind)

    def _ask(self, what: str, text: str, kind: type[Phrase]) -> None:
        umpire = self._umpire

        def answered(phrase: Phrase | None) -> None:
            pending = umpire.game.challenge
            if isinstance(phrase, Player) and pending and what == "who":
                self._name(phrase.seat, pending.target)
            elif isinstance(phrase, Player):
                self._name(self._challenger(phrase.seat), phrase.seat)
            elif phrase:
                umpire.take(None, phrase)
            elif pending and (pending.target is None or self._lies_untouched(pending.target)):
                umpire.move(Undone(umpire.now))  # It was only talk.

        if what not in self._case.asked and not umpire.question:
            self._case.asked.add(what)
            umpire.ask(text, answered, kind, insist=what == "tiles")

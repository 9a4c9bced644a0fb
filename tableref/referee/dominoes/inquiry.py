"""Settles a challenge: who made it, whose tiles are meant, and what they show."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import permutations, product
from typing import TYPE_CHECKING

from speech.hearings import Phrase, Pips, Player, YesNo
from tableref.games.dominoes import events as e
from tableref.games.dominoes.rules import challengers
from tableref.games.dominoes.tiles import Tile, is_honest, may_be_honest, paired, third_copy
from tableref.games.match import Seat, Undone
from tableref.referee.dominoes.table import Lying, hand_of, heaps, owner
from tableref.referee.dominoes.throws import is_roll
from vision.sightings import Domino

if TYPE_CHECKING:
    from tableref.referee.dominoes.umpire import DominoesUmpire

MEANT_S = 0.4  # Tiles that stay up this long after a plain "challenge" are the ones meant.
UNHEARD_S = 1.5  # Tiles that stay up this long are no slip of the hand.
SECOND_LOOK_S = 1.5
HALF_HEARD = 0.3  # The least probability at which a name beats the order of turns.
PATIENCE_S = 8  # For tiles to be turned up.


@dataclass
class Case:
    shouted: float
    tiles: tuple[Tile, ...] = ()  # Once they are known for sure.
    seen: tuple[Domino, ...] = ()  # The whole play face up, sure or not.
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
        self._refused: tuple[float, Seat | None, Seat | None] | None = None  # A shout's arguments.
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
        named = self._name(seat, target)
        self._refused = None if named else (at, seat, target)
        if named and fresh:
            self._case.shouted = at

    def half_hear(self, seat: Seat, probability: float) -> None:
        """A name that is unsure, or like another, is the best guess, and is said to be one."""
        umpire, pending = self._umpire, self._umpire.game.challenge
        able = pending and seat in challengers(umpire.game, pending.target)
        if pending and able and "who" in self._case.asked and probability >= HALF_HEARD:
            umpire.question = None
            umpire.move(e.Challenged(umpire.now, seat, pending.target, True, sure=False))

    def expects_tiles(self, values: tuple[int, ...]) -> bool:
        """While the roll is not known, two numbers are more likely that."""
        game = self._umpire.game
        tiles = (
            bool(game.throw and game.throw.dice) or bool(self._case.words) or not is_roll(values)
        )
        return game.challenge is not None and tiles

    def read_aloud(self, seat: Seat | None, tiles: tuple[Tile, ...]) -> None:
        case, game = self._case, self._umpire.game
        case.words = tiles if len(tiles) > 1 else (*case.words, *tiles)
        if game.challenge and game.challenge.target is None and seat in game.open_plays:
            self._name(self._challenger(seat), seat)
        case.asked.discard("whom")
        self.review()

    def close(self) -> None:
        """The table has moved on."""
        pending = self._umpire.game.challenge
        target = pending.target if pending else None
        if target is not None and (showed := self._verdict(target) or self._guess(target)):
            self._umpire.move(showed)
        if self._umpire.game.challenge:
            self._umpire.move(e.Dropped(self._umpire.now))

    def review(self) -> None:
        umpire = self._umpire
        self._adopt()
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

    def _adopt(self) -> None:
        """Tiles that come up after a shout are a play, even if we missed their backs."""
        umpire, game, table = self._umpire, self._umpire.game, self._table
        pending = game.challenge
        shout = (self._case.shouted, None, pending.target) if pending else self._refused
        if not (shout and game.throw and umpire.now < shout[0] + PATIENCE_S):
            return
        (at, challenger, target), judged = shout, [one.seat for one in game.throw.verdicts]
        for heap in heaps(one for one in table.loose if one.up and one.since > at):
            seat = owner(heap, umpire.seating.hands)
            if seat is None or seat in judged or target not in (None, seat):
                continue
            play, since = [*table.play(seat), *heap], max(one.since for one in heap)
            expected = seat == target or game.throw.plays[seat] or umpire.lasted(since, UNHEARD_S)
            if len(play) > 2 or not expected or not all(one.up for one in play):
                continue
            for one in heap:
                one.play_of, one.was_played = seat, True
            if len(play) > game.throw.plays[seat]:
                umpire.move(e.Played(umpire.now, seat, len(play), anyhow=True), quietly=True)
            if not umpire.game.challenge:
                self.shout(challenger, target, at)

    def _turned(self, seat: Seat) -> list[Lying]:
        """A player's tiles, once all are face up."""
        play = self._table.play(seat)
        return play if all(one.up for one in play) else []

    def _up_since(self, seat: Seat) -> float | None:
        return max((one.since for one in self._turned(seat)), default=None)

    def _find_target(self) -> None:
        umpire, case = self._umpire, self._case
        able = [seat for seat in umpire.game.open_plays if seat != self._challenger(None)]
        # Tiles that lay face up before the shout were not turned because of it.
        turned = {s: at for s in able if (at := self._up_since(s)) and at > case.shouted}
        meant = [seat for seat, at in turned.items() if umpire.lasted(at, MEANT_S)]
        # The only play that we know of may not be the only one: another may just have been laid.
        waited = (
            not umpire.senses.camera or case.words or umpire.lasted(case.shouted, PATIENCE_S / 2)
        )
        if (meant and len(turned) == 1) or (len(able) == 1 and waited):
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
        seen = tuple(one.tile.domino for one in play)

        def answered(phrase: Phrase | None) -> None:
            if phrase == YesNo(True) and self._name(self._challenger(seat), seat):
                self._case.tiles, self._case.hand, self._case.seen = tiles, hand, seen

        if murmured:
            answered(YesNo(True))
        else:
            name = umpire.game.players[seat]
            text = f"Is {name} challenged? Say yes or no."
            umpire.ask(text, answered, YesNo, insist=True, likely=[YesNo(True)])

    def _reading(self, target: Seat) -> tuple[Tile, ...]:
        umpire, case, throw = self._umpire, self._case, self._umpire.game.throw
        assert throw
        play = self._turned(target)
        if play and case.hand is None:
            case.turned, case.hand = True, hand_of(play, umpire.seating.hands)
        if len(case.seen) <= len(play) and not case.blind:
            case.seen = tuple(one.tile.domino for one in play)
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

    def _verdict(self, target: Seat) -> e.Showed | None:
        """Whatever the pieces that we could not read are, it may be a bluff all the same."""
        umpire, case, throw = self._umpire, self._case, self._umpire.game.throw
        assert throw
        whole, seen = len(case.tiles) == throw.plays[target], case.seen
        if whole and throw.dice:
            return e.Showed(umpire.now, target, case.tiles)
        partly = 0 < sum(tile.sure for tile in seen) < throw.plays[target]
        known = case.tiles if whole else _halves(tile for tile in seen if tile.sure and partly)
        unread = throw.plays[target] - len(known)
        if known and not may_be_honest(known, unread, umpire.throws.rolls()):
            return e.Showed(umpire.now, target, known, honest=False)
        return None

    def _guess(self, target: Seat) -> e.Showed | None:
        """To drop a challenge leaves two hands wrong for certain, so we say what we half saw.

        A bluff seldom fits by chance, so a play that may fit the dice is taken to.
        """
        umpire, case, throw = self._umpire, self._case, self._umpire.game.throw
        tiles, rolls = case.tiles or _halves(case.seen), umpire.throws.guesses()
        if not (throw and rolls and len(tiles) == throw.plays[target]):
            return None
        return e.Showed(umpire.now, target, tiles, may_be_honest(tiles, 0, rolls), sure=False)

    def _settle(self, target: Seat) -> None:
        umpire, case, game = self._umpire, self._case, self._umpire.game
        assert game.challenge and game.throw
        whole = len(case.tiles) == game.throw.plays[target]
        in_vain = ("roll" if whole else "tiles") in case.asked and not umpire.question
        in_vain &= whole or not case.words  # Or else they are reading them one by one.
        since = self._up_since(target)
        looked = whole or since is None or case.blind or umpire.lasted(since, SECOND_LOOK_S)
        showed = (self._verdict(target) if looked else None) or (in_vain and self._guess(target))
        if not showed and not whole:
            waited = since is not None or case.seen or umpire.lasted(case.shouted, PATIENCE_S)
            if not umpire.senses.camera or case.blind or (looked and waited):
                text = f"{game.players[target]}, read your tiles aloud."
                self._ask("tiles", text, Pips, _readings(_halves(case.seen)))
        elif not showed:
            if "roll" not in case.asked and not umpire.question:
                case.asked.add("roll")
                umpire.throws.ask_roll()
        elif game.challenge.sure or ("who" in case.asked and not umpire.question):
            umpire.move(showed)
        elif case.hand in challengers(game, target) and not case.blind:
            self._name(case.hand, target)
            umpire.move(showed)
        else:
            # The players need not wait for us to know what to do.
            honest = showed.honest
            honest = is_honest(case.tiles, game.throw.dice) if honest is None else honest
            verdict = ("Honest. " if honest else "A bluff. ") * showed.sure
            if "who" not in case.asked:
                umpire.question = None  # This one matters more.
            self._ask("who", f"{verdict}Who challenged?", Player, [Player(game.challenge.seat)])

    def _lies_untouched(self, seat: Seat) -> bool:
        case = self._case
        return bool(self._table.play(seat)) and not (case.turned or case.tiles or case.blind)

    def _ask(self, what: str, text: str, kind: type[Phrase], likely: Iterable[Phrase] = ()) -> None:
        umpire = self._umpire

        def answered(phrase: Phrase | None) -> None:
            pending = umpire.game.challenge
            if isinstance(phrase, Player) and pending and what == "who":
                self._name(phrase.seat, pending.target)
            elif isinstance(phrase, Player):
                self._name(self._challenger(phrase.seat), phrase.seat)
            elif isinstance(phrase, Pips):
                self.read_aloud(None, paired(phrase.values))
            elif pending and (pending.target is None or self._lies_untouched(pending.target)):
                umpire.move(Undone(umpire.now))  # It was only talk.

        if what not in self._case.asked and not umpire.question:
            self._case.asked.add(what)
            umpire.ask(text, answered, kind, insist=what == "tiles", likely=likely)


def _halves(tiles: Iterable[Domino]) -> tuple[Tile, ...]:
    return tuple(sorted(tile.halves for tile in tiles if tile.halves))


def _readings(tiles: tuple[Tile, ...]) -> Iterator[Pips]:
    """All the orders in which tiles may be read aloud."""
    for order in permutations(tiles):
        for turned in product(*((tile, tile[::-1]) for tile in order)):
            yield Pips(sum(turned, ()))

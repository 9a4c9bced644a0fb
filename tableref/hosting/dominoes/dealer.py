"""Against computer players there are no real tiles, so the referee deals and holds them."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from random import Random
from typing import Any, Protocol

from speech.hearings import Challenge, Pass, Phrase, Pips, Player
from tableref.games.dominoes import events as e
from tableref.games.dominoes.state import STALL, Dominoes
from tableref.games.dominoes.tiles import ALL_TILES, Tile, paired
from tableref.games.match import (
    REACH,
    Back,
    Event,
    Match,
    Paused,
    Redo,
    Refusal,
    Restored,
    Resumed,
    Seat,
)
from tableref.hosting.dealing import Dealing, Pace, Wish
from tableref.hosting.dominoes import computer
from tableref.hosting.dominoes.typed import written

THINK_S: dict[Pace, float] = {"slow": 1.5, "steady": 1, "quick": 0.5}
SHOW_S = 1.0
ROLL_S = 1.5
RULING_S = 4.0  # Time to hear a ruling out.


def roll(game: Dominoes, seed: int) -> e.Rolled:
    random = Random(f"{seed} {game.throws} roll")
    return e.Rolled(0, game.roller, (random.randint(1, 6), random.randint(1, 6)))


class Table(Protocol):
    """What a dealer needs of the referee."""

    now: float
    match: Match[Dominoes]

    @property
    def game(self) -> Dominoes: ...
    def move(self, move: Event) -> bool: ...
    def refuse(self, refusal: Refusal) -> None: ...


class Dealer:
    """The tiles are never stored, so a game that is resumed is dealt afresh at the same sizes."""

    def __init__(self, umpire: Table, dealing: Dealing) -> None:
        self._umpire, self._dealing = umpire, dealing
        self.hands: list[list[Tile]] = []
        self.laid: list[tuple[Tile, ...]] = []
        self.debt: e.Judged | None = None  # A person has yet to choose which tiles to give.
        self._chosen: tuple[Tile, ...] = ()
        self._own: Event | None = None
        self._wish: tuple[int, Wish | None] = (-1, None)
        # The hands, the plays and the debt just before each event, by its place.
        self._earlier: dict[
            int, tuple[list[list[Tile]], list[tuple[Tile, ...]], e.Judged | None]
        ] = {}
        self.deal()

    @property
    def waiting_for(self) -> Seat | None:
        """The person whose move it is."""
        game = self._umpire.game
        if self.debt:
            return self.debt.giver
        asked = game.throw and not game.challenge and game.turn not in self._dealing.computers
        return game.turn if asked and not self._must_pass() else None

    def deal(self) -> None:
        game = self._umpire.game
        shown = Counter(tile for scored in game.scored for tile in scored.tiles)
        left = list((Counter(ALL_TILES) - shown).elements()) if shown else ALL_TILES
        tiles = iter(self._random("deal").sample(left, len(left)))
        plays = game.throw.plays if game.throw else [0] * len(game.hands)
        counted = {scored.seat: sorted(scored.tiles) for scored in game.scored}
        self.hands = [
            counted.get(seat) or sorted(next(tiles) for _ in range(held))
            for seat, held in enumerate(game.hands)
        ]
        self.laid = [tuple(next(tiles) for _ in range(count)) for count in plays]

    def follow(self, event: Event) -> None:
        place = len(self._umpire.match.events) - 1
        self._earlier[place] = [[*hand] for hand in self.hands], [*self.laid], self.debt
        match event:
            case Restored():
                hands, laid, self.debt = self._earlier[event.place]
                self.hands, self.laid = [[*hand] for hand in hands], [*laid]
            case e.Played(seat=seat):
                self.laid[seat] = self._chosen
                self._take(seat, self._chosen)
            case e.Judged():
                self.hands[event.taker] = sorted([*self.hands[event.taker], *event.tiles])
                self.laid[event.seat], self.debt = (), event
                free = 0 < event.given < len(self.hands[event.giver])
                if event.giver in self._dealing.computers or not free:
                    self._give(event, ())
            case e.Closed() | e.Scored():
                self.laid = [()] * len(self.laid)
            case e.RoundEnded() if not self._umpire.game.over:
                self.deal()
        self._earlier.pop(place - REACH, None)

    def allows(self, move: Event) -> bool:
        """Only moves that the dealt tiles bear out."""
        wished = self._wish[1] and replace(self._wish[1].move, at=move.at)
        return (
            move is self._own or move == wished or isinstance(move, Paused | Resumed | Back | Redo)
        )

    def view(self) -> dict[str, Any]:
        return {"to_move": self.waiting_for, "to_give": self.debt.given if self.debt else 0}

    def secrets(self, seat: Seat | None, own_screens: Collection[Seat]) -> dict[str, Any] | None:
        """The table's screen gets the hand of someone with no screen, covered if it is shared."""
        people = [one for one in range(len(self.hands)) if one not in self._dealing.computers]
        covered = seat is None and len(people) > 1
        if seat is None:
            seat = people[0] if len(people) == 1 else self.waiting_for
            seat = None if seat in own_screens else seat
        if seat is None or seat not in people:
            return None
        return {"seat": seat, "tiles": [*map(list, self.hands[seat])], "covered": covered}

    def prompt(self) -> str:
        """It names the hand, so only a game with one person may show it."""
        game, seat = self._umpire.game, self.waiting_for
        if seat is None:
            return ""
        hand = "  ".join(map(written, self.hands[seat]))
        if self.debt:
            task = f"give {self.debt.given} of  {hand}  (pass gives the highest)"
        elif game.laying:
            task = f"lay one or two of  {hand}  or pass"
        else:
            others = [game.players[other] for other in game.open_plays if other != seat]
            task = f"challenge {' or '.join(others)}, or pass"
        return f"{game.players[seat]}, {task}"

    def take(self, seat: Seat | None, phrase: Phrase) -> None:
        umpire, game, mover = self._umpire, self._umpire.game, self.waiting_for
        if mover is None or seat not in (None, mover) or game.paused is not None:
            umpire.refuse(Refusal("wait", seat))
            return
        match phrase:
            case Pass() if self.debt:
                self._give(self.debt, ())
            case Pass():
                self._make(e.Passed(umpire.now, mover))
            case Pips(values) if self.debt or game.laying:
                self._part_with(mover, paired(values))
            case Challenge(target) | Player(target) if not self.debt and not game.laying:
                others = [other for other in game.open_plays if other != mover]
                if target is None and len(others) > 1:
                    umpire.refuse(Refusal("whom"))
                else:
                    self._make(
                        e.Challenged(umpire.now, mover, others[0] if target is None else target)
                    )
            case _:
                umpire.refuse(Refusal("misfit"))

    def wishes(self) -> Iterator[Wish]:
        step = len(self._umpire.match.events)
        if self.waiting_for is None and self._wish[0] != step:
            after, move = self._next_move()
            ruled = any(isinstance(ev, e.Judged | e.RoundEnded) for ev in self._newest_events())
            self._wish = step, Wish(step, max(after, RULING_S * ruled), move)
        if self.waiting_for is None and self._wish[1]:
            yield self._wish[1]

    def _make(self, move: Event) -> None:
        self._own = move
        self._umpire.move(move)

    def _newest_events(self) -> list[Event]:
        events = self._umpire.match.events[-2:]
        return [event for event in events if event.at == events[-1].at]

    def _next_move(self) -> tuple[float, Event]:
        game, random = self._umpire.game, self._random("think")
        if game.challenge and (target := game.challenge.target) is not None:
            return SHOW_S, e.Showed(0, target, self.laid[target])
        if game.counting or (game.stalls >= STALL and not game.throw):
            seat = game.unscored[0]
            return ROLL_S, e.Showed(0, seat, tuple(self.hands[seat]))
        if not game.throw:
            return ROLL_S, roll(game, self._dealing.seed)
        seat = game.turn
        if self._must_pass():
            return 0, e.Passed(0, seat)
        think = THINK_S[self._dealing.computers[seat]]
        if game.laying:
            self._chosen = computer.lay(self.hands[seat], game.throw.dice, random)
            return think, e.Played(0, seat, len(self._chosen)) if self._chosen else e.Passed(
                0, seat
            )
        target = computer.doubt(game, seat, [*self.hands[seat], *self.laid[seat]], random)
        return think, e.Passed(0, seat) if target is None else e.Challenged(0, seat, target)

    def _must_pass(self) -> bool:
        game = self._umpire.game
        return not game.laying and not set(game.open_plays) - {game.turn}

    def _part_with(self, seat: Seat, tiles: tuple[Tile, ...]) -> None:
        umpire = self._umpire
        if Counter(tiles) - Counter(self.hands[seat]):
            umpire.refuse(Refusal("own_tiles", seat))
        elif not self.debt:
            self._chosen = tiles
            self._make(e.Played(umpire.now, seat, len(tiles)))
        elif len(tiles) == self.debt.given:
            self._give(self.debt, tiles)
        else:
            umpire.refuse(Refusal("give", seat, (self.debt.given,)))

    def _give(self, debt: e.Judged, chosen: Sequence[Tile]) -> None:
        tiles = chosen or sorted(self.hands[debt.giver], key=sum, reverse=True)[: debt.given]
        self._take(debt.giver, tiles)
        self.hands[debt.taker] = sorted([*self.hands[debt.taker], *tiles])
        self.debt = None

    def _take(self, seat: Seat, tiles: Sequence[Tile]) -> None:
        for tile in tiles:
            self.hands[seat].remove(tile)

    def _random(self, purpose: str) -> Random:
        return Random(f"{self._dealing.seed} {len(self._umpire.match.events)} {purpose}")

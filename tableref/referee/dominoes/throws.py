"""Follows each throw: the roll, the plays and the passes."""

import math
from typing import TYPE_CHECKING

from speech.hearings import Phrase, Pips, Player, YesNo
from tableref.games.dominoes import events as e
from tableref.games.dominoes.tiles import Dice
from tableref.games.match import Seat
from tableref.referee.dominoes import lines
from tableref.referee.dominoes.table import RIM, Lying, heaps, owner
from tableref.referee.seating import nearest
from vision.sightings import Die, Lifted, Rolled, Settled

if TYPE_CHECKING:
    from tableref.referee.dominoes.umpire import DominoesUmpire

SECOND_LOOK_S = 1.2  # The camera may yet make up its mind about a die, or find the other.
TUMBLE_S = 2.0
LAID_S = 0.3  # A tile must lie for this long to be played.
SWEEP_S = 2.0  # Tiles that turn up this soon after a play has gone are that play, moved.
SAME_PLAY_S = 2.5  # A count that is said and tiles that are seen, this close, are one play.


class Throws:
    def __init__(self, umpire: "DominoesUmpire") -> None:
        self._umpire, self._table = umpire, umpire.table
        self.dice: tuple[Die, ...] = ()  # Those that lie in view.
        self._seen: Settled | None = None
        self._faces: list[int] = []  # As they last lay.
        self._tumbled = self._rolled = -math.inf
        self._to_ask = False
        self._handled = False  # The dice have been picked up or moved since the roll.
        self._strayed: int | None = None  # By how many seats the last roll missed its turn.
        self._played: tuple[Seat, float] | None = None  # The newest play seen.
        self._said: tuple[int, float] | None = None  # A count that nobody is known to have said.
        self._by_word: set[Seat] = set()  # Their word counts over the camera's.

    def see(self, sighting: Rolled | Settled | Lifted) -> None:
        if isinstance(sighting, Rolled):
            self._tumbled = sighting.at
        elif isinstance(sighting, Settled):
            self._settled(sighting)
        elif self._seen and sighting.throw == self._seen.throw:
            self.dice, self._handled = (), True

    def review(self) -> None:
        umpire, throw = self._umpire, self._umpire.game.throw
        for heap in heaps(one for one in self._table.loose if not one.up):
            if umpire.lasted(max(one.since for one in heap), LAID_S):
                self._place(heap)
        if self._to_ask and umpire.lasted(self._rolled, SECOND_LOOK_S) and not umpire.question:
            self._to_ask = False
            if throw and not throw.dice:
                self.ask_roll()
        if self._said and umpire.lasted(self._said[1], SAME_PLAY_S) and not umpire.question:
            count, self._said = self._said[0], None
            self._ask_whose(count)

    def ask_roll(self) -> None:
        def answered(phrase: Phrase | None) -> None:
            if isinstance(phrase, Pips) and is_roll(phrase.values):
                self._umpire.move(e.Reread(self._umpire.now, phrase.values))

        self._umpire.ask("What is the roll?", answered, Pips, insist=True)

    def hear_roll(self, dice: Dice) -> None:
        """Players repeat the roll and boast about it, so only some words are news."""
        umpire, throw = self._umpire, self._umpire.game.throw

        def confirmed(phrase: Phrase | None) -> None:
            if phrase == YesNo(True):
                umpire.move(e.Reread(umpire.now, dice))

        if throw and not throw.dice:
            umpire.move(e.Reread(umpire.now, dice))
        elif not throw or (not self.dice and sorted(dice) != sorted(throw.dice)):
            self.roll(dice, None)
        elif sorted(dice) != sorted(throw.dice) and throw.bare:
            umpire.ask(f"Is the roll {lines.numbers(dice)}? Say yes or no.", confirmed, YesNo)

    def hear_count(self, seat: Seat | None, count: int) -> None:
        umpire = self._umpire
        if seat is None and not umpire.senses.camera:
            seat = umpire.game.turn
        if seat is None and self._played and umpire.now - self._played[1] < SAME_PLAY_S:
            seat = self._played[0]
        if seat is None:
            self._said = count, umpire.now
        else:
            self._by_word.add(seat)
            self._count(seat, count)

    def hear_pass(self, seat: Seat | None) -> None:
        """Nobody has to say it, so one from an unknown voice must not end a throw too soon."""
        umpire, game = self._umpire, self._umpire.game
        if not game.throw:
            return
        last = game.turn == game.order[-1] and (game.throw.bare or not game.laying)
        if seat is not None or not (last and umpire.senses.camera and any(game.hands)):
            umpire.move(e.Passed(umpire.now, game.turn if seat is None else seat), quietly=True)

    def roll(self, dice: Dice, side: float | None) -> None:
        umpire, seats = self._umpire, len(self._umpire.game.players)
        if not umpire.carry_on():
            return
        game = umpire.game
        seat = game.order[1] if game.throw else game.roller
        if not any(game.hands):
            seat = game.round % seats
        seen = nearest(side, umpire.seating.hands, range(seats))
        strayed = None if seen is None else (seen - seat) % seats
        # One arm may mislead. Two that agree show that the dice have got ahead or behind.
        follow = bool(strayed) and strayed == self._strayed
        self._strayed = None if follow else strayed
        umpire.move(e.Rolled(umpire.now, (seat + follow * (strayed or 0)) % seats, dice, follow))

    def begin(self, at: float) -> None:
        """There has been a roll."""
        self._table.clear(at)
        self._rolled, self._to_ask, self._handled = at, True, False
        self._played, self._said, self._by_word = None, None, set()

    def _settled(self, settled: Settled) -> None:
        umpire, throw, last = self._umpire, self._umpire.game.throw, self._seen
        dice = settled.dice
        same = last is not None and last.throw == settled.throw
        alone = len(dice) == 1 and not same and bool(self.dice)
        if alone and len(self.dice) == 1:
            dice, same = (*self.dice, *dice), True
        elif alone and not (throw and throw.bare):
            return  # Both dice lie where they were, so this is something else.
        faces = tuple(die.value for die in dice)
        read = faces if len(dice) == 2 and all(die.sure for die in dice) else ()
        moved = not same and self._only_moved(settled, faces)
        self._seen, self.dice, self._faces = settled, dice, sorted(faces)
        self._handled |= moved
        if same or moved:
            if throw and read and not throw.dice:
                umpire.move(e.Reread(umpire.now, read), quietly=True)
        elif throw and throw.bare and (alone or self._thrower(settled) == umpire.game.roller):
            umpire.move(e.Reread(umpire.now, read), quietly=True)  # A cocked die is rolled again.
            self.begin(umpire.now)
        else:
            self.roll(read, settled.side)

    def _only_moved(self, settled: Settled, faces: Dice) -> bool:
        """Dice are pushed aside to make room for tiles, above all when hands are to be shown."""
        game, tumbled, self._tumbled = self._umpire.game, self._tumbled, -math.inf
        if settled.at - tumbled < TUMBLE_S:
            return False
        if game.may_count and any(game.hands) and not game.stalls:
            return True
        return sorted(faces) == self._faces and not (self._cleared() and settled.side is None)

    def _thrower(self, settled: Settled) -> Seat | None:
        places = self._umpire.seating.hands
        return nearest(settled.side, places, range(len(places)))

    def _cleared(self) -> bool:
        """There were plays, and all have left the table."""
        return bool(self._table.taken) and all(one.play_of is None for one in self._table.tiles)

    def _place(self, heap: list[Lying]) -> None:
        umpire, table = self._umpire, self._table
        seat, since = owner(heap, umpire.seating.hands), min(one.since for one in heap)
        swept = any(other != seat and since - at < SWEEP_S for other, at in table.taken.items())
        idle = [one for one in table.tiles if one.spare and not one.up and not one.was_played]
        in_stock = any(len(pile) > 2 and heap[0] in pile for pile in heaps([*heap, *idle]))
        if seat is None or swept or in_stock or all(one.tile.reach > RIM for one in heap):
            seat = None
        elif self._cleared() and self._handled and since - max(table.taken.values()) > SWEEP_S:
            self.roll((), None)  # The camera has missed a roll.
        throw = umpire.game.throw
        if seat is None or not throw or throw.verdicts or len(heap) + len(table.play(seat)) > 2:
            for one in heap:
                one.spare = True
            return
        for one in heap:
            one.play_of, one.spare, one.was_played = seat, False, True
        self._played = seat, umpire.now
        if self._said:
            count, self._said = self._said[0], None
            self.hear_count(seat, count)
        elif seat not in self._by_word:
            self._count(seat, max(len(table.play(seat)), throw.plays[seat]))

    def _count(self, seat: Seat, count: int) -> None:
        umpire, game = self._umpire, self._umpire.game
        if game.throw and game.throw.plays[seat] != count:
            late = game.order.index(seat) < game.throw.turn or game.challenge is not None
            umpire.move(e.Played(umpire.now, seat, count, anyhow=late))

    def _ask_whose(self, count: int) -> None:
        def answered(phrase: Phrase | None) -> None:
            if isinstance(phrase, Player):
                self.hear_count(phrase.seat, count)

        if self._umpire.game.throw:
            self._umpire.ask(f"Who laid {lines.HALVES[count]}?", answered, Player)


def is_roll(values: Dice) -> bool:
    return len(values) == 2 and 0 not in values

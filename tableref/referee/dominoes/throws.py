"""Follows each throw: the roll, the plays and the passes."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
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
FACES = range(1, 7)
TUMBLE_S = 2.0
LAID_S = 0.3  # A tile must lie for this long to be played.
SWEEP_S = 2.0  # Tiles that turn up this soon after a play has gone are that play, moved.
SAME_PLAY_S = 2.5  # A count that is said and tiles that are seen, this close, are one play.


class Throws:
    def __init__(self, umpire: "DominoesUmpire") -> None:
        self._umpire, self._table = umpire, umpire.table
        self.dice: tuple[Die, ...] = ()  # Those that lie in view.
        self._faces: tuple[Die, ...] = ()  # Of this throw, even once they are picked up.
        self._seen: Settled | None = None
        self._waiting: Settled | None = None  # It may be no roll at all.
        self._tumbled = -math.inf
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
        elif self._waiting and sighting.throw == self._waiting.throw:
            self._waiting = None
        elif self._seen and sighting.throw == self._seen.throw:
            self.dice, self._handled = (), True

    def review(self) -> None:
        umpire = self._umpire
        if self._waiting and umpire.lasted(self._waiting.at, SECOND_LOOK_S):
            settled, self._waiting = self._waiting, None
            if not self._is_tile(settled):
                self._accept(settled)
        for heap in heaps(one for one in self._table.loose if not one.up):
            if not self._waiting and umpire.lasted(max(one.since for one in heap), LAID_S):
                self._place(heap)
        if self._to_ask and not umpire.senses.camera and not umpire.question:
            self._to_ask = False
            if umpire.game.throw and not umpire.game.throw.dice:
                self.ask_roll()
        if self._said and umpire.lasted(self._said[1], SAME_PLAY_S) and not umpire.question:
            count, self._said = self._said[0], None
            self._ask_whose(count)

    def ask_roll(self) -> None:
        def answered(phrase: Phrase | None) -> None:
            if isinstance(phrase, Pips) and is_roll(phrase.values):
                self._umpire.move(e.Reread(self._umpire.now, phrase.values))

        rolls = self.rolls() if len(self._faces) == 2 else []
        likely = [Pips(way) for dice in rolls if len(rolls) <= 6 for way in (dice, dice[::-1])]
        self._umpire.ask("What is the roll?", answered, Pips, insist=True, likely=likely)

    def rolls(self) -> list[Dice]:
        """All that the roll may have been."""
        throw, faces = self._umpire.game.throw, self._faces if len(self._faces) <= 2 else ()
        if throw and throw.dice:
            return [throw.dice]
        return list(product(*map(_readings, faces), *[FACES] * (2 - len(faces))))

    def guesses(self) -> list[Dice]:
        """The rolls that have at least one die as we read it."""
        throw, seen = self._umpire.game.throw, {die.value for die in self._faces}
        return [dice for dice in self.rolls() if seen & {*dice} or (throw and throw.dice)]

    def hear_roll(self, dice: Dice) -> None:
        """Players repeat the roll and boast about it, so only some words are news."""
        umpire, throw = self._umpire, self._umpire.game.throw

        def confirmed(phrase: Phrase | None) -> None:
            if phrase == YesNo(True):
                umpire.move(e.Reread(umpire.now, dice))

        if throw and not throw.dice:
            umpire.move(e.Reread(umpire.now, dice))
        elif not throw or (not self.dice and sorted(dice) != sorted(throw.dice)):
            self.roll(dice)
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

    def roll(self, dice: Dice, side: float | None = None, at: float | None = None) -> None:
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
        roller = seen if follow and seen is not None else seat
        umpire.move(e.Rolled(umpire.now if at is None else at, roller, dice, follow))

    def begin(self, at: float) -> None:
        """There has been a roll."""
        self._table.clear(at)
        self._faces, self._to_ask, self._handled = (), True, False
        self._played, self._said, self._by_word = None, None, set()

    def _settled(self, settled: Settled) -> None:
        earlier = self._waiting or self._seen
        if earlier and settled.throw < earlier.throw and not _read(settled):
            return  # Some mark on the table, which the camera cannot make up its mind about.
        if earlier and earlier.throw != settled.throw and len(settled.dice) == 1:
            lying = self._waiting.dice if self._waiting else self.dice
            if len(lying) == 1:  # The two dice of a throw were found apart.
                settled = replace(earlier, dice=(*lying, *settled.dice))
        if self._seen and self._seen.throw == settled.throw:
            self._look(settled)
        elif _read(settled) and not self._ending():
            self._waiting = None
            self._accept(settled)
        else:
            self._waiting = replace(settled, at=(self._waiting or settled).at)

    def _is_tile(self, settled: Settled) -> bool:
        """Half a tile, seen past a hand, is very like a die."""
        faces = [one for one in self._table.tiles if one.up]
        if self._ending() and any(one.since > settled.at - SECOND_LOOK_S for one in faces):
            return True
        tiles = [one.tile.domino for one in faces]
        return any(math.dist(d.xy, t.xy) < t.size / 3 for d in settled.dice for t in tiles)

    def _accept(self, settled: Settled) -> None:
        umpire, game = self._umpire, self._umpire.game
        tumbled, self._tumbled = settled.at - self._tumbled < TUMBLE_S, -math.inf
        bare, alone = game.throw is not None and game.throw.bare, len(settled.dice) == 1
        from_nowhere = settled.side is None and not any(die.sure for die in settled.dice)
        if (
            from_nowhere
            or (alone and not tumbled)
            or (self.dice and not bare and not _read(settled))
        ):
            return
        if not tumbled and self._only_moved(settled):
            self._handled = True
        elif bare and ((alone and self.dice) or self._thrower(settled) == game.roller):
            # A cocked die is rolled again.
            umpire.move(e.Reread(umpire.now, _read(settled)), quietly=True)
            self.begin(settled.at)
        else:
            self.roll(_read(settled), settled.side, settled.at)
        self._look(settled)

    def _look(self, settled: Settled) -> None:
        self._seen, self.dice = settled, settled.dice
        if not (self._handled and self._faces):
            self._faces = settled.dice
        throw = self._umpire.game.throw
        if throw and not throw.dice and _read(settled):
            self._umpire.move(e.Reread(self._umpire.now, _read(settled)), quietly=True)

    def _ending(self) -> bool:
        game = self._umpire.game
        return game.may_count and any(game.hands) and not game.stalls

    def _only_moved(self, settled: Settled) -> bool:
        """Dice are pushed aside to make room for tiles, above all when hands are to be shown."""
        before, now = (
            sorted(die.value for die in seen.dice) for seen in (self._seen or settled, settled)
        )
        same = self._seen is not None and before == now
        return self._ending() or (same and not (self._cleared() and settled.side is None))

    def _thrower(self, settled: Settled) -> Seat | None:
        places = self._umpire.seating.hands
        return nearest(settled.side, places, range(len(places)))

    def _cleared(self) -> bool:
        """There were plays, and all have left the table."""
        return bool(self._table.taken) and all(one.play_of is None for one in self._table.tiles)

    def _is_stale(self, at: float) -> bool:
        """By then the plays had long been cleared away, and the dice picked up."""
        cleared = self._cleared() and at - max(self._table.taken.values()) > SWEEP_S
        return cleared and self._handled and not self._ending()

    def _place(self, heap: list[Lying]) -> None:
        umpire, table = self._umpire, self._table
        seat, since = owner(heap, umpire.seating.hands), min(one.since for one in heap)
        swept = any(other != seat and since - at < SWEEP_S for other, at in table.taken.items())
        idle = [one for one in table.tiles if one.spare and not one.up and not one.was_played]
        in_stock = any(len(pile) > 2 and heap[0] in pile for pile in heaps([*heap, *idle]))
        imagined = not any(one.tile.domino.sure or one.tile.side is not None for one in heap)
        if swept or in_stock or imagined or all(one.tile.reach > RIM for one in heap):
            seat = None
        elif seat is not None and self._is_stale(since):
            self.roll(())  # The camera has missed a roll.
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


def _readings(die: Die) -> Sequence[int]:
    if die.sure:
        return [die.value]
    return [die.value, die.runner_up] if die.runner_up else FACES


def _read(settled: Settled) -> Dice:
    faces = tuple(die.value for die in settled.dice if die.sure)
    return faces if len(faces) == len(settled.dice) == 2 else ()

"""Follows the dice: when a throw begins, whose it is, and what it may show."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import product

from speech.hearings import Phrase, Pips, YesNo
from tableref.games.dominoes import events as e
from tableref.games.dominoes.state import Dominoes
from tableref.games.dominoes.tiles import Dice
from tableref.referee.dominoes import lines
from tableref.referee.dominoes.inquiry import Finding, Inquiry
from tableref.referee.dominoes.table import SWEEP_S, Lying, Table
from tableref.referee.messages import Query
from tableref.referee.seating import nearest
from tableref.referee.umpire import Alarm, Umpire
from tableref.sayings import line
from vision.sightings import Die, Lifted, Rolled, Settled

SECOND_LOOK_S = 1.2  # The camera may yet make up its mind about a die, or find the other.
FACES = range(1, 7)
TUMBLE_S = 2.0
ROLL = Query("roll")


class Rolls:
    """`before_roll` is told who threw, if that was seen, and settles whatever is still open."""

    def __init__(
        self,
        umpire: Umpire[Dominoes],
        table: Table,
        inquiry: Inquiry,
        before_roll: Callable[[int | None], None],
    ) -> None:
        self._umpire, self._table, self._inquiry = umpire, table, inquiry
        self._before_roll = before_roll
        self.dice: tuple[Die, ...] = ()  # Those that lie in view.
        self._faces: tuple[Die, ...] = ()  # Of this throw, even once they are picked up.
        self._seen: Settled | None = None
        self._waiting: Settled | None = None  # It may be no roll at all.
        self._doubted: Settled | None = None  # It counts as one only if play goes on from it.
        self._tumbled = -math.inf
        self._handled = False  # The dice have been picked up or moved since the roll.
        self._to_ask = True
        self._strayed: int | None = None  # By how many seats the last roll missed its turn.

    @property
    def unsettled(self) -> bool:
        return self._waiting is not None

    def begin(self, at: float) -> None:
        self._table.clear(at)
        self._faces, self._doubted, self._handled, self._to_ask = (), None, False, True
        self._inquiry.forget("roll")

    def see(self, sighting: Rolled | Settled | Lifted) -> None:
        if isinstance(sighting, Rolled):
            self._tumbled = sighting.at
        elif isinstance(sighting, Settled):
            self._settled(sighting)
        elif self._waiting and sighting.throw == self._waiting.throw:
            self._waiting = None
        elif self._doubted and sighting.throw == self._doubted.throw:
            self._doubted = None
        elif self._seen and sighting.throw == self._seen.throw:
            self.dice, self._handled = (), True

    def alarms(self) -> Iterator[Alarm]:
        umpire, throw = self._umpire, self._umpire.game.throw
        if self._waiting:
            yield self._waiting.at + SECOND_LOOK_S, self._look_again
        unknown = throw and not throw.dice and not (umpire.senses.camera or umpire.question)
        if unknown and self._to_ask:
            yield umpire.now, self._ask

    def _ask(self) -> None:
        self._to_ask = self.find(asking=True) is None

    def find(self, asking: bool) -> Finding[Dice] | None:
        throw = self._umpire.game.throw
        if throw and throw.dice:
            return Finding(throw.dice, 1)
        found = self._reading(asking)
        if found and found.sure and found.value:
            self._umpire.move(e.Reread(self._umpire.now, found.value))
        return found

    def all(self) -> list[Dice]:
        """That the roll may have been."""
        throw, faces = self._umpire.game.throw, self._faces if len(self._faces) <= 2 else ()
        if throw and throw.dice:
            return [throw.dice]
        return list(product(*map(_readings, faces), *[FACES] * (2 - len(faces))))

    def guesses(self) -> list[Dice]:
        """The rolls that have at least one die as we read it."""
        seen = {die.value for die in self._faces}
        return [dice for dice in self.all() if seen & {*dice}] or self.all()

    def hear(self, dice: Dice, of_tiles: bool) -> None:
        """Players repeat the roll, boast of it and read tiles aloud, so few words are news."""
        umpire, throw = self._umpire, self._umpire.game.throw

        def confirmed(phrase: Phrase | None) -> None:
            if phrase == YesNo(True):
                umpire.move(e.Reread(umpire.now, dice))

        if throw and not throw.dice and not of_tiles:
            self._inquiry.reply(ROLL, Pips(dice))
            self.find(False)
        elif of_tiles or (throw and sorted(dice) == sorted(throw.dice)):
            return
        elif not throw or not (self.dice or self._table.in_play):
            self.roll(dice)
        elif throw.bare:
            text = line("dominoes.is the roll", roll=lines.numbers(dice))
            umpire.ask(text, confirmed, YesNo, query=Query("is the roll"))

    def roll(self, dice: Dice, side: float | None = None, at: float | None = None) -> None:
        umpire, seats = self._umpire, len(self._umpire.game.players)
        self._before_roll(seen := nearest(side, umpire.seating.hands, range(seats)))
        if (game := umpire.game).over:
            return
        seat = game.order[1] if game.throw else game.roller
        if not any(game.hands):
            seat = game.round % seats
        strayed = None if seen is None else (seen - seat) % seats
        # One arm may mislead. Two that agree show that the dice have got ahead or behind.
        follow = bool(strayed) and strayed == self._strayed
        self._strayed = None if follow else strayed
        roller = seen if follow and seen is not None else seat
        umpire.move(e.Rolled(umpire.now if at is None else at, roller, dice, follow))

    def catch_up(self, laid: float) -> None:
        """Tiles that come long after the last were cleared, and the dice taken, show a new roll."""
        cleared = self._table.cleared and laid - max(self._table.taken.values()) > SWEEP_S
        doubted, game = self._doubted, self._umpire.game
        missed = (cleared and self._handled) or (doubted and not game.throw)
        if missed and not self._ending():
            self.roll((), at=doubted.at if doubted else None)
            self._faces = doubted.dice if doubted else ()

    def _reading(self, asking: bool) -> Finding[Dice] | None:
        faces, rolls = tuple(sorted(die.value for die in self._faces)), self.all()
        seen = faces if len(faces) == 2 else None
        return self._inquiry.reading(
            ROLL, seen, False, asking, lambda dice: dice in rolls or dice[::-1] in rolls
        )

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
        elif _read(settled) and not (self._ending() or _lie_on(settled, self._table.tiles)):
            self._waiting = None
            self._accept(settled)
        else:
            self._waiting = replace(settled, at=(self._waiting or settled).at)

    def _look_again(self) -> None:
        """Half a tile, seen past a hand, is very like a die."""
        settled, self._waiting = self._waiting, None
        assert settled
        faces = [one for one in self._table.tiles if one.up]
        shown = self._ending() and any(one.since > settled.at - SECOND_LOOK_S for one in faces)
        if not (shown or _lie_on(settled, faces)):
            self._accept(settled)

    def _accept(self, settled: Settled) -> None:
        umpire, game = self._umpire, self._umpire.game
        tumbled, self._tumbled = settled.at - self._tumbled < TUMBLE_S, -math.inf
        bare, alone = game.throw is not None and game.throw.bare, len(settled.dice) == 1
        from_nowhere = settled.side is None and not any(die.sure for die in settled.dice)
        stray = self.dice and not bare and not _read(settled)
        if from_nowhere or (alone and not tumbled) or stray:
            self._doubted = settled
            return
        thrower = nearest(settled.side, umpire.seating.hands, game.order)
        if not tumbled and self._only_moved(settled):
            self._handled = True
        elif bare and ((alone and self.dice) or thrower == game.roller):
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
        return self._ending() or (same and not (self._table.cleared and settled.side is None))


def _lie_on(settled: Settled, tiles: Sequence[Lying]) -> bool:
    near = product(settled.dice, (one.tile.domino for one in tiles))
    return any(math.dist(die.xy, tile.xy) < tile.size / 3 for die, tile in near)


def _readings(die: Die) -> Sequence[int]:
    if die.sure:
        return [die.value]
    return [die.value, die.runner_up] if die.runner_up else FACES


def _read(settled: Settled) -> Dice:
    faces = tuple(die.value for die in settled.dice if die.sure)
    return faces if len(faces) == len(settled.dice) == 2 else ()

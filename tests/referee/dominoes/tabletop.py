"""A table whose sightings and hearings a test makes up one by one."""

import cmath
import math

from speech.hearings import Hearing
from speech.parser import parse
from tableref.games.settings import Setup
from tableref.referee.messages import Senses
from tableref.referee.referee import Referee
from tableref.station import typed
from vision.sightings import Die, Domino, Laid, Lifted, Rolled, Settled, Tile

NAMES = ("Ana", "Ben", "Cy", "Di")
ANA, BEN, CY, DI = 0, 90, 180, 270
DOWN = None


class Table:
    def __init__(self, senses=Senses(True, True), dealing=None, settings=()):  # noqa: B008
        self.referee = Referee(senses)
        self.referee.start(Setup("dominoes", NAMES, settings), dealing)
        self.umpire, self.tiles, self.throw = self.referee.umpire, {}, 0

    @property
    def game(self):
        return self.umpire.game

    @property
    def words(self):
        return self.umpire.said[-1].text

    @property
    def questions(self):
        return [line.text for line in self.umpire.said if line.cue == "question"]

    def wait(self, seconds):
        self.referee.advance(self.referee.now + seconds)

    def roll(self, side, *faces, sure=True, again=False, thrown=True):
        """A face given as (value, runner-up) is unsure."""
        self.throw += not again
        if thrown and not again:
            self.referee.take(Rolled(self.referee.now, side))
        dice = tuple(
            Die(6, face, sure, None, None, (0, 0), 50)
            if isinstance(face, int)
            else Die(6, face[0], False, face[1], None, (0, 0), 50)
            for face in faces
        )
        self.referee.take(Settled(self.referee.now, self.throw, dice, side, 0))
        self.wait(0.5)

    def lift(self):
        self.referee.take(Lifted(self.referee.now, self.throw, None))
        self.wait(0.5)

    def lay(self, bearing, *faces, reach=0.5, hand=None, sure=True, stay=1.1):
        """Side by side. Laying on the same spot again turns tiles over."""
        for n, halves in enumerate(faces):
            spot = cmath.rect(1, math.radians(bearing)) * complex(
                reach, 0.12 * (n - len(faces) / 2)
            )
            domino = Domino(halves, sure, (540 * spot.real, 540 * spot.imag), 115, 0)
            turn, key = math.degrees(cmath.phase(spot)) % 360, (bearing, reach, n)
            self.tiles[key] = Tile(hash(key), domino, turn, abs(spot), hand)
        self.show(stay)

    def take(self, *bearings, stay=0.5):
        self.tiles = {key: tile for key, tile in self.tiles.items() if key[0] not in bearings}
        self.show(stay)

    def show(self, stay):
        self.referee.take(Laid(self.referee.now, tuple(self.tiles.values())))
        self.wait(stay)

    def say(self, words, bearing=None, sure=True, rival=None, chance=0.6):
        now, rivals = self.referee.now, (parse(rival, NAMES),) if rival else ()
        times = now, now + 0.5, now + 0.5
        self.referee.take(
            Hearing(parse(words, NAMES), sure, *times, bearing, rivals, 1 if sure else chance)
        )
        self.wait(0.6)

    def replays(self):
        return typed.play(typed.transcript(self.umpire)).game == self.game


def laid(array=False):
    table = Table()
    table.say("pass", ANA if array else None)
    table.roll(ANA, 2, 6)
    table.lay(ANA, DOWN, DOWN)
    table.lay(CY, DOWN)
    return table


def nearly_over(settings=()):
    table = Table(settings=settings)
    for name, count in zip(NAMES, (1, 2, 3, 1), strict=True):
        table.say(f"referee {name} has {count} tiles")
    table.roll(ANA, 2, 6)
    table.lay(ANA, DOWN)
    return table

"""Whatever is seen and heard, in any order, the referee keeps going and its game replays."""

from random import Random

import pytest

from tableref.hosting.dealing import Dealing
from tableref.referee.messages import Senses
from tests.referee.dominoes.tabletop import DOWN, Table

WORDS = (
    *(
        "challenge",
        "challenge Ben",
        "liar",
        "pass",
        "two tiles",
        "one tile",
        "two five",
        "yes",
        "no",
    ),
    *("two four and four six", "Di", "me", "twelve", "referee undo", "referee pause"),
    *("referee go on", "referee Ben has one tile", "referee Cy has zero tiles", "referee why"),
)
TABLES = [
    (Senses(True, True), None),
    (Senses(True, False), None),
    (Senses(False, True), Dealing(1)),
    (Senses(False, True), Dealing(1, own_dice=True)),
]


@pytest.mark.parametrize(("senses", "dealing"), TABLES)
def test_anything(senses, dealing):
    for seed in range(40):
        random, table = Random(seed), Table(senses, dealing, (("rounds", "2"),))
        for _ in range(80):
            side, sure = random.choice((0, 90, 180, 270)), random.random() < 0.75
            faces = [(random.randint(0, 3), random.randint(3, 6)) for _ in range(4)]
            match random.randrange(10):
                case 0:
                    table.roll(side, random.randint(1, 6), random.randint(1, 6), sure=sure)
                case 1:
                    table.lay(side, *[DOWN] * random.randint(1, 2), hand=side)
                case 2 | 3:
                    table.lay(side, *faces[: random.choice((1, 2, 2, 4))], hand=90, sure=sure)
                case 4:
                    table.take(side) if sure else table.lift()
                case 5:
                    table.wait(random.choice((2, 12, 40)))
                case _:
                    table.say(random.choice(WORDS), side if seed % 2 else None, sure)
        table.referee.finish()
        assert table.replays(), seed

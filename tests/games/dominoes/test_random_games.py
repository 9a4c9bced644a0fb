"""Players with real tiles make moves at random, most of which the rules refuse."""

from collections import Counter
from copy import deepcopy
from functools import reduce
from random import Random

import pytest

from tableref.games.dominoes import events as e
from tableref.games.dominoes.tiles import ALL_TILES
from tableref.games.match import Undone
from tableref.games.settings import Setup
from tableref.referee.games import umpire_for
from tableref.referee.messages import Senses
from tableref.station import typed


class Tiles:
    """Where each of the 56 really is. It follows what the referee says, never its counts."""

    def __init__(self, seats, random):
        tiles = random.sample(ALL_TILES, 56)
        self.hands = [tiles[8 * seat : 8 * seat + 8] for seat in range(seats)]
        self.laid, self.boneyard = [[] for _ in range(seats)], tiles[8 * seats :]

    def follow(self, event):
        match event:
            case e.Played(seat=seat, count=count):
                self.laid[seat] = [self.hands[seat].pop() for _ in range(count)]
            case e.Judged(seat=seat, challenger=challenger, honest=honest):
                giver, taker = (seat, challenger) if honest else (challenger, seat)
                count = len(self.laid[seat])
                self.hands[taker] += self.laid[seat] + self.hands[giver][:count]
                self.laid[seat], self.hands[giver] = [], self.hands[giver][count:]
            case e.Closed() | e.Scored():
                self.boneyard += [tile for play in self.laid for tile in play]
                self.laid = [[] for _ in self.laid]


def any_move(at, tiles, random):
    seat, other = random.choices(range(len(tiles.hands)), k=2)
    moves = {
        e.Rolled(at, seat, (random.randint(1, 6), random.randint(1, 6))): 3,
        e.Played(at, seat, random.randint(0, 3)): 8,
        e.Passed(at, seat): 3,
        e.Challenged(at, seat, random.choice([other, None])): 1,
        e.Showed(at, seat, tuple(tiles.laid[seat] or tiles.hands[seat] or [(0, 0)])): 6,
        Undone(at): 0.05,
    }
    return random.choices(list(moves), list(moves.values()))[0]


@pytest.mark.parametrize("seed", range(20))
def test_all_56_tiles_are_accounted_for_to_the_end(seed):
    random, seats = Random(seed), 3 + seed % 5
    umpire = umpire_for(Setup("dominoes", tuple("ABCDEFG"[:seats])), Senses())
    start, tiles, points, history = umpire.game, Tiles(seats, random), [0] * seats, []
    for at in range(100_000):
        before, known, move = umpire.game, len(umpire.match.events), any_move(at, tiles, random)
        counts_a_play = (
            isinstance(move, e.Showed) and not before.challenge and tiles.laid[move.seat]
        )
        if counts_a_play or not umpire.move(move, quietly=True):
            assert umpire.game is before
            continue
        for event in umpire.match.events[known:]:
            if isinstance(event, e.Judged | e.Scored):
                history.append(deepcopy((tiles, points)))
            if isinstance(event, Undone) and not before.challenge:
                tiles, points = history.pop()
            if isinstance(event, e.Scored):
                points[event.seat] += sum(map(sum, tiles.hands[event.seat]))
            tiles.follow(event)
            if isinstance(event, e.RoundEnded) and not umpire.game.over:
                tiles = Tiles(seats, random)
        game = umpire.game
        plays = game.throw.plays if game.throw else (0,) * seats
        places = [*tiles.hands, *tiles.laid, tiles.boneyard]
        assert Counter(tile for place in places for tile in place) == Counter(ALL_TILES)
        assert [*game.hands, *plays, game.boneyard] == [len(place) for place in places]
        assert list(game.points) == points
        if game.over:
            break
    assert game.over and len(game.sheet) == seats
    assert game.winners == [seat for seat in range(seats) if points[seat] == min(points)]
    assert reduce(umpire.match.rules.apply, umpire.match.events, start) == game
    assert typed.play(typed.transcript(umpire)).match.events == umpire.match.events

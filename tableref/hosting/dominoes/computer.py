"""Computer players, who bluff and call bluffs. Each knows its own tiles and no others."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from random import Random

from tableref.games.dominoes.state import Dominoes
from tableref.games.dominoes.tiles import ALL_TILES, Dice, Tile, is_honest
from tableref.games.match import Seat

BLUFFS = 0.4  # How often it bluffs with no honest play, and thinks that others do.
DEALS = 40  # Hands imagined for a player, to tell how likely an honest play is.


def honest_plays(hand: Sequence[Tile], dice: Dice) -> list[tuple[Tile, ...]]:
    plays = [play for count in (2, 1) for play in combinations(hand, count)]
    return [play for play in plays if is_honest(play, dice)]


def lay(hand: Sequence[Tile], dice: Dice, random: Random) -> tuple[Tile, ...]:
    """No tiles is a pass."""
    if honest := honest_plays(hand, dice):
        return max(honest, key=lambda play: (len(play), sum(map(sum, play))))
    if random.random() >= BLUFFS:
        return ()
    # Blanks fit fewest rolls, and high tiles cost most.
    worst = sorted(hand, key=lambda tile: sum(tile) + 4 * (0 in tile), reverse=True)
    return tuple(worst[: random.choice((1, 2, 2))])


def doubt(game: Dominoes, seat: Seat, known: Sequence[Tile], random: Random) -> Seat | None:
    """Whom to challenge, if anyone. `known` are the tiles that it holds or has laid."""
    unseen = list((Counter(ALL_TILES) - Counter(known)).elements())
    odds = {
        other: _bluffing(game, other, unseen, random) + 0.4 * (not game.hands[other])
        for other in game.open_plays
        if other != seat
    }
    target = max(odds, key=lambda other: odds[other], default=None)
    return target if target is not None and odds[target] > random.uniform(0.4, 1.3) else None


def _bluffing(game: Dominoes, seat: Seat, unseen: list[Tile], random: Random) -> float:
    assert game.throw
    count = game.throw.plays[seat]
    held = min(game.hands[seat] + count, len(unseen), 12)
    deals = [honest_plays(random.sample(unseen, held), game.throw.dice) for _ in range(DEALS)]
    honest = sum(bool(plays) and len(plays[0]) == count for plays in deals)
    bluffs = sum(not plays for plays in deals) * BLUFFS * count / 3
    return bluffs / (bluffs + honest) if honest else 1

from collections import Counter
from itertools import product

from tableref.games.dominoes.tiles import ALL_TILES, is_honest

ROLLS = list(product(range(1, 7), repeat=2))
TILES = list(product(range(7), repeat=2))  # Either way round.


def test_two_double_six_sets_have_56_tiles_and_336_pips():
    assert set(Counter(ALL_TILES).values()) == {2}
    assert (len(ALL_TILES), sum(map(sum, ALL_TILES))) == (56, 336)


def test_every_roll_against_every_play():
    """The check builds the honest plays from the dice, where the rules take a play apart."""
    plays = [[tuple(sorted(tile))] for tile in TILES]
    plays += [[tuple(sorted(one)), tuple(sorted(two))] for one, two in product(TILES, TILES)]
    honest = 0
    for a, b in ROLLS:
        built = [[{a, b}], *([{a, join}, {join, b}] for join in range(7))]
        for play in plays:
            sets = [set(tile) for tile in play]
            expected = sets in built or sets[::-1] in built
            assert is_honest(play, (a, b)) == expected, (a, b, play)
            honest += expected
    assert 0 < honest < len(ROLLS) * len(plays) / 20

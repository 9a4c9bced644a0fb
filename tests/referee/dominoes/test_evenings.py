"""Whole simulated rounds, seen and heard exactly."""

from dataclasses import replace
from random import Random

import pytest

from lab.dominoes.adults import Habits
from lab.dominoes.game import play
from lab.dominoes.script import script
from lab.dominoes.senses import ExactHearer, exact_sight
from tableref.station import typed

VOICES = ("",) * 7


@pytest.mark.parametrize("seed", range(10))
def test_the_score_sheet_is_the_players_own(seed):
    habits = Habits.drawn(Random(seed), heedless=seed % 3 == 0)
    acted = script(seed, 3 + seed % 5, VOICES, habits, rounds=3 if seed == 0 else 1)
    played = play(acted, exact_sight(acted, 0), ExactHearer(acted.players, seed % 2))
    assert (
        [*played.umpire.game.sheet]
        == acted.sheet
        == [*typed.play("\n".join(acted.typed)).game.sheet]
    )
    faults = [
        name for name in +played.tally() if "missed" in name or ("wrong" in name and "sure" in name)
    ]
    assert not faults
    assert typed.play(typed.transcript(played.umpire)).result() == played.umpire.result()


def outputs(acted):
    """All that leaves the referee, frame by frame: voice, lamps, page, camera view, journal."""
    frames = []

    def watch(referee):
        umpire = referee.umpire
        frames.append(
            (umpire.view(), umpire.public_pieces(1920, 1080), referee.focus(), umpire.why())
        )

    played = play(acted, exact_sight(acted, 0), ExactHearer(acted.players, False), watch)
    umpire = played.umpire
    return frames, played.signals, umpire.match.events, typed.transcript(umpire), umpire.result()


def with_other_tiles(acted, lays, halves):
    changed = [
        replace(g, halves=(halves,) * len(g.tiles)) if g in lays else g for g in acted.gestures
    ]
    return replace(acted, gestures=changed)


@pytest.mark.parametrize("seed", [2, 4])
def test_games_that_differ_only_in_unchallenged_tiles_give_the_same_outputs(seed):
    acted = script(seed, 4, VOICES, Habits(flashes=0.2))
    assert any(lay.face_up for lay in acted.secrets), "some of them must flash face up"
    assert outputs(acted) == outputs(with_other_tiles(acted, acted.secrets, (0, 0)))


def test_a_challenged_tile_does_change_the_outputs():
    acted = script(2, 4, VOICES, Habits(flashes=0.2))
    plays = [g for g in acted.gestures if hasattr(g, "halves") and g not in acted.secrets]
    assert outputs(acted) != outputs(with_other_tiles(acted, plays[1:2], (0, 0)))

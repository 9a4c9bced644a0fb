"""Whole simulated rounds, seen and heard exactly."""

from dataclasses import replace

import pytest

from lab.dominoes.game import play
from lab.dominoes.script import script
from lab.dominoes.senses import ExactHearer, exact_sight
from tableref.station import typed

VOICES = ("",) * 7


@pytest.mark.parametrize(("seats", "array"), [(3, False), (5, True), (7, False)])
def test_the_score_sheet_is_the_players_own(seats, array):
    acted = script(seats, seats, VOICES, rounds=3 if seats == 3 else 1)
    played = play(acted, exact_sight(acted, 0), ExactHearer(acted.players, array))
    assert played.umpire.game.sheet == acted.truth.game.sheet
    assert played.umpire.game.winners == acted.truth.game.winners
    assert played.tally()["wrong rulings"] == played.tally()["missed rulings"] == 0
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
    acted = script(seed, 4, VOICES)
    assert any(lay.face_up for lay in acted.secrets), "some of them must flash face up"
    assert outputs(acted) == outputs(with_other_tiles(acted, acted.secrets, (0, 0)))


def test_a_challenged_tile_does_change_the_outputs():
    acted = script(2, 4, VOICES)
    plays = [g for g in acted.gestures if hasattr(g, "halves") and g not in acted.secrets]
    assert outputs(acted) != outputs(with_other_tiles(acted, plays[1:2], (0, 0)))

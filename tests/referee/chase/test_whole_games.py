"""Whole games with unruly simulated children, from spoilt evidence."""

import pytest

from lab.bench.games import SHOWN
from lab.chase.game import from_evidence
from tableref.station import typed


@pytest.mark.parametrize("array", [True, False])
@pytest.mark.parametrize("seed", range(8))
def test_a_game_can_be_typed_again(array, seed):
    played = from_evidence(seed, array, SHOWN[array])
    again, ruled = typed.play(typed.transcript(played.umpire)).result(), played.umpire.result()
    assert [out["player"] for out in again["out"]] == [out["player"] for out in ruled["out"]]
    assert again["winners"] == ruled["winners"] and played.truth.winner is not None

import math
from dataclasses import replace

import cv2
import numpy as np
import pytest
from numpy.random import default_rng

from lab import real
from lab.bench import photos
from lab.render import looks, marks, sprites, surfaces
from vision import crops, pictures
from vision.pieces import decide

BLUE = looks.d12(default_rng(1), held_out=True, colour="blue")
WHITE = looks.d6(default_rng(1), "white")


def test_every_face_of_a_twelve_sided_die_is_read(reader, photograph):
    dice = reader.find(photograph(*[(BLUE, value, 53) for value in range(1, 13)]), photos.KINDS)
    assert [(die.sides, die.value, die.colour) for die in dice] == [
        (12, value, "blue") for value in range(1, 13)
    ]
    assert sum(die.sure for die in dice) >= 11
    assert max(math.dist(die.xy, (75 + 150 * n, 120)) for n, die in enumerate(dice)) < 6


def test_every_face_of_a_pipped_die_is_read(reader, photograph):
    dice = reader.find(photograph(*[(WHITE, value, 50) for value in range(1, 7)]), photos.KINDS)
    assert [(die.sides, die.value, die.sure) for die in dice] == [(6, n, True) for n in range(1, 7)]


@pytest.mark.parametrize("across", [0.14, 0.18, 0.22])
def test_a_six_whose_rows_lie_close_together_is_a_six(reader, photograph, across):
    six = marks.pips(6, (across, 0.27), 0.1)
    assert cv2.connectedComponents((six > 64).astype(np.uint8))[0] == 1 + 6
    die = replace(WHITE, reliefs=np.array([*WHITE.reliefs[:5], six]))
    dice = reader.find(photograph(*[(die, 6, 50)] * 3), photos.KINDS)
    assert [(die.sides, die.value, die.sure) for die in dice] == [(6, 6, True)] * 3


@pytest.mark.parametrize("view", [(0.15, 0.1), (-0.1, 0.35), (0, -0.6)])
def test_a_leaning_die_is_read_and_centred_with_no_view_given(reader, photograph, view):
    picture = photograph(*[(BLUE, value, 56) for value in range(1, 9)], view=view)
    dice = reader.find(picture, ["d12"], 56)
    assert [die.value for die in dice] == list(range(1, 9))
    assert max(math.dist(die.xy, (75 + 150 * n, 120)) for n, die in enumerate(dice)) < 3


@pytest.mark.parametrize("view", [(0.25, 0.2), (-0.25, 0.2), (0.4, 0)])
def test_where_either_of_two_faces_may_be_the_top_the_wrong_one_is_unsure(reader, photograph, view):
    picture = photograph(*[(BLUE, value, 56) for value in range(1, 9)], view=view)
    dice = reader.find(picture, ["d12"], 56)
    assert len(dice) == 8
    assert all(die.value == value or not die.sure for value, die in enumerate(dice, 1))


def test_a_double_blank_is_told_from_a_back(reader, photograph):
    shown = [(0, 0), None, (2, 6), (3, 5), (1, 4)]
    picture = photograph(*[(looks.domino(default_rng(2), halves), None, 110) for halves in shown])
    assert [tile.halves for tile in reader.find(picture, photos.KINDS)] == shown


@pytest.mark.parametrize(("halves", "sure"), [(None, 12), ((0, 0), 17), ((0, 3), 17)])
def test_backs_and_blanks_of_a_known_size_are_mostly_sure(reader, photograph, halves, sure):
    sets = [looks.domino(default_rng(seed), halves) for seed in range(20)]
    tiles = reader.find(photograph(*[(tile, None, 110) for tile in sets]), ["dominoes"], 110)
    assert {tile.halves for tile in tiles} == {halves}
    assert len(tiles) >= 19
    assert sum(tile.sure for tile in tiles) >= sure


def test_half_a_domino_is_no_die(reader, photograph):
    assert reader.find(photograph((looks.domino(default_rng(2), (5, 3)), None, 110)), ["d6"]) == []


def test_a_square_tray_with_a_die_in_it_is_no_larger_die(reader):
    picture = np.full((480, 640, 3), (140, 178, 208), np.uint8)
    picture[10:470, 90:550] = 20
    sprites.paste(picture, sprites.sprite(BLUE, sprites.resting(BLUE, 3), 80), (320, 240))
    assert [(die.sides, die.value) for die in reader.find(picture, photos.KINDS)] == [(12, 3)]


def test_a_close_up_is_read_once(reader, photograph):
    picture = cv2.resize(photograph((BLUE, 8, 110))[40:200, :150], None, fx=6, fy=6)
    assert [die.value for die in reader.find(picture, photos.KINDS)] == [8]


def test_with_the_view_known_a_side_face_is_not_taken_for_the_top(reader, photograph):
    view = (0, 0.62)  # From the far side, at 38 degrees.
    picture = photograph(*[(BLUE, value, 56) for value in range(1, 9)], view=view)
    assert [die.value for die in reader.find(picture, ["d12"], 56, view)] == list(range(1, 9))


def test_a_cocked_die_is_unsure(reader, photograph):
    picture = photograph()
    pose = sprites.tumbled(sprites.resting(BLUE, 7), (1, 0, 0), 27)
    sprites.paste(picture, sprites.sprite(BLUE, pose, 53), (200, 120))
    assert [die.sure for die in reader.find(picture, ["d12"], 53, (0, 0))] == [False]


@pytest.mark.parametrize("value", [4, 8, 10, 11, 12])
def test_a_half_hidden_die_is_never_sure(reader, photograph, value):
    picture = photograph((BLUE, value, 53))
    cv2.line(picture, (97, 0), (97, 240), (150, 182, 228), 44)
    assert not any(die.sure for die in reader.find(picture, ["d12"]))


def test_bare_tables_hold_no_pieces(reader):
    tables = [surfaces.surface(default_rng(seed), 320, 240) for seed in range(20)]
    found = [piece for table in tables for piece in reader.find(table, photos.KINDS)]
    assert [piece for piece in found if piece.sure] == []


@pytest.mark.parametrize("shape", [(1, 1), (2, 900), (900, 2), (30, 30)])
def test_a_sliver_of_a_picture_holds_no_pieces(reader, shape):
    assert reader.find(np.zeros((*shape, 3), np.uint8), photos.KINDS) == []


def test_the_runner_up_is_named_only_when_it_is_one_of_two():
    assert decide(np.array([0, 0.01, 0.99, 0])) == (2, True, None)
    assert decide(np.array([0, 0.39, 0.6, 0.01])) == (2, False, 1)
    assert decide(np.array([0.2, 0.3, 0.5, 0])) == (2, False, None)


def test_turning_a_face_shifts_its_unwrapped_form():
    picture = cv2.GaussianBlur(default_rng(0).integers(0, 256, (41, 41, 3), np.uint8), (5, 5), 0)
    straight, turned = (
        crops.face(np.ascontiguousarray(one), np.array([20, 20]), np.eye(2) * 15).astype(int)
        for one in (picture, np.rot90(picture))
    )
    assert np.abs(np.roll(straight, -16, axis=0) - turned).max() <= 2


@pytest.mark.parametrize("kind", photos.KINDS)
def test_real_photographs_are_read(reader, kind):
    labels = [one for one in real.labels(kind) if one["source"] not in photos.SCORING_ONLY][::4]
    if not labels:
        pytest.skip(f"there are no photographs in {real.REAL}")
    tallies = [
        photos.score(kind, one, map(photos.claim, reader.read(pictures.load(one["path"]), [kind])))
        for one in labels
    ]
    assert sum(one["right"] for one in tallies) >= 0.95 * sum(one["pieces"] for one in tallies)
    assert sum(one["sure but wrong"] for one in tallies) == 0

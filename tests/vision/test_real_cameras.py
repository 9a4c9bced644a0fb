"""Mirrors, slants, dice that touch, and real film."""

import json

import numpy as np
import pytest
from numpy.random import default_rng

from device.captures import Frame
from device.recorder import Recorder
from lab import real
from lab.bench import films, rolls
from lab.render import looks, sprites, surfaces
from lab.table.actions import Lift, Throw
from lab.table.film import FPS, Setup, film
from lab.table.propped import Propped
from lab.table.rounds import busy_table
from tableref.cli.main import main
from tableref.cli.see import film_rests
from vision.hands import apart
from vision.sightings import Settled
from vision.tracker import Tracker

THROWS = [Throw(1.2, 90, (0, 1), (2, 12)), Lift(2.4, 90, (0, 1)), Throw(3.8, 240, (0, 1), (5, 2))]


def test_a_mirrored_picture_is_turned_back():
    tracker, told = Tracker(["d12"]), {}
    for number, frame in enumerate(film(THROWS, 5, 1)):
        news = tracker.feed(number / FPS, frame[:, ::-1].copy())
        told |= {one.throw: one for one in news if isinstance(one, Settled)}
    assert tracker.mirrored and len(told) == 2
    for settled, throw in zip(told.values(), THROWS[::2], strict=True):
        assert sorted(die.value for die in settled.dice if die.sure) == sorted(throw.faces)
        assert apart(settled.side, throw.bearing) < 30


def test_a_mirrored_photograph_is_read_as_it_would_be_unmirrored(reader, photograph):
    die = looks.d12(default_rng(1), colour="blue")
    picture = photograph(*((die, value, 60) for value in (2, 12, 5, 7)))[:, ::-1].copy()
    found = [(one.value, one.sure) for one in reader.find(picture, ["d12"])]
    assert found == [(7, True), (5, True), (12, True), (2, True)]


@pytest.mark.parametrize("faces", [(4, 6), (1, 3), (5, 2), (6, 6)])
def test_six_sided_dice_that_touch_are_no_domino(reader, faces):
    picture, die = surfaces.felt(default_rng(0), 320, 240), looks.d6(default_rng(1), "white")
    edge = 56 * np.ptp(die.solid.corners[:, 0])
    for place, value in enumerate(faces):
        picture_of = sprites.sprite(die, sprites.resting(die, value), 56)
        sprites.paste(picture, picture_of, (130 + place * edge, 120))
    found = reader.find(picture, ["d12", "d6", "dominoes"])
    assert [(one.kind, one.value) for one in found] == [("d6", value) for value in faces]


@pytest.mark.parametrize("upright", [False, True])
def test_a_propped_phone_follows_a_bare_table(upright):
    gestures, phone = busy_table(7, 14, 4, 2), Propped(upright)
    news, _ = rolls.follow(gestures, 7, Setup(look="varied", propped=phone), 11)
    counts = rolls.score(gestures, 7, 4, news, phone).counts
    assert counts["right"] == counts["rolls"] > 3


def test_a_phone_that_is_turned_starts_afresh():
    tracker, told = Tracker(["d12"]), []
    for number, frame in enumerate(film(THROWS, 5, 1)):
        told += tracker.feed(number / FPS, frame if number > 40 else np.rot90(frame).copy())
    assert sorted(die.value for die in tracker.pieces) == [2, 5]
    assert len({one.throw for one in told if isinstance(one, Settled)}) == 2


def test_see_tells_each_rest_of_a_film(tmp_path, capsys):
    with Recorder(path := tmp_path / "Two rolls.MOV", quality=18) as out:
        for number, frame in enumerate(film(THROWS, 5, 1)):
            out.write(Frame(number / FPS, frame))
    assert main(["see", "--json", str(path)]) == 0
    rests = [rest for rest in json.loads(capsys.readouterr().out)["rests"] if rest["d12"]]
    assert [sorted(die["value"] for die in rest["d12"]) for rest in rests] == [[2, 12], [2, 5]]
    assert [rest["at"] for rest in rests] == pytest.approx([1.2, 3.8], abs=0.4)


@pytest.mark.skipif(not real.labels("films"), reason="the real films are not beside the checkout")
def test_every_rest_of_the_real_films_is_read_and_no_absent_piece_is_sure():
    scores = [films.score(label, film_rests(label["path"])) for label in real.labels("films")]
    assert [(one.read, one.absent) for one in scores] == [(one.rests, 0) for one in scores]

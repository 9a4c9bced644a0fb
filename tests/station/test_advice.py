"""What the referee says, once, about a camera that is badly placed."""

import cv2
import numpy as np
import pytest

from device.captures import Frame
from lab.table.actions import Lift, Throw
from lab.table.film import FPS, Setup, film
from lab.table.propped import Propped
from speech.engines import SpotterAlone
from tableref.station.announcer import Announcer
from tableref.station.loop import Loop
from tableref.station.plan import Plan
from tableref.station.recording import replay
from tableref.station.stages import Sight, Sound

ROLLS = [(8, 4), (7, 3), (12, 9), (10, 6)]


def said(images, **plan):
    with Announcer() as announcer:
        loop = Loop(announcer, Sight(), None)
        loop.start(Plan.read({"players": ["Ana"]} | plan))
        for _ in replay(loop, (Frame(n / FPS, image) for n, image in enumerate(images))):
            pass
    return [(line.at, line.text) for line in loop.referee.umpire.said][1:]


def rolled(slant):
    gestures = []
    for n, faces in enumerate(ROLLS):
        gestures += [Throw(1.2 + 2.4 * n, 0, (0, 1), faces), Lift(2.2 + 2.4 * n, 0, (0, 1))]
    return film(gestures, 11, 1, Setup(look="varied", propped=Propped(False, slant)))


def test_a_camera_that_faces_the_sofa_is_spoken_of_once_within_ten_seconds():
    [(at, text)] = said([np.full((360, 640, 3), 120, np.uint8)] * 30 * FPS)
    assert at < 10 and "cannot see any dice" in text


@pytest.mark.parametrize(
    ("slant", "spoil", "words"),
    [
        (35, lambda image: image, None),
        (58, lambda image: image, "from the side"),
        (20, lambda image: image // 7, "too dark"),
        (20, lambda image: cv2.resize(image, (960, 540), interpolation=cv2.INTER_AREA), "closer"),
    ],
)
def test_it_says_what_to_change(slant, spoil, words):
    advice = [text for _, text in said(map(spoil, rolled(slant))) if "Please" in text]
    assert [words in text for text in advice] == [True] * bool(words)


@pytest.mark.parametrize(
    ("settings", "told"), [([], True), ([["mode", "strict"]], True), ([["mode", "coach"]], False)]
)
def test_a_chase_with_no_camera_is_said_to_be_played_as_coach(settings, told):
    with Announcer() as announcer:
        loop = Loop(announcer, None, Sound(SpotterAlone(), None))
        loop.start(Plan.read({"players": ["Ana", "Ben", "Cy"], "settings": settings}))
    assert ("we play coach" in loop.referee.umpire.said[0].text) == told

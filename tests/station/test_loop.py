import pytest

from speech.ears import open_engine
from speech.hearings import Challenge, Equation, Hearing
from tableref.games.settings import Setup
from tableref.station.announcer import Announcer
from tableref.station.loop import MOST_LAG_S, Loop
from tableref.station.plan import Plan
from tableref.station.stages import Report, Sight, Sound
from vision.sightings import Die, Settled

PLAN = Plan(Setup("chase", ("Ana", "Ben", "Cy", "Di")))
DICE = tuple(Die(12, face, True, None, "blue", (0, 0), 50) for face in (8, 4))
WRONG, RIGHT = Equation(8, "*", 4, 36), Equation(8, "*", 4, 32)


@pytest.fixture(scope="module")
def engine(model_folder):
    return open_engine(model_folder, model_folder)


@pytest.fixture
def loop(engine):
    with Announcer() as announcer:
        yield Loop(announcer, Sight(), Sound(engine, None))


@pytest.fixture
def challenged(loop):
    """Ana has been challenged and must go out by 10.5 s, but the camera has only got to 2 s."""
    loop.start(PLAN)
    loop.report(Report("camera", [Settled(1, 1, DICE, 0, 0)], 2))
    words = [(WRONG, 3, 0), (Challenge(), 5, 270), (WRONG, 7, 270), (RIGHT, 9, 270)]
    heard = [Hearing(phrase, True, end - 1, end, end, side) for phrase, end, side in words]
    loop.report(Report("microphone", heard, 10.5))
    loop.step(10.5)
    return loop


def test_an_out_waits_for_both_sensors(challenged):
    assert not challenged.referee.umpire.game.out
    challenged.report(Report("camera", [], 10.5))
    challenged.step(10.5)
    assert challenged.referee.umpire.game.playing == [1, 2, 3]
    assert challenged.focus.holders == (1, 2)


def test_a_sensor_that_falls_far_behind_stalls_nothing(challenged):
    challenged.step(10.5 + MOST_LAG_S)
    assert challenged.referee.umpire.game.playing == [1, 2, 3]


def test_the_button_undoes_a_ruling(challenged):
    challenged.report(Report("camera", [], 9.5))
    challenged.step(9.5)
    challenged.announcer.press()
    challenged.step(9.6)
    assert challenged.referee.umpire.game.playing == [0, 1, 2, 3]


def test_the_button_starts_the_remembered_game(loop):
    loop.remember(PLAN)
    loop.announcer.press()
    loop.step(1)
    assert loop.referee.umpire.game.holders == (0, 2)


def test_a_job_that_fails_tells_its_sender_and_the_loop_goes_on(loop):
    failed = loop.do(lambda: loop.start(Plan(Setup("chase", ()))))
    started = loop.do(lambda: loop.start(PLAN))
    loop.step(1)
    assert isinstance(failed.exception(), ValueError)
    assert (started.exception(), loop.plan) == (None, PLAN)

"""Live play, through a stream on loopback and a virtual microphone, and what can befall it."""

import json
import threading
import time
from contextlib import contextmanager
from types import SimpleNamespace

import numpy as np
import pytest
import soundfile

from device.captures import Frame
from device.recorder import Recorder
from lab.running import PATIENCE_S, Running
from lab.sound.soundtrack import soundtrack
from lab.sound.voices import ESPEAK
from lab.standins import served_video
from lab.table.actions import Lift, Speak, Throw
from lab.table.film import FPS, film
from speech.engines import SpotterAlone
from tableref.games.match import Paused, Resumed
from tableref.games.settings import Setup
from tableref.station import live
from tableref.station.announcer import Announcer
from tableref.station.loop import Loop
from tableref.station.plan import Plan
from tableref.station.settings import Settings
from tableref.station.stages import Sight, Sound

RUN = ("run", "--speaker", "none", "--port", "0")


def test_a_game_is_refereed_from_a_stream_and_a_microphone(card, tmp_path):
    turns = [
        ((7, 8), "seven times eight is fifty four"),
        ((8, 4), "eight times four is thirty two"),
        ((3, 9), "three times nine is twenty seven"),
        ((5, 7), "five times seven is thirty five"),
    ]
    gestures, speaks, seconds = [], [], 5 * len(turns) + 1
    for n, (faces, words) in enumerate(turns):
        gestures += [Throw(5 * n + 1.2, 0, (0, 1), faces), Lift(5 * n + 4.7, 0, (0, 1))]
        speaks.append(Speak(5 * n + 1.8, 0, ESPEAK[0], words))
    with Recorder(video := tmp_path / "game.mp4", quality=18) as out:
        for n, image in enumerate(film(gestures, seconds, seed=1)):
            if n % 2:
                out.write(Frame(n / FPS, image))
    soundfile.write(sound := tmp_path / "game.wav", soundtrack(speaks, seconds, 1), 16000)
    go = threading.Event()
    with served_video(video, go) as url:
        words = (*RUN, "--camera", url, "--mic", card.name, "--players", "Ana", "--goal", 2)
        prelude = (
            "import sys, tableref.station.live as live\n"
            "sys.stderr.isatty = lambda: True\n"  # So that it tells its rulings.
            "live.Live._greet = lambda _: print('Both senses work', file=sys.stderr)"
        )
        with Running(*words, "--json", env=card.env, prelude=prelude) as run:
            run.until("Both senses work")
            card.play(sound)
            go.set()
            run.until(" win ")
            assert run.stop() == 0
    result = json.loads(run.lines[-1])
    # A busy machine may miss a call, but must misjudge none.
    judged = {(*sorted(call["dice"]), call["verdict"]) for call in result["calls"]}
    true = {(7, 8, "wrong"), (4, 8, "right"), (3, 9, "right"), (5, 7, "right")}
    assert len({call for call in judged if call[2] != "unsure"} - true) == 0
    assert (len(judged & true) >= 2, result["engine"]) == (True, "vosk")


def test_a_station_says_what_is_missing_and_follows_its_microphone_out_and_in(card):
    prelude = (
        "import device.microphone as mic, device.soundcard as card, tableref.station.live as live\n"
        "mic.STALL_S, card.LIST_AGAIN_S, live.RETRY_S, live.SETTLE_S = 2, 0, 0.2, 0.2"
    )
    env = card.env | {"NOTIFY_SOCKET": f"{card.env['PULSE_COOKIE']}.nobody"}
    card.unplug()
    words = (*RUN, "--camera", "none", "--mic", card.name, "--players", "Ana,Ben")
    with Running(*words, env=env, prelude=prelude) as run:
        for _ in range(2):
            assert run.until("I cannot find the microphone.*")
            card.plug_in()
            assert run.until("The microphone is working")
            assert run.until(" go ")
            card.unplug()
        assert run.stop() == 0
    assert sum("Paused" in line for line in run.lines) >= 2


@pytest.fixture
def station(tmp_path, monkeypatch):
    """Watches an empty table until `cut` is set, and again once it is cleared."""
    monkeypatch.setattr(live, "RETRY_S", 0.3)
    monkeypatch.setattr(live, "SETTLE_S", 0.3)
    with Recorder(video := tmp_path / "empty.mp4") as out:
        for n in range(3):
            out.write(Frame(n / 10, np.full((360, 640, 3), 90, np.uint8)))
    cut = threading.Event()
    with served_video(video, cut) as url, Announcer() as announcer:
        loop, said = Loop(announcer, Sight(), None, time.monotonic()), []
        loop.watchers.append(lambda signals: said.extend(signal.text for signal in signals))
        game = live.Live(loop, Settings(camera=url))
        yield SimpleNamespace(loop=loop, live=game, cut=cut, said=said, panel=announcer.panel)


@contextmanager
def playing(station):
    station.loop.start(Plan(Setup("chase", ("Ana", "Ben", "Cy"), ())))
    thread = threading.Thread(target=station.live.run)
    thread.start()
    try:
        until(lambda: station.loop.sight.latest)
        yield station.loop.referee.umpire.match.events
    finally:
        station.live.stop.set()
        thread.join()


def until(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.mark.parametrize("broken", [False, True])
def test_a_station_says_that_it_is_ready_and_what_it_must_do_without(station, broken):
    lacks = []
    if broken:
        station.panel.fault, station.loop.sound = "no pins", Sound(SpotterAlone(), None)
        lacks = ["I cannot use the lamps", "My speech model is missing"]
    station.loop.watchers.append(lambda _: station.said and station.live.stop.set())
    station.live.run()
    assert [line.split(",")[0] for line in station.said] == [*lacks, "The referee is ready."]


def test_the_watchdog_is_fed_by_the_loop_alone(station, monkeypatch):
    fed = []
    monkeypatch.setattr(live.Service, "alive", lambda _: fed.append(threading.current_thread()))
    with playing(station):
        until(lambda: fed)
        owner = station.loop.do(threading.current_thread).result(PATIENCE_S)
    assert set(fed) == {owner}


def test_a_lost_camera_pauses_the_game_until_it_is_back(station, caplog):
    with playing(station) as events:
        station.cut.set()
        until(lambda: station.live.faults)
        station.cut.clear()
        until(lambda: events and isinstance(events[-1], Resumed))
    assert [type(event) for event in events] == [Paused, Resumed]
    assert "I cannot find the camera. Please plug it in." in station.said
    assert "The camera is working." in station.said
    assert "has stopped" in caplog.text


def test_a_jump_of_the_clock_falls_inside_a_pause(station, monkeypatch, caplog):
    steady, wall = time.monotonic, time.time
    with playing(station) as events:
        # A Pi has no clock of its own, and learns the date late. A laptop sleeps.
        monkeypatch.setattr(time, "time", lambda: wall() - 10**8)
        station.loop.do(lambda: monkeypatch.setattr(time, "monotonic", lambda: steady() + 30))
        until(lambda: events and isinstance(events[-1], Resumed))
    assert [type(event) for event in events] == [Paused, Resumed]
    assert events[1].at - events[0].at > 30
    assert "the clock jumped by 3" in caplog.text


@pytest.mark.parametrize("worker", ["camera", "panel", "hung"])
def test_a_dead_worker_stops_the_referee_with_one_line_and_the_buzzer_off(
    station, monkeypatch, worker
):
    freed = threading.Event()

    def crash(*_):
        if threading.current_thread() is threading.main_thread():
            return  # The loop may show a cue first, and only the worker is to die.
        if worker == "hung":
            freed.wait(PATIENCE_S)
        raise KeyError("broken")

    monkeypatch.setattr(live, "HUNG_S", 0.5 if worker == "hung" else 600)
    station.loop.watchers.append(lambda _: station.live.stop.is_set() and freed.set())

    def buzz_and_break():
        station.panel.show("wrong")
        if worker == "panel":
            monkeypatch.setattr(station.panel, "_next_beat", crash)
        else:
            monkeypatch.setattr(station.loop.sight, "feed", crash)

    station.loop.do(buzz_and_break)
    cause = "camera thread has hung" if worker == "hung" else f"{worker} thread has died .*broken"
    with pytest.raises(OSError, match=cause), station.panel:
        station.live.run()
    buzzer = [change.state for change in station.panel.factory.pin(12).states]
    assert buzzer == [0, 1, 0]

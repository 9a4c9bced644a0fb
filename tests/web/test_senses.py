"""Try it, aiming and the doctor, through the real eyes and ears."""

import itertools
import threading
import time
from dataclasses import replace

import numpy as np
import pytest
import soundfile
from playwright.sync_api import expect

from device.captures import Frame
from device.recorded import RecordedMicrophone
from lab import samples
from speech.ears import open_engine
from tableref.referee.messages import Focus
from tableref.station.doctor import senses
from tableref.station.home import home
from tableref.station.settings import Settings
from tableref.station.stages import Sight, Sound
from vision import pictures


def test_the_samples_are_read_and_a_bad_file_is_named(station, browse, accessible):
    tab = browse(f"{station.url}/#try", "phone")
    tab.get_by_role("button", name="Dice", exact=True).click()
    expect(tab.get_by_role("status")).to_contain_text("6 pieces found")
    faces = sorted(map(int, tab.locator(".found .die b").all_inner_texts()))
    assert faces == sorted(face for throw in samples.DICE for face in throw.faces)
    accessible(tab)

    tab.get_by_role("button", name="Dominoes", exact=True).click()
    expect(tab.get_by_role("img", name="domino 2-4")).to_be_visible()
    expect(tab.get_by_role("img", name="domino face down")).to_be_visible()

    tab.get_by_label("Drop a photograph").set_input_files(samples.FOLDER / "calls.mp3")
    expect(tab.locator(".found .call")).to_have_text(["8 × 4 = 32", "7 × 6 = 48", "Challenge!"])

    broken = {"name": "<i>.png", "mimeType": "image/png", "buffer": b"not a picture"}
    tab.get_by_label("Drop a photograph").set_input_files(broken)
    expect(tab.get_by_role("status")).to_contain_text("<i>.png: Not a JPEG")


@pytest.fixture
def wired(make_station):
    """A station whose camera sees the sample dice, and whose microphone hears the sample calls."""
    sight, sound, stop = Sight(), Sound(open_engine(None, home()), None), threading.Event()

    def plug_in(station):
        station.loop.sight, station.loop.sound = sight, sound
        station.loop.referee.senses = replace(
            station.loop.referee.senses, camera=True, microphone=True
        )

    def sense():
        image = pictures.load(samples.FOLDER / "dice.jpg")
        blocks = itertools.cycle(RecordedMicrophone(samples.FOLDER / "calls.mp3").blocks())
        for number, block in enumerate(blocks):
            if stop.is_set():
                return
            sound.feed(replace(block, at=number / 50), Focus())
            if number % 5 == 0:
                sight.feed(Frame(number / 50, image), Focus())
            time.sleep(0.02)

    thread = threading.Thread(target=sense)
    thread.start()
    yield make_station(plug_in)
    stop.set()
    thread.join()


def test_two_files_are_both_read_and_silence_is_explained(station, browse, tmp_path):
    soundfile.write(tmp_path / "quiet.wav", np.full(16_000, 1e-4), 16_000)
    tab = browse(f"{station.url}/#try")
    for path in (tmp_path / "quiet.wav", samples.FOLDER / "dice.jpg"):
        tab.get_by_label("Drop a photograph").set_input_files(path)
    for found in ("0 calls heard", "I heard nobody speak", "6 pieces found"):
        expect(tab.get_by_role("status")).to_contain_text(found)


def test_before_a_game_both_kinds_of_dice_are_marked_and_a_dead_camera_shows_none(
    make_station, monkeypatch
):
    sight = Sight()
    station = make_station(lambda station: setattr(station.loop, "sight", sight))
    assert station.loop.focus.pieces == {"d12", "d6"}
    sight.feed(Frame(0, pictures.load(samples.FOLDER / "dominoes.jpg")), station.loop.focus)
    assert [piece.sides for piece in sight.latest[1]] == [6, 6]
    for dead_s, status in ((60, 200), (0, 204)):
        monkeypatch.setattr("tableref.station.stages.DEAD_S", dead_s)
        assert station.ask("/camera.jpg").status == status


def test_check_agrees_with_the_doctor_about_a_part_that_is_switched_off():
    off = Settings(camera="none", microphone="none")
    assert senses.camera_in_use(None, off) == senses.camera(off)
    assert senses.microphone_in_use(None, off) == senses.microphone(off)


def test_set_up_shows_the_senses_and_the_doctor_checks_them(wired, browse, accessible):
    tab = browse(f"{wired.url}/#setup")
    tab.wait_for_function("() => document.querySelector('.aim img')?.naturalWidth > 0")
    tab.wait_for_function("() => document.querySelector('meter').value > 0.5")
    tab.get_by_role("link", name="Check").click()
    tab.get_by_role("button", name="Check each part").click()
    for found in ("dice: 6 in view", "channel 0: ", "disk: ", "seeing: ", "hearing: "):
        expect(tab.locator(".checks")).to_contain_text(found)
    accessible(tab)


def test_the_doctor_leaves_a_game_in_peace_and_says_what_is_absent(station):
    station.ask("/start", {"players": ["Ana", "Ben", "Cy"]})
    assert station.ask("/check", {}).status == 409
    station.ask("/say", {"text": "referee pause"})
    station.skip(0)
    states = {check["part"]: check["state"] for check in station.ask("/check", {}).body["checks"]}
    assert (states["camera"], states["microphone"], states["model"]) == ("absent", "absent", "ok")

"""In real time and with both cores busy, so the Makefile runs this folder after all the rest."""

import json
import re
import time

import numpy as np
import pytest
from playwright.sync_api import expect

from device.recorded import RecordedCamera, RecordedMicrophone
from lab import browser
from lab.phone import FPS, phone
from lab.running import Running
from tableref.station import demo
from tableref.web import address

# By the film's own time, where its players keep still, and for how long. They do as they are told.
WAITS = {0: 5, 19: 14}
PLAYERS = "Anna,Ben,Chloe,David"
# One microphone cannot tell who spoke, and a film cannot answer, so the truth is tapped.
ANSWERS = {"Who (challenged|was first)": "David", "(is 48|David, did you|it David).*\\?": "yes"}
TAP = "text => fetch('/say', {method: 'POST', body: JSON.stringify({text})})"


def answer_until(pattern, run, tab):
    while not re.search(pattern, line := run.until(f"{pattern}|question")):
        for question, text in ANSWERS.items():
            if re.search(question, line):
                tab.evaluate(TAP, text)


def pictures(film):
    camera = RecordedCamera(film)
    for number, frame in enumerate(camera.frames()):
        shown_s = 1 / camera.rate + WAITS.get(number / round(camera.rate), 0)
        yield from [frame.image_bgr] * round(FPS * shown_s)
    yield from [frame.image_bgr] * FPS * 10


def sound(film):
    microphone = RecordedMicrophone(film)
    track, rate = np.concatenate([b.channels[:, 0] for b in microphone.blocks()]), microphone.rate
    for at, seconds in sorted(WAITS.items(), reverse=True):
        track = np.insert(track, at * rate, np.resize(track[rate // 2 : rate], seconds * rate))
    return np.r_[track, np.resize(track[:rate], 10 * rate)], rate


@pytest.mark.skipif(not browser.find(), reason=browser.MISSING)
def test_a_phone_takes_the_demo_to_its_winner_across_a_drop():
    film = demo.FOLDER / "chase.mp4"
    words = ("run", "--camera", "phone", "--mic", "phone", "--speaker", "none", "--port", 0)
    prelude = "import sys; sys.stderr.isatty = lambda: True"  # So that it tells its rulings.
    with (
        phone(pictures(film), *sound(film)) as tab,
        Running(*words, "--players", PLAYERS, "--json", prelude=prelude) as run,
    ):
        port = re.search(r"https://\S+:(\d+)/", run.until("The page is at"))[1]
        run.until("Scan my code")
        tab.goto(f"https://127.0.0.2:{port}/?code={address.table_code()}")
        tab.get_by_role("button", name="Make this phone the camera and microphone").click()
        run.until("The phone is working")
        answer_until("Chloe is out|Play on", run, tab)
        tab.context.set_offline(True)
        time.sleep(5)
        expect(tab.get_by_text("out of reach")).to_be_visible()
        tab.context.set_offline(False)
        for line in ("I have lost the phone", "Paused", "The phone is working"):
            run.until(line)
        answer_until(" win ", run, tab)
        expect(tab.locator(".words")).to_contain_text("David")
        assert run.stop() == 0
    result = json.loads(run.lines[-1])
    assert result["winners"] == ["David"], run.lines

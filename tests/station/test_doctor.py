import json
import os
import shutil
import subprocess
import sys

import cv2
import numpy as np
import pytest

from device.captures import Frame, Samples
from device.panel import Panel, Pins
from device.recorder import Recorder
from lab.standins import VirtualMicrophone, served_video
from lab.table.actions import Throw
from lab.table.film import Setup, film
from speech.ears import open_engine
from tableref.station import settings
from tableref.station.announcer import Announcer
from tableref.station.doctor import machine, parts, picture, senses, sound, speed
from tableref.station.home import home
from tableref.station.loop import Loop
from tableref.station.stages import Sound
from vision.pieces import PieceReader


@pytest.fixture(scope="module")
def tray():
    *_, last = film([Throw(0.1, 0, (0, 1), (8, 4))], 1.2, 1, Setup(noise=True))
    return last


def troubles(checks):
    return {check.part: check.state for check in checks if check.state != "ok"}


@pytest.mark.parametrize(
    ("spoil", "part"),
    [
        (lambda image: image, None),
        (lambda image: image // 6, "light"),
        (lambda image: cv2.add(image, (230, 230, 230, 0)), "light"),
        (lambda image: cv2.GaussianBlur(image, (0, 0), 3), "focus"),
        (lambda image: cv2.resize(image, (1152, 648), interpolation=cv2.INTER_AREA), "dice"),
    ],
    ids=["good", "dark", "glaring", "blurred", "far"],
)
def test_a_spoilt_picture_is_told_from_a_good_one(tray, spoil, part):
    image = spoil(tray)
    found = troubles(picture.judge(image, PieceReader().find(image, ("d12",))))
    assert found.get(part) == "warning" if part else found == {}


def room(gains):
    noise = np.random.default_rng(0).normal(size=(16000, len(gains))) * gains
    return [Samples(0, 16000, noise.clip(-1, 1).astype(np.float32))]


@pytest.mark.parametrize(
    ("card", "gains", "mics", "found"),
    [
        ("ReSpeaker 4 Mic Array (UAC1.0)", [0.1, 0.01, 0.01, 0.01, 0.01, 0], None, {}),
        (
            "ReSpeaker 4 Mic Array (UAC1.0)",
            [0.1, 0.01, 0, 0.0002, 0.01, 0],
            None,
            {"channel 2": "fault", "channel 3": "warning"},
        ),
        ("ReSpeaker 4 Mic Array (UAC1.0)", [0.01], None, {"array": "warning"}),
        ("C920", [0.01, 0.01], "uma8", {"array": "fault"}),
        ("C920", [0.9], None, {"array": "absent", "channel 0": "warning"}),
    ],
)
def test_each_microphone_channel_is_judged(card, gains, mics, found):
    assert troubles(sound.judge(card, room(gains), mics)) == found


@pytest.mark.parametrize(
    ("flags", "found"),
    [
        ("0x0", ["steady", "61 °C"]),
        ("0x50005", ["the voltage is too low", "61 °C"]),
        ("0x50000", ["the voltage has been too low", "61 °C"]),
        ("0x80008", ["steady", "61 °C; the Pi is slowed to cool it"]),
    ],
)
def test_a_pi_tells_its_power_and_heat(tmp_path, monkeypatch, flags, found):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert machine.power_and_heat() == []
    (program := tmp_path / "vcgencmd").write_text(
        f'#!/bin/sh\n[ $1 = get_throttled ] && echo throttled={flags} || echo "temp=61.3\'C"\n'
    )
    program.chmod(0o755)
    assert [check.found for check in machine.power_and_heat()] == found


def test_a_home_that_cannot_be_written_and_a_missing_model_are_named(tmp_path, monkeypatch):
    (tmp_path / "home").write_text("a file")
    monkeypatch.setenv("TABLEREF_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("TABLEREF_MODEL")
    assert troubles([machine.disk(), machine.speech_model()]) == {
        "disk": "fault",
        "model": "warning",
    }


def test_a_command_that_has_no_settings_leaves_a_pis_pins_alone(monkeypatch):
    tried = []
    monkeypatch.setattr(Panel, "_wire_a_pi", lambda panel: tried.append(panel))
    with Announcer(), Announcer(settings.Settings(loudspeaker="none")) as wired:
        assert tried == [wired.panel]


def test_each_wired_part_is_named_lit_and_left_off():
    stored, told = settings.Settings(pins=Pins(None, 23, None, None, None, (None, 16))), []
    with Panel(stored.pins) as panel:
        panel.real = True
        assert parts.pins(panel, stored.pins, told.append).state == "ok"
        for pin in (23, 16):
            assert [change.state for change in panel.factory.pin(pin).states] == [0, 1, 0]
    assert told == ["Now the green lamp, on BCM 23.", "Now the lamp of seat 2, on BCM 16."]


@pytest.mark.parametrize(
    ("frame_s", "mend"),
    [(0.02, None), (0.06, "size=1920x1080 rate=10"), (0.3, "camera=none")],
)
def test_a_slow_machine_is_given_a_rate_that_keeps_up(monkeypatch, frame_s, mend):
    monkeypatch.setattr(speed, "TRIAL_S", 1.0)
    monkeypatch.setattr(speed, "_since", lambda _: frame_s)
    check = speed.seeing(settings.Settings())
    assert check.mend.endswith(mend) if mend else check.found.endswith("takes 30% of a core")


@pytest.mark.parametrize(("array", "block_s", "state"), [(False, 1e-4, "ok"), (True, 1, "warning")])
def test_hearing_is_timed_too(monkeypatch, array, block_s, state):
    monkeypatch.setattr(speed, "TRIAL_S", 1.0)
    monkeypatch.setattr(speed, "_since", lambda _: block_s)
    assert speed.hearing(open_engine(None, home()), array).state == state


def test_a_running_referee_is_checked_with_the_model_that_it_was_given(model_folder, monkeypatch):
    monkeypatch.delenv("TABLEREF_MODEL")
    monkeypatch.setattr("speech.model.download", pytest.fail)
    monkeypatch.setattr(speed, "TRIAL_S", 0.5)
    monkeypatch.setattr(speed, "_since", lambda _: 1e-4)
    monkeypatch.setattr(senses, "LOOK_S", 0)
    with Announcer() as announcer:
        loop = Loop(announcer, None, Sound(open_engine(model_folder, home()), None))
        states = {check.part: check.state for check in parts.checks(announcer, loop)}
    assert [states[part] for part in ("model", "hearing", "microphone")] == ["ok", "ok", "fault"]


@pytest.mark.skipif(not shutil.which("pulseaudio"), reason="needs pulseaudio")
def test_the_command_tries_live_parts_and_names_the_dead_one(tray, tmp_path):
    with Recorder(video := tmp_path / "tray.mp4", quality=18) as out:
        for n in range(8):
            out.write(Frame(n / 2, tray))
    with served_video(video) as url, VirtualMicrophone() as card:
        settings.update(camera=url, rate=2, microphone=card.name, loudspeaker="nowhere")
        command = [sys.executable, "-c", "import tableref.cli.main as cli; exit(cli.main())"]
        command += ["doctor", "--json", "--quick"]
        done = subprocess.run(command, env=os.environ | card.env, capture_output=True)
    report = json.loads(done.stdout)
    states = {check["part"]: check["state"] for check in report["checks"]}
    good = (
        "camera",
        "light",
        "focus",
        "dice",
        "microphone",
        "model",
        "voice",
        "loudspeaker",
        "disk",
    )
    # Nothing is played to this microphone, so it gives pure zeros, as a muted one does.
    bad = {"channel 0": "fault", "array": "absent", "pins": "absent"}
    assert states == dict.fromkeys(good, "ok") | bad
    assert (done.returncode, done.stderr, card.name in report["microphones"]) == (1, b"", True)

"""PortAudio lists its devices once, so each live test runs in a process of its own."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from textwrap import dedent

import numpy as np
import pytest
import soundfile

from device.microphone import SampleClock

PRELUDE = """
import json, time
import numpy as np
import device.loudspeaker, device.microphone
from device.loudspeaker import Loudspeaker
from device.microphone import LiveMicrophone
from device.soundcard import list_loudspeakers, list_microphones

def say(*values):
    print(json.dumps(values), flush=True)

def hum(hertz, seconds):
    return np.sin(2 * np.pi * hertz * np.arange(16000 * seconds) / 16000).astype(np.float32)

def notes(block):
    spectrum = np.abs(np.fft.rfft(block.channels[:, 0])) / len(block.channels) * 2
    return [50 * int(place) for place in np.flatnonzero(spectrum > 0.1)]

def hear(blocks, wanted):
    deadline = time.monotonic() + 30
    return next(block for block in blocks if notes(block) == wanted or block.at > deadline)
"""


@contextmanager
def running(script, env):
    command = [sys.executable, "-c", PRELUDE + dedent(script)]
    root = Path(__file__).parents[2]
    with subprocess.Popen(command, env=os.environ | env, cwd=root, stdout=subprocess.PIPE) as child:
        try:
            yield lambda: json.loads(child.stdout.readline())
        finally:
            child.kill()


def test_a_microphone_hears_on_our_clock_and_raises_when_unplugged(card, tmp_path):
    soundfile.write(path := tmp_path / "a.wav", np.sin(np.arange(80000) * np.pi / 8) / 2, 16000)
    script = """
        with LiveMicrophone("VIRT") as microphone:
            blocks = microphone.blocks()
            say(microphone.name, microphone.name in list_microphones(), next(blocks).channels.shape)
            block = hear(blocks, [1000])
            device.microphone.STALL_S = 0.5
            say(notes(block), block.rate == microphone.rate, time.monotonic() - block.at)
            try:
                for block in blocks:
                    pass
            except OSError as error:
                fault = str(error)
        say(fault)
    """
    with running(script, card.env) as said:
        assert said() == ["virtual", True, [882, 1]]
        card.play(path)
        assert said() == [[1000], True, pytest.approx(0, abs=30)]
        card.unplug()
        assert said() == ["microphone 'virtual': has stopped; is it still plugged in?"]


def test_a_loudspeaker_mixes_keeps_under_its_volume_and_can_be_cut_short(card):
    script = """
        with LiveMicrophone("virtual") as microphone, Loudspeaker("virtual", 0.5) as speaker:
            blocks, start = microphone.blocks(), time.monotonic()
            end = speaker.play(hum(500, 90) / 2, 16000)
            speaker.play(hum(2000, 45) / 2, 16000)
            heard = notes(hear(blocks, [500, 2000]))
            say(speaker.fault, heard, end - start)
            speaker.stop()
            say(notes(hear(blocks, [])))
            speaker.play(hum(1000, 30) * 9, 16000)
            say(float(hear(blocks, [1000, 3000, 5000]).channels.max()))
    """
    with running(script, card.env) as said:
        assert said() == [None, [500, 2000], pytest.approx(100, abs=10)]
        assert said() == [[]]
        assert said() == [pytest.approx(0.55, abs=0.1)]


@pytest.mark.parametrize(
    ("before", "cause"),
    [
        ("", "'Yeti': not found; use one of"),
        ("import ctypes.util; ctypes.util.find_library = lambda _: None", "install libportaudio2"),
    ],
)
def test_without_the_device_a_microphone_raises_and_a_loudspeaker_goes_on(card, before, cause):
    script = f"""
        {before}
        try:
            LiveMicrophone("Yeti").__enter__()
        except OSError as error:
            say(str(error))
        with Loudspeaker("Yeti") as speaker:
            say(speaker.fault, speaker.play(hum(500, 9), 16000) <= time.monotonic())
            speaker.stop()
    """
    with running(script, card.env) as said:
        assert cause in said()[0]
        fault, over = said()
        assert cause in fault and over


def test_devices_that_come_late_or_come_back_are_found(card):
    script = """
        device.loudspeaker.RETRY_S = device.soundcard.LIST_AGAIN_S = 0.05

        def until(condition):
            deadline = time.monotonic() + 30
            while not condition() and time.monotonic() < deadline:
                time.sleep(0.02)
            return bool(condition())

        with Loudspeaker("virtual") as speaker:
            for _ in range(2):
                say(until(lambda: speaker.fault))
                until(lambda: not speaker.fault)
                with LiveMicrophone("virtual") as microphone:
                    speaker.play(hum(500, 60) / 2, 16000)
                    say(notes(hear(microphone.blocks(), [500])))
    """
    card.unplug()
    with running(script, card.env) as said:
        for _ in range(2):
            assert said() == [True]
            card.plug_in()
            assert said() == [[500]]
            card.unplug()


def placed(arrivals, losses=()):
    clock = SampleClock()
    return [clock.place(0.02, arrived, n in losses) for n, arrived in enumerate(arrivals)]


def test_blocks_that_come_in_bursts_from_a_drifting_card_keep_true_time_without_jumps():
    began = 100 + np.arange(90000) * 0.02 * 1.0002
    times = np.array(placed(began[4::5].repeat(5) + 0.02)[10:])
    assert np.abs(times - began[10:]).max() < 0.002
    assert np.abs(np.diff(times) - 0.02).max() < 1 / 48000


@pytest.mark.parametrize(("losses", "seen_at"), [({100}, 100), ((), 149)])
def test_lost_sound_is_a_jump_whether_or_not_the_card_tells(losses, seen_at):
    began = np.arange(200) * 0.02 + (np.arange(200) >= 100) * 0.7
    times = placed(began + 0.02, losses)
    assert times[10:100] + times[seen_at:] == pytest.approx([*began[10:100], *began[seen_at:]])

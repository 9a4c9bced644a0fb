"""Choosing among the sound cards of a Pi."""

import sys
import time
from itertools import islice

import pytest

from device import loudspeaker, microphone, soundcard
from device.cards import ranked
from device.loudspeaker import Loudspeaker
from device.microphone import LiveMicrophone
from lab.portaudio import Card, PortAudio
from speech.arrays import CARDS
from speech.engines import SpotterAlone
from tableref.referee.messages import Focus
from tableref.station import sensors
from tableref.station.doctor import senses
from tableref.station.settings import Settings
from tableref.station.stages import Sound

JACK, HDMI = "bcm2835 Headphones: -", "vc4-hdmi-0: MAI PCM i2s-hifi-0"
ARRAY, WEBCAM, SPEAKER = (
    "reSpeaker XVF3800 4-Mic Array: USB Audio",
    "C920: USB Audio",
    "UACDemoV1.0: USB Audio",
)
CHANNELS = {JACK: (0, 8), HDMI: (0, 2), ARRAY: (6, 2), WEBCAM: (2, 0), SPEAKER: (0, 2)}


@pytest.fixture
def pi(tmp_path, monkeypatch):
    def plug_in(*names, **array):
        cards = [Card(name, *CHANNELS[name], **(array if name == ARRAY else {})) for name in names]
        monkeypatch.setitem(sys.modules, "sounddevice", system := PortAudio(cards, tmp_path))
        return system

    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path))
    monkeypatch.setattr(soundcard, "ALSA", tmp_path)
    monkeypatch.setattr(soundcard, "_listed_at", 0.0)
    return plug_in


@pytest.mark.parametrize(
    ("cards", "setting", "chosen"),
    [
        ((JACK, HDMI, ARRAY, SPEAKER), None, SPEAKER),
        ((ARRAY, JACK, SPEAKER), "USB", SPEAKER),
        ((JACK, SPEAKER, ARRAY), f"{SPEAKER} (hw:2,0)", SPEAKER),
        ((HDMI, ARRAY), None, ARRAY),
        ((HDMI, JACK, ARRAY), None, JACK),
        ((SPEAKER, ARRAY), "XVF", ARRAY),
    ],
)
def test_the_voice_goes_to_the_likeliest_loudspeaker(pi, cards, setting, chosen):
    pi(*cards)
    with Loudspeaker(setting, arrays=CARDS) as speaker:
        assert speaker.name.startswith(chosen)


def test_a_laptops_sound_server_has_the_choice():
    names = ["default", f"{SPEAKER} (hw:1,0)", "pipewire"]
    assert ranked("loudspeaker", names, None, CARDS)[0] == "default"


@pytest.mark.parametrize("cards", [(ARRAY, WEBCAM), (WEBCAM, ARRAY)])
def test_an_array_comes_first_with_all_its_channels(pi, cards):
    pi(*cards)
    with LiveMicrophone(None, CARDS) as opened:
        assert opened.name.startswith(ARRAY) and opened.channel_count == 6


def test_an_array_that_was_busy_is_taken_up_when_it_is_let_go(pi, monkeypatch):
    monkeypatch.setattr(microphone, "LOOK_S", 1)
    system = pi(WEBCAM, ARRAY, SPEAKER, busy=True)
    with Loudspeaker(None, arrays=CARDS):
        with LiveMicrophone(None, CARDS) as first:
            system.cards[1].busy = False
            system.tell_the_kernel()
            assert len([*islice(first.blocks(), 500)]) < 100
        with LiveMicrophone(None, CARDS) as second:
            assert first.name.startswith(WEBCAM) and second.name.startswith(ARRAY)


def test_an_unplugged_loudspeaker_that_stays_active_is_noticed(pi, monkeypatch):
    monkeypatch.setattr(loudspeaker, "RETRY_S", 0.6)
    monkeypatch.setattr(loudspeaker, "ASTRAY_S", 0.5)
    system, deadline = pi(SPEAKER), time.monotonic() + 20
    with Loudspeaker(None) as speaker:
        system.cards[0].gone = True
        while not (fault := speaker.fault) and time.monotonic() < deadline:
            time.sleep(0.01)
    assert "has stopped" in fault


@pytest.mark.parametrize("muted", [(), (2, 3, 4, 5)])
def test_muted_raw_channels_leave_one_microphone_and_name_the_cure(pi, muted):
    pi(ARRAY, muted=muted)
    sound = Sound(SpotterAlone(), None)
    with sensors.hearing(sound, Settings(), Focus) as reports:
        heard = [hearing for report in islice(reports, 60) for hearing in report.evidence]
    assert heard == [] and (sound.positions is None) == bool(muted)
    checks = senses.microphone(Settings())
    cures = (sound.trouble or "", " ".join(check.mend or "" for check in checks))
    assert all(("amixer -c N cset numid=8" in cure) == bool(muted) for cure in cures)

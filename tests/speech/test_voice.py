import os
import shutil
import time
from contextlib import closing

import numpy as np
import pytest
import soxr

from lab.real import CACHE
from speech import natural
from speech.audio import RATE
from speech.ears import Ears, open_engine
from speech.hearings import Equation
from speech.voice import Voice


@pytest.fixture(scope="session")
def natural_folder():
    try:
        natural.is_in(CACHE / "voice") or natural.download(CACHE / "voice", quietly=True)
    except OSError as error:
        pytest.skip(f"the natural voice cannot be downloaded: {error}")
    return CACHE / "voice"


@pytest.fixture
def voice(tmp_path):
    with closing(Voice(tmp_path)) as voice:
        yield voice


def test_each_line_is_spoken_whole_and_nothing_is_printed(voice, capfd):
    short, rate = voice.speak("Ben is out.")
    long, _ = voice.speak("Ben is out, because eight times four is thirty-two.")
    assert voice.speak(" ... ") is None
    assert 0.4 * rate < len(short) < len(long) / 2
    assert capfd.readouterr().out == ""


def test_a_name_is_never_taken_for_phonemes(voice):
    marked, plain = (len(voice.speak(name)[0]) for name in ("[[h@l'oU]]", "h@l'oU"))
    assert abs(marked - plain) < plain / 20


def test_a_name_is_said_as_it_is_spelt_for_the_voice(voice):
    wanted, other = voice.speak("Hay-sooss is out.")[0], voice.speak("Jesúsa is out.")[0]
    voice.say_as = {"Jesús": "Hay-sooss"}
    assert np.array_equal(voice.speak("Jesús is out.")[0], wanted)
    assert np.array_equal(voice.speak("Jesúsa is out.")[0], other)


def test_the_natural_voice_is_understood(natural_folder, model_folder, tmp_path, monkeypatch):
    monkeypatch.setenv(natural.VARIABLE, str(natural_folder))
    with closing(Voice(tmp_path)) as voice:
        samples, rate = voice.speak("8 times 4 is 32.")
        assert voice.is_natural
    sound = np.pad(soxr.resample(samples / 4, rate, RATE), RATE)
    sound += np.random.default_rng(0).normal(0, 0.001, len(sound)).astype(np.float32)
    ears = Ears(open_engine(model_folder, tmp_path), None)
    heard = [*ears.feed(0, sound[:, None], RATE), *ears.finish()]
    assert Equation(8, "*", 4, 32) in [hearing.phrase for hearing in heard]


def test_lines_that_were_made_ahead_need_no_engine(voice, monkeypatch):
    voice.prepare(["Ana is out.", "The call was wrong:"])
    voice.wake()
    deadline = time.monotonic() + 60
    while not voice.is_ready and time.monotonic() < deadline:
        time.sleep(0.05)
    voice.close()
    assert voice.speak("The call was wrong: Ana is out.") and not voice.speak("Ben is out.")


def test_a_damaged_voice_leaves_the_systems(natural_folder, tmp_path, monkeypatch, caplog):
    monkeypatch.delenv(natural.VARIABLE)
    os.truncate(shutil.copytree(natural_folder, tmp_path / "voice") / natural.NAME, 1000)
    with closing(Voice(tmp_path)) as voice:
        assert voice.speak("Hello.") and not voice.is_natural
    assert "the voice is damaged" in caplog.text


def test_a_download_that_is_not_the_voice_leaves_nothing(tmp_path):
    (tmp_path / f"{natural.NAME}.json").write_text("Please sign in to the school's Wi-Fi")
    with pytest.raises(OSError, match="not the voice"):
        natural.download(tmp_path / "voice", tmp_path.as_uri(), quietly=True)
    assert list((tmp_path / "voice").iterdir()) == []

"""Microphones with a channel that hisses, is dead or is wired the wrong way round."""

import numpy as np
import pytest

from lab.sound.conditions import ARRAY, Recording
from lab.sound.marking import ours
from lab.sound.soundtrack import soundtrack
from lab.sound.voices import ESPEAK, LEVEL
from lab.table.actions import Speak
from speech.audio import RATE, STEP
from speech.channels import Channels
from speech.engines import SpotterAlone, Vosk
from speech.hearings import Equation, Listening, apart

CALL, EQUATION = "eight times four is thirty two", Equation(8, "*", 4, 32)
STEREO = ((-0.02, 0), (0.02, 0))


def hiss(sound, level):
    return np.random.default_rng(1).standard_normal(len(sound), np.float32) * level


FAULTS = {
    "inverted": lambda sound: -sound,
    "only hiss": lambda sound: hiss(sound, 4 * LEVEL),
    "speech under hiss": lambda sound: sound + hiss(sound, 2 * LEVEL),
    "dead": lambda sound: 0 * sound,
    "dead but for a faint hiss": lambda sound: hiss(sound, LEVEL / 1000),
    "dead but for the usual hiss": lambda sound: hiss(sound, LEVEL / 100),
}


@pytest.fixture(scope="module")
def vosk(model_folder):
    return Vosk(model_folder)


def called(mics, at=1.0):
    return soundtrack([Speak(at, 120, ESPEAK[1], CALL)], at + 3, 0, mics)


def hear(engine, sound, mics=None):
    return ours(engine, Recording(sound, mics, Listening(), []))


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize(("side", "at"), [(0, 1.0), (1, 0.0)])
def test_a_stereo_microphone_with_one_bad_side(vosk, fault, side, at):
    sound = called(STEREO, at)
    sound[:, side] = FAULTS[fault](sound[:, side])
    assert [(one.phrase, one.sure) for one in hear(vosk, sound)] == [(EQUATION, True)]


def test_the_spotter_alone_is_given_the_good_side_too():
    sound = called(STEREO)
    sound[:, 1] = FAULTS["only hiss"](sound[:, 1])
    assert [one.phrase for one in hear(SpotterAlone(), sound)] == [EQUATION]


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("channel", [1, 4])
def test_an_array_with_one_bad_microphone_still_knows_the_seat(vosk, fault, channel):
    sound = called(ARRAY)
    sound[:, channel] = FAULTS[fault](sound[:, channel])
    (call,) = hear(vosk, sound, ARRAY)
    assert (call.phrase, call.sure, apart(call.bearing, 120) < 15) == (EQUATION, True, True)


def test_an_array_with_two_microphones_left_hears_but_gives_no_bearing(vosk):
    sound = called(ARRAY)
    sound[:, 1], sound[:, 3] = hiss(sound, 4 * LEVEL), 0
    (call,) = hear(vosk, sound, ARRAY)
    assert (call.phrase, call.sure, call.bearing) == (EQUATION, True, None)


@pytest.mark.parametrize(("mics", "channel"), [(STEREO, 0), (ARRAY, 2)])
def test_a_channel_that_starts_to_hiss_and_stops_is_dropped_and_taken_back(vosk, mics, channel):
    parts = [called(mics, at) for at in (1, 4, 4)]
    parts[1][:, channel] = hiss(parts[1], 4 * LEVEL)
    parts[2][3 * RATE :, channel + 1] = 0
    heard = hear(vosk, np.concatenate(parts), ARRAY if mics is ARRAY else None)
    assert [one.phrase for one in heard] == [EQUATION] * 3
    assert mics is STEREO or all(apart(one.bearing, 120) < 15 for one in heard)


@pytest.mark.parametrize("mics", [STEREO, ARRAY[1:5], ((-0.24, 0), (0, 0.1), (0.24, 0))])
def test_good_microphones_are_left_as_they_are(mics):
    speaks = [Speak(1 + 3 * n, 45 * n, voice, CALL) for n, voice in enumerate(ESPEAK)]
    sound = soundtrack(speaks, 21, 0, mics) * np.float32([1, 1.4, 0.8, 1][: len(mics)])
    channels = Channels(len(mics))
    for step in sound.reshape(-1, STEP, len(mics)):
        channels.step(step)
        assert list(channels.signs) == [1] * len(mics)

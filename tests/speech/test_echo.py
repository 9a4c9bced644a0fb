"""Hearing while the referee speaks, with a loudspeaker 10 dB louder than the players."""

from dataclasses import replace

import numpy as np
import pytest
import soxr

from lab.sound.conditions import ARRAY, Utterance
from lab.sound.interrupting import CARD_RATE, GREETING, Playback, scene, spoken
from lab.sound.room import ONE_MICROPHONE
from lab.sound.voices import ESPEAK, say
from speech.audio import RATE, STEP
from speech.ears import Ears
from speech.echo import Echo
from speech.engines import Vosk
from speech.hearings import Equation, Listening, Number, Player, Unclear, YesNo, apart
from speech.parser import parse

LINE = "Ben, seven times six is forty-two. Was it Mary? Say yes or no."
LISTENING = Listening(frozenset({Equation, Number, Player, YesNo}), ("Mary", "Ben"))
CALL, LOST = "eight times four is thirty two", Unclear(lost=True)


@pytest.fixture(scope="module")
def vosk(model_folder):
    return Vosk(model_folder)


def under_the_line(*answers, mics=ONE_MICROPHONE, when="under", **playback):
    players = [
        words and Utterance(words, say(ESPEAK[1], words), (parse(words),)) for words in answers
    ]
    turns = [(GREETING, None), *((LINE, player) for player in players)]
    return scene(turns, Playback(**playback), 0, mics, when=when)


def listening(engine, mics=None):
    ears = Ears(engine, mics)
    ears.listen(LISTENING)
    return ears


def phrases(heard):
    return [(one.phrase, one.sure) for one in heard if not isinstance(one.phrase, Unclear)]


@pytest.mark.parametrize("mics", [None, ARRAY])
def test_players_are_heard_under_the_referee_although_the_clocks_drift(vosk, mics):
    made = under_the_line(CALL, "challenge!", mics=mics or ONE_MICROPHONE)
    heard = made.heard(listening(vosk, mics))
    assert phrases(heard) == [(said.phrase, True) for said in made.said]
    for said, one in zip(made.said, (one for one in heard if one.sure), strict=True):
        assert one.start == pytest.approx(said.start, abs=0.25)
        assert not mics or apart(one.bearing, said.bearing) < 15


@pytest.mark.parametrize("when", ["beginning", "end"])
def test_a_call_across_either_end_of_a_line_is_whole(vosk, when):
    assert phrases(under_the_line(CALL, when=when).heard(listening(vosk))) == [(parse(CALL), True)]


def through_a_wire(stall_s=0.0, stalls_at=0):
    """Two lines reach the microphone unchanged and a little late."""
    words, echo = np.tile(spoken(LINE), 2), Echo()
    for first in range(0, len(words), 960):
        at = first / CARD_RATE + stall_s * (first >= stalls_at * CARD_RATE)
        echo.played.coming.append((at, words[first : first + 960], CARD_RATE))
    before, after = np.split(soxr.resample(words, CARD_RATE, RATE), [stalls_at * RATE])
    heard = np.concatenate([np.pad(before, (2000, round(stall_s * RATE))), after])[:, None]
    firsts = range(0, len(heard) - STEP, STEP)
    return [one for at in firsts for one in echo.step(at / RATE, heard[at : at + STEP])]


def test_cancelling_holds_with_no_noise_at_all():
    assert all(step.clean and not step.anyone for step in through_a_wire()[25:])


@pytest.mark.parametrize("second", [2, 3])
def test_the_words_before_a_stall_are_not_a_players(second):
    steps = through_a_wire(0.21, second)
    assert not any(step.clean and step.anyone for step in steps)
    assert all(step.clean for step in steps[100:])


def test_without_what_was_played_the_same_line_would_be_a_players(vosk):
    assert phrases(replace(under_the_line(None), played=[]).heard(listening(vosk)))


@pytest.mark.parametrize(
    "trouble",
    [
        {},
        {"slip_s": 1 / RATE},
        {"slip_s": 0.1},
        {"moved": True},
        {"reflection_db": 8},
        {"overdrive": 4},
    ],
    ids=str,
)
def test_its_own_words_are_never_a_players_nor_sure_silence(vosk, trouble):
    made = under_the_line(None, None, **trouble)
    heard = made.heard(listening(vosk))
    assert phrases(heard) == []
    lost = [one for one in heard if one.phrase == LOST]
    for at in np.concatenate([np.arange(*line, 0.05) for line in made.lines]):
        assert any(one.start - 0.001 <= at <= one.end + 0.001 for one in lost)


def test_it_hears_again_after_a_slip_in_the_same_line(vosk):
    made = under_the_line(None, slip_s=0.03)
    shout = say(ESPEAK[1], "challenge!")
    ends = int((made.lines[1][1] - 0.3) * RATE)
    made.samples[ends - len(shout) : ends, 0] += shout
    assert phrases(made.heard(listening(vosk))) == [(parse("challenge"), True)]


def test_it_is_deaf_where_the_echo_is_not_of_what_was_played(vosk):
    made = under_the_line(CALL)
    backwards = [(at, sound[::-1].copy()) for at, sound in made.played]
    after = say(ESPEAK[1], "challenge!")
    made.samples[int((made.lines[1][1] + 1) * RATE) :][: len(after), 0] += after
    heard = replace(made, played=backwards).heard(listening(vosk))
    assert phrases(heard) == [(parse("challenge"), True)]


def test_words_that_a_page_speaks_as_well_still_deafen_it(vosk):
    made, ears = under_the_line(CALL), listening(vosk)
    ears.deafen(*made.lines[1])
    assert phrases(made.heard(ears)) == []


def test_a_stereo_microphone_with_a_hissing_side_hears_under_the_referee(vosk):
    made = under_the_line(CALL)
    hiss = np.random.default_rng(0).standard_normal(made.samples.shape, np.float32) / 5
    heard = replace(made, samples=np.hstack([hiss, made.samples])).heard(listening(vosk))
    assert phrases(heard) == [(parse(CALL), True)]


def test_nothing_is_reported_from_before_the_time_that_was_reached(vosk, monkeypatch):
    ears, margins = listening(vosk), []

    def feed(*block):
        promised, new = ears.reached, Ears.feed(ears, *block)
        margins.extend(one.start - promised for one in new)
        return new

    monkeypatch.setattr(ears, "feed", feed)
    under_the_line(CALL, "yes", slip_s=0.02).heard(ears)
    assert min(margins) >= 0

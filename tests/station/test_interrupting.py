"""Players who speak while the referee does."""

import pytest
import soundfile

from lab.running import PATIENCE_S, Running
from lab.sound.voices import ESPEAK, say
from speech.audio import RATE
from speech.engines import SpotterAlone
from speech.hearings import Challenge, Command, Equation, Hearing, Number, Player, YesNo
from tableref.games.settings import Setup
from tableref.station.announcer import Announcer
from tableref.station.loop import Loop
from tableref.station.plan import Plan
from tableref.station.stages import Report, Sight, Sound

CALL = Equation(8, "*", 4, 32)
# The question is one sentence of about a minute, so that a busy machine has many chances.
ASKS_AT_LENGTH = """
import time, device.loudspeaker, tableref.referee.umpire, tableref.station.live as live
from speech.hearings import YesNo

tableref.referee.umpire.ANSWER_S = 600
QUESTION = "Is seven times six forty-two, and if it is not, say no, " * 17

def ask(self):
    speaker = self._loop.announcer.loudspeaker
    play, stop = speaker.play, speaker.stop

    def playing(samples, rate, words=False):
        speaker.ends = play(samples, rate, words)
        if len(samples) > 30 * rate:
            speaker.stop = stopping
            print("Asking", flush=True)
        return speaker.ends

    def stopping():
        print("Cut short:", time.monotonic() < speaker.ends, flush=True)
        stop()

    speaker.play = playing
    self._loop.referee.umpire.ask(QUESTION, lambda said: print("Got", said, flush=True), YesNo)

live.Live._greet = ask
"""


def test_a_question_is_answered_and_cut_short_through_a_loudspeaker_and_a_microphone(
    card, tmp_path
):
    voice = say(ESPEAK[0], "yes")
    sound = [*[0] * 2 * RATE, *voice] * (PATIENCE_S // 3)
    soundfile.write(answers := tmp_path / "yes.wav", sound, RATE)
    parts = ("--camera", "none", "--mic", card.name, "--speaker", card.name)
    words = ("run", "--port", "0", *parts, "--players", "Ana", "--own-dice")
    with Running(*words, env=card.env, prelude=ASKS_AT_LENGTH) as run:
        run.until("Asking")
        card.play(answers)
        assert run.until("Cut short") == "Cut short: True"
        assert run.until("Got") == "Got YesNo(yes=True)"


@pytest.mark.parametrize(
    ("asked", "phrase", "sure", "stops"),
    [
        (None, Challenge(), True, True),
        (None, Challenge(), False, False),
        (None, Command("pause"), True, True),
        (None, CALL, True, False),
        (None, YesNo(True), True, False),
        (YesNo, YesNo(False), True, True),
        (YesNo, YesNo(False), False, False),
        (YesNo, CALL, True, False),
        (Player, Number(2), True, True),
        (Player, Number(9), True, False),
        ("Ben, say that again?", CALL, True, True),
    ],
)
def test_what_cuts_the_referee_short(monkeypatch, asked, phrase, sure, stops):
    with Announcer() as announcer:
        loop, cuts = Loop(announcer, Sight(), Sound(SpotterAlone(), None)), []
        loop.start(Plan(Setup("chase", ("Ana", "Ben", "Cy"))))
        if isinstance(asked, str):
            loop.referee.umpire.say("question", asked)
        elif asked:
            loop.referee.umpire.ask("Well?", lambda answer: None, asked)
        monkeypatch.setattr(announcer, "cut_short", lambda: cuts.append(True))
        loop.report(Report("microphone", [Hearing(phrase, sure, 1, 2, 2)], 0))
        loop.step(2)
    assert bool(cuts) == stops

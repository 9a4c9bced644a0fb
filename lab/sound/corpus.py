"""What the simulated voices say when hearing is tuned and scored."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

import numpy as np
import soundfile

from lab.real import labels
from lab.sound.phrasing import any_answer, any_call, words
from lab.sound.soundtrack import add
from lab.sound.voices import TUNING, say
from speech.audio import RATE, Audio
from speech.hearings import Equation

SHOUT = "challenge!"
NAMES = ("Ben", "Freya", "Isabel", "Jen", "Mary", "Toby")
TALK = (
    "I've got twelve",
    "that was challenging",
    "hurry up, it's your turn",
    "can somebody pick that one up off the floor",
    "we have to finish before lunch",
    "open your books at page forty",
    "my brother is nine and he can't do it",
    "oh no, I dropped the blue one",
    "who wants to read the next sentence",
    "put your pencils down and look this way please",
    "I went there three times last summer",
    "the river carries mud all the way to the sea",
    "she ate all of it and then went outside",
    "there are six of us at this table",
    "wait for me, I wasn't ready",
    "Charlie, change places with your sister",
)


@dataclass(frozen=True)
class Call:
    voice: str
    words: str
    equation: Equation


def calls(voices: Sequence[str], count: int) -> list[Call]:
    """The voices take turns. A child says what its adult says, which halves the synthesis."""
    made = []
    for n in range(count):
        turn, voice = n // len(voices), voices[n % len(voices)]
        rng = Random(f"{voice.removesuffix('/child')} {turn}")
        equation = any_call(rng)
        made.append(Call(voice, words(equation, rng), equation))
    return made


def answer(voice: str, turn: int) -> str:
    return any_answer(NAMES, Random(f"{voice.removesuffix('/child')} answers {turn}"))


def babble() -> Audio:
    """Half a minute of a class talking."""
    spoken = zip(TUNING[::2] * 2, TALK, strict=True)
    lines = [say(voice + age, line) for voice, line in spoken for age in ("", "/child")]
    rng, crowd = Random(0), np.zeros(30 * RATE, np.float32)
    for _ in range(60):
        add(crowd, rng.uniform(-1, 30), rng.choice(lines))
    return crowd


def real_babble(number: int) -> Audio:
    """One of the real recordings, or the simulated babble where they are absent."""
    rows = [row for row in labels("voice") if "babble" in row["file"]]
    if not rows:
        return babble()
    samples = soundfile.read(rows[number % len(rows)]["path"], dtype="float32", always_2d=True)[0]
    return np.asarray(samples[:, 0])

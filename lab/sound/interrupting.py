"""Players who speak while the referee does, and its loudspeaker as the microphones get it."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from random import Random
from typing import Literal

import numpy as np
import soxr

from device.captures import BLOCKS_A_SECOND
from device.loudspeaker import TRAIL_S
from lab.sound.conditions import Said, Utterance
from lab.sound.room import ONE_MICROPHONE, Room, arriving
from lab.sound.soundtrack import HISS_DB, add
from lab.sound.voices import LEVEL, trimmed
from speech.arrays import Positions
from speech.audio import RATE, Audio
from speech.ears import Ears
from speech.hearings import Hearing, settled
from speech.robot import Robot

When = Literal["under", "beginning", "end"]

GREETING = "The referee is ready."
CARD_RATE = 48000
QUEUED_S = 0.1  # A sound card takes each block this long before it means to play it.
BETWEEN_S = 3.5
LOUDSPEAKER_M = 0.4


@dataclass(frozen=True)
class Playback:
    louder_db: float = 10  # Than the players, at the microphones.
    drift: float = 100e-6
    slip_s: float = 0  # Playback stalls for this long, once in every line.
    moved: bool = False  # The loudspeaker is pushed 10 cm, in the middle of every other line.
    reflection_db: float | None = None  # Below the echo: in each line an arm adds a new one.
    overdrive: float = 0.3  # At 0.3 its distortion is 47 dB down, and at 2, 18 dB.


@dataclass(frozen=True)
class Scene:
    samples: Audio
    played: list[tuple[float, Audio]]  # As the loudspeaker tells it, at CARD_RATE.
    lines: list[tuple[float, float]]  # When each was really heard.
    said: list[Said]

    def heard(self, ears: Ears) -> list[Hearing]:
        heard, told = [], list(self._told())
        for first in range(0, len(self.samples), size := RATE // BLOCKS_A_SECOND):
            while told and told[0][0] - QUEUED_S < (first + size) / RATE:
                ears.played(*told.pop(0), CARD_RATE)
            heard += ears.feed(first / RATE, self.samples[first : first + size], RATE)
        return settled(heard + ears.finish())

    def _told(self) -> Iterator[tuple[float, Audio]]:
        for at, sound in self.played:
            sound = np.pad(sound, (0, round(TRAIL_S * CARD_RATE)))
            for first in range(0, len(sound), size := CARD_RATE // BLOCKS_A_SECOND):
                yield at + first / CARD_RATE, sound[first : first + size]


@cache
def spoken(text: str) -> Audio:
    """In the referee's own voice, at CARD_RATE."""
    with closing(Robot()) as voice:
        if not (sound := voice.speak(text)):
            raise OSError("the speech engine says nothing; install espeak-ng")
    return np.asarray(soxr.resample(*sound, CARD_RATE))


def scene(
    turns: Sequence[tuple[str, Utterance | None]],
    playback: Playback,
    seed: int,
    mics: Positions = ONE_MICROPHONE,
    room: Room | None = None,
    when: When = "under",
) -> Scene:
    """The referee says each line, and a player may speak under it, or across either end."""
    rng, noise = Random(seed), np.random.default_rng(seed)
    seconds = 1 + sum(len(spoken(line)) / CARD_RATE + 2 * BETWEEN_S for line, _ in turns)
    track = noise.standard_normal((int(seconds * RATE), len(mics)), np.float32)
    track *= LEVEL * 10 ** (HISS_DB / 20)
    side, late = rng.randrange(0, 360, 30), rng.uniform(0, 0.2)
    seats = [(side + turn) % 360 for turn in (60, 180)]
    rate = RATE * (1 + rng.choice((-1, 1)) * playback.drift)
    played, lines, said, at, distance = [], [], [], 1.0, LOUDSPEAKER_M
    for n, (line, player) in enumerate(turns):
        played.append((at - late + rng.uniform(-0.04, 0.04), spoken(line)))
        sound = soxr.resample(np.tanh(spoken(line) * playback.overdrive), CARD_RATE, rate)
        sound *= LEVEL * 10 ** (playback.louder_db / 20) / trimmed(sound).std()
        length = len(trimmed(sound)) / RATE
        lines.append((at, at + len(sound) / RATE))
        cut = int(rng.uniform(0.2, 0.8) * length * RATE)
        add(track, at, arriving(sound[:cut], side, mics, room, distance))
        if playback.moved and n % 2:
            distance = LOUDSPEAKER_M + 0.1 * (distance == LOUDSPEAKER_M)
        goes_on = (round(at * RATE) + cut) / RATE + playback.slip_s
        add(track, goes_on, arriving(sound[cut:], side, mics, room, distance))
        if playback.reflection_db is not None:
            off_an_arm = arriving(sound[cut:], seats[n % 2], mics, room)
            add(
                track,
                goes_on + rng.uniform(0, 0.003),
                off_an_arm / 10 ** (playback.reflection_db / 20),
            )
        if player:
            lasts, seat = len(player.samples) / RATE, rng.choice(seats)
            start = at + rng.uniform(0, max(0, length - lasts))
            if when != "under":
                start = at + length * (when == "end") - rng.uniform(0, lasts)
            add(track, start, arriving(player.samples, seat, mics, room))
            said += [Said(one, seat, start, start + lasts, False) for one in player.phrases]
            length = max(length, start + lasts - at)
        at += length + BETWEEN_S + rng.uniform(0, 0.06)
    return Scene(track[: int(at * RATE)], played, lines, said)

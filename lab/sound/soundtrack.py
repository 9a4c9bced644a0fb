"""The sound of a simulated game."""

from collections.abc import Sequence

import numpy as np

from lab.sound.room import ONE_MICROPHONE, Room, arriving
from lab.sound.voices import LEVEL, say
from lab.table.actions import Speak, Throw
from speech.arrays import Positions
from speech.audio import RATE, Audio

HISS_DB = -40  # Below the voices.


def soundtrack(
    speaks: Sequence[Speak],
    seconds: float,
    seed: int,
    mics: Positions = ONE_MICROPHONE,
    room: Room | None = None,
    throws: Sequence[Throw] = (),
) -> Audio:
    """[frames, channels] at 16 kHz. Each throw clatters until its dice lie still."""
    rng = np.random.default_rng(seed)
    track = rng.standard_normal((int(seconds * RATE), len(mics)), np.float32)
    track *= LEVEL * 10 ** (HISS_DB / 20)
    for speak in speaks:
        voice = say(speak.voice, speak.words) * 10 ** (rng.uniform(-2, 2) / 20)
        add(track, speak.at, arriving(voice, speak.bearing, mics, room))
    for throw in throws:
        sound = clatter(rng)
        add(track, throw.at - len(sound) / RATE, arriving(sound, throw.bearing, mics, room, 0.15))
    return track


def add(track: Audio, at: float, sound: Audio) -> None:
    first = round(at * RATE)
    sound = sound[max(-first, 0) :]
    part = track[max(first, 0) :][: len(sound)]
    part += sound[: len(part)]


def clatter(rng: np.random.Generator) -> Audio:
    """Half a second of dice bouncing: short ringing clicks that die down."""
    sound = np.zeros(RATE // 2, np.float32)
    time = np.arange(400) / RATE
    for at in rng.uniform(0, 0.47, 12):
        ring = np.sin(2 * np.pi * rng.uniform(900, 5000, (3, 1)) * time).sum(axis=0)
        click = (ring + rng.standard_normal(len(time))) * np.exp(-time / 0.003)
        add(sound, at, click * LEVEL * (1 - 1.6 * at))
    return sound

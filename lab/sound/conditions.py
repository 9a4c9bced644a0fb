"""Recordings of calls under each condition in which hearing is tuned and scored."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

import numpy as np

from lab.sound.effects import hesitant, whispered
from lab.sound.room import ONE_MICROPHONE, Room, arriving
from lab.sound.soundtrack import HISS_DB, add
from lab.sound.voices import LEVEL
from speech import arrays
from speech.audio import RATE, Audio
from speech.grammar import can_grow
from speech.hearings import (
    Amendment,
    Listening,
    Number,
    Pass,
    Phrase,
    Pips,
    Player,
    TileCount,
    YesNo,
)
from speech.words import name_words

ROOMS = (Room(), Room((6.0, 5.0, 2.8), 0.4, (2.2, 2.7, 0.7)), Room((9, 7, 3.2), 0.6, (5, 2.9, 0.7)))
ARRAY = arrays.positions("respeaker-usb")
BABBLE_FROM = (20, 110, 200, 280)
BABBLE_M = 2.0
GAP_S = 1.2
GAINS_DB = 0.5  # How far the microphones of an array differ.
ANSWERS = frozenset({Amendment, Number, Pass, Pips, Player, TileCount, YesNo})


@dataclass(frozen=True)
class Condition:
    name: str
    babble_db: float | None = None  # Below the voices.
    array: bool = False
    apart: tuple[int, ...] = ()  # Degrees to a second talker, who speaks at the same time.
    shout: bool = False  # The last talker says "challenge!".
    manner: str = "plain"
    talkers: int = 2  # Where they are apart.
    answers: bool = False  # What is said at dominoes and to questions, and no calls.


CONDITIONS = (
    Condition("quiet"),
    Condition("babble at 10 dB, one microphone", 10),
    Condition("babble at 5 dB, one microphone", 5),
    Condition("babble at 5 dB, array", 5, array=True),
    Condition("two at once, array, 90° or more", 18, array=True, apart=(90, 120, 180, 270)),
    Condition("two at once, array, 60°", 18, array=True, apart=(60,)),
    Condition("two at once, array, 30°", 18, array=True, apart=(30,)),
    Condition("two at once, one microphone", 18, apart=(90, 180)),
    Condition("four at once, array", 18, array=True, apart=(90,), talkers=4),
    Condition("thinking aloud", 18, manner="hesitant"),
    Condition("shouting that clips", 18, manner="clipped"),
    Condition("whispers", manner="whispered"),
    Condition("challenge alone, array", 18, array=True, shout=True),
    Condition("challenge over a call, array", 18, True, (60, 90, 180, 240), shout=True),
    Condition("dominoes and names", 18, answers=True),
)


@dataclass(frozen=True)
class Utterance:
    words: str
    samples: Audio
    phrases: tuple[Phrase, ...]  # What is meant.


@dataclass(frozen=True)
class Said:
    phrase: Phrase
    bearing: float
    start: float
    end: float
    can_grow: bool


@dataclass(frozen=True)
class Recording:
    samples: Audio
    positions: arrays.Positions | None
    listening: Listening
    turns: list[list[Said]]  # Those in one turn overlap.


def record(
    condition: Condition,
    calls: Sequence[Utterance],
    shouts: Sequence[Utterance],
    names: tuple[str, ...],
    babble: Audio,
    seed: int,
) -> Recording:
    """The calls, one or more at a time, from seats that are up to 5° from where they should be."""
    rng, noise = Random(seed), np.random.default_rng(seed)
    room, mics = ROOMS[seed % len(ROOMS)], ARRAY if condition.array else ONE_MICROPHONE
    seats = [rng.randrange(0, 360, 30)]
    if condition.apart:
        apart = condition.apart[seed % len(condition.apart)]
        seats = [(seats[0] + n * apart) % 360 for n in range(condition.talkers)]
    leans = [seat + rng.choice((-5, 0, 5)) for seat in seats]
    # Nobody knows beforehand who will challenge.
    callers = tuple(seats[: len(seats) - condition.shout]) if condition.array else ()
    listening = Listening(ANSWERS, names) if condition.answers else Listening(callers=callers)
    size = 1 if condition.shout else len(seats)
    track = np.zeros(
        (int(len(calls) * (18 if condition.manner == "hesitant" else 11) * RATE), len(mics)),
        np.float32,
    )
    turns, at = [], 1.0
    for first in range(len(calls) // size):
        turn, over = [], at
        for n, (seat, lean) in enumerate(zip(seats, leans, strict=True)):
            script = shouts if condition.shout and n == len(seats) - 1 else calls
            call = script[(first + n * (len(script) // len(seats))) % len(script)]
            voice = call.samples
            if condition.manner == "whispered":
                voice = whispered(voice, noise) * np.float32(0.2)
            if condition.manner == "hesitant":
                voice = hesitant(voice, call.words, rng)
            start = at + bool(n) * rng.uniform(0, 0.8)
            add(track, start, arriving(voice, lean, mics, room) * 10 ** (rng.uniform(-2, 2) / 20))
            words, end = tuple(name_words(call.words)), start + len(voice) / RATE
            grows = can_grow(words, listening)
            turn += [Said(one, seat, start, end, grows) for one in call.phrases]
            # Else the next call would cut short the wait, and flatter it.
            over = max(over, end + GAP_S + 2.5 * grows)
        turns.append(turn)
        at = over + rng.uniform(0, 0.06)
    track = track[: int(at * RATE)]
    track += noise.standard_normal(track.shape, np.float32) * LEVEL * 10 ** (HISS_DB / 20)
    if condition.babble_db is not None:
        around = from_all_sides(babble, len(track), mics, room, rng)
        track += around * LEVEL * 10 ** (-condition.babble_db / 20)
    track *= 10 ** (noise.normal(0, GAINS_DB, len(mics)) / 20)
    track = np.clip(track * (20 if condition.manner == "clipped" else 1), -1, 1)
    return Recording(track, ARRAY if condition.array else None, listening, turns)


def from_all_sides(
    babble: Audio, length: int, mics: arrays.Positions, room: Room, rng: Random
) -> Audio:
    """Different parts of the babble from four sides of the room, at a root mean square of one."""
    around = np.zeros((length, len(mics)), np.float32)
    for bearing in BABBLE_FROM:
        part = np.resize(np.roll(babble, rng.randrange(len(babble))), length)
        add(around, 0, arriving(part, bearing, mics, room, BABBLE_M))
    return np.asarray(around / around[:, len(mics) // 2].std())

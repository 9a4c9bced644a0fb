"""Chooses what was said, and says how likely that is."""

import json
import math
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cache

from speech.grammar import can_grow, phrases
from speech.hearings import Challenge, Equation, Listening, Number, Phrase
from speech.networks import FOLDER
from speech.readings import UNLISTED, Reading
from speech.words import EQUALS, PLURALS, UNKNOWN, VALUES, Words

WEIGHTS = FOLDER / "sureness.json"
SURE = 0.9
MOST_READINGS = 40
RIVAL = 0.02
ONE_VOICE_OCTAVES = 0.55
# Chance alone seldom strings words into a call, so a reading that makes one is favoured.
# That goes by the shape of the words: a true sum gains nothing.
WHOLE_CALL, HALF_A_CALL, ASKED_FOR, ONE_WORD = 8.0, 3.0, 3.0, 1.2
LARGEST_FACE = 12


@dataclass(frozen=True, slots=True)
class Heard:
    """A stretch of speech between pauses, or several that belong together."""

    readings: list[Reading]
    start: float
    end: float
    overlap: float  # The spotter's log odds that two spoke at once.
    clarity: float  # How far it stood above the quiet around it, in decibels.
    voiced: float  # For how many seconds the gate was sure of a talker.
    pitch: float
    two_voices: bool = False

    def then(self, later: "Heard", listening: Listening) -> "Heard":
        both = [one.then(other) for one in self.readings[:12] for other in later.readings[:12]]
        return replace(
            self,
            readings=ranked(both, listening),
            end=later.end,
            overlap=max(self.overlap, later.overlap),
            clarity=min(self.clarity, later.clarity),
            voiced=self.voiced + later.voiced,
            two_voices=self.two_voices
            or abs(math.log2(self.pitch / later.pitch)) > ONE_VOICE_OCTAVES,
        )


@dataclass(frozen=True, slots=True)
class Choice:
    words: Words
    phrases: tuple[Phrase, ...]
    rivals: tuple[Phrase, ...]
    score: float
    may_go_on: bool
    ceiling: float  # Of the probability.
    signs: dict[str, float]  # What the probability is worked out from.

    @property
    def probability(self) -> float:
        return min(self.ceiling, probability(self.signs))


def probability(signs: dict[str, float]) -> float:
    odds = sum(weight * signs[sign] for sign, weight in _weights().items())
    return 0.5 + 0.5 * math.tanh(odds / 2)


def ranked(readings: list[Reading], listening: Listening) -> list[Reading]:
    return sorted(readings, key=lambda reading: -_score(reading, listening))[:MOST_READINGS]


def choose(heard: Heard, listening: Listening) -> Choice:
    readings = ranked(heard.readings, listening)
    meanings: dict[tuple[Phrase, ...], list[Reading]] = defaultdict(list)
    for reading in readings:
        meanings[phrases(reading.words, listening)].append(reading)
    top = _score(readings[0], listening)
    mass = {
        meaning: sum(math.exp(_score(reading, listening) - top) for reading in group)
        for meaning, group in meanings.items()
    }
    best, *others = sorted(mass, key=mass.__getitem__, reverse=True)
    group = meanings[best]
    rest = sum(mass[other] for other in others)
    other_calls = sum(mass[other] for other in others if other)
    recogniser = max(reading.recogniser for reading in group)
    contested = any(one.recogniser > UNLISTED for other in others for one in meanings[other])
    signs = {
        "always": 1.0,
        "lead": -math.log(rest / mass[best] + 1e-5),
        "lead over calls": -math.log(other_calls / mass[best] + 1e-5),
        "spotter": max(*(reading.spotter for reading in group), -8),
        "recogniser": recogniser,
        "uncontested": float(not contested),
        "overlap": max(heard.overlap, -3),
        "clarity": min(heard.clarity, 25) / 10,
        "amid talk": float(UNKNOWN in group[0].words),
        "equation": float(any(isinstance(phrase, Equation) for phrase in best)),
    }
    near = (other for other in others if len(other) == 1 and mass[other] > RIVAL * mass[best])
    rivals, ceiling = tuple(other[0] for other in near), 1.0
    if heard.two_voices:  # Half a call in one voice and half in another.
        ceiling = 0.5
    elif best and isinstance(best[0], Number):  # Talk is full of numbers: "I've got twelve".
        ceiling = 1 / (1 + (rest / mass[best]) ** 1.5)
    halves = [one for one in meanings.get((), ()) if _score(one, listening) > top - HALF_A_CALL]
    may_go_on = any(can_grow(one.words, listening) for one in (group[0], *halves))
    return Choice(group[0].words, best, rivals, group[0].score, may_go_on, ceiling, signs)


def _score(reading: Reading, listening: Listening) -> float:
    match phrases(reading.words, listening):
        case (Equation(a, _, b), *_):
            return reading.score + WHOLE_CALL * _is_usual(reading.words, a, b)
        case (Number(), *more):
            return reading.score + ONE_WORD * (1 + len(more))
        case (Challenge(seat=None), *_):
            return reading.score + ONE_WORD
        case (_,):  # The spotter knows few of these words, and leans toward those it does know.
            return reading.score + ASKED_FOR
    begun = sum(word in VALUES for word in reading.words) > 1
    return reading.score + HALF_A_CALL * (begun and can_grow(reading.words, listening))


def _is_usual(words: Words, a: int, b: int) -> bool:
    """Only an "s" tells "eight fours two" from three numbers, so it earns nothing without "are"."""
    bare = not PLURALS.keys().isdisjoint(words) and set(EQUALS).isdisjoint(words)
    return 0 < a <= LARGEST_FACE and 0 < b <= LARGEST_FACE and not bare


@cache
def _weights() -> dict[str, float]:
    return dict(json.loads(WEIGHTS.read_bytes()))

"""Chooses what was said, and says how likely that is."""

import json
import math
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cache

from speech.grammar import can_grow, is_clipped_hundred, may_lengthen, phrases
from speech.hearings import Challenge, Equation, Listening, Number, Phrase
from speech.networks import FOLDER
from speech.readings import UNLISTED, Reading
from speech.words import EQUALS, FILLERS, PLURALS, UNKNOWN, VALUES, Words

Signs = dict[str, float]

WEIGHTS = FOLDER / "sureness.json"
SURE = 0.9
MOST_READINGS = 40
RIVAL = 0.02
ONE_VOICE_OCTAVES, AS_CLEAR_DB = 0.6, 6
# Chance alone seldom strings words into a call, so a reading that makes one is favoured.
# That goes by the shape of the words: a true sum gains nothing.
WHOLE_CALL, HALF_A_CALL, ASKED_FOR, ONE_WORD, ONE_MORE = 6.0, 4.0, 4.0, 1.7, 2.2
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
    pitch_step: float = 0.0  # The largest from one stretch to the next, in octaves.
    stray: bool = False  # It follows half a call, and may be the rest of it.

    def then(self, later: "Heard", listening: Listening) -> "Heard":
        # The pitch of a faint stretch is as likely to be the babble's.
        alike = abs(self.clarity - later.clarity) < AS_CLEAR_DB
        clearer = max(self, later, key=lambda heard: heard.clarity)
        return replace(
            self._followed(later.readings, listening),
            end=later.end,
            overlap=max(self.overlap, later.overlap),
            clarity=clearer.clarity,
            voiced=self.voiced + later.voiced,
            pitch=clearer.pitch,
            pitch_step=max(self.pitch_step, alike * abs(math.log2(self.pitch / later.pitch))),
        )

    def despite(self, noise: "Heard", listening: Listening) -> "Heard":
        """What sounded like a cough after "thirty" may have been "two", and that costs sureness."""
        top = noise.readings[0]
        worded = [one for one in noise.readings if not set(one.words) <= {UNKNOWN, *FILLERS}]
        rivals = [
            Reading(one.words, min(-0.5, one.score - top.score + ONE_WORD), 0) for one in worded
        ]
        return self._followed([Reading((), 0, 0), *rivals], listening)

    def _followed(self, readings: list[Reading], listening: Listening) -> "Heard":
        both = [one.then(other) for one in self.readings[:12] for other in readings[:12]]
        return replace(self, readings=ranked(both, listening))


@dataclass(frozen=True, slots=True)
class Choice:
    words: Words
    phrases: tuple[Phrase, ...]
    rivals: tuple[Phrase, ...]
    score: float
    may_go_on: bool
    ceiling: float  # Of the probability.
    signs: Signs  # What the probability is worked out from.

    @property
    def probability(self) -> float:
        # When a run of numbers is misheard, at least half of them are usually right all the same.
        shared = len(self.phrases) > 2
        return min(self.ceiling, probability(self.signs) ** (0.5 if shared else 1))


def probability(signs: Signs) -> float:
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
    rivalry = sum(mass[other] for other in others if other) / mass[best]
    rivalling = [reading for other in others if other for reading in meanings[other]]
    numbers = any(isinstance(phrase, Number) for phrase in best)
    signs = {
        "lead": -math.log(rest / mass[best] + 1e-5),
        "lead over calls": -math.log(rivalry + 1e-5),
        **_witnesses(group, rivalling, listening),
        **_circumstances(heard, group[0].words, best),
    }
    near = (other for other in others if len(other) == 1 and mass[other] > RIVAL * mass[best])
    rivals, ceiling = tuple(other[0] for other in near), 1.0
    two_voices = heard.pitch_step > ONE_VOICE_OCTAVES
    clipped = len(best) == 1 and is_clipped_hundred(group[0].words)
    if two_voices or (numbers and (heard.stray or clipped)):
        ceiling = 0.5
    elif numbers:  # Talk is full of numbers: "I've got twelve".
        ceiling = 1 / (1 + (rest / mass[best]) ** 1.5)
    halves = [one for one in meanings.get((), ()) if _score(one, listening) > top - HALF_A_CALL]
    may_go_on = any(can_grow(one.words, listening) for one in (group[0], *halves))
    return Choice(group[0].words, best, rivals, group[0].score, may_go_on, ceiling, signs)


def _witnesses(group: list[Reading], rivals: list[Reading], listening: Listening) -> Signs:
    """What each makes of the chosen meaning, and whether it would choose it by itself."""

    def spotter(readings: list[Reading]) -> float:
        return max((_score(one, listening) - one.recogniser for one in readings), default=-math.inf)

    recogniser = max(one.recogniser for one in group)
    rival = max((one.recogniser for one in rivals), default=UNLISTED)
    return {
        "spotter": max(*(one.spotter for one in group), -8),
        "spotter's lead": min(spotter(group) - spotter(rivals), 3),
        "recogniser": recogniser,
        "recogniser's lead": recogniser - rival,
    }


def _circumstances(heard: Heard, words: Words, meaning: tuple[Phrase, ...]) -> Signs:
    last = VALUES.get(words[-1], 0) if words else 0
    return {
        "always": 1.0,
        "overlap": max(heard.overlap, -7),
        "clarity": min(heard.clarity, 25) / 10,
        "amid talk": float(UNKNOWN in words),
        "teen or ty": float(last > 12),
        "may lengthen": float(bool(words) and may_lengthen(words)),
        "several": float(len(meaning) > 1),
        **{
            kind.__name__.lower(): float(any(isinstance(phrase, kind) for phrase in meaning))
            for kind in (Equation, Number, Challenge)
        },
    }


def _score(reading: Reading, listening: Listening) -> float:
    match phrases(reading.words, listening):
        case (Equation(a, _, b), *_):
            return reading.score + WHOLE_CALL * _is_usual(reading.words, a, b)
        case (Number(), *more):
            return reading.score + ONE_WORD + ONE_MORE * len(more)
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

"""Chooses what was said, among the readings of some speech."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache

from speech.grammar import Meaning, accounts_for_all, can_grow, phrases
from speech.hearings import Challenge, Equation, Listening, Number, Phrase
from speech.language import DENIALS
from speech.readings import Reading, untaught
from speech.sums import LARGEST_FACE, has_second_thoughts
from speech.words import FILLERS, PLURALS, UNKNOWN, VALUES, Words, in_figures

MOST_READINGS = 40
RIVAL = 0.02
AS_CLEAR_DB = 6
# Chance alone seldom strings words into a call, so a reading that makes one is favoured.
# That goes by the shape of the words: a true sum gains nothing.
WHOLE_CALL, HALF_A_CALL, ASKED_FOR, ONE_WORD, ONE_MORE = 6.0, 4.0, 4.0, 1.7, 2.2
WORDY, SKIPPED = -0.5, -2.5  # Less, if it is no plain call; or leaves a word unexplained.
DENIED_CALL = 8.5  # The spotter was never taught "isn't", and hears "is".
PLURAL_COUNTS = 3  # Nor does it always hear the "s" of "nine fours, thirty-six".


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
    late: bool = False  # Its end came long after the rest.
    disputes: bool = False  # Its end may have been a challenger's.
    alone: bool = False  # The spotter was the only witness.

    def then(self, later: "Heard", listening: Listening) -> "Heard":
        # The pitch of a faint stretch is as likely to be the babble's.
        alike = abs(self.clarity - later.clarity) < AS_CLEAR_DB
        clearer = max(self, later, key=lambda heard: heard.clarity)
        return replace(
            self._followed([one for one in later.readings if one.words], listening),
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
    phrases: Meaning
    score: float
    favour: float  # The part of that which is for making a phrase.
    may_go_on: bool
    readings: dict[Meaning, list[Reading]]
    mass: dict[Meaning, float]  # How likely each is, by the witnesses' own scores.
    accounted: float  # The share of the chosen meaning's mass that explains every word.

    def rivals(self, phrase: Phrase, chance: float) -> dict[Phrase, float]:
        """The readings that came close share the doubt with the others, and with the unforeseen."""
        least = RIVAL * self.mass[self.phrases]
        others = {one: mass for one, mass in self.mass.items() if phrase not in one}
        share = (1 - chance) / (sum(others.values()) + least)
        return {
            one[0]: min(share * mass, chance)
            for one, mass in others.items()
            if mass > least and len(one) == 1
        }


def ranked(readings: list[Reading], listening: Listening) -> list[Reading]:
    return sorted(readings, key=lambda reading: -score(reading, listening))[:MOST_READINGS]


def choose(heard: Heard, listening: Listening) -> Choice:
    readings = ranked(heard.readings, listening)
    meanings: dict[Meaning, list[Reading]] = defaultdict(list)
    for reading in readings:
        meanings[phrases(reading.words, listening)].append(reading)
    top = score(readings[0], listening)

    def mass_of(some: Iterable[Reading]) -> float:
        return sum(math.exp(score(one, listening) - top) for one in some)

    mass = {meaning: mass_of(group) for meaning, group in meanings.items()}
    mass = dict(sorted(mass.items(), key=lambda item: -item[1]))
    best = next(iter(mass))
    chosen = meanings[best][0]
    halves = [one for one in meanings.get((), ()) if score(one, listening) > top - HALF_A_CALL]
    shout = best[-1:] == (Challenge(),)  # Held back, it would swallow the next shout, and the next.
    may_go_on = not shout and any(can_grow(one.words, listening) for one in (chosen, *halves))
    top_score, favour = score(chosen, listening), _favour(chosen.words, listening)
    whole = mass_of(one for one in meanings[best] if accounts_for_all(one.words, listening))
    denied = mass_of(one for one in meanings.get((), ()) if _denies(one.words, listening))
    plural = mass_of(one for one in readings if len(best) > 2 and PLURALS.keys() & {*one.words})
    accounted = whole / (mass[best] + denied + PLURAL_COUNTS * plural)
    return Choice(chosen.words, best, top_score, favour, may_go_on, meanings, mass, accounted)


def score(reading: Reading, listening: Listening) -> float:
    return reading.score + _favour(reading.words, listening)


@lru_cache(maxsize=8192)
def _favour(words: Words, listening: Listening) -> float:
    skipped = SKIPPED * (not accounts_for_all(words, listening))
    match phrases(words, listening):
        case (Equation() as call, *_):
            if skipped and not (untaught(words) or UNKNOWN in words):
                return 0  # A stray number is far likelier to be our mistake than theirs.
            return WHOLE_CALL * _is_usual(words, call) + skipped + WORDY * bool(untaught(words))
        case (Number(),):
            # Or "it's" and "wait" would lose to "eight", a number more.
            mended = has_second_thoughts(words)
            others = min(len(in_figures(words)) - 1, 2 if mended else 1)
            worded = untaught(words) or mended
            return ONE_WORD + ONE_MORE * others * bool(worded) + 2 * skipped
        case (Number(), *more):
            return ONE_WORD + ONE_MORE * len(more)
        case (Challenge(seat=None), *more):
            return ONE_WORD + ASKED_FOR * len(more)
        case (_,):  # The spotter knows few of these words, and leans toward those it does know.
            return ASKED_FOR + skipped
    if _denies(words, listening):
        return DENIED_CALL
    if sum(word in VALUES for word in words) < 2 or not can_grow(words, listening):
        return 0
    answered = (*words, "is", "one")
    skips = phrases(answered, listening) and not accounts_for_all(answered, listening)
    return HALF_A_CALL + SKIPPED * bool(skips)


def _denies(words: Words, listening: Listening) -> bool:
    """ "Six times seven isn't forty-eight"."""
    affirmed = tuple(word for word in words if word not in DENIALS)
    if affirmed == words or not accounts_for_all(affirmed, listening):
        return False
    return isinstance(phrases(affirmed, listening)[0], Equation)


def _is_usual(words: Words, call: Equation) -> bool:
    """Only an "s" tells "eight fours two" from three digits, so it earns nothing without "are"."""
    bare = not PLURALS.keys().isdisjoint(words) and all(w in PLURALS or w in VALUES for w in words)
    bare &= call.answer <= LARGEST_FACE
    faces = (call.b,) if call.op == "/" else (call.a, call.b)
    return all(0 < face <= LARGEST_FACE for face in faces) and not bare

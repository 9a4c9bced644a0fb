"""Says how likely it is that each phrase of a choice was really said."""

import json
import math
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import cache

from speech.choice import Choice, Heard, score
from speech.grammar import Meaning, is_clipped_hundred, may_lengthen
from speech.hearings import Challenge, Equation, Listening, Number, Phrase
from speech.networks import FOLDER
from speech.readings import UNTAUGHT, untaught
from speech.words import UNKNOWN

Signs = dict[str, float]

WEIGHTS = FOLDER / "sureness.json"
SURE = 0.9
DOUBTED = 0.5
ONE_VOICE_OCTAVES = 0.6
SKIPPED = 0.4  # A phrase that leaves words unexplained may not have been meant at all.


def chances(heard: Heard, choice: Choice, listening: Listening) -> Iterator[float]:
    """For each phrase. A doubt about one number of a run leaves the others as they are."""
    shared = {meaning: _shared(choice.phrases, meaning) for meaning in choice.mass}
    two_voices = heard.pitch_step > ONE_VOICE_OCTAVES
    clipped = len(choice.phrases) == 1 and is_clipped_hundred(choice.words)
    for place, phrase in enumerate(choice.phrases):
        against = [meaning for meaning, places in shared.items() if place not in places]
        signs = _witnesses(choice, against, listening) | _circumstances(heard, choice, phrase)
        ceiling, number = 1.0, isinstance(phrase, Number)
        call = isinstance(phrase, Equation)
        if two_voices or heard.late or (number and (heard.stray or clipped)):
            ceiling = DOUBTED
        elif len(choice.phrases) < 3 and not call:
            # Talk is full of numbers, and of near misses: "I've got twelve", "you're up".
            ceiling = 1 / (1 + math.exp(-1.5 * signs["lead"]))
        ceiling = min(ceiling, SKIPPED + (1 - SKIPPED) * choice.accounted)
        kind = "call" if call else "other"
        yield probability(f"{kind}, spotter alone" if heard.alone else kind, signs, ceiling)


def probability(kind: str, signs: Signs, ceiling: float) -> float:
    odds = sum(weight * signs[sign] for sign, weight in _weights()[kind].items())
    return min(ceiling, 0.5 + 0.5 * math.tanh(odds / 2))


def _shared(chosen: Meaning, other: Meaning) -> set[int]:
    """The places of the chosen phrases that are in the other meaning too."""
    runs = SequenceMatcher(None, chosen, other).get_matching_blocks()
    return {run.a + n for run in runs for n in range(run.size)}


def _witnesses(choice: Choice, against: list[Meaning], listening: Listening) -> Signs:
    """What they make of a phrase together, and each by itself."""
    bearing_out = [meaning for meaning in choice.mass if meaning not in against]
    mass, rest = (sum(choice.mass[one] for one in side) for side in (bearing_out, against))
    group, rivals = (
        [reading for meaning in side if meaning for reading in choice.readings[meaning]]
        for side in (bearing_out, against)
    )
    own, rival = (
        max((score(one, listening) - one.recogniser for one in side), default=-math.inf)
        for side in (group, rivals)
    )
    lead = -math.log(rest / mass + 1e-5)
    # The spotter is expected to stumble over words that it was never taught.
    spotter = max(min(0, one.spotter - UNTAUGHT * bool(untaught(one.words))) for one in group)
    return {
        "lead": lead,
        "wide lead": max(lead - 6, 0),
        "spotter": max(spotter, -8),
        "spotter's first doubt": max(spotter, -1),
        "spotter's lead": min(own - rival, 3),
        "recogniser": max(one.recogniser for one in group),
    }


def _circumstances(heard: Heard, choice: Choice, phrase: Phrase) -> Signs:
    return {
        "always": 1.0,
        "spotter's best": max(*(one.spotter for one in heard.readings), -6),
        "overlap": max(heard.overlap, -7),
        "clarity": min(heard.clarity, 25) / 10,
        "amid talk": float(UNKNOWN in choice.words),
        "may lengthen": float(may_lengthen(choice.words)),
        "several": float(len(choice.phrases) > 1),
        "number": float(isinstance(phrase, Number)),
        "challenge": float(isinstance(phrase, Challenge)),
    }


@cache
def _weights() -> dict[str, dict[str, float]]:
    return dict(json.loads(WEIGHTS.read_bytes()))

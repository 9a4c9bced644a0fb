"""What a run of words amounts to, and whether more may follow. Nothing here does a sum."""

from functools import lru_cache

from speech.hearings import (
    Challenge,
    Command,
    Equation,
    Listening,
    Me,
    Number,
    Pass,
    Phrase,
    Player,
    YesNo,
)
from speech.parser import REFEREE, read
from speech.sums import LARGEST_FACE, Parsed, is_counting
from speech.words import FILLERS, TENS, UNKNOWN, VALUES, Words, in_figures

Meaning = tuple[Phrase, ...]

# One of these finishes any phrase that has been begun, and lengthens any answer that can grow.
ENDINGS = (
    *("one", "hundred", "is one", "are one", "one is one", "times one is one", "by one is one"),
    *("of one is one", "away one is one", "tiles", "has one tile"),
)
STEMS = ("four", "five", "six", "seven", "eight", "nine")
LONGEST_NUMBER = 5  # "One hundred and forty four".

_read = lru_cache(maxsize=8192)(read)  # The names stay the same while the callers change.


def phrases(words: Words, listening: Listening) -> Meaning:
    """One phrase, a run of numbers, or two in one breath. Talk makes none."""
    return _meaning(words, listening)[0]


def accounts_for_all(words: Words, listening: Listening) -> bool:
    """Whether their phrases leave no word skipped or unexplained."""
    return _meaning(words, listening)[1]


@lru_cache(maxsize=8192)
def _meaning(words: Words, listening: Listening) -> tuple[Meaning, bool]:
    one = None if words[:2] == ("one", "zero") else _phrase(words, listening)
    if one and one.whole and not (isinstance(one.phrase, Number) and words[0] not in VALUES):
        return (one.phrase,), True
    if numbers := _run(words, listening):
        return numbers, True
    for cut in range(1, len(words)):
        ends = words[cut - 1] in (*VALUES, "hundred") or VALUES.keys().isdisjoint(words[:cut])
        first = _phrase(words[:cut], listening) if ends else None
        shout = first and isinstance(first.phrase, Challenge)
        if first and first.whole and (shout or isinstance(first.phrase, Equation)):
            second = _phrase(words[cut:], listening)
            kinds = (Equation, Challenge, Number) if shout else (Equation, Challenge)
            if second and second.whole and isinstance(second.phrase, kinds):
                return (first.phrase, second.phrase), True
    return ((one.phrase,), one.whole) if one else ((), False)


@lru_cache(maxsize=8192)
def can_grow(words: Words, listening: Listening) -> bool:
    """True of "eight times", and of "eight times four is thirty"."""
    said = phrases(words, listening)
    if all(word in (UNKNOWN, *FILLERS) for word in words) or said[-1:] == (Challenge(),):
        return False
    if REFEREE in words and not said:
        return UNKNOWN not in words
    if words[-1] == "seat" or (Equation in listening.kinds and is_counting(in_figures(words))):
        return True
    known = tuple(word for word in words if word != UNKNOWN)
    if UNKNOWN in words[1:] and (VALUES.keys() >= {*known} or (words[-1] == UNKNOWN and said)):
        return False
    if VALUES.keys().isdisjoint(known):
        return False
    said_again = [(*known[start:3], "is", "one") for start in (1, 2)]
    endings = [tuple(ending.split()) for ending in ENDINGS] + said_again * (len(known) == 5)
    answered = _phrase((*words, "is", "one"), listening)
    if not said and answered and isinstance(answered.phrase, Equation):
        return True
    longer = (_phrase(known + ending, listening) for ending in endings)
    return any(one and one.whole and _is_of_dice(one.phrase) for one in longer)


def _is_of_dice(phrase: Phrase) -> bool:
    return not isinstance(phrase, Equation) or phrase.op == "/" or phrase.a <= LARGEST_FACE


def is_finished(words: Words, listening: Listening) -> bool:
    """A whole call or challenge, to which nothing can be added."""
    said = phrases(words, listening)
    if not said or can_grow(words, listening):
        return False
    names_nobody = Pass not in listening.kinds  # At dominoes it is "challenge Ben".
    return isinstance(said[-1], Equation) or (isinstance(said[-1], Challenge) and names_nobody)


def may_lengthen(words: Words) -> bool:
    """True of "…is six", which may be the start of "sixty", but not of "…is thirty-six"."""
    return words[-1] in STEMS and not (len(words) > 1 and words[-2] in TENS)


def is_clipped_hundred(words: Words) -> bool:
    """With no sum before it, "one twenty" may be 120 or two numbers."""
    return words[:1] == ("one",) and len(words) > 1 and words[1] != "hundred"


def _phrase(words: Words, listening: Listening) -> Parsed | None:
    parsed = _read(" ".join(words), listening.names)
    wanted = listening.kinds | {Challenge, Command}
    wanted |= {Me} if wanted & {Player, YesNo} else set()
    return parsed if parsed and type(parsed.phrase) in wanted else None


def _run(words: Words, listening: Listening) -> Meaning:
    numbers: list[Phrase] = []
    words = tuple(word for word in words if word not in FILLERS)
    while words:
        for size in range(min(LONGEST_NUMBER, len(words)), 0, -1):
            plain = words[0] in VALUES and len(in_figures(words[:size])) == 1
            number = _phrase(words[:size], listening) if plain else None
            if number and isinstance(number.phrase, Number):
                break
        else:
            return ()
        numbers.append(number.phrase)
        words = words[size:]
    return tuple(numbers)

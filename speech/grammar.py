"""What a run of words amounts to, and whether more may follow. Nothing here does a sum."""

from functools import lru_cache

from speech.hearings import Challenge, Command, Equation, Listening, Number, Pass, Phrase
from speech.parser import parse
from speech.words import FILLERS, TENS, UNKNOWN, VALUES, Words

# One of these finishes any phrase that has been begun, and lengthens any answer that can grow.
ENDINGS = (
    *("one", "hundred", "is one", "are one", "one is one", "times one is one", "by one is one"),
    *("away one is one", "undo", "game", "on", "again", "tiles", "has one tile", "seat one"),
)
STEMS = ("four", "five", "six", "seven", "eight", "nine")
LONGEST_NUMBER = 5  # "One hundred and forty four".

_parse = lru_cache(maxsize=8192)(parse)  # The names stay the same while the callers change.


@lru_cache(maxsize=4096)
def phrases(words: Words, listening: Listening) -> tuple[Phrase, ...]:
    """One phrase, a run of numbers, or two calls in one breath. Talk makes none."""
    if words[:2] != ("one", "zero") and (phrase := _phrase(words, listening)):
        return (phrase,)
    if numbers := _run(words, listening):
        return numbers
    if UNKNOWN in words:
        return _amid_talk(words, listening)
    for cut in range(1, len(words)):
        pair = _phrase(words[:cut], listening), _phrase(words[cut:], listening)
        if isinstance(pair[0], Equation | Challenge) and isinstance(pair[1], Equation | Challenge):
            return pair[0], pair[1]
    return ()


@lru_cache(maxsize=4096)
def can_grow(words: Words, listening: Listening) -> bool:
    """True of "eight times", and of "eight times four is thirty"."""
    if UNKNOWN in words[1:] and _amid_talk(words, listening):
        words = words[len(words) - words[::-1].index(UNKNOWN) :]
    words = words[words[:1] == (UNKNOWN,) :]
    if all(word in FILLERS for word in words) or words[0] == "challenge":
        return False
    said_again = [(*words[start:3], "is", "one") for start in (1, 2)]
    endings = [tuple(ending.split()) for ending in ENDINGS] + said_again * (len(words) == 5)
    return any(_phrase(words + ending, listening) for ending in endings)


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


def _phrase(words: Words, listening: Listening) -> Phrase | None:
    phrase = None if UNKNOWN in words else _parse(" ".join(words), listening.names)
    return phrase if type(phrase) in listening.kinds | {Challenge, Command} else None


def _run(words: Words, listening: Listening) -> tuple[Phrase, ...]:
    numbers: list[Phrase] = []
    words = tuple(word for word in words if word not in FILLERS)
    while words:
        for size in range(min(LONGEST_NUMBER, len(words)), 0, -1):
            # "Sixty sixty" is a stammer only when it stands alone.
            plain = words[0] in VALUES and words[:1] != words[1:size][:1]
            plain &= not is_clipped_hundred(words[:size])
            if plain and isinstance(number := _phrase(words[:size], listening), Number):
                break
        else:
            return ()
        numbers.append(number)
        words = words[size:]
    return tuple(numbers)


def _amid_talk(words: Words, listening: Listening) -> tuple[Phrase, ...]:
    """ "OK, eight times four is thirty-two". A bare number in talk is no call."""
    runs = [tuple(run.split()) for run in " ".join(words).split(UNKNOWN)]
    calls = [(run, call) for run in runs if isinstance(call := _phrase(run, listening), Equation)]
    # The unknown word after "thirty" may have been "two".
    return tuple(call for run, call in calls if run is runs[-1] or not can_grow(run, listening))

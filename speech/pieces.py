"""The pieces of words that our own network spots."""

from collections.abc import Iterable
from itertools import pairwise

from speech.words import FILLERS, PLURALS, TENS, UNITS, UNKNOWN, Words

Spelling = tuple[int, ...]

_STEMS = ("thir", "four", "fif", "six", "seven", "eight", "nine")
_WHOLE = (
    *UNITS[:13],
    *("hundred", "oh", "a", "times", "multiplied", "by", "plus", "and", "add", "minus", "take"),
    *("away", "negative", "is", "are", "equal", "make", "um", "no", "yes", "seat", "referee"),
    *("new", "game", "pause", "go", "on", "undo", "score", "say", "again", "caught", "why", "help"),
    *("how", "play", "wait", "mean", "sorry", "pass", "blank", "double", "has", "tile", "point"),
    UNKNOWN,
)
_SPELLINGS: dict[str, tuple[str, ...]] = {
    **{word: (word,) for word in _WHOLE},
    **{word: (stem, "teen") for word, stem in zip(UNITS[13:], _STEMS, strict=True)},
    **{word: (stem, "ty") for word, stem in zip(TENS, ("twen", *_STEMS), strict=True)},
    **{word: (UNITS[value], "s") for word, value in PLURALS.items()},
    "challenge": ("chal", "lenge"),
}
_WORDS = {spelling: word for word, spelling in _SPELLINGS.items()}
_ALIKE = {"equals": "equal", "makes": "make", "nope": "no", "tiles": "tile", "points": "point"}
_ALIKE |= dict.fromkeys(FILLERS, "um") | dict.fromkeys(("yeah", "yep"), "yes")

VOCABULARY = frozenset({*_SPELLINGS, *_ALIKE})
BLANK = 0
PIECES = ("", *dict.fromkeys(piece for spelling in _SPELLINGS.values() for piece in spelling))
OTHER = PIECES.index(UNKNOWN)


def pieces(words: Iterable[str]) -> Spelling:
    spellings = (_SPELLINGS.get(_ALIKE.get(word, word), (UNKNOWN,)) for word in words)
    return merged(PIECES.index(piece) for spelling in spellings for piece in spelling)


def merged(spelling: Iterable[int]) -> Spelling:
    """Unknown words run together."""
    pairs = pairwise([BLANK, *spelling])
    return tuple(piece for before, piece in pairs if not piece == before == OTHER)


def spelled(spotted: Spelling) -> Words:
    """Half a word is an unknown one."""
    names, words = tuple(PIECES[piece] for piece in spotted), []
    while names:
        size = 2 if names[:2] in _WORDS else 1
        words.append(_WORDS.get(names[:size], UNKNOWN))
        names = names[size:]
    return tuple(words)

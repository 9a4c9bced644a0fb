"""The pieces of words that our own network spots."""

from collections.abc import Iterable, Sequence

from speech.words import FILLERS, PLURALS, TENS, UNITS, UNKNOWN, YES, Words

_STEMS = ("thir", "four", "fif", "six", "seven", "eight", "nine")
_WHOLE = (
    *UNITS[:13],
    *("hundred", "oh", "a", "times", "multiplied", "by", "plus", "and", "add", "minus", "take"),
    *("away", "negative", "is", "are", "equal", "make", "um", "no", "yes", "seat", "referee"),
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
_ALIKE = {"equals": "equal", "makes": "make", "nope": "no"}
_ALIKE |= dict.fromkeys(FILLERS, "um") | dict.fromkeys(YES, "yes")

BLANK = 0
PIECES = ("", *dict.fromkeys(piece for spelling in _SPELLINGS.values() for piece in spelling))
OTHER = PIECES.index(UNKNOWN)


def pieces(words: Iterable[str]) -> list[int]:
    spellings = (_SPELLINGS.get(_ALIKE.get(word, word), (UNKNOWN,)) for word in words)
    return [PIECES.index(piece) for spelling in spellings for piece in spelling]


def words_of(spotted: Sequence[int]) -> list[tuple[str, int]]:
    """Each word with the place of its first piece. Half a word is an unknown one."""
    names = [PIECES[piece] for piece in spotted]
    found, at = [], 0
    while at < len(names):
        size = 2 if at + 1 < len(names) and tuple(names[at : at + 2]) in _WORDS else 1
        found.append((_WORDS.get(tuple(names[at : at + size]), UNKNOWN), at))
        at += size
    return found


def spelled(spotted: Sequence[int]) -> Words:
    return tuple(word for word, _ in words_of(spotted))

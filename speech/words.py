"""Words made plain, and numbers as people say them."""

import re
import unicodedata
from collections.abc import Sequence

Words = tuple[str, ...]

UNITS = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen"),
    *("eighteen", "nineteen"),
)
TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
VALUES = {word: n for n, word in enumerate(UNITS)} | {
    word: 20 + 10 * n for n, word in enumerate(TENS)
}
PLURALS = {("sixes" if n == 6 else f"{UNITS[n]}s"): n for n in range(1, 13)}

UNKNOWN = "[unk]"  # Any word that is not the table's.
FILLERS = ("um", "uh", "er", "erm", "hmm")

_SIGNS = str.maketrans("×·−–—÷", "**---/")
_BELOW_100 = rf"(?:(?:{'|'.join(TENS)})(?: (?:{'|'.join(UNITS[1:10])}))?|{'|'.join(UNITS)})\b"
_SPELLED = re.compile(
    rf"\b(?:(?:a |one )?(?P<hundred>hundred)\b"
    rf"(?:(?: and)? (?P<rest>{_BELOW_100})| and(?= (?:a |one )?hundred))?|{_BELOW_100})"
)


def name_words(name: str) -> list[str]:
    """Lower-case words and signs, without accents or punctuation."""
    decomposed = unicodedata.normalize("NFKD", name.translate(_SIGNS)).casefold()
    bare = "".join(c for c in decomposed if not unicodedata.combining(c) and c not in "'’")
    # A hyphen between letters joins words; anywhere else it is a minus.
    bare = re.sub(r"(?<=[^\W\d])-(?=[^\W\d])", " ", bare)
    return re.findall(r"\d+(?:\.\d+)?|[^\W\d_]+|[-+*=/]", bare)


def in_figures(words: Sequence[str]) -> Words:
    def figures(spelled: re.Match[str]) -> str:
        parts = (spelled["rest"] or "") if spelled["hundred"] else spelled[0]
        return str(100 * bool(spelled["hundred"]) + sum(VALUES[word] for word in parts.split()))

    return tuple(_SPELLED.sub(figures, " ".join(words)).split())


def spell(number: int) -> str:
    """144 is "one hundred and forty four". From a thousand up, digit by digit."""
    if number < 0:
        return f"minus {spell(-number)}"
    if number < 20:
        return UNITS[number]
    if number < 100:
        return TENS[number // 10 - 2] + (f" {UNITS[number % 10]}" if number % 10 else "")
    if number < 1000:
        rest = f" and {spell(number % 100)}" if number % 100 else ""
        return f"{UNITS[number // 100]} hundred{rest}"
    return " ".join(UNITS[int(digit)] for digit in str(number))

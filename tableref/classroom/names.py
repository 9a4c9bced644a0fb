"""One spelling for a name, and the order in which people expect names."""

import re
import unicodedata

from tableref.games.errors import BadInput, quoted

LONGEST_FULL_NAME = 100
JOINERS = "\u200c\u200d"  # Invisible, but part of the spelling in Persian and Indian scripts.
STROKED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "\u0131": "i"})


def tidy(name: str) -> str:
    """One spelling for a name, however it was typed."""
    spaced = " ".join(unicodedata.normalize("NFC", name).split())
    name = "".join(c for c in spaced if c.isprintable() or c in JOINERS).strip(JOINERS + " ")
    if not 0 < len(name) <= LONGEST_FULL_NAME:
        raise BadInput(f"a name has 1 to {LONGEST_FULL_NAME} letters, unlike {quoted(name[:30])}")
    return name


def folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).replace("’", "'").casefold().split())


def in_order(name: str) -> tuple[str, str]:
    """A sorting key: Élodie is among the Es, and Group 10 follows Group 9."""
    letters = unicodedata.normalize("NFKD", folded(name)).translate(STROKED)
    plain = "".join(c for c in letters if not unicodedata.combining(c))
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(LONGEST_FULL_NAME), plain), folded(name)

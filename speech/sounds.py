"""The sounds of English. The spotter knows no names, but it can tell what one should sound like."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

_SOUNDS = """
AA AE AH AO AW AY B CH D DH EH ER EY F G HH IH IY JH K L M N NG OW OY P R S SH T TH UH UW V W Y Z ZH
"""
SOUNDS = ("", *_SOUNDS.split())


def sounds(words: Iterable[str]) -> list[int]:
    """Nothing, unless every word is in the dictionary or is the plural of one that is."""
    known, found = dictionary(), []
    for word in words:
        if word not in known and word.removesuffix("s") not in known:
            return []
        found += (known.get(word) or f"{known[word[:-1]]} Z").split()
    return [SOUNDS.index(sound) for sound in found]


@cache
def dictionary() -> dict[str, str]:
    import pocketsphinx  # Slow to load, and needed only for names.

    listing = Path(pocketsphinx.get_model_path("en-us/cmudict-en-us.dict")).read_text()
    return dict(entry.split(maxsplit=1) for entry in listing.splitlines())

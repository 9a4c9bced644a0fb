"""Words in Kokoro's phonemes, as people of different ages and first languages say them."""

# ruff: noqa: RUF001

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from random import Random

from lab.real import CACHE
from lab.sound.engines import phonemes
from lab.train.ears.drills import vocabulary

Habit = tuple[str, str]  # A pattern in a word's phonemes, and what is said for it.

VOWELS = "AIOQWYaeiouæɐɑɒɔəɚɛɜɪʊʌᵻ"
_DIALECTS = {"en-us": 6, "en-gb": 3, "en-gb-scotland": 0.5, "en-029": 0.5, "en-gb-x-gbclan": 0.5}
_KOKOROS = {"eɪ": "A", "aɪ": "I", "oʊ": "O", "əʊ": "Q", "aʊ": "W", "ɔɪ": "Y", "tʃ": "ʧ", "dʒ": "ʤ"}
_CHILDREN: tuple[Habit, ...] = (
    *(("θ", "f"), ("θɹ", "fw"), ("ð", "d"), (f"ɹ(?=ˈ?[{VOWELS}])", "w"), ("l(?=v|z|$)", "ʊ")),
    *(("s", "θ"), ("v", "b"), ("ʧ", "ʃ"), ("nt(?=i$)", "n"), ("t$", "ʔ"), ("ɾ", "t"), ("ɾ", "d")),
    *(("^[ᵻɪ]l", "l"), ("z$", "s"), ("v$", "f"), ("ɛ(?=n)", "ɪ"), ("ˌ(?=iː?n)", "ˈ")),
)
_LEARNERS: tuple[Habit, ...] = (
    *(("θ", "s"), ("θ", "t"), ("ð", "z"), (f"v(?=ˈ?[{VOWELS}])", "w"), ("v$", "f"), ("v$", "")),
    *(("ɪ", "i"), ("ɹ", "l"), ("ɹ", "ɾ"), ("ɹ$", ""), ("^z", "ʣ"), ("^z", "ʤ"), ("z", "s")),
    *(("(?<=[tdksvfz])$", "ə"), ("(?<=[tdksvfz])$", "ᵊ"), ("(?<=[vf])$", "ʊ"), ("[td]$", "")),
    *(("n$", "ŋ"), ("æ", "ɛ"), ("æ", "a"), ("ʌ", "ɑ"), ("ɛ", "æ"), ("A", "e"), ("O", "o")),
    *(("^w", "v"), ("ɾ", "t"), ("ən$", "ɛn"), ("In", "an"), ("ɔː?ɹ?", "o"), ("ks", "kᵊs")),
)


@dataclass(frozen=True)
class Accent:
    dialect: str
    habits: Sequence[Habit]

    def say(self, word: str, rng: Random) -> str:
        said = lexicon()[self.dialect][word]
        if word == "a" or (word in ("and", "to", "for", "the", "are") and rng.random() < 0.5):
            said = re.sub(f"ˈ?[{VOWELS}]ː?", "ə", said)
        elif len(word) < 4 and rng.random() < 0.3:
            said = said.replace("ˈ", "ˌ")
        for pattern, instead in self.habits:
            said = re.sub(pattern, instead, said) if rng.random() < 0.7 else said
        return said


def any_accent(rng: Random) -> Accent:
    habits = rng.choice(([], rng.sample(_CHILDREN, 3), rng.sample(_LEARNERS, rng.randint(2, 7))))
    return Accent(rng.choices(list(_DIALECTS), list(_DIALECTS.values()))[0], habits)


@cache
def lexicon() -> dict[str, dict[str, str]]:
    """By dialect and word."""
    saved = CACHE / "ears" / "lexicon.json"
    if not saved.exists():
        words, found = vocabulary(), {}
        for dialect in _DIALECTS:
            said = phonemes(".\n\n".join(words), dialect).rstrip(".").replace("ɚ", "əɹ")
            for pair, one in _KOKOROS.items():
                said = said.replace(pair, one)
            if dialect == "en-us":
                said = re.sub("ɹ+", "ɹ", said.replace("ː", "").replace("ɜ", "ɜɹ").replace("o", "ɔ"))
            found[dialect] = dict(zip(words, filter(None, said.split(", ")), strict=True))
        saved.parent.mkdir(parents=True, exist_ok=True)
        saved.write_text(json.dumps(found))
    return dict(json.loads(saved.read_bytes()))

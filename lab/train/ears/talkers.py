"""The training voices' lines, cut into words so that they can be put together in any order."""

import pickle
from dataclasses import dataclass

from lab.real import CACHE
from lab.sound import drills
from lab.sound.cutting import cut
from lab.sound.voices import say
from speech.audio import Audio
from speech.pieces import pieces

FOLDER = CACHE / "ears"


@dataclass(frozen=True)
class Word:
    samples: Audio
    pieces: list[int]  # A pause has none.


@dataclass(frozen=True)
class Talker:
    voice: str
    lines: list[list[Word]]


def talkers() -> list[Talker]:
    saved = FOLDER / "talkers.pickle"
    if not saved.exists():
        found: dict[str, Talker] = {}
        for voice, text in drills.lines():
            parts = cut(say(voice, text), text)
            if line := [Word(samples, pieces(word.split())) for word, samples in parts]:
                found.setdefault(voice, Talker(voice, [])).lines.append(line)
        FOLDER.mkdir(parents=True, exist_ok=True)
        saved.write_bytes(pickle.dumps(list(found.values())))
    return list(pickle.loads(saved.read_bytes()))

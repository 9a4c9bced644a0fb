"""People's own words, and what is nearly a call: python -m lab.bench.ownwords [--full]."""

import argparse
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import partial

import numpy as np

from lab import vosk_model
from lab.kept import EARS, kept
from lab.sound import marking
from lab.sound.conditions import ROOMS, Recording
from lab.sound.ownwords import NAMES, Written, written
from lab.sound.room import ONE_MICROPHONE, arriving
from lab.sound.soundtrack import HISS_DB, add
from lab.sound.voices import LEVEL, SCORING, TUNING
from speech.audio import RATE
from speech.engines import Engine, SpotterAlone, Vosk
from speech.hearings import Challenge, Equation, Hearing, Listening, Number, Player, Remark, YesNo

IN_PLAY = Listening(frozenset({Equation, Number, Remark}), NAMES)
ASKED = Listening(IN_PLAY.kinds | {Player, YesNo}, NAMES)
ROWS = {"near": "nearly calls", "stammer": "thinking aloud and stammering"}
OWN_WORDS = "own words"
SAMPLED = 10  # Without --full, one phrase in so many is said.


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true")
    parser.add_argument("--tuning", action="store_true", help="the phrases and voices to tune on")
    args = parser.parse_args()
    purpose, voices = ("tuning", TUNING) if args.tuning else ("scoring", SCORING)
    lines = list(enumerate(written(purpose)))[:: 1 if args.full else SAMPLED]
    print(f"{'':42}{'as meant':>16}{'and sure':>10}{'sure of something else':>25}")
    for engine in (Vosk(vosk_model.folder()), SpotterAlone()):
        rows: dict[str, Counter[str]] = defaultdict(Counter)
        for n, line in lines:
            for voice in voices[2 * n % len(voices) :][:2]:
                name = f"{purpose} {n} {engine.name} {voice.replace('/', ' ')}"
                marks = mark(line, kept(name, EARS, partial(hear, engine, line, voice, n)))
                rows[ROWS.get(line.kind, OWN_WORDS)] += marks
                if line.kind not in ROWS:
                    rows[f"  {line.kind}s"] += marks
        for name, row in rows.items():
            meant = f"{row['meant']}/{row['said']} {row['meant'] / row['said']:4.0%}"
            print(f"{f'{name}, {engine.name}':42}{meant:>16}{row['sure']:10}{row['else']:25}")


def hear(engine: Engine, line: Written, voice: str, seed: int) -> list[Hearing]:
    sound = arriving(line.said(voice), 0, ONE_MICROPHONE, ROOMS[seed % len(ROOMS)])
    track = np.random.default_rng(seed).standard_normal((len(sound) + 5 * RATE, 1), np.float32)
    track *= LEVEL * 10 ** (HISS_DB / 20)
    add(track, 1, sound)
    listening = ASKED if line.kind == "answer" else IN_PLAY
    return marking.ours(engine, Recording(track, None, listening, []))


def mark(line: Written, heard: Sequence[Hearing]) -> Counter[str]:
    """The last hearing must be what was meant. Whoever disputes an answer may also challenge it."""
    if line.kind == "answer" and isinstance(line.meant, Number):
        heard = [one for one in heard if one.phrase != Challenge()]
    other = any(one.sure and one.phrase != line.meant for one in heard)
    meant = not other and (heard[-1].phrase if heard else None) == line.meant
    sure = meant and bool(heard) and heard[-1].sure
    return Counter({"said": 1, "meant": int(meant), "sure": int(sure), "else": int(other)})


if __name__ == "__main__":
    main()

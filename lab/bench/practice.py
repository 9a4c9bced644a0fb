"""Practice games of real photographs and spliced real voices, refereed by `tableref replay`."""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

import cv2
import numpy as np
import soundfile

from device.captures import Frame
from device.recorder import Recorder
from lab import real
from lab.sound import phrasing, spliced
from lab.sound.soundtrack import add, soundtrack
from speech.audio import RATE, Audio
from speech.hearings import Equation, Op
from vision import pictures

CALLS: dict[Op, int] = {"*": 52, "+": 24, "-": 24}
FIRST_SEED = 100  # Lower ones were used while the referee was written.
FPS = 5
ZOOMS = {"lurig": 0.25, "burks": 0.4}  # These leave a die about 50 pixels across, as in play.
WIDTH, HEIGHT = 1080, 424
THINK_S, AFTER_S, EMPTY_S = 1.2, 1.4, 0.8


@dataclass(frozen=True)
class Turn:
    photos: tuple[dict[str, Any], ...]
    call: Equation
    right: bool
    speaker: str
    voice: Audio

    @property
    def seconds(self) -> float:
        return round((EMPTY_S + THINK_S + len(self.voice) / RATE + AFTER_S) * FPS) / FPS


def turns(op: Op, count: int, random: Random) -> list[Turn]:
    """Every fourth call is wrong on purpose."""
    dice = [row for row in real.labels("d12") if row["view"] == "top" and len(row["d12"]) == 1]
    made: list[Turn] = []
    while len(made) < count:
        one, other = random.sample(dice, 2)
        right = len(made) % 4 != 3
        call = phrasing.call_on(one["d12"][0], op, other["d12"][0], right, random)
        if speakers := spliced.speakers(call):
            speaker = random.choice(speakers)
            voice = spliced.splice(call, random, speaker)
            made.append(Turn((one, other), call, right, speaker, voice))
    return made


def record(game: list[Turn], video: Path, audio: Path) -> None:
    sound, at = soundtrack([], sum(turn.seconds for turn in game), seed=0), 0.0
    empty = np.full((HEIGHT, WIDTH, 3), (72, 116, 40), np.uint8)
    with Recorder(video, quality=22) as recorder:
        for turn in game:
            shown = empty.copy()
            for middle, label in zip((WIDTH // 4, WIDTH * 3 // 4), turn.photos, strict=True):
                photo, zoom = pictures.load(label["path"]), ZOOMS[label["source"]]
                zoom = min(zoom, HEIGHT / photo.shape[0])
                small = cv2.resize(photo, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
                top, left = (HEIGHT - small.shape[0]) // 2, middle - small.shape[1] // 2
                shown[top : top + small.shape[0], left : left + small.shape[1]] = small
            for number in range(round(turn.seconds * FPS)):
                recorder.write(Frame(at + number / FPS, empty if number < EMPTY_S * FPS else shown))
            add(sound, at + EMPTY_S + THINK_S, turn.voice[:, None])
            at += turn.seconds
    soundfile.write(audio, sound, RATE)


def refereed(game: list[Turn], op: Op, folder: Path) -> list[dict[str, Any]]:
    record(game, video := folder / "practice.mp4", audio := folder / "practice.flac")
    command = [str(Path(sys.executable).with_name("tableref")), "replay", "--json"]
    command += ["--game", "chase", "--players", "Ana", "--mode", "practice", "--goal", "1000"]
    command += [f"--operation={op}", "--video", str(video), "--audio", str(audio)]
    result = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    if result["engine"] != "vosk":
        raise SystemExit("This needs Vosk's model; set TABLEREF_MODEL.")
    return list(result["calls"])


def marks(game: list[Turn], calls: list[dict[str, Any]]) -> list[str]:
    """A call that got no verdict counts as unsure. One wrong verdict in a turn makes it wrong."""
    marked, at = [], 0.0
    for turn in game:
        verdicts = {call["verdict"] for call in calls if at < call["at"] <= at + turn.seconds}
        true, false = ("right", "wrong") if turn.right else ("wrong", "right")
        marked.append("wrong" if false in verdicts else "right" if true in verdicts else "unsure")
        at += turn.seconds
    return marked


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true", help="four times as many calls")
    rounds = 4 if parser.parse_args().full else 1
    if not (real.labels("d12") and real.labels("voice")):
        print(f"Skipped: there are no real photographs and voices in {real.REAL}.")
        return
    tally: dict[str, Counter[str]] = {}
    with tempfile.TemporaryDirectory() as folder:
        for op, count in CALLS.items():
            game = turns(op, count * rounds, Random(f"{FIRST_SEED} {op}"))
            for turn, mark in zip(game, marks(game, refereed(game, op, Path(folder))), strict=True):
                for group in ("all", "right calls" if turn.right else "wrong calls", turn.speaker):
                    tally.setdefault(group, Counter())[mark] += 1
    print("| calls | number | verdict right | unsure or none | wrong |\n|---|---|---|---|---|")
    for group, counts in sorted(tally.items()):
        shares = [
            f"{counts[mark]} ({counts[mark] / counts.total():.0%})"
            for mark in ("right", "unsure", "wrong")
        ]
        print(f"| {group} | {counts.total()} | {' | '.join(shares)} |")


if __name__ == "__main__":
    main()

"""How well dice with letters for numerals are read, before and after they are taught."""

import argparse
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from lab.bench.photos import Table, as_a_webcam_sees, claim, score, show
from lab.render import looks, sprites, surfaces
from lab.render.caster import Piece
from vision import taught
from vision.crops import Array
from vision.pieces import PieceReader
from vision.teaching import INSIST_S, Teaching

SIZE = 53
FIRST_SEED = 100  # The thresholds were chosen on lower ones.


def _picture(rng: Generator, felt: Array, die: Piece, value: int, lean: float) -> Array:
    x, y = rng.uniform(-lean, lean, 2)
    sprite = sprites.sprite(die, sprites.resting(die, value, rng.uniform(0, 360)), SIZE, (x, y))
    picture = felt.copy()
    sprites.paste(picture, sprite, (70, 70))
    return as_a_webcam_sees(cv2.convertScaleAbs(picture, alpha=rng.uniform(0.7, 1.1)), 1)


def measure(seed: int, table: Table, home: Path) -> None:
    rng, colour = np.random.default_rng(seed), list(looks.PLAIN)[seed % len(looks.PLAIN)]
    dice = {"lettered": looks.lettered(rng, colour), "usual": looks.d12(rng, True, colour)}
    felt, before = surfaces.felt(rng, 140, 140), PieceReader()
    teaching = Teaching(before)
    for value in range(1, 13):
        picture = _picture(rng, felt, dice["lettered"], value, 0.1)
        for moment in (0, 1, INSIST_S + 1):
            teaching.feed(10 * value + moment, picture)
    taught.forget(home)
    if teaching.die:
        (home / taught.FILE).write_text(taught.with_die(home, before.version, teaching.die))
    readers = {"before": before, "after": PieceReader(home)}
    for name, die in dice.items():
        for value in 2 * list(range(1, 13)):
            picture = _picture(rng, felt, die, value, 0.25)
            for when, reader in readers.items():
                claims = map(claim, reader.read(picture, ["d12"], SIZE))
                table[f"{name} die, {when}"].update(score("d12", {"d12": [value]}, claims))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m lab.bench.taught", description=__doc__)
    parser.add_argument("--full", action="store_true", help="21 dice, not 7")
    count = 21 if parser.parse_args().full else 7
    table: Table = defaultdict(Counter)
    with tempfile.TemporaryDirectory() as home:
        for seed in range(FIRST_SEED, FIRST_SEED + count):
            measure(seed, table, Path(home))
    show("renders; both dice are of one colour", table)


if __name__ == "__main__":
    main()

"""How well pieces are read in real photographs, beside a classical baseline, and in renders."""

import argparse
import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any, get_args

import cv2
import numpy as np

from lab import classical, real
from lab.classical import Value
from lab.render.scenes import Truth, scene
from vision import pictures
from vision.crops import Array
from vision.pieces import PieceReader, Reading
from vision.sightings import Die, Kind

KINDS: tuple[Kind, ...] = get_args(Kind)
SCORING_ONLY = ("nwrocketman", "bovermann", "herzog")  # Nobody may study the misses in these.
SIZES = (54, 40, 32, 24)
CHANCES = (0, 0.5, 0.7, 0.9, 0.99)

Claim = tuple[Kind, Value, bool]  # The last is whether it is sure.
Table = dict[str, Counter[str]]


def claim(reading: Reading) -> Claim:
    piece = reading.piece
    return reading.piece.kind, piece.value if isinstance(piece, Die) else piece.halves, piece.sure


def score(kind: Kind, label: dict[str, Any], claims: Iterable[Claim]) -> Counter[str]:
    """Labels give no places, so values are matched as a multiset."""
    values = [tuple(value) if kind == "dominoes" else value for value in label[kind]]
    left = Counter((kind, value) for value in values + [None] * label.get("face_down", 0))
    tally = Counter(pieces=left.total())
    for seen, value, sure in sorted(claims, key=lambda one: not one[2]):
        if left[seen, value]:
            left[seen, value] -= 1
            tally.update(right=1, sure=int(sure))
        elif not (seen == "d6" and label.get("other_dice")):  # Those are there, but not labelled.
            tally["sure but wrong" if sure else "unsure and wrong"] += 1
    return tally


def photographs(reader: PieceReader) -> tuple[Table, Table]:
    """By source, with no hint of kind or size; and by die size, with the size known as in play."""
    by_source: Table = defaultdict(Counter)
    by_size: Table = defaultdict(Counter)
    for kind in KINDS:
        for label in real.labels(kind):
            image = pictures.load(label["path"])
            readings = reader.read(image, KINDS)
            tally = score(kind, label, map(claim, readings))
            plain = score(kind, label, [(kind, v, True) for v in classical.read(image, kind)])
            tally.update({"baseline right": plain["right"]})
            tally.update({"baseline wrong": plain["sure but wrong"]})
            group = f"d12, {label['view']}" if kind == "d12" else kind
            source = label["source"] + " (scoring only)" * (label["source"] in SCORING_ONLY)
            by_source[group].update(tally)
            by_source[f"{group}: {source}"].update(tally)

            sizes = [reading.piece.size for reading in readings if reading.piece.kind == kind]
            for size in SIZES if sizes else ():
                size *= 2 if kind == "dominoes" else 1
                zoom = size / float(np.median(sizes))
                if zoom <= 1:
                    small = reader.read(as_a_webcam_sees(image, zoom), [kind], size)
                    by_size[f"{group}, {size:3} px"].update(score(kind, label, map(claim, small)))
    return by_source, by_size


def as_a_webcam_sees(image: Array, zoom: float) -> Array:
    small = cv2.resize(image, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    noise = np.random.default_rng(0).normal(0, 3, small.shape)
    noisy = (cv2.GaussianBlur(small, (0, 0), 0.7) + noise).clip(0, 255).astype(np.uint8)
    jpeg = cv2.imencode(".jpg", noisy, [cv2.IMWRITE_JPEG_QUALITY, 75])[1]
    return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))


def renders(reader: PieceReader, count: int) -> Table:
    """Scenes with held-out fonts and tables. Hidden pieces count only when they are misread."""
    table: Table = defaultdict(Counter)
    for seed in range(count):
        made = scene(seed, held_out=True)
        image = np.asarray(cv2.imdecode(made.jpeg, cv2.IMREAD_COLOR))
        shown = [truth for truth in made.truths if truth.hidden == 0 and truth.kind != "other"]
        for truth in shown:
            table[_answer(truth)[0]]["pieces"] += 1
        for reading in reader.read(image, KINDS, made.size):
            kind, value, sure = claim(reading)
            near = [t for t in made.truths if math.dist(t.xy, reading.piece.xy) < 0.3 * t.size]
            right = any(_answer(truth) == (kind, value) for truth in near)
            wrong = "sure but wrong" if sure else "unsure and wrong"
            if isinstance(value, int):
                least = max(low for low in CHANCES if reading.chances[value] >= low)
                outcome = {"right": 1, "sure": int(sure)} if right else {wrong: 1}
                table[f"dice given a chance from {least:.2f}"].update(outcome, pieces=1)
            if not right:
                table[kind][wrong] += 1
            elif any(truth.hidden == 0 for truth in near):
                table[kind].update(right=1, sure=int(sure))
    return table


def _answer(truth: Truth) -> tuple[str, Value]:
    if truth.kind == "domino":
        return "dominoes", (min(truth.halves), max(truth.halves)) if truth.halves else None
    return truth.kind, next((face.value for face in truth.faces if face.top), None)


def show(title: str, table: Table) -> None:
    columns = ["pieces", "right", "sure", "sure but wrong", "unsure and wrong"]
    if any("baseline right" in tally for tally in table.values()):
        columns += ["baseline right", "baseline wrong"]
    print(f"\n| {title:42} | {' | '.join(f'{column:12}' for column in columns)} |")
    print("|---" * (len(columns) + 1) + "|")
    for name, tally in sorted(table.items()):
        cells = []
        for column in columns:
            whole = tally["right" if column == "sure" else "pieces"]
            shared = whole and column.endswith(("right", "sure"))
            cell = f"{tally[column]}" + (f" ({tally[column] / whole:.1%})" if shared else "")
            cells.append(cell.ljust(max(12, len(column))))
        print(f"| {name:42} | {' | '.join(cells)} |")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m lab.bench.photos", description=__doc__)
    parser.add_argument("--full", action="store_true", help="score 1,000 renders, not 100")
    args = parser.parse_args()
    reader = PieceReader()
    by_source, by_size = photographs(reader)
    if by_source:
        show("real photographs", by_source)
        show("real photographs, shrunk", by_size)
    else:
        print(f"Skipped the real photographs: there are none in {real.REAL}")
    show("renders, unseen fonts and tables", renders(reader, 1000 if args.full else 100))


if __name__ == "__main__":
    main()

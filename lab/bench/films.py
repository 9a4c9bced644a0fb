"""Follows real films of dice and dominoes, and scores what is told of each rest."""

import argparse
from collections import Counter
from dataclasses import dataclass
from typing import Any

from lab import real
from tableref.cli.see import film_rests
from vision.lying import shown
from vision.rests import Rest

SLACK_S = 0.3  # The labels' times are good to about 0.2 s.


@dataclass(frozen=True, slots=True)
class Score:
    rests: int
    read: int  # Whole, with nothing added.
    absent: int  # Sure pieces that were not there at the time.
    told: int


def score(label: dict[str, Any], told: list[Rest]) -> Score:
    def faces(rest: dict[str, Any]) -> Counter[object]:
        return Counter(tuple(face) if isinstance(face, list) else face for face in rest["faces"])

    def during(rest: dict[str, Any], one: Rest) -> bool:
        return bool(rest["from"] - SLACK_S <= one.at <= rest["to"] + SLACK_S)

    read = sum(
        any(during(rest, one) and Counter(map(shown, one.pieces)) == faces(rest) for one in told)
        for rest in label["rests"]
    )
    absent = 0
    for one in told:
        nearest = min(label["rests"], key=lambda r: max(r["from"] - one.at, one.at - r["to"]))
        absent += (Counter(shown(p) for p in one.pieces if p.sure) - faces(nearest)).total()
    return Score(len(label["rests"]), read, absent, len(told))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true", help="the same")
    parser.parse_args()
    if not (labels := real.labels("films")):
        print(f"Skipped: there are no films in {real.REAL}.")
        return
    print("| film | camera | rests | read | sure but absent | rests told |\n" + "|---" * 6 + "|")
    for label in labels:
        one = score(label, film_rests(label["path"]))
        cells = (label["file"], label["camera"], one.rests, one.read, one.absent, one.told)
        print(f"| {' | '.join(map(str, cells))} |")


if __name__ == "__main__":
    main()

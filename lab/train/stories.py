"""Fits what each sign weighs in the referee's stories, and checks that its sureness is true.

Each round plays simulated games with the weights so far, since those decide which questions are
asked, and then finds the weights under which the rulings that were due are likeliest.
"""

import argparse
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

import numpy as np
from scipy import optimize, sparse

from lab.bench.games import FIRST_SPOILT, SHOWN
from lab.chase.game import from_evidence
from lab.chase.truth import Truth
from tableref.games.match import Seat
from tableref.referee import doubt
from tableref.referee.chase.case import Case
from tableref.referee.chase.replies import Ending
from tableref.referee.chase.signs import FILE, LIKELIHOODS
from tableref.referee.doubt import Story

GUESSES: dict[str, float] = json.loads(Path(__file__).with_name("guesses.json").read_bytes())
FIRST_SEED = 1000
SPREAD = 1.0  # How far a weight is expected to be from its guess. Rare signs stay near theirs.
RULINGS = 100  # "None of these" is spread so thinly that it only explains what no story can.


@dataclass(frozen=True, slots=True)
class Weighing:
    stories: Sequence[Story]
    due: Ending
    share: float  # Of its case. One that stays in doubt is weighed again and again.
    in_step: bool  # The referee knew who was playing. If not, no story may be the true one.


def weighings(seed: int, array: bool) -> Iterator[Weighing]:
    seen: list[tuple[Case, float, list[Seat], list[Story]]] = []
    tell = Case.stories

    def noted(case: Case) -> list[Story]:
        seen.append((case, case.weighed, case.umpire.game.playing, stories := tell(case)))
        return stories

    with patch.object(Case, "stories", noted):
        truth = from_evidence(seed, array, SHOWN[array]).truth
    times = Counter(case for case, *_ in seen)
    for case, now, playing, stories in seen:
        gone = {seat for one in truth.incidents if one.ended < case.began for seat in one.losers}
        in_step = {*range(truth.seats)} - (gone & truth.out.keys()) == {*playing}
        bare = [Story({k: v for k, v in s.signs.items() if v}, ruling=s.ruling) for s in stories]
        yield Weighing(bare, _due(truth, case, now), 1 / times[case], in_step)


def _due(truth: Truth, case: Case, now: float) -> Ending:
    for one in truth.incidents:
        final = one.challenger is None and one.caught is None
        if one.at < now + 0.2 and one.ended > case.began and final == bool(case.race):
            beaten = [seat for seat in truth.playing if one.winner not in (None, seat)]
            afresh = one.winner is None if final else bool(one.losers or one.caught is not None)
            return Ending(frozenset(one.losers + beaten), afresh)
    return Ending()


def fit(data: Sequence[Weighing]) -> dict[str, float]:
    """Where the referee had the wrong players, all there is to learn is what warns of that."""
    weights = _likeliest([one for one in data if one.in_step], {})
    return _likeliest(
        data, {k: v for k, v in weights.items() if not k.startswith("none of these, ")}
    )


def _likeliest(data: Sequence[Weighing], fixed: dict[str, float]) -> dict[str, float]:
    told = [(story, one.due) for one in data for story in one.stories[:-1]]
    signs, unforeseen = _table([s for s, _ in told]), _table([one.stories[-1] for one in data])
    due = np.array([story.ruling == ruling for story, ruling in told])
    case = np.repeat(np.arange(len(data)), [len(one.stories) - 1 for one in data])
    starts, guesses = np.flatnonzero(np.diff(case, prepend=-1)), np.array([*GUESSES.values()])
    counts = np.array([one.share for one in data])

    def surprise(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores, other = signs @ weights, np.exp(unforeseen @ weights)
        odds = np.exp(scores - np.maximum.reduceat(scores, starts)[case])
        shares = odds / np.add.reduceat(odds, starts)[case]
        right = np.add.reduceat(shares * due, starts)
        credit, off = right + other / RULINGS, (weights - guesses) / SPREAD
        slope = signs.T @ (shares * (right[case] - due) * (counts / credit)[case]) + off / SPREAD
        slope += unforeseen.T @ (counts * other * (1 / (1 + other) - 1 / RULINGS / credit))
        return counts @ np.log((1 + other) / credit) + off @ off / 2, slope

    bounds = [(fixed.get(sign), fixed.get(sign)) for sign in GUESSES]
    best = optimize.minimize(surprise, guesses, jac=True, method="L-BFGS-B", bounds=bounds).x
    return {sign: round(float(each), 2) for sign, each in zip(GUESSES, best, strict=True)}


def _table(stories: Sequence[Story]) -> sparse.csr_array:
    """A row for each story, and a column for each sign."""
    places = {sign: place for place, sign in enumerate(GUESSES)}
    cells = [
        (amount, row, places[sign])
        for row, story in enumerate(stories)
        for sign, amount in story.signs.items()
        if amount
    ]
    amounts, rows, columns = zip(*cells, strict=True)
    return sparse.csr_array((amounts, (rows, columns)), (len(stories), len(places)), float)


def calibration(data: Sequence[Weighing]) -> None:
    likeliest = [(doubt.likeliest(doubt.chances(one.stories, LIKELIHOODS)), one) for one in data]
    print("| sureness | weighings | mean sureness | right |\n|---|---|---|---|")
    for least, most in ((0.5, 0.9), (0.9, 0.99), (0.99, 1)):
        some = [(p, ruling == one.due) for (p, ruling), one in likeliest if least <= p < most]
        mean, right = np.mean(some, axis=0)
        print(f"| {least} to {most} | {len(some)} | {mean:.2%} | {right:.2%} |")


def played(seeds: range) -> list[Weighing]:
    with ProcessPoolExecutor() as pool:
        return [one for game in pool.map(_game, seeds) for one in game]


def _game(seed: int) -> list[Weighing]:
    return [*weighings(seed, array=seed // 10 % 2 == 0)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=400, help="in each round")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--check", action="store_true", help="fit nothing, and use fresh seeds")
    args = parser.parse_args()
    if args.check:
        calibration(played(range(FIRST_SPOILT, FIRST_SPOILT + args.games)))
        return
    data: list[Weighing] = []
    for first in range(FIRST_SEED, FIRST_SEED + args.rounds * args.games, args.games):
        data += played(range(first, first + args.games))
        LIKELIHOODS.update(fit(data))
        FILE.write_text(json.dumps(LIKELIHOODS, indent=0) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()

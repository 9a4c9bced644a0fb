"""How many calls simulated pupils take to master a table: with the tutor, and by rolling."""

import argparse
import statistics
from collections import Counter
from collections.abc import Callable
from itertools import count
from random import Random

from lab.learners import DAY_S, SLIPS, HalfLives, Pupil, Traces
from tableref.games.chase.sums import Level
from tableref.hosting.chase.tutor import Tutor

FIRST_SEED = 1000  # Lower ones were used while the tutor was written.
TABLE, FACTS = 7, range(1, 13)
CALLS_A_DAY, APART_S = 20, 30  # Ten minutes in a group of four.
MASTERY = 0.9  # The chance of recalling each fact, as the next day's session begins.
MOST_CALLS = 2000
Past = list[tuple[int, int, bool]]  # The day, the fact, and whether it was right.
Day = Callable[[Past, int, Random], Callable[[], int]]


def tutored(past: Past, today: int, random: Random) -> Callable[[], int]:
    tutor, told = Tutor(Level(table=(TABLE,)), 12), len(past)
    tutor.recall(("*", TABLE, fact, today - day, right) for day, fact, right in past)

    def ask() -> int:
        for _, fact, right in past[told:][-1:]:
            tutor.note((TABLE, fact), right)
        return tutor.next()[1]

    return ask


def rolled(past: Past, today: int, random: Random) -> Callable[[], int]:
    """As in 41d7b49: three rolls in ten are today's misses, or the five most missed before."""
    calls, misses = Counter(f for _, f, _ in past), Counter(f for _, f, right in past if not right)
    weak = [fact for fact in calls if misses[fact] > 0.1 * calls[fact]]
    weak = sorted(weak, key=lambda fact: -misses[fact] / (calls[fact] + 2))[:5]

    def ask() -> int:
        missed = weak + [fact for day, fact, right in past if day == today and not right]
        return random.choice(missed if missed and random.random() < 0.3 else FACTS)

    return ask


def until_mastered(pupil: Pupil, day: Day, random: Random) -> Past:
    past: Past = []
    for today in (today for today in count() if today % 7 < 5):
        if len(past) >= MOST_CALLS or all(pupil.chance(f, today * DAY_S) >= MASTERY for f in FACTS):
            break
        ask = day(past, today, random)
        for call in range(CALLS_A_DAY):
            fact = ask()
            right = pupil.meet(fact, today * DAY_S + call * APART_S) and random.random() > SLIPS
            past.append((today, fact, right))
    return past


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true", help="1,000 pupils for each row, not 200")
    parser.add_argument("--first-seed", type=int, default=FIRST_SEED)
    args = parser.parse_args()
    seeds = range(args.first_seed, args.first_seed + (1000 if args.full else 200))
    print("| model | questions | calls: mean | median | right on the way | never mastered |")
    print("|---|---|---|---|---|---|")
    for model in (Traces, HalfLives):
        for day in (rolled, tutored):
            runs = [until_mastered(model(Random(seed)), day, Random(-seed)) for seed in seeds]
            calls = [len(past) for past in runs]
            right = sum(right for past in runs for *_, right in past) / sum(calls)
            print(
                f"| {model.__name__} | {day.__name__} | {statistics.mean(calls):.0f} |"
                f" {statistics.median(calls):.0f} | {right:.1%} | {calls.count(MOST_CALLS)} |",
                flush=True,
            )


if __name__ == "__main__":
    main()

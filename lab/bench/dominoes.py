"""Challenge: simulated rounds from pixels and samples, and challenges staged from photographs."""

import argparse
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from random import Random

from lab import real, vosk_model
from lab.dominoes import staged
from lab.dominoes.adults import Habits
from lab.dominoes.game import Played, play
from lab.dominoes.script import Script, script
from lab.dominoes.senses import Glance, RecordedHearer, filmed
from lab.kept import EARS, EYES, REFEREE, kept
from lab.sound import voices
from lab.sound.corpus import real_babble
from lab.sound.room import ONE_MICROPHONE, Room
from lab.table.film import Setup
from speech import arrays
from speech.ears import open_engine
from tableref.station.home import home

FIRST_SEED = 4080  # Lower seeds are for tuning, with other voices.
ROUNDS = 60
BABBLE_DB = 18  # Below the players' voices.
LOOK = Setup(sides=6, look="held out")
ACTORS = ("lab/dominoes/adults.py", "lab/dominoes/script.py")


def acted(seed: int) -> Script:
    """One round for 3 to 7 adults. A third of the tables ignore the referee."""
    speakers = voices.SCORING[::4] if seed >= FIRST_SEED else voices.TUNING[::2]
    return script(seed, 3 + seed % 5, speakers, Habits.drawn(Random(seed), heedless=seed % 3 == 0))


def sight(seed: int) -> list[Glance]:
    return kept(
        f"dominoes seen {seed}", (*EYES, *ACTORS), lambda: [*filmed(acted(seed), seed, LOOK)]
    )


def played(seed: int) -> Played:
    """Odd seeds have an array, and even ones a single microphone and babble."""
    mics, din = arrays.positions("respeaker-usb"), None
    if seed % 2 == 0:
        mics, din = ONE_MICROPHONE, real_babble(seed // 2)[:, None]
        din *= voices.LEVEL * 10 ** (-BABBLE_DB / 20) / din.std()
    hearer = RecordedHearer(open_engine(vosk_model.folder(), home()), mics, Room(), seed, din)
    return play(acted(seed), sight(seed), hearer)


def tally(seed: int) -> Counter[str]:
    sources = (*EYES, *EARS, *REFEREE, "lab/dominoes")
    return kept(f"dominoes {seed}", sources, lambda: played(seed).tally())


def show(title: str, counts: Counter[str]) -> None:
    print(
        f"{title}: " + ", ".join(f"{count} {name}" for name, count in sorted(counts.items())),
        flush=True,
    )


def photographs(count: int) -> None:
    outcomes: dict[str, Counter[str]] = defaultdict(Counter)
    for staging in staged.stagings(count, FIRST_SEED):
        outcome, overhead = staged.outcome(staging), all(die.overhead for die in staging.dice)
        outcomes["challenges"][outcome] += 1
        outcomes["honest" if staging.honest else "bluffs"][outcome] += 1
        outcomes[f"with {'dice from above' if overhead else 'an oblique die'}"][outcome] += 1
    for group, counts in outcomes.items():
        show(f"Real photographs, {counts.total()} {group}", counts)
    if not outcomes:
        print(f"Skipped the real photographs: there are none in {real.REAL}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m lab.bench.dominoes", description=__doc__)
    parser.add_argument(
        "--full", action="store_true", help=f"{ROUNDS} rounds and 200 stagings; resumable"
    )
    full = parser.parse_args().full
    photographs(200 if full else 4)
    if not full:
        show("One simulated round", tally(FIRST_SEED))
        return
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    seeds = range(FIRST_SEED, FIRST_SEED + ROUNDS)
    with ProcessPoolExecutor(2) as pool:
        for seed, counts in zip(seeds, pool.map(tally, seeds), strict=True):
            show(f"Seed {seed}", counts)
            totals["with an array" if seed % 2 else "with one microphone"].update(counts)
            totals["that ignore it" if seed % 3 == 0 else "that heed it"].update(counts)
    for group, counts in totals.items():
        show(f"Simulated tables {group}", counts)


if __name__ == "__main__":
    main()

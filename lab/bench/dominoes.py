"""Challenge: simulated rounds from pixels and samples, and challenges staged from photographs."""

import argparse
from collections import Counter, defaultdict
from functools import partial

import cv2

from lab import real, vosk_model
from lab.dominoes import staged
from lab.dominoes.game import play
from lab.dominoes.script import Script, script
from lab.dominoes.senses import Glance, RecordedHearer, filmed
from lab.kept import EARS, EYES, REFEREE, kept
from lab.sound import voices
from lab.sound.room import ONE_MICROPHONE, Room
from lab.table.film import Setup
from speech import arrays
from speech.ears import open_engine
from tableref.station.home import home

FIRST_SEED = 1000  # Lower seeds are for tuning.
ROUNDS = 20
GAME_SEED = FIRST_SEED + ROUNDS
LOOK = Setup(sides=6, look="held out")
SPEAKERS = voices.SCORING[::4]  # Seven adults.


def acted(seed: int) -> Script:
    """One round for 3 to 7 players, or the whole game."""
    return script(seed, 3 + seed % 5, SPEAKERS, rounds=3 if seed == GAME_SEED else 1)


def sight(seed: int) -> list[Glance]:
    return list(filmed(acted(seed), seed, LOOK))


def tally(seed: int) -> Counter[str]:
    """Odd seeds have an array, and even ones a single microphone."""

    def played() -> Counter[str]:
        glances = kept(f"dominoes seen {seed}", (*EYES, "lab/dominoes"), partial(sight, seed))
        mics = arrays.positions("respeaker-usb") if seed % 2 else ONE_MICROPHONE
        hearer = RecordedHearer(open_engine(vosk_model.folder(), home()), mics, Room(), seed)
        return play(acted(seed), glances, hearer).tally()

    return kept(f"dominoes {seed}", (*EYES, *EARS, *REFEREE, "lab/dominoes"), played)


def show(title: str, counts: Counter[str]) -> None:
    print(f"{title}: " + ", ".join(f"{count} {name}" for name, count in counts.items()), flush=True)


def photographs(count: int) -> None:
    outcomes: dict[str, Counter[str]] = defaultdict(Counter)
    for staging in staged.stagings(count):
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
        "--full", action="store_true", help=f"{ROUNDS} rounds, a game and 100 stagings; resumable"
    )
    full = parser.parse_args().full
    cv2.setNumThreads(1)
    photographs(100 if full else 4)
    if not full:
        show("One simulated round", tally(FIRST_SEED))
        return
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for seed in range(FIRST_SEED, FIRST_SEED + ROUNDS):
        counts = tally(seed)
        show(f"Seed {seed}", counts)
        totals["an array" if seed % 2 else "one microphone"].update(counts)
    for group, counts in totals.items():
        show(f"Simulated rounds with {group}", counts)
    show("One whole game", tally(GAME_SEED))


if __name__ == "__main__":
    main()

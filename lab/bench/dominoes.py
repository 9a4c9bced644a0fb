"""Challenge: simulated rounds from pixels and samples, and challenges staged from photographs."""

import argparse
import json
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import partial

import cv2

from lab import real, vosk_model
from lab.dominoes import staged
from lab.dominoes.game import Played, play
from lab.dominoes.script import script
from lab.dominoes.senses import RecordedHearer, filmed
from lab.sound import voices
from lab.sound.room import ONE_MICROPHONE, Room
from lab.table.film import Setup
from speech import arrays
from speech.ears import open_engine
from tableref.station.home import home

KEPT = real.CACHE / "bench" / "dominoes"
FIRST_SEED = 1000  # Lower seeds are for tuning.
ROUNDS = 20
SPEAKERS = voices.SCORING[::4]  # Seven adults.


def evening(seed: int, seats: int, rounds: int, speakers: tuple[str, ...]) -> Played:
    """Odd seeds have an array, and even ones a single microphone."""
    acted = script(seed, seats, speakers, rounds)
    mics = arrays.positions("respeaker-usb") if seed % 2 else ONE_MICROPHONE
    hearer = RecordedHearer(open_engine(vosk_model.folder(), home()), mics, Room(), seed)
    return play(acted, filmed(acted, seed, Setup(sides=6, look="held out")), hearer)


def tally(seed: int, seats: int, rounds: int) -> Counter[str]:
    return evening(seed, seats, rounds, SPEAKERS).tally()


def kept(name: str, work: Callable[[], Counter[str]]) -> Counter[str]:
    path = KEPT / f"{name}.json"
    if not path.exists():
        counts = work()
        KEPT.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(counts), encoding="utf-8")
    return Counter(json.loads(path.read_text(encoding="utf-8")))


def show(title: str, counts: Counter[str]) -> None:
    print(f"{title}: " + ", ".join(f"{count} {name}" for name, count in counts.items()), flush=True)


def photographs(most: int | None) -> None:
    outcomes: dict[str, Counter[str]] = defaultdict(Counter)
    for staging in staged.stagings()[:most]:
        outcomes["honest plays" if staging.honest else "bluffs"][staged.outcome(staging)] += 1
    for group, counts in outcomes.items():
        show(f"Real photographs, {counts.total()} {group}", counts)
    if not outcomes:
        print(f"Skipped the real photographs: there are none in {real.REAL}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m lab.bench.dominoes", description=__doc__)
    parser.add_argument(
        "--full",
        action="store_true",
        help=f"{ROUNDS} rounds, a game and every staging; goes on from what is kept in {KEPT}",
    )
    full = parser.parse_args().full
    cv2.setNumThreads(1)
    photographs(None if full else 8)
    if not full:
        show("One simulated round", tally(FIRST_SEED, 3, 1))
        return
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for seed in range(FIRST_SEED, FIRST_SEED + ROUNDS):
        counts = kept(str(seed), partial(tally, seed, 3 + seed % 5, 1))
        show(f"Seed {seed}", counts)
        totals["an array" if seed % 2 else "one microphone"].update(counts)
    for group, counts in totals.items():
        show(f"Simulated rounds with {group}", counts)
    show("One whole game", kept("game", partial(tally, FIRST_SEED + ROUNDS, 3, 3)))


if __name__ == "__main__":
    main()

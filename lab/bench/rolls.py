"""Follows simulated play, and scores each roll, each lift and the cost of a frame."""

import argparse
import time
from collections import Counter
from dataclasses import dataclass
from functools import partial

import numpy as np

from device.planes import Planes
from lab.kept import EYES, REFEREE, kept
from lab.table.actions import Gesture, Lift, Throw
from lab.table.film import FPS, PX_PER_CM, Setup, film, pixel
from lab.table.motion import Motion
from lab.table.propped import Propped
from lab.table.rounds import busy_table
from tableref.games import settings
from tableref.games.chase.events import Rolled
from tableref.referee.messages import Senses
from tableref.referee.referee import Referee
from vision.hands import apart
from vision.sightings import Lifted, Settled, Sighting
from vision.tracker import Tracker

TABLES = [(8, 4), (4, 2), (6, 3), (12, 4), (5, 2)]  # Seats, and pairs in play at once.
SECONDS, GAME_S = 30, 60
FIRST_SEED = 2000  # The tracker was tuned on lower ones.

News = list[tuple[float, Sighting]]  # Each sighting, after the time of the frame that gave it.


@dataclass(frozen=True)
class Score:
    counts: Counter[str]
    delays: list[float]  # From a roll's coming to rest to its being told, computing included.
    misses: list[str]


def follow(
    gestures: list[Gesture], seed: int, setup: Setup, seconds: int = SECONDS
) -> tuple[News, float]:
    """What the tracker tells of a film, and the seconds of one core that it took."""
    tracker, news, spent = Tracker(["d12"]), News(), 0.0
    for number, frame in enumerate(film(gestures, seconds, seed, setup)):
        planes, began = Planes.from_bgr(frame), time.process_time()  # As a camera gives it.
        sightings = tracker.feed(number / FPS, planes)
        took = time.process_time() - began
        news += [(number / FPS + took, sighting) for sighting in sightings]
        spent += took
    return news + [(seconds, sighting) for sighting in tracker.finish()], spent


def score(
    gestures: list[Gesture], seed: int, seats: int, news: News, phone: Propped | None = None
) -> Score:
    result = Score(Counter(), [], [])
    stays = Motion(gestures, np.random.default_rng(seed)).stays
    told = [(at, sighting) for at, sighting in news if isinstance(sighting, Settled)]
    lifts = {sighting.throw: sighting for _, sighting in news if isinstance(sighting, Lifted)}
    unexplained = {settled.throw for _, settled in told}
    for throw in (gesture for gesture in gestures if isinstance(gesture, Throw)):
        lift = next(g for g in gestures if _lifts(g, throw))
        own = [s for s in stays if s.piece in throw.dice and throw.at - 1 < s.start < lift.at]
        places = [(phone.pixel if phone else pixel)(stay.path[-1]) for stay in own]
        mine = [
            (at, settled)
            for at, settled in told
            if throw.at - 0.2 < at < lift.at + 0.3 and _lies_at(settled, places)
        ]
        whole = [(at, settled) for at, settled in mine if len(settled.dice) == 2]
        faults = ["not found"]
        if whole:
            number = whole[0][1].throw
            unexplained.discard(number)
            result.delays.append(whole[0][0] - throw.at)
            readings = [settled for _, settled in told if settled.throw == number]
            faults = _faults(throw, readings, seats)
            gone = lifts.get(number)
            result.counts["lifted"] += bool(gone and -0.2 < gone.at - lift.at < 2)
            result.counts["lifted early"] += bool(gone and gone.at <= lift.at - 0.2)
        result.counts.update(["rolls", *faults])
        result.counts["read"] += not {"not found", "misread"} & {*faults}
        result.counts["right"] += not {*faults} - {"unsure"}
        result.misses.extend(f"{throw.at:.1f} s: {fault}" for fault in faults)
    result.counts["invented"] = len(unexplained)
    result.misses.extend(f"{at:.1f} s: invented" for at, s in told if s.throw in unexplained)
    return result


def _lifts(gesture: Gesture, throw: Throw) -> bool:
    return isinstance(gesture, Lift) and gesture.dice == throw.dice and gesture.at > throw.at


def _lies_at(settled: Settled, places: list[complex]) -> bool:
    return all(
        min(abs(complex(*die.xy) - place) for place in places) < PX_PER_CM for die in settled.dice
    )


def _faults(throw: Throw, readings: list[Settled], seats: int) -> list[str]:
    last, faces = readings[-1], Counter(throw.faces)
    faults = {
        "misread": Counter(die.value for die in last.dice) != faces,
        "unsure": not all(die.sure for die in last.dice),
        "sure but wrong": any(
            Counter(die.value for die in reading.dice if die.sure) - faces for reading in readings
        ),
        "no side": last.side is None,
        "wrong seat": last.side is not None and apart(last.side, throw.bearing) >= 180 / seats,
    }
    return [fault for fault, found in faults.items() if found]


def play(seed: int) -> Score:
    seats, pairs = TABLES[seed % len(TABLES)]
    gestures = busy_table(seed, SECONDS, seats, pairs)
    setup = Setup(wide=bool(seed % 2), look="held out", noise=True, disturbed=True)
    news, spent = follow(gestures, seed, setup)
    result = score(gestures, seed, seats, news)
    result.counts.update({"frames": SECONDS * FPS, "ms": round(1000 * spent)})
    return result


def play_propped(seed: int) -> Score:
    """A family's game, with the phone aimed by eye. The first rolls count too."""
    seats, rng = 4 + seed // 2 % 3, np.random.default_rng(seed)
    gestures = busy_table(seed, GAME_S, seats, 2)
    phone = Propped(upright=bool(seed % 2), aim=complex(*rng.uniform(-1.5, 1.5, 2)))
    news, spent = follow(gestures, seed, Setup(look="held out", noise=True, propped=phone), GAME_S)
    result = score(gestures, seed, seats, news, phone)
    result.counts["refereed"] = refereed(gestures, seats, news)
    result.counts.update({"frames": GAME_S * FPS, "ms": round(1000 * spent)})
    return result


def refereed(gestures: list[Gesture], seats: int, news: News) -> int:
    """How many rolls the referee, which also has the order of turns, gets right in all."""
    referee, names = Referee(Senses(camera=True)), tuple(f"Player {n}" for n in range(seats))
    referee.start(settings.Setup("chase", names, (("mode", "coach"), ("pairs", "2"))))
    for _, sighting in news:
        referee.take(sighting)
    referee.finish()
    assert referee.umpire
    rolls = [event for event in referee.umpire.match.events if isinstance(event, Rolled)]
    return sum(
        any(
            -0.3 < roll.at - throw.at < 3
            and (roll.seat, sorted(roll.faces))
            == (round(throw.bearing * seats / 360), sorted(throw.faces))
            for roll in rolls
        )
        for throw in gestures
        if isinstance(throw, Throw)
    )


def _row(name: str, scores: list[Score]) -> str:
    counts = sum((one.counts for one in scores), Counter[str]())
    delays = [1000 * delay for one in scores for delay in one.delays] or [np.nan]
    cells = [
        f"{counts[key]} ({counts[key] / counts['rolls']:.1%})"
        for key in ("read", "right", "unsure", "wrong seat", "sure but wrong", "invented", "lifted")
    ]
    middle, slow = np.percentile(delays, [50, 95])
    speed = f"{middle:.0f} / {slow:.0f} | {counts['ms'] / counts['frames']:.1f}"
    return f"| {name} | {counts['rolls']} | {' | '.join(cells)} | {speed} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true", help="20 films, not 3; can be resumed")
    full = parser.parse_args().full
    seeds = range(FIRST_SEED, FIRST_SEED + (20 if full else 3))
    scores = {
        seed: kept(f"rolls {seed}", EYES, partial(play, seed)) if full else play(seed)
        for seed in seeds
    }
    print("Simulated play: unseen fonts and tables, a 45 cm tray at 1080p, disturbed throughout.")
    print(
        "| films | rolls | found and read | and to the right seat | unsure | wrong seat "
        "| sure but wrong | invented | lift seen | delay, ms: median / 95th | ms a frame |"
    )
    print("|---" * 11 + "|")
    print(_row("all", list(scores.values())))
    for name, wide in (("usual lens", 0), ("wide lens", 1)):
        print(_row(name, [one for seed, one in scores.items() if seed % 2 == wide]))
    for index, (seats, pairs) in enumerate(TABLES if full else []):
        chosen = [one for seed, one in scores.items() if seed % len(TABLES) == index]
        print(_row(f"{seats} seats, {pairs} pairs", chosen))
    games = [
        kept(f"propped {seed}", (*EYES, *REFEREE), partial(play_propped, seed))
        if full
        else play_propped(seed)
        for seed in seeds[: 16 if full else 2]
    ]
    print(_row("a phone at 40°, sideways", games[::2]))
    print(_row("a phone at 40°, upright", games[1::2]))
    sideways, upright = (sum(one.counts["refereed"] for one in games[n::2]) for n in (0, 1))
    print(f"Of those, the referee has {sideways} and {upright} right in both faces and seat.")


if __name__ == "__main__":
    main()

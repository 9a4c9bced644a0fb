"""Seeded play with no game behind it: pairs of dice go round the table as fast as children go."""

import numpy as np

from lab.table.actions import Cover, Gesture, Lift, Nudge, Throw


def busy_table(seed: int, seconds: float, seats: int, pairs: int, sides: int = 12) -> list[Gesture]:
    """One roll in eight repeats the faces before, one is nudged and one is covered."""
    rng = np.random.default_rng([seed, 9])
    gestures: list[Gesture] = []
    holders = [pair * seats // pairs for pair in range(pairs)]
    times = list(1.2 + rng.uniform(0, 2.5, pairs))
    faces = [(1, 1)] * pairs
    free_at = [0.0] * seats  # A player handles one pair at a time.
    while (at := float(min(times))) < seconds - 5.5:
        pair = times.index(at)
        seat, dice = holders[pair], (2 * pair, 2 * pair + 1)
        if at < free_at[seat]:
            times[pair] = free_at[seat]
            continue
        bearing = 360 * seat / seats
        if rng.random() > 1 / 8:
            faces[pair] = (int(rng.integers(sides)) + 1, int(rng.integers(sides)) + 1)
        gestures.append(Throw(at, bearing, dice, faces[pair]))
        at += rng.uniform(1.1, 2.0)
        if (extra := rng.integers(8)) == 0:
            gestures.append(Nudge(at, bearing, dice))
            at += 1.3
        elif extra == 1:
            gestures.append(Cover(at, bearing, dice, hold := rng.uniform(0.2, 1.5)))
            at += hold + 1.2
        gestures.append(Lift(at, bearing, dice))
        holders[pair], free_at[seat] = (seat + 1) % seats, at + 1.3
        times[pair] = at + rng.uniform(1.4, 2.2)
    return sorted(gestures, key=lambda gesture: gesture.at)

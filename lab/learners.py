"""Simulated pupils who learn and forget, by two theories. They know nothing of the tutor."""

import math
from random import Random
from typing import Protocol

DAY_S = 86_400
# How likely a pupil is to know "so many times" a table before practising it.
KNOWN = {1: 0.95, 10: 0.9, 2: 0.85, 5: 0.6, 11: 0.5, 3: 0.35, 4: 0.25}
OTHERWISE = 0.1
SLIPS = 0.03


class Pupil(Protocol):
    def chance(self, fact: int, now: float) -> float:
        """Of recalling it."""

    def meet(self, fact: int, now: float) -> bool:
        """Whether they recall it. Either way they end by saying the right answer."""


def known_at_first(random: Random) -> set[int]:
    return {fact for fact in range(1, 13) if random.random() < KNOWN.get(fact, OTHERWISE)}


class Traces:
    """ACT-R with Pavlik and Anderson's spacing effect: each try leaves a trace that fades as a
    power of time, and the faster the fresher the fact was. Time out of school counts for less."""

    AWAY, THRESHOLD, NOISE, DECAY, SPACING = 0.025, -0.704, 0.255, 0.177, 0.217

    def __init__(self, random: Random) -> None:
        self._random, self._known = random, known_at_first(random)
        ability = random.gauss(0, 0.15)
        self._ease = {fact: ability + random.gauss(0, 0.15) for fact in range(1, 13)}
        self._traces: dict[int, list[tuple[float, float]]] = {fact: [] for fact in self._ease}

    def chance(self, fact: int, now: float) -> float:
        if fact in self._known:
            return 1
        activation = self._ease[fact] + math.log(self._strength(fact, now) + 1e-9)
        return 1 / (1 + math.exp((self.THRESHOLD - activation) / self.NOISE))

    def meet(self, fact: int, now: float) -> bool:
        recalled = self._random.random() < self.chance(fact, now)
        decay = self.DECAY + self.SPACING * self._strength(fact, now)
        self._traces[fact].append((self._felt(now), decay))
        return recalled

    def _strength(self, fact: int, now: float) -> float:
        return sum(max(1, self._felt(now) - at) ** -decay for at, decay in self._traces[fact])

    def _felt(self, now: float) -> float:
        return now // DAY_S * DAY_S * self.AWAY + now % DAY_S


class HalfLives:
    """Recall halves in a time that grows with each success, and the more the harder that was.
    A failure sets it back. For a few minutes the answer may also simply be in mind."""

    FIRST_S, IN_MIND_S, GROWTH = 0.3 * DAY_S, 150, 4.0

    def __init__(self, random: Random) -> None:
        self._random, self._known = random, known_at_first(random)
        ability = random.lognormvariate(0, 0.3)
        self._ease = {fact: ability * random.lognormvariate(0, 0.3) for fact in range(1, 13)}
        self._last: dict[int, tuple[float, float, float]] = {}  # When, half-life, share stored.

    def chance(self, fact: int, now: float) -> float:
        if fact in self._known or fact not in self._last:
            return fact in self._known
        at, half_life, stored = self._last[fact]
        lasting = stored * 0.5 ** ((now - at) / half_life)
        return float(lasting + (1 - lasting) * 0.5 ** ((now - at) / self.IN_MIND_S))

    def meet(self, fact: int, now: float) -> bool:
        chance, ease = self.chance(fact, now), self._ease[fact]
        recalled = self._random.random() < chance
        at, half_life, stored = self._last.get(fact, (now, self.FIRST_S * ease, 0))
        if recalled:
            rested = 1 - 0.5 ** ((now - at) / (DAY_S / 2))
            half_life *= 1.15 + self.GROWTH * ease * rested * (1.3 - chance)
        else:
            half_life = max(self.FIRST_S * ease, half_life / 2)
        self._last[fact] = now, half_life, stored + (1 - stored) * (0.5 if recalled else 0.3)
        return recalled

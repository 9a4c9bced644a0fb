"""What the sensors would report of the players' actions, without pictures or sound."""

import heapq
from dataclasses import dataclass, replace
from itertools import count
from random import Random

from lab.chase.bodies import Action
from lab.table.actions import Cover, Lift, Nudge, Speak, Throw
from speech.hearings import Equation, Hearing, Phrase, Unclear
from speech.parser import parse
from tableref.referee.messages import Focus
from tableref.referee.seating import apart
from tableref.referee.umpire import LOST
from vision.sightings import Die, Lifted, Settled, Sighting, Touched, Uncovered


@dataclass(frozen=True, slots=True)
class Spoiling:
    """How often each thing goes wrong."""

    delay: float = 0  # The mean seconds by which evidence is late.
    throw_lost: float = 0
    lift_lost: float = 0
    die_unsure: float = 0
    die_misread: float = 0  # And yet sure.
    side_lost: float = 0
    side_spread: float = 0  # Degrees.
    words_lost: float = 0  # Heard only as unclear speech.
    words_unsure: float = 0
    words_misheard: float = 0  # And yet sure.
    overlap_lost: float = 0  # When two speak at once.
    bearing_spread: float = 0


def plain_length(voice: str, words: str) -> float:
    return 0.25 + 0.06 * len(words)


class Evidence:
    def __init__(self, names: tuple[str, ...], seed: int, array: bool, spoiling: Spoiling) -> None:
        self._names, self._array, self._spoiling = names, array, spoiling
        self._random, self._order = Random(seed), count()
        self._coming: list[tuple[float, int, float, Sighting | Hearing]] = []
        self._throws: dict[int, int] = {}  # By physical die.
        self._speech: list[tuple[float, float, float | None]] = []  # No bearing: the referee's.

    def add(self, action: Action) -> None:
        spoiling, at = self._spoiling, action.at
        if isinstance(action, Speak):
            end = at + plain_length(action.voice, action.words)
            self._speech = [*self._speech[-20:], (at, end, action.bearing)]
            phrase = parse(action.words, self._names) or Unclear()
            self._send(end, at, Hearing(phrase, True, at, end, end, action.bearing))
            return
        side = None if self._happens(spoiling.side_lost) else action.bearing
        side = None if side is None else self._random.gauss(side, spoiling.side_spread) % 360
        if isinstance(action, Throw):
            throw = next(self._order)
            self._throws |= dict.fromkeys(action.dice, throw)
            dice = tuple(map(self._die, action.dice, action.faces))
            if not self._happens(spoiling.throw_lost):
                self._see(Settled(at, throw, dice, side, self._random.uniform(0, 360)))
        elif isinstance(action, Lift | Nudge | Cover):
            throw = self._throws[action.dice[0]]
            self._see(Touched(at - 0.15, throw, side))
            if not isinstance(action, Lift):
                self._see(Uncovered(at + 0.6, throw, isinstance(action, Nudge)))
            elif not self._happens(spoiling.lift_lost):
                self._see(Lifted(at + 0.15, throw, side))

    def deafen(self, start: float, end: float) -> None:
        self._speech.append((start, end, None))
        self._coming.append(
            (start, next(self._order), start, Hearing(LOST, False, start, end, end))
        )
        heapq.heapify(self._coming)

    def until(self, now: float, focus: Focus) -> tuple[list[Sighting | Hearing], float]:
        """What has arrived by now, and how far the sensors have reached."""
        arrived = []
        while self._coming and self._coming[0][0] <= now:
            item = heapq.heappop(self._coming)[-1]
            spoken = isinstance(item, Hearing) and item.phrase != LOST
            arrived.append(self._spoilt(item) if isinstance(item, Hearing) and spoken else item)
        return arrived, min([now, *(began for _, _, began, _ in self._coming)])

    def _see(self, sighting: Sighting) -> None:
        self._send(sighting.at, sighting.at, sighting)

    def _send(self, at: float, began: float, item: Sighting | Hearing) -> None:
        delay = self._spoiling.delay * self._random.expovariate(1)
        heapq.heappush(self._coming, (at + delay, next(self._order), began, item))

    def _happens(self, chance: float) -> bool:
        return self._random.random() < chance

    def _die(self, number: int, face: int) -> Die:
        other = self._random.choice([value for value in range(1, 13) if value != face])
        die = Die(12, face, True, None, ("blue", "purple")[number // 2 % 2], (0, 0), 50)
        if self._happens(self._spoiling.die_misread):
            return replace(die, value=other)
        if self._happens(self._spoiling.die_unsure):
            value, runner_up = self._random.choice([(face, other), (other, face), (other, None)])
            return replace(die, value=value, sure=False, runner_up=runner_up)
        return die

    def _spoilt(self, hearing: Hearing) -> Hearing:
        spoiling, true = self._spoiling, hearing.bearing or 0
        others = [
            bearing
            for start, end, bearing in self._speech
            if min(end, hearing.end) - max(start, hearing.start) > 0.15 and bearing != true
        ]
        # An array parts only those who sit well apart.
        masked = any(b is None or (self._array and apart(b, true) < 50) for b in others)
        bearing = self._random.gauss(true, spoiling.bearing_spread) % 360 if self._array else None
        hearing = replace(hearing, bearing=bearing)
        lost = spoiling.overlap_lost if others else spoiling.words_lost
        if masked or hearing.phrase == Unclear() or self._happens(lost):
            return replace(hearing, phrase=Unclear(), sure=False)
        if self._happens(spoiling.words_misheard):
            return replace(hearing, phrase=self._misheard(hearing.phrase))
        if self._happens(spoiling.words_unsure):
            phrase = self._random.choice([hearing.phrase, self._misheard(hearing.phrase)])
            return replace(hearing, phrase=phrase, sure=False)
        return hearing

    def _misheard(self, phrase: Phrase) -> Phrase:
        if not isinstance(phrase, Equation):
            return phrase
        a, b, answer = phrase.a, phrase.b, phrase.answer
        face = self._random.randint(1, 12)
        near = self._random.choice([answer // 10 * 10, answer + 1, answer - 1, answer + 10])
        a, b, answer = self._random.choice([(face, b, answer), (a, face, answer), (a, b, near)])
        return Equation(a, phrase.op, b, answer)

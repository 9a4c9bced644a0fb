"""What the sensors would report of the players' actions, without pictures or sound."""

import heapq
from dataclasses import dataclass, replace
from itertools import count
from random import Random

from lab.chase.bodies import Action
from lab.table.actions import Cover, Lift, Nudge, Speak, Throw
from speech.hearings import (
    Challenge,
    Command,
    Equation,
    Hearing,
    Number,
    Phrase,
    Player,
    Remark,
    Unclear,
    YesNo,
)
from speech.parser import parse
from tableref.referee.messages import Focus
from tableref.referee.umpire import LOST
from tableref.station.stages import Report, Sense
from vision.sightings import Die, Lifted, Settled, Sighting, Touched, Uncovered

OVERLAP_S = 0.15
HELD_S = 3.2
BLUR_S = 0.08  # The spread of the times at which a throw or a phrase is found to end.


@dataclass(frozen=True, slots=True)
class Spoiling:
    """How often each thing goes wrong."""

    sight_delay: float = 0  # The mean seconds by which evidence is late.
    throw_lost: float = 0
    lift_lost: float = 0
    die_unsure: float = 0
    die_misread: float = 0  # And yet sure.
    side_lost: float = 0
    side_wrong: float = 0  # Taken from another hand.
    side_spread: float = 0  # Degrees.
    sound_delay: float = 0
    words_held: float = 0  # An equation waits for HELD_S more, in case its answer grows.
    words_lost: float = 0  # Heard only as unclear speech.
    overlap_lost: float = 0  # The same, when two speak at once.
    shout_lost: float = 0  # The same, for "challenge!" over another voice.
    words_unsure: float = 0
    words_misheard: float = 0  # And yet sure.
    bearing_spread: float = 0


def plain_length(voice: str, words: str) -> float:
    return 0.25 + 0.06 * len(words)


class _Spoilt:
    SENSE: Sense

    def __init__(self, seed: int, spoiling: Spoiling) -> None:
        self._spoiling, self._random, self._order = (
            spoiling,
            Random(f"{seed} {self.SENSE}"),
            count(),
        )
        self._coming: list[tuple[float, int, float, Sighting | Hearing]] = []

    def until(self, now: float, focus: Focus) -> Report:
        arrived = []
        while self._coming and self._coming[0][0] <= now:
            arrived += self._finished(heapq.heappop(self._coming)[-1], now)
        return Report(self.SENSE, arrived, min([now, *(began for *_, began, _ in self._coming)]))

    def deafen(self, start: float, end: float) -> None:
        pass

    def _finished(self, item: Sighting | Hearing, now: float) -> list[Sighting | Hearing]:
        return [item]

    def _send(self, item: Sighting | Hearing, began: float, ended: float, delay: float) -> None:
        arrives = ended + delay * self._random.expovariate(1)
        heapq.heappush(self._coming, (arrives, next(self._order), began, item))

    def _happens(self, chance: float) -> bool:
        return self._random.random() < chance


class Seen(_Spoilt):
    SENSE = "camera"

    def __init__(self, seed: int, spoiling: Spoiling) -> None:
        super().__init__(seed, spoiling)
        self._throws: dict[int, int] = {}  # By physical die.

    def add(self, action: Action) -> None:
        spoiling, at = self._spoiling, action.at
        side = self._random.gauss(action.bearing, spoiling.side_spread) % 360
        side = self._random.uniform(0, 360) if self._happens(spoiling.side_wrong) else side
        seen = None if self._happens(spoiling.side_lost) else side
        if isinstance(action, Throw):
            throw = next(self._order)
            self._throws |= dict.fromkeys(action.dice, throw)
            dice = tuple(map(self._die, action.dice, action.faces))
            if not self._happens(spoiling.throw_lost):
                lies = self._random.uniform(0, 360)
                lies = lies if action.before is None else self._random.gauss(action.before, 6) % 360
                self._see(Settled(at + self._random.gauss(0, BLUR_S), throw, dice, seen, lies))
        elif isinstance(action, Lift | Nudge | Cover):
            throw = self._throws[action.dice[0]]
            self._see(Touched(at - 0.15, throw, seen))
            if not isinstance(action, Lift):
                self._see(Uncovered(at + 0.6, throw, isinstance(action, Nudge)))
            elif not self._happens(spoiling.lift_lost):
                self._see(Lifted(at + 0.15, throw, seen))

    def _see(self, sighting: Sighting) -> None:
        self._send(sighting, sighting.at, sighting.at, self._spoiling.sight_delay)

    def _die(self, number: int, face: int) -> Die:
        other = self._random.choice([value for value in range(1, 13) if value != face])
        die = Die(12, face, True, None, ("blue", "purple")[number // 2 % 2], (0, 0), 50)
        if self._happens(self._spoiling.die_misread):
            return replace(die, value=other)
        if self._happens(self._spoiling.die_unsure):
            value, runner_up = self._random.choice([(face, other), (other, face), (other, None)])
            return replace(die, value=value, sure=False, runner_up=runner_up)
        return die


class Heard(_Spoilt):
    SENSE = "microphone"

    def __init__(self, names: tuple[str, ...], seed: int, array: bool, spoiling: Spoiling) -> None:
        super().__init__(seed, spoiling)
        self._names, self._array = names, array
        self._kinds: frozenset[type[Phrase]] = frozenset()
        self._speech: list[tuple[float, float, float | None]] = []  # No bearing: the referee's.

    def until(self, now: float, focus: Focus) -> Report:
        self._kinds = focus.listening.kinds | {Challenge, Command}
        return super().until(now, focus)

    def add(self, action: Action) -> None:
        if isinstance(action, Speak):
            at, end = action.at, action.at + plain_length(action.voice, action.words)
            self._speech = [*self._speech[-20:], (at, end, action.bearing)]
            phrase = parse(action.words, self._names) or Unclear()
            hearing = Hearing(phrase, True, at, end, end, action.bearing)
            held = isinstance(phrase, Equation | Number) and self._happens(
                self._spoiling.words_held
            )
            self._send(hearing, at, end + HELD_S * held, self._spoiling.sound_delay)

    def deafen(self, start: float, end: float) -> None:
        self._speech.append((start, end, None))
        self._send(Hearing(LOST, False, start, end, end), start, start, 0)

    def _finished(self, item: Sighting | Hearing, now: float) -> list[Sighting | Hearing]:
        """Only now is it known who else was speaking."""
        assert isinstance(item, Hearing)
        if item.phrase == LOST:
            return [item]
        spoiling, true, phrase = self._spoiling, item.bearing or 0, item.phrase
        others = [
            bearing
            for start, end, bearing in self._speech
            if min(end, item.end) - max(start, item.start) > OVERLAP_S and bearing != true
        ]
        bearing = self._random.gauss(true, spoiling.bearing_spread) % 360 if self._array else None
        end = min(now, item.end + self._random.gauss(0, BLUR_S))
        hearing = replace(item, end=end, bearing=bearing, decided=now)
        crowded = spoiling.shout_lost if phrase == Challenge() else spoiling.overlap_lost
        lost = self._happens(crowded if others else spoiling.words_lost)
        if lost and others and phrase == Challenge() and not self._array:
            return []  # It is drowned in the other voice.
        if lost or None in others or phrase == Unclear() or type(phrase) not in self._kinds:
            return [replace(hearing, phrase=Unclear(), sure=False)]
        if self._happens(spoiling.words_misheard):
            return [replace(hearing, phrase=self._misheard(phrase))]
        if not self._happens(spoiling.words_unsure):
            return [hearing]
        # An unsure reading is right as often as it says, and if not, the truth is its rival.
        chance, other = self._random.uniform(0.1, 0.9), self._misheard(phrase)
        best, rival = (phrase, other) if self._happens(chance) else (other, phrase)
        rivals = (rival,) if rival != best and (best != phrase or self._happens(0.5)) else ()
        unsure = replace(hearing, phrase=best, sure=False, probability=chance)
        return [replace(unsure, rivals=rivals, rival_chances=(1 - chance,) * len(rivals))]

    def _misheard(self, phrase: Phrase) -> Phrase:
        if isinstance(phrase, YesNo):
            return YesNo(not phrase.yes)
        if isinstance(phrase, Player):
            return Player(self._random.randrange(len(self._names)))
        if isinstance(phrase, Remark) and phrase.seat is not None:
            return replace(phrase, seat=self._random.randrange(len(self._names)))
        if isinstance(phrase, Number):
            return Number(self._near(phrase.value))
        if not isinstance(phrase, Equation):
            return phrase
        a, b, answer = phrase.a, phrase.b, phrase.answer
        face = self._random.randint(1, 12)
        near = self._near(answer)
        a, b, answer = self._random.choice([(face, b, answer), (a, face, answer), (a, b, near)])
        return Equation(a, phrase.op, b, answer)

    def _near(self, answer: int) -> int:
        return self._random.choice([answer // 10 * 10, answer + 1, answer - 1, answer + 10])

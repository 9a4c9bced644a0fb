"""Chooses a player's next fact: a few new ones among known ones, each again as it falls due."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass

from tableref.games.chase.sums import Faces, Level

EASY_FIRST = (2, 10, 5, 1, 3, 4, 11, 9, 6, 8, 7, 12)  # The order in which tables are taught.
PROBE = 7  # A table is tried with this face, or the largest that there is.
PLACED_BY = 2  # Misses.
GAPS = (1, 3)  # Other questions before a missed fact comes again, and then again.
DAYS = (1, 2, 4, 16, 64, 128)  # Until the next look, by the days on which it has been right.
KNEW_IT = 4  # Such days, to the credit of a fact that is right at first sight.
AT_ONCE = 3  # Facts that are being learnt.
RECENT, MOST_MISSES = 8, 3  # No risk is taken while so many of the last questions were missed.
# A fact's share of the questions that are left over. A right answer shrinks it, but only down to
# so much for each time that it was missed. One slip at a known fact costs little.
KNOWN_SHARE, SHRINKS, SHARE_FOR_A_MISS = 0.002, 0.85, 0.03


@dataclass(slots=True)
class Memory:
    days_right: int
    run: int  # Right answers since the last miss.
    day: int  # When it was last asked; today is 0.
    turn: int
    misses: int
    share: float


class Tutor:
    def __init__(self, level: Level, sides: int) -> None:
        self.rolls = 0
        self._op, largest = level.operation, min(level.up_to, sides)
        order = EASY_FIRST if self._op in ("*", "/") else range(1, 13)
        faces = [face for face in order if face <= largest]
        tables = [table for table in order if table in level.table] or faces
        self._facts: dict[Faces, Faces] = {}  # How each is asked, in the order of teaching.
        for fact in ((table, face) for table in tables for face in faces):
            self._facts.setdefault(self._key(fact), fact)
        probed = [] if level.table else [table for table in tables if table != 1]
        self._probes = {self._key((table, min(PROBE, largest))): table for table in probed}
        self._memories: dict[Faces, Memory] = {}
        self._recent: deque[bool] = deque(maxlen=RECENT)
        self._turn = self._misses = 0
        self._passed: set[int] = set()  # Tables that the placement found to be known.
        self._next: Faces | None = None

    def recall(self, history: Iterable[tuple[str, int, int, int, bool]]) -> None:
        for op, a, b, days_ago, right in history:
            if op == self._op:
                self.note((a, b), right, -days_ago)

    def note(self, faces: Faces, right: bool, day: int = 0) -> None:
        """A first try."""
        key, self._next = self._key(faces), None
        if key == self._probe() and right:
            self._passed.add(self._probes[key])
        self._turn, self._misses = self._turn + 1, self._misses + (not right)
        self._recent.append(right)
        first = Memory(KNEW_IT, len(GAPS), day, 0, 0, KNOWN_SHARE if right else 1)
        memory = self._memories.setdefault(key, first)
        if right:
            memory.days_right, memory.run = memory.days_right + (day > memory.day), memory.run + 1
            least = max(KNOWN_SHARE, SHARE_FOR_A_MISS * (memory.misses - 0.8))
            memory.share = max(least, SHRINKS * memory.share)
        else:
            memory.days_right, memory.run, memory.misses = 0, 0, memory.misses + 1
            memory.share = min(1, 3 * memory.share + SHARE_FOR_A_MISS)
        memory.day, memory.turn = day, self._turn

    def next(self) -> Faces:
        """The same until another try has been noted."""
        self._next = self._next or self._facts[self._choose()]
        return self._next

    def due(self) -> Faces | None:
        """A fact that was missed, and should come again now."""
        missed = [key for key in self._due() if self._memories[key].days_right < KNEW_IT]
        return self._facts[missed[0]] if missed else None

    def _choose(self) -> Faces:
        if probe := self._probe():
            return probe
        seen = {key: self._memories[key] for key in self._facts if key in self._memories}
        learning = [key for key in seen if seen[key].run < len(GAPS)]
        due, unseen = self._due(), [key for key in self._facts if key not in seen]
        presumed = [key for key in unseen if self._is_presumed(key)]
        new = [key for key in unseen if key not in presumed] or presumed
        if again := [key for key in due if key in learning and seen[key].day == 0]:
            return again[0]
        if self._recent.count(False) < MOST_MISSES and self._turn and self._recent[-1]:
            if due:
                return due[0]
            if new and len(learning) < AT_ONCE:
                return new[0]
        known = [key for key in seen if key not in learning and key not in due]
        if rested := [key for key in known if self._turn - seen[key].turn >= 2]:
            return max(rested, key=lambda key: seen[key].share * (self._turn - seen[key].turn))
        return [*presumed, *due, *new, *sorted(seen, key=lambda key: seen[key].turn)][0]

    def _due(self) -> list[Faces]:
        """The least secure first."""
        due = [
            (memory.days_right, memory.turn, key)
            for key in self._facts
            if (memory := self._memories.get(key))
            if -memory.day >= DAYS[min(memory.days_right, len(DAYS) - 1)]
            or (memory.run < len(GAPS) and self._turn - memory.turn >= GAPS[memory.run])
        ]
        return [key for *_, key in sorted(due)]

    def _probe(self) -> Faces | None:
        """The placement: one hard fact of each table in turn, until two are missed."""
        if self._misses >= PLACED_BY or self._turn >= len(self._probes):
            return None
        return next((key for key in self._probes if key not in self._memories), None)

    def _is_presumed(self, key: Faces) -> bool:
        return not self._passed.isdisjoint(key[:1] if self._op == "/" else key)

    def _key(self, faces: Faces) -> Faces:
        return faces if self._op == "/" else tuple(sorted(faces))

"""A question to the table, and how much an answer that was only half heard is worth."""

from collections.abc import Callable
from dataclasses import dataclass, field

from speech.hearings import Hearing, Phrase, Player, YesNo

LIKELY = 0.5  # The support that a likely answer starts with.


@dataclass(slots=True)
class Question:
    text: str
    wanted: frozenset[type[Phrase]]
    answer: Callable[[Phrase | None], None]  # Gets None when the question lapses.
    until: float
    patience: int = 0  # A silence uses up two, and a muffled answer one.
    likely: frozenset[Phrase] = frozenset()  # The answers that other evidence points to.
    ruled_out: set[Phrase] = field(default_factory=set)
    guess: Player | None = None  # The name that is being put to the table, for a yes or a no.
    _support: dict[Phrase, float] = field(default_factory=dict)  # An answer needs 1 in all.
    _names: list[Player] = field(default_factory=list)  # Half heard, the newest and best first.

    @property
    def kinds(self) -> frozenset[type[Phrase]]:
        return self.wanted | {YesNo} if self.guess else self.wanted

    def accepts(self, answer: Phrase, hearing: Hearing) -> bool:
        """An unsure answer will do if other evidence, or an earlier answer, says the same."""
        rivals = [rival for rival in hearing.rivals if type(rival) is type(answer)]
        readings = [one for one in (answer, *rivals) if one not in self.ruled_out]
        self._names[:0] = [one for one in readings if isinstance(one, Player)]
        if answer in self.ruled_out:
            return False
        contested = len({*readings}) > 1
        if hearing.sure and not (contested and isinstance(answer, Player)):
            return True
        likely = self.likely | {YesNo(True)} if self.guess else self.likely
        weight = 0 if contested and {*readings} - likely else min(hearing.probability, 0.9)
        if not isinstance(answer, YesNo | Player):
            weight = max(weight, LIKELY)  # Among so many answers, chance seldom agrees.
        start = LIKELY * (answer in likely or (isinstance(answer, Player) and bool(self.ruled_out)))
        self._support[answer] = self._support.get(answer, start) + weight
        return self._support[answer] >= 1

    def make_guess(self) -> None:
        """Names that sound alike would sound alike again, and "yes" is easier to hear."""
        guess = next((name for name in self._names if name not in self.ruled_out), None)
        if guess != self.guess:
            self._support.pop(YesNo(True), None)
            self._support.pop(YesNo(False), None)
        self.guess = guess

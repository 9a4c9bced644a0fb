"""A question to the table, and how much an answer that was only half heard is worth."""

from collections.abc import Callable
from dataclasses import dataclass, field

from speech.hearings import Hearing, Number, Phrase, Player, YesNo
from tableref.games.match import Seat
from tableref.referee.messages import Query

LIKELY = 0.5  # The support that a likely answer starts with.


@dataclass(slots=True)
class Question:
    text: str
    wanted: frozenset[type[Phrase]]
    answer: Callable[[Phrase | None], None]  # Gets None when the question lapses.
    until: float
    patience: int  # A silence uses up two, and a muffled answer one.
    likely: frozenset[Phrase]  # The answers that other evidence points to.
    seats: set[Seat]  # Those who may be named.
    query: Query | None
    by_ear: bool  # Or else only a tap answers it, and whoever asked weighs what is said.
    repeated: bool = False
    guess: Player | None = None  # The name that is being put to the table, for a yes or a no.
    _support: dict[Phrase, float] = field(default_factory=dict)  # An answer needs 1 in all.
    _names: list[Player] = field(default_factory=list)  # Half heard, the newest and best first.

    @property
    def kinds(self) -> frozenset[type[Phrase]]:
        return self.wanted | {YesNo} if self.guess else self.wanted

    def meant(self, phrase: Phrase) -> Phrase:
        """Where a name is wanted, a number is a seat's."""
        if isinstance(phrase, Number) and Player in self.wanted:
            return Player(phrase.value - 1)
        return phrase

    def allows(self, answer: Phrase) -> bool:
        return type(answer) in self.kinds and (
            not isinstance(answer, Player) or answer.seat in self.seats
        )

    def accepts(self, hearing: Hearing) -> bool:
        """An unsure answer will do if other evidence, or an earlier answer, says the same."""
        answer = self.meant(hearing.phrase)
        readings = [one for one in map(self.meant, (answer, *hearing.rivals)) if self.allows(one)]
        self._names[:0] = [one for one in readings if isinstance(one, Player)]
        if not self.allows(answer):
            return False
        alike = {one for one in readings if type(one) is type(answer)}
        named, contested = isinstance(answer, Player), len(alike) > 1
        if hearing.sure and not (named and contested):
            return True
        likely = self.likely | {YesNo(True)} if self.guess else self.likely
        weight = 0 if contested and alike - likely else min(hearing.probability, 0.9)
        start = LIKELY * (answer in likely or (named and len(self.seats) <= 2))
        self._support[answer] = self._support.get(answer, start) + weight
        return self._support[answer] >= 1

    def repeat(self) -> None:
        """Names that sound alike would sound alike again, and "yes" is easier to hear."""
        guess = next(filter(self.allows, self._names), None)
        if guess != self.guess:
            self._support.pop(YesNo(True), None)
            self._support.pop(YesNo(False), None)
        self.guess, self.repeated = guess, True

"""What a challenger was heard to say: about which roll, and how far it can be relied on."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from speech.hearings import Hearing
from tableref.games.chase.state import Chase, Roll
from tableref.games.chase.sums import Sum
from tableref.referee.chase.witnesses import as_sum, operands

Part = Literal["repeat", "correction"]


def sums(hearings: Iterable[Hearing]) -> list[Sum]:
    return [said for hearing in hearings if (said := as_sum(hearing.phrase))]


def borne_out(hearings: Sequence[Hearing]) -> Sum | None:
    """The newest equation, if it was heard for sure or the same twice over."""
    plain = [hearing for hearing in hearings if as_sum(hearing.phrase)]
    said = sums(plain)
    if plain and (plain[-1].sure or any(map(said[-1].same_as, said[:-1]))):
        return said[-1]
    return None


def nearly(one: Sum, other: Sum) -> bool:
    """The same, but for one operand at most."""
    shared = one.bare or other.bare or bool({*operands(one)} & {*operands(other)})
    return shared and one.answer == other.answer and (one.bare or other.op in (None, one.op))


def concerns(game: Chase, roll: Roll, said: Sum) -> bool:
    """Whether an equation names the faces of a roll, or is about the same as a call on it."""
    calls, level = [game.calls[place].sum for place in roll.calls], game.levels[roll.seat]
    if said.bare:
        rights = level.right_sums(roll.faces) if roll.faces else []
        return any(said.answer == other.answer for other in (*calls, *rights))
    return level.names(said, roll.faces) or any(
        operands(said) == operands(call) or nearly(said, call) for call in calls
    )


def with_faces(word: Hearing, game: Chase, roll: Roll) -> Hearing:
    """The faces choose between unsure readings that differ in an operand, never in the answer."""
    said, level = as_sum(word.phrase), game.levels[roll.seat]
    for phrase in (word.phrase, *word.rivals) if said and not word.sure else ():
        reading = as_sum(phrase)
        if said and reading and nearly(said, reading) and level.names(reading, roll.faces):
            return replace(word, phrase=phrase)
    return word


def support(game: Chase, roll: Roll, words: Sequence[Hearing]) -> int:
    """How many of the words are about a roll. A slip that they repeat counts once more."""
    calls, said = [game.calls[place].sum for place in roll.calls], sums(words)
    slip = any(one.same_as(call) for call in calls if not call.true for one in said)
    return sum(concerns(game, roll, one) for one in said) + slip


def subject(game: Chase, rolls: Mapping[int, Roll], words: Sequence[Hearing]) -> int | None:
    """The pair that most of the words are about. Other holders may not have stopped calling."""

    def weight(pair: int) -> tuple[int, int, bool, bool, float]:
        roll, said = rolls[pair], sums(words)
        last = max((n for n, one in enumerate(said) if concerns(game, roll, one)), default=-1)
        call = game.calls[roll.calls[-1]] if roll.calls else None
        repeated = call is not None and any(map(call.sum.same_as, said))
        named = any(game.levels[roll.seat].names(one, roll.faces) for one in said)
        return support(game, roll, words), last, repeated, named, call.at if call else roll.at

    return max((pair for pair in rolls if weight(pair)[0]), key=weight, default=None)


@dataclass(slots=True)
class Testimony:
    repeats: list[Hearing] = field(default_factory=list)  # Of the call that is challenged.
    corrections: list[Hearing] = field(default_factory=list)
    wanted: Part | None = None  # If only one is awaited.
    denied: list[Sum] = field(default_factory=list)  # By the challenger, as their correction.

    def add(self, words: Sequence[Hearing], call: Sum | None, rights: Sequence[Sum]) -> None:
        """Sorts what was said in one go. `call` is what we heard the caller say."""
        plain = [word for word in words if as_sum(word.phrase)]
        if len(plain) > 1:
            if plain[-2] is not words[0] and sums(plain)[-2] in rights:
                return  # They may have started again, and then we cannot tell which is which.
            self.repeats.append(plain[-2])
            self.corrections.append(self._undenied(plain[-1]))
            return
        if not plain:
            return
        (word,), (said,) = plain, sums(plain)
        lost_before, lost_after = words[0] is not word, words[-1] is not word
        called, right = call is not None and said.same_as(call), any(map(said.same_as, rights))
        again = self.wanted != "correction" and any(map(said.same_as, sums(self.repeats)))
        if not right and (called or again):
            repeat = True
        elif lost_before or lost_after:
            repeat = not lost_before and self.wanted != "correction"
        elif self.wanted:
            repeat = self.wanted == "repeat"
        else:
            repeat = called or not right  # The right equation may be given alone.
        if repeat:
            self.repeats.append(word)
        else:
            self.corrections.append(self._undenied(word))

    def deny(self, correction: Sum) -> None:
        self.denied.append(correction)
        last = self.corrections[-1:]
        self.corrections = [word for word in map(self._undenied, last) if word not in last]

    def _undenied(self, word: Hearing) -> Hearing:
        """A voice that was misheard once will be again, so the next best reading is tried."""
        for phrase in (word.phrase, *word.rivals):
            if (said := as_sum(phrase)) and not any(map(said.same_as, self.denied)):
                return word if phrase == word.phrase else replace(word, phrase=phrase, sure=False)
        return word

    def take_as_correction(self, right: Sum) -> None:
        """What we took for the repeat was the correction, given alone."""
        meant = [word for word in self.repeats if right.same_as(sums([word])[0])]
        self.repeats = [word for word in self.repeats if word not in meant]
        self.corrections = self.corrections or meant

"""The one rule for doubt: rule only when nearly every story that fits ends in the same ruling."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from tableref.games.match import Event
from tableref.referee.messages import Query

Signs = dict[str, float]  # What tells for or against a story, and how much of each there is.

SURE = 0.99
WORTH_ASKING = 0.002  # The least by which a question must be expected to make us surer.


@dataclass(frozen=True, slots=True)
class Story:
    """One account of what happened."""

    signs: Signs
    moves: tuple[Event, ...] = ()  # What it has the players do.
    answers: Mapping[Query, Hashable] = field(default_factory=dict)  # The truth, if it is so.
    ruling: Hashable = None  # What the rules make of its moves. None for "none of these".

    def answer(self, query: Query) -> Hashable:
        """A wider question stands for those that it leaves out. None if the story does not say."""
        asked = query, Query(query.topic, query.to), Query(query.topic)
        return next((self.answers[one] for one in asked if one in self.answers), None)

    def then(self, other: "Story") -> "Story":
        moves, answers = self.moves + other.moves, {**self.answers, **other.answers}
        return Story(self.signs | other.signs, moves, answers)


@dataclass(frozen=True, slots=True)
class LetGo:
    pass


Weighed = tuple[float, Story]  # With its chance.


def weight(signs: Signs, likelihoods: Mapping[str, float]) -> float:
    """The log of a story's likelihood."""
    return sum(likelihoods[sign] * amount for sign, amount in signs.items())


def chances(stories: Sequence[Story], likelihoods: Mapping[str, float]) -> list[Weighed]:
    """The likeliest first. The last story is "none of these", weighed against all the others."""
    *weights, unforeseen = (weight(story.signs, likelihoods) for story in stories)
    heaviest = max(weights)
    odds = [math.exp(each - heaviest) for each in weights]
    odds.append(sum(odds) * math.exp(unforeseen))
    total = sum(odds)
    weighed = ((each / total, story) for each, story in zip(odds, stories, strict=True))
    return sorted(weighed, key=lambda one: -one[0])


def likeliest(weighed: Iterable[Weighed]) -> tuple[float, Hashable]:
    """The likeliest ruling, with its chance."""
    by_ruling: dict[Hashable, float] = defaultdict(float)
    for chance, story in weighed:
        by_ruling[story.ruling] += 0 if story.ruling is None else chance
    ruling = max(by_ruling, key=by_ruling.__getitem__)
    return by_ruling[ruling], ruling


def decide(weighed: Sequence[Weighed], questions: Iterable[Query]) -> Story | Query | LetGo:
    """The story to rule by, or else the question that best tells the rulings apart."""
    chance, ruling = likeliest(weighed)
    if chance >= SURE:
        return next(story for _, story in weighed if story.ruling == ruling)

    def sureness_after(question: Query) -> float:
        by_answer = defaultdict(list)
        for one in weighed:
            by_answer[one[1].answer(question)].append(one)
        silent = by_answer.pop(None, [])
        either = [(chance / len(by_answer), story) for chance, story in silent]
        return sum(likeliest(group + either)[0] for group in by_answer.values())

    best = max(questions, key=sureness_after, default=None)
    return best if best and sureness_after(best) > chance + WORTH_ASKING else LetGo()

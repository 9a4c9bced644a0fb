"""What the table's answers and remarks tell of a story. People are evidence, not oracles."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import cast

from speech.hearings import Hearing, Number, Phrase, Player, Remark, YesNo
from tableref.games.match import Seat
from tableref.referee.chase.witnesses import is_muffled, readings
from tableref.referee.doubt import Signs, Story
from tableref.referee.messages import Query
from tableref.referee.seating import Seating

NAMES = {"who challenged": "challenger's name", "who was first": "winner's name"}


@dataclass(frozen=True, slots=True)
class Ending:
    """What the rules make of a story."""

    losers: frozenset[Seat] = frozenset()  # Of a life, or of the final.
    afresh: bool = False  # The dice are dealt out or thrown again.


@dataclass(slots=True)
class Asked:
    at: float
    query: Query
    aloud: bool = True  # Or else it is only in the air, as who won is.
    tapped: Phrase | None = None  # An answer on the page is the table's last word.


def signs(
    story: Story,
    ending: Ending,
    asked: Sequence[Asked],
    sounds: Sequence[Hearing],
    seating: Seating,
) -> Signs:
    """The same answer from the same place counts once."""
    found: dict[tuple[str, object], float] = {}
    for question, following in zip(asked, [*asked[1:], None], strict=False):
        replies = [
            s for s in sounds if question.at < s.end and not (following and following.at < s.end)
        ]
        truth = story.answer(question.query)
        if truth is None and question.query.topic != "equations":
            found["answer about something else", question.query] = any(s.sure for s in replies)
        elif question.query.topic != "equations":  # Those are weighed with the first telling.
            for sign, key, amount in _answers(question, truth, ending, replies, seating):
                once = sign, (question.query, key)
                found[once] = max(amount, found.get(once, 0))
    for sound in sounds:
        if isinstance(remark := sound.phrase, Remark) and remark.name == "you're out":
            named = remark.seat is not None and sound.sure
            if not (remark.seat in ending.losers if named else ending.losers):
                found[
                    "named as out, but is not" if named else "told they are out, but nobody is",
                    remark,
                ] = 1
    total: Signs = {}
    for (sign, _), amount in found.items():
        total[sign] = total.get(sign, 0) + amount
    return total


def _answers(
    question: Asked, truth: object, ending: Ending, replies: Sequence[Hearing], seating: Seating
) -> Iterator[tuple[str, object, float]]:
    """Each sign, with what makes it one answer and no repeat, and its amount."""
    query = question.query
    kind = NAMES.get(query.topic, "yes or no")
    true: Phrase | None = YesNo(bool(truth))
    if query.topic in NAMES:
        true = None if truth is False else Player(cast(Seat, truth))
    if question.tapped:
        yield "tapped answer false", None, question.tapped != true
    agreed = any(_meant(sound.phrase, query) == true for sound in replies) and true is not None
    for sound in replies:
        chances = [(_meant(phrase, query), chance) for phrase, chance in readings(sound)]
        (answer, chance), speaker = chances[0], seating.speaker(sound.bearing)
        if answer is None:
            yield f"true {kind} denied", None, agreed and sound.phrase == YesNo(False)
            yield f"true {kind} among muffled words", None, agreed and is_muffled(sound)
        elif not sound.sure:
            doubt = chance - sum(each for other, each in chances if other == true)
            yield f"half-heard {kind} false", sound, max(0, doubt)
            yield f"half-heard {kind} true", sound, chance * (answer == true)
            yield f"true {kind} among muffled words", None, agreed and answer != true
        elif answer != true:
            sign = _falsehood(query, answer, speaker, ending)
            yield sign if question.aloud else "false winner announced", (answer, speaker), 1


def _falsehood(query: Query, answer: Phrase, speaker: Seat | None, ending: Ending) -> str:
    """A confession is seldom false, and a denial often."""
    if isinstance(answer, Player):
        gains = speaker in ending.losers or speaker == answer.seat
        source = "from one who may gain" if gains else "from one who does not"
        return f"false {NAMES[query.topic]}, {'unplaced' if speaker is None else source}"
    saving = query.sum.true if query.sum else query.topic in ("had rolled", "had corrected")
    denial = answer == YesNo(saving) and query.topic != "faces"
    source = "from the one asked" if speaker == query.to else "from another"
    return (
        f"false {'denial' if denial else 'confession'}, {'unplaced' if speaker is None else source}"
    )


def _meant(phrase: Phrase, query: Query) -> Phrase | None:
    if query.topic in NAMES and isinstance(phrase, Number):
        return Player(phrase.value - 1)
    return phrase if isinstance(phrase, Player if query.topic in NAMES else YesNo) else None

"""Weighs the dice and the words against each other. An answer never decodes an answer."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from speech.hearings import Equation, Hearing, Number, Phrase, Unclear
from tableref.games.chase.sums import Faces, Level, Sum, operands
from tableref.hosting.chase.typed import as_sum
from vision.sightings import Die, Settled

SHORTEST_CALL_S = 0.8
BORNE_OUT = 0.8  # With both operands known to be right, such a call is as good as a sure one.


def could_be_call(sound: Hearing, short_answers: bool) -> bool:
    """Whether a sound may have been a call, or the new answer of one, whatever we made of it."""
    if isinstance(sound.phrase, Equation | Number):
        return True
    return not sound.sure and (short_answers or sound.end - sound.start >= SHORTEST_CALL_S)


def readings(sound: Hearing) -> list[tuple[Phrase, float]]:
    """The best first, each with its probability."""
    rivals = zip(sound.rivals, sound.rival_chances, strict=True)
    return [(sound.phrase, sound.probability), *rivals]


@lru_cache(maxsize=512)
def sums_heard(sound: Hearing) -> list[tuple[Sum, float]]:
    return [(said, chance) for phrase, chance in readings(sound) if (said := as_sum(phrase))]


def is_muffled(sound: Hearing) -> bool:
    """Somebody spoke, and it may have been anything."""
    return sound.phrase == Unclear()


def nearly(one: Sum, other: Sum) -> bool:
    """The same, but for one operand at most."""
    shared = one.bare or other.bare or bool({*operands(one)} & {*operands(other)})
    return shared and one.answer == other.answer and (one.bare or other.op in (None, one.op))


def with_faces(word: Hearing, level: Level, faces: Faces) -> Hearing:
    """The faces choose between unsure readings that differ in an operand, never in the answer."""
    said = as_sum(word.phrase)
    for phrase in (word.phrase, *word.rivals) if said and not word.sure else ():
        reading = as_sum(phrase)
        if said and reading and nearly(said, reading) and level.names(reading, faces):
            return replace(word, phrase=phrase)
    return word


def sounds_like(said: int, right: int) -> bool:
    """Another voice can take a word out of a number, or turn "-ty" into "-teen"."""
    tens, units = divmod(right, 10)
    return said in (10 * tens, units, 10 + tens, 10 * units if tens == 1 else right, right % 100)


def may_be_pattern(settled: Settled) -> bool:
    """With no hand and no face that is sure, it may be the tablecloth."""
    return settled.side is None and not any(die.sure for die in settled.dice)


def faces_named(dice: Sequence[Die], called: Sum) -> Faces | None:
    """The operands, in the order of the dice, if each is a likely face of its die."""
    if len(dice) != 2 or called.a is None or called.b is None:
        return None
    for faces in (operands(called), operands(called)[::-1]):
        if all(
            face == die.value or (not die.sure and face == die.runner_up)
            for face, die in zip(faces, dice, strict=True)
        ):
            return faces
    return None


def surely_said(hearing: Hearing, level: Level, faces: Faces) -> bool:
    """The faces may bear out a call's operands. A wrong call that was at all close is unsure."""
    called = as_sum(hearing.phrase)
    assert called
    rivals = [*filter(None, map(as_sum, hearing.rivals))]
    if level.judge(called, faces) != "wrong":
        named = bool(faces) and not called.bare and level.names(called, faces)
        alone = all(_worked_out(rival, level) == _worked_out(called, level) for rival in rivals)
        return hearing.sure or (named and alone and hearing.probability >= BORNE_OUT)
    if not hearing.sure or any(level.judge(one, faces) == "right" for one in rivals):
        return False
    # A false equation with the dice's own answer: more likely one of its words was misheard.
    answers = [_worked_out(right, level) for right in level.right_sums(faces)] if faces else []
    return called.true or _worked_out(called, level) not in answers


def _worked_out(called: Sum, level: Level) -> int | None:
    """The number that the dice do not show."""
    return called.a if called.op == "/" and not level.asked else called.answer

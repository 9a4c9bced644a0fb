"""Weighs the dice and the words against each other. An answer never decodes an answer."""

from collections.abc import Sequence

from speech.hearings import Equation, Hearing, Number, Phrase
from tableref.games.chase.sums import Faces, Level, Sum
from vision.sightings import Die, Settled

SHORTEST_CALL_S = 0.8
BORNE_OUT = 0.8  # With both operands known to be right, such a call is as good as a sure one.


def could_be_call(sound: Hearing, short_answers: bool) -> bool:
    """Whether a sound may have been a call, or the new answer of one, whatever we made of it."""
    if isinstance(sound.phrase, Equation | Number):
        return True
    return not sound.sure and (short_answers or sound.end - sound.start >= SHORTEST_CALL_S)


def as_sum(phrase: Phrase | None) -> Sum | None:
    match phrase:
        case Equation(a, op, b, answer):
            return Sum(a, op, b, answer)
        case Number(value):
            return Sum(None, None, None, value)
    return None


def operands(called: Sum) -> Faces:
    return tuple(sorted(number for number in (called.a, called.b) if number is not None))


def may_be_pattern(settled: Settled) -> bool:
    """With no hand and no face that is sure, it may be the tablecloth."""
    return settled.side is None and not any(die.sure for die in settled.dice)


def faces_named(dice: Sequence[Die], called: Sum) -> Faces | None:
    """The operands, in the order of the dice, if each is a likely face of its die."""
    if len(dice) != 2 or called.a is None or called.b is None:
        return None
    for faces in ((called.a, called.b), (called.b, called.a)):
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
        alone = all(rival.answer == called.answer for rival in rivals)
        return hearing.sure or (named and alone and hearing.probability >= BORNE_OUT)
    if not hearing.sure or any(level.judge(one, faces) == "right" for one in rivals):
        return False
    # A false equation with the dice's own answer: more likely one of its words was misheard.
    answers = [right.answer for right in level.right_sums(faces)] if faces else []
    return called.true or called.answer not in answers

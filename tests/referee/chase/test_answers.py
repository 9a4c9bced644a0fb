"""Answers to the referee's questions, when names sound alike."""

import pytest

from speech.hearings import Equation, Hearing, Number
from tableref.referee.seating import Seating

WRONG, RIGHT = "8 x 4 = 36", "8 x 4 = 32"


@pytest.fixture
def asked(seated):
    """One microphone has heard a wrong challenge, and asks whose it was."""
    table = seated(array=False)
    table.rolls("Ana", 8, 4)
    table.says("Ana", RIGHT)
    table.challenges("Di", RIGHT, WRONG)
    return table


@pytest.mark.parametrize("sure", [True, False])
@pytest.mark.parametrize(("answers", "out"), [("yes", "Cy"), ("no yes", "Di")])
def test_names_that_sound_alike_are_put_to_the_table_in_turn(asked, sure, answers, out):
    asked.says("Di", "Cy", sure, rival="Di")
    asked.wait(2.5)
    assert asked.out == []
    for answer in answers.split():
        asked.says("Di", answer)
    assert asked.questions[1:] == ["Was it Cy?", "Was it Di?"][: len(answers.split())]
    assert asked.out == [(out, "wrong challenge")]


def test_a_name_that_was_taken_for_a_number_is_still_tried(asked):
    assert {Number, Equation} & asked.referee.focus().listening.kinds == {Number}
    asked.says("Di", "eight", sure=False, rival="Di")
    asked.wait(2.5)
    assert asked.questions[-1] == "Was it Di?"
    assert Number not in asked.referee.focus().listening.kinds


def test_a_seat_number_will_do(asked):
    asked.says("Di", "four")
    assert asked.out == [("Di", "wrong challenge")]


def test_in_the_final_a_name_need_only_be_told_from_the_other_finalists(seated):
    table = seated(players=3, array=False)
    table.says("Ana", "referee caught Cy")
    table.wait(5)
    table.rolls("Ana", 8)
    table.rolls("Ben", 4)
    table.says("Ben", RIGHT)
    table.says("Ben", "Ben", sure=False, rival="Cy")
    table.wait(1)
    assert (table.questions, table.result["winners"]) == (["Who was first?"], ["Ben"])


def test_an_unsure_no_does_not_count_while_it_may_be_the_expected_yes(table):
    table.rolls("Ana", 8, 4)
    table.says("Ana", "mumble")
    table.challenges("Di", WRONG, RIGHT)
    for _ in range(2):
        table.says("Ana", "no", sure=False, rival="yes")
        table.wait(2.5)
    table.says("Ana", "yes")
    assert table.out == [("Ana", "wrong call")]


def test_a_name_that_is_half_heard_twice_calls_a_catch(table):
    table.says("Ana", "referee caught Cy", sure=False)
    table.says("Ana", "Cy", sure=False)
    table.wait(15)
    assert (table.questions, table.out) == (["Who is caught?"], [("Cy", "caught")])


@pytest.mark.parametrize(("chatterer", "asked"), [("Cy", []), ("Ana", ["Who was first?"])])
def test_in_the_final_only_the_rivals_own_muffled_words_cast_doubt(seated, chatterer, asked):
    table = seated(players=3)
    table.bearing = {"Ana": 0, "Ben": 120, "Cy": 320}.get
    table.referee.umpire.seating = Seating((0, 120, 320), (0, 120, 320))
    table.says("Ana", "referee caught Cy")
    table.wait(5)
    table.rolls("Ana", 8)
    table.rolls("Ben", 4)
    table.says(chatterer, "mumble")
    table.says("Ben", RIGHT)
    table.wait(1)
    assert (table.questions, table.result["winners"]) == (asked, [] if asked else ["Ben"])


@pytest.mark.parametrize(("gap", "cue"), [(0.2, "go"), (0.7, "question"), (1, "win")])
def test_finalists_whose_calls_end_a_little_too_far_apart_to_tie_are_asked(seated, gap, cue):
    table = seated(players=3)
    table.says("Ana", "referee caught Cy")
    table.wait(5)
    table.rolls("Ana", 8)
    table.rolls("Ben", 4)
    for name, end in (("Ana", table.now + 3), ("Ben", table.now + 3 + gap)):
        table.give(Hearing(Equation(8, "*", 4, 32), True, end - 2, end, end, table.bearing(name)))
    table.wait(5)
    assert table.cues[-1] == cue


def test_the_ears_are_told_that_a_challenger_says_one_sum_twice(table):
    table.turn("Ana", 8, 4, 30)
    assert not table.referee.focus().listening.twice
    table.says("Di", "challenge")
    assert table.referee.focus().listening.twice

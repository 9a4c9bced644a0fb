"""Calls that are amended or told early, and answers that name nobody."""

from dataclasses import replace

import pytest

from speech.hearings import Equation
from tableref.classroom.marks import Marker
from tableref.station import typed

SLIP, THIRTY = Equation(8, "*", 4, 36), Equation(8, "*", 4, 30)


def misses(table):
    marker = Marker(table.referee.umpire.setup)
    for event in table.referee.umpire.match.events:
        marker.take(event)
    return [mark.wrong for mark in marker.marks().values()]


@pytest.fixture
def coached(seated):
    table = seated("mode coach", "pairs 1", players=2)
    table.rolls("Ana", 8, 4)
    return table


@pytest.mark.parametrize(("amends", "marks"), [(SLIP, [None]), (None, [36])])
def test_an_amended_slip_leaves_no_miss_but_a_second_try_does(coached, amends, marks):
    coached.says("Ana", "8 x 4 = 36")
    coached.says("Ana", "8 x 4 = 32", amends=amends)
    assert misses(coached) == marks
    assert typed.play(typed.transcript(coached.referee.umpire)).result() == coached.result


def test_an_answer_that_is_finished_very_late_is_not_counted(coached):
    coached.says("Ana", "8 x 4 = 30")
    coached.wait(4)
    coached.says("Ana", "8 x 4 = 32", sure=False, amends=THIRTY, chance=0.5)
    assert misses(coached) == []


def test_words_after_a_right_call_do_not_undo_it(coached):
    coached.says("Ana", "8 x 4 = 32")
    coached.says("Ana", "I am the best", amends=Equation(8, "*", 4, 32))
    assert (coached.verdicts, coached.questions) == ([("Ana", "right")], [])


def test_an_amendment_is_never_the_next_childs_call(coached):
    coached.says("Ana", "8 x 4 = 32")
    coached.lifts("Ana")
    coached.rolls("Ben", 3, 3)
    coached.array = False
    coached.says("Ana", "8 x 4 = 36", amends=Equation(8, "*", 4, 32))
    assert coached.verdicts == [("Ana", "right")]


@pytest.mark.parametrize(
    ("mode", "faces", "early", "later"),
    [
        ("coach", (5, 6), ["right"], []),
        ("strict", (5, 6), ["right"], []),
        ("coach", (5, 7), [], ["hint"]),
        ("classic", (5, 6), ["heard"], []),
        ("classic", (5, 7), ["heard"], []),
    ],
)
def test_an_answer_that_can_grow_has_its_lamp_at_once_unless_red(seated, mode, faces, early, later):
    table = seated(f"mode {mode}")
    table.rolls("Ana", *faces)
    table.signals.clear()
    table.says("Ana", f"{faces[0]} x {faces[1]} = 30", early=True)
    assert (table.cues, table.verdicts) == (early, [])
    table.give(replace(table.evidence[-1], early=False))
    table.wait(0)
    assert (table.cues, len(table.verdicts)) == (early + later, 1)


def test_a_shout_told_early_has_its_buzzer_at_once_and_only_once(seated):
    table = seated("mode classic")
    table.rolls("Ana", 5, 6)
    table.says("Ana", "5 x 6 = 31")
    table.signals.clear()
    table.says("Ben", "challenge", early=True)
    assert table.cues == ["challenge"]
    table.give(replace(table.evidence[-1], early=False))
    table.wait(0)
    assert table.cues.count("challenge") == 1
    assert table.referee.umpire.game.challenge


def test_a_true_sum_of_another_kind_is_no_miss(seated):
    table = seated("mode coach", "pairs 1", players=2)
    table.rolls("Ana", 12, 4)
    table.says("Ana", "twelve divided by four is three")
    assert (table.verdicts, misses(table)) == ([("Ana", "wrong")], [])


def test_a_child_who_does_not_know_is_given_a_hint(coached):
    coached.says("Ana", "I don't know")
    assert coached.signals[-1].text == "Ana, 3 times 8 is 24. Add one more 8."
    assert (coached.questions, misses(coached)) == ([], [])


@pytest.mark.parametrize(("array", "out"), [(True, [("Cy", "caught")]), (False, [])])
def test_me_names_its_speaker_where_an_array_can_tell(seated, array, out):
    table = seated(array=array)
    table.says("Ana", "referee caught")
    table.wait(1)
    table.says("Cy", "me", seconds=0.4)
    table.wait(6)
    assert table.out == out

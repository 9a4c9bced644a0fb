"""A challenge puts someone out only on words that are beyond doubt."""

from dataclasses import replace

import pytest

from speech.hearings import Equation, Hearing
from tableref.station import typed

WRONG, RIGHT = "8 x 4 = 36", "8 x 4 = 32"
CONFIRM = "Ana, was your last call 8 times 4 is 36?"


def called(table, words=WRONG, **how):
    table.rolls("Ana", 8, 4)
    table.says("Ana", words, **how)
    return table


@pytest.mark.parametrize(
    ("call", "equations", "out"),
    [
        (WRONG, (WRONG, RIGHT), ("Ana", "wrong call")),
        (WRONG, (RIGHT,), ("Ana", "wrong call")),
        (WRONG, ("mumble", RIGHT), ("Ana", "wrong call")),
        (RIGHT, (RIGHT, WRONG), ("Di", "wrong challenge")),
    ],
)
def test_a_plain_challenge_needs_no_question(table, call, equations, out):
    called(table, call).challenges("Di", *equations)
    assert (table.out, table.questions) == ([out], [])


def test_the_buzzer_does_not_wait_for_the_camera(table):
    called(table).says("Di", "challenge")
    late = type(table)()
    for evidence in table.evidence:
        late.give(evidence)
    assert "challenge" in [signal.cue for signal in late.referee.collect()]


def test_the_challengers_repeat_bears_out_an_unsure_call(table):
    called(table, sure=False).challenges("Di", WRONG, RIGHT)
    assert (table.out, table.questions) == ([("Ana", "wrong call")], [])


def test_talk_from_across_the_table_is_no_missed_correction(table):
    called(table).says("Cy", "mumble")
    table.challenges("Di", WRONG, RIGHT)
    assert (table.out, table.questions) == ([("Ana", "wrong call")], [])


def test_a_wrong_call_that_was_misheard_as_right_does_not_cost_the_challenger(table):
    called(table, RIGHT).challenges("Di", RIGHT)
    table.says("Di", RIGHT)
    table.wait(60)
    assert table.out == []


def test_a_misread_die_gives_way_to_what_caller_and_challenger_both_name(table):
    table.rolls("Ana", 3, 4)
    table.says("Ana", WRONG)
    table.challenges("Di", WRONG, RIGHT)
    assert table.out == [("Ana", "wrong call")]


def test_a_true_equation_about_other_dice_can_be_challenged(table):
    called(table, "8 x 5 = 40").challenges("Di", "8 x 5 = 40", RIGHT)
    assert table.out == [("Ana", "wrong call")]


def test_one_microphone_need_not_know_who_was_right_to_challenge_while_all_are_in(seated):
    table = called(seated(array=False))
    table.challenges("Di", WRONG, RIGHT)
    assert (table.questions, table.out) == ([], [("Ana", "wrong call")])
    assert typed.play(typed.transcript(table.referee.umpire)).result()["out"] == table.result["out"]


def test_a_call_that_is_said_over_again_as_the_shout_comes_is_still_the_last_word(table):
    start = called(table).now + 0.3
    table.give(Hearing(Equation(8, "*", 4, 36), True, start, start + 1.5, start + 1.5, 0))
    table.wait(0.8)
    table.challenges("Di", WRONG, RIGHT)
    assert (table.questions, table.out) == ([], [("Ana", "wrong call")])


def test_one_microphone_does_not_ask_about_a_throw_if_a_voice_may_have_hidden_the_shout(seated):
    table = seated(array=False)
    table.rolls("Cy", 2, 3)
    called(table).lifts("Ana")
    table.says("Cy", "2 x 3 = 6")
    table.wait(1.5)
    table.challenges("Di", WRONG, RIGHT)
    assert (table.questions, table.out) == ([], [("Ana", "wrong call")])


def test_when_players_carry_on_through_a_challenge_the_referee_follows(table):
    called(table).says("Di", "challenge")
    table.lifts("Ana")
    table.wait(3)
    table.turn("Ben", 2, 2)
    table.rolls("Di", 3, 3)
    table.rolls("Cy", 4, 4)
    table.wait(1)
    assert (table.referee.umpire.game.challenge, table.out) == (None, [])
    assert sorted(table.result["holders"]) == ["Cy", "Di"]


def test_other_holders_calls_are_not_taken_for_a_wrong_challenge(seated):
    table = called(seated(array=False), RIGHT)
    table.challenges("Di", RIGHT, "3 x 5 = 13")
    table.says("Di", "Di")
    table.wait(60)
    assert table.out == []


def test_a_challenger_who_repeats_a_mended_slip_has_not_offered_it_as_the_answer(table):
    called(table).says("Ana", RIGHT)
    table.challenges("Di", RIGHT, WRONG)
    table.wait(60)
    assert table.out == []


def test_a_challenger_is_not_out_for_a_face_that_our_eyes_and_ears_both_mistook(table):
    table.rolls("Ana", 8, (1, None))
    table.says("Ana", "8 x 1 = 36", sure=False)
    table.challenges("Di", WRONG, RIGHT)
    table.says("Di", "yes")
    assert ("Di", "wrong challenge") not in table.out


def test_nobody_is_out_for_a_corrected_call_that_may_be_anothers(seated):
    table = seated(array=False)
    table.rolls("Ana", 8, 4, side=False)
    for words in (WRONG, "mumble", "8 x 4 = 30"):
        table.says("Ana", words)
    table.challenges("Di", WRONG, RIGHT)
    table.says("Ana", "no")
    assert (table.questions[0], table.out) == (CONFIRM, [])


def test_one_microphone_asks_whose_call_it_was_while_another_roll_is_unread(seated):
    table = seated(array=False)
    table.rolls("Cy", (10, None), 4)
    called(table).challenges("Di", WRONG, RIGHT)
    assert (table.questions, table.out) == ([CONFIRM], [])


def test_one_microphone_asks_about_a_call_that_began_when_the_dice_had_gone(seated):
    table = seated(array=False)
    table.rolls("Ana", 8, 4)
    table.says("Ana", "mumble")
    table.lifts("Ana")
    table.says("Cy", WRONG, seconds=0.8)
    table.challenges("Di", WRONG, RIGHT)
    table.says("Ben", "no")
    assert (table.questions[-1], table.out) == (CONFIRM, [])


def test_operands_that_fit_two_unsure_rolls_settle_neither(seated):
    table = seated(array=False)
    table.rolls("Ana", (8, None), 4)
    table.rolls("Cy", 4, (4, 8))
    table.says("Cy", RIGHT)
    assert [pair.roll.sure for pair in table.referee.umpire.game.pairs] == [False, False]


def test_a_true_correction_about_other_numbers_never_puts_the_challenger_out(table):
    table.rolls("Ana", 11, (9, 8))
    table.says("Ana", "11 x 8 = 98")
    table.says("Di", "challenge", seconds=0.6)
    table.says("Di", "11 x 9 = 98", sure=False)
    for words in ("11 x 9 = 99", "", "yes"):
        table.says("Di", words)
    table.wait(60)
    assert table.out == []


def test_a_challenger_may_get_their_own_call_out_first(table):
    table.rolls("Cy", 2, 3)
    called(table).challenges("Cy", "2 x 3 = 6")
    for words in (WRONG, RIGHT):
        table.says("Cy", words)
    table.wait(2)
    assert table.out == [("Ana", "wrong call")]


def test_a_doubtful_slip_is_put_to_its_caller_even_if_it_names_their_dice(seated):
    table = called(seated(array=False), sure=False)
    table.says("Ana", RIGHT)
    table.challenges("Di", WRONG, RIGHT)
    table.says("Ana", "no")
    assert (table.questions[0], table.out) == (CONFIRM, [])


def test_a_neighbours_call_just_after_the_shout_is_not_the_challengers(table):
    table.referee.umpire.seating = replace(table.referee.umpire.seating, voices=(0, 90, 240, 270))
    table.rolls("Cy", 1, 3)
    called(table).says("Di", "challenge", seconds=0.6)
    start = table.now + 0.1
    table.give(Hearing(Equation(1, "*", 3, 3), True, start, start + 1, start + 1, 240))
    table.wait(3)
    for words in (WRONG, RIGHT):
        table.says("Di", words)
    table.wait(2)
    assert (table.questions, table.out) == ([], [("Ana", "wrong call")])

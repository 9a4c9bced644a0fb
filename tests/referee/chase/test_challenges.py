"""A challenge puts someone out only on words that are beyond doubt."""

from dataclasses import replace

import pytest

from speech.hearings import Challenge, Equation, Hearing
from tableref.station import typed

WRONG, RIGHT = "8 x 4 = 36", "8 x 4 = 32"
CONFIRM = "Ana, was your last call 8 times 4 is 36?"
STILL_IN = "Is the challenger still in the game?"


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


@pytest.mark.parametrize(
    ("answer", "out"), [("yes", [("Ana", "wrong call")]), ("no", []), ("", [])]
)
@pytest.mark.parametrize("missed", ["the call", "a correction"])
def test_the_caller_is_asked_about_what_may_have_been_missed(table, missed, answer, out):
    called(table, "mumble" if missed == "the call" else WRONG)
    if missed == "a correction":
        table.says("Ana", "mumble")
    table.challenges("Di", WRONG, RIGHT)
    assert (table.questions, table.out) == ([CONFIRM], [])
    table.says("Ana", answer)
    table.wait(60)
    assert (table.out, table.referee.umpire.game.challenge) == (out, None)


def test_talk_from_across_the_table_is_no_missed_correction(table):
    called(table).says("Cy", "mumble")
    table.challenges("Di", WRONG, RIGHT)
    assert (table.out, table.questions) == ([("Ana", "wrong call")], [])


@pytest.mark.parametrize("first", ["8 x 4 = 30", "mumble"])
@pytest.mark.parametrize(("answer", "out"), [("yes", [("Ana", "wrong call")]), ("no", [])])
def test_an_unsure_correction_is_asked_for_again_and_confirmed(table, first, answer, out):
    called(table).challenges("Di", WRONG)
    table.says("Di", first, sure=False)
    table.wait(2)
    assert (table.out, table.questions) == ([], ["Di, say the right one again?"])
    table.says("Di", RIGHT)
    assert (table.out, table.questions[-1]) == ([], "Di, did you say 8 times 4 is 32?")
    table.says("Di", answer)
    assert table.out == out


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


def with_flo_out(seated):
    table = seated(players=6, array=False)
    table.says("Ana", "referee caught Flo")
    table.wait(5)
    return called(table)


def test_one_microphone_need_not_know_who_was_right_to_challenge_while_all_are_in(seated):
    table = called(seated(array=False))
    table.challenges("Di", WRONG, RIGHT)
    assert (table.questions, table.out) == ([], [("Ana", "wrong call")])
    assert typed.play(typed.transcript(table.referee.umpire)).result()["out"] == table.result["out"]


def test_one_microphone_asks_who_was_wrong_to_challenge(seated):
    table = called(seated(array=False), RIGHT)
    table.challenges("Di", RIGHT, WRONG)
    table.says("Di", "Di", sure=False)
    assert (table.questions, table.out) == (["Who challenged?"], [])
    table.says("Di", "Di")
    assert table.out == [("Di", "wrong challenge")]


@pytest.mark.parametrize(("answer", "out"), [("Di", ["Ana"]), ("Ana", []), ("Flo", [])])
def test_one_microphone_asks_who_challenged_once_someone_is_out(seated, answer, out):
    table = with_flo_out(seated)
    table.challenges("Di", WRONG, RIGHT)
    table.says("Di", answer)
    assert (table.questions, [name for name, _ in table.out[1:]]) == (["Who challenged?"], out)


def test_an_unanswered_question_is_asked_twice_more_and_then_lapses(seated):
    table = with_flo_out(seated)
    table.challenges("Di", WRONG, RIGHT)
    table.wait(30)
    assert table.questions == ["Who challenged?", STILL_IN, STILL_IN]
    assert (table.out[1:], table.cues[-1]) == ([], "go")


@pytest.mark.parametrize(("answer", "out"), [("yes", ["Ana"]), ("no", []), ("Flo", [])])
def test_if_no_name_is_made_out_it_is_enough_that_a_right_challenger_is_in(seated, answer, out):
    table = with_flo_out(seated)
    table.challenges("Di", WRONG, RIGHT)
    table.says("Di", "yes")
    table.says("Di", "mumble")
    table.wait(2.5)
    assert (table.questions, table.out[1:]) == (["Who challenged?", STILL_IN], [])
    table.says("Di", answer)
    assert [name for name, _ in table.out[1:]] == out


def test_a_slow_challenge_is_seen_through_while_it_gets_somewhere(seated):
    table = seated(players=6, array=False)
    table.says("Ana", "referee caught Flo")
    table.wait(5)
    called(table, "mumble").challenges("Di", WRONG, RIGHT)
    for answer in ("yes", "Di"):
        table.wait(20)
        table.says("Di", answer, seconds=0.5)
    assert table.out[1:] == [("Ana", "wrong call")]


def test_a_correction_that_is_misheard_again_and_again_gives_way_to_the_next_reading(table):
    table.rolls("Ana", 10, 6)
    table.says("Ana", "10 x 6 = 54")
    table.says("Di", "challenge", seconds=0.6)
    table.says("Di", "10 x 6 = 54")
    for words in ("10 x 6 = 16", "no", "10 x 6 = 16"):
        assert table.out == []
        table.says("Di", words, rival="10 x 6 = 60" if "x" in words else None)
        table.wait(2)
    assert table.questions == ["Di, did you say 10 times 6 is 16?", "Di, say the right one again?"]
    assert table.out == [("Ana", "wrong call")]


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


@pytest.mark.parametrize(("answer", "out"), [("yes", "Ana"), ("no", "Ben")])
def test_a_shout_after_a_catchs_two_seconds_counts_only_as_a_repeat(table, answer, out):
    table.rolls("Cy", 2, 3)
    table.says("Cy", "2 x 3 = 6")
    table.lifts("Cy")
    table.turn("Di", 2, 2)
    table.wait(1)
    table.turn("Ana", 5, 5)
    table.wait(1)
    table.rolls("Ben", 3, 3)
    called(table).lifts("Ana")
    table.wait(1)
    table.says("Di", "mumble", seconds=0.6)
    table.wait(1.2)
    table.challenges("Di", WRONG, RIGHT)
    assert (table.questions, table.out) == (["Di, had you shouted once already?"], [])
    table.says("Di", answer)
    assert [name for name, _ in table.out] == [out]


@pytest.mark.parametrize(("sound", "out"), [(None, [("Di", "wrong challenge")]), ("mumble", [])])
def test_only_sure_silence_fails_a_challenge(table, sound, out):
    called(table).challenges("Di", WRONG)
    if sound:
        table.says("Di", sound)
    table.wait(60)
    assert table.out == out


def test_an_unsure_shout_sounds_no_buzzer_but_keeps_the_call_open(table):
    called(table).lifts("Ana")
    table.says("Di", "challenge", sure=False, seconds=0.5)
    table.rolls("Ben", 1, 2)
    assert "challenge" not in table.cues
    table.challenges("Di", WRONG, RIGHT)
    table.says("Ben", "no")
    assert table.out == [("Ana", "wrong call")]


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


@pytest.mark.parametrize(
    ("again", "out", "asked"),
    [(RIGHT, [("Ana", "wrong call")], 1), ("8 x 4 = 30", [], 2)],
)
def test_two_unsure_corrections_count_only_if_they_agree(table, again, out, asked):
    called(table).challenges("Di", WRONG)
    for words in (RIGHT, again):
        table.says("Di", words, sure=False)
        table.wait(2)
    assert (table.out, table.questions) == (out, ["Di, say the right one again?"] * asked)


def test_a_wrong_correction_of_a_wrong_call_is_put_to_the_challenger(table):
    called(table).challenges("Di", WRONG, "8 x 4 = 30")
    assert (table.out, table.questions) == ([], ["Di, did you say 8 times 4 is 30?"])
    table.says("Di", "yes")
    assert table.out == [("Di", "wrong challenge")]


@pytest.mark.parametrize(("answer", "out"), [("no", [("Ana", "wrong call")]), ("yes", [])])
def test_a_call_that_was_corrected_over_a_lost_shout_may_still_be_open(table, answer, out):
    called(table).says("Di", "mumble", seconds=0.6)
    table.says("Ana", RIGHT)
    table.challenges("Di", WRONG, RIGHT)
    table.says("Ana", answer)
    assert (table.questions, table.out) == (["Ana, had you corrected it before the shout?"], out)


def test_a_correction_given_alone_is_not_taken_for_a_repeat_of_the_callers_own(table):
    called(table, "mumble").says("Di", "mumble", seconds=0.6)
    table.says("Ana", RIGHT)
    table.challenges("Di", RIGHT)
    table.wait(60)
    assert (table.questions[0], table.out) == ("Di, what did Ana say?", [])


def test_a_challenge_of_a_call_that_was_corrected_in_time_costs_nobody(table):
    called(table).says("Ana", RIGHT)
    table.challenges("Di", WRONG, RIGHT)
    assert (table.questions, table.out, table.cues[-1]) == ([], [], "go")


def test_a_challenger_is_not_out_on_words_that_may_be_about_other_dice(table):
    table.rolls("Cy", 11, 10)
    table.says("Cy", "11 x 10 = 110")
    table.says("Di", "challenge", seconds=0.6)
    table.says("Di", "11 x 12 = 110", sure=False)
    table.says("Di", "11 x 9 = 99")
    table.wait(60)
    assert table.out == []


@pytest.mark.parametrize(("answer", "out"), [("no", [("Ana", "wrong call")]), ("yes", [])])
def test_a_challenge_may_be_too_late_if_the_pair_has_long_been_out_of_sight(table, answer, out):
    called(table).lifts("Ana")
    table.wait(3)
    table.challenges("Di", WRONG, RIGHT)
    table.says("Ben", answer)
    assert (table.questions, table.out) == (["Ben, had you rolled before the shout?"], out)


@pytest.mark.parametrize(("answers", "out"), [("yes no", 1), ("no yes", 1), ("yes yes", 0)])
def test_one_microphone_asks_both_callers_when_two_pairs_show_the_same_faces(seated, answers, out):
    table = seated(array=False)
    table.rolls("Ana", 8, 4)
    table.rolls("Cy", 4, 8)
    table.says("Cy", WRONG)
    table.challenges("Di", WRONG, RIGHT)
    for answer in answers.split():
        table.says("Di", answer)
    owners = [
        q.split(",")[0] for q, a in zip(table.questions, answers.split(), strict=True) if a == "yes"
    ]
    assert [name for name, _ in table.out] == owners[:out]


def test_a_new_roll_with_the_same_faces_does_not_open_an_old_call_again(table):
    table.turn("Ana", 8, 4, 36)
    table.rolls("Ben", 4, 8)
    table.give(Hearing(Challenge(), True, table.now - 0.2, table.now + 0.4, table.now + 0.4, 270))
    table.wait(0.5)
    for words in (WRONG, RIGHT, "", "yes"):
        table.says("Di", words)
    table.wait(60)
    assert (table.questions, table.out) == ([], [])


def test_other_holders_calls_are_not_taken_for_a_wrong_challenge(seated):
    table = called(seated(array=False), RIGHT)
    table.challenges("Di", RIGHT, "3 x 5 = 13")
    table.says("Di", "Di")
    table.wait(60)
    assert table.out == []


def test_one_microphone_gives_up_on_a_second_shout_after_the_next_roll(seated):
    table = called(seated(array=False))
    table.says("Di", "challenge", seconds=0.6)
    table.lifts("Ana")
    table.rolls("Ben", 1, 2)
    table.challenges("Cy", WRONG, RIGHT)
    assert table.out == []


@pytest.mark.parametrize(("array", "out"), [(True, [("Ana", "wrong call")]), (False, [])])
def test_one_microphone_gives_up_when_the_table_has_played_on(seated, array, out):
    table = seated(array=array)
    table.rolls("Cy", 2, 3)
    table.says("Cy", "2 x 3 = 6")
    called(table).lifts("Cy")
    table.says("Ben", "challenge", seconds=0.6)
    table.rolls("Di", 5, 5)
    table.lifts("Ana")
    table.rolls("Ben", 1, 2)
    for words in (WRONG, RIGHT, "", "yes"):
        table.says("Ben", words)
    assert table.out == out


def test_one_microphone_gives_up_if_the_first_words_are_lost_and_a_throw_has_followed(seated):
    table = called(seated(array=False))
    table.says("Ben", "challenge", seconds=0.6)
    table.lifts("Ana")
    table.rolls("Ben", 1, 2)
    table.says("Ben", "mumble")
    table.wait(2)
    for words in (WRONG, RIGHT):
        table.says("Cy", words)
    assert (table.questions, table.out) == (["Say that again?"], [])


def test_a_challenger_who_repeats_a_mended_slip_has_not_offered_it_as_the_answer(table):
    called(table).says("Ana", RIGHT)
    table.challenges("Di", RIGHT, WRONG)
    table.wait(60)
    assert table.out == []


def test_no_call_is_opened_again_if_two_closed_rolls_showed_its_faces(table):
    table.rolls("Cy", 4, 8)
    table.says("Cy", "4 x 8 = 30")
    called(table).lifts("Ana")
    table.lifts("Cy")
    table.says("Ben", "mumble", seconds=0.6)
    table.rolls("Di", 1, 2)
    table.rolls("Ben", 3, 5)
    table.challenges("Ben", RIGHT)
    for answer in ("no", "yes"):
        table.says("Ben", answer)
    assert (table.questions, table.out) == ([], [])


@pytest.mark.parametrize(("dropped", "out"), [(False, [("Ana", "wrong call")]), (True, [])])
def test_a_call_from_before_a_dropped_challenge_is_not_opened_again(table, dropped, out):
    called(table)
    if dropped:
        table.challenges("Di", "mumble")
        table.wait(60)
    table.lifts("Ana")
    table.says("Di", "mumble", seconds=0.6)
    table.rolls("Ben", 3, 5)
    table.challenges("Di", WRONG, RIGHT)
    for name, answer in (("Ben", "no"), ("Ana", "yes")):
        table.says(name, answer)
    assert table.out == out


def test_a_challenger_is_not_out_for_a_face_that_our_eyes_and_ears_both_mistook(table):
    table.rolls("Ana", 8, (1, None))
    table.says("Ana", "8 x 1 = 36", sure=False)
    table.challenges("Di", WRONG, RIGHT)
    table.says("Di", "yes")
    assert ("Di", "wrong challenge") not in table.out


@pytest.mark.parametrize(("gap", "out"), [(0, [("Ana", "wrong call")]), (2, [])])
def test_a_neighbours_late_shout_does_not_take_over_a_challenge(table, gap, out):
    table.referee.umpire.seating = replace(table.referee.umpire.seating, voices=(0, 90, 240, 270))
    called(table).says("Di", "challenge", seconds=0.6)
    table.wait(gap)
    table.bearing = lambda name: 240
    table.challenges("Cy", WRONG, RIGHT)
    assert table.out == out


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


@pytest.mark.parametrize(("repeat", "out"), [(WRONG, []), ("8 x 4 = 30", [("Ana", "wrong call")])])
def test_after_two_slips_it_matters_which_one_the_challenger_repeats(table, repeat, out):
    called(table).says("Ana", "8 x 4 = 30")
    table.challenges("Di", "mumble", RIGHT)
    assert (table.questions, table.out) == (["Di, what did Ana say?"], [])
    table.says("Di", repeat)
    table.wait(60)
    assert table.out == out


def test_one_microphone_asks_about_a_call_that_began_when_the_dice_had_gone(seated):
    table = seated(array=False)
    table.rolls("Ana", 8, 4)
    table.says("Ana", "mumble")
    table.lifts("Ana")
    table.says("Cy", WRONG, seconds=0.8)
    table.challenges("Di", WRONG, RIGHT)
    table.says("Ben", "no")
    assert (table.questions[-1], table.out) == (CONFIRM, [])


@pytest.mark.parametrize(("sure", "asked"), [(True, []), (False, [CONFIRM])])
def test_one_microphone_may_lose_a_correction_in_anothers_doubtful_call(seated, sure, asked):
    table = seated(array=False)
    table.rolls("Cy", 2, 11)
    called(table).says("Cy", "2 x 11 = 32", sure)
    table.challenges("Di", WRONG, RIGHT)
    assert table.questions == asked


@pytest.mark.parametrize(("seconds", "asked"), [(2, []), (5, [CONFIRM])])
def test_a_long_and_doubtful_call_may_hold_its_own_correction(seated, seconds, asked):
    table = called(seated(array=False), sure=False, seconds=seconds)
    table.challenges("Di", WRONG, RIGHT)
    assert table.questions == asked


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
    assert table.out == [("Ana", "wrong call")]


def test_one_microphone_turns_from_the_challengers_own_call_to_the_one_they_repeat(seated):
    table = seated(array=False)
    table.rolls("Cy", 2, 3)
    called(table).challenges("Cy", "2 x 3 = 6")
    assert table.questions == ["What did Cy say?"]
    for words in (WRONG, RIGHT):
        table.says("Cy", words)
    assert table.out == [("Ana", "wrong call")]


@pytest.mark.parametrize(("answer", "out"), [("Ana", []), ("Di", [("Ana", "wrong call")])])
def test_a_lone_correction_may_be_the_callers_who_challenged_another(seated, answer, out):
    table = seated(array=False)
    table.rolls("Cy", 2, 3)
    table.says("Cy", "2 x 3 = 7")
    called(table).challenges("Ana", RIGHT)
    table.says("Ana", answer)
    assert (table.questions, table.out) == (["Who challenged?"], out)


def test_a_name_is_needed_if_another_pair_has_just_shown_the_same_faces(seated):
    table = seated(array=False)
    table.turn("Cy", 4, 8, 30)
    table.rolls("Di", 1, 2)
    called(table).challenges("Ana", WRONG, RIGHT)
    table.says("Ana", "Ana")
    assert (table.questions, table.out) == (["Who challenged?"], [])


def test_a_repeat_does_not_show_whose_call_it_was_if_it_names_nobodys_dice(seated):
    table = seated(array=False)
    table.rolls("Ana", 2, 9)
    table.rolls("Cy", 8, 3)
    table.says("Cy", "2 x 4 = 7")
    table.challenges("Di", "2 x 4 = 7", "2 x 4 = 8")
    assert (table.questions, table.out) == (["Ana, was your last call 2 times 4 is 7?"], [])


@pytest.mark.parametrize(("after", "asked"), [(-0.1, 1), (0.1, 1), (0.6, 0)])
def test_a_throw_that_lands_with_the_shout_is_too_close_to_call(table, after, asked):
    called(table).lifts("Ana")
    end = table.now + 1 - after
    table.give(Hearing(Challenge(), True, end - 0.6, end, end, table.bearing("Di")))
    table.rolls("Ben", 1, 2)
    for words in (WRONG, RIGHT):
        table.says("Di", words)
    table.wait(2)
    assert table.questions == ["Ben, had you rolled before the shout?"] * asked
    assert len(table.out) == 1 - asked


def test_a_doubtful_slip_is_put_to_its_caller_even_if_it_names_their_dice(seated):
    table = called(seated(array=False), sure=False)
    table.says("Ana", RIGHT)
    table.challenges("Di", WRONG, RIGHT)
    table.says("Ana", "no")
    assert (table.questions[0], table.out) == (CONFIRM, [])


def test_a_wrong_challenge_that_is_heard_twice_over_is_ruled_on_despite_an_earlier_sound(table):
    table.rolls("Ana", 8, 4)
    table.says("Di", "mumble", seconds=0.5)
    table.says("Ana", RIGHT)
    table.challenges("Di", RIGHT, WRONG)
    assert (table.questions, table.out) == (["Di, say that again?"], [])
    for words in (RIGHT, WRONG):
        table.says("Di", words)
    assert table.out == [("Di", "wrong challenge")]


@pytest.mark.parametrize("rival", ["10 x 4 = 36", None])
def test_a_misheard_slip_is_not_held_against_the_player_whose_dice_it_resembles(seated, rival):
    table = seated(array=False)
    table.rolls("Cy", 8, 3)
    table.rolls("Ana", 10, 4)
    table.says("Ana", "10 x 3 = 36", sure=False, rival=rival)
    table.says("Di", "mumble", seconds=0.5)
    table.says("Cy", "8 x 3 = 32")
    table.challenges("Di", "10 x 4 = 36", "mumble")
    if not rival:
        assert table.questions == ["Ana, was your last call 10 times 4 is 36?"]
    for words in (*["yes", "no"] * (not rival), "10 x 4 = 40", "yes"):
        table.says("Di", words)
    assert table.out == [("Ana", "wrong call")]


def test_a_neighbours_call_just_after_the_shout_is_not_the_challengers(table):
    table.referee.umpire.seating = replace(table.referee.umpire.seating, voices=(0, 90, 240, 270))
    table.rolls("Cy", 1, 3)
    called(table).says("Di", "challenge", seconds=0.6)
    start = table.now + 0.1
    table.give(Hearing(Equation(1, "*", 3, 3), True, start, start + 1, start + 1, 240))
    table.wait(3)
    for words in (WRONG, RIGHT):
        table.says("Di", words)
    assert (table.questions, table.out) == ([], [("Ana", "wrong call")])


@pytest.mark.parametrize(("answer", "out"), [("no", [("Ana", "wrong call")]), ("yes", [])])
def test_one_microphone_allows_for_a_shout_that_a_correction_drowned(seated, answer, out):
    table = called(seated(array=False))
    table.says("Ana", RIGHT)
    table.challenges("Di", WRONG, RIGHT)
    table.says("Ana", answer)
    assert (table.questions, table.out) == (["Ana, had you corrected it before the shout?"], out)


def test_a_misheard_call_is_confirmed_if_two_pairs_show_the_faces_of_its_repeat(seated):
    table = seated(array=False)
    table.rolls("Ana", 8, 4)
    table.rolls("Cy", 4, 8)
    table.says("Cy", "8 x 5 = 36")
    table.challenges("Di", WRONG, RIGHT)
    assert (table.questions, table.out) == ([CONFIRM], [])

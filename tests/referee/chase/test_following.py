"""Rolls, calls, passes and catches, from evidence that is doubtful, late or missing."""

from random import Random

import pytest

from speech.hearings import Equation, Hearing, Unclear
from vision.sightings import Lifted


def catch_cy(table, **how_cy_rolls):
    table.rolls("Cy", 3, 3, **how_cy_rolls)
    table.turn("Ana", 8, 4)
    table.turn("Ben", 7, 6)


def test_a_pair_that_reaches_dice_that_plainly_lie_there_is_a_catch(table):
    catch_cy(table)
    table.wait(8)
    assert (table.out, table.questions) == ([("Cy", "caught")], [])


@pytest.mark.parametrize("doubt", [{"seen": False}, {"side": False}])
def test_a_catch_that_was_not_plainly_seen_is_left_to_the_table(table, doubt):
    catch_cy(table, **doubt)
    table.wait(20)
    assert table.out == []
    table.says("Ben", "referee caught Cy")
    table.wait(4)
    assert table.out == [("Cy", "caught")]


def test_when_it_is_close_the_player_is_safe(table):
    catch_cy(table)
    table.lifts("Cy")
    table.wait(20)
    assert table.out == []


def test_dice_that_were_picked_up_to_be_rolled_again_catch_nobody(table):
    catch_cy(table)
    table.rolls("Ben", 2, 2)
    table.wait(20)
    assert (table.out, table.result["holders"]) == ([], ["Ben", "Cy"])


def test_the_order_in_which_evidence_arrives_makes_no_difference(table, seated):
    catch_cy(table)
    table.wait(8)
    late = seated()
    for evidence in Random(0).sample(table.evidence, len(table.evidence)):
        late.give(evidence)
    late.wait(table.now)
    assert late.result == table.result


def test_the_holders_are_found_again_after_turns_that_were_missed(seated):
    table = seated(players=6)
    table.rolls("Cy", 5, 5)
    table.says("Cy", "5 x 5 = 25")
    table.rolls("Flo", 2, 9)
    assert (sorted(table.result["holders"]), table.out) == (["Cy", "Flo"], [])
    assert table.verdicts == [("Cy", "right")]


def test_the_faces_tell_whose_call_it_is_with_one_microphone(seated):
    table = seated(array=False)
    table.rolls("Ana", 8, 4)
    table.rolls("Cy", 7, 6)
    table.says("Cy", "6 x 7 = 41")
    table.says("Ana", "8 x 4 = 32")
    assert table.verdicts == [("Cy", "wrong"), ("Ana", "right")]


@pytest.mark.parametrize(("die", "verdict"), [((6, 9), "right"), ((6, None), "unsure")])
def test_the_operands_may_settle_which_of_two_likely_faces_a_die_shows(table, die, verdict):
    table.rolls("Ana", die, 4)
    table.says("Ana", "9 x 4 = 36")
    assert table.verdicts == [("Ana", verdict)]


@pytest.mark.parametrize("doubt", [{"sure": False}, {"rival": "8 x 4 = 32"}])
def test_a_doubtful_call_gets_a_question_and_no_buzzer(seated, doubt):
    table = seated("mode strict")
    table.rolls("Ana", 8, 4)
    table.says("Ana", "8 x 4 = 30", **doubt)
    assert (table.verdicts, table.cues) == ([("Ana", "unsure")], ["go", "question"])


def test_the_right_answer_never_decodes_the_spoken_one(seated):
    table = seated("mode strict")
    table.rolls("Ana", 8, 4)
    table.says("Ana", "8 x 4 = 30", sure=False, rival="8 x 4 = 32")
    assert table.result["calls"][0]["answer"] == 30


def test_a_classic_referee_keeps_a_poker_face(seated):
    right, wrong = seated(), seated()
    for table, answer in ((right, 32), (wrong, 36)):
        table.turn("Ana", 8, 4, answer)
        table.wait(10)
    assert [(s.at, s.cue, s.text) for s in right.signals] == [
        (s.at, s.cue, s.text) for s in wrong.signals
    ]
    assert right.cues == ["go", "heard"]


@pytest.mark.parametrize(("sound", "fouls"), [(None, 1), (Unclear(), 0), (Unclear(lost=True), 0)])
def test_a_foul_for_not_calling_needs_sure_silence(table, sound, fouls):
    table.rolls("Ana", 8, 4)
    if sound:
        table.give(Hearing(sound, False, table.now, table.now + 0.2, table.now + 0.2))
    table.lifts("Ana")
    table.wait(5)
    assert (table.cues.count("foul"), table.result["holders"][0]) == (fouls, ("Ben", "Ana")[fouls])


def test_the_first_right_call_wins_the_final(seated):
    table = seated(players=2)
    table.rolls("Ana", 8)
    table.rolls("Ben", 4)
    table.says("Ben", "8 x 4 = 32")
    table.wait(1)
    assert (table.result["winners"], table.questions) == (["Ben"], [])


@pytest.mark.parametrize(("answer", "winners"), [("Ana", ["Ana"]), ("seat two", ["Ben"]), ("", [])])
def test_one_microphone_asks_who_was_first(seated, answer, winners):
    table = seated(players=2, array=False)
    table.rolls("Ana", 8)
    table.rolls("Ben", 4)
    table.says("Ben", "8 x 4 = 32")
    table.wait(4)
    table.says("Ana", answer)
    table.wait(4)
    if table.questions[-1].startswith("Was it") and answer:
        table.says("Ana", "yes")
    table.wait(30)
    assert (table.questions[0], table.result["winners"]) == ("Who was first?", winners)


def test_the_final_goes_on_after_a_die_that_was_missed(seated):
    table = seated(players=2)
    table.rolls("Ana", 8, seen=False)
    table.rolls("Ben", 4)
    table.lifts("Ana")
    table.rolls("Ana", 5)
    table.lifts("Ben")
    table.rolls("Ben", 6)
    table.says("Ana", "5 x 6 = 30")
    table.wait(1)
    assert table.result["winners"] == ["Ana"]


def test_a_player_who_waits_for_a_verdict_is_asked_once_for_words_that_were_missed(seated):
    table = seated("mode coach", "pairs 1")
    table.rolls("Ana", 8, 4)
    for words in ("mumble", "mumble", "8 x 4 = 32", "mumble"):
        table.says("Ana", words)
    assert (table.questions, table.verdicts) == (["Ana, say that again?"], [("Ana", "right")])


def test_unsure_dice_that_no_hand_threw_move_no_pair(table):
    for _ in range(5):
        table.rolls("Ben", (3, None), (9, None), side=False)
    assert table.result["holders"] == ["Ana", "Cy"]


def test_the_table_has_its_two_seconds_from_when_it_hears_of_a_catch(table):
    catch_cy(table)
    start = table.now
    table.give(Hearing(Equation(3, "*", 3, 9), True, start, start + 1, start + 4, 180))
    table.wait(4.5)
    assert ("caught" in table.cues, table.out) == (True, [])
    table.wait(2)
    assert table.out == [("Cy", "caught")]


def test_a_call_for_a_missed_throw_does_not_hand_its_caller_another_pair_with_those_faces(seated):
    table = seated(players=6)
    table.turn("Ana", 2, 2)
    table.turn("Di", 3, 3)
    table.rolls("Ben", 6, 4, seen=False)
    table.rolls("Flo", 6, 4)
    table.says("Ben", "6 x 4 = 24")
    table.turn("Ana", 5, 2)
    table.wait(20)
    assert table.out == []


def test_a_catch_is_off_if_the_caught_player_throws_at_once(table):
    catch_cy(table)
    table.wait(0.8)
    assert "caught" in table.cues
    table.rolls("Cy", 5, 5)
    table.wait(20)
    assert table.out == []


def test_a_correction_made_while_passing_is_no_foul(table):
    table.rolls("Ana", 8, 4)
    table.says("Ana", "mumble")
    table.lifts("Ana")
    table.says("Ana", "8 x 4 = 32")
    assert "foul" not in table.cues


@pytest.mark.parametrize(("words", "out"), [("7 x 6 = 42", [("Cy", "caught")]), ("", [])])
def test_a_catch_is_announced_while_the_microphone_is_still_behind(table, words, out):
    table.rolls("Cy", 3, 3)
    table.turn("Ana", 8, 4)
    table.rolls("Ben", 7, 6)
    heard, referee = table.now, table.referee
    table.give(Lifted(heard + 2, table.evidence[-1].throw, table.bearing("Ben")))
    referee.advance(heard, seen=heard + 3.5)
    assert [signal.text for signal in referee.collect()] == ["Cy is caught!"]
    if words:
        table.says("Ben", words)
    table.wait(15)
    assert (table.out, "caught" in table.cues) == (out, False)
    assert any("Play on" in signal.text for signal in table.signals) == (not out)


def test_a_call_that_has_been_said_again_already_is_not_asked_for(seated):
    table = seated("mode strict")
    table.rolls("Ana", 8, 4)
    call, start = Equation(8, "*", 4, 32), table.now + 1
    table.give(Hearing(call, False, start, start + 1, start + 4, 0, probability=0.7))
    table.give(Hearing(call, True, start + 2, start + 3, start + 4, 0))
    table.wait(6)
    assert table.cues == ["go", "right"]


def test_dice_that_are_picked_up_while_the_referee_speaks_catch_nobody(table):
    table.rolls("Cy", 3, 3)
    table.turn("Ana", 8, 4)
    table.rolls("Ben", 7, 6)
    table.give(Hearing(Unclear(lost=True), False, table.now, table.now + 2, table.now + 2))
    table.wait(2)
    table.lifts("Ben")
    table.wait(20)
    assert table.out == []


@pytest.mark.parametrize(("array", "out"), [(True, [("Cy", "caught")]), (False, [])])
def test_a_neighbours_hand_over_the_dice_is_no_doubt_if_the_voice_was_placed(seated, array, out):
    table = seated(array=array)
    table.rolls("Cy", 3, 3)
    table.turn("Ana", 8, 4)
    table.rolls("Ben", 7, 6)
    throw = table.evidence[-1].throw
    table.says("Ben", "7 x 6 = 42")
    table.give(Lifted(table.now + 0.3, throw, table.bearing("Cy")))
    table.wait(10)
    assert table.out == out


@pytest.mark.parametrize(
    ("words", "how", "verdict"),
    [
        ("8 x 4 = 32", {}, "right"),
        ("8 x 4 = 32", {"rival": "8 x 5 = 32"}, "right"),
        ("8 x 4 = 32", {"rival": "8 x 4 = 30"}, "unsure"),
        ("8 x 4 = 32", {"chance": 0.75}, "unsure"),
        ("8 x 4 = 36", {}, "unsure"),
    ],
)
def test_the_faces_bear_out_a_call_that_was_nearly_sure(seated, words, how, verdict):
    table = seated("mode strict")
    table.rolls("Ana", 8, 4)
    table.says("Ana", words, sure=False, **{"chance": 0.85, **how})
    assert table.verdicts == [("Ana", verdict)]


@pytest.mark.parametrize("array", [True, False])
def test_a_catch_is_called_when_both_pairs_show_the_same_faces(seated, array):
    table = seated(array=array)
    table.turn("Ana", 2, 3)
    table.wait(1)
    table.rolls("Cy", 4, 8)
    table.turn("Ben", 8, 4)
    table.wait(15)
    assert table.out == [("Cy", "caught")]
    assert not array or table.verdicts[-1] == ("Ben", "right")

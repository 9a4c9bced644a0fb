"""What children ordinarily do, and never read that they should not."""

import pytest

from tableref.station import typed
from vision.sightings import Die, Settled

WRONG, RIGHT = "8 x 4 = 36", "8 x 4 = 32"


def called(table, words=WRONG, **how):
    table.rolls("Ana", 8, 4)
    table.says("Ana", words, **how)
    return table


def ben_reaches_cy(table):
    table.rolls("Cy", 3, 3)
    table.turn("Ana", 8, 4)
    table.turn("Ben", 7, 6)


def goes_round(table, names, laps):
    """Two pairs, half a table apart."""
    for step in range(laps * len(names)):
        for place in (step, step + len(names) // 2):
            table.turn(names[place % len(names)], 2 + place % 7, 3 + step % 5)


def said(table):
    return " ".join(signal.text for signal in table.signals)


@pytest.mark.parametrize("protest", ["not yet", None])
def test_dice_that_are_held_for_a_slow_neighbour_catch_nobody(table, protest):
    ben_reaches_cy(table)
    table.wait(0.8)
    if protest:
        table.says("Ben", protest, seconds=0.6)
        table.wait(8)
    table.says("Cy", "3 x 3 = 9")
    table.lifts("Cy")
    table.turn("Di", 2, 2)
    table.turn("Cy", 5, 5)
    table.wait(20)
    assert ("caught" in table.cues, table.out) == (True, [])


def test_dice_that_are_put_down_before_a_neighbour_who_still_has_theirs_are_a_catch(table):
    ben_reaches_cy(table)
    dice = tuple(Die(12, face, True, None, None, (0, 0), 50) for face in (2, 9))
    table.give(Settled(table.now, 99, dice, table.bearing("Ben"), table.bearing("Cy")))
    table.wait(6)
    assert (table.out, table.questions) == ([("Cy", "caught")], [])


def test_a_catch_that_is_called_off_is_not_named_again_while_the_dice_lie(table):
    ben_reaches_cy(table)
    dice = tuple(Die(12, face, True, None, None, (0, 0), 50) for face in (2, 9))
    table.give(Settled(table.now, 99, dice, table.bearing("Ben"), table.bearing("Cy")))
    for name in ("Ben", "Di", "Ana"):
        table.says(name, "not yet", seconds=0.6)
    table.wait(40)
    assert (table.cues.count("caught"), table.out) == (1, [])


@pytest.mark.parametrize("array", [True, False])
@pytest.mark.parametrize(
    "words", [("no it's thirty two",), (WRONG, "no it's thirty two"), (RIGHT, WRONG), (RIGHT,)]
)
def test_a_right_challenge_stands_in_any_form(seated, array, words):
    table = called(seated(array=array))
    table.challenges("Di", *words)
    assert (table.out, table.questions) == ([("Ana", "wrong call")], [])
    assert typed.play(typed.transcript(table.referee.umpire)).result()["out"] == table.result["out"]


@pytest.mark.parametrize("call", [WRONG, RIGHT])
def test_never_mind_costs_nobody(table, call):
    called(table, call).challenges("Di", "never mind")
    assert (table.out, table.questions, table.cues[-1]) == ([], [], "go")


@pytest.mark.parametrize("array", [True, False])
def test_a_misquote_and_a_yes_in_the_callers_name_do_not_put_her_out(seated, array):
    table = called(seated(array=array), RIGHT)
    table.challenges("Di", WRONG, RIGHT)
    for _ in range(3):
        table.says("Di", "yes")
        table.wait(4)
    table.wait(30)
    assert [name for name, _ in table.out] in ([], ["Di"])
    assert table.referee.umpire.game.challenge is None


def test_a_child_who_is_blamed_for_a_wrong_challenge_is_not_out(seated):
    table = called(seated(array=False), RIGHT)
    table.challenges("Di", RIGHT, WRONG)
    table.says("Di", "Ben")
    table.wait(60)
    assert (table.questions[0], table.out) == ("Who challenged?", [])


def test_leaning_toward_a_neighbour_does_not_put_the_neighbour_out(seated):
    table = called(seated(players=6), RIGHT)
    table.bearing = lambda name: 144  # Di sits at 180, and Cy at 120.
    table.challenges("Di", RIGHT, WRONG)
    assert (table.questions, table.out) == (["Who challenged?"], [])


@pytest.mark.parametrize("array", [True, False])
def test_a_blurted_slip_is_not_the_rollers(seated, array):
    table = seated(array=array)
    table.rolls("Ana", 8, 4)
    table.says("Cy", WRONG)
    table.says("Ana", RIGHT)
    table.lifts("Ana")
    assert ("Ana", "wrong") not in table.verdicts
    assert table.verdicts[-1] == ("Ana", "right")


def test_an_answer_that_lost_a_word_to_another_voice_is_not_wrong(seated):
    table = seated(array=False)
    table.rolls("Ana", 9, 11)
    table.says("Ana", "9 x 11 = 19")
    assert table.verdicts == [("Ana", "unsure")]


@pytest.mark.parametrize("words", ["Ben wins", "it was Ben"])
def test_one_microphone_takes_the_winner_from_what_the_table_says(seated, words):
    table = seated(players=2, array=False)
    table.rolls("Ana", 8)
    table.rolls("Ben", 4)
    table.says("Ben", RIGHT)
    table.says("Ana", words)
    table.wait(5)
    assert (table.questions, table.result["winners"]) == ([], ["Ben"])


def test_finalists_who_both_claim_the_win_roll_again(seated):
    table = seated(players=2, array=False)
    table.rolls("Ana", 8)
    table.rolls("Ben", 4)
    table.says("Ben", RIGHT)
    table.wait(4)
    for name in ("Ana", "Ben"):
        table.says(name, name, seconds=0.5)
    table.wait(40)
    assert (table.questions[0], table.result["winners"]) == ("Who was first?", [])
    assert "Roll again" in said(table)


def test_a_player_who_is_passed_over_is_asked_about_once_and_then_is_out(seated):
    table = seated(players=6)
    goes_round(table, ["Ana", "Ben", "Cy", "Di", "Flo"], laps=3)
    assert (table.questions, table.out) == (["Is Ed out?"], [("Ed", "table")])
    assert "Ed is out" in said(table)
    assert typed.play(typed.transcript(table.referee.umpire)).result()["out"] == table.result["out"]


def test_an_out_is_taken_back_if_the_player_goes_on_in_turn(seated):
    table = seated(players=6)
    table.says("Ana", "referee caught Ed")
    table.wait(5)
    assert table.out == [("Ed", "caught")]
    goes_round(table, table.names, laps=2)
    assert table.out == []
    assert "Ed is still in" in said(table)


def closes_up(table):
    """Ben is out, and the others spread evenly round the table, Cy nearly into his place."""
    table.says("Ana", "referee caught Ben")
    table.wait(5)
    places = {"Ana": 24, "Cy": 96, "Di": 168, "Ed": 240, "Flo": 312}
    table.bearing = places.__getitem__
    goes_round(table, list(places), laps=4)


def test_players_who_close_up_are_not_taken_for_each_other(seated):
    table = seated(players=6)
    closes_up(table)
    assert table.out == [("Ben", "caught")]
    assert table.verdicts[-10:].count(("Cy", "right")) == 2


def test_the_next_game_starts_from_the_places_of_the_full_table(seated):
    table = seated(players=6)
    closes_up(table)
    assert table.referee.umpire.seating.hands[2] == pytest.approx(96, abs=5)
    table.taps("referee new game")
    table.taps("yes")
    assert table.out == []
    assert table.referee.umpire.seating.hands == pytest.approx(range(0, 360, 60), abs=5)


def test_two_players_who_throw_one_die_each_are_in_the_final(table):
    table.rolls("Ben", 8)
    table.rolls("Di", 4)
    table.says("Di", RIGHT)
    table.wait(3)
    assert (sorted(table.out), table.result["winners"]) == (
        [("Ana", "table"), ("Cy", "table")],
        ["Di"],
    )
    assert "Ana is out" in said(table)


def test_one_child_who_answers_the_roll_call_for_all_moves_nobodys_seat(seated):
    table = seated(roll_call=True)
    for _ in table.names:
        table.turn("Ben", 1, 2)
    seating = table.referee.umpire.seating
    assert seating.hands == seating.voices == (0, 90, 180, 270)

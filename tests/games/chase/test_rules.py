"""The rules of Math Dice Chase, through typed games."""

import pytest

from tableref.cli.results import result
from tableref.station import typed

NAMES = ("Ana", "Ben", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Ida", "Jo", "Kit", "Lu")
WRONG = "Ana rolls 8 4; Ana says 8 x 4 = 36; "
RIGHT = "Ana rolls 8 4; Ana says 8 x 4 = 32; "
# Ana's pair goes through Ben and reaches Cy, who is still thinking, at 6 seconds.
TO_BEN = "Cy rolls 3 3; " + RIGHT + "Ana passes; Ben rolls 7 6; "
CATCH = TO_BEN + "Ben says 7 x 6 = 42; Ben passes; "
WRONG_CATCH = TO_BEN + "Ben says 7 x 6 = 41; Ben passes; "
FINAL = "0 Ana rolls 8; 0 Ben rolls 4; "


def play(lines, players=4):
    text = "\n".join(["game chase", f"players {' '.join(NAMES[:players])}", *lines.split(";")])
    return result(typed.play(text))


def outs(game):
    return [(out["player"], out["why"]) for out in game["out"]]


def verdicts(game):
    return [call["verdict"] for call in game["calls"]]


def said(game):
    return " ".join(line["text"] for line in game["said"])


@pytest.mark.parametrize(
    ("players", "holders"),
    [
        (1, "Ana"),
        (2, ""),
        (3, "Ana Ben"),
        (4, "Ana Cy"),
        (5, "Ana Cy"),
        (6, "Ana Di"),
        (7, "Ana Cy Ed"),
        (9, "Ana Di Gus"),
        (10, "Ana Cy Flo Hal"),
        (12, "Ana Di Gus Jo"),
    ],
)
def test_the_pairs_start_evenly_spread(players, holders):
    assert play("", players)["holders"] == holders.split()


def test_of_three_players_the_front_holder_is_told_to_go_first():
    assert "Ben, go! Ana, count to two" in said(play("", 3))


@pytest.mark.parametrize(
    ("level", "call", "verdict"),
    [
        ("", "eight times four equals thirty-two", "right"),
        ("", "four eights are thirty two", "right"),
        ("", "8 x 4 = 36", "wrong"),
        ("", "8 x 5 = 40", "wrong"),
        ("", "8 + 4 = 12", "wrong"),
        ("operation Ana +", "4 + 8 = 12", "right"),
        ("operation Ben +", "4 + 8 = 12", "wrong"),
        ("operation Ana x; operation +", "4 x 8 = 32", "right"),
        ("operation -", "8 - 4 = 4", "right"),
        ("operation -", "4 - 8 = -4", "right"),
        ("operation -", "4 - 8 = 4", "wrong"),
        ("table 7", "7 x 8 = 56", "right"),
        ("table Ana 7", "4 x 7 = 28", "right"),
        ("table 7", "8 x 4 = 32", "wrong"),
        ("table 2 5 10", "10 x 4 = 40", "right"),
        ("table 2 5 10", "2 x 5 = 10", "wrong"),
        ("short_answers Ana", "32", "right"),
        ("short_answers", "thirty-six", "wrong"),
        ("short_answers; table 7", "28", "right"),
    ],
)
def test_a_call_is_judged_at_its_players_level(level, call, verdict):
    assert verdicts(play(f"{level}; Ana rolls 8 4; Ana says {call}")) == [verdict]


def test_a_bare_answer_is_no_call_and_gets_a_reminder():
    game = play("Ana rolls 8 4; Ana says 32")
    assert game["calls"] == []
    assert "whole equation" in said(game)


def test_a_wrong_call_that_nobody_challenges_passes():
    game = play(WRONG + "Ana passes")
    assert (game["holders"], game["out"]) == (["Ben", "Cy"], [])


def test_the_classic_referee_sounds_the_same_after_right_and_wrong_calls():
    assert play(WRONG + "Ana passes")["said"] == play(RIGHT + "Ana passes")["said"]


def test_a_call_goes_to_the_passed_pair_only_if_it_names_those_faces():
    again = "Cy rolls 3 3; Cy says 3 x 3 = 9; Cy passes; Di rolls 5 5; Di says 5 x 5 = 25; "
    game = play(
        f"{WRONG} Ana passes; {again} Di passes; Ana rolls 2 3; "
        "Ana says 8 x 4 = 32; Ana says 2 x 4 = 8"
    )
    assert [(call["dice"], call["verdict"]) for call in game["calls"][-2:]] == [
        ([8, 4], "right"),
        ([2, 3], "wrong"),
    ]


@pytest.mark.parametrize("foul", ["Ana passes", "Ana touches", "Ana rolls 2 3"])
def test_a_foul_wipes_the_roll_and_puts_nobody_out(foul):
    game = play(f"Ana rolls 8 4; {foul}; Ana says 8 x 4 = 32; Ana says 2 x 3 = 6")
    assert (game["calls"], game["out"], game["holders"]) == ([], [], ["Ana", "Cy"])
    assert "Roll again" in said(game)


def test_rolling_again_after_ones_call_starts_the_turn_anew():
    game = play(WRONG + "Ana rolls 2 3; Ana says 2 x 3 = 6; Ana passes")
    assert (verdicts(game), game["holders"]) == (["wrong", "right"], ["Ben", "Cy"])


def test_a_catch_is_final_after_two_seconds_and_the_pairs_are_spread_again():
    game = play(CATCH)
    assert game["out"] == [{"at": 8, "player": "Cy", "why": "caught"}]
    assert game["holders"] == ["Di", "Ana"]


@pytest.mark.parametrize("order", ["6 Ben passes; 6 Cy passes", "6 Cy passes; 6 Ben passes"])
def test_a_pass_at_the_same_time_saves_the_player(order):
    game = play(f"{TO_BEN} 5 Ben says 7 x 6 = 42; 5 Cy says 3 x 3 = 9; {order}")
    assert (game["out"], game["holders"]) == ([], ["Cy", "Di"])


def test_only_a_challenge_counts_while_a_catch_is_pending():
    game = play(CATCH + "6.5 Cy says 3 x 3 = 9; 7 Cy passes")
    assert (outs(game), len(game["calls"])) == ([("Cy", "caught")], 2)


@pytest.mark.parametrize(
    ("lines", "out"),
    [
        (WRONG + "Di says challenge; Di says 8 x 4 = 36; Di says 8 x 4 = 32", "Ana"),
        (WRONG + "Di says challenge; Di says 4 x 8 = 36; Di says 4 x 8 = 32", "Ana"),
        (WRONG + "Di says challenge; Di says 8 x 4 = 32", "Ana"),
        (WRONG + "Ana passes; Cy rolls 1 2; Di says challenge; Di says 8 x 4 = 32", "Ana"),
        (RIGHT + "Ana says 8 x 4 = 36; Di says challenge; Di says 8 x 4 = 32", "Ana"),
        (WRONG + "Di says challenge; Cy says challenge; Di says 8 x 4 = 32", "Ana"),
        ("short_answers Ana; Ana rolls 8 4; Ana says 36; Di says challenge; "
         "Di says 36; Di says 32", "Ana"),
        ("operation Ana +; Ana rolls 8 4; Ana says 8 + 4 = 11; Di says challenge; "
         "Di says 8 + 4 = 12", "Ana"),
        (WRONG + "Di says challenge; Di says 8 x 4 = 36; Di says 8 x 4 = 33", "Di"),
        (RIGHT + "Di says challenge; Di says 8 x 4 = 32; Di says 8 x 4 = 36", "Di"),
        (WRONG + "Di says challenge; Di says 8 x 4 = 36", "Di"),
        (WRONG + "Di says challenge", None),
        (WRONG + "Ana passes; Ben rolls 1 2; Di says challenge; Di says 8 x 4 = 36", None),
        (WRONG + "Ana says 8 x 4 = 32; Di says challenge; Di says 8 x 4 = 36", None),
        (WRONG + "Ana passes; Ana says 8 x 4 = 32; Di says challenge; Di says 8 x 4 = 36", None),
        (WRONG + "Ana says challenge; Ana says 8 x 4 = 36; Ana says 8 x 4 = 32", None),
    ],
)  # fmt: skip
def test_who_loses_a_challenge(lines, out):
    why = "wrong call" if out == "Ana" else "wrong challenge"
    assert outs(play(lines)) == ([(out, why)] if out else [])


def test_a_silent_challenger_is_asked_after_eight_seconds_and_dropped_after_sixteen():
    assert [line["at"] for line in play(WRONG + "Di says challenge")["said"]] == [0, 2, 10, 18]


def test_a_shout_from_a_player_who_is_out_stops_nothing():
    game = play(CATCH + "9 Ana rolls 1 2; Cy says challenge; Ana says 1 x 2 = 2; Ana passes")
    assert (outs(game), game["holders"]) == ([("Cy", "caught")], ["Di", "Ben"])


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (WRONG_CATCH + "8 Cy says challenge; Cy says 7 x 6 = 42", [("Ben", "wrong call")]),
        (WRONG_CATCH + "8.01 Cy says challenge; Cy says 7 x 6 = 42", [("Cy", "caught")]),
        (CATCH + "Di says challenge; Di says 7 x 6 = 43",
         [("Di", "wrong challenge"), ("Cy", "caught")]),
        (CATCH + "Cy says challenge; Cy says 7 x 6 = 43", [("Cy", "wrong challenge")]),
        (CATCH + "Di says challenge; Di says 1 x 1 = 2", [("Cy", "caught")]),
    ],
)  # fmt: skip
def test_a_challenge_during_a_catch(lines, expected):
    assert outs(play(lines)) == expected


def test_a_lone_survivor_wins():
    game = play(RIGHT + "Ana passes; Cy says challenge; Cy says 8 x 4 = 33", players=3)
    assert (outs(game), game["winners"]) == (
        [("Cy", "wrong challenge"), ("Ben", "caught")],
        ["Ana"],
    )


def test_only_the_last_life_puts_a_player_out():
    game = play("lives 2; " + CATCH)
    assert (game["out"], game["holders"]) == ([], ["Di", "Ben"])
    again = "9 Ben rolls 1 1; Ben says 1 x 1 = 1; Cy says challenge; Cy says 1 x 1 = 2"
    assert outs(play(f"lives 2; {CATCH} {again}")) == [("Cy", "wrong challenge")]


@pytest.mark.parametrize(
    ("lines", "winners"),
    [
        (FINAL + "Ben says 8 x 4 = 32", ["Ben"]),
        (FINAL + "Ana says 8 x 4 = 36; Ana says 8 x 4 = 32", ["Ana"]),
        (FINAL + "2.1 Ana says 8 x 4 = 32; 2.4 Ben says 4 x 8 = 32", []),
        (FINAL + "2.1 Ana says 8 x 4 = 32; 2.41 Ben says 4 x 8 = 32", ["Ana"]),
        (FINAL + "2.1 Ana says 8 x 4 = 32; 2.2 Ben says 4 x 8 = 33", ["Ana"]),
        ("Ana rolls 8; Ana says 8 x 4 = 32; Ben rolls 4", []),
        (FINAL + "Ben rolls 5; Ben says 8 x 5 = 40", []),
        (
            "operation Ben +; lives 3; " + FINAL + "Ana says 8 + 4 = 12; Ben says 8 + 4 = 12",
            ["Ben"],
        ),
    ],
)
def test_the_final(lines, winners):
    game = play(lines, players=2)
    assert (game["winners"], game["out"], game["holders"]) == (winners, [], [])


def test_in_strict_mode_only_a_right_call_may_be_passed_and_nobody_challenges():
    game = play(f"mode strict; {WRONG} Di says challenge; Di says 8 x 4 = 32; Ana passes")
    assert (game["out"], game["holders"]) == ([], ["Ana", "Cy"])
    assert play(f"mode strict; {WRONG} Ana says 8 x 4 = 32; Ana passes")["holders"] == ["Ben", "Cy"]


def test_a_coach_hints_and_then_gives_the_answer():
    hint, answer = play(f"mode coach; {WRONG} Ana says 8 x 4 = 35")["said"][1:]
    assert "32" not in hint["text"]
    assert "32" in answer["text"]


def test_with_a_coach_a_catch_only_spreads_the_pairs():
    game = play("mode coach; " + CATCH)
    assert (game["out"], game["holders"]) == ([], ["Di", "Ben"])


def test_a_goal_counts_one_right_call_a_roll_and_then_ends_the_game():
    game = play(f"goal 2; {RIGHT} Ana says 4 x 8 = 32; {RIGHT} {RIGHT}", players=1)
    assert (len(game["calls"]), game["winners"]) == (3, [])
    assert "reached the goal" in said(game)


def test_minutes_end_a_game_and_a_call_on_the_deadline_is_in_time():
    game = play("mode coach; minutes 1; Ana rolls 8 4; 60 Ana says 8 x 4 = 32; Ana passes", 2)
    assert (verdicts(game), game["holders"]) == (["right"], ["Ana"])


def test_undo_goes_back_to_just_before_the_shout():
    game = play(WRONG + "Ana passes; Cy says challenge; Cy says 8 x 4 = 32; undo")
    assert (game["out"], game["holders"], verdicts(game)) == ([], ["Ben", "Cy"], ["wrong"])


def test_undo_cancels_a_pending_catch_and_can_be_repeated():
    assert play(CATCH + "undo")["holders"] == ["Ben", "Cy"]
    second = "9 Di rolls 1 1; Di says 1 x 1 = 1; Di passes; 20 undo"
    assert outs(play(CATCH + second)) == [("Cy", "caught")]
    assert play(f"{CATCH} {second}; undo")["out"] == []


def test_a_catch_that_undo_brings_back_gets_two_new_seconds():
    game = play(WRONG_CATCH + "Cy says challenge; Cy says 7 x 6 = 42; 30 undo")
    assert game["out"] == [{"at": 32, "player": "Cy", "why": "caught"}]


def test_undo_of_a_tie_takes_back_both_calls():
    game = play(FINAL + "2 Ana says 8 x 4 = 32; 2 Ben says 8 x 4 = 32; undo", players=2)
    assert game["calls"] == []


def test_the_table_can_turn_a_challenge_round():
    game = play(WRONG + "Di says challenge; Di says 8 x 4 = 32; overrule")
    assert outs(game) == [("Di", "wrong challenge")]


def test_a_pause_stops_the_clocks():
    assert play(CATCH + "7 pause; 100 go on")["out"][0]["at"] == 101


def test_why_tells_the_faces_the_words_and_the_rule():
    game = play(WRONG + "Di says challenge; Di says 8 x 4 = 32; Ana says referee why")
    answer = game["said"][-1]["text"]
    assert all(part in answer for part in ("8 and 4", "8 times 4 is 36", "challenge wins only"))


def test_missed_facts_are_gone_over_without_names():
    game = play(FINAL + "Ana says 8 x 4 = 36; Ben says 8 x 4 = 32", players=2)
    assert game["said"][-1]["text"] == "Ben wins! To practise: 8 times 4 is 32."


TWO_OPEN = "Cy rolls 3 3; Cy says 3 x 3 = 9; " + RIGHT + "Di says challenge; Di says no it's 30; "


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (WRONG + "Di says challenge; Di says no, it's thirty-two", [("Ana", "wrong call")]),
        (WRONG + "Di says challenge; Di says 36; Di says 32", [("Ana", "wrong call")]),
        (WRONG + "Di says challenge; Di says 8 x 4 = 36; Di says 32", [("Ana", "wrong call")]),
        (WRONG + "Di says challenge; Di says 8 x 4 = 32", [("Ana", "wrong call")]),
        (WRONG + "Di says challenge; Di says 30", [("Di", "wrong challenge")]),
        (RIGHT + "Di says challenge; Di says 30", [("Di", "wrong challenge")]),
        (WRONG + "Di says challenge; Di says 8 x 4 = 36; Di says never mind", []),
        (RIGHT + "Di says challenge; Di says never mind", []),
        (TWO_OPEN + "Di says Ana", [("Di", "wrong challenge")]),
        (TWO_OPEN + "Di says Ben", []),
    ],
)
def test_nobody_loses_a_challenge_for_its_form(lines, expected):
    assert outs(play(lines)) == expected


def test_held_dice_call_a_catch_off_and_leave_the_pair_where_it_was():
    game = play(CATCH + "held")
    assert (outs(game), game["holders"]) == ([], ["Ben", "Cy"])


def test_the_tables_own_outs_can_be_taken_back_with_the_win_that_followed():
    lines = "Di sits out; Cy sits out; Ana rolls 8; Ben rolls 4; Ben wins"
    game = play(lines)
    assert (outs(game), game["winners"]) == ([("Di", "table"), ("Cy", "table")], ["Ben"])
    game = play(lines + "; Cy plays on")
    assert (outs(game), game["winners"]) == ([("Di", "table")], [])

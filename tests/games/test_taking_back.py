"""Back, redo and overrule in typed games."""

import pytest

from tableref.games.match import REACH, Match, Restored
from tableref.station import typed

CHASE = "players Ana Ben Cy Di\n"
UPHELD = "Ana rolls 7 6; Ana says 7 x 6 = 48; Di says challenge; Di says 7 x 6 = 42"
FAILED = "Ana rolls 8 5; Ana says 8 x 5 = 40; Di says challenge; Di says 8 x 5 = 40; Di says 45"
DOMINOES = "game dominoes\nplayers Ana Ben Cy\n"
ROUND = "Ben has 0 tiles; Ana has 4 tiles; Ana counts 230; Cy counts 30"


def play(start, lines):
    umpire = typed.play(start + lines.replace("; ", "\n"))
    assert typed.play(typed.transcript(umpire)).result() == umpire.result()
    stored = Match(umpire.match.rules, umpire.new_match().state)
    stored.record(umpire.match.events)
    assert stored.state == umpire.game
    return umpire


def summary(umpire):
    result = umpire.result()
    return [call["answer"] for call in result["calls"]], [out["player"] for out in result["out"]]


@pytest.mark.parametrize(
    ("lines", "answers", "out"),
    [
        ("Ana rolls 7 6; Ana says 7 x 6 = 48; Ana says 7 x 6 = 42; back", [48], []),
        ("Ana rolls 7 6; Ana says 7 x 6 = 48; Ana says 7 x 6 = 42; back; back", [], []),
        ("Ana rolls 7 6; Ana says 7 x 6 = 48; Ana says 7 x 6 = 42; back 2; redo", [48, 42], []),
        ("Ana rolls 7 6; Ana says 7 x 6 = 48; back; back; redo; redo", [48], []),
        ("Ana rolls 7 6; Ana says 7 x 6 = 48; pause; back; go on", [], []),
        ("Ana rolls 7 6; Ana says 7 x 6 = 48; Ben passes; back", [], []),
        ("Ana rolls 7 6; Ana says 7 x 6 = 48; back; Ana says 7 x 6 = 42; redo", [42], []),
        ("Ana rolls 7 6; Ana says 7 x 6 = 48; back; Ana says 7 x 6 = 42; redo anyhow", [48], []),
        (f"{UPHELD}; back; Di says 7 x 6 = 41", [48], ["Di"]),
        (f"{UPHELD}; undo; redo", [48], ["Ana"]),
        (f"{UPHELD}; undo; back", [], []),
        (f"{UPHELD}; overrule; redo", [48], ["Ana"]),
        (f"{UPHELD}; overrule; back", [48], ["Ana"]),
        (f"{UPHELD}; overrule; back; redo", [48], ["Di"]),
    ],
)
def test_back_takes_one_move_and_redo_one_reversal(lines, answers, out):
    assert summary(play(CHASE, lines)) == (answers, out)


def test_with_nothing_to_take_back_it_says_so():
    said = [signal.text for signal in play(CHASE, "back; redo").said][1:]
    assert said == ["There is no move to take back.", "There is nothing to redo."]


def test_coming_and_going_can_be_taken_back():
    game = play(CHASE, "Ben leaves; back; join Ed; back").game
    assert (game.players, game.lives) == (("Ana", "Ben", "Cy", "Di"), (1, 1, 1, 1))


def test_a_challenge_that_is_brought_back_gets_its_time_again():
    umpire = play(CHASE, f"{UPHELD}; 100 back; 107 Di says 7 x 6 = 42")
    assert summary(umpire) == ([48], ["Ana"])


def test_a_game_cannot_be_restored_beyond_its_reach():
    umpire = play(
        "players Ana\nminutes 99\n", "Ana rolls 2 2; Ana says 2 x 2 = 4; " * REACH + "back"
    )
    assert len(umpire.game.calls) == REACH - 1
    with pytest.raises(ValueError, match="cannot go back"):
        umpire.match.record([Restored(umpire.now, 0)])


@pytest.mark.parametrize(
    ("start", "lines"),
    [
        (CHASE, UPHELD),
        (CHASE, FAILED),
        (CHASE + "mode strict\n", "Ana rolls 7 6; Ana says 7 x 6 = 48"),
        (CHASE + "mode coach\n", "Ana rolls 8 5; Ana says 8 x 5 = 40"),
    ],
)
def test_an_overruled_sum_is_never_said_to_be_right_or_wrong(start, lines):
    before = len(play(start, lines).said)
    umpire = play(start, f"{lines}; overrule; Ben says referee why")
    said = " ".join(signal.text for signal in [*umpire.said][before:])
    assert "overrule" in said and "right" not in said and "wrong" not in said
    assert umpire.result()["calls"][0]["overruled"] is True


def test_an_overruled_call_counts_toward_the_goal():
    lines = "Ana rolls 7 6; Ana says 7 x 6 = 48; overrule"
    umpire = play("players Ana\ngoal 1\n", lines)
    assert umpire.game.over and "To practise" not in umpire.said[-1].text


@pytest.mark.parametrize(
    ("lines", "ana"),
    [
        (ROUND, 230),
        (f"{ROUND}; Ana has 23 points", 23),
        (f"{ROUND}; Ana scored 23 in round 1", 23),
        (f"{ROUND}; Ana scored 23 in round 2", 230),
        (f"{ROUND}; Ana scored 23 in round 1; Ana scored 32 in round 1; back", 23),
        ("Ben has 0 tiles; Ana counts 230; Ana scored 23 in round 1; Cy counts 30", 23),
        ("Ben has 0 tiles; Ana counts unseen; Cy counts 30; Ana has 23 points", 23),
    ],
)
def test_the_sheet_adds_up_after_a_correction(lines, ana):
    result = play(DOMINOES, lines).result()
    assert result["sheet"] == [result["points"]] == [{"Ana": ana, "Ben": 0, "Cy": 30}]


@pytest.mark.parametrize(
    ("mend", "hand"),
    [("back; Ana plays 2", 6), ("Ana plays 2 anyhow", 6), ("Ana plays 0 anyhow", 8)],
)
def test_a_play_can_be_mended(mend, hand):
    assert play(DOMINOES, f"Ana rolls 2 6; Ana plays 1; {mend}").game.hands == (hand, 8, 8)

import pytest

from tableref.games.chase import events as e
from tableref.games.chase.sums import Sum
from tableref.games.errors import BadInput
from tableref.games.settings import Setup
from tableref.hosting.dealing import Dealing
from tableref.referee.messages import Senses
from tableref.referee.referee import Referee
from tableref.station import typed
from tableref.station.plan import Plan


def play(text):
    return typed.play(text.replace(";", "\n"))


@pytest.mark.parametrize(
    ("call", "verdict"),
    [
        ("32 / 8 = 4", "right"),
        ("thirty-two divided by four is eight", "right"),
        ("36 / 8 = 4", "wrong"),
        ("32 / 8 = 5", "wrong"),
        ("33 / 8 = 4", "wrong"),
        ("8 / 4 = 2", "wrong"),
        ("8 x 4 = 32", "wrong"),
        ("32 / 0 = 4", "wrong"),
    ],
)
def test_the_faces_are_the_divisor_and_the_answer(call, verdict):
    calls = play(f"players Ana; operation Ana /; Ana rolls 8 4; Ana says {call}").result()["calls"]
    assert [one["verdict"] for one in calls] == [verdict] or (not calls and " 0 " in call)


@pytest.mark.parametrize("correction", ["32 / 8 = 4", "32 / 4 = 8", "no, it's 32"])
def test_a_wrong_dividend_is_challenged(correction):
    game = play(
        "players Ana Ben Cy Di; operation /; Ana rolls 8 4; Ana says 36 / 8 = 4;"
        f"Ben says challenge; Ben says 36 / 8 = 4; Ben says {correction}"
    )
    assert [out["player"] for out in game.result()["out"]] == ["Ana"]
    assert any("32 divided by 8 is 4" in signal.text for signal in game.said)


def test_answers_alone_are_refused_with_real_dice():
    with pytest.raises(BadInput, match=r"line 3: .*real dice show the answer"):
        play("players Ana Ben Cy; operation Ben /; short_answers")
    plan = Plan(Setup("chase", ("Ana",), (("operation", "/"), ("short_answers",))))
    with pytest.raises(BadInput, match="real dice show the answer"):
        plan.played_with(Senses(camera=True), 1)


def test_a_question_hides_its_answer_and_takes_no_other():
    referee = Referee(Senses())
    referee.start(Setup("chase", ("Ana",), (("operation", "/"), ("short_answers",))), Dealing(1))
    referee.advance(4)
    umpire = referee.umpire
    assert umpire.said[-1].text == "Ana, 14 divided by 2?"
    roll = umpire.view()["pairs"][0]["roll"]
    assert (roll["faces"], roll["asked"]) == ([2, None], "14 ÷ 2")
    umpire.move(e.Said(4, 0, Sum(None, None, None, 2)))
    assert umpire.said[-1].text == "Ana, 2 times what is 14?"
    assert "7" not in f"{umpire.briefing()} {umpire.signals[-1].caption}"
    umpire.move(e.Said(5, 0, Sum(None, None, None, 7)))
    assert [call.verdict for call in umpire.game.calls] == ["wrong", "right"]
    assert typed.play(typed.transcript(umpire)).game == umpire.game

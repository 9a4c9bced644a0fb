"""Awkward moments, each told as it happened. Whatever is asked, nobody is out unjustly."""

import pytest

from speech.hearings import Equation, Hearing
from tableref.referee import doubt
from tableref.referee.doubt import LetGo, Story
from tableref.referee.messages import Query

WRONG, RIGHT = "8 x 4 = 36", "8 x 4 = 32"
SLIP = f"Ana rolls 8 4; Ana: {WRONG}"
FAIR = f"Ana rolls 8 4; Ana: {RIGHT}"
ARGUES = f"Di: challenge; Di: {WRONG}; Di: {RIGHT}"
CATCH = "Cy rolls 3 3; Ana rolls 5 5; Ana: 5 x 5 = 25; Ana lifts; Ben rolls 7 6"


def play(table, script):
    """A step is a roll, a lift, seconds to wait, or words. Those with a "?" are half heard."""
    for step in script.split("; "):
        name, colon, words = step.partition(": ")
        if colon:
            seconds = 1.5 if "=" in words else 0.6
            table.says(name, words.rstrip("?"), sure=not words.endswith("?"), seconds=seconds)
        elif step.isdigit():
            table.wait(int(step))
        elif step.endswith("lifts"):
            table.lifts(step.split()[0])
        else:
            name, _, *faces = step.split()
            table.rolls(name, *map(int, faces))
    return table


def out(table):
    table.wait(60)
    game = table.referee.umpire.game
    assert (game.challenge, game.catch) == (None, None)
    return [name for name, _ in table.out]


# Each with those who would deserve to be out. The referee may also let it go.
MOMENTS = {
    "corrected in time": (f"{SLIP}; Ana: {RIGHT}; {ARGUES}", ""),
    "corrected, and she says so": (f"{SLIP}; Ana: mumble; {ARGUES}; 4; Ana: yes", "Ana"),
    "thrown again": (f"{SLIP}; Ana lifts; Ben rolls 1 2; 2; {ARGUES}", ""),
    "the first of two slips": (f"{SLIP}; Ana: 8 x 4 = 30; {ARGUES}", "Ana"),
    "a lone correction of a muffled call": (
        f"Ana rolls 8 4; Ana: mumble; Di: challenge; Di: {RIGHT}",
        "",
    ),
    "a misquote of a muffled call": (f"Ana rolls 8 4; Ana: mumble; {ARGUES}", ""),
    "a silent challenger": (f"{SLIP}; Di: challenge", ""),
    "a muffled correction": (f"{SLIP}; Di: challenge; Di: {WRONG}; Di: mumble", "Ana"),
    "a wrong correction": (f"{SLIP}; Di: challenge; Di: {WRONG}; Di: 8 x 4 = 30", "Di"),
    "two pairs alike": (f"Ana rolls 8 4; Cy rolls 4 8; Cy: {WRONG}; {ARGUES}", "Cy"),
    "a slip about nobody's dice": (
        "Ana rolls 2 9; Cy rolls 8 3; Cy: 2 x 4 = 7; Di: challenge; Di: 2 x 4 = 7; Di: 2 x 4 = 8",
        "Cy Di",
    ),
    "a challenge of a roll that we missed": (
        "Cy rolls 11 10; Cy: 11 x 10 = 110; Di: challenge; Di: 11 x 9 = 98; Di: 11 x 9 = 99",
        "",
    ),
    "a challenge of the call that made a catch": (
        f"{CATCH}; Ben: 7 x 6 = 41; Ben lifts; Cy: challenge; Cy: 7 x 6 = 41; Cy: 7 x 6 = 42",
        "Ben",
    ),
    "its shout muffled": (
        f"{CATCH}; Ben: 7 x 6 = 41; Ben lifts; Cy: mmf; 2; Cy: challenge; Cy: 7 x 6 = 42",
        "Ben",
    ),
    "something like a shout at a catch": (
        f"{CATCH}; Ben: 7 x 6 = 41; Ben lifts; Di: challenge?",
        "",
    ),
}


@pytest.mark.parametrize("array", [True, False])
@pytest.mark.parametrize("moment", MOMENTS)
def test_nobody_is_out_who_does_not_deserve_it(seated, moment, array):
    script, deserving = MOMENTS[moment]
    table = play(seated(array=array), script)
    assert set(out(table)) <= set(deserving.split())
    assert len(table.questions) <= (2 if array else 3)


@pytest.mark.parametrize(("confesses", "losers"), [(True, ["Ana"]), (False, [])])
def test_a_confession_settles_a_muffled_call_and_a_denial_does_not(table, confesses, losers):
    play(table, f"Ana rolls 8 4; Ana: mumble; {ARGUES}; 4")
    (question,) = table.questions
    assert question.startswith("Ana, was your last call")
    table.says("Ana", "yes" if ("36" in question) == confesses else "no")
    assert out(table) == losers


def test_a_silent_challenger_is_asked_for_both_equations(table):
    play(table, f"{SLIP}; Di: challenge; 4")
    assert table.questions == ["Challenger, say the wrong call, then the right one."]
    assert out(play(table, f"Di: {WRONG}; Di: {RIGHT}")) == ["Ana"]


def test_a_challenge_from_one_who_is_out_is_no_challenge(seated):
    table = play(seated(players=6), f"Ana: referee caught Di; 5; {SLIP}; {ARGUES}")
    assert out(table) == ["Di"]


def test_a_tap_on_the_page_says_who_challenged(seated):
    table = play(seated(array=False), f"{FAIR}; Di: challenge; Di: {RIGHT}; Di: {WRONG}; 4")
    assert table.questions == ["Who challenged?"]
    table.taps("Di")
    assert out(table) == ["Di"]


def test_a_name_that_is_confirmed_and_not_disputed_wins_the_final(seated):
    table = play(seated(players=2, array=False), f"Ana rolls 8; Ben rolls 4; Ben: {RIGHT}; 4")
    assert table.questions == ["Who was first?"]
    play(table, "Ana: Ben; 4; Ana: yes; 4")
    assert table.result["winners"] == ["Ben"]


@pytest.mark.parametrize(("gap", "winners"), [(0.1, []), (1, ["Ana"])])
def test_finalists_whose_calls_end_together_do_not_win(seated, gap, winners):
    table = play(seated(players=2), "Ana rolls 8; Ben rolls 4")
    for name, end in (("Ana", table.now + 3), ("Ben", table.now + 3 + gap)):
        table.give(Hearing(Equation(8, "*", 4, 32), True, end - 2, end, end, table.bearing(name)))
    table.wait(40)
    assert table.result["winners"] == winners


def test_the_ears_are_told_that_a_challenger_says_one_sum_twice(table):
    table.turn("Ana", 8, 4, 30)
    assert not table.referee.focus().listening.twice
    table.says("Di", "challenge")
    assert table.referee.focus().listening.twice


USEFUL, IDLE = Query("had rolled"), Query("had passed")


@pytest.mark.parametrize(
    ("rival", "unforeseen", "questions", "decision"),
    [
        (-5, -9, [USEFUL], "out"),
        (-4, -9, [IDLE, USEFUL], USEFUL),
        (-4, -9, [IDLE], LetGo()),
        (-9, -4, [USEFUL], LetGo()),
    ],
)
def test_the_one_rule(rival, unforeseen, questions, decision):
    stories = [
        Story({}, answers={USEFUL: False, IDLE: True}, ruling="out"),
        Story({"rival": 1}, answers={USEFUL: True, IDLE: True}, ruling="safe"),
        Story({"unforeseen": 1}),
    ]
    weighed = doubt.chances(stories, {"rival": rival, "unforeseen": unforeseen})
    decided = doubt.decide(weighed, questions)
    assert getattr(decided, "ruling", decided) == decision

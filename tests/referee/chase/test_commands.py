"""What the table can tell the referee, and games that the referee deals itself."""

import pytest

from speech.hearings import Command, Equation
from tableref.games.settings import Setup
from tableref.hosting.dealing import Dealing
from tableref.referee.messages import Senses, Told
from tableref.referee.referee import Referee


@pytest.fixture
def ana_out(table):
    table.turn("Ana", 8, 4, 36)
    table.challenges("Di", "8 x 4 = 36", "8 x 4 = 32")
    assert table.out
    return table


@pytest.mark.parametrize(
    ("words", "sure", "undone"),
    [("referee undo", True, True), ("referee undo", False, False), ("undo", True, False)],
)
def test_only_a_sure_command_that_starts_with_referee_is_obeyed(ana_out, words, sure, undone):
    ana_out.says("Ana", words, sure=sure)
    assert (ana_out.out == []) == undone


@pytest.mark.parametrize(("answer", "afresh"), [("yes", True), ("no", False), ("", False)])
def test_a_new_game_is_confirmed(ana_out, answer, afresh):
    ana_out.says("Ana", "referee new game")
    ana_out.says("Ana", answer)
    ana_out.wait(20)
    assert (ana_out.out == []) == afresh


def test_nothing_counts_during_a_pause(table):
    table.says("Ana", "referee pause")
    table.turn("Ana", 8, 4)
    table.says("Ana", "referee go on")
    table.turn("Ana", 2, 3)
    assert [call["dice"] for call in table.result["calls"]] == [[2, 3]]


def test_score_and_say_again(ana_out):
    ana_out.says("Ana", "referee score")
    ana_out.says("Ana", "referee say again")
    assert [signal.text for signal in ana_out.signals[-2:]] == ["Still in: Ben, Cy and Di."] * 2


def test_a_roll_call_leaves_out_whoever_is_away(seated):
    table = seated("operation Ben +", roll_call=True)
    table.turn("Ana", 1, 2)
    table.wait(12)
    table.turn("Cy", 3, 4)
    table.turn("Di", 5, 6)
    umpire = table.referee.umpire
    assert umpire.game.players == ("Ana", "Cy", "Di")
    assert umpire.seating.hands == table.referee.focus().listening.seats == (0, 180, 270)


def dealt(players, *settings, seed=1, computers=()):
    referee = Referee(Senses())
    dealing = Dealing(seed, computers=dict.fromkeys(computers, "steady"))
    referee.start(Setup("chase", tuple(players), settings), dealing)
    return referee


@pytest.mark.parametrize("mode", ["classic", "strict", "coach"])
def test_computer_players_finish_a_game_and_a_seed_repeats_it(mode):
    results = []
    for step in (600, 1):
        referee = dealt("ABCDE", ("mode", mode), computers=range(5))
        for second in range(step, 601, step):
            referee.advance(second)
        assert referee.umpire.game.over
        results.append(referee.umpire.result())
    assert results[0] == results[1]


def test_the_referee_deals_within_a_players_table():
    referee, asked = dealt("A", ("table", "7"), ("up_to", "5")), set()
    while not referee.umpire.game.over:
        referee.advance(referee.now + 4)
        a, b = map(int, referee.collect()[-1].text.strip("A, ?").split(" times "))
        asked.add((a, b))
        referee.take(Told(referee.now, 0, Equation(a, "*", b, a * b)))
        referee.advance(referee.now)
    assert asked == {(7, face) for face in range(1, 6)}
    referee.take(Told(referee.now, None, Command("new game")))
    referee.advance(referee.now)
    assert referee.umpire.game.score == 0


def test_a_catch_that_is_called_unclearly_is_asked_about(table):
    table.says("Ana", "referee caught Cy", sure=False)
    table.wait(30)
    assert (table.questions[0], table.out) == ("Who is caught?", [])


def test_a_name_that_is_half_heard_twice_calls_a_catch(table):
    table.says("Ana", "referee caught Cy", sure=False)
    table.says("Ana", "Cy", sure=False)
    table.wait(15)
    assert (table.questions, table.out) == (["Who is caught?"], [("Cy", "caught")])

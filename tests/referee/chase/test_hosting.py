"""Games that the referee deals: a fair turn after an undo, and one keypad."""

from dataclasses import replace

import pytest

from speech.hearings import Number
from tableref.classroom.marks import Marker
from tableref.games.chase import events as e
from tableref.games.chase.sums import Sum
from tableref.games.settings import Setup
from tableref.hosting.dealing import Dealing
from tableref.referee.messages import Senses, Told
from tableref.referee.referee import Referee
from tableref.referee.takebacks import offers


def dealt(players, settings=(), seed=1, computers=()):
    referee = Referee(Senses())
    paces = dict.fromkeys(computers, "quick")
    referee.start(Setup("chase", players, settings), Dealing(seed, computers=paces))
    return referee


def run(referee, until, seconds=200):
    end = referee.now + seconds
    while not until(referee.umpire.game) and referee.now < end:
        referee.advance(referee.now + 0.1)
    return until(referee.umpire.game)


def asked(game):
    return [pair.standing for pair in game.pairs if pair.standing and not pair.standing.calls]


def answer(referee, roll):
    a, b = roll.faces
    referee.umpire.move(e.Said(referee.now, roll.seat, Sum(a, "*", b, a * b)))


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(("tool", "wait"), [("undo", 0.5), ("undo", 2.5), ("overrule", 0.5)])
def test_after_a_catch_is_taken_back_the_child_has_a_fair_turn(seed, tool, wait):
    referee = dealt(("Maya", "Ada", "Bit", "Cog"), [("lives", "3")], seed, (1, 2, 3))
    umpire = referee.umpire
    assert run(referee, lambda game: game.catch and game.catch.seat == 0)
    referee.advance(referee.now + wait)
    offer = offers(umpire)[tool]
    if offer.what != "Maya being caught":  # A computer has challenged in the meantime.
        assert umpire.game.challenge
        return
    umpire.move(replace(offer.move, at=referee.now))
    assert not run(referee, lambda game: game.catch, seconds=9)
    answer(referee, next(roll for roll in asked(umpire.game) if roll.seat == 0))
    assert run(referee, lambda game: 0 not in game.holders, seconds=1.5)
    assert umpire.game.lives[0] == 3
    calls = len(umpire.game.calls)
    assert run(referee, lambda game: game.calls[calls:], seconds=9)  # The computers go on.


@pytest.mark.parametrize("players", [("Ana", "Ben", "Cy"), ("Ana", "Ben", "Cy", "Di", "Ed")])
def test_one_keypad_asks_one_child_at_a_time_and_times_them_from_then(players):
    referee = dealt(players, [("mode", "coach"), ("goal", "15")])
    umpire = referee.umpire
    while run(referee, asked, seconds=10):
        referee.advance(referee.now + 4.5)
        (roll,) = asked(umpire.game)
        assert umpire.said[-1].text.startswith(players[roll.seat])
        answer(referee, roll)
    marker = Marker(umpire.setup)
    for event in umpire.match.events:
        marker.take(event)
    marks = marker.marks().values()
    assert [mark.seconds for mark in marks] == [pytest.approx(4.55, abs=0.1)] * 15
    assert {mark.seat for mark in marks} == set(range(len(players)))


def test_children_with_screens_of_their_own_play_at_once():
    referee = dealt(("Ana", "Ben", "Cy", "Di"))
    referee.umpire.own_screens = frozenset({0})
    referee.advance(4)
    assert [roll.seat for roll in asked(referee.umpire.game)] == [0, 2]


def test_only_peoples_slips_are_to_be_practised():
    referee = dealt(
        ("Maya", "Ada"), [("mode", "coach"), ("goal", "40"), ("short_answers",)], 2, [1]
    )
    umpire = referee.umpire
    while run(referee, lambda game: [roll for roll in asked(game) if roll.seat == 0], 30):
        a, b = asked(umpire.game)[0].faces
        referee.take(Told(referee.now, 0, Number(a * b)))
        referee.advance(referee.now + 0.1)
    assert any(call.verdict == "wrong" for call in umpire.game.calls)
    assert "reached the goal" in umpire.said[-1].text and "practise" not in umpire.said[-1].text

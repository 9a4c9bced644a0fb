import pytest

from speech.hearings import Challenge, Command, Pass, Pips
from tableref.games.dominoes import events as e
from tableref.games.dominoes.tiles import third_copy
from tableref.games.settings import Setup
from tableref.hosting.dealing import Dealing
from tableref.referee.messages import Senses, Told
from tableref.referee.referee import Referee
from tableref.referee.takebacks import offers

NAMES = ("You", "Ada", "Bit", "Cog", "Dot", "Eve", "Fig")


def seated(seed, seats=4, people=1):
    referee = Referee(Senses())
    computers = dict.fromkeys(range(people, seats), "quick")
    referee.start(Setup("dominoes", NAMES[:seats]), Dealing(seed, computers=computers))
    referee.advance(10)
    return referee


def tell(referee, phrase, seat=0, wait=0):
    referee.take(Told(referee.now, seat, phrase))
    referee.advance(referee.now + wait + 0.01)


def dealt(referee):
    return referee.umpire.view()["dealt"] | referee.umpire.secrets(0)


@pytest.mark.parametrize("seats", [3, 7])
def test_computers_bluff_call_bluffs_and_finish_the_game(seats):
    referee = seated(seats, seats, people=0)
    umpire = referee.umpire
    while not umpire.game.over and referee.now < 5000:
        referee.advance(referee.now + 2)
        hands = umpire.dealer.hands
        assert tuple(map(len, hands)) == umpire.game.hands
        assert not third_copy(tile for tiles in (*hands, *umpire.dealer.laid) for tile in tiles)
    assert umpire.game.winners
    assert {ev.honest for ev in umpire.match.events if isinstance(ev, e.Judged)} == {True, False}


def test_a_person_plays_a_whole_game_and_the_seed_decides_it():
    def game(seed):
        referee, gave = seated(seed, 3), 0
        while not referee.umpire.game.over and referee.now < 5000:
            mine = dealt(referee)
            halves = [half for tile in mine["tiles"][: mine["to_give"] or 1] for half in tile]
            gave += mine["to_give"]
            lays = mine["to_give"] or referee.umpire.game.laying
            if mine["to_move"] == 0:
                others = [seat for seat in referee.umpire.game.open_plays if seat]
                tell(referee, Pips(tuple(halves)) if lays else Challenge(others[0]))
            referee.advance(referee.now + 3)
        assert referee.umpire.game.over and gave
        return referee.umpire.result()

    assert game(1) == game(1) != game(2)


def test_a_person_lays_only_their_own_tiles_and_only_in_turn():
    referee = seated(1)
    umpire, mine = referee.umpire, dealt(referee)["tiles"]
    assert "lay one or two of" in umpire.prompt()
    tell(referee, Pips(next((n, 6) for n in range(7) if [n, 6] not in mine)))
    assert umpire.said[-1].text == "You, choose from your own tiles."
    tell(referee, Pips(tuple(mine[0])))
    tell(referee, Pass())
    assert umpire.said[-1].text == "You, wait for your turn."
    tell(referee, Command("undo"))
    referee.take(e.Amended(referee.now, 0, 0, "tiles"))
    referee.advance(referee.now + 0.01)
    assert (dealt(referee)["tiles"], umpire.game.hands[0]) == (mine[1:], 7)


def test_a_resumed_game_is_dealt_afresh_at_the_same_sizes():
    referee = seated(1, people=0)
    referee.advance(41)
    old, resumed = referee.umpire, Referee(Senses())
    resumed.resume(old.setup, old.dealing, old.match.events, old.match.moves)
    assert tuple(map(len, resumed.umpire.dealer.hands)) == old.game.hands != (8, 8, 8, 8)
    resumed.advance(5000)
    assert resumed.umpire.game.over


def test_a_mistaken_lay_is_taken_back_with_its_tiles_and_can_be_redone():
    referee = seated(1)
    umpire, before = referee.umpire, [[*hand] for hand in referee.umpire.dealer.hands]
    tell(referee, Pips(before[0][0]), wait=5)
    after, offer = [[*hand] for hand in umpire.dealer.hands], offers(umpire)["undo"]
    assert (offer.what, offer.discards) == ("You’s play", True)
    umpire.move(offer.move)
    assert (umpire.dealer.hands, umpire.dealer.waiting_for) == (before, 0)
    umpire.move(offers(umpire)["redo"].move)
    assert umpire.dealer.hands == after != before

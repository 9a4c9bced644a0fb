"""People's own words and order, and a referee that believes its eyes before its count."""

import pytest

from speech.hearings import Challenge
from speech.parser import parse
from tableref.games.errors import BadInput
from tableref.hosting.dealing import Dealing
from tableref.referee.messages import Senses
from tableref.station import typed
from tests.referee.dominoes.tabletop import (
    ANA,
    BEN,
    CY,
    DI,
    DOWN,
    NAMES,
    Table,
    laid,
    nearly_over,
)


@pytest.mark.parametrize(
    ("words", "meant"),
    [
        ("Ben's bluffing", Challenge(1)),
        ("I think Cy is lying", Challenge(2)),
        ("You're bluffing, Di!", Challenge(3)),
        ("I doubt it", Challenge()),
        ("Liar!", Challenge()),
        ("I don't believe you", Challenge()),
        ("I'm not bluffing", None),
        ("Ben isn't lying", None),
        ("was he bluffing", None),
    ],
)
def test_their_words(words, meant):
    assert parse(words, NAMES) == meant


def test_a_play_that_another_turns_and_leaves_is_a_challenge_and_is_in_the_result():
    table = laid()
    table.lay(CY, (2, 5), hand=DI, stay=2)
    [verdict] = table.umpire.result()["verdicts"]
    assert verdict.pop("at") > 0 and not table.questions
    assert verdict == {
        "challenger": "Di", "challenged": "Cy", "tiles": [[2, 5]], "honest": False, "sure": True,
    }  # fmt: skip
    table.say("referee undo")
    assert table.umpire.result()["verdicts"] == []


def test_a_peep_at_ones_own_play_is_no_challenge_and_names_no_tile():
    table = laid()
    table.lay(CY, (2, 5), hand=CY, stay=2)
    table.lay(CY, DOWN, hand=CY, stay=20)
    assert [line.text for line in table.umpire.said][2:] == ["Is Cy challenged? Say yes or no."]


def test_the_last_seat_may_challenge_first():
    table = laid()
    table.say("I doubt it", DI)
    table.lay(CY, (2, 5))
    table.say("Ana's bluffing", BEN)
    table.lay(ANA, (2, 4), (4, 6))
    assert [(one.challenger, one.seat) for one in table.game.verdicts] == [(3, 2), (1, 0)]
    assert table.replays()


def test_two_challenges_at_once_both_get_their_verdicts():
    table = laid()
    table.say("challenge Cy", DI)
    table.say("challenge Ana", BEN)
    table.lay(ANA, (2, 4), (4, 6), stay=0)
    table.lay(CY, (2, 5))
    assert (table.game.hands, table.game.challenge) == ((4, 12, 9, 7), None)


def test_a_typed_game_keeps_the_strict_order():
    lines = "Ana rolls 2 6\nAna plays 1\nBen plays 1\nCy challenges Ana\nAna shows 2-6\n"
    umpire = typed.play(f"game dominoes\nplayers Ana Ben Cy\n{lines}Ana challenges Ben")
    assert umpire.said[-1].text == "Ben, roll first."


def test_a_roll_gives_an_open_question_its_best_reading_aloud():
    table = laid()
    table.lay(CY, (2, 5), hand=CY, stay=2)
    table.take(ANA, CY)
    table.roll(BEN, 3, 3)
    assert table.umpire.said[-2].text.startswith("I am not sure. I take two-five to be a bluff")
    assert (table.game.hands[2], table.game.throw.dice) == (9, (3, 3))


def test_a_play_is_never_refused_for_our_count():
    table = Table()
    table.say("referee Ben has one tile")
    table.roll(ANA, 2, 6)
    table.lay(BEN, DOWN, DOWN)
    assert (table.game.throw.plays[1], table.words, table.replays()) == (2, "Two and six.", True)


def test_shown_hands_end_the_round_whoever_we_thought_had_tiles():
    table = laid()
    table.take(ANA, CY)
    table.lift()
    for seat, hand in ((BEN, [(1, 2)]), (DI, [(0, 5), (6, 6)]), (ANA, [(1, 1), (2, 2), (3, 3)])):
        table.lay(seat, *hand, stay=3)
        table.take(seat, stay=2)
    table.roll(BEN, 4, 4)
    assert (table.game.sheet, table.game.round, table.game.throws) == (((12, 3, 0, 17),), 2, 2)
    assert table.replays() and not table.questions


def test_a_roll_long_after_a_hand_emptied_is_the_next_rounds_and_the_gaps_are_spoken_of():
    table = nearly_over()
    table.take(ANA, stay=60)
    table.roll(BEN, 4, 4)
    table.wait(2)
    assert (table.game.round, table.game.throw.dice) == (2, (4, 4))
    assert any("no count of Cy's hand" in line.text for line in table.umpire.said)


def test_a_hand_that_is_laid_in_two_lots_is_added_up():
    table = nearly_over()
    table.lay(BEN, *[(n // 2, 6) for n in range(9)], reach=0.7, stay=3)
    table.take(BEN)
    table.lay(BEN, (0, 1), (1, 1), stay=3)
    assert table.game.points[1] == 70 + 3 and table.replays()


def test_one_wait_does_for_all_who_show_no_hand():
    table = nearly_over()
    table.lay(CY, (0, 0), (6, 6), (1, 2))
    table.wait(11)
    assert table.game.sheet == ((0, 0, 15, 0),)


def test_noise_is_no_answer():
    table = nearly_over()
    table.lay(BEN, (4, 6), (4, 6), sure=False, stay=3)
    for _ in range(3):
        table.say("six", sure=False, chance=0.009)
    table.wait(12)
    assert "I take it that Ben has 20." in [line.text for line in table.umpire.said]


def test_tiles_said_aloud_do_not_beat_the_camera():
    table = laid()
    table.say("challenge Cy", DI)
    table.say("two six", CY)
    table.lay(CY, (2, 5), stay=0)
    table.say("two six", CY)
    assert (table.game.verdicts[0].tiles, table.game.verdicts[0].sure) == (((2, 5),), True)


def test_tiles_read_aloud_after_a_missed_challenge_are_no_roll():
    seen = laid()
    seen.lift()
    heard = Table(Senses(microphone=True), Dealing(1, own_dice=True))
    for words in ("two and six", "one tile", "one tile", "pass", "pass"):
        heard.say(words)
    heard.say("challenge", sure=False)
    for table in (seen, heard):
        table.say("two five")
        assert (table.game.throws, table.game.throw.dice) == (1, (2, 6))


def test_rounds_sets_a_shorter_game():
    table = nearly_over((("rounds", "1"),))
    for seat, hand in ((CY, [(0, 0), (6, 6), (1, 2)]), (BEN, [(2, 4), (4, 6)]), (DI, [(0, 5)])):
        table.lay(seat, *hand)
    assert table.umpire.result()["winners"] == ["Ana"] and table.replays()
    with pytest.raises(BadInput, match="rounds takes a whole number from 1 to 7"):
        Table(settings=(("rounds", "0"),))


def test_a_tile_whose_back_was_missed_is_judged_with_its_partner():
    table = Table()
    table.lay(CY, DOWN, reach=0.7)  # It is taken for a leftover, and a new tile lands on its spot.
    table.roll(ANA, 2, 6)
    table.lay(CY, DOWN)
    table.say("challenge Cy", ANA)
    table.lay(CY, (2, 4), hand=ANA, reach=0.7, stay=0)
    table.lay(CY, (4, 6), hand=ANA, stay=2)
    assert table.words.startswith("Honest. Two-four and four-six")

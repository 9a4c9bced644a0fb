"""No challenge or hand is lost for want of a sure reading, and a guess is said to be one."""

import pytest

from tests.referee.dominoes.tabletop import ANA, BEN, CY, DI, DOWN, Table, laid, nearly_over


def challenged(dice, *tiles, **how):
    table = Table()
    table.roll(ANA, *dice)
    table.wait(2)
    table.lay(ANA, *[DOWN] * len(tiles))
    table.say("challenge Ana", BEN)
    table.lay(ANA, *tiles, **how)
    return table


@pytest.mark.parametrize(
    ("dice", "tiles"),
    [
        ((2, (5, 6)), [(2, 4)]),
        ((2, (5, None)), [(3, 5)]),
        (((2, None), (5, None)), [(1, 2), (3, 4)]),
    ],
)
def test_a_play_that_fits_no_reading_of_the_dice_is_a_bluff_at_once(dice, tiles):
    table = challenged(dice, *tiles)
    assert "cannot make this roll." in table.words
    assert table.game.hands[:2] == (8 + len(tiles), 8 - len(tiles))
    assert table.replays()


@pytest.mark.parametrize(
    ("other", "words"), [((1, 3), "A bluff. One-three cannot"), ((2, 3), "Ana, read")]
)
def test_one_sure_tile_may_show_a_bluff_whatever_the_other_is(other, words):
    table = laid()
    table.say("challenge Ana", BEN)
    table.lay(ANA, (3, 6), (3, 6), sure=False, stay=0)
    table.lay(ANA, other, stay=2)
    assert table.words.startswith(words)
    assert table.replays()


@pytest.mark.parametrize("moves_on", [True, False])
def test_a_verdict_that_nobody_helps_with_is_given_as_a_guess(moves_on):
    table = challenged((2, (5, 6)), (2, 6))
    assert (table.words, table.game.hands[1]) == ("What is the roll?", 8)
    table.roll(BEN, 1, 1) if moves_on else table.wait(20)
    assert any("not sure. I take two-six to be honest" in s.text for s in table.umpire.said)
    assert table.game.hands == (6, 10, 8, 8)
    assert table.replays()


def test_an_unsure_answer_that_the_camera_bears_out_gives_the_roll():
    table = challenged((2, (5, 6)), (2, 6))
    table.say("five and two", sure=False)
    assert table.words.startswith("A bluff. Two-six is not two and five")


def test_tiles_whose_backs_were_missed_count_once_they_are_turned():
    table = laid()
    table.say("challenge Ben", ANA)
    table.lay(BEN, (1, 1))
    table.say("challenge Cy", DI)
    table.lay(CY, (2, 4), (4, 6))
    assert table.game.hands == (5, 9, 4, 12)
    assert table.replays()


def test_a_plain_challenge_may_mean_a_play_that_has_only_just_been_laid():
    table = Table()
    table.roll(ANA, 2, 6)
    table.lay(ANA, DOWN)
    table.say("challenge", DI)
    table.lay(BEN, DOWN)
    table.lay(BEN, (2, 6))
    assert table.game.hands == (7, 6, 8, 10)


@pytest.mark.parametrize("how", [{"sure": False}, {"rival": "Ben"}])
def test_a_half_heard_name_is_a_better_guess_than_the_order_of_turns(how):
    table = laid(array=True)
    table.say("challenge Cy")
    table.lay(CY, (2, 5))
    table.say("Di", **how)
    assert table.words.endswith("from the challenger. I take that to be Di.")


@pytest.mark.parametrize(
    ("answer", "words"), [("sixteen", "Ben, 16."), ("sixty", "I take it that Ben has 16.")]
)
def test_a_hand_that_is_read_unsurely_is_scored_all_the_same(answer, words):
    table = nearly_over()
    table.lay(BEN, (2, 4), (4, 6), sure=False, stay=4)
    table.say(answer, sure=False)
    table.wait(25)
    assert words in [line.text for line in table.umpire.said]
    assert table.game.points[1] == 16
    assert table.replays()


def test_a_hand_that_we_took_to_be_empty_is_still_scored_in_its_round():
    table = nearly_over()
    table.say("referee Di has zero tiles")
    table.lay(BEN, (2, 4), (4, 6), stay=3.1)
    table.lay(CY, (0, 0), (6, 6), (1, 2))
    table.lay(DI, (0, 5), stay=6)
    assert (table.game.sheet, table.game.round) == (((0, 16, 15, 5),), 2)
    assert table.replays()


def test_tiles_that_are_read_aloud_are_not_taken_for_a_roll_that_is_unknown():
    table = challenged((2, (5, None)), (2, 4), (4, 6), sure=False, stay=2)
    for words in ("two four", "four six", "two and six"):
        table.say(words)
    assert table.words.startswith("Honest. Two-four and four-six make two and six.")

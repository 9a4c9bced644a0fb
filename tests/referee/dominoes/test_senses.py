"""The umpire before a camera and a microphone that are late, unsure or wrong."""

import pytest

from tableref.hosting.dealing import Dealing
from tableref.referee.messages import Senses
from tests.referee.dominoes.tabletop import ANA, BEN, CY, DI, DOWN, Table, laid, nearly_over


def test_a_throw_with_no_challenge_costs_no_words_but_the_roll():
    table = laid()
    table.say("pass")
    table.take(ANA, CY)
    table.lift()
    table.roll(BEN, 4, 3)
    assert [line.text for line in table.umpire.said][1:] == ["Two and six.", "Three and four."]
    assert (table.game.hands, table.game.roller) == ((6, 8, 7, 8), 1)


def test_tiles_laid_one_by_one_or_out_of_turn_are_counted():
    table = laid()
    table.lay(BEN, DOWN)
    table.lay(CY, DOWN, DOWN)
    assert table.game.hands == (6, 7, 6, 8)
    assert table.replays()


def test_hands_and_the_boneyard_are_not_plays():
    table = Table()
    table.lay(BEN, *[DOWN] * 4, reach=0.6)
    table.roll(ANA, 2, 6)
    table.lay(BEN, *[DOWN] * 5, reach=0.6)  # The boneyard grows.
    table.lay(ANA, DOWN, DOWN, reach=0.95)  # A hand lies at the rim.
    table.lay(DI, *[DOWN] * 6)
    assert table.game.hands == (8, 8, 8, 8)


def test_a_play_that_is_pushed_to_another_side_is_not_a_second_play():
    table = laid()
    table.take(CY)
    table.lay(DI, DOWN, hand=DI)
    assert table.game.hands == (6, 8, 7, 8)


def test_the_last_throws_tiles_may_still_lie_there():
    table = laid()
    table.roll(BEN, 1, 1)
    table.lay(ANA, DOWN, reach=0.68)
    assert table.game.hands == (5, 8, 7, 8)


def test_the_voice_or_else_the_turning_hand_tells_who_challenged():
    for voice, hand in ((BEN, ANA), (None, BEN)):
        table = laid()
        table.say("challenge Ana", voice)
        table.lay(ANA, (2, 4), (4, 6), hand=hand)
        assert table.game.hands == (4, 12, 7, 8)
        assert table.words.startswith("Honest. Two-four and four-six make two and six.")
        assert table.replays()


@pytest.mark.parametrize(("answer", "bearing"), [("Di", None), ("me", DI), ("I did", DI)])
def test_an_unknown_challenger_is_asked_for_after_the_verdict_is_given(answer, bearing):
    table = laid(array=True)
    table.say("challenge seat three")
    table.lay(CY, (2, 5), hand=CY)
    assert table.words == "A bluff. Who challenged?"
    table.say(answer, bearing)
    assert (table.game.hands, table.umpire.result()["verdicts"][0]["sure"]) == ((6, 8, 9, 7), True)


def test_one_microphone_asks_who_challenged_only_if_that_may_end_the_round():
    table = laid()
    table.say("challenge Cy")
    table.lay(CY, (2, 5))
    assert table.words.endswith("Cy takes it back, and one more from the challenger.")
    assert not table.umpire.result()["verdicts"][0]["sure"]
    table.say("referee Di has two tiles")
    table.say("challenge Ana")
    table.lay(ANA, (1, 1), (3, 3))
    assert table.questions == ["A bluff. Who challenged?"]


def test_the_turned_tiles_show_whom_a_plain_challenge_means():
    table = laid()
    table.say("challenge", DI)
    table.lay(CY, (2, 6))
    assert table.game.hands == (6, 8, 6, 10)


def test_tiles_may_be_moved_as_they_are_turned():
    table = laid()
    table.say("challenge Cy", DI)
    table.take(CY, stay=0)
    table.lay(CY + 15, (2, 6), reach=0.3)
    assert table.game.hands == (6, 8, 6, 10)


def test_a_challenge_that_was_not_heard_is_asked_about():
    table = laid()
    table.lay(CY, (2, 5), hand=CY, stay=2)
    assert table.words == "Is Cy challenged? Say yes or no."
    table.take(CY)
    table.say("yes")
    assert table.game.hands[2] == 9


def test_a_challenge_that_nobody_follows_up_lapses():
    table = laid()
    table.say("challenge")
    table.wait(30)
    assert (table.words, table.game.challenge) == ("The challenge is off.", None)


def test_unsure_tiles_are_asked_for():
    table = laid()
    table.say("challenge Ana", BEN)
    table.lay(ANA, (2, 4), (4, 5), sure=False, stay=5)
    assert (table.words, table.game.hands) == ("Ana, read your tiles aloud.", (6, 8, 7, 8))
    table.say("two four")
    table.say("four six")
    assert table.game.hands == (4, 12, 7, 8)


@pytest.mark.parametrize(("said", "sure"), [("two four and four six", True), ("one one", False)])
def test_an_unsure_answer_needs_the_camera_as_a_second_witness(said, sure):
    table = laid()
    table.say("challenge Ana", BEN)
    table.lay(ANA, (2, 4), (4, 6), sure=False, stay=2)
    table.say(said, sure=False)
    table.wait(12)
    assert (table.game.hands, table.game.verdicts[0].sure) == ((4, 12, 7, 8), sure)


def test_a_challenge_whose_tiles_were_never_seen_is_dropped_and_said_to_be():
    for moves_on in (True, False):
        table = laid()
        table.say("challenge Ana", BEN)
        table.take(ANA)
        table.roll(BEN, 3, 3) if moves_on else table.wait(20)
        assert any(s.text.startswith("I could not judge that") for s in table.umpire.said)
        assert table.replays()


def test_after_undo_the_camera_does_not_repeat_its_mistake():
    table = laid()
    table.say("challenge Cy", DI)
    table.lay(CY, (2, 5))
    table.say("referee undo")
    table.wait(2)
    assert table.words == "Cy, read your tiles aloud."
    table.say("two six")
    assert table.game.hands == (6, 8, 6, 10)


def test_unsure_dice_cost_no_question_until_a_verdict_needs_them():
    table = Table()
    table.roll(ANA, 2, 5, sure=False)
    table.roll(ANA, 2, 6, again=True)
    table.wait(3)
    assert table.words == "Two and six."
    table.roll(BEN, 1, 5, sure=False)
    table.lay(ANA, DOWN, stay=5)
    assert (table.words, table.game.throw.dice) == ("Two and six.", ())
    table.say("challenge Ana", BEN)
    table.lay(ANA, (1, 4))
    assert table.words == "What is the roll?"
    table.say("one and four")
    assert table.words.startswith("Honest. One-four makes one and four.")


def test_no_verdict_is_given_on_a_roll_that_the_camera_missed():
    table = laid()
    table.take(ANA, CY)
    table.lift()
    table.wait(3)
    table.lay(DI, DOWN, stay=20)
    table.say("challenge Di", ANA)
    table.lay(DI, (2, 6))
    assert table.words == "What is the roll?"
    table.say("one and one")
    assert table.words.startswith("A bluff. Two-six is not one and one")


def test_dice_that_are_rolled_again_or_pushed_aside_are_the_same_throw():
    table = Table()
    table.roll(ANA, 1, 1)
    table.roll(ANA, 2, 6)
    table.lay(BEN, DOWN)
    table.roll(BEN, 6, 2, thrown=False)
    assert (table.game.throws, table.game.throw.dice, table.game.throw.plays[1]) == (1, (2, 6), 1)


def test_dice_that_make_room_for_the_hands_are_no_roll():
    table = nearly_over()
    table.lay(BEN, (2, 4), (4, 6), stay=4)
    table.roll(BEN, 3, 3, thrown=False)
    assert (table.game.round, table.game.throws) == (1, 1)


def test_halves_of_a_hand_that_look_like_dice_are_no_roll():
    table = nearly_over()
    table.roll(CY, 6, 1)
    table.lay(CY, (0, 0), (6, 6), (1, 2), stay=3)
    assert (table.game.points, table.game.throws) == ((0, 0, 15, 0), 1)


def test_a_recording_that_ends_on_a_question_still_gets_its_verdict():
    table = laid()
    table.say("challenge Cy")
    table.lay(CY, (2, 5), stay=0)
    table.referee.finish()
    assert table.game.hands == (5, 8, 9, 8)


def test_the_word_challenge_in_table_talk_costs_no_play():
    table = Table()
    table.roll(ANA, 2, 6)
    table.lay(ANA, DOWN)
    table.say("challenge")
    table.lay(BEN, DOWN, stay=30)
    assert (table.game.hands, table.game.challenge) == ((7, 7, 8, 8), None)


def test_a_last_play_that_flashes_is_not_taken_for_a_hand():
    table = nearly_over()
    table.lay(BEN, (2, 4), (4, 6), stay=2)
    table.lay(BEN, DOWN, DOWN)
    assert (table.game.hands, table.game.scored) == ((0, 0, 3, 1), ())


def test_the_referee_follows_dice_that_have_skipped_a_player():
    table = Table()
    for side, face in ((ANA, 1), (CY, 2), (DI, 3)):
        table.roll(side, face, face)
    assert table.game.roller == 3


def test_a_count_that_is_said_and_seen_is_one_play():
    table = Table()
    table.roll(ANA, 2, 6)
    table.say("two tiles")
    table.lay(BEN, DOWN)  # The camera misses the other.
    table.lay(CY, DOWN)
    table.say("one tile")
    table.wait(5)
    table.say("two tiles")
    table.wait(3)
    assert table.words == "Who laid two?"
    table.say("seat four")
    assert table.game.hands == (8, 6, 7, 6)


def test_bluffing_talk_changes_nothing():
    table = laid()
    before = table.game
    for words in ("two and six", "two four and four six", "three and four", "twelve"):
        table.say(words)
    table.say("challenge Ana", sure=False)
    table.wait(20)
    assert table.game == before


def test_hands_are_counted_as_they_are_laid():
    table = nearly_over()
    table.lay(CY, (0, 0), (6, 6), stay=2)  # Not all of it yet.
    table.lay(CY, (0, 0), (6, 6), (1, 2))
    table.lay(BEN, (2, 4), (4, 6))
    table.lay(DI, (0, 5))
    assert (table.game.sheet, table.game.round) == (((0, 16, 15, 5),), 2)
    assert not any(line.cue == "question" for line in table.umpire.said)


def test_a_hand_of_another_size_is_scored_as_it_is_seen_and_said_to_be_a_guess():
    table = nearly_over()
    table.lay(BEN, (2, 4), (4, 6), (1, 1), stay=3)
    assert (table.words, table.game.points) == ("I take it that Ben has 18.", (0, 18, 0, 0))
    assert table.replays()


def test_a_hand_that_is_far_too_small_is_asked_about():
    table = nearly_over()
    table.say("referee Ben has nine tiles")
    table.lay(BEN, (2, 4), (4, 6), (1, 1), stay=3)
    assert table.words == "I see 3, but I counted 9 tiles. Ben, how many pips have you?"


def test_a_third_copy_is_asked_about():
    table = nearly_over()
    table.lay(BEN, (2, 4), (2, 4), stay=3.1)
    table.lay(DI, (2, 4))
    assert table.words.startswith("I see a third two-four")
    table.say("seven")
    assert table.game.points == (0, 12, 0, 7)


def test_unsure_halves_do_not_matter_when_tiles_are_scored():
    table = nearly_over((("scoring", "tiles"),))
    table.lay(BEN, (2, 4), (4, 6), sure=False, stay=3.1)
    assert table.game.points == (0, 2, 0, 0)


def test_a_hand_that_was_never_counted_leaves_a_gap_in_the_sheet():
    table = nearly_over()
    table.lay(BEN, (2, 4), (4, 6), stay=3.1)
    table.lay(DI, (0, 5))
    table.wait(2)
    table.roll(BEN, 1, 1)
    table.wait(1)
    assert (table.game.sheet, table.game.throw.dice) == (((0, 16, None, 5),), (1, 1))
    assert table.replays()


def test_the_referee_follows_a_table_that_plays_on_or_stops_against_its_count():
    table = nearly_over()
    table.roll(BEN, 1, 1)
    table.wait(1)
    assert (table.game.round, table.game.throws) == (1, 2)
    table.lay(CY, (0, 0), (6, 6), (1, 2), stay=4)
    assert table.game.points == (0, 0, 15, 0)


def test_with_only_a_microphone_the_referee_rolls_and_all_is_said():
    table = Table(Senses(microphone=True), Dealing(1))
    table.wait(5)
    low, high = sorted(table.game.throw.dice)
    for words in ("one tile", "pass", "two tiles", "pass", "challenge Ana", f"{low} {high}", "Ben"):
        table.say(words)
    assert table.game.hands == (6, 10, 6, 8)
    table.say("referee go on")
    assert (table.game.throws, table.game.roller) == (2, 1)

import pytest

from speech.choice import Heard, choose
from speech.hearings import Listening, Number
from speech.readings import Reading
from speech.sureness import SURE, chances


def sure(*readings):
    scored = [Reading(tuple(words.split()), *scores) for words, *scores in readings]
    heard = Heard(scored, 0, 2, overlap=-7, clarity=30, voiced=2, pitch=250)
    return [chance >= SURE for chance in chances(heard, choose(heard, Listening()), Listening())]


def test_a_doubt_about_one_number_of_a_run_leaves_the_others_sure():
    assert sure(("two five seven", -0.7, 0), ("two nine seven", -0.8, 0)) == [True, False, True]


def test_a_call_is_sure_if_its_only_rival_is_no_call():
    call = "twelve times eight equals ninety six"
    assert sure((call, -1.5, 0), (call.replace("times", "nine"), -0.3, -1)) == [True]
    assert sure((call, -1.5, 0), (call.replace("ninety", "sixty"), -1.6, -1)) == [False]


def test_a_shout_never_waits_for_more_even_if_it_sounds_like_half_a_call():
    readings = [Reading(("challenge",), -1, 0), Reading(("twelve", "times"), -2, -1)]
    choice = choose(Heard(readings, 0, 1, -7, 30, 1, 250), Listening())
    assert (choice.words, choice.may_go_on) == (("challenge",), False)


def test_rivals_share_the_doubt_by_their_scores_and_talk_keeps_its_part():
    scores = {"fifteen": 0, "fifty": -1, "sixteen": -2, "[unk]": 0, "twelve": -9}
    readings = [Reading((word,), 0, score) for word, score in scores.items()]
    rivals = choose(Heard(readings, 0, 1, -7, 30, 1, 250), Listening()).rivals(Number(15), 0.7)
    assert rivals == pytest.approx({Number(50): 0.156, Number(16): 0.058}, abs=0.001)

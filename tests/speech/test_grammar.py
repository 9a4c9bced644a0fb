from random import Random

import pytest

from speech.grammar import accounts_for_all, can_grow, phrases
from speech.hearings import Equation, Listening, Number, Player, Remark, YesNo
from speech.phrases import phrase_list


@pytest.mark.parametrize(
    ("said", "grows"),
    [
        ("eight times", True),
        ("four five", True),
        ("eight times four is thirty", True),
        ("five times six is thirty", True),
        ("twelve times twelve is one", True),
        ("eight [unk] eight times four is thirty", True),
        ("eight times four is thirty two", False),
        ("eight times four is thirteen", False),
        ("[unk] one [unk] twelve", False),
    ],
)
def test_only_the_shape_of_the_words_says_whether_more_may_follow(said, grows):
    assert can_grow(tuple(said.split()), Listening()) == grows


def test_any_run_of_listed_words_has_a_meaning_or_none():
    listening = Listening(frozenset({Equation, Number, Player, Remark, YesNo}), ("Ben", "Zoë"))
    listed, random = [one.split() for one in phrase_list(listening)], Random(0)
    found = set()
    for _ in range(1500):
        runs = [one[random.randrange(len(one)) :] for one in random.sample(listed, 3)]
        words = tuple(word for run in runs for word in run[: random.randrange(6)])
        said = phrases(words, listening)
        found.add((bool(said), accounts_for_all(words, listening), can_grow(words, listening)))
    assert {(True, True, False), (True, False, False), (False, False, True)} <= found
    assert not any(whole and not said for said, whole, _ in found)

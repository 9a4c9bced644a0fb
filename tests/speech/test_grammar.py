import pytest

from speech.grammar import can_grow
from speech.hearings import Listening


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

from random import Random

import pytest

from tableref.games.chase.sums import Level
from tableref.hosting.chase.tutor import Tutor


def lesson(tutor, knows, calls):
    asked = []
    for _ in range(calls):
        asked.append(tutor.next())
        tutor.note(asked[-1], knows(asked[-1], asked))
    return asked


def test_a_short_placement_passes_over_the_tables_that_are_known():
    easy = {1, 2, 5, 10}
    asked = lesson(
        Tutor(Level(), 12), lambda f, so_far: bool(easy & {*f}) or so_far.count(f) > 1, 40
    )
    assert asked[:5] == [(2, 7), (10, 7), (5, 7), (3, 7), (4, 7)]
    new = [fact for fact in dict.fromkeys(asked[5:]) if not easy & {*fact}]
    assert [fact[0] for fact in new if fact not in asked[:5]][:5] == [3] * 5


def test_a_missed_fact_comes_again_soon_and_on_the_next_day():
    tutor = Tutor(Level(table=(7,)), 12)
    asked = lesson(tutor, lambda fact, so_far: fact != (7, 3) or so_far.count(fact) > 1, 14)
    first, second, third, *_ = (n for n, fact in enumerate(asked) if fact == (7, 3))
    assert (second - first, third - second) == (2, 4)
    tomorrow = Tutor(Level(table=(7,)), 12)
    tomorrow.recall(("*", *fact, 1, n != first) for n, fact in enumerate(asked))
    assert tomorrow.next() == tomorrow.due() == (7, 3)


def test_a_child_who_knows_everything_is_taken_through_every_table():
    asked = lesson(Tutor(Level(up_to=10), 12), lambda *_: True, 55)
    assert len({tuple(sorted(fact)) for fact in asked}) == 55


@pytest.mark.parametrize("seed", range(40))
def test_it_keeps_to_the_level_whatever_is_answered(seed):
    random = Random(seed)
    tables, up_to = tuple(random.sample(range(1, 13), random.randint(0, 2))), random.randint(1, 12)
    tutor, skill = Tutor(Level(random.choice("*+-/"), tables, up_to=up_to), 12), random.random()
    for first, second in lesson(tutor, lambda *_: random.random() < skill, 150):
        assert second <= up_to and (first in tables if tables else first <= up_to)

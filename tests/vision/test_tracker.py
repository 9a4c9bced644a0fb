import cv2
import pytest

from lab.table.actions import Cover, Lay, Lift, Nudge, Take, Throw, Turn
from lab.table.film import FPS, Setup, film
from vision.hands import apart
from vision.sightings import Laid, Lifted, Settled, Touched, Uncovered
from vision.tracker import Tracker
from vision.view import View

PAIR, SAME_COLOUR = (0, 1), (4, 5)
CLEAN = Setup()


def watch(gestures, seconds, kinds=("d12",), setup=CLEAN):
    cv2.setNumThreads(1)
    tracker, news = Tracker(kinds), []
    for number, frame in enumerate(film(gestures, seconds, 0, setup)):
        promised = tracker.reached
        fresh = tracker.feed(number / FPS, frame)
        assert all(sighting.at >= promised for sighting in fresh)
        news += fresh
    return news + tracker.finish()


def only(kind, news):
    return [sighting for sighting in news if isinstance(sighting, kind)]


def rolls(news):
    """The last word on each throw."""
    return list({settled.throw: settled for settled in only(Settled, news)}.values())


def faces(news):
    return [sorted(die.value for die in roll.dice) for roll in rolls(news)]


def test_the_same_faces_rolled_twice_are_two_rolls_each_from_its_side():
    gestures = [Throw(1.2, 90, PAIR, (8, 4)), Lift(2.2, 90, PAIR), Throw(3.8, 180, PAIR, (8, 4))]
    news = watch(gestures, 4.6)
    first, second = rolls(news)
    assert faces(news) == [[4, 8], [4, 8]]
    assert max(apart(first.side, 90), apart(second.side, 180)) < 22
    assert [first.at, second.at] == pytest.approx([1.2, 3.8], abs=0.2)
    [lifted] = only(Lifted, news)
    assert (lifted.throw, lifted.at) == (first.throw, pytest.approx(2.5, abs=0.35))


@pytest.mark.parametrize(
    ("gesture", "moved"), [(Nudge(2.2, 0, PAIR), True), (Cover(2.2, 0, PAIR, 0.5), False)]
)
def test_dice_that_are_nudged_or_covered_have_not_been_rolled(gesture, moved):
    news = watch([Throw(1.2, 0, PAIR, (6, 9)), gesture], 3.8)
    assert faces(news) == [[6, 9]]
    assert only(Touched, news)
    assert any(sighting.moved for sighting in only(Uncovered, news)) == moved
    assert isinstance(news[-1], Uncovered)


def test_two_pairs_of_one_colour_stay_apart():
    news = watch([Throw(1.2, 0, PAIR, (2, 3)), Throw(1.5, 180, SAME_COLOUR, (11, 12))], 2.6)
    assert faces(news) == [[2, 3], [11, 12]]


def test_light_flicker_lamps_and_bumps_cause_no_event():
    news = watch([Throw(1.2, 0, PAIR, (5, 7))], 10, setup=Setup(noise=True, disturbed=True))
    assert faces(news) == [[5, 7]]
    assert {type(sighting) for sighting in news if sighting.at > 2} <= {Touched, Uncovered}


def test_a_tile_keeps_its_number_when_it_is_turned_over():
    gestures = [Lay(1, 0, (0,), ((2, 5),), False), Turn(2.6, 0, (0,)), Take(4.2, 0, (0,))]
    news = only(Laid, watch(gestures, 5.6, ("d6", "dominoes"), Setup(sides=6)))
    shown = [[(tile.number, tile.domino.halves) for tile in laid.tiles] for laid in news]
    assert shown == [[(1, None)], [(1, (2, 5))], []]


def test_the_view_is_learnt_in_spite_of_a_side_face():
    view = View()
    places = [complex(x, y) for x in (-0.8, 0, 0.7) for y in (-0.6, 0.1, 0.8)]
    view.learn(0.5, -0.7j, sure=True)
    assert view.at(0) is None
    for place in places:
        view.learn(place, 0.1j + 0.5 * place, sure=True)
    assert view.at(1) == pytest.approx((0.5, 0.1), abs=0.03)

from functools import partial

import cv2
import numpy as np
import pytest

from lab.table.actions import Cover, Lay, Lift, Nudge, Take, Throw, Turn
from lab.table.film import FPS, Setup, film
from vision.changes import Changes
from vision.hands import apart
from vision.sightings import Laid, Lifted, Settled, Touched, Uncovered
from vision.tracker import Tracker
from vision.view import View

PAIR, SAME_COLOUR = (0, 1), (4, 5)
CLEAN = Setup()


def watch(gestures, seconds, kinds=("d12",), setup=CLEAN):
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


def test_three_hands_that_throw_at_once_each_get_their_own_dice():
    throws = [(0, PAIR, (1, 2)), (120, (2, 3), (3, 4)), (240, SAME_COLOUR, (5, 7))]
    news = watch([Throw(1.3 + n / 10, *throw) for n, throw in enumerate(throws)], 2.5)
    sides = {tuple(sorted(die.value for die in roll.dice)): roll.side for roll in rolls(news)}
    assert sides.keys() == {shown for _, _, shown in throws}
    assert all(apart(sides[shown], bearing) < 15 for bearing, _, shown in throws)


def test_a_still_table_is_seldom_unpacked_and_the_next_throw_is_seen_whole():
    tracker, news, unpacked = Tracker(["d12"]), [], set()

    def unpack(number, frame):
        unpacked.add(number)
        return frame

    for number, frame in enumerate(film([Throw(3.9, 90, PAIR, (8, 4))], 4.3, 0)):
        news += tracker.feed(number / FPS, partial(unpack, number, frame))
    assert len(unpacked & {*range(FPS, 3 * FPS)}) <= 7
    assert unpacked >= {*range(round(3.3 * FPS), 4 * FPS)}
    assert faces(news) == [[4, 8]]
    assert apart(rolls(news)[0].side, 90) < 15


def test_dimmed_light_is_no_change_on_deep_colours():
    table = np.full((180, 320, 3), (150, 1, 90), np.uint8)
    table[:, 80:200] = 30, 110, 1
    changes = Changes(0, table)
    changes.look(1 / FPS, (table * 0.6).astype(np.uint8))
    assert changes.area(changes.whole) == 0


def test_a_trembling_camera_does_not_keep_a_bright_die_from_resting():
    def picture(shift):
        frame = np.full((1080, 1920, 3), (10, 10, 200), np.uint8)
        return cv2.circle(frame, (900 + shift, 500), 27, (250, 120, 20), -1)

    changes = Changes(0, picture(0))
    for number in range(1, 6):
        changes.look(number / FPS, picture(number % 2))
    assert changes.still_s(changes.whole) == 5 / FPS


def test_noise_on_a_plain_table_is_no_bump():
    rng = np.random.default_rng(0)
    frames = [rng.normal(120, 2, (180, 320, 3)).astype(np.uint8) for _ in range(30)]
    changes = Changes(0, frames[0])
    for number, frame in enumerate(frames):
        changes.look(number / FPS, frame)
    assert changes.bump == 0


def test_light_flicker_lamps_and_bumps_cause_no_event():
    news = watch([Throw(1.2, 0, PAIR, (5, 7))], 10, setup=Setup(noise=True, disturbed=True))
    assert faces(news) == [[5, 7]]
    assert {type(sighting) for sighting in news if sighting.at > 2} <= {Touched, Uncovered}


def test_a_tile_keeps_its_number_when_it_is_turned_over():
    gestures = [Lay(1, 0, (0,), ((2, 5),), False), Turn(2.6, 0, (0,)), Take(4.2, 0, (0,))]
    news = only(Laid, watch(gestures, 5.6, ("d6", "dominoes"), Setup(sides=6)))
    shown = [[(tile.number, tile.domino.halves) for tile in laid.tiles] for laid in news]
    assert shown == [[(1, None)], [(1, (2, 5))], []]


def test_a_stain_in_the_shape_of_a_tile_that_has_gone_is_no_tile():
    gestures = [Lay(1, 0, (0,), ((2, 5),), False), Take(3, 0, (0,))]
    tracker, frames = Tracker(("d6", "dominoes")), []
    for number, frame in enumerate(film(gestures, 4.6, 0, Setup(sides=6))):
        frames.append(frame.copy())
        if number == 2 * FPS:
            assert len(tracker.pieces) == 1
        if number > 3 * FPS:
            frame = cv2.addWeighted(frame, 0.92, frames[2 * FPS], 0.08, 0)
        tracker.feed(number / FPS, frame)
    assert tracker.pieces == []


def test_the_view_is_learnt_in_spite_of_a_side_face():
    view = View()
    places = [complex(x, y) for x in (-0.8, 0, 0.7) for y in (-0.6, 0.1, 0.8)]
    view.learn(0.5, -0.7j, sure=True)
    assert view.at(0) is None
    for place in places:
        view.learn(place, 0.1j + 0.5 * place, sure=True)
    assert view.at(1) == pytest.approx((0.5, 0.1), abs=0.03)

"""The stories of a catch. Dice that have left the tray may only be waiting in a hand."""

from collections.abc import Iterator

from speech.hearings import Challenge, Remark, YesNo
from tableref.games.chase import events as e
from tableref.games.chase.state import Catch, Chase
from tableref.referee.chase.follower import Follower
from tableref.referee.chase.witnesses import is_muffled, sums_heard
from tableref.referee.doubt import Signs, Story
from tableref.referee.messages import Query
from tableref.referee.umpire import LOST, Umpire

STILL_S = 6  # A longer silence tells no more.
STOPS_IN_S = 0.8  # What begins later than this after a catch was begun in spite of it.


def stories(
    umpire: Umpire[Chase], follower: Follower, catch: Catch, shouted: float | None
) -> Iterator[Story]:
    if catch.pair is None:  # The table has called it.
        yield Story({})
        return
    passer, ahead = catch.before.holders[catch.pair], catch.before.held_by(catch.seat)
    passed, waiting = (
        follower.pairs.get(catch.pair),
        follower.pairs.get(-1 if ahead is None else ahead),
    )
    roll = None if ahead is None else catch.before.pairs[ahead].roll
    until = min(umpire.now, shouted or umpire.now)
    sounds = [sound for sound in umpire.heard_since(catch.at - 1.5) if sound.start < until]
    fresh = [sound for sound in sounds if sound.start > catch.at + STOPS_IN_S]
    throwers = [*follower.throws_since(catch.at + STOPS_IN_S).values()]
    lifted = waiting.left if waiting else None
    names = umpire.game.levels[catch.seat].names

    def near(seat: int, bearing: float | None) -> bool:
        return umpire.seating.may_be_from(bearing, seat)

    call = catch.before.open_call(catch.pair)
    plainly_right = call and call.sure and call.verdict == "right"
    calls = [(sound, heard) for sound in fresh for heard, _ in sums_heard(sound)[:1]]
    for_it: Signs = {
        "catch": 1,
        "not yet": max(
            (s.probability for s in sounds if s.phrase in (Remark("not yet"), YesNo(False))),
            default=0,
        ),
        "muffled words from the passer": any(
            is_muffled(s) and near(passer, s.bearing) for s in fresh
        ),
        "caught player calls on": any(roll and names(heard, roll.faces) for _, heard in calls),
        "others call on": bool(calls),
        "caught player was passing": lifted is not None and lifted < catch.at + STOPS_IN_S,
        "caught player throws": catch.seat in throwers,
        "passer throws again": [*follower.throws_since(catch.at).values()][:1] == [passer],
        "something like a shout": shouted is None and any(s.phrase == Challenge() for s in sounds),
        "shout at the catch": shouted is not None and shouted < catch.at + STOPS_IN_S,
        "a shout may be hidden": shouted is None
        and not plainly_right
        and any(s.bearing is None and s.phrase != LOST for s in sounds),
        "catch in a challenge": shouted is not None,
    }
    noises = (s.end for s in sounds if getattr(s.phrase, "name", None) != "you're out")
    stirred = max([catch.at, *noises, *follower.throws_since(catch.at)])
    still = min(max(0, min(until, lifted or until) - stirred), STILL_S)
    against: Signs = {
        "seconds of stillness": still,
        "seconds of stillness after the caught player's call": still if roll and roll.calls else 0,
        "dice put down": bool(passed and passed.put_down),
        "throws by others": 0 if catch.seat in throwers else min(len(throwers), 3),
    }
    yield Story(for_it, answers={Query("had passed", passer): True})
    yield Story(against, (e.HeldBack(0),), {Query("had passed"): False})

"""The stories of a challenge: the roll, its faces, the call, the correction, the challenger."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import product

from speech.hearings import Challenge, Hearing, Remark
from tableref.games.chase import events as e
from tableref.games.chase.state import Chase
from tableref.games.chase.sums import Faces, Sum, operands
from tableref.games.match import Event
from tableref.referee.chase import signs
from tableref.referee.chase.follower import Follower
from tableref.referee.chase.signs import TOO_CLOSE_S, weighs
from tableref.referee.chase.throws import Turn
from tableref.referee.chase.witnesses import could_be_call, is_muffled, sums_heard
from tableref.referee.doubt import Signs, Story
from tableref.referee.messages import Query
from tableref.referee.seating import middle
from tableref.referee.umpire import LOST, Umpire

WHO, EQUATIONS = Query("who challenged"), Query("equations")
NO_OPEN_CALL = (e.Dropped(0, "no open call"),)
UNKNOWN = -1000  # Stands for a wrong answer that nobody was heard to say.
NOT_MADE_OUT = "a slip that was never made out"
STALE_S = 6  # Nobody shouts about a roll that was closed longer ago.
MOST_TOLD = 2  # Of the accounts that end alike, for each roll.
HOPELESS = 14  # Below the likeliest account's weight.


@dataclass(frozen=True, slots=True)
class Account:
    """A story that does not yet say who challenged."""

    story: Story
    words: Sequence[Hearing] = ()  # The challenger's.
    upheld: bool = False


class Challenges:
    """`sounds` are all that was heard up to now, from before the oldest roll on the table."""

    def __init__(
        self, umpire: Umpire[Chase], follower: Follower, shouts: Sequence[Hearing], closes: float
    ) -> None:
        """`closes` is when a catch stops taking challenges."""
        self._umpire, self._game = umpire, umpire.game
        self._turns = [turn for turn in follower.turns() if turn.closed > shouts[0].end - STALE_S]
        self._shouts, self._shouted, self._closes = shouts, shouts[0].end, closes
        self._short = any(level.short_answers for level in self._game.levels)
        since = min((turn.landed for turn in self._turns), default=self._shouted)
        sounds = [sound for sound in umpire.heard_since(since) if sound.phrase != Challenge()]
        self._before = [sound for sound in sounds if sound.start < self._shouted - TOO_CLOSE_S]
        self._after = [sound for sound in sounds if sound not in self._before]
        self._words = [sound for sound in self._after if sums_heard(sound)]
        self._tellings = cache(self._tellings_of)

    def stories(self) -> Iterator[Story]:
        accounts = [
            (weighs(account.story.signs), place, account)
            for place, turn in enumerate(self._turns)
            for account in self._about(turn)
        ]
        accounts.sort(key=lambda one: -one[0])
        told: Counter[object] = Counter()
        for weight, place, account in accounts:
            told[kind := (place, account.upheld, account.story.moves == NO_OPEN_CALL)] += 1
            if told[kind] <= MOST_TOLD and weight > accounts[0][0] - HOPELESS:
                yield from (one.then(account.story) for one in self._challengers(account))
        withdrawn = [sound for sound in self._after if sound.phrase == Remark("never mind")]
        heard = {"never mind": withdrawn[0].probability} if withdrawn else {}
        muffled = {"withdrawn in muffled words": any(map(is_muffled, self._after))}
        unsaid = {"withdrawn": 1.0, "withdrawn after arguing": min(len(self._words), 2), **muffled}
        yield Story(unsaid | heard, (e.Dropped(0, "withdrawn"),))

    def _about(self, turn: Turn) -> Iterator[Account]:
        level = self._game.level(turn.roll)
        calls = [sound for sound in self._before if sound.end > turn.landed]
        calls += turn.told_calls(self._game, calls)
        alternatives = [] if level.table else [*calls, *self._words]
        for faces, seen in signs.faces(turn.roll, turn.dice, alternatives):
            right = level.right_sums(faces)[0]
            claims = {right}
            for sound in (*calls, *self._words):
                for heard, _ in sums_heard(sound)[:2]:
                    if heard.bare or {*operands(heard)} & {*faces}:
                        fitted = replace(right, answer=heard.answer)
                        named = not heard.bare and level.names(heard, faces)
                        # A division's slip may be in its dividend, so it is taken as it was said.
                        whole = (named and level.has_choices) or right.op == "/"
                        claims |= {heard} if whole else {fitted}
                        claims |= {heard} if sound.sure and not (heard.bare or named) else set()
            ordered = sorted(claims, key=str)
            for call in (*ordered, replace(right, answer=UNKNOWN)):
                was_right = level.judge(call, faces) == "right"
                endings = list(self._endings(turn, faces, call, calls))
                for correction in (*ordered, None):
                    if correction == call:
                        continue
                    argued = self._argument(call, correction, faces)
                    puts_right = bool(correction and level.judge(correction, faces) == "right")
                    kind = {"misquoted": was_right and argued[0].get("correction first", 0)}
                    kind["wrong correction of a wrong call"] = bool(
                        correction and not (was_right or puts_right)
                    )
                    slips = (
                        abs(one.answer - right.answer) * (right.op != "/")
                        for one in (call, correction)
                        if one and one.answer != UNKNOWN
                    )
                    kind["far from the right answer"] = sum(by > max(faces) + 2 for by in slips)
                    kind[NOT_MADE_OUT] = call.answer == UNKNOWN
                    if correction and not puts_right and "correction unheard" in argued[0]:
                        continue
                    answers = {EQUATIONS: frozenset((call, correction))}
                    for ending in endings:
                        moves = ending.moves or (
                            *self._as_called(turn, faces, call),
                            e.Argued(0, turn.pair, correction),
                        )
                        story = Story(
                            seen | ending.signs | argued[0] | kind,
                            moves,
                            {**answers, **ending.answers},
                        )
                        yield Account(story, argued[1], puts_right and not was_right)

    def _endings(
        self, turn: Turn, faces: Faces, call: Sum, calls: Sequence[Hearing]
    ) -> Iterator[Story]:
        """The call was open at the shout; or it had been corrected; or the dice thrown again."""
        seat, seating = turn.roll.seat, self._umpire.seating
        level = self._game.level(turn.roll)

        def is_about(sound: Hearing) -> bool:
            return any(level.names(heard, faces) for heard, _ in sums_heard(sound)[:1])

        ways: list[tuple[Signs, float]] = [({"call unheard": 1}, turn.landed)]
        for sound in calls:
            how = (
                signs.said("call", call, sound)
                if could_be_call(sound, level.short_answers)
                else None
            )
            if how is None and is_about(sound):
                how = {"call surely otherwise heard" if sound.sure else "call's answer misheard": 1}
            elif how is None and is_muffled(sound):
                how = {"call muffled": 1}
            if how is not None:
                how["call ended after the shout"] = sound.end > self._shouted
                plain = sound.sure and "call heard" in how
                how["a plainly right call challenged"] = (
                    plain and level.judge(call, faces) == "right"
                )
                ways.append((how | signs.voice("call", sound.bearing, seat, seating), sound.end))
        heard, ended = max(ways, key=lambda way: (weighs(way[0]), way[1]))
        heard = heard | {"thrower unsure": not turn.trusted}
        later = [s for s in calls if s.end > ended and seating.may_be_from(s.bearing, seat)]
        later = [s for s in later if not signs.said("call", call, s)]
        again = [sound for sound in later if is_about(sound)][:1]
        muffled = [s for s in later if is_muffled(s) and s.end < self._shouted + TOO_CLOSE_S]
        corrected, rolled = (
            Query("had corrected", seat),
            Query("had rolled", self._game.left_of(seat)),
        )
        own = {Query("last call", seat): False, corrected: False, rolled: False}
        own[Query("last call", seat, sum=call)] = call.answer != UNKNOWN
        closed = min(turn.closed, self._closes)
        in_time = heard | self._shout_before(closed, ended)

        if closed < self._shouted + TOO_CLOSE_S:
            yield Story(heard | {"too late": 1}, NO_OPEN_CALL, {**own, rolled: True})
        if not again:
            yield Story(in_time, answers=own)
            mended = {"corrected in muffled words" if muffled else "corrected unheard": 1.0}
        else:
            placed = signs.voice("second call", again[0].bearing, seat, seating)
            mended = {"corrected aloud": 1.0, **placed}
            whose = "second call is another's" + (", unplaced" if again[0].bearing is None else "")
            own_seat = {
                "another's call from the caller's seat": seating.speaker(again[0].bearing) == seat
            }
            yield Story(in_time | own_seat | {whose: 1}, answers=own)
            yield Story(in_time | mended | self._shout_before(again[0].end, ended), answers=own)
        if not (again and again[0].end > self._shouted + TOO_CLOSE_S):
            mended["a right call corrected"] = level.judge(call, faces) == "right"
            yield Story(
                heard | mended | {"corrected in time": 1},
                NO_OPEN_CALL,
                {Query("last call", seat): False, corrected: True},
            )

    def _shout_before(self, deadline: float, called: float) -> Signs:
        """If we heard the shout too late, it may repeat one that another sound hid."""
        if (late := self._shouted - deadline) < TOO_CLOSE_S:
            return {}
        between = [s for s in self._before if s.end > called + TOO_CLOSE_S and s.start < deadline]
        hidden = any(sound.bearing is None or not sound.sure for sound in between)
        return {
            "first shout hidden" if hidden else "first shout unheard": 1,
            "shout late by": min(late, 6),
        }

    def _argument(
        self, call: Sum, correction: Sum | None, faces: Faces
    ) -> tuple[Signs, list[Hearing]]:
        """Which of the words are the repeat and the correction. A second telling counts once."""
        repeats = self._tellings("repeat", call)
        corrections = self._tellings("correction", correction)
        ways = [
            (r | c, one, other)
            for (r, one), (c, other) in product(repeats, corrections)
            if not one or one is not other
        ]
        how, repeat, corrected = max(ways, key=lambda way: weighs(way[0]))
        explained = [sound for _, sound in (*repeats, *corrections) if sound]
        rest = [sums_heard(sound)[0] for sound in self._words if sound not in explained]
        return how | {
            "correction first": bool(repeat and corrected and corrected.end < repeat.end),
            "correction said twice": len(corrections) > 2,
            "words about these dice left over": sum(
                p for s, p in rest if s.bare or {*operands(s)} & {*faces}
            ),
        }, [sound for sound in (repeat, corrected) if sound]

    def _tellings_of(self, what: str, claim: Sum | None) -> list[tuple[Signs, Hearing | None]]:
        found = ((signs.said(what, claim, s), s) for s in self._words) if claim else ()
        muffled = any(is_muffled(sound) or sound.phrase == LOST for sound in self._after)
        unsaid = {f"{what} unheard" if claim else "no correction": 1.0}
        unsaid[f"{what} perhaps muffled" if claim else "no correction, but muffled words"] = muffled
        return [(unsaid, None), *((how, sound) for how, sound in found if how is not None)]

    def _as_called(self, turn: Turn, faces: Faces, call: Sum) -> Iterator[Event]:
        """The moves that bring the game's record of a turn into line with a story."""
        roll = turn.roll
        recorded = self._game.calls[roll.calls[-1]] if roll.calls else None
        if roll != self._game.pairs[turn.pair].roll:
            yield e.Reopened(0, turn.pair)
        if (faces, True) != (roll.faces, roll.sure):
            yield e.Reread(0, turn.pair, faces)
        alike = recorded and (
            recorded.sum.same_as(call) or (recorded.sum.bare and recorded.sum.answer == call.answer)
        )
        if recorded and recorded.verdict == "wrong" and not alike:
            yield e.Doubted(0, turn.pair)
        if not (recorded and alike and recorded.sure and recorded.verdict != "unsure"):
            yield e.Admitted(0, turn.pair, call)

    def _challengers(self, account: Account) -> Iterator[Story]:
        game, seating = self._game, self._umpire.seating
        shout = self._shouts[0].bearing
        words = middle([sound.bearing for sound in account.words if sound.bearing is not None])
        assert game.challenge
        if game.challenge.seat is not None or (shout is None and account.upheld):  # It was tapped.
            yield Story({})
        else:
            stories = []
            for seat in game.playing if shout is None else range(len(game.players)):
                placed = signs.voice("challenger", shout if words is None else words, seat, seating)
                placed |= signs.voice("shout", shout, seat, seating) if words is not None else {}
                placed["one of several"] = math.log(len(game.playing)) if shout is None else 0
                placed["challenger is out"] = not game.lives[seat]
                answers = {WHO: seat, Query("challenger"): False, Query("challenger", seat): True}
                stories.append(Story(placed, (e.Identified(0, seat),), answers))
            yield from sorted(stories, key=lambda story: -weighs(story.signs))[
                : None if shout is None else 3
            ]

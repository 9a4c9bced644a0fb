"""What simulated children say to the referee's questions: the truth, unless a fib would pay."""

from collections.abc import Sequence
from random import Random

from lab.chase import habits
from lab.chase.habits import Child
from lab.chase.truth import Incident, Truth
from speech.words import spell
from tableref.games.chase.sums import Sum
from tableref.games.match import Seat
from tableref.referee.messages import Query

Reply = tuple[Seat, Sum | str]


class Answers:
    def __init__(
        self, truth: Truth, names: Sequence[str], children: Sequence[Child], random: Random
    ) -> None:
        self._truth, self._names, self._children, self._random = truth, names, children, random

    def to(self, query: Query) -> list[Reply]:
        """Who says what, in order."""
        last = self._truth.incidents[-1] if self._truth.incidents else Incident(0)
        if query.topic in ("equations", "call again"):
            return self._again(query, last)
        if query.topic.startswith("who "):
            return self._who(query, last)
        yes, gains = self._fact(query, last)
        anyone = self._random.choice(self._truth.playing)
        asked = anyone if query.to is None else query.to
        replies: list[Reply] = []
        for seat, wanted in gains.items():
            butts_in = seat != asked and self._chance(2 * habits.FOR_ANOTHER)
            if butts_in and wanted != yes and self._children[seat].fibs:
                replies.append((seat, "yes" if wanted else "no"))
        if not replies and self._chance(habits.FOR_ANOTHER):
            asked = anyone
        said = gains.get(asked, yes) if self._children[asked].fibs else yes
        return [*replies, (asked, "yes" if said else "no")]

    def _again(self, query: Query, last: Incident) -> list[Reply]:
        turn = last.turn
        if last.challenger is None or not turn:
            finalist = query.to if query.to in self._truth.playing else last.winner
            return [(finalist, turn.right)] if turn and finalist is not None else []
        if last.correction and self._chance(habits.AS_ASKED):
            wrong = [one for one in last.words if isinstance(one, Sum) and one != last.correction]
            said = (wrong or [turn.last_call(last.shouted or last.at) or turn.right])[0]
            return [(last.challenger, said), (last.challenger, last.correction)]
        return [(last.challenger, words) for words in last.words]

    def _who(self, query: Query, last: Incident) -> list[Reply]:
        truth, random = self._truth, self._random
        newest_out = max(truth.out, key=truth.out.__getitem__, default=None)
        seat = {"who challenged": last.challenger, "who was first": last.winner}.get(
            query.topic, newest_out if last.caught is None else last.caught
        )
        if seat is None:
            return []
        others = [other for other in truth.playing if other != seat]
        if query.topic == "who was first" and self._children[others[0]].fibs:
            return [(others[0], self._name(others[0])), (seat, self._name(seat))]
        if query.topic == "who challenged" and seat in last.losers and self._children[seat].fibs:
            blamed = random.choice(others)
            protest = [(blamed, "no"), (blamed, self._name(seat))] * self._chance(habits.PROTEST)
            return [(seat, self._name(blamed)), *protest]
        speaker = random.choice(others) if self._chance(2 * habits.FOR_ANOTHER) else seat
        return [(speaker, self._name(seat))]

    def _fact(self, query: Query, last: Incident) -> tuple[bool, dict[Seat, bool]]:
        """The true answer, and the answer by which each interested child would gain."""
        truth, turn, shouted = self._truth, last.turn, last.shouted or last.at
        subject = query.to if query.about is None else query.about

        def helping(caller: bool) -> dict[Seat, bool]:
            rivals = last.challenger is not None and turn
            return {turn.seat: caller, last.challenger or 0: not caller} if rivals and turn else {}

        theirs = [one for one in truth.turns if one.seat == subject and one.landed <= shouted]
        match query.topic, query.sum:
            case "last call", Sum() as said:
                called = theirs[-1].last_call(shouted) if theirs else None
                return bool(called and called.same_as(said)), helping(said.true)
            case "had rolled", _:
                return bool(turn and turn.closed <= shouted), helping(True)
            case "had corrected", _:
                calls = [at for at, _ in theirs[-1].calls if at <= shouted] if theirs else []
                return len(calls) > 1, helping(True)
            case "was it" | "challenger", _:
                named = last.challenger if last.winner is None else last.winner
                named = last.caught if named is None else named
                if last.winner is not None:
                    return subject == named, {seat: seat == subject for seat in truth.playing}
                loses = named is not None and named in last.losers
                return subject == named, {named or 0: subject != named} if loses else {}
            case "had passed", _:
                caught = last.caught if truth.incident else None
                return caught is not None, {} if caught is None else {caught: False}
            case "is out", _:
                return subject in truth.out, {subject or 0: False}
            case "faces", Sum(a=int(a), b=int(b)):
                return bool(turn and sorted(turn.faces) == sorted((a, b))), {}
        return False, {}

    def _name(self, seat: Seat) -> str:
        name = self._names[seat]
        return self._random.choices((name, f"it was {name}", f"seat {spell(seat + 1)}"), (6, 3, 1))[
            0
        ]

    def _chance(self, chance: float) -> bool:
        return self._random.random() < chance

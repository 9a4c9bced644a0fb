"""Simulated children at a classic game. They have the habits in `habits.py`, and no manual.

Each thing that they do is a generator, which yields the time at which it goes on. Of the referee
they know only what a table would: its cues, its rulings, and what its questions ask.
"""

import heapq
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count
from random import Random

from lab.chase import habits
from lab.chase.answers import Answers
from lab.chase.bodies import Bodies, Length
from lab.chase.habits import Child
from lab.chase.truth import Incident, Pair, Truth, Turn
from lab.sound.corpus import SHOUT
from speech.words import spell
from tableref.games.chase import events as e
from tableref.games.chase.sums import Sum
from tableref.games.match import Event, Seat
from tableref.referee.messages import Query, Signal

Doing = Iterator[float]
CHATTER = ("hurry up", "oh come on", "I've got twelve", "that was close", "your turn", "oh no")
LETTER_S = 0.075  # How long the referee takes over each letter that it speaks.
PATIENCE_S = 7  # Of silence, before a table that listens settles things itself.
GLANCE_S = 0.2


class Children:
    def __init__(
        self, names: Sequence[str], seed: int, voices: Sequence[str], length: Length
    ) -> None:
        self._names, self._random = names, Random(seed)
        self.listen = not self._chance(habits.IGNORE_THE_REFEREE)
        self.truth, self.bodies = Truth(len(names)), Bodies(voices, length, self._random)
        self.tally: Counter[str] = Counter()
        self._close_up = self._chance(habits.CLOSE_UP)
        self._children = [Child.any(self._random) for _ in names]
        self._answers = Answers(self.truth, names, self._children, self._random)
        self._doing: list[tuple[float, int, str, Doing]] = []
        self._order = count()
        self._now = self._hushed = self._buzzed = self._waits = 0.0  # The last three are times.
        self._regroup(0, 1)

    def hear(self, now: float, signals: Sequence[Signal], events: Sequence[Event]) -> None:
        if not self.listen or self.truth.over < now - PATIENCE_S:
            return
        self._now = max(self._now, now)
        if words := " ".join(signal.text for signal in signals if signal.text):
            self._hushed = max(now, self._hushed) + LETTER_S * len(words)
        for signal in signals:
            if signal.cue == "challenge":
                self._buzzed, self._waits = now, now + 3
            elif signal.cue == "caught" and not self.truth.incident:
                self._begin("talk", self._object_to_catch())
            elif signal.query and signal.query.topic == "roll again":
                self._regroup(self.truth.playing[0], 0.5)
            elif signal.query and self._chance(habits.ANSWERED):
                self._begin("talk", self._answer(signal.query))
        self._abide(events, any(signal.cue == "go" for signal in signals))

    def act(self, until: float) -> None:
        while self._doing and self._doing[0][0] <= until:
            at, _, kind, doing = heapq.heappop(self._doing)
            self._now = max(self._now, at)
            if (then := next(doing, None)) is not None:
                heapq.heappush(self._doing, (then, next(self._order), kind, doing))

    # Turns.

    def _play(self, pair: Pair, after: float = 0) -> Doing:
        """From whatever stage it has reached."""
        yield self._now + after
        while pair.stage != "arrived":
            child = self._children[pair.holder]
            thinks = child.thinks_s * self._random.lognormvariate(0, 0.35)
            yield from self._pause(thinks if pair.stage == "rolled" else self._between(0.1, 0.7))
            if pair.stage == "in hand":
                yield self._throw(pair)
            elif pair.stage == "rolled" and pair.turn:
                pair.stage = "called"
                yield self._call(pair.turn)
            else:
                yield from self._pass(pair, child)

    def _throw(self, pair: Pair) -> float:
        faces = self._random.randint(1, 12), self._random.randint(1, 12)
        turn = Turn(pair.holder, faces, self.bodies.throw(self._now, pair.holder, pair.dice, faces))
        if pair.turn:
            pair.turn.closed = turn.landed
        pair.turn, pair.stage = turn, "rolled"
        self.truth.turns.append(turn)
        idle = [seat for seat in range(len(self._names)) if seat not in self._holders()]
        if self._chance(habits.FIDGET):
            self.bodies.fidget(self._now)
        if self._chance(habits.CHATTER):
            self.bodies.say(turn.landed, self._random.choice(idle), self._random.choice(CHATTER))
        if self._chance(habits.BLURT):
            blurted = self._slip(turn.right) if self._chance(0.5) else turn.right
            at = turn.landed + self._between(0.5, 3)
            self._begin("play", self._say_at(at, self._random.choice(idle), blurted))
        return turn.landed

    def _call(self, turn: Turn) -> float:
        called = self._slip(turn.right) if self._chance(habits.SLIP) else turn.right
        end = self.bodies.call(self._now, turn.seat, called)
        turn.calls.append((end, called))
        self._begin("doubt", self._doubt(turn, called), end)
        if not called.true and self._chance(habits.MEND):
            self._begin("play", self._mend(turn), end + self._between(0.2, 1))
        return end

    def _mend(self, turn: Turn) -> Doing:
        if self._now + 2 < turn.closed:
            yield self._call(turn)

    def _pass(self, pair: Pair, child: Child) -> Doing:
        truth, bodies, seat = self.truth, self.bodies, pair.holder
        neighbour = truth.left_of(seat)

        def in_the_way() -> bool:  # One who is already reaching for their dice is safe.
            return (ahead := truth.ahead_of(pair)) is not None and ahead.stage != "on its way"

        if pair.stage == "called":
            pair.stage = "held back" if child.holds and in_the_way() else "on its way"
            grabs = self._chance(habits.GRAB) and not truth.ahead_of(pair)
            yield bodies.lift(self._now, pair.dice, neighbour if grabs else seat)
            if pair.stage == "held back" and self._chance(0.3):
                bodies.say(self._now, seat, "hurry up")
        while truth.ahead_of(pair) and (pair.stage == "held back" or not in_the_way()):
            yield self._now + GLANCE_S
        caught, pair.holder = in_the_way(), neighbour
        pair.stage = "arrived" if caught else "in hand"
        if child.puts_down:
            bodies.put_down(self._now - 0.3, seat, neighbour, pair.dice)
        if caught:
            self._stop(Incident(self._now, [neighbour], caught=neighbour, passed=pair.turn))
            self._begin("ruling", self._after_catch(seat, neighbour))

    # Challenges and catches.

    def _doubt(self, turn: Turn, called: Sum) -> Doing:
        truth, random = self.truth, self._random
        yield self._now + 0.8 * random.lognormvariate(0, 0.45)
        seat = random.choice([other for other in truth.playing if other != turn.seat])
        moved_on = turn.closed < self._now or turn.last_call(self._now) != called
        withdraws = self._chance(habits.SECOND_THOUGHTS)
        if truth.out and not called.true and self._chance(habits.SHOUT_FROM_OUTSIDE):
            self.bodies.say(self._now, random.choice(list(truth.out)), SHOUT)
        elif moved_on and not self._chance(0.2):
            return
        elif withdraws or self._chance(habits.IMAGINED if called.true else habits.SPOTTED):
            spacing = 360 / len(self._names) * random.choice((-1, 1))
            lean = spacing * self._between(0.3, 0.7) * self._chance(habits.LEAN)
            yield self.bodies.say(self._now, seat, SHOUT, lean)
            catch = truth.incident
            if not catch or self._now <= catch.at + 2:
                incident = catch or Incident(self._now)
                incident.shouted, incident.challenger, incident.turn = self._now, seat, turn
                incident.lean, incident.shouts = lean, 1
                self._judge(incident, turn, called, withdraws)
                self._stop(incident, "doubt", "ruling")
                self._begin("ruling", self._argue(incident, seat))

    def _judge(self, incident: Incident, turn: Turn, called: Sum, withdraws: bool) -> None:
        """Settles what the challenger says, and who deserves to be out for it."""
        quoted, correction = called, turn.right
        if called.true and self._chance(habits.MISQUOTE):
            quoted = self._slip(called)
        elif called.true or self._chance(habits.WRONG_TOO):
            correction = self._slip(turn.right, but=called.answer)
        answer = f"no it's {spell(correction.answer)}"
        forms: dict[str, list[Sum | str]] = {
            "both": [quoted, correction],
            "correction": [correction],
            "answer": [answer],
            "repeat, answer": [quoted, answer],
            "reversed": [correction, quoted],
        }
        (form,) = self._random.choices(list(habits.FORMS), list(habits.FORMS.values()))
        incident.words, incident.correction = (
            forms["both" if quoted != called else form],
            correction,
        )
        if withdraws or self._chance(habits.FREEZE):
            incident.words, incident.correction = ["never mind" if withdraws else called], None
        if withdraws or turn.closed <= self._now or turn.last_call(self._now) != called:
            return
        upheld = not called.true and incident.correction == turn.right
        loser = turn.seat if upheld else incident.challenger
        spared = incident.caught == loser or (upheld and incident.passed is turn)
        incident.losers = [loser or 0, *([] if spared else incident.losers)]

    def _argue(self, incident: Incident, seat: Seat) -> Doing:
        others = [other for other in self.truth.playing if other != seat]
        if self._chance(habits.CHORUS):
            self.bodies.say(self._now + self._between(0, 0.6), self._random.choice(others), SHOUT)
        if self.listen and not self._chance(habits.HASTY):
            while self._buzzed < incident.at - 1 and incident.shouts < 4:
                lull = max(self._now, self._hushed, *self.bodies.talking)
                while self._now < lull + 1.5 and self._buzzed < incident.at - 1:
                    yield self._now + GLANCE_S
                if self._buzzed < incident.at - 1:
                    incident.shouts += 1
                    yield self.bodies.say(self._now, seat, SHOUT, incident.lean)
            if self._chance(habits.SHY):
                yield self._now + 5
        for words in incident.words if self.bodies.talking[seat] < self._now + 1 else ():
            yield max(self._now, self._hushed) + self._between(0.4, 1.4)
            yield self._say(seat, words, incident.lean)
        yield from self._await_ruling(incident)

    def _after_catch(self, passer: Seat, caught: Seat) -> Doing:
        incident = self.truth.incidents[-1]
        yield self._now + self._between(0.2, 1)
        if self._chance(habits.SAID_ALOUD):
            self._tell_off(passer, caught)
        yield incident.at + 2.7  # Time for a last challenge.
        yield from self._await_ruling(incident, told=True)

    def _object_to_catch(self) -> Doing:
        """The referee has named a catch that has not happened. Some wait to hear what it says."""
        holding = [pair.holder for pair in self.truth.pairs if pair.stage == "held back"]
        self._waits = self._hushed + 5 * self._chance(0.5)
        for _ in range(2):
            yield max(self._now + 0.3, self._hushed) + self._between(0.1, 0.8)
            if not self.truth.incident:
                yield (
                    self.bodies.say(self._now, (holding or self._holders() or [0])[0], "not yet")
                    + 1.5
                )

    def _final(self, after: float) -> Doing:
        yield from self._pause(after)
        random, seats = self._random, self.truth.playing
        faces = random.randint(1, 12), random.randint(1, 12)
        landed = max(
            self.bodies.throw(self._now + self._between(0, 0.8), seat, (2 * n,), faces[n : n + 1])
            for n, seat in enumerate(seats)
        )
        turn = Turn(seats[0], faces, landed)
        ends: dict[Seat, float] = {}
        starts = {
            s: landed + self._children[s].thinks_s * random.lognormvariate(0, 0.35) for s in seats
        }
        if self.truth.out and self._chance(2 * habits.BLURT):
            blurter = random.choice(list(self.truth.out))
            self._begin("play", self._say_at(landed + self._between(0.5, 3), blurter, turn.right))
        while starts and min(starts.values()) < min(ends.values(), default=float("inf")):
            seat = min(starts, key=starts.__getitem__)
            yield starts.pop(seat)
            called = self._slip(turn.right) if self._chance(habits.SLIP) else turn.right
            end = self.bodies.call(self._now, seat, called)
            self.truth.turns.append(Turn(seat, faces, landed, [(end, called)]))
            (ends if called.true else starts)[seat] = end if called.true else end + 0.8
        first, *rest = sorted(ends, key=ends.__getitem__)
        tie = rest and ends[rest[0]] - ends[first] <= 0.3
        yield ends[first]
        self._stop(incident := Incident(ends[first], winner=None if tie else first, turn=turn))
        self._begin("ruling", self._await_ruling(incident))

    # Rulings.

    def _await_ruling(self, incident: Incident, told: bool = False) -> Doing:
        while (
            self.listen
            and self._now < max(incident.at, self._hushed, *self.bodies.talking) + PATIENCE_S
        ):
            yield self._now + GLANCE_S
        yield from self._settle(incident, told and not self.listen)

    def _settle(self, incident: Incident, told: bool = False) -> Doing:
        """The table makes its own ruling."""
        yield max(self._now, self._hushed, *self.bodies.talking) + self._between(0.4, 1.2)
        if not told and self._chance(habits.SAID_ALOUD):
            teller = self._random.choice(
                [s for s in range(len(self._names)) if s not in incident.losers]
            )
            for seat in incident.losers:
                yield self._tell_off(teller, seat)
            if incident.winner is not None:
                yield self.bodies.say(self._now, teller, f"{self._names[incident.winner]} wins")
        self._end(incident, incident.losers, incident.winner, self._between(0.5, 2), own_way=True)

    def _abide(self, events: Sequence[Event], go: bool) -> None:
        truth, incident = self.truth, self.truth.incident
        losers = [seat for one in events if isinstance(one, e.Lost) for seat, _ in one.losers]
        losers = [seat for seat in losers if seat in truth.playing]
        winner = next((one.seat for one in events if isinstance(one, e.Won)), None)
        holders = next((one.holders for one in events if isinstance(one, e.Spread)), ())
        self._waits = 0 if go else self._waits
        if truth.over < self._now:
            return
        if losers or (winner in truth.playing and len(truth.playing) == 2):
            self._end(incident, losers, None if losers else winner, 0.5, holders=holders)
        elif incident and go:
            owed = incident.losers or incident.winner is not None
            if owed and self._chance(habits.INSIST):
                self._cancel("ruling")
                self._begin("ruling", self._settle(incident))
            else:
                self._end(incident, [], None, 0.5)
        elif any(isinstance(one, e.Tied) for one in events) and not truth.pairs:
            self._regroup(truth.playing[0], 0.5)

    def _end(
        self,
        incident: Incident | None,
        losers: Sequence[Seat],
        winner: Seat | None,
        after: float,
        own_way: bool = False,
        holders: tuple[Seat, ...] = (),
    ) -> None:
        truth, due = self.truth, incident or Incident(self._now)
        due.ended = self._now
        self._cancel("ruling", "talk", "doubt", "play")
        self.tally["unjust"] += not set(losers) <= set(due.losers) or winner not in (
            None,
            due.winner,
        )
        self.tally["missed"] += len(losers) < len(due.losers) or winner is None is not due.winner
        truth.out |= dict.fromkeys(losers, due.at)
        if winner is not None or len(truth.playing) < 2:
            truth.winner, truth.over = (winner, *truth.playing)[winner is None], self._now
        elif losers or due.caught is not None or not truth.pairs:
            first = truth.left_of([*truth.playing, *losers][-1])
            anyone = own_way and self._chance(habits.ANY_HOLDERS)
            self._regroup(self._random.choice(truth.playing) if anyone else first, after, holders)
        else:
            for pair in truth.pairs:
                self._begin("play", self._play(pair, after))

    def _regroup(self, first: Seat, after: float, holders: tuple[Seat, ...] = ()) -> None:
        self._cancel("ruling", "doubt", "play")
        if incident := self.truth.incident:
            incident.ended = self._now
        for dice in list(self.bodies.lying):
            self.bodies.lift(self._now + after + self._between(0, 0.8), dice)
        if self._close_up:
            self.bodies.close_up(self.truth.playing)
        self.truth.deal(first, holders)
        after += 2
        for pair in self.truth.pairs:
            self._begin("play", self._play(pair, after + 2 * bool(self.truth.ahead_of(pair))))
        if not self.truth.pairs:
            self._begin("play", self._final(after))

    def _answer(self, query: Query) -> Doing:
        yield (
            self._hushed - 0.6
            if self._chance(habits.TOO_EARLY)
            else self._hushed + self._between(0.3, 1.2)
        )
        self._waits, incident = self._now + 3, self.truth.incident
        for seat, words in self._answers.to(query):
            lean = incident.lean if incident and seat == incident.challenger else 0
            yield self._say(seat, words, lean) + self._between(-0.2, 0.9)

    # Small things.

    def _stop(self, incident: Incident, *others: str) -> None:
        self._cancel("play", *others)
        if incident is not self.truth.incident:
            self.truth.incidents.append(incident)

    def _begin(self, kind: str, doing: Doing, at: float | None = None) -> None:
        heapq.heappush(self._doing, (at or self._now, next(self._order), kind, doing))

    def _cancel(self, *kinds: str) -> None:
        self._doing = [one for one in self._doing if one[2] not in kinds]
        heapq.heapify(self._doing)

    def _pause(self, seconds: float) -> Doing:
        """A table that listens does not start anything while the referee is speaking."""
        yield self._now + seconds
        while self._now < max(self._hushed, self._waits):
            yield self._now + GLANCE_S

    def _say(self, seat: Seat, words: Sum | str, lean: float = 0) -> float:
        if isinstance(words, Sum):
            return self.bodies.call(self._now, seat, words, lean)
        return self.bodies.say(self._now, seat, words, lean)

    def _say_at(self, at: float, seat: Seat, words: Sum | str) -> Doing:
        yield at
        self._say(seat, words)

    def _tell_off(self, teller: Seat, loser: Seat) -> float:
        name = f"{self._names[loser]}, " if self._chance(habits.NAMED) else ""
        return self.bodies.say(self._now, teller, f"{name}you're out")

    def _slip(self, right: Sum, but: int = 0) -> Sum:
        steps = (1, 2, right.a or 1, right.b or 1)
        near = {right.answer + sign * step for step in steps for sign in (1, -1)} - {but}
        return replace(right, answer=self._random.choice(sorted(n for n in near if n > 0)))

    def _holders(self) -> list[Seat]:
        return [pair.holder for pair in self.truth.pairs]

    def _chance(self, chance: float) -> bool:
        return self._random.random() < chance

    def _between(self, least: float, most: float) -> float:
        return self._random.uniform(least, most)

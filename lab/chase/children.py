"""Simulated children at a classic game. They play by the rules, and abide by the referee.

What really happened is kept in a match of their own. When that reaches a ruling they wait, and
the referee's ruling is scored against it. Then they go on from where the referee puts them.
"""

import heapq
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import count
from random import Random

from lab.chase.bodies import Bodies, Length
from lab.sound.corpus import SHOUT
from tableref.games.chase import events as e
from tableref.games.chase import setup as chase
from tableref.games.chase.rules import RULES
from tableref.games.chase.state import Chase
from tableref.games.chase.sums import Sum
from tableref.games.match import Event, Match, Refusal, Seat
from tableref.games.settings import Setup
from tableref.referee.agenda import Agenda, Wish
from tableref.referee.chase import computer, dealer
from tableref.referee.chase.lines import spoken
from tableref.referee.messages import Dealing, Pace, Signal
from tableref.referee.umpire import Umpire
from tableref.referee.wording import listed

CHATTER = ("hurry up", "oh come on", "I've got twelve", "that was close", "your turn", "oh no")
LETTER_S = 0.075  # How long the referee takes over each letter that it speaks.
PATIENCE_S = 3.0
SHOUT_AGAIN_S = 1.5
BUZZER_S = 4.0  # For this long after the buzzer, nobody thinks of telling the referee again.
SKIPS_REPEAT = 0.2
WRONG_TOO = 0.04
SHY = 0.15  # The share of challengers who wait to be told to speak.
ANSWERS = 0.9  # The share of the referee's questions that get an answer.


class Children:
    """They fidget, chatter, ignore some questions and roll before they are told."""

    def __init__(self, setup: Setup, seed: int, voices: Sequence[str], length: Length) -> None:
        self.truth = Match(RULES, chase.start(setup.players, setup.settings))
        self.tally: Counter[str] = Counter()  # Of "right", "missed" and "unjust" rulings.
        self._seed, self._random = seed, Random(seed)
        self.bodies = Bodies(voices, length, self._random)
        paces: tuple[Pace, ...] = ("slow", "steady", "steady", "quick")
        self._paces = [self._random.choice(paces) for _ in setup.players]
        self._agenda, self._order = Agenda(), count()
        self._under_way: list[tuple[float, int, Event]] = []
        self._owed: list[Event] = []  # The true rulings, which the referee has yet to give.
        self._before = self.truth.state  # As things stood before those.
        self._argument: tuple[Seat, list[Sum]] | None = None
        self._objections: dict[Seat, list[Sum]] = {}
        self._shouted: set[Hashable] = set()  # Nobody challenges the same call twice.
        self._heeded = False  # The referee is hearing their challenge.
        self._buzzing = False
        self._outlook: object = None  # All that their wishes depend on.
        self._seen = self._reminders = 0
        self._hushed = 0.0  # The referee speaks until then.
        self._stirred = 0.0  # When anyone last did something about a ruling.

    def step(self, now: float, umpire: Umpire[Chase], signals: Sequence[Signal]) -> None:
        if words := " ".join(signal.text for signal in signals if signal.text):
            self._hushed = max(now, self._hushed) + LETTER_S * len(words)
        self._heeded = bool(self._argument and umpire.game.challenge)
        while self._under_way and self._under_way[0][0] <= now:
            self._take_effect(heapq.heappop(self._under_way)[2])
        if self.truth.state.lead and (due := self.truth.due(now)):
            self._record(due)
        for event in umpire.match.events[self._seen :]:
            self._abide(now, umpire.game, event)
        self._seen = len(umpire.match.events)
        for signal in signals:
            if signal.cue == "question" and self._random.random() < ANSWERS:
                self._answer(umpire.game, signal.text)
            elif signal.cue == "challenge":
                self._buzzing = True
            elif signal.cue == "caught" and not self._argument:
                self._stirred = now + BUZZER_S
            elif signal.text.startswith("Go on"):
                self._give_equations(self._hushed)
        if self._buzzing and not self._begun(e.Shouted(now, None)):  # It may beat the word's end.
            self._buzzed(now)
        heeded = umpire.game.catch and not self._argument
        stopped = heeded or umpire.game.challenge or umpire.game.lead or umpire.question
        if (self._owed or self.truth.state.catch) and not stopped:
            self._remind(now)
        waiting = self._owed or umpire.game.challenge or umpire.question or now < self._hushed
        outlook = self.truth.state, bool(waiting), bool(umpire.game.catch), len(self._under_way)
        if outlook != self._outlook:
            self._outlook, wishes = outlook, () if waiting else self._wishes(outlook[2])
            self._agenda.update((wish for wish in wishes if not self._begun(wish.move)), now)
        while (planned := self._agenda.next()) and planned.at <= now:
            self._agenda.tick_off(planned)
            self._start(now, planned)

    def _wishes(self, caught: bool) -> Iterator[Wish]:
        game, turn = self.truth.state, len(self.truth.events)
        for wish in dealer.wishes(game, Dealing(self._seed), turn) if not caught else ():
            # The dealer's times stand for whole actions; ours only for making up one's mind.
            delay = Random(f"{self._seed} {wish.cause}").uniform(0.1, 0.7)
            head_start = max(0, wish.after - dealer.ROLL_S - dealer.BRIEFING_S)
            yield replace(wish, after=delay + head_start)
        for seat, pace in enumerate(self._paces):
            for wish in computer.wishes(game, seat, pace, self._seed):
                if isinstance(wish.move, e.Shouted) and wish.cause in self._shouted:
                    continue
                speaking = 2.0 if isinstance(wish.move, e.Said) else 0.5
                yield replace(wish, after=max(0.4, wish.after - speaking))

    def _start(self, now: float, move: Event) -> None:
        game, bodies = self.truth.state, self.bodies
        match move:
            case e.Rolled(seat=seat, faces=faces):
                at = bodies.throw(now, seat, self._dice(seat), faces)
            case e.Passed(seat=seat):
                at = bodies.lift(now, self._dice(seat))
            case e.Said(seat=int(seat), sum=called):
                at = bodies.call(now, seat, called)
            case e.Shouted(seat=int(seat)) if not self._begun(move):
                at, self._objections[seat] = bodies.say(now, seat, SHOUT), self._objection(seat)
            case _:
                return
        heapq.heappush(self._under_way, (at, next(self._order), replace(move, at=at)))
        if not game.in_final and self._random.random() < 0.06:
            bodies.fidget(now)
        if self._random.random() < 0.04:
            seat = self._random.randrange(len(game.players))
            if seat not in game.holders:
                bodies.say(now, seat, self._random.choice(CHATTER))

    def _dice(self, seat: Seat) -> tuple[int, ...]:
        game = self.truth.state
        if game.in_final:
            return (2 * game.playing.index(seat),)
        return 2 * game.holders.index(seat), 2 * game.holders.index(seat) + 1

    def _begun(self, move: Event) -> bool:
        """Nobody starts what they are doing already, and one shout is enough."""
        return any(
            type(other) is type(move)
            and (
                isinstance(move, e.Shouted) or getattr(other, "seat", 0) == getattr(move, "seat", 0)
            )
            for *_, other in self._under_way
        )

    def _take_effect(self, move: Event) -> None:
        if self.truth.state.lead and (due := self.truth.due(move.at)):
            self._record(due)
        game = self.truth.state
        if isinstance(move, e.Passed) and move.seat in game.playing:
            # A neighbour who is already reaching for their dice is too close to call, so safe.
            ahead = game.left_of(move.seat)
            for at, _, other in self._under_way:
                if isinstance(other, e.Passed) and other.seat == ahead:
                    later = replace(move, at=at + 0.01)
                    heapq.heappush(self._under_way, (later.at, next(self._order), later))
                    return
        stopped = self._owed or (self._heeded and isinstance(move, e.Shouted))
        decision = Refusal("") if stopped else self.truth.decide(move)
        if isinstance(decision, Refusal):
            if isinstance(move, e.Shouted) and not self._argument and move.seat is not None:
                self._argument = move.seat, self._objections[move.seat]
            return
        self._record(decision)
        if isinstance(move, e.Shouted) and move.seat is not None:
            self.tally["challenges"] += 1
            self._argue(move.at, move.seat, game)

    def _record(self, events: list[Event]) -> None:
        self._before = self.truth.state
        self.truth.record(events)
        self._owed += [event for event in events if isinstance(event, e.Lost | e.Won | e.Tied)]
        self._stirred, self._reminders = events[0].at, 0

    def _objection(self, seat: Seat) -> list[Sum]:
        """What a child who starts to shout means to say. Some get it wrong too."""
        game, random = self.truth.state, self._random
        wishes = computer.wishes(game, seat, "quick", self._seed)
        causes = (wish.cause for wish in wishes if isinstance(wish.move, e.Shouted))
        cause = min(causes, key=self._shouted.__contains__)
        call = next(call for call in game.calls if ("shout", seat, call.at) == cause)
        self._shouted.add(cause)
        right = dealer.meant(game.levels[seat], call.roll.faces)
        if call.verdict == "right" or random.random() < WRONG_TOO:
            return [call.sum, replace(right, answer=call.sum.answer + 3)]
        return [call.sum, right]

    def _argue(self, at: float, seat: Seat, before: Chase) -> None:
        for said in self._objections[seat]:
            if self.truth.state.challenge:
                decision = self.truth.decide(e.Said(at, seat, said))
                assert isinstance(decision, list)
                self._record(decision)
        if self.truth.state.challenge:
            self.truth.state = before  # Their correction alone is what the caller has just said.
        self._argument, self._before = (seat, self._objections[seat]), before

    def _buzzed(self, now: float) -> None:
        self._stirred, self._buzzing = now + BUZZER_S, False
        if self._random.random() > SHY:
            true = bool(self._owed and self._argument and self._argument[1][-1].true)
            skips = true and self._random.random() < SKIPS_REPEAT
            self._give_equations(max(now + 0.4, self._hushed), slice(skips, None))

    def _abide(self, now: float, ruled: Chase, event: Event) -> None:
        match event:
            case e.Lost() | e.Won() | e.Tied():
                self._score(event)
            case e.Fouled():
                self.tally["fouls"] += 1
            case e.Dropped() if not ruled.catch:
                self._let_go()
        if isinstance(event, e.Spread | e.Won | e.Tied):
            self.tally["missed"] += bool(self._owed or self.truth.state.catch)
            state = replace(self.truth.state, lives=ruled.lives, over=ruled.over, winner=None)
            self.truth.state = state.spread_to(ruled.holders)
            self._owed, self._under_way, self._argument = [], [], None
            for dice in list(self.bodies.lying):
                self.bodies.lift(now + 0.5, dice)
            if self._random.random() < 0.3:
                self._hushed = now + 1.5

    def _score(self, ruling: Event) -> None:
        if self.truth.state.catch and not self._owed:
            self._record(self.truth.due(float("inf")))
        true = self._owed.pop(0) if self._owed else None
        if isinstance(ruling, e.Lost):
            losers = true.losers if isinstance(true, e.Lost) else ()
            right, fair = ruling.losers == losers, dict(ruling.losers).keys() <= dict(losers).keys()
        elif isinstance(ruling, e.Won):
            right = isinstance(true, e.Won) and true.seat == ruling.seat
            last = self.truth.events[-1]  # The table may just have given up waiting for this win.
            fair = isinstance(last, e.Won) and last.seat == ruling.seat
        else:
            right, fair = isinstance(true, e.Tied), True
        self.tally["right" if right else "missed" if fair else "unjust"] += 1

    def _let_go(self) -> None:
        """The referee has not ruled, so play goes on from where it stopped."""
        if self._owed:
            # Finalists who tie roll again, whether or not they are told to.
            self.tally["missed"] += not isinstance(self._owed[0], e.Tied)
            final = self._before.in_final
            self.truth.state = self._before.spread_to(()) if final else self._before
        self._owed, self._argument = [], None

    def _remind(self, now: float) -> None:
        """The referee has not noticed, so someone says it again."""
        bodies, game = self.bodies, self._before if self._owed else self.truth.state
        patience = SHOUT_AGAIN_S if self._argument else PATIENCE_S
        if now < max(self._stirred, self._hushed, *bodies.talking) + patience:
            return
        self._reminders += 1
        if self._argument and self._reminders <= 3:
            bodies.say(now, self._argument[0], SHOUT)
        elif game.in_final and self._reminders <= 2 and isinstance(self._owed[0], e.Won):
            winner = self._owed[0].seat
            bodies.call(now, winner, [c.sum for c in game.calls if c.seat == winner][-1])
        elif game.in_final and self._reminders <= 1 and isinstance(self._owed[0], e.Tied):
            self._stirred = now  # They look to the referee for a moment more.
        elif game.catch and not self._owed:
            self.tally["catches called"] += 1
            teller = game.catch.before.holders[game.catch.pair or 0]
            bodies.say(now, teller, f"referee, caught {game.players[game.catch.seat]}")
        else:
            self._let_go()

    def _give_equations(self, at: float, which: slice = slice(None)) -> None:
        if self._argument:
            seat, sums = self._argument
            for called in sums[which]:
                self.bodies.call(at + 0.4, seat, called)

    def _answer(self, ruled: Chase, question: str) -> None:
        names, game, at = ruled.players, self._before, self._hushed + 0.5
        seat, sums = self._argument or (ruled.playing[0], [])
        named = self._named(ruled)
        if question.startswith("Who "):
            if named is not None:
                self.bodies.say(at, named, names[named])
        elif question.startswith("Was it"):
            right = named is not None and question == f"Was it {names[named]}?"
            self.bodies.say(at, seat if named is None else named, "yes" if right else "no")
        elif question == "Did someone challenge?":
            self.bodies.say(at, seat, "yes" if self._argument else "no")
        elif question.startswith("Do the dice show") and (roll := game.final_roll):
            shown = any(
                f" {listed(faces)}?" in question for faces in (roll.faces, roll.faces[::-1])
            )
            self.bodies.say(at, seat, "yes" if shown else "no")
        elif "was your last call" in question:
            caller = names.index(question.partition(",")[0])
            calls = [call.sum for call in game.calls if call.seat == caller]
            agrees = any(_is_asked(called, question) for called in calls[-1:])
            self.bodies.say(at, caller, "yes" if agrees else "no")
        elif "before the shout" in question:
            asked = names.index(question.partition(",")[0])
            self.bodies.say(at, asked, "yes" if self._had(asked, question) else "no")
        elif "shouted once already" in question:
            self.bodies.say(at, seat, "yes" if self._argument and self._reminders else "no")
        elif "still in" in question and self._argument:
            self.bodies.say(at, seat, "yes" if game.lives[seat] else "no")
        elif "did you say" in question.lower() and sums:
            self.bodies.say(at, seat, "yes" if _is_asked(sums[-1], question) else "no")
        elif "what did" in question.lower():
            self._give_equations(self._hushed, slice(1))
        else:
            self._give_equations(self._hushed, slice(-1 if "right" in question else None, None))

    def _had(self, seat: Seat, question: str) -> bool:
        """Whether a player had corrected their call, or rolled, when the shout stopped play."""
        game = self._before if self._argument else self.truth.state
        if "corrected" in question:
            rolled = [call.roll.at for call in game.calls if call.seat == seat]
            return len(rolled) > 1 and rolled[-1] == rolled[-2]
        rolls = [pair.roll for pair in game.pairs if pair.roll]
        meant = [c.roll for c in game.calls if self._argument and c.sum == self._argument[1][0]]
        if meant and game.left_of(meant[-1].seat) == seat:  # It is about those dice.
            return all((roll.at, roll.seat) != (meant[-1].at, meant[-1].seat) for roll in rolls)
        return any(roll.seat == seat for roll in rolls)

    def _named(self, ruled: Chase) -> Seat | None:
        """Who challenged, or was first, or is caught."""
        true = self.truth.state
        if ruled.challenge:
            return self._argument[0] if self._argument else None
        if ruled.in_final:
            return true.lead.seat if true.lead else true.winner
        return true.catch.seat if true.catch else None


def _is_asked(called: Sum, question: str) -> bool:
    turned = replace(called, a=called.b, b=called.a)
    return any(f" {spoken(words)}?" in question for words in (called, turned))

"""Sees one challenge, catch or final through: listens, weighs the stories, and acts on them."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial

from speech.hearings import Hearing, Phrase, Player, YesNo
from tableref.games.chase import events as e
from tableref.games.chase.fold import CATCH_S
from tableref.games.chase.rules import RULES
from tableref.games.chase.state import Chase, Roll
from tableref.games.match import Event, Match, Refusal, Seat
from tableref.referee import doubt
from tableref.referee.chase import catches, lines, races, replies
from tableref.referee.chase.challenges import NOT_MADE_OUT, Challenges
from tableref.referee.chase.follower import Follower
from tableref.referee.chase.replies import Asked, Ending
from tableref.referee.chase.signs import LIKELIHOODS, weighs
from tableref.referee.chase.throws import AIR_S
from tableref.referee.doubt import Story
from tableref.referee.messages import Query
from tableref.referee.umpire import LOST, Alarm, Umpire
from vision.sightings import Die

PAUSE_S = 1.1  # After this much quiet we may rule.
TIE_PAUSE_S = 0.6  # In a final, which only waits for the rival's call.
WAIT_S = 3.5  # After this much we may ask, or let go. Our own words may drown theirs.
LOOK_S = 0.5  # A catch grows surer with every moment in which nobody stirs.
LONGEST_S = 45
MOST_QUESTIONS, MOST_WITH_AN_ARRAY = 3, 2
PLAYED_ON = 3  # Throws.
STRAINS = (  # If the likeliest story has these, the true one may be one that we have not told.
    *("thrower unsure", "call muffled", "call unheard", "call from another seat"),
    *("not yet", "a shout may be hidden", "others call on", "passer throws again"),
    *("correction unheard", "no correction", "words about these dice left over"),
    *("finalist nearer another seat", "finalist from another seat"),
)


class Case:
    def __init__(
        self,
        umpire: Umpire[Chase],
        follower: Follower,
        race: tuple[Roll, Sequence[Die]] | None = None,
    ) -> None:
        self.umpire, self._follower, self.race = umpire, follower, race
        self.shouts: list[Hearing] = []  # The first is when play stopped.
        self.began, self.announced = umpire.now, umpire.present
        # Finalists may name the winner unasked.
        self._asked = [Asked(race[0].at, races.WHO, aloud=False)] if race else []
        self._questions = 0
        self.weighed = self._decided = -math.inf  # When, most recently.
        self._endings = cache(self._ending)

    def alarms(self) -> Iterator[Alarm]:
        """At each pause it rules if it can. After a longer wait it must rule, ask or let go."""
        umpire = self.umpire
        sounds = [
            s.end for s in umpire.sounds_between(self.began - 0.01, math.inf) if s.phrase != LOST
        ]
        stirred = max([self.began, *sounds, *(asked.at for asked in self._asked)])
        if self.race and not (sounds and max(sounds) > self._decided):
            return  # A final stays open until somebody calls it.
        pause = umpire.lull(
            stirred + (TIE_PAUSE_S if self.race and not self._questions else PAUSE_S)
        )
        answered = not self._questions or (sounds and max(sounds) > self._asked[-1].at)
        patience = umpire.lull(stirred + WAIT_S * (1 if answered else 1.7))
        if umpire.game.catch and not self.shouts:
            pause = umpire.lull(max(self.announced + CATCH_S, self.weighed + LOOK_S))
            patience += WAIT_S
        argued = not self.shouts or max(sounds, default=0) > self.shouts[-1].end + AIR_S / 2
        if pause > self.weighed and argued:
            yield pause, partial(self.weigh, may_wait=True)
        over = len(self._follower.throws_since(self.began + AIR_S)) >= PLAYED_ON
        yield (
            umpire.now
            if over
            else min(patience, max(self.began + LONGEST_S, self.weighed + WAIT_S)),
            self.weigh,
        )

    def weigh(self, may_wait: bool = False, may_ask: bool = True) -> None:
        umpire = self.umpire
        self.weighed = umpire.now
        weighed = doubt.chances(self.stories(), LIKELIHOODS)
        stories = [story for _, story in weighed]
        may_ask = may_ask and not may_wait and umpire.now < self.began + LONGEST_S
        decision = doubt.decide(weighed, self._worth_asking(stories) if may_ask else ())
        # Nobody is out for words that we never heard, however sure we are that they were wrong.
        if isinstance(decision, Story) and not decision.signs.get(NOT_MADE_OUT):
            self._rule(decision)
        elif isinstance(decision, Query):
            self._ask(decision)
        elif not may_wait:
            self._let_go(weighed)

    def stories(self) -> list[Story]:
        umpire, catch = self.umpire, self.umpire.game.catch
        told = list(races.stories(umpire, *self.race)) if self.race else [Story({})]
        if self.shouts:
            closes = max(catch.deadline, self.announced + CATCH_S) if catch else math.inf
            told = list(Challenges(umpire, self._follower, self.shouts, closes).stories())
        if catch:
            shouted = self.shouts[0].end if self.shouts else None
            told = [
                one.then(other)
                for one in catches.stories(umpire, self._follower, catch, shouted)
                for other in told
            ]
        sounds, stories = umpire.heard_since(self.began - 1), []
        for story in told:
            ending = self._endings(story.moves)
            said = replies.signs(story, ending, self._asked, sounds, umpire.seating)
            stories.append(replace(story, signs=story.signs | said, ruling=ending))
        # Whatever fits best, something that we have not thought of may fit as well.
        best = max((story.signs for story in stories), key=weighs)
        unforeseen = {f"none of these, with {sign}": 1.0 for sign in STRAINS if best.get(sign)}
        unforeseen["none of these, with the table astray"] = self._follower.attendance.astray
        unforeseen["none of these"] = 1
        return [*stories, Story(unforeseen)]

    def _ending(self, moves: tuple[Event, ...]) -> Ending:
        match = Match(RULES, before := self.umpire.game)
        for move in moves:
            if isinstance(decision := match.decide(move), Refusal):  # As for one who is out.
                match.record(self._dropped(match))
                break
            match.record(decision)
        if match.state.catch or match.state.lead:
            match.record(match.due(math.inf))
        lost = [
            seat for event in match.events if isinstance(event, e.Lost) for seat, _ in event.losers
        ]
        if before.in_final and match.state.winner is not None:
            lost = [before.left_of(match.state.winner)]
        return Ending(
            frozenset(lost), any(isinstance(one, e.Spread | e.Tied) for one in match.events)
        )

    def _dropped(self, match: Match[Chase]) -> list[Event]:
        decision = match.decide(e.Dropped(0, "no open call"))
        return decision if isinstance(decision, list) else []

    def _worth_asking(self, stories: Sequence[Story]) -> list[Query]:
        """Nothing of a table that is playing on. A question is repeated only if nobody answered."""
        sounds = self.umpire.heard_since(self.began - 1)
        placed = any(sound.bearing is not None for sound in sounds)
        if self._questions >= (
            MOST_WITH_AN_ARRAY if placed else MOST_QUESTIONS
        ) or self._follower.throws_since(self.began + AIR_S):
            return []
        sure = [sound.end for sound in sounds if sound.sure]
        answered = {
            asked.query
            for asked in self._asked[-self._questions :]
            if self._questions and max(sure, default=0) > asked.at
        }
        return [
            query
            for query in dict.fromkeys(
                q
                for story in stories[:20]
                for q, truth in story.answers.items()
                if truth is not False
            )
            if query not in answered
        ]

    def _ask(self, query: Query) -> None:
        umpire = self.umpire
        self._asked.append(asked := Asked(umpire.present, query))
        self._questions += 1

        def tapped(answer: Phrase | None) -> None:
            asked.tapped = answer
            if answer:
                self.weigh()

        text, kind = (
            lines.question(umpire.game, query),
            Player if query.topic in replies.NAMES else YesNo,
        )
        umpire.question = None
        if query.topic == "equations":
            umpire.say("question", text, query=query)
        else:
            umpire.ask(text, tapped, kind, query=query, by_ear=False)

    def _rule(self, story: Story) -> None:
        umpire, self._decided = self.umpire, self.umpire.now
        for move in story.moves:
            if not umpire.move(replace(move, at=move.at or umpire.now), quietly=True):
                umpire.move(e.Dropped(umpire.now, "no open call"), quietly=True)
                break
        if umpire.game.catch or umpire.game.lead:
            umpire.record(umpire.match.due(math.inf))

    def _let_go(self, weighed: Sequence[doubt.Weighed]) -> None:
        umpire, self._decided = self.umpire, self.umpire.now
        umpire.question = None
        losses: dict[frozenset[Seat], float] = defaultdict(float)
        for chance, story in weighed:
            if isinstance(story.ruling, Ending) and not self.race:
                losses[story.ruling.losers] += chance
        for losers, chance in losses.items():
            self._follower.attendance.suspect(losers, chance)
        if self.race and weighed[0][1].moves and umpire.game.dice:
            umpire.move(e.Tied(umpire.now), quietly=True)
        if umpire.game.catch:
            umpire.move(e.HeldBack(umpire.now), quietly=True)
        if umpire.game.challenge:
            umpire.move(e.Dropped(umpire.now, "doubt"), quietly=True)

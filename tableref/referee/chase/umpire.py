"""Referees Math Dice Chase."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from speech.hearings import (
    Challenge,
    Command,
    Equation,
    Hearing,
    Number,
    Phrase,
    Player,
    Remark,
    Unclear,
    YesNo,
)
from tableref.games.chase import events as e
from tableref.games.chase import setup as chase
from tableref.games.chase.challenge import pick
from tableref.games.chase.fold import CATCH_S
from tableref.games.chase.rules import RULES
from tableref.games.chase.state import Chase
from tableref.games.match import Event, Match, Overruled, Refusal, Restored, Resumed, Seat, Undone
from tableref.games.settings import BadSetting, Setting, Setup
from tableref.hosting.chase import typed, views
from tableref.hosting.chase.host import Host
from tableref.hosting.chase.typed import as_sum
from tableref.hosting.dealing import Dealing, Learner, Wish
from tableref.referee.chase import explain, lessons, lines
from tableref.referee.chase.attendance import Attendance
from tableref.referee.chase.calls import BLUR_S, Calls
from tableref.referee.chase.case import Case
from tableref.referee.chase.coach import Coach
from tableref.referee.chase.final import Final
from tableref.referee.chase.follower import Follower
from tableref.referee.messages import Cue, Focus, Query, Senses, Told
from tableref.referee.seating import Seating
from tableref.referee.umpire import Alarm, Parse, Ruled, Umpire
from tableref.sayings import joined, line
from vision.sightings import Settled, Sighting

UPSETS = (e.Spread, e.Tied, e.Won, e.Ended, Undone, Overruled, Restored)
OUTCOMES = (e.Lost, e.Spread, e.Dropped, e.HeldBack)
LIKE_A_SHOUT = 0.6  # One that is less likely needs a second, or a challenger's words, to stop play.
DONT_KNOW = Remark("don't know")
LEANING = 25  # Degrees.
EARLIER_S = 8  # A shout may repeat one that was made this long ago.


class ChaseUmpire(Umpire[Chase]):
    SETTINGS = chase.SETTINGS
    TYPING = "Type a call as 8x4=32, or c to challenge, and press Enter."
    PATIENCE = 5  # Children miss questions, so they are asked a third time.

    def __init__(self, setup: Setup, senses: Senses, dealing: Dealing | None) -> None:
        super().__init__(setup, senses, dealing)
        self._attendance, self._final = Attendance(self), Final(self)
        self._follower = Follower(self, self._attendance)
        self._host = Host()
        self._coach = Coach(self, self._follower, self._host)
        self._calls = Calls(self, self._follower, self._coach)
        self._case: Case | None = None  # The challenge, catch or final that waits for a ruling.
        self._lit: dict[tuple[float, Phrase], Cue] = {}  # Cues given before their words' turn came.
        self._early: Cue | None = None
        self._unsaid: list[str] = []
        self._foreseen: tuple[Seat, float] | None = None  # A catch named ahead of its turn.
        saved = chase.DEALT in setup.settings and not (senses.camera or dealing)
        if self._hides_answers and not (saved or (dealing and not dealing.own_dice)):
            why = "in division real dice show the answer, so it cannot be played with short_answers"
            raise BadSetting(why, next(s for s in setup.settings if s[0] == "short_answers"))

    @property
    def _hides_answers(self) -> bool:
        return any(level.short_answers and level.operation == "/" for level in self.game.levels)

    def saved_settings(self) -> tuple[Setting, ...]:
        return (*self.setup.settings, *[chase.DEALT] * bool(self.dealing and self._hides_answers))

    def meet(self, learners: Mapping[Seat, Learner], best_streak: int) -> None:
        super().meet(learners, best_streak)
        self._host.meet(self.game, learners)
        self._coach.meet(learners, best_streak)

    def spoke(self, text: str, at: float) -> None:
        self._coach.spoke(text, at)

    def new_match(self) -> Match[Chase]:
        return Match(RULES, chase.start(self.setup.players, self.setup.settings))

    @classmethod
    def by_voice(cls, setup: Setup) -> Setup:
        kept = [setting for setting in setup.settings if setting[0] not in ("mode", "pairs")]
        shared = [("mode", "coach"), ("pairs", "1")] if len(setup.players) > 1 else []
        return replace(setup, settings=(*kept, *shared))

    def see(self, sighting: Sighting) -> None:
        game = self.game
        single = isinstance(sighting, Settled) and len(sighting.dice) == 1
        if single and self._case and (game.catch or game.challenge):
            self._case.weigh(may_ask=False)  # The table has gone on to the final.
        if game.paused is None:
            self._attendance.see(sighting)
        if self.game.in_final:
            self._final.see(sighting)
        else:
            self._follower.see(sighting)

    def glimpse(self, hearing: Hearing) -> None:
        super().glimpse(hearing)
        game = self.game
        if game.options.mode != "classic" or game.in_final:
            return
        if isinstance(hearing.phrase, Equation):
            self._light(hearing, "heard")
        elif isinstance(hearing.phrase, Challenge) and hearing.sure and not game.challenge:
            self._light(hearing, "challenge")

    def light_early(self, hearing: Hearing) -> None:
        game, called = self.game, as_sum(hearing.phrase)
        if game.in_final or game.challenge or game.catch:
            return
        if not called:
            if game.options.mode == "classic" and isinstance(hearing.phrase, Challenge):
                self._light(hearing, "challenge")
        elif game.options.mode != "classic":
            if self._calls.is_right(hearing, called):
                self._light(hearing, "right")
        elif not called.bare or any(game.levels[seat].short_answers for seat in game.holders):
            self._light(hearing, "heard")

    def _light(self, hearing: Hearing, cue: Cue) -> None:
        words = hearing.start, hearing.phrase
        if words not in self._lit and not self.game.over and self.game.paused is None:
            self._lit[words] = cue
            self.say(cue)

    def foresee(self, sightings: Sequence[Sighting], seen: float) -> None:
        """Words under way hold us up for seconds, and the table should stop at a catch at once."""
        game = self.game
        if (
            self._case
            or self._foreseen
            or game.options.mode != "classic"
            or game.paused is not None
        ):
            return
        words = (sound.phrase for sound in self.sounds_between(self.now - CATCH_S, seen))
        if (
            Challenge() not in words
            and (seat := self._follower.looming(sightings, seen)) is not None
        ):
            self._foreseen = seat, seen
            self.say(*lines.about(game, game, e.Caught(seen, seat)) or (None,))

    def _take_back_catch(self) -> None:
        self._foreseen = None
        if not self._case:
            self._follower.go_on()
            self.say("go", line("chase.catch_off"))

    def hear(self, hearing: Hearing) -> None:
        self._early = self._lit.pop((hearing.start, hearing.phrase), None)
        self._hear(hearing)
        self._early = None

    def _hear(self, hearing: Hearing) -> None:
        game, called = self.game, as_sum(hearing.phrase)
        if game.over or game.paused is not None:
            return
        if isinstance(hearing.phrase, Challenge):
            self._shouted(hearing, hearing.sure or hearing.probability >= LIKE_A_SHOUT)
        elif isinstance(hearing.phrase, Command):
            if not self.question:
                plain = hearing.sure and not hearing.rivals  # Or it may be another name.
                self._caught(hearing.phrase, plain)
        elif game.challenge:
            if called and game.challenge.seat not in self._computers:
                at = game.challenge.at
                self._take_up_challenge([Hearing(Challenge(), True, at, at, at)])
        elif called and not game.in_final and pick(game, called)[1] and self._shouts(hearing):
            self._shouted(hearing, True)  # A call is repeated after something like a shout.
        elif game.catch:
            return
        elif hearing.phrase == DONT_KNOW:
            self._coach.help_out(self.seating.speaker(hearing.bearing), hearing.sure)
        elif isinstance(remark := hearing.phrase, Remark):
            if remark.name == "you're out" and remark.seat is not None:
                self._attendance.suspect([remark.seat])
        elif game.in_final:
            if called:
                self._final.hear(hearing, called)
        elif hearing.amends and not self._calls.reopened(hearing):
            return
        elif called:
            self._calls.hear(hearing, called)
        elif hearing.phrase == Unclear() and not self.question:
            self._calls.missed(hearing)

    def _shouts(self, last: Hearing) -> list[Hearing]:
        """What has sounded like a shout from a player, since play last went on."""
        game, seating = self.game, self.seating
        sounds = self.heard_since(max(last.start - EARLIER_S, self._follower.went_on))
        return [
            sound
            for sound in sounds
            if isinstance(sound.phrase, Challenge)
            if any(seating.may_be_from(sound.bearing, seat, LEANING) for seat in game.playing)
            or seating.speaker(sound.bearing) is None
        ]

    def _shouted(self, hearing: Hearing, plain: bool) -> None:
        shouts = self._shouts(hearing)
        if (
            shouts
            and (plain or len(shouts) > 1)
            and self.move(e.Shouted(self.now, None), quietly=True)
        ):
            self._take_up_challenge(shouts)

    def _take_up_challenge(self, shouts: list[Hearing]) -> None:
        self._case = self._case or Case(self, self._follower)
        self._case.shouts = self._case.shouts or shouts

    def told(self, told: Told) -> None:
        pending = self.game.challenge
        if isinstance(told.phrase, Challenge):
            self.move(e.Shouted(told.at, told.seat))
        elif isinstance(told.phrase, Command):
            self._caught(told.phrase)
        elif called := as_sum(told.phrase):
            self.move(e.Said(told.at, told.seat, called, thought=self._coach.tapped(told)))
        elif told.phrase == DONT_KNOW and self._coach.help_out(told.seat, sure=True):
            return
        elif pending and told.seat == pending.seat and told.phrase == Remark("never mind"):
            self.move(e.Dropped(told.at, "withdrawn"))
        elif pending and told.seat is not None and isinstance(told.phrase, Player):
            self.move(e.Named(told.at, told.seat, told.phrase.seat))
        else:
            self.refuse(Refusal("no_call", told.seat))

    def _caught(self, command: Command, plain: bool = True) -> None:
        def answered(phrase: Phrase | None) -> None:
            if isinstance(phrase, Player):
                self.move(e.Caught(self.now, phrase.seat))

        if command.name != "caught" or self.game.catch:
            return
        named = [] if command.seat is None else [Player(command.seat)]
        if named and plain:
            answered(named[0])
        else:
            playing = self.game.playing
            query = Query("who is caught")
            text = lines.question(self.game, query)
            self.ask(text, answered, Player, insist=True, likely=named, among=playing, query=query)

    def announce(self, before: Chase, event: Event) -> None:
        game = self.game
        last = self.match.events[-2] if self.match.events[1:] else None
        overtaken = isinstance(event, OUTCOMES) and self._follower.gathered
        followed = isinstance(last, e.Benched | e.Reinstated) or (
            overtaken and isinstance(event, e.Spread)
        )
        if len(self.seating.hands) != len(game.players):
            self.seating = Seating.even(len(game.players))
        self._host.follow(game, event, self._computers)
        coached = self._coach.follow(before, event)
        self._keep_track(event, followed)
        self._open_or_close_case(event)
        if followed and not isinstance(event, e.Won):
            return  # The table is playing on, and needs no telling who has the dice.
        if isinstance(event, e.Caught) and self._foreseen and self._foreseen[0] == event.seat:
            if self._case:
                self._case.announced = self._foreseen[1]
            self._foreseen = None
            return
        shown = views.caption(before, game, event)
        own_turn = (
            isinstance(event, e.Rolled | e.Called | e.Helped | e.Missed) and not game.in_final
        )
        to = getattr(event, "seat", None) if own_turn else None
        if told := self.dealing and lines.dealt(game, event, self._computers):
            self.say(None, told, to=to)
        if (
            said := coached
            or lines.about(before, game, event, self._computers)
            or (shown and (None, ""))
        ):
            (cue, text), caption = said, shown
            seen = isinstance(event, e.Benched | e.Reinstated) and self._attendance.in_final
            if overtaken and not isinstance(event, e.Lost):
                text, caption = "", text
            elif seen or (overtaken and len(game.playing) == 2):
                self._unsaid.append(text)  # We would drown the finalists' calls.
                return
            if text and self._unsaid:
                self.say(None, " ".join(self._unsaid))
                self._unsaid.clear()
            if (
                isinstance(event, e.Shouted | e.GotAway)
                and self.senses.microphone
                and not self.dealing
            ):
                text, caption = "", text  # We would drown the challenger's first words.
            if isinstance(event, e.Called) and cue == "question" and self._is_outdated(event):
                return
            query = Query("call again", event.seat) if isinstance(event, e.Missed) else None
            if isinstance(event, e.Called) and cue == "question":
                query = Query("roll again" if event.sure else "call again", event.seat)
            self.say(None if cue == self._early else cue, text, caption, query, to)

    def _keep_track(self, event: Event, followed: bool) -> None:
        """Tells those who follow the dice what has changed."""
        game = self.game
        if isinstance(event, (*UPSETS, e.Dropped, e.HeldBack, Resumed)):
            self._follower.go_on()
        if isinstance(event, UPSETS):
            lying = self._attendance.lying if followed else []
            self._foreseen = None
            self._follower.deal_again([] if game.in_final else lying)
            self._final.forget()
            if not followed:
                self._attendance.stop()
            for settled in lying if game.in_final else ():
                self._final.see(settled, again=True)
        if isinstance(event, e.Shouted | e.Caught):
            self._attendance.stop()
            self._follower.stop()

    def _open_or_close_case(self, event: Event) -> None:
        game, sensed = self.game, self.senses.camera and not self.dealing
        race = self._case and self._case.race
        racing = race and not game.over and game.final_roll and game.final_roll.at == race[0].at
        if self._case and not (game.catch or game.challenge or racing):
            self._case = self.question = None
        if sensed and game.catch and not self._case:
            self._case = Case(self, self._follower)
        elif self.senses.microphone and game.final_roll and isinstance(event, e.Rolled):
            self._case = Case(self, self._follower, (game.final_roll, self._final.dice))

    def _is_outdated(self, unsure: e.Called) -> bool:
        """They, or the other finalist, have called by the time that we could ask again."""
        final = self.game.in_final
        later = self.sounds_between(
            unsure.at + BLUR_S, self.present, None if final else unsure.seat
        )
        again = (sound for sound in later if final or sound.start > unsure.at)
        return not unsure.sure and any(as_sum(sound.phrase) for sound in again)

    @property
    def _computers(self) -> Collection[Seat]:
        return self.dealing.computers if self.dealing else ()

    def wishes(self) -> Iterator[Wish]:
        if self.dealing:
            yield from self._host.wishes(self.game, self.dealing, self.own_screens)

    def alarms(self) -> Iterator[Alarm]:
        yield from self._follower.alarms()
        yield from self._coach.alarms()
        if self._case:
            yield from self._case.alarms()
        if (until := self._host.fair_until) is not None:
            yield until, self._host.end_fair_turn
        if self._foreseen:
            yield self._foreseen[1] + CATCH_S, self._take_back_catch

    def grace(self) -> float:
        """The rules' own clocks wait for a case."""
        return math.inf if self._case and not self.game.lead else 0

    def run_out(self) -> None:
        if self._case:
            self._case.weigh(may_ask=False)
        super().run_out()

    def full_table(self) -> Seating:
        return self._attendance.full_table if self.game.out else self.seating

    def briefing(self) -> str:
        return lines.briefing(self.game)

    def opening(self) -> str:
        if self.game.options.check:
            return joined(line("coach.check", name=self.game.players[0]), line("chase.go"))
        return joined(lessons.levels(self.game), self.briefing())

    def lesson(self, seat: Seat | None = None) -> str:
        return lessons.lesson(
            self.game, seat, asked=bool(self.dealing and not self.dealing.own_dice)
        )

    def score(self) -> str:
        return explain.score(self.game, self.now)

    def why(self) -> str:
        ruled = self.ruled()
        return explain.why(self.game, self.overruled_since(ruled.at if ruled else 0))

    def ruled(self, verdicts: bool = False) -> Ruled | None:
        return explain.ruled(self.game, verdicts)

    def named(self, move: Event) -> str:
        return explain.named(self.game, move)

    def moment(self, seat: Seat | None) -> object:
        return views.moment(self.game, seat)

    def still_here(self) -> tuple[str, ...]:
        here = {*self.game.playing, *(out.seat for out in self.game.out)}
        return tuple(self.game.players[seat] for seat in sorted(here))

    def focus(self) -> Focus:
        game = self.game
        callers = {*game.holders, *(pair.roll.seat for pair in game.pairs if pair.roll)}
        if game.challenge:
            callers = {*game.playing} if game.challenge.seat is None else {game.challenge.seat}
        stopped = self.question and (game.challenge or game.in_final)
        kinds: list[type[Phrase]] = [Number, Remark] if stopped else [Equation, Number, Remark]
        if game.in_final:
            kinds.append(Player)
        if self._case and self.question:
            kinds.append(YesNo)
        listening = self.listening(kinds, sorted(callers or game.playing))
        listening = replace(listening, twice=bool(game.challenge or game.in_final))
        return Focus(
            frozenset({"d6" if game.options.sides == 6 else "d12"}), listening, game.holders
        )

    def view(self) -> dict[str, Any]:
        pending = self.game.challenge
        heard = [s for s in self.heard_since(pending.at) if s.start > pending.at] if pending else []
        return views.view(self.game, [said for s in heard if s.sure and (said := as_sum(s.phrase))])

    def result(self) -> dict[str, Any]:
        return views.result(self.game)

    def read_line(self, at: float, seat: Seat | None, words: list[str], parse: Parse) -> Event:
        return typed.read(self.game, at, seat, words, parse)

    def write_line(self, move: Event) -> tuple[Seat | None, list[str]]:
        return typed.write(self.game, move)

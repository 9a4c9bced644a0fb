"""Referees Math Dice Chase."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from speech.hearings import Challenge, Command, Equation, Hearing, Number, Phrase, Player, Unclear
from tableref.games.chase import events as e
from tableref.games.chase import setup as chase
from tableref.games.chase.fold import CATCH_S
from tableref.games.chase.rules import RULES
from tableref.games.chase.state import Catch, Chase
from tableref.games.match import Event, Match, Overruled, Resumed, Seat, Undone
from tableref.games.settings import Setup
from tableref.referee.agenda import Wish
from tableref.referee.chase import computer, dealer, explain, lines, typed, views
from tableref.referee.chase.calls import BLUR_S, Calls
from tableref.referee.chase.final import Final
from tableref.referee.chase.follower import REACH_S, Follower
from tableref.referee.chase.interview import FRUITLESS_S, WAIT_S
from tableref.referee.chase.shouts import Shouts
from tableref.referee.chase.witnesses import as_sum
from tableref.referee.messages import Cue, Dealing, Focus, Query, Senses, Told, Topic
from tableref.referee.seating import Seating
from tableref.referee.umpire import Alarm, Parse, Umpire
from tableref.referee.wording import listed
from vision.sightings import Lifted, Settled, Sighting

UPSETS = (e.Spread, e.Tied, e.Won, e.Ended, e.Dropped, Undone, Overruled)


class ChaseUmpire(Umpire[Chase]):
    SETTINGS = chase.SETTINGS
    LESSON = lines.LESSON
    TYPING = "Type a call as 8x4=32, or c to challenge, and press Enter."
    PATIENCE = 5  # Children miss questions, so they are asked a third time.

    def __init__(self, setup: Setup, senses: Senses, dealing: Dealing | None) -> None:
        super().__init__(setup, senses, dealing)
        self._follower, self._final = Follower(self), Final(self)
        self._calls = Calls(self, self._follower)
        self._shouts = Shouts(self, self._follower, self._calls)
        self._lit: dict[Hearing, Cue] = {}  # Cues that were given before their hearing's turn came.
        self._early: Cue | None = None
        self._foreseen: Catch | None = None  # Announced before its turn came.

    def new_match(self) -> Match[Chase]:
        return Match(RULES, chase.start(self.setup.players, self.setup.settings))

    @classmethod
    def by_voice(cls, setup: Setup) -> Setup:
        kept = [setting for setting in setup.settings if setting[0] not in ("mode", "pairs")]
        shared = [("mode", "coach"), ("pairs", "1")] if len(setup.players) > 1 else []
        return replace(setup, settings=(*kept, *shared))

    def see(self, sighting: Sighting) -> None:
        if isinstance(sighting, Settled) and self._follower.starts_afresh(sighting):
            self.record(self.match.due(sighting.at))  # The table has not waited for us.
        (self._final if self.game.in_final else self._follower).see(sighting)

    def glimpse(self, hearing: Hearing) -> None:
        super().glimpse(hearing)
        game = self.game
        if game.options.mode != "classic" or game.in_final or game.over or game.paused is not None:
            return
        if isinstance(hearing.phrase, Equation):
            self._lit[hearing] = "heard"
            self.say("heard")
        elif isinstance(hearing.phrase, Challenge) and hearing.sure and not game.challenge:
            self._lit[hearing] = "challenge"
            self.say("challenge")

    def foresee(self, sightings: Sequence[Sighting], seen: float) -> None:
        """Words under way hold us up for seconds, and the table should stop at a catch at once."""
        game, follower = self.game, self._follower
        stopped = game.catch or game.challenge or game.paused is not None or self.question
        if stopped or self._foreseen or game.options.mode != "classic" or not game.pairs:
            return
        lifts = [one.at for one in sightings if isinstance(one, Lifted)]
        lifts += [one.lifted or seen for p, one in follower.pairs.items() if game.pairs[p].standing]
        words = (sound.phrase for sound in self.sounds_between(self.now - CATCH_S, seen))
        if min(lifts, default=seen) + REACH_S > seen or Challenge() in words or follower.wary:
            return
        scout = ChaseUmpire(self.setup, self.senses, None)
        scout.match.state, scout.seating, scout.now = game, self.seating, self.now
        scout.sounds.extend([*self.sounds, Hearing(Unclear(), False, self.now, seen, seen)])
        follower.copy_to(scout._follower)
        for sighting in sightings:
            scout.run_until(sighting.at)
            scout.see(sighting)
        scout.run_until(seen)
        if catch := scout.game.catch:
            self._foreseen, self._shouts.announced = catch, seen
            self.signals.append(scout.said[-1])
            self.said.append(scout.said[-1])

    def _take_back_catch(self) -> None:
        self._foreseen = None
        if not (self.game.catch or self.game.challenge):
            self._follower.go_on()
            self.say("go", lines.CATCH_OFF)

    def hear(self, hearing: Hearing) -> None:
        self._early = self._lit.pop(hearing, None)
        self._hear(hearing)
        self._early = None

    def _hear(self, hearing: Hearing) -> None:
        game, called = self.game, as_sum(hearing.phrase)
        if game.over or game.paused is not None:
            return
        if isinstance(hearing.phrase, Challenge):
            self._shouts.hear(hearing)
        elif isinstance(hearing.phrase, Command):
            if not self.question:
                plain = hearing.sure and not hearing.rivals  # Or it may be another name.
                self._caught(hearing.phrase, plain)
        elif game.challenge:
            self._shouts.hear_challenger(hearing)
        elif not called:
            if hearing.phrase == Unclear() and not (game.catch or self.question):
                self._calls.missed(hearing)
        elif game.in_final:
            self._final.hear(hearing, called)
        elif not self._shouts.follow_up(hearing, called) and not game.catch:
            self._calls.hear(hearing, called)

    def told(self, told: Told) -> None:
        if isinstance(told.phrase, Challenge):
            self.move(e.Shouted(told.at, told.seat))
        elif isinstance(told.phrase, Command):
            self._caught(told.phrase)
        elif called := as_sum(told.phrase):
            self.move(e.Said(told.at, told.seat, called))
        else:
            self.say(None, self.addressed(told.seat, "that is not a call."))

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
        if isinstance(event, UPSETS):
            self.question = None
            self._shouts.interview = self._foreseen = None
            if not isinstance(event, e.Dropped):
                self._follower.forget()
                self._final.forget()
        if isinstance(event, e.Dropped | Resumed):
            self._follower.go_on()
        if isinstance(event, e.Caught) and self._foreseen and self._foreseen.seat == event.seat:
            self._foreseen = None
            return
        if game.catch and not before.catch:
            self._shouts.announced = self.present
        if interview := self._shouts.interview:
            interview.give_up_at = self.now + FRUITLESS_S
            if isinstance(event, e.Nudged):
                interview.patient_until = self.present + WAIT_S
        if len(self.seating.hands) != len(game.players):
            self.seating = Seating.even(len(game.players))
        if self.dealing and (told := self._dealt(event, self.dealing)):
            self.say(None, told)
        if line := lines.about(before, game, event):
            cue, text = line
            caption = views.caption(game) if isinstance(event, e.Called) else ""
            if (
                isinstance(event, e.Shouted | e.GotAway)
                and self.senses.microphone
                and not self.dealing
            ):
                text, caption = "", text  # We would be deaf to the challenger's first words.
            if isinstance(event, e.Called) and cue == "question" and self._is_outdated(event):
                return
            query = None
            if isinstance(event, e.Nudged) and game.challenge:
                topic: Topic = "equations" if game.challenge.pair is None else "correction"
                query = Query(topic, game.challenge.seat)
            elif isinstance(event, e.Called) and cue == "question":
                query = Query("roll again" if event.sure else "call again", event.seat)
            self.say(None if cue == self._early else cue, text, caption, query)

    def _is_outdated(self, unsure: e.Called) -> bool:
        """They, or the other finalist, have called by the time that we could ask again."""
        final = self.game.in_final
        later = self.sounds_between(
            unsure.at + BLUR_S, self.present, None if final else unsure.seat
        )
        again = (sound for sound in later if final or sound.start > unsure.at)
        return not unsure.sure and any(as_sum(sound.phrase) for sound in again)

    def _dealt(self, event: Event, dealing: Dealing) -> str | None:
        """What players would have seen or heard for themselves at a real table."""
        game = self.game
        match event:
            case e.Rolled() if game.in_final:
                return f"{listed(game.final_roll.faces)}!" if game.final_roll else None
            case e.Rolled(seat=seat, faces=()):
                return self.addressed(seat, "roll and call.") if len(game.playing) > 1 else None
            case e.Rolled(seat=seat, faces=faces) if seat not in dealing.computers:
                return self.addressed(
                    seat, f"{lines.asked(dealer.meant(game.levels[seat], faces))}?"
                )
            case e.Called(seat=int(seat), sum=called) if seat in dealing.computers:
                return f"{game.players[seat]} says {lines.spoken(called)}."
            case e.Repeated(pair=pair) if game.challenge and (call := game.open_call(pair)):
                return self.addressed(
                    game.challenge.seat, f"{lines.spoken(call.sum)}. And rightly?"
                )
        return None

    def wishes(self) -> Iterator[Wish]:
        if dealing := self.dealing:
            yield from dealer.wishes(self.game, dealing, len(self.match.events))
            for seat, pace in dealing.computers.items():
                yield from computer.wishes(self.game, seat, pace, dealing.seed)

    def alarms(self) -> Iterator[Alarm]:
        yield from self._follower.alarms()
        yield from self._shouts.alarms()
        if self._foreseen:
            yield self._foreseen.at + CATCH_S, self._take_back_catch

    def grace(self) -> float:
        game = self.game
        if not self.senses.microphone:
            return 0
        if pending := game.challenge:
            interview = self._shouts.interview
            patient = max(pending.deadline, interview.patient_until if interview else 0)
            return self.lull(patient, pending.seat) - pending.deadline
        if not game.catch:
            return BLUR_S / 3 if game.lead else 0
        return self._shouts.final_at(game.catch) - game.catch.deadline

    def time_out(self, events: list[Event]) -> None:
        pending = self.game.challenge
        ends = pending is not None and pending.asked and isinstance(events[0], e.Lost | e.Dropped)
        if ends and pending and self.senses != Senses() and not self._left_in_silence(pending.at):
            self.move(e.Dropped(events[0].at, "doubt"))
        elif pending or not (self.game.catch and self._shouts.query(self.game.catch)):
            self.record(events)

    def _left_in_silence(self, shouted: float) -> bool:
        """Only sure silence fails a challenge."""
        repeated = next((ev.at for ev in self.match.events[::-1] if isinstance(ev, e.Repeated)), 0)
        return self.silent_since(max(shouted, repeated))

    def briefing(self) -> str:
        return lines.briefing(self.game)

    def score(self) -> str:
        return explain.score(self.game, self.now)

    def why(self) -> str:
        return explain.why(self.game)

    def focus(self) -> Focus:
        game = self.game
        callers = {*game.holders, *(pair.roll.seat for pair in game.pairs if pair.roll)}
        if game.challenge:
            callers = {*game.playing} if game.challenge.seat is None else {game.challenge.seat}
        stopped = self.question and (game.challenge or game.in_final)
        kinds = (Number,) if stopped else (Equation, Number)
        listening = self.listening(kinds, sorted(callers or game.playing))
        listening = replace(listening, twice=bool(game.challenge or game.in_final))
        return Focus(
            frozenset({"d6" if game.options.sides == 6 else "d12"}), listening, game.holders
        )

    def view(self) -> dict[str, Any]:
        return views.view(self.game)

    def result(self) -> dict[str, Any]:
        return views.result(self.game)

    def read_line(self, at: float, seat: Seat | None, words: list[str], parse: Parse) -> Event:
        return typed.read(self.game, at, seat, words, parse)

    def write_line(self, move: Event) -> tuple[Seat | None, list[str]]:
        return typed.write(self.game, move)

"""Referees Challenge."""

import cmath
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from speech.hearings import (
    Amendment,
    Challenge,
    Hearing,
    Number,
    Pass,
    Phrase,
    Pips,
    TileCount,
)
from tableref.games.dominoes import events as e
from tableref.games.dominoes import state
from tableref.games.dominoes.rules import RULES
from tableref.games.dominoes.state import Dominoes
from tableref.games.dominoes.tiles import paired
from tableref.games.match import Event, Match, Overruled, Refusal, Restored, Resumed, Seat, Undone
from tableref.games.settings import Setup
from tableref.hosting.dealing import Dealing, Wish
from tableref.hosting.dominoes import dealer, slips, typed, views
from tableref.hosting.dominoes.dealer import Dealer
from tableref.referee.dominoes import lines
from tableref.referee.dominoes.challenges import PATIENCE_S, Challenges
from tableref.referee.dominoes.hands import Hands
from tableref.referee.dominoes.inquiry import HALF_HEARD, Inquiry, is_roll
from tableref.referee.dominoes.plays import Plays
from tableref.referee.dominoes.rolls import Rolls
from tableref.referee.dominoes.table import Table
from tableref.referee.messages import Focus, Senses, Told
from tableref.referee.seating import nearest
from tableref.referee.umpire import Alarm, Parse, Ruled, Umpire
from tableref.sayings import joined, line
from vision.sightings import Die, Domino, Laid, Lifted, Rolled, Settled, Sighting

LAST_LOOK_S = 1.1  # What lies on the table as a recording ends is taken to lie there still.


class DominoesUmpire(Umpire[Dominoes]):
    SETTINGS = state.SETTINGS
    TYPING = "Type the tiles to lay as 2-4 4-6, or pass, or challenge and a name, and press Enter."

    def __init__(self, setup: Setup, senses: Senses, dealing: Dealing | None) -> None:
        super().__init__(setup, senses, dealing)
        self._table, self._inquiry = table, inquiry = Table(), Inquiry(self)
        self._rolls = Rolls(self, table, inquiry, self._carry_on)
        self._plays = Plays(self, table, self._rolls.catch_up)
        self._challenges = Challenges(self, table, inquiry, self._rolls, self._plays)
        self._hands = Hands(self, table, inquiry, self._plays)
        self.dealer = Dealer(self, dealing) if dealing and dealing.computers else None
        self._ending: str | None = None

    def new_match(self) -> Match[Dominoes]:
        return Match(RULES, state.start(self.setup.players, self.setup.settings))

    def resume(self, events: Sequence[Event], moves: Sequence[Event]) -> None:
        super().resume(events, moves)
        if self.dealer:
            self.dealer.deal()
        self._hands.begin()
        if self.game.challenge and self._watching:
            self._challenges.follow(self.game.challenge, undone=False)

    # Evidence.

    def see(self, sighting: Sighting) -> None:
        if isinstance(sighting, Laid):
            self._table.see(sighting)
            self._look()
        elif isinstance(sighting, Rolled | Settled | Lifted) and self._in_play:
            self._rolls.see(sighting)

    def hear(self, hearing: Hearing) -> None:
        phrase = hearing.phrase
        if self._inquiry.hear(hearing):
            return
        if isinstance(phrase, Challenge) and self._in_play and not self.dealer:
            if hearing.sure:
                self._challenges.shout(phrase.seat, hearing.start, hearing.bearing)
            elif hearing.probability >= HALF_HEARD:
                self._challenges.murmur = hearing
        elif hearing.sure and (self._in_play or isinstance(phrase, Amendment)):
            seat = nearest(hearing.bearing, self.seating.voices, self.game.order)
            self._take(None if self.dealer else seat, phrase)

    def told(self, told: Told) -> None:
        seat, phrase = told.seat, told.phrase
        watched = isinstance(phrase, Challenge) and self.senses.camera and self._in_play
        if seat is None or self.dealer or watched or isinstance(phrase, Amendment):
            self._take(seat, phrase)
        elif move := self._meant(told.at, seat, phrase):
            self.move(move)
        else:
            self.refuse(Refusal("no_move_here", seat))

    def _take(self, seat: Seat | None, phrase: Phrase) -> None:
        """Words said at the table, where most talk is not meant for the referee."""
        game, challenges = self.game, self._challenges
        match phrase:
            case Amendment():
                self.move(e.Amended(self.now, phrase.seat, phrase.count, phrase.of))
            case _ if self.dealer:
                self.dealer.take(seat, phrase)
            case Challenge(target):
                challenges.shout(target, self.now, None, seat)
            case Pass():
                self._plays.hear_pass(seat)
            case TileCount(count):
                target = game.challenge.target if game.challenge else None
                self._plays.hear_count(seat if target is None else target, count)
            case Pips() if challenges.cases:
                challenges.read_aloud(seat, phrase)
            case Pips() | Number() if game.counting or (game.may_count and self.question):
                self._hands.hear(seat, phrase)
            case Pips(values) if is_roll(values) and (not self.dealing or self.dealing.own_dice):
                murmur = challenges.murmur.end if challenges.murmur and game.open_plays else -99
                self._rolls.hear(values, self.now - max(murmur, self._table.faced) < PATIENCE_S)

    def _meant(self, at: float, seat: Seat, phrase: Phrase) -> Event | None:
        game = self.game
        match phrase:
            case Pass():
                return e.Passed(at, seat)
            case TileCount(count):
                return e.Played(at, seat, count)
            case Challenge(target):
                return e.Challenged(at, seat, target, not game.challenge and bool(self.dealing))
            case Pips(values) if game.throw and not game.throw.dice and is_roll(values):
                return e.Reread(at, values)
            case Pips(values) if game.challenge:
                target = game.challenge.target
                return e.Showed(at, seat if target is None else target, paired(values))
            case Pips(values) if game.may_count or not is_roll(values):
                return e.Showed(at, seat, paired(values))
            case Pips(values):
                return e.Rolled(at, seat, values)
            case Number(points) if game.may_count and points >= 0:
                return e.Counted(at, seat, points)
        return None

    def move(self, move: Event, quietly: bool = False) -> bool:
        if self.dealer and not self.dealer.allows(move):
            self.refuse(Refusal("dealt_tiles"))
            return False
        if isinstance(move, Resumed) and self.dealing and not self.dealer and self._in_play:
            self._rolls.roll(self._dealt_roll(self.dealing).dice)  # Nobody has to say pass.
            return True
        moved = super().move(move, quietly)
        if moved and (ending := self._ending_words()) != self._ending:
            self._ending = ending or self._ending if 0 in self.game.hands else None
            if ending:
                self.say(None, ending)
        return moved

    def _ending_words(self) -> str | None:
        """Nothing is said of a hand that is empty only by a doubtful count, or by our mending."""
        game, newest = self.game, self.match.events[-1]
        doubted = any(
            slack and not n for slack, n in zip(self._plays.slack, game.hands, strict=True)
        )
        mended = isinstance(newest, e.Amended) and newest.anyhow
        return None if doubted or mended else lines.ending(game)

    def _carry_on(self, thrower: Seat | None) -> None:
        self._challenges.close()
        self._hands.close(thrower)

    def _look(self) -> None:
        if self.game.paused is None:
            self._challenges.look()
            self._hands.look()

    # Time.

    def alarms(self) -> Iterator[Alarm]:
        if self._watching:
            yield from self._rolls.alarms()
            yield from () if self._rolls.unsettled else self._plays.alarms()
            yield from self._challenges.alarms()
            yield from self._hands.alarms()

    def run_out(self) -> None:
        if self._watching and self._in_play:
            self.run_until(self.now + LAST_LOOK_S)
            self._challenges.close()
            self._hands.weigh_all()
        super().run_out()

    def wishes(self) -> Iterator[Wish]:
        game, dealing = self.game, self.dealing
        if self.dealer:
            yield from self.dealer.wishes()
        elif dealing and not dealing.own_dice and not game.throw and not game.counting:
            yield Wish(game.throws, dealer.RULING_S, self._dealt_roll(dealing))

    def _dealt_roll(self, dealing: Dealing) -> e.Rolled:
        roll = dealer.roll(self.game, dealing.seed)
        return replace(roll, dice=()) if dealing.own_dice else roll

    @property
    def _in_play(self) -> bool:
        return not self.game.over and self.game.paused is None

    @property
    def _watching(self) -> bool:
        """Whether moves come to us by the senses, and not only typed or dealt."""
        return not self.dealer and self.senses != Senses()

    # What comes out.

    def announce(self, before: Dominoes, event: Event) -> None:
        game = self.game
        self._follow(before, event)
        if self.dealer:
            self.dealer.follow(event)
        cue, text = lines.about(before, game, event) or (None, "")
        if isinstance(event, e.Judged) and event.guessed and not self._challenges.vague:
            text = joined(
                text, line("dominoes.guessed_challenger", name=game.players[event.challenger])
            )
        # At a real table, a pass may have come from any voice.
        unsaid = isinstance(event, e.Passed) and self.senses.camera and not self.dealer
        caption = "" if unsaid else lines.caption(game, event)
        if cue or text or caption:
            self.say(cue, text, caption)

    def _follow(self, before: Dominoes, event: Event) -> None:
        """Whoever made the move, it may settle or outdate what we had open."""
        game, taken_back = self.game, isinstance(event, Undone | Overruled | Restored)
        if game.challenge and not before.challenge and self._watching:
            self._challenges.follow(game.challenge, taken_back)
        elif before.challenge and not game.challenge:
            self._challenges.settled(getattr(event, "seat", before.challenge.target))
        match event:
            case e.Rolled():
                self._rolls.begin(event.at)
                self._plays.begin()
                self._hands.begin()
            case e.Reread(dice=dice) if dice:
                self._inquiry.forget("roll")
            case e.Amended(seat=seat, of="tiles", anyhow=False):
                self._plays.slack[seat] = 0
                self._hands.recount(seat)
            case e.Scored(seat=seat):
                self._hands.scored(seat)
            case e.RoundEnded():
                self._plays.slack = [0] * len(game.players)
            case _ if taken_back and before.ruling is not game.ruling:
                if before.ruling and isinstance(before.ruling.event, e.Scored):
                    self._hands.distrust(before.ruling.event.seat)

    def briefing(self) -> str:
        return lines.briefing(self.game)

    def lesson(self, seat: Seat | None = None) -> str:
        return line("lesson.dominoes")

    def score(self) -> str:
        return lines.score(self.game)

    def why(self) -> str:
        return lines.why(self.game)

    def ruled(self, verdicts: bool = False) -> Ruled | None:
        game = self.game
        if self.dealer:  # It holds the tiles, so it cannot have misread them.
            return None
        if game.challenge:
            return Ruled("the challenge", self.match.events[-1].at, pending=True)
        ruling = game.ruling
        return Ruled(self.named(ruling.event), ruling.event.at) if ruling else None

    def named(self, move: Event) -> str:
        return lines.named(self.game, move)

    def moment(self, seat: Seat | None) -> object:
        return len(self.match.events), self.dealer and self.dealer.debt

    def secrets(self, seat: Seat | None) -> dict[str, Any] | None:
        return self.dealer.secrets(seat, self.own_screens) if self.dealer else None

    def prompt(self) -> str:
        return self.dealer.prompt() if self.dealer else ""

    def check(self, move: Event) -> None:
        slips.check(self.game, move)

    def focus(self) -> Focus:
        game = self.game
        kinds = (Pass, TileCount, Pips, Amendment, *([Number] if game.counting else []))
        holders = tuple(game.unscored if game.counting else [game.roller])
        listening = self.listening(kinds, range(len(game.players)))
        return Focus(frozenset({"d6", "dominoes"}), listening, holders)

    def public_pieces(self, width: int, height: int) -> list[Die | Domino]:
        """Even where a hidden tile is found may depend on its face, so plays have fixed places."""
        throw, short = self.game.throw, min(width, height)
        judged = [verdict.seat for verdict in throw.verdicts] if throw else []
        ruled = [
            one for one in self._table.tiles if one.up and (one.shown or one.play_of in judged)
        ]
        pieces: list[Die | Domino] = [*self._rolls.dice, *(one.tile.domino for one in ruled)]
        for bearing, count in zip(self.seating.hands, throw.plays if throw else (), strict=False):
            for n in range(count):
                spot = cmath.rect(short, math.radians(bearing + 90)) * complex(
                    0.25, 0.065 * (n - (count - 1) / 2)
                )
                xy = (width / 2 + spot.real, height / 2 + spot.imag)
                pieces.append(Domino(None, True, xy, 0.107 * short, bearing + 90))
        return pieces

    def view(self) -> dict[str, Any]:
        dealt = self.dealer.view() if self.dealer else None
        return {**views.view(self.game, lines.verdict), "dealt": dealt}

    def result(self) -> dict[str, Any]:
        return views.result(self.game)

    def read_line(self, at: float, seat: Seat | None, words: list[str], parse: Parse) -> Event:
        return typed.read(self.game, at, seat, words)

    def write_line(self, move: Event) -> tuple[Seat | None, list[str]]:
        return typed.write(self.game, move)

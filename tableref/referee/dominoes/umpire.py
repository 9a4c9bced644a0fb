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
    Player,
    TileCount,
)
from tableref.games.dominoes import events as e
from tableref.games.dominoes import state
from tableref.games.dominoes.rules import RULES
from tableref.games.dominoes.state import Dominoes
from tableref.games.dominoes.tiles import paired
from tableref.games.match import Event, Match, Overruled, Restored, Resumed, Seat, Undone
from tableref.games.settings import Setup
from tableref.hosting.dealing import Dealing, Wish
from tableref.hosting.dominoes import dealer, slips, typed, views
from tableref.hosting.dominoes.dealer import Dealer
from tableref.referee.dominoes import lines
from tableref.referee.dominoes.count import Count
from tableref.referee.dominoes.inquiry import Inquiry
from tableref.referee.dominoes.table import Table
from tableref.referee.dominoes.throws import Throws, is_roll
from tableref.referee.messages import Focus, Senses, Told
from tableref.referee.seating import nearest
from tableref.referee.umpire import Alarm, Parse, Ruled, Umpire
from vision.sightings import Die, Domino, Laid, Lifted, Rolled, Settled, Sighting

REPEAT_S = 12
LAST_LOOK_S = 1.1  # What lies on the table as a recording ends is taken to lie there still.
# These answer or outdate whatever question is open.
SETTLING = (e.Rolled, e.Reread, e.Judged, e.Dropped, e.Amended, e.RoundEnded, Undone, Restored)


class DominoesUmpire(Umpire[Dominoes]):
    SETTINGS = state.SETTINGS
    LESSON = lines.LESSON
    TYPING = "Type the tiles to lay as 2-4 4-6, or pass, or challenge and a name, and press Enter."

    def __init__(self, setup: Setup, senses: Senses, dealing: Dealing | None) -> None:
        super().__init__(setup, senses, dealing)
        self.table = Table()
        self.throws, self._inquiry, self._count = Throws(self), Inquiry(self), Count(self)
        self.dealer = Dealer(self, dealing) if dealing and dealing.computers else None
        self._reviews: set[float] = set()
        self._ending: str | None = None

    def new_match(self) -> Match[Dominoes]:
        return Match(RULES, state.start(self.setup.players, self.setup.settings))

    def resume(self, events: Sequence[Event], moves: Sequence[Event]) -> None:
        super().resume(events, moves)
        if self.dealer:
            self.dealer.deal()
        self._inquiry.begin(undone=False)

    # Evidence.

    def see(self, sighting: Sighting) -> None:
        if isinstance(sighting, Laid):
            self.table.see(sighting)
        elif isinstance(sighting, Rolled | Settled | Lifted) and self._in_play:
            self.throws.see(sighting)
        self._review()

    def hear(self, hearing: Hearing) -> None:
        seat = nearest(hearing.bearing, self.seating.voices, self.game.order)
        if isinstance(hearing.phrase, Challenge) and not hearing.sure:
            self._inquiry.murmur(hearing.start)
        elif isinstance(hearing.phrase, Challenge) and self._in_play and not self.dealer:
            self._inquiry.shout(seat, hearing.phrase.seat, hearing.start)
        elif isinstance(hearing.phrase, Player) and self._in_play and self.question:
            self._inquiry.half_hear(hearing.phrase.seat, hearing.probability)
        elif hearing.sure and (self._in_play or isinstance(hearing.phrase, Amendment)):
            self.take(None if self.dealer else seat, hearing.phrase)
        self._review()

    def take(self, seat: Seat | None, phrase: Phrase) -> None:
        """Words said at the table, where most talk is not meant for the referee."""
        game = self.game
        match phrase:
            case Amendment():
                self.move(e.Amended(self.now, phrase.seat, phrase.count, phrase.of))
            case _ if self.dealer:
                self.dealer.take(seat, phrase)
            case Challenge(target):
                self._inquiry.shout(seat, target, self.now)
            case Pass():
                self.throws.hear_pass(seat)
            case TileCount(count):
                target = game.challenge.target if game.challenge else None
                self.throws.hear_count(seat if target is None else target, count)
            case Pips(values) if self._inquiry.expects_tiles(values):
                self._inquiry.read_aloud(seat, paired(values))
            case Pips() | Number() if game.may_count and (
                game.counting or self._count.asked is not None
            ):
                self._count.hear(seat, phrase)
            case Pips(values) if is_roll(values) and (not self.dealing or self.dealing.own_dice):
                self.throws.hear_roll(values)

    def told(self, told: Told) -> None:
        seat, phrase = told.seat, told.phrase
        watched = isinstance(phrase, Challenge) and self.senses.camera and self._in_play
        if seat is None or self.dealer or watched or isinstance(phrase, Amendment):
            self.take(seat, phrase)
        elif move := self._meant(told.at, seat, phrase):
            self.move(move)
        else:
            self.say(None, self.addressed(seat, "that is no move in this game."))
        self._review()

    def _meant(self, at: float, seat: Seat, phrase: Phrase) -> Event | None:
        game = self.game
        match phrase:
            case Pass():
                return e.Passed(at, seat)
            case TileCount(count):
                return e.Played(at, seat, count)
            case Challenge(target):
                return e.Challenged(at, seat, target)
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
            self.say(None, "I hold these tiles myself, so there is nothing to put right.")
            return False
        if isinstance(move, Resumed) and self.dealing and not self.dealer and self._in_play:
            self.throws.roll(self._dealt_roll(self.dealing).dice)  # Nobody has to say pass.
            return True
        moved = super().move(move, quietly)
        if moved and (ending := lines.ending(self.game)) != self._ending:
            self._ending = ending or self._ending if 0 in self.game.hands else None
            if ending:
                self.say(None, ending)
        self._reviews.add(self.now)
        return moved

    def answer(self, phrase: Phrase | None) -> None:
        super().answer(phrase)
        self._reviews.add(self.now)

    def carry_on(self) -> bool:
        """The dice have been rolled, so whatever is still open is settled as best it can be."""
        self._inquiry.close()
        self._count.close()
        return not self.game.over

    # Time.

    def lasted(self, since: float, seconds: float) -> bool:
        """If not yet, everything is looked at again once it has."""
        if self.now < since + seconds:
            self._reviews.add(since + seconds)
        return self.now >= since + seconds

    def alarms(self) -> Iterator[Alarm]:
        if self._reviews:
            yield min(self._reviews), self._review

    def run_out(self) -> None:
        if self.senses != Senses():
            self.run_until(self.now + LAST_LOOK_S)
        super().run_out()
        self._review()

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

    def _review(self) -> None:
        self._reviews = {at for at in self._reviews if at > self.now}
        if self._in_play and not self.dealer and self.senses != Senses():
            self.throws.review()
            self._inquiry.review()
            self._count.review()

    # What comes out.

    def announce(self, before: Dominoes, event: Event) -> None:
        game = self.game
        answered = isinstance(event, e.Scored) and event.seat == self._count.asked
        if answered or isinstance(event, SETTLING):
            self.question = None
        if game.challenge and not before.challenge:
            self._inquiry.begin(undone=isinstance(event, Undone | Overruled | Restored))
        match event:
            case e.Rolled():
                self.throws.begin(event.at)
                self._count.forget()
            case e.Scored():
                self._count.spend(event)
            case e.RoundEnded():
                self._count.forget()
            case Undone() | Restored(redone=False) if before.ruling is not game.ruling:
                if before.ruling and isinstance(before.ruling.event, e.Scored):
                    self._count.distrust(before.ruling.event.seat)
        if self.dealer:
            self.dealer.follow(event)
        cue, text = lines.about(before, game, event) or (None, "")
        # At a real table, a pass may have come from any voice.
        unsaid = isinstance(event, e.Passed) and self.senses.camera and not self.dealer
        caption = "" if unsaid else lines.caption(game, event)
        if cue or text or caption:
            self.say(cue, text, caption)

    def briefing(self) -> str:
        return lines.briefing(self.game)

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
        kinds = (Pass, TileCount, Pips, Amendment, *([Number] if game.may_count else []))
        holders = tuple(game.unscored if game.counting else [game.roller])
        listening = self.listening(kinds, range(len(game.players)))
        return Focus(frozenset({"d6", "dominoes"}), listening, holders)

    def public_pieces(self, width: int, height: int) -> list[Die | Domino]:
        """Even where a hidden tile is found may depend on its face, so plays have fixed places."""
        throw, short = self.game.throw, min(width, height)
        judged = [verdict.seat for verdict in throw.verdicts] if throw else []
        ruled = [one for one in self.table.tiles if one.up and (one.shown or one.play_of in judged)]
        pieces: list[Die | Domino] = [*self.throws.dice, *(one.tile.domino for one in ruled)]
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

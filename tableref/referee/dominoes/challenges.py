"""Sees each challenge through: whether it is one, what the tiles show, and who made it."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from speech.hearings import Hearing, Pips, apart
from tableref.games.dominoes import events as e
from tableref.games.dominoes.state import Challenge, Dominoes
from tableref.games.dominoes.tiles import Tile, is_honest, may_be_honest, third_copy
from tableref.games.match import Seat, Undone
from tableref.referee.dominoes.inquiry import Finding, Inquiry
from tableref.referee.dominoes.plays import Plays
from tableref.referee.dominoes.rolls import Rolls
from tableref.referee.dominoes.table import Lying, Table, heaps, owner
from tableref.referee.doubt import Signs
from tableref.referee.messages import Query
from tableref.referee.umpire import Alarm, Umpire
from tableref.sayings import line
from vision.sightings import Domino

MEANT_S = 0.4  # Tiles that stay up this long after a shout are the ones meant.
LEFT_UP_S = 1.5  # With no shout, or to be read a second time.
MOVED_S = 1.5  # Faces that turn up this soon after a play has gone are that play.
PATIENCE_S = 8  # For tiles to be turned up.
VOICE_SPREAD, ARM_SPREAD = 14, 16  # Degrees.


@dataclass(eq=False)
class Case:
    target: Seat | None
    due: float  # When it is weighed next. Infinite while it waits for a question to end.
    shouted: float | None = None
    voice: float | None = None
    tapped: Seat | None = None
    turned: float | None = None
    arm: float | None = None
    seen: tuple[Domino, ...] = ()
    blind: bool = False  # The table has undone the camera's reading.


class Challenges:
    def __init__(
        self, umpire: Umpire[Dominoes], table: Table, inquiry: Inquiry, rolls: Rolls, plays: Plays
    ) -> None:
        self._umpire, self._table, self._inquiry = umpire, table, inquiry
        self._rolls, self._plays = rolls, plays
        self.cases: list[Case] = []
        self.murmur: Hearing | None = None  # It may have been a shout.
        self.vague = False  # Whether the newest verdict's challenger is too wild a guess to name.
        self._dismissed: dict[Seat, float] = {}  # Plays that lie face up, and are not challenged.

    def shout(
        self, target: Seat | None, at: float, voice: float | None, tapped: Seat | None = None
    ) -> None:
        """It may be said again, or after the tiles have been turned."""
        if not self._umpire.game.throw:
            self._rolls.catch_up(at)
        umpire, game = self._umpire, self._umpire.game
        if not game.throw or (target is None and self._is_echo(at)):
            return
        for old in [case for case in self.cases if case.turned and at > case.turned + LEFT_UP_S]:
            if old.target != target:
                self._weigh(old, asking=False)  # They have gone on to the next.
        game = umpire.game
        alike = (
            case
            for case in self.cases
            if case.target == target
            or (None in (target, case.target) and None in (case.turned, case.shouted))
        )
        if not (case := next(alike, None)):
            self.cases.append(case := Case(target, 0))
        case.target = case.target if target is None else target
        case.shouted, case.due = case.shouted or at, umpire.now
        case.voice = voice if case.voice is None else case.voice
        case.tapped = case.tapped if tapped is None else tapped
        others = [seat for seat in game.order if seat != target and {*game.open_plays} - {seat}]
        if others and not game.challenge:
            seat = others[0] if tapped is None else tapped
            known = target if target in game.open_plays else None
            umpire.move(
                e.Challenged(umpire.now, seat, known, True, tapped is not None), tapped is None
            )

    def follow(self, pending: Challenge, undone: bool) -> None:
        """A challenge that a tap has made, or that undo has brought back."""
        if undone or not self.cases:
            tapped, now = pending.seat if pending.sure else None, self._umpire.now
            self.cases = [Case(pending.target, now, now, tapped=tapped, blind=undone)]

    def settled(self, target: Seat | None) -> None:
        """The game's challenge has ended, perhaps by a tap."""
        for case in [c for c in self.cases if c.shouted is not None and c.target in (None, target)]:
            self._end(case)

    def read_aloud(self, seat: Seat | None, said: Pips) -> None:
        case, plays = self.cases[0], self._umpire.game.open_plays
        if case.target is None and not self._umpire.senses.camera:
            case.target = seat if seat in plays else plays[0] if len(plays) == 1 else None
        if case.target is not None and (case.seen or case.blind or not self._umpire.senses.camera):
            self._inquiry.reply(Query("tiles", about=case.target), said)
            case.due = self._umpire.now

    def look(self) -> None:
        """Until a challenge is known, nothing here depends on what a tile shows."""
        self._adopt()
        for seat in self._umpire.game.open_plays:
            play = self._table.play(seat)
            case = next((case for case in self.cases if case.target == seat), None)
            if play and all(one.up for one in play):
                since = max(one.since for one in play)
                # A back may have passed for a face, or for a tile that lay there before.
                other = self._table.uncounted(seat, self._umpire.seating.hands)
                if len(play) == len(other) == 1:
                    self._plays.add(seat, other)
                    play += other
                if self._dismissed.get(seat) != since:
                    self._turned(case or self._case_for(seat, since), play, since)
            elif case and play and case.shouted is None and not any(one.up for one in play):
                self._end(case)  # It was only a peep.

    def alarms(self) -> Iterator[Alarm]:
        for case in self.cases:
            over = case.due == math.inf and not self._umpire.question
            yield self._umpire.now if over else case.due, partial(self._weigh, case, True)

    def close(self) -> None:
        """The table has moved on, so each gets its best reading."""
        for case in [*self.cases]:
            self._weigh(case, asking=False)

    def _is_echo(self, at: float) -> bool:
        """ "Liar!" at a bluff that has just been shown."""
        verdicts = self._umpire.game.verdicts
        shown = verdicts and self._table.play(verdicts[-1].seat)
        return bool(shown) and at < verdicts[-1].at + MEANT_S

    def _adopt(self) -> None:
        """A play may be moved as it is turned, or we may have missed its backs."""
        umpire, table, throw = self._umpire, self._table, self._umpire.game.throw
        called = [case for case in self.cases if case.shouted is not None]
        for heap in heaps(one for one in table.loose if one.up) if throw else ():
            assert throw
            since, seat = max(one.since for one in heap), owner(heap, umpire.seating.hands)
            moved = [s for s in umpire.game.open_plays if since - table.taken.get(s, -99) < MOVED_S]
            seat = moved[0] if len(moved) == 1 else seat
            wanted = any(c.target in (None, seat) and since > (c.shouted or 0) for c in called)
            if seat is None or not (
                wanted or (len(moved) == 1 and self._rolls.dice and not umpire.game.may_count)
            ):
                continue
            judged = any(verdict.seat == seat for verdict in throw.verdicts)
            if not judged and len(table.play(seat)) + len(heap) <= 2:
                self._plays.add(seat, heap)

    def _case_for(self, seat: Seat, since: float) -> Case:
        """What is turned up outranks the name that we heard."""
        waiting = [c for c in self.cases if c.turned is None and (c.shouted or math.inf) < since]
        if not (case := min(waiting, key=lambda case: case.target is not None, default=None)):
            self.cases.append(case := Case(seat, math.inf))
        case.target = seat
        return case

    def _turned(self, case: Case, play: list[Lying], since: float) -> None:
        if case.turned is None:
            case.arm = next((one.tile.side for one in play if one.tile.side is not None), None)
        if len(case.seen) <= len(play) and not case.blind:
            case.seen = tuple(one.tile.domino for one in play)
        case.turned = since
        case.due = since + (LEFT_UP_S if case.shouted is None else MEANT_S)

    def _weigh(self, case: Case, asking: bool) -> None:
        umpire, case.due = self._umpire, math.inf
        if not (case in self.cases and self._finds_target(case, asking)):
            return None
        assert case.target is not None
        if not (real := self._is_real(case, case.target, asking)):
            return None
        if not real.value:
            return self._end(case)
        if not (showed := self._verdict(case, case.target, asking, real.sure)):
            return None
        if not (challenger := self._challenger(case, showed, asking)):
            return None
        assert challenger.value is not None
        self.vague, now = challenger.chance < 0.5, umpire.now
        if not challenger.sure or not showed.sure:
            self._plays.doubt(
                len(showed.tiles) + 1,
                None if not challenger.sure else [challenger.value, case.target],
            )
        self._plays.count(case.target, len(showed.tiles), at_least=True)
        umpire.move(e.Challenged(now, challenger.value, case.target, True, challenger.sure), True)
        self._end(case, keep=True)
        self.murmur = None
        umpire.move(showed if showed.tiles else e.Dropped(now), quietly=True)

    def _finds_target(self, case: Case, asking: bool) -> bool:
        umpire, plays = self._umpire, self._umpire.game.open_plays
        if umpire.senses.camera and case.turned is None and not case.blind:
            if asking and umpire.now < (case.shouted or 0) + PATIENCE_S:
                case.due = (case.shouted or 0) + PATIENCE_S
                return False
            # Tiles that still lie face down were not challenged, whatever was said.
            plays = [seat for seat in plays if seat == case.target and not self._table.play(seat)]
        plays = [seat for seat in plays if seat != case.tapped]
        if case.target is None and plays:
            options: dict[Seat | None, Signs] = {seat: {} for seat in plays}
            found = self._inquiry.choose(Query("who is challenged"), options, asking)
            if not found:
                return False
            case.target = found.value if found.chance > 0.6 else None
        if case.target not in plays:
            self._end(case)
        return case.target in plays

    def _murmur_for(self, case: Case) -> Hearing | None:
        near = self.murmur and abs((case.turned or 0) - self.murmur.end) < PATIENCE_S / 2
        return self.murmur if near else None

    def _is_real(self, case: Case, target: Seat, asking: bool) -> Finding[bool] | None:
        slip: Signs = {
            "shout for nothing": case.shouted is not None,
            "murmur for nothing": self._murmur_for(case) is not None,
            "turned by another for nothing": min(1, self._off(case.arm, target, ARM_SPREAD) / 5),
            "left up for nothing": 1,
        }
        query = Query("is challenged", about=target)
        return self._inquiry.choose(query, {True: {}, False: slip}, asking)

    def _verdict(self, case: Case, target: Seat, asking: bool, real: bool) -> e.Showed | None:
        """A bluff seldom fits by chance, so in doubt a play that may fit the dice is taken to."""
        umpire, throw, rolls = self._umpire, self._umpire.game.throw, self._rolls
        assert throw
        count, earlier = throw.plays[target], [t for one in throw.verdicts for t in one.tiles]
        seen, known = _halves(case.seen), _halves(tuple(one for one in case.seen if one.sure))
        known = () if third_copy([*earlier, *known]) else known
        if len(known) < count and asking and umpire.now < (case.turned or -99) + LEFT_UP_S:
            case.due = (case.turned or 0) + LEFT_UP_S
            return None

        def is_bluff(tiles: tuple[Tile, ...]) -> bool:
            return bool(tiles) and not may_be_honest(tiles, max(0, count - len(tiles)), rolls.all())

        if not (throw.dice and len(known) == count) and is_bluff(known):
            return e.Showed(umpire.now, target, known, False, real)
        query, whole = Query("tiles", about=target), len(known) == count
        tiles = self._inquiry.reading(
            query, seen or None, whole, asking, lambda said: not Counter(known) - Counter(said)
        )
        if not (tiles and tiles.value):
            return e.Showed(umpire.now, target, ()) if tiles else None
        if tiles.sure and not throw.dice and is_bluff(tiles.value):
            return e.Showed(umpire.now, target, tiles.value, False, real)
        if not (roll := rolls.find(asking)):
            return None
        unread = max(0, count - len(tiles.value))
        if tiles.sure and roll.sure and real and not unread:
            return e.Showed(umpire.now, target, tiles.value)
        honest = may_be_honest(tiles.value, unread, rolls.guesses())
        return e.Showed(umpire.now, target, tiles.value, honest, sure=False)

    def _challenger(self, case: Case, showed: e.Showed, asking: bool) -> Finding[Seat] | None:
        game, target = self._umpire.game, showed.seat
        assert game.throw
        done = [one.challenger for one in game.throw.verdicts if not one.guessed]
        murmur = self._murmur_for(case)
        voice = murmur.bearing if murmur and case.shouted is None else case.voice
        own_arm = self._off(case.arm, target, ARM_SPREAD)  # It tells nothing, if they turned them.
        options: dict[Seat | None, Signs] = {
            seat: {
                "voice off the seat": self._off(voice, seat, VOICE_SPREAD, voice=True),
                "arm off the seat": min(own_arm, self._off(case.arm, seat, ARM_SPREAD)),
                "tap false": case.tapped not in (None, seat),
                "second challenge by one player": seat in done,
                "place in the order": place,
            }
            for place, seat in enumerate(game.order)
            if seat != target
        }
        honest = showed.honest
        if honest is None and showed.tiles:
            honest = is_honest(showed.tiles, game.throw.dice)
        # Points are counted by sight, so who challenged matters only if it may end the round.
        ends = not honest and any(0 < game.hands[s or 0] <= len(showed.tiles) for s in options)
        asking &= bool(showed.tiles) and (ends or not self._inquiry.sparing)
        first = (line("dominoes.honest" if honest else "dominoes.bluff") + " ") * showed.sure
        return self._inquiry.choose(Query("who challenged", about=target), options, asking, first)

    def _off(self, bearing: float | None, seat: Seat, spread: float, voice: bool = False) -> float:
        places = self._umpire.seating.voices if voice else self._umpire.seating.hands
        return 0 if bearing is None else min(7, (apart(bearing, places[seat]) / spread) ** 2)

    def _end(self, case: Case, keep: bool = False) -> None:
        """Unless it is to `keep` it for a verdict, the game's challenge ends with the last case."""
        self.cases.remove(case)
        self._inquiry.forget("tiles", "who challenged", "is challenged", about=case.target)
        self._inquiry.forget("who is challenged")
        if case.target is not None and case.turned is not None:
            self._dismissed[case.target] = case.turned
        if not keep and self._umpire.game.challenge and not any(c.shouted for c in self.cases):
            self._umpire.move(Undone(self._umpire.now))


def _halves(tiles: tuple[Domino, ...]) -> tuple[Tile, ...]:
    return tuple(sorted(tile.halves for tile in tiles if tile.halves))

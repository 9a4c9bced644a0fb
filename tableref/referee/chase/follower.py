"""Follows the pairs round the table from what the camera sees."""

import math
from collections.abc import Iterator, Sequence
from functools import partial

from speech.hearings import apart
from tableref.games.chase import events as e
from tableref.games.chase.state import Chase
from tableref.games.match import Seat
from tableref.referee.chase.attendance import Attendance
from tableref.referee.chase.throws import AIR_S, REACH_S, Lying, Turn
from tableref.referee.chase.witnesses import could_be_call, may_be_pattern, sums_heard
from tableref.referee.seating import nearest
from tableref.referee.umpire import LOST, Alarm, Umpire
from vision.sightings import Die, Lifted, Settled, Sighting, Touched, Uncovered

PLAIN_S = 1.0  # Dice that have lain untouched for this long plainly lie there.
CALL_S = 3.5  # A call that began before the dice were lifted has ended.
LONGEST_HOLD_S = 15
SIDE_SPREAD = 18  # Degrees by which a hand's side usually misses its seat.
ANOTHERS = 2.5 * SIDE_SPREAD  # A hand that is further off than this is somebody else's.
CLOSE = 15  # Degrees: half way to the next seat at a table of twelve.
CLEAR_BY = 1.5  # In units of `_cost`: minus the log of a likelihood.


def reading(dice: tuple[Die, ...], wanted: int) -> tuple[tuple[int, ...], bool]:
    """The faces, and whether they are sure. With too few or too many dice they are not."""
    faces = tuple(die.value for die in dice)
    if len(dice) != wanted:
        return (), False
    return faces, all(die.sure for die in dice)


class Follower:
    def __init__(self, umpire: Umpire[Chase], attendance: Attendance) -> None:
        self._umpire, self.attendance = umpire, attendance
        self.pairs: dict[int, Lying] = {}
        self._earlier: dict[int, Lying] = {}  # Each pair's throw before the newest.
        self._colours: dict[int, frozenset[str | None]] = {}
        self._put_off: dict[int, Settled] = {}  # Throws that landed while play had stopped.
        self._gone: set[int] = set()  # Those of them that have been lifted again.
        self._stopped = self.went_on = -1.0  # When the last stop began, and ended.

    @property
    def gathered(self) -> bool:
        """Play has stopped, and the table has taken up the dice without waiting for us."""
        since = self._stopped + AIR_S
        lifted = [lying.left for lying in self.pairs.values()]
        taken = any(at and at > since for at in lifted)
        return self._stopped > self.went_on and (taken or bool(self.throws_since(since)))

    def stop(self) -> None:
        self._stopped = self._umpire.now

    def deal_again(self, lying: Sequence[Settled] = ()) -> None:
        """The pairs have new holders. Throws that the table has made already are taken up."""
        self.pairs, self._earlier, self._colours = {}, {}, {}
        thrown = [one for one in self._put_off.values() if one.at > self._stopped + AIR_S]
        self._put_off = {one.throw: one for one in (*thrown, *lying)}

    def go_on(self) -> None:
        """After a stop, a pair that was on its way catches nobody: who knows who waited?"""
        self.went_on = self._umpire.now
        for lying in self.pairs.values():
            lying.held = lying.left is not None

    def turns(self) -> list[Turn]:
        game, found = self._umpire.game, []
        for pair, held in enumerate(game.pairs):
            closed = math.inf
            lying = self.pairs.get(pair)
            if lying and (lying.lifted is not None or lying.put_down):
                after = self.throws_since(lying.landed).items()
                closed = min(
                    (at for at, seat in after if seat == game.left_of(lying.seat)), default=closed
                )
            for roll, throw in ((held.roll, lying), (held.earlier, self._earlier.get(pair))):
                if roll:
                    seen = throw if throw and throw.seat == roll.seat else None
                    trusted = roll.seat_sure or bool(seen and seen.trusted)
                    landed = seen.landed if seen else roll.at
                    found.append(
                        Turn(pair, roll, seen.dice if seen else (), landed, closed, trusted)
                    )
                    closed = landed
        return found

    def throws_since(self, at: float) -> dict[float, Seat | None]:
        """Who has thrown while play was stopped, by when."""
        hands, playing = self._umpire.seating.hands, self._umpire.game.playing
        return {
            one.at: nearest(one.side, hands, playing)
            for one in self._put_off.values()
            if one.at > at
        }

    def looming(self, sightings: Sequence[Sighting], seen: float) -> Seat | None:
        """Who is about to be caught, going by the camera alone and by sightings yet to be taken."""
        game = self._umpire.game
        if any(isinstance(one, Settled) for one in sightings) or self.attendance.astray:
            return None
        stirred = {
            one.throw: one for one in sightings if isinstance(one, Touched | Uncovered | Lifted)
        }
        for pair, lying in self.pairs.items():
            lifts = (
                one.at
                for n, one in stirred.items()
                if n in lying.throws and isinstance(one, Lifted)
            )
            lifted, ahead = next(lifts, lying.lifted), self._in_the_way(pair)
            if (
                lifted is not None
                and lifted + REACH_S <= seen
                and ahead
                and stirred.keys().isdisjoint(ahead.throws)
            ):
                return game.left_of(lying.seat)
        return None

    def _in_the_way(self, pair: int) -> Lying | None:
        """The next player's dice, if they plainly lie there and both throws are surely theirs."""
        game, lying = self._umpire.game, self.pairs[pair]
        ahead = game.held_by(game.left_of(lying.seat)) if game.pairs[pair].standing else None
        other = None if ahead is None or not game.pairs[ahead].standing else self.pairs.get(ahead)
        plain = other and other.trusted and other.clear is not None and not other.put_down
        return other if plain and lying.trusted and not lying.held else None

    def _catch_up(self) -> None:
        settled = self._put_off.pop(min(self._put_off))
        if settled.throw not in self._gone:
            self._landed(settled)

    def in_view(self, pair: int) -> bool:
        lying = self.pairs.get(pair)
        return lying is not None and lying.lifted is None and not lying.put_down

    def may_have_called(self, pair: int, before: float, deaf: bool) -> bool:
        """Whether a sound since the roll may have been a call. With `deaf`, lost audio may too."""
        umpire, roll = self._umpire, self._umpire.game.pairs[pair].roll
        assert roll
        level = umpire.game.levels[roll.seat]
        sounds = umpire.sounds_between(roll.at, before, roll.seat)
        muffled = (sound for sound in sounds if not sound.sure and (deaf or sound.phrase != LOST))
        # Where two pairs show the same faces, the call may have been put down to the other.
        named = (
            not said.bare and level.names(said, roll.faces)
            for sound in sounds
            for said, _ in sums_heard(sound)[:1]
        )
        return any(could_be_call(sound, level.short_answers) for sound in muffled) or any(named)

    def see(self, sighting: Sighting) -> None:
        throw = getattr(sighting, "throw", None)
        pair = next((pair for pair, lying in self.pairs.items() if throw in lying.throws), None)
        if pair is None:
            if isinstance(sighting, Lifted) and sighting.throw in self._put_off:
                self._gone.add(sighting.throw)  # A whole turn has gone by unheeded.
            elif isinstance(sighting, Settled) and sighting.dice:
                self._landed(sighting)
            return
        lying = self.pairs[pair]
        match sighting:
            case Settled() if lying.put_down or self._is_put_down(pair, sighting):
                lying.put_down = lying.put_down or sighting.at
            case Settled():
                self._read_again(pair, sighting)
            case Touched():
                lying.clear = None
            case Uncovered(at=at):
                lying.clear = at
            case Lifted(at=at) if lying.put_down:
                lying.clear, lying.lifted = None, at
            case Lifted(at=at, side=side):
                lying.clear, lying.lifted = None, at
                if side is not None and self._off(side, lying.seat) > ANOTHERS:
                    grabbed = self._off(side, self._umpire.game.left_of(lying.seat)) < CLOSE
                    lying.trusted &= lying.voiced or (grabbed and not self._in_the_way(pair))
                elif (
                    nearest(side, self._umpire.seating.hands, self._umpire.game.playing)
                    == lying.seat
                ):
                    lying.trusted = True

    def thrown_by(self, pair: int, seat: Seat) -> None:
        umpire, roll, lying = self._umpire, self._umpire.game.pairs[pair].roll, self.pairs.get(pair)
        if roll and lying and self._bring(pair, seat, trusted=False):
            # Against a hand that came from elsewhere, they may be calling a throw that we missed.
            plain = lying.side is None or self._off(lying.side, seat) < 1.5 * SIDE_SPREAD
            lying.seat, lying.trusted = seat, plain
            again = e.Rolled(umpire.now, seat, roll.faces, roll.sure, plain, silent=False)
            umpire.move(again, quietly=True)

    def alarms(self) -> Iterator[Alarm]:
        game = self._umpire.game
        if game.catch or game.challenge:
            return
        if self._put_off:
            yield self._umpire.now, self._catch_up
        for pair, lying in self.pairs.items():
            if lying.left is not None and (at := self._arrival(pair, lying.left)) is not None:
                yield at, partial(self._arrive, pair)

    def _arrival(self, pair: int, lifted: float) -> float | None:
        """When a lifted pair counts as passed, or None while the next throw has to tell."""
        game = self._umpire.game
        roll, call = game.pairs[pair].standing, game.open_call(pair)
        if not roll or len(game.playing) == 1:
            return None
        if not call and self._umpire.silent_since(roll.at):
            return lifted + CALL_S if roll.sure and self.pairs[pair].trusted else None
        if game.options.mode != "classic" and call and call.verdict != "right":
            return None
        ahead = game.held_by(game.left_of(roll.seat))
        if ahead is None:
            return lifted + REACH_S
        # A catch needs a call, or the dice may only have been picked up to be rolled again.
        other, lying = self._in_the_way(pair), self.pairs[pair]
        if not other or other.clear is None or self.attendance.astray:
            return None
        if other.landed > lifted + REACH_S and not other.colours.isdisjoint(lying.colours):
            return None  # What lies there may be the very pair that was passed.
        # Over a roll that lay through a stop, muffled words were the argument and not a call.
        fresh = roll.at > self.went_on
        heard = call or lying.put_down or (fresh and self.may_have_called(pair, lifted, deaf=False))
        if self._umpire.senses.microphone and not heard:
            return None
        return max(lifted + REACH_S, other.clear + PLAIN_S)

    def _is_put_down(self, pair: int, settled: Settled) -> bool:
        """Whether dice that have been called now lie before the next player, left by this one."""
        game, lying = self._umpire.game, self.pairs[pair]
        roll, neighbour = game.pairs[pair].roll, game.left_of(lying.seat)
        if not roll or roll.seat != lying.seat or neighbour == lying.seat or len(settled.dice) != 2:
            return False
        if settled.throw in lying.throws:  # They were slid across.
            left = lying.clear is None or lying.clear > lying.landed + PLAIN_S
            left &= apart(settled.lies, lying.lies) > 2 * CLOSE
        else:
            hands = self._umpire.seating.hands
            theirs = (
                settled.side is None
                or nearest(settled.side, hands, (lying.seat, neighbour)) == lying.seat
            )
            left = (
                lying.lifted is not None and theirs and settled.at < lying.lifted + LONGEST_HOLD_S
            )
        called = roll.calls or self.may_have_called(pair, settled.at, deaf=True)
        return bool(left and called and self._off(settled.lies, neighbour) < 2 * CLOSE)

    def _arrive(self, pair: int) -> None:
        umpire, game = self._umpire, self._umpire.game
        roll = game.pairs[pair].standing
        assert roll
        silent = umpire.silent_since(roll.at) and self.pairs[pair].trusted
        if not umpire.move(e.Passed(umpire.now, roll.seat, silent), quietly=True):
            self.pairs.pop(pair)

    def _read_again(self, pair: int, settled: Settled) -> None:
        lying, game = self.pairs[pair], self._umpire.game
        lying.throws[settled.throw] = settled.dice
        roll = game.pairs[pair].standing
        faces, sure = reading(lying.dice, 2)
        if not roll or (sorted(faces) == sorted(roll.faces) and sure <= roll.sure):
            return
        if roll.calls and roll.sure:
            # The call was about the dice as they lay. Only a doubt about those is worth keeping.
            if lying.clear is None or lying.clear > roll.at:
                return
            faces, sure = roll.faces, False
        self._umpire.move(e.Reread(settled.at, pair, faces, sure), quietly=True)

    def _landed(self, settled: Settled) -> None:
        umpire = self._umpire
        if may_be_pattern(settled) and len(umpire.game.players) > 1:
            return
        for pair, lying in self.pairs.items():
            if not lying.put_down and self._is_put_down(pair, settled):
                lying.throws[settled.throw] = ()
                lying.put_down, lying.lifted, lying.held = settled.at, None, False
                return
        if len(settled.dice) == 1:
            for pair, lying in self.pairs.items():
                if len(lying.dice) == 1 and self.in_view(pair) and not umpire.game.open_call(pair):
                    self._read_again(pair, settled)
                    return
        game = umpire.game
        if game.catch or game.challenge:
            self._put_off[settled.throw] = settled
        if game.catch or game.challenge or game.over or game.paused is not None or not game.pairs:
            return
        ranked = sorted(
            (self._cost(settled, pair, seat), pair, seat)
            for pair in range(len(umpire.game.pairs))
            for seat in umpire.game.playing
        )
        least, pair, seat = ranked[0]
        rival = next((cost for cost, _, other in ranked if other != seat), least + CLEAR_BY)
        # Either witness can err: hands cross, and turns are missed. Trust needs both.
        hand = nearest(settled.side, umpire.seating.hands, umpire.game.playing)
        near = settled.side is not None and self._off(settled.side, seat) < CLOSE
        agreed = (hand == seat or near) and seat == self._expected(pair)
        trusted = agreed and rival - least >= CLEAR_BY and least < 4
        trusted |= len(umpire.game.players) == 1
        if len(settled.dice) != 2 and self.in_view(pair) and len(umpire.game.pairs) > 1:
            return  # A stray die is no reason to forget a roll that still lies there.
        displaces = self.in_view(pair) and settled.side is not None
        guess = self.pairs[pair].guess if displaces else None
        if self._bring(pair, seat, trusted):
            self._roll(settled, pair, seat, trusted)
        if guess and not all(map(self.in_view, range(len(umpire.game.pairs)))):
            self._landed(guess)  # That throw still lies there, so it was another pair's.

    def _expected(self, pair: int) -> Seat:
        """Who throws a pair next, by the order of turns."""
        game = self._umpire.game
        holder, roll = game.pairs[pair].holder, game.pairs[pair].standing
        call = game.open_call(pair)
        stays = (
            not roll
            or (not call and self._umpire.silent_since(roll.at))
            or (game.options.mode != "classic" and call is not None and call.verdict == "wrong")
        )
        return holder if stays else game.left_of(holder)

    def _cost(self, settled: Settled, pair: int, seat: Seat) -> float:
        """How unlikely it is that this player threw this pair."""
        game, lying = self._umpire.game, self.pairs.get(pair)
        holder = game.pairs[pair].holder
        if seat == self._expected(pair):
            cost = 0.0
        elif seat in (holder, game.left_of(holder), lying and lying.seat):
            cost = 1.7
        else:
            cost = 5 if lying else 3  # Newly dealt pairs often go to the wrong hands.
        if lying and not lying.trusted:
            cost *= 0.5
        if self.in_view(pair):
            cost += 3.5
        elif lying and lying.lifted is not None and settled.at - lying.lifted < PLAIN_S:
            cost += 2  # Too soon to be in another's hand and thrown.
        other = game.held_by(seat)
        if other not in (None, pair) and other is not None and self.in_view(other):
            cost += 3
        colours = frozenset(die.colour for die in settled.dice)
        if colours != self._colours.get(pair, colours) and colours in self._colours.values():
            cost += 2.5
        if settled.side is None:
            return cost + self._off(settled.lies, seat) / 360
        return cost + min(4.5, (self._off(settled.side, seat) / SIDE_SPREAD) ** 2 / 2)

    def _off(self, bearing: float, seat: Seat) -> float:
        return apart(bearing, self._umpire.seating.hands[seat])

    def _bring(self, pair: int, seat: Seat, trusted: bool) -> bool:
        """Moves a pair to the player who threw it. False if getting there was a foul."""
        umpire, game = self._umpire, self._umpire.game
        holder, call = game.pairs[pair].holder, game.open_call(pair)
        if seat == holder:
            return True
        if seat == game.left_of(holder) and seat not in game.holders:
            wrong = bool(game.pairs[pair].standing and call and call.verdict == "wrong")
            silent = wrong and trusted and call is not None and umpire.silent_since(call.at)
            umpire.move(e.Passed(umpire.now, holder, silent), quietly=True)
            return umpire.game.holders[pair] == seat
        holders = list(game.holders)
        moved, holders[pair] = pair, seat
        while holders.count(seat) > 1:  # A pair that we thought was there has moved on.
            moved = next(p for p, at in enumerate(holders) if at == seat and p != moved)
            holders[moved] = seat = game.left_of(seat)
            if moved in self.pairs:
                self.pairs[moved].trusted = False
        return umpire.move(e.Placed(umpire.now, tuple(holders)), quietly=True)

    def _roll(self, settled: Settled, pair: int, seat: Seat, trusted: bool) -> None:
        umpire, old = self._umpire, self._umpire.game.pairs[pair].standing
        silent = (
            old is not None
            and trusted
            and old.seat_sure
            and old.at > self.went_on
            and pair in self.pairs
            and umpire.game.options.mode != "practice"
            and umpire.silent_since(old.at)
        )
        faces, sure = reading(settled.dice, 2)
        if pair in self.pairs:
            self._earlier[pair] = self.pairs[pair]
        self.pairs[pair] = Lying(
            {settled.throw: settled.dice}, seat, trusted, settled.side, settled.at
        )
        self.pairs[pair].landed, self.pairs[pair].lies = settled.at, settled.lies
        if settled.side is None:
            self.pairs[pair].guess = settled
        if trusted and len(settled.dice) == 2:
            self._colours[pair] = self.pairs[pair].colours
        umpire.move(e.Rolled(settled.at, seat, faces, sure, trusted, silent), quietly=True)

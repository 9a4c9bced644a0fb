"""Follows the pairs round the table from what the camera sees."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from speech.hearings import apart
from tableref.games.chase import events as e
from tableref.games.chase.state import Chase
from tableref.games.match import Seat, Undone
from tableref.referee.chase.testimony import sums
from tableref.referee.chase.witnesses import could_be_call, may_be_pattern
from tableref.referee.seating import nearest
from tableref.referee.umpire import LOST, Alarm, Umpire
from vision.sightings import Die, Lifted, Settled, Sighting, Touched, Uncovered

REACH_S = 1.2  # A lifted pair has surely reached the next player.
THROW_S = 1.9  # From lifting a pair, the soonest that the next player's throw lies still.
AIR_S = 1.6  # Dice that were on their way at a shout have landed.
PLAIN_S = 1.0  # Dice that have lain untouched for this long plainly lie there.
CALL_S = 3.5  # A call that began before the dice were lifted has ended.
SIDE_SPREAD = 18  # Degrees by which a hand's side usually misses its seat.
ANOTHERS = 2.5 * SIDE_SPREAD  # A hand that is further off than this is somebody else's.
CLOSE = 15  # Degrees: half way to the next seat at a table of twelve.
CLEAR_BY = 1.5  # In units of `_cost`: minus the log of a likelihood.


@dataclass(slots=True)
class Lying:
    """The newest throw of a pair."""

    throws: dict[int, tuple[Die, ...]]  # Two, if its dice were thrown one after the other.
    seat: Seat
    trusted: bool  # That it is this player's.
    side: float | None
    clear: float | None  # Since when no hand has been on it.
    lifted: float | None = None
    voiced: bool = False  # It was called from this player's seat.
    guess: Settled | None = None  # The throw, if no hand showed whose it was.

    @property
    def dice(self) -> tuple[Die, ...]:
        return tuple(die for dice in self.throws.values() for die in dice)

    @property
    def colours(self) -> frozenset[str | None]:
        return frozenset(die.colour for die in self.dice)


def reading(dice: tuple[Die, ...], wanted: int) -> tuple[tuple[int, ...], bool]:
    """The faces, and whether they are sure. With too few or too many dice they are not."""
    faces = tuple(die.value for die in dice)
    if len(dice) != wanted:
        return (), False
    return faces, all(die.sure for die in dice)


class Follower:
    def __init__(self, umpire: Umpire[Chase]) -> None:
        self._umpire = umpire
        self.pairs: dict[int, Lying] = {}
        self._colours: dict[int, frozenset[str | None]] = {}
        self.put_off: dict[int, Settled] = {}  # Throws that landed after a shout, and still lie.
        self.wary = False  # There may have been a shout, so no pair catches up with another.
        self._strays = 0  # Throws in a row that were made while play had stopped.
        self.went_on = -1.0  # When the last stop ended.

    def forget(self) -> None:
        """The pairs have been gathered up and dealt out again."""
        self.pairs.clear()
        self._colours.clear()
        self.put_off.clear()

    def copy_to(self, other: "Follower") -> None:
        other.pairs = {
            pair: replace(one, throws={**one.throws}) for pair, one in self.pairs.items()
        }
        other._colours, other.went_on = dict(self._colours), self.went_on

    def go_on(self) -> None:
        """A pair that was between hands when play stopped catches nobody: who knows who waited?"""
        self.went_on = self._umpire.now
        for lying in self.pairs.values():
            lying.trusted &= lying.lifted is None

    def _catch_up(self) -> None:
        """Play goes on after a challenge, with the dice that were in the air at the shout."""
        self._landed(self.put_off.pop(min(self.put_off)))

    def played_on(self, throws: int) -> bool:
        """Whether so many throws have followed a shout, and not all were in the air at it."""
        pending, times = self._umpire.game.challenge, [one.at for one in self.put_off.values()]
        return pending is not None and len(times) >= throws and max(times) > pending.at + AIR_S

    def in_view(self, pair: int) -> bool:
        return pair in self.pairs and self.pairs[pair].lifted is None

    def may_be_thrown(self, pair: int, by: float) -> bool:
        """Whether the next player was free to throw a lifted pair, and had the time."""
        lying = self.pairs.get(pair)
        if not lying or lying.lifted is None or lying.lifted + THROW_S >= by:
            return False
        ahead = self._umpire.game.left_of(lying.seat)
        return not any(
            other.seat == ahead and other.lifted is None for other in self.pairs.values()
        )

    def landed_by(self, pair: int, by: float) -> bool:
        """Whether a throw that came after a shout, and by this time, may be the next player's."""
        lying, game = self.pairs.get(pair), self._umpire.game
        if not lying or lying.lifted is None:
            return False
        sides = (settled.side for settled in self.put_off.values() if settled.at < by)
        ahead = game.left_of(lying.seat)
        return any(side is None or self._off(side, ahead) < ANOTHERS for side in sides)

    def starts_afresh(self, settled: Settled) -> bool:
        """Whether a catch has had its time, the dice have been gathered up, and this is a throw."""
        game = self._umpire.game
        if not game.catch or game.challenge or settled.at < game.catch.deadline + PLAIN_S:
            return False
        return settled.side is not None and not any(map(self.in_view, self.pairs))

    def may_have_called(self, pair: int, before: float, deaf: bool) -> bool:
        """Whether a sound since the roll may have been a call. With `deaf`, lost audio may too."""
        umpire, roll = self._umpire, self._umpire.game.pairs[pair].roll
        assert roll
        level = umpire.game.levels[roll.seat]
        sounds = umpire.sounds_between(roll.at, before, roll.seat)
        muffled = (sound for sound in sounds if not sound.sure and (deaf or sound.phrase != LOST))
        # Where two pairs show the same faces, the call may have been put down to the other.
        named = (not said.bare and level.names(said, roll.faces) for said in sums(sounds))
        return any(could_be_call(sound, level.short_answers) for sound in muffled) or any(named)

    def see(self, sighting: Sighting) -> None:
        throw = getattr(sighting, "throw", None)
        pair = next((pair for pair, lying in self.pairs.items() if throw in lying.throws), None)
        if pair is None:
            if isinstance(sighting, Lifted) and sighting.throw in self.put_off:
                del self.put_off[sighting.throw]  # A whole turn has gone by unheeded.
                for lying in self.pairs.values():
                    lying.trusted = False
            elif isinstance(sighting, Settled) and sighting.dice:
                self._landed(sighting)
            return
        lying = self.pairs[pair]
        match sighting:
            case Settled():
                self._read_again(pair, sighting)
            case Touched():
                lying.clear = None
            case Uncovered(at=at):
                lying.clear = at
            case Lifted(at=at, side=side):
                lying.clear, lying.lifted = None, at
                if side is not None and self._off(side, lying.seat) > ANOTHERS:
                    lying.trusted &= lying.voiced  # Someone else took them.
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
        if game.catch or game.challenge or self.wary:
            return
        if self.put_off and not self._umpire.question:
            yield self._umpire.now, self._catch_up
        for pair, lying in self.pairs.items():
            if lying.lifted is not None and (at := self._arrival(pair, lying.lifted)) is not None:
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
        other, theirs = self.pairs.get(ahead), game.pairs[ahead].standing
        if not (other and theirs and other.trusted and self.pairs[pair].trusted):
            return None
        if theirs.at > lifted + REACH_S and not other.colours.isdisjoint(self.pairs[pair].colours):
            return None  # What lies there may be the very pair that was passed.
        # Over a roll that lay through a stop, muffled words were the argument and not a call.
        fresh = roll.at > self.went_on
        heard = call or (fresh and self.may_have_called(pair, lifted, deaf=False))
        if other.clear is None or (self._umpire.senses.microphone and not heard):
            return None
        return max(lifted + REACH_S, other.clear + PLAIN_S)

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
        if len(settled.dice) == 1:
            for pair, lying in self.pairs.items():
                if len(lying.dice) == 1 and self.in_view(pair) and not umpire.game.open_call(pair):
                    self._read_again(pair, settled)
                    return
        if not self._in_play(settled):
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

    def _in_play(self, settled: Settled) -> bool:
        """Whether a throw counts. When players carry on through a stop, we follow them."""
        umpire, game = self._umpire, self._umpire.game
        if game.over or game.paused is not None:
            return False
        if game.catch and game.catch.pair is not None and not game.challenge:
            passer = game.catch.before.holders[game.catch.pair]
            hand = nearest(settled.side, umpire.seating.hands, game.playing)
            # The dice were only picked up to be rolled again, or the neighbour's had gone already.
            if hand == passer or (hand == game.catch.seat and settled.at < game.catch.deadline):
                umpire.move(Undone(settled.at))
        elif game.challenge and settled.at > game.challenge.at + CALL_S:
            self._strays += 1
            if self._strays > len(game.pairs):
                umpire.move(e.Dropped(settled.at, "doubt"))
        if not umpire.game.challenge:
            self._strays = 0
        if umpire.game.catch:
            for lying in self.pairs.values():
                lying.trusted = False
        elif umpire.game.challenge:
            self.put_off[settled.throw] = settled
        return not (umpire.game.catch or umpire.game.challenge)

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
            and pair in self.pairs
            and umpire.game.options.mode != "practice"
            and umpire.silent_since(old.at)
        )
        faces, sure = reading(settled.dice, 2)
        self.pairs[pair] = Lying(
            {settled.throw: settled.dice}, seat, trusted, settled.side, settled.at
        )
        if settled.side is None:
            self.pairs[pair].guess = settled
        if trusted and len(settled.dice) == 2:
            self._colours[pair] = self.pairs[pair].colours
        umpire.move(e.Rolled(settled.at, seat, faces, sure, trusted, silent), quietly=True)

"""Decides whether someone has challenged, and when they first did."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from speech.hearings import Challenge, Hearing, Phrase, Player, Unclear, YesNo
from tableref.games.chase import events as e
from tableref.games.chase.challenge import pick
from tableref.games.chase.fold import CATCH_S
from tableref.games.chase.state import Catch, Chase
from tableref.games.chase.sums import Sum
from tableref.games.match import Seat
from tableref.referee.chase import lines
from tableref.referee.chase.calls import BLUR_S, Calls
from tableref.referee.chase.follower import Follower
from tableref.referee.chase.inquiry import Inquiry
from tableref.referee.chase.interview import Interview, Shout
from tableref.referee.chase.lines import CATCH_OFF
from tableref.referee.messages import Query
from tableref.referee.seating import same_voice
from tableref.referee.umpire import LOST, Alarm, Umpire

REPEAT_S = 2.5  # A child whose shout goes unheeded shouts again within this time of a lull.
EARLIER_S = 10  # A shout may repeat one that was made this long ago.
LONGEST_SHOUT_S = 1.2
ALONE = 0.95  # Words that were heard as well as this had no other voice over them.
MOST_GRACE_S = 7
PLAYED_ON_S = 2.5  # A throw that lands this long after a shout was begun after it.


class Shouts:
    def __init__(self, umpire: Umpire[Chase], follower: Follower, calls: Calls) -> None:
        self._umpire, self._follower, self._calls = umpire, follower, calls
        self.interview: Interview | None = None  # With the newest challenger.
        self._maybe: Hearing | None = None  # Something like a shout.
        self._denied = -1.0  # When the table last said that nobody had challenged.
        self.announced = 0.0  # When the table got to hear of the catch.

    def hear(self, hearing: Hearing) -> None:
        umpire, game = self._umpire, self._umpire.game
        if self.interview and hearing.sure and self._may_pass_for_challenger(hearing):
            self.interview.give_up()  # A second challenger may speak now, for whom it is too late.
        if game.options.mode != "classic" or game.in_final or game.challenge:
            return
        seat = umpire.seating.speaker(hearing.bearing)
        if seat is not None and not game.lives[seat]:
            return
        if hearing.sure or any(map(_is_shout, self._earlier(hearing.start, hearing.bearing))):
            self._open(seat, hearing.bearing, hearing.start)
        else:
            self._maybe, self._follower.wary = hearing, True

    def hear_challenger(self, hearing: Hearing) -> None:
        """The challenge may also have been tapped, or taken up again after a power cut."""
        self.interview = self.interview or self._inquire(None, (), overdue=False)
        self.interview.hear(hearing)

    def follow_up(self, hearing: Hearing, called: Sum) -> bool:
        """Whether an equation shows that we missed a shout, by repeating a call."""
        umpire, game, maybe = self._umpire, self._umpire.game, self._maybe
        if umpire.question or not pick(game, called)[1]:
            return False
        if maybe and hearing.start > maybe.end and same_voice(maybe.bearing, hearing.bearing):
            self._open(None, maybe.bearing, hearing.start)
            if umpire.game.challenge:
                self.hear_challenger(hearing)
            return True
        if game.catch and hearing.start > game.catch.at:
            self._ask(hearing.bearing)
        return False

    def alarms(self) -> Iterator[Alarm]:
        if self.interview:
            yield from self.interview.alarms()
        if self._maybe:
            yield self._umpire.lull(self._maybe.end + REPEAT_S), self._after_maybe

    def final_at(self, catch: Catch) -> float:
        """The table has its two seconds from our announcement, and time to repeat a lost shout."""
        quiet = self._closes(catch)
        latest, muffled = quiet + MOST_GRACE_S, False
        sounds = self._umpire.sounds_between(max(catch.deadline - EARLIER_S, self._denied), latest)
        for sound in sorted(sounds, key=lambda sound: sound.start):
            muffled |= _may_hide_shout(sound) and sound.end > catch.at - 2 * REPEAT_S
            if muffled and sound.start < quiet:
                quiet = max(quiet, sound.end + REPEAT_S + BLUR_S)
        return min(quiet, latest)

    def query(self, catch: Catch) -> bool:
        """Asks, if the noise never let up for long enough to show that nobody was shouting."""
        umpire, final = self._umpire, self.final_at(catch)
        noisy = final >= self._closes(catch) + MOST_GRACE_S
        sounds = umpire.sounds_between(final - 2 * REPEAT_S, final)
        doubt = noisy and any(_may_hide_shout(sound) and sound.phrase != LOST for sound in sounds)
        if doubt := doubt and self._denied < catch.at and umpire.game.options.mode == "classic":
            self._ask(None)
        return doubt

    def _closes(self, catch: Catch) -> float:
        return max(catch.deadline, self.announced + CATCH_S)

    def _may_pass_for_challenger(self, shout: Hearing) -> bool:
        """Whether a late shout comes from someone whose words we could not tell from theirs."""
        game, seating = self._umpire.game, self._umpire.seating
        if shout.bearing is None:
            return bool(self._follower.put_off)
        if not (first := game.challenge) or first.seat is None:
            return False
        other = seating.speaker(shout.bearing) != first.seat
        late = shout.start > first.at + LONGEST_SHOUT_S
        return late and other and seating.may_be_from(shout.bearing, first.seat)

    def _after_maybe(self) -> None:
        umpire, game, maybe = self._umpire, self._umpire.game, self._maybe
        assert maybe
        self._maybe, self._follower.wary = None, False
        rolls = [pair.roll for pair in game.pairs if pair.roll]
        played_on = not game.catch and any(roll.at > maybe.end + PLAYED_ON_S for roll in rolls)
        if rolls and not (played_on or umpire.question or game.challenge):
            self._ask(maybe.bearing, maybe.end)

    def _ask(self, bearing: float | None, since: float | None = None) -> None:
        umpire = self._umpire
        asked = umpire.now if since is None else since

        def answered(phrase: Phrase | None) -> None:
            if isinstance(phrase, Player):
                self._open(phrase.seat, None, asked)
            elif phrase == YesNo(False):
                self._denied = umpire.now
            elif phrase:
                self._open(None, bearing, asked)
            elif umpire.game.catch:
                # Play may have stopped first, so only the table can now call this catch.
                umpire.move(e.GotAway(umpire.now), quietly=True)
                self._follower.go_on()
                umpire.say("go", CATCH_OFF)

        query, kinds = Query("any challenge"), (YesNo, Player, Challenge)
        likely = (YesNo(True), Challenge()) if since else ()
        umpire.ask(lines.question(umpire.game, query), answered, *kinds, likely=likely, query=query)

    def _earlier(self, before: float, bearing: float | None) -> list[Hearing]:
        """Sounds since play last went on that may have been this voice's shout, oldest first."""
        events = reversed(self._umpire.match.events)
        began = next((event.at for event in events if isinstance(event, e.Spread | e.Dropped)), 0)
        sounds = self._umpire.sounds_between(max(began, before - EARLIER_S), before + BLUR_S)
        return [
            sound
            for sound in reversed(sounds)
            if sound.end < before + BLUR_S and same_voice(sound.bearing, bearing)
            if _may_hide_shout(sound) and sound.phrase != LOST
        ]

    def _open(self, seat: Seat | None, bearing: float | None, start: float) -> None:
        umpire, self._maybe, self._follower.wary = self._umpire, None, False
        earlier = self._earlier(start, bearing)
        catch, first = umpire.game.catch, next(filter(_is_shout, earlier), None)
        ended = first.end if first else min(umpire.now, start + LONGEST_SHOUT_S)
        overdue = catch is not None and ended > self._closes(catch)
        if catch and any(sound.start < catch.at for sound in earlier):
            umpire.move(e.GotAway(umpire.now), quietly=True)  # Play may have stopped before it.
        if umpire.move(e.Shouted(umpire.now, seat), quietly=True):
            brief = [s for s in earlier if _is_shout(s) or s.end - s.start < LONGEST_SHOUT_S]
            brief += [_within(s) for s in earlier if s.bearing is None and s not in brief]
            self.interview = self._inquire(bearing, brief, overdue)

    def _inquire(
        self, bearing: float | None, earlier: Sequence[Hearing], overdue: bool
    ) -> Interview:
        pending = self._umpire.game.challenge
        assert pending
        shout = Shout(pending.at, bearing, earlier, overdue)
        return Inquiry(self._umpire, self._follower, self._calls, shout).interview


def _is_shout(sound: Hearing) -> bool:
    return isinstance(sound.phrase, Challenge)


def _within(call: Hearing) -> Hearing:
    """The earliest shout that a call may have drowned."""
    return replace(call, phrase=Unclear(), end=call.start + LONGEST_SHOUT_S / 2)


def _may_hide_shout(sound: Hearing) -> bool:
    """An array tells a shout apart from a call that it cuts across. One microphone may not."""
    crossed = sound.bearing is None and (not sound.sure or sound.probability < ALONE)
    return crossed or isinstance(sound.phrase, Challenge | Unclear)

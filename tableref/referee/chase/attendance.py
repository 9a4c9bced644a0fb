"""Follows the table when it has settled something by itself, or has moved its seats."""

from collections.abc import Iterable

from speech.hearings import Phrase, Player, YesNo
from tableref.games.chase import events as e
from tableref.games.chase.state import Chase
from tableref.games.match import Seat
from tableref.referee.chase import lines
from tableref.referee.chase.lineups import Lineups, Throw
from tableref.referee.chase.witnesses import may_be_pattern
from tableref.referee.doubt import SURE
from tableref.referee.messages import Query
from tableref.referee.umpire import Umpire
from vision.sightings import Lifted, Settled, Sighting

OBEYED, ENFORCED = 0.97, 0.7  # That a table makes an out good: if we rule on it, and if not.
IN_STEP = 0.8  # Below this chance that we have the right players, we are astray.
WORTH_ASKING = 0.9
YES, NO = 10, 0.2  # By how much an answer moves the odds. A child who is out may deny it.
FORGOTTEN_S = 40  # Dice that seem to have lain this long were lifted unseen.


class Attendance:
    def __init__(self, umpire: Umpire[Chase]) -> None:
        self._umpire = umpire
        self._lying: dict[int, Settled] = {}
        self._seating = self.full_table = umpire.seating  # As we last left it; and with nobody out.
        self._playing: frozenset[Seat] = frozenset()  # The game's, when we last looked.
        self._lineups = Lineups((), (), 0)
        self._raised: set[Seat] = set()  # Whose being out has been asked, or ruled on and let go.
        self._thrown_at = 0.0
        self._strange = 0  # Throws since we went astray, or last said so.
        self.astray = False  # The table may have other players than we think.

    @property
    def lying(self) -> list[Settled]:
        return list(self._lying.values())

    @property
    def in_final(self) -> bool:
        return [len(settled.dice) for settled in self.lying] == [1, 1]

    @property
    def _busy(self) -> bool:
        """It is no time to ask. After a single die, the next will tell who is in the final."""
        game, single = self._umpire.game, any(len(one.dice) == 1 for one in self.lying)
        return bool(single or self._umpire.question or game.challenge or game.catch)

    def stop(self) -> None:
        self._catch_up()
        self._lineups.stop(self._umpire.now)

    def suspect(self, seats: Iterable[Seat], chance: float = 1) -> None:
        """The table may put them out, though we have not."""
        if (losers := frozenset(seats)) and chance > 1 - SURE:
            self._catch_up()
            self._lineups.rumour(self._umpire.now, losers, ENFORCED * chance)
            self._raised |= losers

    def see(self, sighting: Sighting) -> None:
        if isinstance(sighting, Lifted):
            self._lying.pop(sighting.throw, None)
        elif isinstance(sighting, Settled) and sighting.dice:
            old = (one for one in self.lying if one.at > sighting.at - FORGOTTEN_S)
            self._lying = {one.throw: one for one in old}
            if sighting.throw in self._lying:
                self._lying[sighting.throw] = sighting
            elif not may_be_pattern(sighting) and len(self._umpire.game.playing) > 1:
                self._thrown(sighting)

    def _thrown(self, throw: Settled) -> None:
        umpire, game = self._umpire, self._umpire.game
        self._catch_up()
        quiet_s, self._thrown_at = throw.at - self._thrown_at, throw.at
        self._lineups.thrown(Throw(throw, dict(self._lying), len(game.pairs), quiet_s))
        self._lying[throw.throw] = throw
        _, likeliest = self._lineups.weighed[0]
        self._seating = umpire.seating = umpire.seating.moved(likeliest.places)
        if self._lineups.chance(range(len(game.players))) >= IN_STEP:
            self.full_table = self._seating
        if game.competing and not game.over:
            self._follow()
            self._strange = self._strange + 1 if self.astray else 0
            lap = len(likeliest.playing) * len(game.pairs)
            if self._strange > lap and not self._busy:
                self._strange = 0
                self._ask(Query("who is out"), Player)

    def _catch_up(self) -> None:
        """Rulings, a roll call or a new player may have changed the table since we last looked."""
        umpire, playing = self._umpire, frozenset(self._umpire.game.playing)
        if not self._playing or umpire.seating.hands != self._seating.hands:
            self._lineups = Lineups(playing, umpire.seating.hands, len(umpire.game.pairs))
            self.full_table = umpire.seating
        elif back := playing - self._playing:
            self._lineups.returned(back)
        elif gone := self._playing - playing:
            self._lineups.rumour(umpire.now, gone, OBEYED)
        self._playing, self._seating = playing, umpire.seating

    def _follow(self) -> None:
        umpire, game, lineups = self._umpire, self._umpire.game, self._lineups
        for out in game.out:
            if 1 - lineups.absent(out.seat) >= SURE:
                umpire.move(e.Reinstated(umpire.now, out.seat), quietly=True)
        for seat in umpire.game.playing:
            chance = lineups.absent(seat)
            if chance >= SURE and (seat in self._raised or self.in_final):
                umpire.move(e.Benched(umpire.now, seat), quietly=True)
            elif chance >= WORTH_ASKING and seat not in self._raised and not self._busy:
                self._raised.add(seat)
                self._ask(Query("is out", about=seat), YesNo)
            elif chance < 1 - SURE:
                self._raised.discard(seat)
        self._playing = frozenset(umpire.game.playing)
        self.astray = lineups.chance(self._playing) < IN_STEP

    def _ask(self, query: Query, kind: type[Phrase]) -> None:
        def answered(answer: Phrase | None) -> None:
            seat = answer.seat if isinstance(answer, Player) else query.about
            if answer and seat is not None:
                self._catch_up()
                self._raised.add(seat)
                self._lineups.told(seat, NO if answer == YesNo(False) else YES)
                self._follow()

        game = self._umpire.game
        text = lines.question(game, query)
        self._umpire.ask(text, answered, kind, among=game.playing, query=query)

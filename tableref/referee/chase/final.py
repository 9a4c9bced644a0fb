"""Follows the two single dice of the final, and its wrong calls. `races.py` finds the winner."""

from speech.hearings import Hearing, apart
from tableref.games.chase import events as e
from tableref.games.chase.state import Chase
from tableref.games.chase.sums import Sum
from tableref.games.match import Seat
from tableref.referee.chase import lines
from tableref.referee.chase.witnesses import may_be_pattern, surely_said
from tableref.referee.messages import Query
from tableref.referee.umpire import Umpire
from vision.sightings import Die, Lifted, Settled, Sighting


class Final:
    def __init__(self, umpire: Umpire[Chase]) -> None:
        self._umpire = umpire
        self._lying: dict[int, Settled] = {}  # The throws in view, the oldest first.
        self._dice: dict[Seat, Die] = {}
        self._queried: object = None
        self._old: set[int] = set()  # Throws that were made before the dice were last cleared.

    @property
    def dice(self) -> list[Die]:
        return [self._dice[seat] for seat in sorted(self._dice)]

    def forget(self) -> None:
        self._old = set(self._lying)
        self._lying, self._dice = {}, {}

    def see(self, sighting: Sighting, again: bool = False) -> None:
        if again:
            self._old.clear()
        if isinstance(sighting, Lifted):
            self._lying.pop(sighting.throw, None)
        elif isinstance(sighting, Settled) and sighting.dice and sighting.throw not in self._old:
            if sighting.throw not in self._lying and may_be_pattern(sighting):
                return
            old, self._lying[sighting.throw] = self._lying.get(sighting.throw), sighting
            self._dice = self._owners()
            if old and len(old.dice) == len(sighting.dice):
                for seat, die in self._dice.items():
                    self._reread(seat, die.value, die.sure)
            else:
                self._landed(sighting.at)

    def hear(self, hearing: Hearing, called: Sum) -> None:
        umpire = self._umpire
        if len(umpire.game.dice) == 1 and hearing.sure and hearing.start > umpire.game.dice[0].at:
            if umpire.game.dice != self._queried:
                query = Query("roll again")
                umpire.say("question", lines.question(umpire.game, query), query=query)
            self._queried = umpire.game.dice
        game, roll = umpire.game, umpire.game.final_roll
        speaker = umpire.seating.speaker(hearing.bearing)
        if not roll or not roll.sure or speaker not in (None, *game.playing):
            return  # Those who are out like to help.
        levels = [game.level(roll, seat) for seat in game.playing if speaker in (None, seat)]
        levels = [level for level in levels if level.short_answers or not called.bare]
        wrong = levels and all(level.judge(called, roll.faces) == "wrong" for level in levels)
        if wrong and surely_said(hearing, levels[0], roll.faces):
            umpire.move(e.Said(hearing.end, speaker, called), quietly=True)

    def _owners(self) -> dict[Seat, Die]:
        """The two newest dice in view, each with the finalist who more likely threw it."""
        hands, seats = self._umpire.seating.hands, self._umpire.game.playing
        dice = [
            (settled.lies if settled.side is None else settled.side, die)
            for settled in self._lying.values()
            for die in settled.dice
        ][-2:]
        order = min(
            (seats, seats[::-1]),
            key=lambda order: sum(apart(dice[n][0], hands[order[n]]) for n in range(len(dice))),
        )
        return {seat: die for seat, (_, die) in zip(order, dice, strict=False)}

    def _landed(self, at: float) -> None:
        """Makes the game's dice those in view, whichever throws and lifts were missed."""
        umpire, known = self._umpire, [die.seat for die in self._umpire.game.dice]
        if len(known) == len(self._dice) == 1:
            self._dice = dict.fromkeys(known, *self._dice.values())
        # A second roll by the same player is what clears the dice, so theirs comes first.
        for seat, die in sorted(self._dice.items(), key=lambda owned: owned[0] not in known):
            umpire.move(e.Rolled(at, seat, (die.value,), die.sure), quietly=True)

    def _reread(self, seat: Seat, face: int, sure: bool) -> None:
        umpire = self._umpire
        for place, roll in enumerate(umpire.game.dice):
            if roll.seat == seat and (roll.faces, roll.sure) != ((face,), sure):
                umpire.move(e.Reread(umpire.now, place, (face,), sure), quietly=True)

"""The final: one die each, and who was first."""

from speech.hearings import Hearing, Phrase, Player, YesNo, apart
from tableref.games.chase import events as e
from tableref.games.chase.fold import TIE_S
from tableref.games.chase.state import Chase, Roll
from tableref.games.chase.sums import Sum
from tableref.games.match import Seat
from tableref.referee.chase import lines
from tableref.referee.chase.testimony import with_faces
from tableref.referee.chase.witnesses import (
    SHORTEST_CALL_S,
    as_sum,
    could_be_call,
    faces_named,
    may_be_pattern,
    operands,
    surely_said,
)
from tableref.referee.messages import Query
from tableref.referee.umpire import Umpire
from vision.sightings import Die, Lifted, Settled, Sighting

ENDS_S = 0.5  # By this much the gap between two calls' ends may be misjudged.


class Final:
    def __init__(self, umpire: Umpire[Chase]) -> None:
        self._umpire = umpire
        self._lying: dict[int, Settled] = {}  # The throws in view, the oldest first.
        self._dice: dict[Seat, Die] = {}
        self._queried: tuple[Roll, ...] = ()
        self._old: set[int] = set()  # Throws that were made before the dice were last cleared.

    def forget(self) -> None:
        self._old = set(self._lying)
        self._lying, self._dice = {}, {}

    def see(self, sighting: Sighting) -> None:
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
        if not umpire.game.final_roll or umpire.question:
            return
        seats = umpire.game.playing
        if (speaker := umpire.seating.speaker(hearing.bearing)) not in (None, *seats):
            return  # Those who are out like to help.
        dice = [self._dice[seat] for seat in seats if seat in self._dice]
        if hearing.sure and (faces := faces_named(dice, called)):
            for seat, face in zip(seats, faces, strict=True):
                self._reread(seat, face, sure=True)
        game, roll = umpire.game, umpire.game.final_roll
        assert roll
        hearing = with_faces(hearing, game, roll)
        called = as_sum(hearing.phrase) or called
        if not roll.sure and hearing.sure and called.true and self._ask_faces(hearing, called):
            return
        able = [
            seat
            for seat in seats
            if speaker in (None, seat) and (not called.bare or game.levels[seat].short_answers)
        ]
        right = [s for s in able if game.levels[s].judge(called, roll.faces, roll.sure) == "right"]
        if not able:
            return
        level = game.levels[(right or able)[0]]
        sure = surely_said(hearing, level, roll.faces)
        if not right:
            umpire.move(e.Said(hearing.end, speaker, called, sure), quietly=True)
            return
        known = speaker is not None or len(right) == 1 or game.lead is not None
        if game.lead and speaker is None:
            umpire.move(e.Tied(hearing.end), quietly=True)
        elif known and sure and not self._contested(hearing, game.left_of(right[0]), roll):
            umpire.move(e.Said(hearing.end, right[0], called), quietly=True)
        elif game.lead:
            umpire.move(e.Tied(hearing.end), quietly=True)
        else:
            self._ask_who(hearing, called)

    def _ask_faces(self, hearing: Hearing, called: Sum) -> bool:
        """A die that we cannot read need not cost a win, if the table bears the call out."""
        umpire, dice, faces = self._umpire, self._umpire.game.dice, operands(called)
        fits = [
            way
            for way in (faces, faces[::-1])
            if all(
                die.faces == (face,) or not die.sure for die, face in zip(dice, way, strict=True)
            )
            if all(1 <= face <= umpire.game.options.sides for face in way)
        ]

        def answered(phrase: Phrase | None) -> None:
            if phrase != YesNo(True):
                umpire.move(e.Tied(umpire.now), quietly=True)
                return
            for die, face in zip(dice, fits[0], strict=True):
                self._reread(die.seat, face, sure=True)
            self.hear(hearing, called)

        plain = fits and not any(umpire.game.levels[die.seat].table for die in dice)
        if plain:
            query = Query("faces", sum=Sum(faces[0], called.op, faces[1], called.answer))
            text = lines.question(umpire.game, query)
            umpire.ask(text, answered, YesNo, insist=True, query=query)
        return bool(plain)

    def _contested(self, hearing: Hearing, rival: Seat, roll: Roll) -> bool:
        """Whether the other finalist may have got in first, with words lost or misheard."""
        umpire, tied = self._umpire, hearing.end + TIE_S
        level = umpire.game.levels[rival]
        rights = level.right_sums(roll.faces)  # One that is about to come ties by itself.
        return any(
            could_be_call(sound, level.short_answers)
            and not (
                sound.sure and as_sum(sound.phrase) in rights and umpire.now <= sound.end <= tied
            )
            for sound in umpire.sounds_between(roll.at + SHORTEST_CALL_S, tied, rival)
            if (sound.end, sound.bearing) != (hearing.end, hearing.bearing)
            if sound.bearing is None or sound.end < tied + ENDS_S
            if umpire.seating.speaker(sound.bearing) in (None, rival)
        )

    def _ask_who(self, hearing: Hearing, called: Sum) -> None:
        umpire = self._umpire

        def answered(phrase: Phrase | None) -> None:
            if isinstance(phrase, Player) and phrase.seat in umpire.game.playing:
                game, roll = umpire.game, umpire.game.final_roll
                assert roll
                level = game.levels[phrase.seat]
                fits = level.judge(called, roll.faces) == "right"
                theirs = called if fits else level.right_sums(roll.faces)[0]
                umpire.move(e.Said(hearing.end, phrase.seat, theirs), quietly=True)
            else:
                umpire.move(e.Tied(umpire.now), quietly=True)

        query, game = Query("who was first"), umpire.game
        text = lines.question(game, query)
        umpire.ask(text, answered, Player, insist=True, among=game.playing, query=query)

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
        umpire.question = None  # They have chosen to roll again.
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

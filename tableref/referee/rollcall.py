"""Calls each player in turn, to learn who is there and where they really sit."""

from collections.abc import Sequence

from speech.hearings import Equation, Hearing, Listening, Number, Player, YesNo, apart
from tableref.games.match import Seat
from tableref.referee.messages import Message, Senses, Signal, Told
from tableref.referee.seating import CLEAR_BY, Seating, as_heard
from tableref.sayings import line
from vision.sightings import Settled

WAIT_S = 12
AFTER_ROLL_S = 6  # A child who has rolled is there, even if we hear no call.
ANSWERS = (Equation, Number, Player, YesNo)


class RollCall:
    def __init__(self, players: Sequence[str], senses: Senses, now: float) -> None:
        self.players, self._senses = tuple(players), senses
        self.seat: Seat = -1
        self.present: list[Seat] = []
        self.signals: list[Signal] = []
        self._hands: dict[Seat, float] = {}
        self._voices: dict[Seat, float] = {}
        self._call_next(now)

    @property
    def done(self) -> bool:
        return self.seat >= len(self.players)

    @property
    def listening(self) -> Listening:
        # No bearings yet: how the array is turned is what we are finding out.
        return Listening(frozenset(ANSWERS), self.players)

    def take(self, message: Message, now: float) -> None:
        match message:
            case Settled(side=side):
                self._here()
                if side is not None:
                    self._hands[self.seat] = side
                self._until = now + (AFTER_ROLL_S if self._senses.microphone else 1)
            case Told(phrase=YesNo(yes=False)) | Hearing(phrase=YesNo(yes=False), sure=True):
                self._call_next(now)
            case Hearing(phrase=phrase, sure=True) | Told(phrase=phrase):
                if isinstance(phrase, ANSWERS):
                    self._here()
                    if isinstance(message, Hearing) and message.bearing is not None:
                        self._voices[self.seat] = message.bearing
                    self._call_next(now)

    def run_until(self, now: float) -> None:
        if now > self._until:
            self._call_next(now)

    def seating(self) -> Seating:
        """For those present. Whoever was not placed keeps the place of their seat number."""
        even = Seating.even(len(self.present)).hands
        places = list(zip(self.present, even, strict=True))
        hands = tuple(_distinct(self._hands).get(seat, usual) for seat, usual in places)
        heard = {self.present.index(seat): at for seat, at in _distinct(self._voices).items()}
        return Seating(hands, as_heard(hands, heard), learnt=bool(heard))

    def _here(self) -> None:
        if self.seat not in self.present:
            self.present.append(self.seat)

    def _call_next(self, now: float) -> None:
        self.seat += 1
        self._until = now + WAIT_S
        if not self.done:
            key = "table.roll_call" if self._senses.camera else "table.roll_call_unseen"
            self.signals.append(Signal(now, "question", line(key, name=self.players[self.seat])))


def _distinct(bearings: dict[Seat, float]) -> dict[Seat, float]:
    """One child may answer for several, and we cannot tell whose place that is."""
    return {
        seat: bearing
        for seat, bearing in bearings.items()
        if sum(apart(bearing, other) < CLEAR_BY for other in bearings.values()) == 1
    }

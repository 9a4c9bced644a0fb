"""What is remembered of each pair's throws."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from speech.hearings import Equation, Hearing, Number
from tableref.games.chase.state import Chase, Roll
from tableref.games.match import Seat
from tableref.referee.chase.witnesses import sums_heard
from vision.sightings import Die, Settled

AIR_S = 1.6  # Dice that were on their way when play stopped have landed.
REACH_S = 1.2  # A lifted pair has surely reached the next player.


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
    landed: float = 0
    lies: float = 0
    guess: Settled | None = None  # The throw, if no hand showed whose it was.
    put_down: float | None = None  # When it was set before the next player, and not thrown.
    held: bool = False  # The catch that it seemed to make is off.

    @property
    def dice(self) -> tuple[Die, ...]:
        return tuple(die for dice in self.throws.values() for die in dice)

    @property
    def left(self) -> float | None:
        """When it left its thrower's place."""
        return self.put_down - REACH_S if self.put_down else self.lifted

    @property
    def colours(self) -> frozenset[str | None]:
        return frozenset(die.colour for die in self.dice)


@dataclass(frozen=True, slots=True)
class Turn:
    """A roll that a challenge may be about."""

    pair: int
    roll: Roll
    dice: tuple[Die, ...]
    landed: float
    closed: float  # When the same pair next landed.
    trusted: bool

    def told_calls(self, game: Chase, heard: Sequence[Hearing]) -> Iterator[Hearing]:
        """Its calls that came by no sound, being tapped or a computer's, as sure hearings."""
        for call in (game.calls[place] for place in self.roll.calls):
            if call.sure and not any(
                sums_heard(sound) and abs(sound.end - call.at) < 5 for sound in heard
            ):
                a, op, b = call.sum.a, call.sum.op, call.sum.b
                said = (
                    Equation(a, op, b, call.sum.answer)
                    if a and op and b
                    else Number(call.sum.answer)
                )
                yield Hearing(said, True, call.at, call.at, call.at)

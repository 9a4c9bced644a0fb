"""The hands and mouths of simulated players."""

from collections.abc import Callable, Sequence
from random import Random

from lab.sound import phrasing
from lab.table.actions import REACH_S, THROW_S, Cover, Gesture, Lift, Nudge, Speak, Throw
from speech.hearings import Equation
from tableref.games.chase.sums import Faces, Sum
from tableref.games.match import Seat

Action = Gesture | Speak
Length = Callable[[str, str], float]  # Of some words in a voice, in seconds.
HAND_OVER_S = 1.0  # From closing on the dice to their being in the neighbour's hand.


class Bodies:
    """Each method starts an action no earlier than `now`, and says when it takes effect."""

    def __init__(self, voices: Sequence[str], length: Length, random: Random) -> None:
        self.actions: list[Action] = []  # Not yet collected.
        self.lying: dict[tuple[int, ...], Seat] = {}  # Dice in the tray, and who threw them.
        self.talking = [0.0] * len(voices)  # Until when.
        self.places = [360 * seat / len(voices) for seat in range(len(voices))]
        self._voices, self._length, self._random = voices, length, random
        self._handled: dict[int, float] = {}  # Until when a hand is busy with a die.

    def close_up(self, playing: Sequence[Seat]) -> None:
        even = [360 * n / len(playing) for n in range(len(playing))]
        turned = sum(self.places[seat] for seat in playing) / len(playing) - sum(even) / len(even)
        for seat, place in zip(playing, even, strict=True):
            self.places[seat] = (self.places[seat] + place + turned) / 2

    def throw(self, now: float, seat: Seat, dice: tuple[int, ...], faces: Faces) -> float:
        for others in [others for others in self.lying if set(others) & set(dice)]:
            now = max(now, self.lift(now, others, seat) - HAND_OVER_S / 2)
        at = self._free(now, dice) + THROW_S
        self.actions.append(Throw(at, self.places[seat] % 360, dice, faces))
        self.lying[dice] = seat
        self._handled |= dict.fromkeys(dice, at + 0.3)
        return at

    def put_down(self, now: float, seat: Seat, before: Seat, dice: tuple[int, ...]) -> None:
        faces, at = tuple(self._random.randint(1, 12) for _ in dice), now + 0.3
        self.actions.append(
            Throw(at, self.places[seat] % 360, dice, faces, self.places[before] % 360)
        )
        self.lying[dice] = before
        self._handled |= dict.fromkeys(dice, at + 0.5)

    def lift(self, now: float, dice: tuple[int, ...], by: Seat | None = None) -> float:
        if dice not in self.lying:
            return now
        at = self._free(now, dice) + REACH_S
        owner = self.lying.pop(dice)
        self.actions.append(Lift(at, self.places[owner if by is None else by] % 360, dice))
        self._handled |= dict.fromkeys(dice, at + HAND_OVER_S / 2)
        return at + HAND_OVER_S

    def fidget(self, now: float) -> None:
        if not self.lying:
            return
        dice, seat = self._random.choice(list(self.lying.items()))
        at, bearing = self._free(now, dice) + REACH_S, self.places[seat] % 360
        nudges = self._random.random() < 0.5
        self.actions.append(
            Nudge(at, bearing, dice[:1]) if nudges else Cover(at, bearing, dice, 0.4)
        )
        self._handled |= dict.fromkeys(dice, at + 0.8)

    def say(self, now: float, seat: Seat, words: str, lean: float = 0) -> float:
        at = max(now, self.talking[seat] + 0.7)
        self.actions.append(Speak(at, (self.places[seat] + lean) % 360, self._voices[seat], words))
        self.talking[seat] = at + self._length(self._voices[seat], words)
        return self.talking[seat]

    def call(self, now: float, seat: Seat, called: Sum, lean: float = 0) -> float:
        """A voice has one way of saying each product, so that it is synthesised only once."""
        assert called.a is not None and called.op == "*" and called.b is not None
        faces = sorted((called.a, called.b))
        habit = Random(f"{self._voices[seat].removesuffix('/child') or seat} {faces}")
        a, b = habit.sample(faces, 2)
        return self.say(now, seat, phrasing.words(Equation(a, "*", b, called.answer), habit), lean)

    def _free(self, now: float, dice: tuple[int, ...]) -> float:
        return max(now, *(self._handled.get(die, 0) for die in dice))

"""A game as its players act it out. They keep their own count, and never consult the referee's."""

from dataclasses import dataclass, field
from random import Random

from lab.dominoes import adults
from lab.dominoes.adults import HALVES, TILES, Habits, Tile
from lab.table.actions import Gesture, Lay, Lift, Speak, Take, Throw, Turn
from speech.words import spell

NAMES = ("Anna", "Ben", "Chloe", "David", "Emma", "Frank", "Grace")
DICE = (0, 1)
BONEYARD = tuple(range(100, 108))  # Tiles that lie beside the tray, in view, all through the game.
ROOM = 14  # The most tiles that are laid out at once. A larger hand comes in lots.
WORD_S = 0.35
Answers = dict[tuple[str, int | None], tuple[int, str]]  # By topic and about whom: who says what.


@dataclass(frozen=True, slots=True)
class Rest:
    """All hands are still. The players answer any question here, and may wait for a word."""

    at: float
    waits: bool
    answers: Answers


@dataclass(frozen=True, slots=True)
class Verdict:
    challenger: int
    challenged: int
    tiles: tuple[Tile, ...]
    dice: tuple[int, ...]
    honest: bool
    at: float = 0


@dataclass
class Script:
    players: tuple[str, ...]
    voices: tuple[str, ...]
    habits: Habits
    gestures: list[Gesture] = field(default_factory=list)
    speaks: list[Speak] = field(default_factory=list)
    rests: list[Rest] = field(default_factory=list)
    secrets: list[Lay] = field(default_factory=list)  # The plays that nobody challenged.
    verdicts: list[Verdict] = field(default_factory=list)
    sheet: list[tuple[int, ...]] = field(default_factory=list)
    typed: list[str] = field(default_factory=list)  # What really happened, as a typed game.
    seconds: float = 1.0

    def bearing(self, seat: int) -> float:
        return 360 * seat / len(self.players)


def script(
    seed: int, seats: int, voices: tuple[str, ...], habits: Habits, rounds: int = 1
) -> Script:
    written = Script(NAMES[:seats], voices, habits)
    written.typed += ["game dominoes", f"players {' '.join(written.players)}"]
    actors = _Actors(written, Random(seed))
    for number in range(rounds):
        actors.play_round(number)
    return written


class _Actors:
    """A tile is known by its place in TILES."""

    def __init__(self, written: Script, random: Random) -> None:
        self._script, self._random, self._habits = written, random, written.habits
        self._seats = range(len(written.players))
        self._hands: list[list[int]] = []
        self._laid: dict[int, Lay] = {}
        self._dice = (0, 0)
        self._act(Lay(0.5, 90, BONEYARD, ((0, 0),) * len(BONEYARD), False, out_cm=29))

    def play_round(self, roller: int) -> None:
        tiles = iter(self._random.sample(range(len(TILES)), len(TILES)))
        self._hands = [[next(tiles) for _ in range(8)] for _ in self._seats]
        while all(self._hands):
            self._throw([(roller + step) % len(self._seats) for step in self._seats])
            roller += 1
        self._script.sheet.append(tuple(sum(map(sum, self._faces(one))) for one in self._hands))
        for seat in self._random.sample(self._seats, len(self._seats)):
            self._show(seat)
        self._wait(14)  # They add up, and shuffle.
        self._rest(0, False, self._counts())

    def _throw(self, order: list[int]) -> None:
        bearing = self._script.bearing
        self._dice = dice = (self._random.randint(1, 6), self._random.randint(1, 6))
        self._act(Throw(self._wait(1.6), bearing(order[0]), DICE, dice))
        self._note(order[0], f"rolls {dice[0]} {dice[1]}")
        self._rest(0.8, False, {})
        for seat in order:
            self._lay(seat, adults.choose(self._faces(self._hands[seat]), dice, self._random))
        in_turn = not self._chance(self._habits.out_of_turn)
        for seat in order if in_turn else self._random.sample(order, len(order)):
            others = [other for other in self._laid if other != seat]
            doubted = [
                one for one in others if adults.suspects(len(self._hands[one]), self._random)
            ]
            if doubted:
                self._challenge(seat, self._random.choice(doubted))
        self._wait(0.8)  # In case anyone has a last word.
        self._script.secrets += self._laid.values()
        for lay in self._laid.values():
            self._act(Take(self._wait(0.7), lay.bearing, lay.tiles))
        self._laid = {}
        self._act(Lift(self._wait(0.9), bearing(order[1]), DICE))

    def _lay(self, seat: int, faces: tuple[Tile, ...]) -> None:
        if not faces:
            if self._chance(0.4):
                own = self._chance(self._habits.own_words)
                self._say(seat, self._random.choice(adults.TALK) if own else "pass")
            return
        tiles = tuple(self._draw(seat, face) for face in faces)
        flashed, bearing = self._chance(self._habits.flashes), self._script.bearing(seat)
        self._laid[seat] = Lay(self._wait(1.2), bearing, tiles, faces, flashed)
        self._act(self._laid[seat])
        if flashed:
            self._act(Turn(self._wait(1.2), bearing, tiles))
        self._note(seat, f"plays {len(tiles)}")
        if self._chance(self._habits.boasts):
            self._say(seat, adults.aloud([self._dice]))

    def _challenge(self, seat: int, target: int) -> None:
        habits, written = self._habits, self._script
        names, lay, turner = written.players, self._laid.pop(target), seat
        if not self._chance(habits.wordless):
            words = adults.OWN_WORDS if self._chance(habits.own_words) else adults.BY_THE_BOOK
            self._say(seat, self._random.choice(words).format(name=names[target]))
            turner = target if self._chance(habits.owner_turns) else seat
        self._act(Turn(self._wait(0.9), written.bearing(turner), lay.tiles))
        faces = tuple(sorted(lay.halves))
        honest = adults.fits(faces, self._dice)
        written.verdicts.append(Verdict(seat, target, faces, self._dice, honest, written.seconds))
        self._note(seat, f"challenges {names[target]} anyhow")
        self._note(target, f"shows {_written(faces)}")
        if self._chance(habits.read_aloud):
            self._say(turner, adults.aloud(faces))
        answers: Answers = {
            ("who challenged", target): (seat, self._random.choice(("me", "I did", names[seat]))),
            ("who is challenged", None): (seat, names[target]),
            ("is challenged", target): (seat, "yes"),
            ("tiles", target): (target, adults.aloud(faces)),
        }
        self._rest(self._random.uniform(1.2, 2.5), True, answers)
        giver, taker = (target, seat) if honest else (seat, target)
        self._act(Take(self._wait(0.5), written.bearing(taker), lay.tiles))
        given = self._faces(self._hands[giver])[: len(faces)]
        self._hands[taker] += [*lay.tiles, *(self._draw(giver, face) for face in given)]

    def _show(self, seat: int) -> None:
        hand, bearing = self._hands[seat], self._script.bearing(seat)
        if hand:
            self._note(seat, f"shows {_written(self._faces(hand))}")
        for first in range(0, len(hand), ROOM):
            tiles = tuple(hand[first : first + ROOM])
            self._act(Lay(self._wait(2.2), bearing, tiles, self._faces(tiles), True))
            self._rest(1.5 + 0.5 * len(tiles), True, self._counts())  # They count the pips.
            self._act(Take(self._wait(1.4), bearing, tiles))

    def _counts(self) -> Answers:
        points = self._script.sheet[-1]
        return {("points", seat): (seat, spell(points[seat])) for seat in self._seats}

    def _faces(self, tiles: list[int] | tuple[int, ...]) -> tuple[Tile, ...]:
        return tuple(TILES[tile] for tile in tiles)

    def _draw(self, seat: int, face: Tile) -> int:
        return self._hands[seat].pop(self._faces(self._hands[seat]).index(face))

    def _chance(self, rate: float) -> bool:
        return self._random.random() < rate

    def _note(self, seat: int, move: str) -> None:
        written = self._script
        written.typed.append(f"{written.seconds:.1f} {written.players[seat]} {move}")

    def _wait(self, seconds: float) -> float:
        self._script.seconds += seconds * self._random.uniform(1, 1.25)
        return self._script.seconds

    def _act(self, gesture: Gesture) -> None:
        self._script.gestures.append(gesture)

    def _say(self, seat: int, words: str) -> None:
        written = self._script
        speak = Speak(self._wait(0.4), written.bearing(seat), written.voices[seat], words)
        written.speaks.append(speak)
        written.seconds += 0.4 + WORD_S * len(words.split())

    def _rest(self, after: float, waits: bool, answers: Answers) -> None:
        self._script.seconds += after
        roll = (0, " and ".join(HALVES[face] for face in self._dice))
        if not self._habits.heedless:
            rest = Rest(self._script.seconds, waits, answers | {("roll", None): roll})
            self._script.rests.append(rest)


def _written(tiles: tuple[Tile, ...]) -> str:
    return " ".join(f"{low}-{high}" for low, high in tiles)

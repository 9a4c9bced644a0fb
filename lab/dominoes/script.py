"""A game as its players act it out. They keep their own count, and never consult the referee's."""

from dataclasses import dataclass, field, replace
from random import Random

from lab.table.actions import Gesture, Lay, Lift, Speak, Take, Throw, Turn
from speech.words import spell
from tableref.games.dominoes import events as e
from tableref.games.dominoes import state
from tableref.games.dominoes.tiles import ALL_TILES, Tile, pips
from tableref.games.match import Event, Seat
from tableref.games.settings import Setup
from tableref.hosting.dominoes import computer
from tableref.referee.dominoes import lines
from tableref.referee.games import umpire_for
from tableref.referee.messages import Senses
from tableref.referee.umpire import Umpire

NAMES = ("Anna", "Ben", "Chloe", "David", "Emma", "Frank", "Grace")
DICE = (0, 1)
BONEYARD = tuple(range(100, 108))  # Tiles that lie beside the tray, in view, all through the game.
ROOM = 16  # The largest hand that fits in the tray.
FLASHES = 0.08  # How often a play is put down face up by mistake.
SPEAK_S = 1.3


@dataclass(frozen=True, slots=True)
class Rest:
    """All hands are still. The players wait here for a ruling, and answer any question."""

    at: float
    awaited: type[Event] | None
    seat: Seat  # Who answers.
    answers: dict[str, str]  # By words of the question.


@dataclass
class Script:
    players: tuple[str, ...]
    voices: tuple[str, ...]
    truth: Umpire[state.Dominoes]  # It is told every move as it really was.
    gestures: list[Gesture] = field(default_factory=list)
    speaks: list[Speak] = field(default_factory=list)
    rests: list[Rest] = field(default_factory=list)
    secrets: list[Lay] = field(default_factory=list)  # The plays that nobody challenged.
    seconds: float = 1.0

    def bearing(self, seat: Seat) -> float:
        return 360 * seat / len(self.players)


def script(
    seed: int, seats: int, voices: tuple[str, ...], rounds: int = 1, showing: bool = False
) -> Script:
    """When `showing` the game, players pause over verdicts and challengers turn the tiles."""
    players = NAMES[:seats]
    written = Script(players, voices, umpire_for(Setup("dominoes", players), Senses()))
    actors = _Actors(written, Random(seed), showing)
    for _ in range(rounds):
        actors.play_round()
    return written


class _Actors:
    """A tile is known by its place in ALL_TILES."""

    def __init__(self, written: Script, random: Random, showing: bool) -> None:
        self._script, self._random, self._showing = written, random, showing
        self._hands: list[list[int]] = []
        self._laid: dict[Seat, Lay] = {}
        heap = Lay(0.5, 90, BONEYARD, ((0, 0),) * len(BONEYARD), False, out_cm=29)
        written.gestures.append(heap)

    @property
    def _game(self) -> state.Dominoes:
        return self._script.truth.game

    def play_round(self) -> None:
        tiles = iter(self._random.sample(range(len(ALL_TILES)), len(ALL_TILES)))
        self._hands = [[next(tiles) for _ in range(held)] for held in self._game.hands]
        this = self._game.round
        while self._game.round == this and not self._game.over and not self._game.may_count:
            self._throw()
        for seat in self._game.unscored if self._game.may_count else ():
            self._show(seat)
        # Whoever is out says so, if the referee waits for their hand.
        out = [seat for seat, hand in enumerate(self._hands) if not hand]
        for seat in out:
            asked = f"{self._script.players[seat]}, how many pips"
            self._rest(0, e.RoundEnded, seat, {asked: "zero"})

    def _throw(self) -> None:
        roller, order = self._game.roller, self._game.order
        dice = (self._random.randint(1, 6), self._random.randint(1, 6))
        self._act(Throw(self._wait(1.6), self._script.bearing(roller), DICE, dice))
        self._move(e.Rolled(0, roller, dice))
        self._rest(0.8, None, roller, {"What is the roll": lines.numbers(dice)})
        for seat in order:
            self._lay(seat, computer.lay(self._faces(self._hands[seat]), dice, self._random))
        for seat in order if self._game.throw else ():
            own = [*self._hands[seat], *(self._laid[seat].tiles if seat in self._laid else ())]
            target = computer.doubt(self._game, seat, self._faces(own), self._random)
            if target is None:
                self._pass(seat, 0.15)
            else:
                self._challenge(seat, target)
        self._wait(0.8)  # In case anyone has a last word.
        self._script.secrets += self._laid.values()
        for lay in self._laid.values():
            self._act(Take(self._wait(0.7), lay.bearing, lay.tiles))
        self._laid = {}
        self._act(Lift(self._wait(0.9), self._script.bearing(order[1]), DICE))

    def _lay(self, seat: Seat, faces: tuple[Tile, ...]) -> None:
        if not faces:
            self._pass(seat, 0.5)
            return
        tiles = tuple(self._draw(seat, face) for face in faces)
        flashed, bearing = self._random.random() < FLASHES, self._script.bearing(seat)
        self._laid[seat] = Lay(self._wait(1.2), bearing, tiles, faces, flashed)
        self._act(self._laid[seat])
        if flashed:
            self._act(Turn(self._wait(1.2), bearing, tiles))
        self._move(e.Played(0, seat, len(tiles)))

    def _pass(self, seat: Seat, aloud: float) -> None:
        if self._random.random() < aloud:
            self._say(seat, "pass", 0.6)
        self._move(e.Passed(0, seat))

    def _challenge(self, seat: Seat, target: Seat) -> None:
        names, lay = self._script.players, self._laid.pop(target)
        whom = self._random.choice((f" {names[target]}", f" seat {spell(target + 1)}", "!"))
        self._say(seat, f"challenge{whom}", SPEAK_S)
        turner = self._random.choice((seat, seat if self._showing else target))
        self._act(Turn(self._wait(0.6), self._script.bearing(turner), lay.tiles))
        self._move(e.Challenged(0, seat, target))
        assert self._game.throw
        answers = {
            "Who challenged": names[seat],
            "Who is challenged": names[target],
            f"Is {names[target]} challenged": "yes",
            "read your tiles": lines.spoken(lay.halves).replace("-", " "),
            "What is the roll": lines.numbers(self._game.throw.dice),
        }
        verdict = self._move(e.Showed(0, target, lay.halves))
        assert isinstance(verdict, e.Judged)
        self._rest(3.4 if self._showing else 0.9, e.Judged, seat, answers)
        self._act(Take(self._wait(0.5), self._script.bearing(verdict.taker), lay.tiles))
        given = self._faces(self._hands[verdict.giver])[: verdict.given]
        self._hands[verdict.taker] += [*lay.tiles, *(self._draw(verdict.giver, f) for f in given)]

    def _show(self, seat: Seat) -> None:
        tiles, names = tuple(self._hands[seat]), self._script.players
        faces, bearing = self._faces(tiles), self._script.bearing(seat)
        answers = {f"{names[seat]}, how many pips": spell(pips(faces))}
        if out := [name for name, held in zip(names, self._hands, strict=True) if not held]:
            answers["who has no tiles"] = out[0]
        if len(tiles) <= ROOM:
            self._act(Lay(self._wait(2.2), bearing, tiles, faces, True))
        self._move(e.Showed(0, seat, faces))
        self._rest(1.8, e.Scored, seat, answers)
        self._act(Take(self._wait(1.4), bearing, tiles))

    def _faces(self, tiles: list[int] | tuple[int, ...]) -> tuple[Tile, ...]:
        return tuple(ALL_TILES[tile] for tile in tiles)

    def _draw(self, seat: Seat, face: Tile) -> int:
        return self._hands[seat].pop(self._faces(self._hands[seat]).index(face))

    def _move(self, move: Event) -> Event:
        truth = self._script.truth
        known = len(truth.match.events)
        truth.move(replace(move, at=round(self._script.seconds, 1)))
        return truth.match.events[known]

    def _wait(self, seconds: float) -> float:
        self._script.seconds += seconds * self._random.uniform(1, 1.25)
        return self._script.seconds

    def _act(self, gesture: Gesture) -> None:
        self._script.gestures.append(gesture)

    def _say(self, seat: Seat, words: str, seconds: float) -> None:
        written = self._script
        written.speaks.append(
            Speak(self._wait(0.4), written.bearing(seat), written.voices[seat], words)
        )
        written.seconds += seconds

    def _rest(
        self, after: float, awaited: type[Event] | None, seat: Seat, answers: dict[str, str]
    ) -> None:
        self._script.seconds += after
        self._script.rests.append(Rest(self._script.seconds, awaited, seat, answers))

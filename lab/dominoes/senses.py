"""What the referee gets of a script: exact reports, or those made from pixels and samples."""

import cmath
import math
from collections.abc import Iterator, Sequence
from typing import Protocol

import numpy as np

from device.planes import Planes
from lab.dominoes.script import Script
from lab.sound import soundtrack, voices
from lab.sound.room import Room, arriving
from lab.table import actions, film
from lab.table.motion import TRAY_CM, Motion, Stay
from speech.arrays import Positions
from speech.audio import RATE
from speech.ears import Ears, Engine
from speech.hearings import Hearing, Listening, Unclear
from speech.parser import parse
from vision.sightings import Die, Domino, Laid, Lifted, Rolled, Settled, Sighting, Tile
from vision.tracker import Tracker

Glance = tuple[list[Sighting], float]  # Of one frame: the sightings, and how far they reach.
TAIL_S = 2
WORD_S = 0.4


class Hearer(Protocol):
    def add(self, speak: actions.Speak) -> float:
        """Returns when the words end."""

    def until(self, now: float, listening: Listening) -> tuple[Sequence[Hearing], float]: ...


def filmed(script: Script, seed: int, setup: film.Setup) -> Iterator[Glance]:
    tracker = Tracker(["d6", "dominoes"])
    for number, frame in enumerate(
        film.film(script.gestures, script.seconds + TAIL_S, seed, setup)
    ):
        yield tracker.feed(number / film.FPS, Planes.from_bgr(frame)), tracker.reached


def exact_sight(script: Script, seed: int) -> Iterator[Glance]:
    """Each change is reported once the hand that made it has gone."""
    stays = Motion(script.gestures, np.random.default_rng(seed)).stays
    news: list[Sighting] = []
    hands: dict[int, float] = {}
    throw = 0
    for gesture in script.gestures:
        if isinstance(gesture, actions.Throw):
            throw += 1
            dice = tuple(
                Die(6, face, True, None, None, (900 + 80 * die, 540), 50)
                for die, face in enumerate(gesture.faces)
            )
            news.append(Rolled(gesture.at - 0.3, gesture.bearing))
            news.append(Settled(gesture.at, throw, dice, gesture.bearing, 0))
        elif isinstance(gesture, actions.Lift):
            news.append(Lifted(gesture.at, throw, gesture.bearing))
        elif isinstance(gesture, actions.Lay | actions.Turn | actions.Take):
            hands |= dict.fromkeys(gesture.tiles, gesture.bearing)
            lying = [stay for stay in stays if stay.start <= gesture.at < stay.end]
            tiles = [_tile(s, hands[s.piece]) for s in lying if not isinstance(s.shows, int)]
            news.append(Laid(gesture.at + 0.4, tuple(tiles)))
    for number in range(round((script.seconds + TAIL_S) * film.FPS)):
        now = number / film.FPS
        due, news = [one for one in news if one.at <= now], [one for one in news if one.at > now]
        yield due, now


def _tile(stay: Stay, side: float) -> Tile:
    assert not isinstance(stay.shows, int)
    place, pixel = stay.path[-1], film.pixel(stay.path[-1])
    halves, size = stay.shows if stay.face_up else None, film.TILE_CM * film.PX_PER_CM
    domino = Domino(halves, True, (pixel.real, pixel.imag), size, stay.spin)
    bearing = math.degrees(cmath.phase(place / 1j)) % 360
    return Tile(hash(place), domino, bearing, abs(place) / TRAY_CM, side)


class ExactHearer:
    def __init__(self, names: Sequence[str], array: bool) -> None:
        self._names, self._array = names, array
        self._coming: list[Hearing] = []

    def add(self, speak: actions.Speak) -> float:
        end = speak.at + WORD_S * len(speak.words.split())
        phrase, bearing = parse(speak.words, self._names), speak.bearing if self._array else None
        self._coming.append(Hearing(phrase or Unclear(), True, speak.at, end, end, bearing))
        return end

    def until(self, now: float, listening: Listening) -> tuple[Sequence[Hearing], float]:
        heard = [hearing for hearing in self._coming if hearing.end <= now]
        self._coming = [hearing for hearing in self._coming if hearing.end > now]
        return heard, now


class RecordedHearer:
    """Mixes the voices as they come, in a room with hiss, and feeds them to the real ears."""

    AHEAD_S = 10

    def __init__(
        self,
        engine: Engine,
        mics: Positions,
        room: Room | None,
        seed: int,
        din: np.ndarray | None = None,
    ) -> None:
        """`din` is heard all through, round and round."""
        self._din = np.zeros((1, 1), np.float32) if din is None else din
        self._mics, self._room, self._rng = mics, room, np.random.default_rng(seed)
        self._ears = Ears(engine, mics if len(mics) > 1 else None)
        self._ahead = np.zeros((self.AHEAD_S * RATE, len(mics)), np.float32)
        self._fed = 0

    def add(self, speak: actions.Speak) -> float:
        voice = voices.say(speak.voice, speak.words) * 10 ** (self._rng.uniform(-2, 2) / 20)
        sound = arriving(voice, speak.bearing, self._mics, self._room)
        soundtrack.add(self._ahead, max(0, speak.at - self._fed / RATE), sound)
        return speak.at + len(voice) / RATE

    def until(self, now: float, listening: Listening) -> tuple[Sequence[Hearing], float]:
        count, at = round(now * RATE) - self._fed, self._fed / RATE
        hiss = self._rng.standard_normal((count, len(self._mics)), np.float32)
        block = self._ahead[:count] + hiss * voices.LEVEL * 10 ** (soundtrack.HISS_DB / 20)
        block += self._din[np.arange(self._fed, self._fed + count) % len(self._din)]
        self._ahead = np.concatenate([self._ahead[count:], np.zeros_like(block)])
        self._fed += count
        self._ears.listen(listening)
        return self._ears.feed(at, block, RATE), self._ears.reached

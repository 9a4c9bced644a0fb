"""The real eyes and ears, given pictures and sound that are made as the children play."""

from functools import partial

import numpy as np

from device.captures import Frame, Samples
from lab.chase.bodies import Action
from lab.sound.room import ONE_MICROPHONE, Room, arriving
from lab.sound.soundtrack import HISS_DB, add, clatter
from lab.sound.voices import LEVEL, say
from lab.table import film
from lab.table.actions import Speak, Throw
from lab.table.disturbances import Grain
from lab.table.motion import Motion
from speech.arrays import Positions
from speech.audio import RATE, Audio
from speech.ears import Engine
from tableref.referee.messages import Focus
from tableref.station.stages import Report, Sight, Sound


class Filmed:
    def __init__(self, seed: int, setup: film.Setup) -> None:
        rng = np.random.default_rng(seed)
        self._motion, self._painter = Motion((), rng), film.Painter(seed, setup)
        self._grain = Grain(rng, film.WIDTH, film.HEIGHT) if setup.noise else None
        self._sight = Sight()

    def add(self, action: Action) -> None:
        if not isinstance(action, Speak):
            self._motion.add(action)

    def deafen(self, start: float, end: float) -> None:
        pass

    def until(self, now: float, focus: Focus) -> Report:
        return self._sight.feed(Frame(now, partial(self._paint, now)), focus)

    def _paint(self, at: float) -> np.ndarray:
        image = self._painter.frame(self._motion, at)
        if self._grain:
            self._grain.apply(image)
        return image


class Recorded:
    def __init__(
        self, seed: int, engine: Engine, array: Positions | None, room: Room, din: Audio | None
    ) -> None:
        """`din` is the rest of the room as the microphones get it, played round and round."""
        self._rng, self._mics, self._room = (
            np.random.default_rng(seed),
            array or ONE_MICROPHONE,
            room,
        )
        self._sound, self._din = Sound(engine, array), din
        self._sounds: list[tuple[float, Audio]] = []
        self._taken = 0

    def add(self, action: Action) -> None:
        if isinstance(action, Speak):
            voice = say(action.voice, action.words) * 10 ** (self._rng.uniform(-2, 2) / 20)
            self._sounds.append(
                (action.at, arriving(voice, action.bearing, self._mics, self._room))
            )
        elif isinstance(action, Throw):
            dice = clatter(self._rng)
            heard = arriving(dice, action.bearing // 90 * 90, self._mics, self._room, 0.15)
            self._sounds.append((action.at - len(dice) / RATE, heard))

    def deafen(self, start: float, end: float) -> None:
        self._sound.deafen(start, end)

    def until(self, now: float, focus: Focus) -> Report:
        first, self._taken = self._taken, round(now * RATE)
        at = first / RATE
        block = self._rng.standard_normal((self._taken - first, len(self._mics)), np.float32)
        block *= LEVEL * 10 ** (HISS_DB / 20)
        if self._din is not None:
            block += self._din.take(range(first, self._taken), axis=0, mode="wrap")
        self._sounds = [
            (start, part) for start, part in self._sounds if start + len(part) / RATE > at
        ]
        for start, sound in self._sounds:
            add(block, (round(start * RATE) - first) / RATE, sound)
        return self._sound.feed(Samples(at, RATE, block), focus)

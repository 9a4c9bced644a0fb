"""Watches somebody show each face of one die in turn, and says what to do next."""

from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np

from vision.crops import Array
from vision.lying import Lying
from vision.pieces import PieceReader, Reading
from vision.sightings import Die, Kind
from vision.taught import ALIKE, TaughtDie

LOOK_S = 0.2
STILL_S = 0.7
INSIST_S = 5.0  # A face that looks like another is believed if it is left for so long.
SAME_FACE = 0.9
TURNS = 16


@dataclass(frozen=True, slots=True)
class Prompt:
    """What to tell whoever shows the die."""

    about: Literal["begin", "several", "mistaken", "next"]
    wanted: int = 1
    seen: int | None = None


class Teaching:
    def __init__(self, reader: PieceReader) -> None:
        self._reader = reader
        self._looked_at = -LOOK_S
        self._first: Reading | None = None
        self._lying: Lying | None = None
        self._learnt: Lying | None = None
        self._said = Prompt("begin")
        self._faces: list[Array] = []
        self.die: TaughtDie | None = None  # Set when every face has been shown.

    @property
    def wanted(self) -> int:
        return len(self._faces) + 1

    def feed(self, at: float, frame: Array) -> Prompt | None:
        """What to say now, if anything."""
        if at - self._looked_at < LOOK_S:
            return None
        self._looked_at = at
        words = self._look(at, frame)
        if words in (None, self._said):
            return None
        self._said = words
        return words

    def _look(self, at: float, frame: Array) -> Prompt | None:
        first = self._first
        kinds: list[Kind] = [first.piece.kind] if first else ["d12", "d6"]
        readings = self._reader.read(frame, kinds, first.piece.size if first else None)
        if len(readings) != 1:
            self._lying = None
            return Prompt("several") if readings else None
        now = Lying(readings[0], frame, at)
        if self._is_unturned(now, frame):
            return None
        if not (self._lying and self._lying.looks_like(now, frame)):
            self._lying = now
        waited = at - self._lying.since
        if waited < STILL_S:
            return None
        if (other := self._mistaken_for(readings[0])) and waited < INSIST_S:
            return Prompt("mistaken", self.wanted, other)
        self._learnt, self._first = now, first or readings[0]
        self._faces.append(self._features(frame, readings[0]))
        if len(self._faces) < _die(self._first).sides:
            return Prompt("next", self.wanted)
        self.die = TaughtDie(self._first.tint, np.array(self._faces))
        return None

    def _is_unturned(self, now: Lying, frame: Array) -> bool:
        if not (self._learnt and self._learnt.looks_like(now, frame)):
            return False
        return bool(self._faces[-1] @ now.readings[0].features > ALIKE)

    def _mistaken_for(self, reading: Reading) -> int | None:
        die = _die(reading)
        if die.sure:
            return None if die.value == self.wanted else die.value
        cosines = [face @ reading.features for face in self._faces]
        return int(np.argmax(cosines)) + 1 if max(cosines, default=0) > SAME_FACE else None

    def _features(self, frame: Array, reading: Reading) -> Array:
        """The mean over many turns of the picture, which is steadier than any one."""
        die, total = _die(reading), reading.features.copy()
        for turn in range(1, TURNS):
            matrix = cv2.getRotationMatrix2D(die.xy, 360 * turn / TURNS, 1)
            matrix[:, 2] += 1.5 * die.size - np.array(die.xy)
            turned = cv2.warpAffine(frame, matrix, (round(3 * die.size),) * 2)
            x, y = matrix[:, :2] @ reading.view
            for again in self._reader.read(turned, [reading.piece.kind], die.size, (x, y)):
                total += again.features
        return np.asarray(total / np.linalg.norm(total))


def _die(reading: Reading) -> Die:
    assert isinstance(reading.piece, Die)
    return reading.piece

"""Reads the pieces in one part of a full-size frame."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from vision.aim import Aim
from vision.changes import SHORT_SIDE, Box, Changes, Frame
from vision.pieces import TILE_DICE, PieceReader, Reading, with_chances
from vision.sightings import Die, Kind
from vision.view import View

FIRST_MIRROR = -2.0  # Until a numeral tells, a 2 that may be a mirrored 5 is unsure.
MOST_MIRROR = 25.0  # So that another camera is soon noticed.


class CropReader:
    def __init__(self, kinds: Sequence[Kind], home: Path | None) -> None:
        self.kinds = tuple(kinds)
        self.mirror = FIRST_MIRROR  # The log odds that the picture is mirrored.
        self._reader = PieceReader(home)
        self.view, self.aim = View(), Aim()

    def read(self, changes: Changes, box: Box, die: float | None, in_play: bool) -> list[Reading]:
        """The pieces whose middles are in the box. `die` is a die's size there, if known."""
        frame = changes.frame
        scale = min(frame.shape[:2]) / SHORT_SIDE
        margin = (die or 0.06 * SHORT_SIDE) * (1.4 if "dominoes" in self.kinds else 0.8)
        rows, columns = box.grown(margin).moved(changes.bump).slices(scale)
        size = die and die * scale * (TILE_DICE if self.kinds == ("dominoes",) else 1)
        place, crop = _from_centre(box.middle * scale, frame), frame[rows, columns]
        view = self.view.at(place) if die else None
        found = self._reader.read(crop, self.kinds, size, view, self.mirror)
        if die and in_play and not view and any(isinstance(one.piece, Die) for one in found):
            guesses = self._reader.read(crop, self.kinds, size, self.view.guess(place), self.mirror)
            found = [_swayed(reading, guesses) for reading in found]
        readings = []
        for reading in found:
            pixel = complex(*reading.piece.xy) + complex(columns.start, rows.start)
            pixel -= changes.bump * scale
            if box.holds(pixel / scale):
                readings.append(
                    replace(reading, piece=replace(reading.piece, xy=(pixel.real, pixel.imag)))
                )
        return readings

    def learn_mirror(self, reading: Reading) -> None:
        self.mirror = max(-MOST_MIRROR, min(MOST_MIRROR, self.mirror + reading.mirror))

    def learn_view(self, frame: Frame, reading: Reading) -> None:
        if isinstance(die := reading.piece, Die):
            place = _from_centre(complex(*die.xy), frame)
            self.view.learn(place, complex(*reading.view), die.sure)
            self.aim.take(die)


def _swayed(reading: Reading, guesses: list[Reading]) -> Reading:
    """Toward what a die shows from where the camera is guessed to be.

    Until the view is learnt a side face may pass for the top, even surely.
    """
    die = reading.piece
    for guess in guesses:
        same = (
            guess.piece.kind == reading.piece.kind
            and math.dist(guess.piece.xy, die.xy) < die.size / 4
        )
        if same and isinstance(die, Die) and (guess.piece.sure or not die.sure):
            return with_chances(reading, 0.3 * reading.chances + 0.7 * guess.chances)
    return reading


def _from_centre(pixel: complex, frame: Frame) -> complex:
    height, width = frame.shape[:2]
    return (2 * pixel - complex(width, height)) / int(min(width, height))

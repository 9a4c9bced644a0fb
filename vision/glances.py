"""Reads the pieces in one part of a full-size frame."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from vision.changes import SHORT_SIDE, Box, Changes
from vision.pieces import TILE_DICE, PieceReader, Reading
from vision.sightings import Die, Kind
from vision.view import View


class CropReader:
    def __init__(self, kinds: Sequence[Kind], home: Path | None) -> None:
        self._kinds = tuple(kinds)
        self._reader = PieceReader(home)
        self.view = View()

    def read(self, changes: Changes, box: Box, die: float | None) -> list[Reading]:
        """The pieces whose middles are in the box. `die` is a die's size there, if known."""
        frame = changes.frame
        scale = min(frame.shape[:2]) / SHORT_SIDE
        margin = (die or 0.06 * SHORT_SIDE) * (1.4 if "dominoes" in self._kinds else 0.8)
        rows, columns = box.grown(margin).moved(changes.bump).slices(scale)
        size = die and die * scale * (TILE_DICE if self._kinds == ("dominoes",) else 1)
        view = self.view.at(_from_centre(box.middle * scale, frame)) if die else None
        readings = []
        for reading in self._reader.read(frame[rows, columns], self._kinds, size, view):
            pixel = complex(*reading.piece.xy) + complex(columns.start, rows.start)
            pixel -= changes.bump * scale
            if box.holds(pixel / scale):
                readings.append(
                    replace(reading, piece=replace(reading.piece, xy=(pixel.real, pixel.imag)))
                )
        return readings

    def learn_view(self, frame: np.ndarray, reading: Reading) -> None:
        if isinstance(die := reading.piece, Die):
            place = _from_centre(complex(*die.xy), frame)
            self.view.learn(place, complex(*reading.view), die.sure)


def _from_centre(pixel: complex, frame: np.ndarray) -> complex:
    height, width = frame.shape[:2]
    return (2 * pixel - complex(width, height)) / int(min(width, height))

"""Reads the picture afresh where watching it for changes cannot be trusted.

That is under a camera that trembles or is very close, before the size of a die is known, and where
a piece has gone missing. A piece is at rest if two readings in a row find it in one place.
"""

import math
import statistics
from dataclasses import dataclass

from vision.changes import SHORT_SIDE, USUAL_DIE, Box, Changes, merged
from vision.crops import SEARCH_SIZE
from vision.glances import CropReader
from vision.lying import Lying, shown
from vision.pieces import Reading

CLOSE_UP = 1.4  # Dice so many times their usual size make blobs that pass for hands.
MISSING_S = 0.4
SOONEST_S = 0.12
PIXELS_A_SECOND = 3e6  # That the finder is given, so that play is still followed.
STILL = 0.1  # The share of its size by which a piece at rest may seem to move.


@dataclass(frozen=True, slots=True)
class Findings:
    resting: list[Reading]
    gone: list[Lying]


class Survey:
    def __init__(self, reader: CropReader) -> None:
        self._reader = reader
        self._due = -math.inf
        self._last: list[Reading] = []
        self._missed: list[Lying] = []
        self._glimpsed: float | None = None  # A die's size, going by the last reading alone.

    def take(self, changes: Changes, lying: list[Lying], die: float | None) -> Findings:
        """`die` is a die's size in the small picture, once it is known."""
        if changes.at < self._due:
            return Findings([], [])
        scale = min(changes.frame.shape[:2]) / SHORT_SIDE
        size = die or self._glimpsed
        boxes = _doubted(changes, lying, size)
        # What was found last time, and is not yet known to lie there, needs its second reading.
        news = [one for one in self._last if one.plain and not _is_known(one, lying)]
        boxes += [
            Box.around(complex(*one.piece.xy) / scale, one.piece.size / scale) for one in news
        ]
        boxes = merged(boxes)
        found = [one for box in boxes for one in self._reader.read(changes, box, size, False)]
        sizes = [one.die_size / scale for one in found if one.plain]
        self._glimpsed = statistics.median(sizes) if sizes else None
        size = die or self._glimpsed
        zoom = SEARCH_SIZE / size if size else 1.2 * scale
        pixels = sum(changes.changed[box.slices()].size for box in boxes) * zoom**2
        self._due = changes.at + (max(SOONEST_S, pixels / PIXELS_A_SECOND) if boxes else 0)
        resting = [one for one in found if any(_stays(one, other) for other in self._last)]
        missed = [
            one
            for one in lying
            if any(box.holds(one.place) for box in boxes) and not changes.under_arm(one.box(0.3))
            if not any(one.is_seen_in(reading) for reading in found)
        ]
        gone = [one for one in missed if one in self._missed and not one.in_sight]
        self._last, self._missed = found, missed
        return Findings(resting, gone)


def _doubted(changes: Changes, lying: list[Lying], die: float | None) -> list[Box]:
    close_up = die is not None and die > CLOSE_UP * USUAL_DIE
    if changes.trembling or (close_up and changes.still_s(changes.whole) < 2 * MISSING_S):
        return [changes.whole]
    reach = die or USUAL_DIE
    boxes = [
        blob.box.grown(reach)
        for blob in changes.blobs
        if blob.area > 0.3 * reach**2 and not (blob.at_edge and die)
        if changes.lingers(blob, MISSING_S if die or blob.at_edge else 0)
    ]
    boxes += [
        one.box(1)
        for one in lying
        if one.astray_at is not None and changes.at - one.astray_at > MISSING_S
        if not changes.under_arm(one.box(0.3))
    ]
    return boxes


def _is_known(reading: Reading, lying: list[Lying]) -> bool:
    return any(one.is_seen_in(reading) for one in lying)


def _stays(one: Reading, other: Reading) -> bool:
    alike = (one.piece.kind, shown(one.piece)) == (other.piece.kind, shown(other.piece))
    return alike and math.dist(one.piece.xy, other.piece.xy) < STILL * one.die_size

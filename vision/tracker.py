"""Frames in, sightings out. A small copy of each frame is watched, and only changes are read."""

import math
import statistics
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

import cv2
import numpy as np

from vision.changes import SHORT_SIDE, USUAL_DIE, Blob, Box, Changes, Frame, merged
from vision.glances import CropReader
from vision.hands import Hands
from vision.lying import Lying, shown
from vision.pieces import TILE_DICE
from vision.sightings import Die, Domino, Hampered, Kind, Sighting
from vision.survey import SOONEST_S, Survey
from vision.throws import Throws
from vision.tiles import Tiles
from vision.trails import Trails

FRAME_S = 0.055  # Faster video is thinned to about 15 frames a second.
CALM_S = 0.3  # When nothing has moved for so long, a frame is looked at only so often.
IDLE_S, IDLE_GLANCE_S = 10, 0.5  # And after this long, more seldom still.
LARGE_REST_S = 0.19  # An arm pauses for less than this as it turns back.
BACKDATED_S = 0.3  # A piece is dated at most this long before the frame in which it is found.

Picture = Callable[[], Frame]  # Unpacking a frame costs more than following it.


class Tracker:
    """Follows the pieces of these kinds. `home` is the folder where taught dice are kept."""

    def __init__(self, kinds: Sequence[Kind], home: Path | None = None) -> None:
        self._reader = CropReader(kinds, home)
        self._table: _Table | None = None
        self._put_by: list[tuple[float, Picture]] = []
        self._fed_at, self._numbers = -math.inf, count(1)
        self.reached = 0.0  # No sighting still to come is dated earlier.

    @property
    def pieces(self) -> list[Die | Domino]:
        """What lies in plain view now."""
        return [one.piece for one in self._table.lying if one.in_sight] if self._table else []

    @property
    def mirrored(self) -> bool:
        """If so, bearings are turned back. A piece's `xy` is still where the frame shows it."""
        return self._reader.mirror > 0

    @property
    def still_s(self) -> float:
        return self._table.changes.still_s(self._table.changes.whole) if self._table else 0

    def look_for(self, kinds: Sequence[Kind]) -> None:
        """Other kinds start the table afresh. What has been learnt of the camera stays."""
        if self._reader.kinds != tuple(kinds):
            self._reader.kinds, self._table, self._put_by = tuple(kinds), None, []

    def advice(self) -> list[Hampered]:
        """What has not been told yet. It is dated so as to keep its place among the sightings."""
        if not self._table:
            return []
        return self._reader.aim.tell(self.reached, self._table.changes.small, self._reader.view)

    def feed(self, at: float, frame: Frame | Picture) -> list[Sighting]:
        """A frame may be kept for a moment, so it must not be drawn on afterwards."""
        if at - self._fed_at < FRAME_S:
            return []
        self._fed_at = at
        picture = frame if callable(frame) else lambda: frame
        if (table := self._table) is None:
            self._table = _Table(self._reader, self._numbers, at, picture())
            return self._tell(self._table, last=False)
        self._put_by.append((at, picture))
        return [] if at - table.changes.at < table.glance_s else self._catch_up(table)

    def finish(self) -> list[Sighting]:
        """What was waiting for more frames, now that none will come."""
        table = self._table
        return self._catch_up(table) + self._tell(table, last=True) if table else []

    def _catch_up(self, table: "_Table") -> list[Sighting]:
        """See the newest frame, and before it those since the last in which all was still."""
        frames, self._put_by = self._put_by, []
        if frames and not table.has_shape_of(frames[-1][1]()):  # A phone has been turned.
            self._table = None
            return []
        first = max(0, len(frames) - 1)
        while first and table.changes.stirs(table.fitted(frames[first][1]())):
            first -= 1
        news = []
        for at, picture in frames[first:]:
            table.see(at, picture())
            news += self._tell(table, last=False)
        return news

    def _tell(self, table: "_Table", last: bool) -> list[Sighting]:
        news = table.throws.tell(last) + table.tiles.tell(last)
        news = [replace(sighting, at=max(sighting.at, self.reached)) for sighting in news]
        news = [_turned_back(sighting) for sighting in news] if self.mirrored else news
        now = table.changes.at
        self.reached = now if last else max(self.reached, table.open_since)
        return sorted(news, key=lambda sighting: sighting.at)


class _Table:
    def __init__(self, reader: CropReader, numbers: Iterator[int], at: float, frame: Frame) -> None:
        self._reader = reader
        self.changes = Changes(at, frame)
        self._hands = Hands(self.changes)
        self._trails = Trails(self.changes, self._hands)
        self.throws = Throws(self.changes, self._hands, self._trails, numbers)
        self.tiles = Tiles(self.changes, self._hands)
        self._sizes: deque[float] = deque(maxlen=9)
        self._tidied_at = at
        self._survey = Survey(reader)
        self._read(self.changes.whole, None, with_scene=True)
        for one in self.lying:
            self.changes.forget_beneath(one.box(0.7))

    @property
    def lying(self) -> list[Lying]:
        return self.throws.dice + self.tiles.tiles

    @property
    def open_since(self) -> float:
        resting = [blob.still_s for blob in self.changes.blobs if self.changes.unread(blob)]
        unread = self.changes.at - min(max(resting, default=0), BACKDATED_S)
        return min(unread, self.throws.open_since)

    @property
    def glance_s(self) -> float:
        """How long the next frame may wait: not at all if something is to be read or told."""
        still_s = self.changes.still_s(self.changes.whole)
        reading = any(one.in_sight and one.doubtful for one in self.lying)
        if still_s < CALM_S or reading or self.open_since < self.changes.at:
            return 0
        return CALM_S if still_s < IDLE_S else IDLE_GLANCE_S

    @property
    def _die(self) -> float:
        return statistics.median(self._sizes) if self._sizes else USUAL_DIE

    def has_shape_of(self, frame: Frame) -> bool:
        shape = self.changes.width / self.changes.height
        return math.isclose(frame.shape[1] / frame.shape[0], shape, rel_tol=0.1)

    def fitted(self, frame: Frame) -> Frame:
        """A stream may change its size."""
        shape = self.changes.frame.shape
        if frame.shape == shape:
            return frame
        return cv2.resize(frame[:, :], shape[1::-1], interpolation=cv2.INTER_AREA)

    def see(self, at: float, frame: Frame) -> None:
        self.changes.look(at, self.fitted(frame))
        self._hands.follow(self._die, [one.place for one in self.lying])
        self._trails.remember()
        for one in self.lying:
            # In play only a hand changes a piece. In a slide show a numeral alone may change.
            at_peace = one.in_sight and self.changes.still_s(one.box()) > 0.1
            if not (at_peace and self._hands.playing):
                one.check(self.changes, self._hands.cover(one.box(0.4)))
        if self._hands.playing:
            self._read_play()
        else:
            self._read_slide()
        self._look_afresh()
        self._give_up_hidden()

    def _look_afresh(self) -> None:
        changes = self.changes
        found = self._survey.take(changes, self.lying, self._die if self._sizes else None)
        for one in found.gone:
            self._lose(one)
        for reading in sorted(found.resting, key=lambda reading: not reading.plain):
            new = Lying(reading, changes.frame, changes.at - SOONEST_S, changes.bump)
            if old := next((one for one in self.lying if one.is_seen_in(reading)), None):
                old.found_again(new)
            elif reading.plain or (
                reading.piece.sure and self._sizes and not self._is_imagined(new, False)
            ):
                for one in self.lying:
                    if abs(one.place - new.place) < 0.4 * max(one.size, new.size):
                        self._lose(one)
                self._take(new, with_scene=False)

    def _read_play(self) -> None:
        changes, hands, dice = self.changes, self._hands, self.throws.dice
        for die in dice:
            if not (die.in_sight or die.hidden) and changes.is_bare(die.box(0.35)):
                self._lose(die)
        due = [blob for blob in hands.loose if blob.still_s > 0 and blob.area > 0.2 * self._die**2]
        due += [blob for blob in hands.large if blob.still_s > LARGE_REST_S]
        missed = [blob for blob in due if not changes.unread(blob) and self._is_die_like(blob)]
        due = [blob for blob in due if changes.unread(blob)]
        if scenes := [blob.box for blob in due if self._is_scene(blob)]:
            for box in merged(scenes):
                self._read(box, None, with_scene=True)
            return
        boxes = [blob.box for blob in due]
        # Of tiles that lie side by side, one may be missed at the first look.
        boxes += [one.box(0.5 if one in dice else 1.3) for one in self._to_read_again()]
        for box in merged([box.grown(0.3 * self._die) for box in boxes + self._tidy()]):
            self._read(box, self._die if self._sizes else None)
        for blob in missed:  # The size that has been learnt may be a pattern's.
            self._read(blob.box.grown(0.3 * self._die), None if blob.still_s > 0.15 else self._die)

    def _is_die_like(self, blob: Blob) -> bool:
        """Whether a change in which nothing was found is worth another look."""
        round_enough = blob.area > 0.5 * blob.box.span**2 and not blob.at_edge
        return round_enough and blob.still_s < 0.3 and 0.4 < blob.area / USUAL_DIE**2 < 2.5

    def _read_slide(self) -> None:
        """With no hands about, a change may be a new picture, with pieces of any size."""
        changes = self.changes
        blobs = [blob for blob in changes.blobs if changes.unread(blob)]
        if changes.travelling or any(blob.still_s < LARGE_REST_S for blob in blobs):
            if not any(blob.still_s > 1 for blob in blobs):
                return
            blobs = [blob for blob in blobs if blob.still_s > LARGE_REST_S]
        boxes = [blob.box.grown(max(blob.box.span / 2, 2 * USUAL_DIE)) for blob in blobs]
        if boxes:
            boxes += [one.box(1) for one in self.lying if not one.in_sight]
            for box in merged(boxes):
                self._read(box, None, with_scene=True)
            return
        for one in self._to_read_again():
            self._read(one.box(), one.size / (1 if isinstance(one.piece, Die) else TILE_DICE))
        self._tidy()

    def _to_read_again(self) -> list[Lying]:
        return [
            one
            for one in self.lying
            if (one.doubtful or one.handled if one.in_sight else not one.hidden)
            and self.changes.still_s(one.box(0.4)) > 0
        ]

    def _is_scene(self, blob: Blob) -> bool:
        """Whether a change is too broad for an arm."""
        if blob.area < 0.1 * self.changes.labels.size:
            return False
        inside = np.pad(self.changes.labels == blob.label, 1).view(np.uint8)
        return bool(cv2.distanceTransform(inside, cv2.DIST_L2, 3).max() > 0.2 * SHORT_SIDE)

    def _tidy(self) -> list[Box]:
        """Take into the table what has long been still, and tell where, for a last look."""
        if self.changes.at - self._tidied_at < 0.3:
            return []
        self._tidied_at = self.changes.at
        return self.changes.accept_resting(0.8, [one.box(1.1) for one in self.lying])

    def _give_up_hidden(self) -> None:
        """What hides a piece for so long without a stir is no hand."""
        for one in self.lying:
            if one.hidden and self.changes.still_s(one.box()) > (20 if self._hands.playing else 3):
                self._lose(one)

    def _read(self, box: Box, die: float | None, with_scene: bool = False) -> None:
        changes = self.changes
        known = [one for one in self.lying if box.holds(one.place)]
        seen, fresh = set(), []
        for reading in self._reader.read(changes, box, die, self._hands.playing):
            new = Lying(reading, changes.frame, changes.at, changes.bump)
            if self._is_imagined(new, with_scene):
                continue
            still_s = changes.still_s(new.box(0.35))
            new.since -= min(still_s, BACKDATED_S)
            old = min(self.lying, key=lambda one: abs(one.place - new.place), default=None)
            if old and abs(old.place - new.place) < 0.35 * min(old.size, new.size):
                if old.hidden and not with_scene:
                    continue
                if old.in_sight and not _contradicts(old, new.piece):
                    seen.add(old)
                    old.add(reading)
                    continue
                old.astray_at, old.hidden = changes.at, False
                known.append(old)
            if still_s > 0 or changes.at == changes.began:
                fresh.append(new)
        changes.mark_read(box)
        swept = with_scene and (bool(fresh) or self._is_blank_slide(box))
        for one in known:
            if one.in_sight:
                if one not in seen:
                    one.add(None)
            elif swept or (not one.hidden and changes.still_s(one.box(0.4)) > 0):
                self._lose(one)
        if changes.at == changes.began and not any(new.piece.sure for new in fresh):
            fresh = []  # What was there all along, and is doubtful, is the tablecloth.
        for new in fresh:
            self._take(new, with_scene)
        if swept:
            changes.accept(box)
        for one in seen:
            changes.accept(one.box(0.6))

    def _is_imagined(self, new: Lying, with_scene: bool) -> bool:
        """A pattern may be a little like a die, and any plain patch like the back of a tile."""
        if isinstance(new.piece, Die):
            return not with_scene and self._hands.playing and self.changes.is_bare(new.box(0.35))
        usual = math.isclose(new.size, TILE_DICE * self._die, rel_tol=0.3)
        return not new.piece.sure and not usual

    def _is_blank_slide(self, box: Box) -> bool:
        return not self._hands.playing and self.changes.area(box) > self.changes.labels.size / 5

    def _lose(self, one: Lying) -> None:
        one.gone = True
        one.bare_at = self.changes.at if one.bare_at is None else one.bare_at
        self.changes.accept(one.box(0.8))

    def _take(self, new: Lying, with_scene: bool) -> None:
        is_die = isinstance(new.piece, Die)
        if new.piece.sure and is_die and not math.isclose(new.size, self._die, rel_tol=0.3):
            self._sizes.clear()
        if new.piece.sure and shown(new.piece):
            self._sizes.append(new.readings[0].die_size / new.scale)
        self._reader.learn_mirror(new.readings[0])
        if with_scene:
            self._reader.view.forget()
        else:
            self._reader.learn_view(self.changes.frame, new.readings[0])
        if is_die:
            self.throws.arrive(new, with_scene)
        else:
            for old in self.tiles.tiles:  # It may have looked much like this one, turned over.
                if abs(old.place - new.place) < 0.2 * new.size:
                    self._lose(old)
            self.tiles.arrive(new)
        self.changes.accept(new.box(0.75 if is_die else 0.6))


def _turned_back(sighting: Sighting) -> Sighting:
    """Only numerals show a mirror, so there are no tiles to turn."""
    sides = {name: getattr(sighting, name, None) for name in ("side", "lies")}
    return replace(sighting, **{name: -at % 360 for name, at in sides.items() if at is not None})


def _contradicts(old: Lying, piece: Die | Domino) -> bool:
    """A piece that has been turned over in place may still look much as it did."""
    if old.handled and (shown(old.piece) is None) != (shown(piece) is None):
        return True
    return not old.doubtful and old.piece.sure and piece.sure and shown(old.piece) != shown(piece)

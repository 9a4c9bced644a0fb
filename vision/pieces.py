"""Finds and reads the dice and dominoes in one picture.

A `view` is the table's upward unit normal projected on the picture, so (0, 0) is straight overhead.
"""

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from vision import colours, crops, taught
from vision.crops import Array
from vision.networks import WEIGHTS, Network, sigmoid, softmax
from vision.search import Place, every_size, search, shrunk
from vision.sightings import Die, Domino, Kind

View = tuple[float, float]

SURE = 0.9
ONE_OF_TWO = 0.97
PRESENT = 0.6
UNDOUBTED = 0.99
BORNE_OUT = 0.5  # A doubtful piece needs the finder's belief too; this is the least product.
# Log odds that are added, where a table differs from the scenes that were trained on.
SIZED_BACK = 3  # A plain oblong of just a tile's size is seldom a card or a label.
BLANK = 2  # An end that looks blank is seldom one whose pips are lost in glare.
VIEW_SPREAD = 0.12
TEMPER = 1.3  # Divides the reader's scores, so that its chances are true on unseen renders.
CAUTION = 0.75  # On photographs the poser is too sure of which face is on top.
STEEP = 0.64  # From this lean, 40 degrees, a twelve-sided die's face is ever less likely the top.
STEEP_SPREAD = 0.08
FACE_DEPTH = 0.4  # From a die's middle to a face, as a share of its size.
COCKED = 0.33  # About 19 degrees between the nearest face and the table.
CLOSE_UP = 64  # Larger pieces are shrunk to this size, which the networks were trained near.
TILE_TO_DIE = 1.6  # A 48 mm domino's size over a 16 mm die's.
TILE_DICE = 2.2  # A tile is as long as so many dice.
UNLIKE_SIZE = 1.8
PLAIN_TILE = 11  # Log odds, from the squarer, that two dice side by side do not reach.
LEAST_WAIST = 0.12  # Dice have rounded corners, and a tile's edge is straight.
TWO_DICE = 1.35  # The most that their size together is, over one's.
OUTLINE_TO_EDGE = 1.3  # Of a six-sided die.
UNMIRRORED = -5.0  # The log odds that a photograph is mirrored, before its numerals are seen.
MIRROR_TEMPER = 1.5


@dataclass(frozen=True)
class Reading:
    piece: Die | Domino
    chances: Array  # A die's by value, where 0 is unreadable; a domino's by end, then by pips.
    view: View  # The normal of the face that was read.
    features: Array  # A unit vector that a turn of the face leaves alone; empty for a domino.
    tint: colours.Tint
    outline: Array  # A polygon round the piece.
    presence: float  # The chance that it is a piece of its kind at all.
    mirror: float = 0  # The log odds that its numeral adds to the picture's being mirrored.
    if_mirrored: Array | None = None  # Its chances then.

    @property
    def die_size(self) -> float:
        """Of a die that would go with this piece."""
        return self.piece.size / (TILE_DICE if isinstance(self.piece, Domino) else 1)

    @property
    def plain(self) -> bool:
        """Whether it is a piece beyond doubt. Much else looks like a back, or like one pip."""
        if isinstance(self.piece, Die) and (self.piece.sides, self.piece.value) == (6, 1):
            return False
        return self.piece.sure and bool(self.chances.any())


def decide(chances: Array) -> tuple[int, bool, int | None]:
    """A die's value, whether that is sure, and the runner-up if it is surely one of the two."""
    second, best = (np.argsort(chances[1:])[-2:] + 1).tolist()
    sure = bool(chances[best] >= SURE)
    either = not sure and chances[best] + chances[second] >= ONE_OF_TWO
    return best, sure, second if either else None


def with_chances(reading: Reading, chances: Array) -> Reading:
    assert isinstance(reading.piece, Die)
    value, sure, runner_up = decide(chances)
    die = replace(reading.piece, value=value, sure=sure, runner_up=runner_up)
    return replace(reading, piece=die, chances=chances)


class PieceReader:
    """`home` is the folder where taught dice are kept."""

    def __init__(self, home: Path | None = None, weights: Path = WEIGHTS) -> None:
        self._finder, self._poser, self._squarer, self._reader = (
            Network(weights / f"{name}.onnx") for name in ("finder", "poser", "squarer", "reader")
        )
        # Taught dice are known by one network's features, so training keeps that one for them.
        first = weights / taught.NETWORK
        self._knower = Network(first) if first.exists() else self._reader
        self.version = self._knower.version
        self._taught = taught.load(home, self.version) if home else []

    def find(
        self,
        image: Array,
        kinds: Collection[Kind],
        size: float | None = None,
        view: View | None = None,
    ) -> list[Die | Domino]:
        return [reading.piece for reading in self.read(image, kinds, size, view)]

    def read(
        self,
        image: Array,
        kinds: Collection[Kind],
        size: float | None = None,
        view: View | None = None,
        mirror: float = UNMIRRORED,
    ) -> list[Reading]:
        """From left to right. `size` is a die's, or a domino's when only they are asked for."""
        if size is None:
            sizes = every_size(image)
        elif "dominoes" not in kinds:
            sizes = [size]
        else:
            sizes = [size / math.sqrt(2)] if len(kinds) == 1 else [size, size * TILE_TO_DIE]
        # Every kind is read, or half a domino could pass for a die.
        found, sized = list[Reading](), size is not None
        for place in search(self._finder, image, sizes):
            too_large = not sized and place.size > 0.9 * min(image.shape[:2])  # A tray.
            if not (too_large or any(_settles(reading, place) for reading in found)):
                readings = self._read(image, place, view, size)
                found += [reading for reading in readings if _is_believed(reading, place)]
        found = _either_way(_apart(found), mirror)
        wanted = [reading for reading in _in_scale(found) if reading.piece.kind in kinds]
        return sorted(wanted, key=lambda reading: reading.piece.xy)

    def _read(
        self, image: Array, place: Place, view: View | None, size: float | None
    ) -> list[Reading]:
        reach = place.size * 1.5
        low = np.maximum(0, place.xy - reach).astype(int)
        high = np.maximum(0, place.xy + reach).astype(int)
        patch = image[low[1] : high[1], low[0] : high[0]]
        if min(patch.shape[:2]) < reach / 2:
            return []
        zoom = max(1, place.size / CLOSE_UP)
        patch = shrunk(patch, round(patch.shape[1] / zoom), round(patch.shape[0] / zoom))
        origin = low + (zoom - 1) / 2
        if place.corners is None:
            found = [self._die(patch, (place.xy - origin) / zoom, place.size / zoom, view)]
        else:
            corners, verdict = self._squared(patch, (place.corners - origin) / zoom)
            small = size is None or place.size < TWO_DICE * size
            found = self._two_dice(patch, corners, verdict[1] - verdict[0], view) if small else []
            found = found or [self._domino(patch, corners, verdict, size is not None)]
        return [_moved(reading, zoom, origin) for reading in found if reading]

    def _die(self, patch: Array, xy: Array, size: float, view: View | None) -> Reading | None:
        crop = crops.die(patch, xy, size)
        verdict, cells = (out[0] for out in self._poser(crop))
        kinds = softmax(verdict[:3])
        presence, sides = float(kinds[1:].max()), 12 if kinds[1] > kinds[2] else 6
        if presence < PRESENT:
            return None
        faces = list(_top_faces(cells, sides, view))
        shares = np.array([share for share, _ in faces])
        placed = [_placed(xy, size, face) for _, face in faces]
        discs = [_unwrapped(patch, sides, *face) for face in placed]
        discs += [disc[::-1] for disc in discs if sides == 12]  # As in a mirror.
        scores, features = self._reader(*discs)
        if self._knower is not self._reader:
            features = self._knower(*discs)[1]
        first = 1 if sides == 12 else crops.NO_PIPS + 1
        by_face, tint = softmax(scores / TEMPER)[:, first : first + sides], colours.tint(crop)
        features /= np.linalg.norm(features, axis=1, keepdims=True)
        clearness = scores[:, 1 : crops.NO_PIPS].max(axis=1).reshape(-1, len(faces)) @ shares
        mirror = float(clearness[-1] - clearness[0]) / MIRROR_TEMPER
        for known in self._taught:
            if known.is_like(sides, tint):
                by_face = known.amend(by_face, features)
                mirror *= not known.knows(features)  # A picture on a face tells nothing.
        legible = shares @ by_face.reshape(-1, len(faces), sides)
        centre, normal, size = placed[0]
        xy = centre - normal * FACE_DEPTH * size  # The finder is drawn aside by shadows.
        cocked = view is not None and math.dist(normal, view) > COCKED
        legible *= presence * (1 - sigmoid(verdict[3])) * (0.5 if cocked else 1)
        both = np.c_[np.maximum(0, 1 - legible.sum(axis=1)), legible]
        die = Die(sides, *decide(both[0]), colours.name(tint), (xy[0], xy[1]), size)
        outline = xy + crops.SQUARE * 0.4 * size
        seen = (float(normal[0]), float(normal[1]))
        return Reading(die, both[0], seen, features[0], tint, outline, presence, mirror, both[-1])

    def _squared(self, patch: Array, corners: Array) -> tuple[Array, Array]:
        """Better corners, and the scores for nothing, a face, a back and being hidden."""
        for _ in range(2):
            out = self._squarer(crops.tile(patch, corners))[0][0]
            corners = crops.squared(corners, out[4:])
        return corners, out[:4]

    def _two_dice(
        self, patch: Array, corners: Array, tile_odds: float, view: View | None
    ) -> list[Reading | None]:
        """Six-sided dice that touch look like one domino, until each is seen without the other."""
        if tile_odds > PLAIN_TILE or crops.waist(crops.tile(patch, corners)) < LEAST_WAIST:
            return []
        found: list[Reading | None] = []
        middle, odds = corners.mean(axis=0), 0.0
        for xy, _ in crops.ends(corners):
            size = 2 * OUTLINE_TO_EDGE * math.dist(xy, middle)
            die = self._die(crops.alone(patch, xy, middle), xy, size, view)
            if not (die and die.piece.kind == "d6" and die.piece.sure):
                return []
            found.append(die)
            odds -= math.log(max(1e-6, 1 - die.presence)) / 2
        return found if odds > tile_odds else []

    def _domino(self, patch: Array, corners: Array, out: Array, sized: bool) -> Reading | None:
        out[0] -= SIZED_BACK * (sized and out[2] > out[1])
        kinds = softmax(out[:3])
        if 1 - kinds[0] < PRESENT:
            return None
        chances, halves = np.zeros((2, 7)), None
        chance = kinds[1:].max() * (1 - sigmoid(out[3]))
        if kinds[1] > kinds[2]:
            scores = self._reader(*(crops.face(patch, *end) for end in crops.ends(corners)))[0]
            scores[:, crops.NO_PIPS] += BLANK
            chances = softmax(scores / TEMPER)[:, crops.NO_PIPS :]
            low, high = sorted(chances.argmax(axis=1).tolist())
            halves, chance = (low, high), chance * chances.max(axis=1).prod()
        along = crops.SQUARE[:, 0] @ corners / 2
        angle = math.degrees(math.atan2(along[1], along[0])) % 180
        x, y = corners.mean(axis=0)
        domino = Domino(halves, bool(chance >= SURE), (x, y), math.hypot(*along), angle)
        tint = colours.tint(crops.tile(patch, corners))
        return Reading(domino, chances, (0, 0), np.empty(0), tint, corners, float(1 - kinds[0]))


def _top_faces(cells: Array, sides: int, view: View | None) -> Iterator[tuple[float, Array]]:
    """The one or two faces that may be on top: the chance, then x, y, normal and log size."""
    votes = np.c_[crops.DIE_CELLS + cells[:, 2:4] * crops.DIE_CELL, cells[:, 4:]]
    if view is None:
        steep = np.maximum(0, np.linalg.norm(votes[:, 2:4], axis=1) - STEEP) / STEEP_SPREAD
        weights = softmax(CAUTION * cells[:, 0] - (sides == 12) * steep**2)
    else:
        astray = ((votes[:, 2:4] - view) ** 2).sum(axis=1) / (2 * VIEW_SPREAD**2)
        heat = sigmoid(cells[:, 1])
        weights = softmax(np.where(heat > 0.3 * heat.max(), 0, -99) + 2 * heat - astray)
    for _ in range(2):
        agreed = np.linalg.norm(votes[:, :2] - votes[weights.argmax(), :2], axis=1) < 5
        share = weights[agreed].sum()
        yield float(share), weights[agreed] @ votes[agreed] / share
        weights = weights * ~agreed
        if weights.sum() < 0.01:
            break


def _placed(xy: Array, size: float, face: Array) -> tuple[Array, Array, float]:
    """A face's centre in the picture, its normal, and the size of its die."""
    centre = xy + (face[:2] - (crops.DIE_SIDE - 1) / 2) * size / crops.DIE_SIZE
    return centre, face[2:4], size * math.exp(face[4])


def _unwrapped(patch: Array, sides: int, centre: Array, normal: Array, size: float) -> Array:
    return crops.face(patch, centre, crops.face_axes(normal, crops.FACE_RADIUS[sides] * size))


def _moved(reading: Reading, zoom: float, origin: Array) -> Reading:
    x, y = (np.array(reading.piece.xy) * zoom + origin).tolist()
    piece = replace(reading.piece, xy=(x, y), size=reading.piece.size * zoom)
    outline = (reading.outline * zoom + origin).astype(np.float32)
    return replace(reading, piece=piece, outline=outline)


def _either_way(readings: list[Reading], mirror: float) -> list[Reading]:
    """Each numeral is read both ways, and all of them together tell which way is right."""
    share = sigmoid(np.array(mirror + sum(reading.mirror for reading in readings)))
    return [
        reading
        if reading.if_mirrored is None
        else with_chances(reading, (1 - share) * reading.chances + share * reading.if_mirrored)
        for reading in readings
    ]


def _is_believed(reading: Reading, place: Place) -> bool:
    presence = reading.presence
    return reading.plain or presence > UNDOUBTED or presence * place.score > BORNE_OUT


def _settles(reading: Reading, place: Place) -> bool:
    """Whether a place is only another sight of a piece that has been read."""
    piece = reading.piece
    alike = isinstance(piece, Die) == (place.corners is None) and place.size < 1.5 * piece.size
    return alike and reading.presence > SURE and math.dist(piece.xy, place.xy) < 0.2 * piece.size


def _apart(readings: list[Reading]) -> list[Reading]:
    """Of readings that overlap, the one to believe: a sure one, and a whole before its part."""

    def belief(reading: Reading) -> float:
        return reading.presence + reading.plain + 0.1 * math.log(reading.piece.size)

    kept: list[Reading] = []
    for reading in sorted(readings, key=belief, reverse=True):
        if not any(_overlap(reading.outline, other.outline) > 0.45 for other in kept):
            kept.append(reading)
    return kept


def _in_scale(readings: list[Reading]) -> list[Reading]:
    """The pieces on one table are of like size, so a doubtful one of another size is none."""

    def scale(reading: Reading) -> float:
        return math.log(reading.die_size)

    plain = [scale(reading) for reading in readings if reading.plain]
    return [
        reading
        for reading in readings
        if min((abs(scale(reading) - other) for other in plain), default=0) < math.log(UNLIKE_SIZE)
    ]


def _overlap(one: Array, other: Array) -> float:
    shared = cv2.intersectConvexConvex(one, other)[0]
    return shared / max(1, min(cv2.contourArea(one), cv2.contourArea(other)))

"""The cuts of a picture that the networks look at. Training makes the very same ones."""

import math
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

# A piece's size is a die's outline, or the square root of a domino's area.
SEARCH_SIZE = 26  # The size, in pixels, at which the finder sees pieces best.
SEARCH_CELL = 8

DIE_SIDE = 48
DIE_SIZE = 32
DIE_CELL = 4

TILE_SHAPE = (56, 32)
SQUARE = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]], np.float32)
TILE_CORNERS = SQUARE * (20, 10) + (np.array(TILE_SHAPE) - 1) / 2

FACE_RADIUS = {12: 0.34, 6: 0.44}  # As a share of the die's size.
_ANGLES, _RADII = np.arange(64) * math.tau / 64, (np.arange(16) + 0.7) / 16
_DISC = np.stack([np.outer(np.cos(_ANGLES), _RADII), np.outer(np.sin(_ANGLES), _RADII)], axis=2)

# The face reader's classes: nothing legible, the numerals 1 to 12, then 0 to 6 pips.
NO_PIPS = 13
FACE_CLASSES = NO_PIPS + 7


def cells(rows: int, columns: int, cell: int) -> Array:
    """The pixel at which each cell of a network's map is centred, row by row."""
    return np.mgrid[:rows, :columns][::-1].reshape(2, -1).T.astype(np.float32) * cell


DIE_CELLS = cells(DIE_SIDE // DIE_CELL, DIE_SIDE // DIE_CELL, DIE_CELL)


def die(picture: Array, xy: Array, size: float) -> Array:
    """A square with the die in its middle, DIE_SIZE across."""
    step = size / DIE_SIZE / 2
    left, top = xy - step * (DIE_SIDE - 0.5)
    return _smoothly(picture, np.array([[step, 0, left], [0, step, top], [0, 0, 1]]), DIE_SIDE)


def tile(picture: Array, corners: Array) -> Array:
    """A domino seen squarely, with its corners at TILE_CORNERS."""
    return _smoothly(picture, homography(TILE_CORNERS * 2 + 0.5, corners), *TILE_SHAPE)


def squared(corners: Array, shifts: Array) -> Array:
    """A domino's corners, moved as the squarer says."""
    return carried(TILE_CORNERS + shifts.reshape(4, 2) * 4, TILE_CORNERS, corners)


def face(picture: Array, xy: Array, axes: Array) -> Array:
    """The ellipse with these half axes, unwrapped so that a turn of the face becomes a shift."""
    x, y = cv2.split((_DISC @ axes.T + xy).astype(np.float32))
    return cv2.remap(picture, x, y, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)


def face_axes(normal: Array, radius: float) -> Array:
    """A circle's half axes in the picture, foreshortened along its projected normal."""
    squareness = math.sqrt(max(0.1, 1 - float(normal @ normal)))
    return np.asarray(radius * (np.eye(2) - np.outer(normal, normal) / (1 + squareness)))


def ends(corners: Array) -> list[tuple[Array, Array]]:
    """The centre and half axes of each end of a domino."""
    points = np.array([[[x, 0], [x + 0.57, 0], [x, 1.14]] for x in (-0.5, 0.5)])
    return [(end[0], (end[1:] - end[0]).T) for end in carried(points, SQUARE, corners)]


def waist(crop: Array) -> float:
    """How far a `tile` crop's long edges are broken in the middle, where 1 is to the ground."""
    found = []
    for edge in (crop.astype(np.float32), crop[::-1].astype(np.float32)):
        rim, ground = edge[6:9], np.median(edge[1:4, 14:42], axis=(0, 1))
        usual = np.median(rim[:, 14:42], axis=1, keepdims=True)
        seam = np.linalg.norm(rim[:, 26:30] - usual, axis=2).max(axis=1).mean()
        found.append(seam / (np.linalg.norm(usual[-1] - ground) + 10))
    return float(np.mean(found))


def alone(picture: Array, xy: Array, seam: Array) -> Array:
    """With all beyond the seam hidden by what lies opposite: half a turn leaves pips alone."""
    half_turn = np.c_[-np.eye(2), 2 * xy]
    turned = cv2.warpAffine(picture, half_turn, picture.shape[1::-1], None, 0, cv2.BORDER_REPLICATE)
    beyond = (np.indices(picture.shape[:2])[::-1].T - seam) @ (seam - xy) > 0
    return np.where(beyond.T[..., None], turned, picture)


def homography(source: Array, target: Array) -> Array:
    return cv2.getPerspectiveTransform(source.astype(np.float32), target.astype(np.float32))


def carried(points: Array, source: Array, target: Array) -> Array:
    """Where points go when one quadrilateral is laid on another."""
    flat = points.reshape(1, -1, 2).astype(np.float32)
    return cv2.perspectiveTransform(flat, homography(source, target)).reshape(points.shape)


def _smoothly(picture: Array, to_picture: Array, width: int, height: int = 0) -> Array:
    """Sampled twice as finely and halved, since a plain warp would alias."""
    shape = (width, height or width)
    fine = cv2.warpPerspective(
        picture,
        to_picture,
        (shape[0] * 2, shape[1] * 2),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
    return cv2.resize(fine, shape, interpolation=cv2.INTER_AREA)

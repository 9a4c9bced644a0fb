"""Finds the places in a picture where a piece may lie, at one size or at every size."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from vision import crops
from vision.crops import Array
from vision.networks import Network, sigmoid

FAINTEST = 0.25
STEP = 1.6  # Between sizes; the finder copes with 1.45 times too large or small.
LONGEST_SIDE = 2048  # Larger pictures are searched at this size.
MOST_PLACES = 150  # At one size, so that a picture of gravel cannot take minutes.


@dataclass(frozen=True)
class Place:
    xy: Array
    size: float
    score: float
    corners: Array | None = None  # Only for a domino.


def every_size(picture: Array) -> list[float]:
    shape = picture.shape[:2]
    smallest = crops.SEARCH_SIZE * max(1, max(shape) / LONGEST_SIDE)
    count = math.ceil(math.log(max(1, 0.8 * min(shape) / smallest), STEP)) + 1
    return [smallest * STEP**level for level in range(count)]


def search(finder: Network, picture: Array, sizes: list[float]) -> list[Place]:
    """The likeliest places first. `sizes` must rise."""
    places, small = list[Place](), picture
    for size in sizes:
        shape = np.maximum(1, np.rint(np.array(picture.shape[1::-1]) * crops.SEARCH_SIZE / size))
        small = shrunk(small, int(shape[0]), int(shape[1]))
        places += _places(finder, small, picture.shape[1::-1] / shape)
    return sorted(places, key=lambda place: -place.score)


def shrunk(picture: Array, width: int, height: int) -> Array:
    """Halving is many times faster than averaging by any other ratio."""
    while picture.shape[1] > 1.7 * width and picture.shape[0] > 1:
        half = (max(width, picture.shape[1] // 2), max(height, picture.shape[0] // 2))
        picture = cv2.resize(picture, half, interpolation=cv2.INTER_LINEAR)
    return cv2.resize(picture, (width, height), interpolation=cv2.INTER_LINEAR)


def _places(finder: Network, small: Array, zoom: Array) -> Iterator[Place]:
    """Each cell on a piece votes for its centre, and votes that agree are averaged."""
    out = finder(small)[0][0]
    rows, columns = (math.ceil(side / crops.SEARCH_CELL) for side in small.shape[:2])
    heat = sigmoid(out[:, :3])
    centres = crops.cells(rows, columns, crops.SEARCH_CELL) + out[:, 3:5] * crops.SEARCH_CELL
    for is_tile, scores in enumerate((heat[:, :2].sum(axis=1), heat[:, 2])):
        voters = np.flatnonzero(scores > FAINTEST)
        for _ in range(MOST_PLACES):
            if not len(voters):
                break
            best = voters[scores[voters].argmax()]
            away = np.linalg.norm(centres[voters] - centres[best], axis=1)
            agreed = voters[away < 5]
            weights = scores[agreed] ** 2 / (scores[agreed] ** 2).sum()
            xy = (weights @ centres[agreed] + 0.5) * zoom - 0.5
            shape = weights @ out[agreed, 5:]
            size = crops.SEARCH_SIZE * math.exp(shape[0] / 2) * float(zoom.mean())
            corners = _corners(xy, size, shape[1:]) if is_tile else None
            yield Place(xy, size, float(scores[best]), corners)
            voters = voters[away > 7]


def _corners(xy: Array, size: float, outline: Array) -> Array:
    cosine, sine, skew, squatness = outline.tolist()
    ratio = complex(skew, math.exp(squatness)) / 2
    along = np.exp(0.5j * math.atan2(sine, cosine)) * size / 2 / math.sqrt(ratio.imag)
    points = crops.SQUARE @ (along, along * ratio)
    return np.asarray(np.c_[points.real, points.imag] + xy)

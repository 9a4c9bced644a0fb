"""Seeded table tops, as BGR pictures."""

from collections.abc import Callable

import cv2
import numpy as np
from numpy.random import Generator

from lab.render.looks import any_colour, ivory
from lab.render.solids import Array


def surface(rng: Generator, width: int, height: int, held_out: bool = False) -> Array:
    """Any table. The held-out patterns are never trained on."""
    patterns: tuple[Callable[[Generator, int, int], Array], ...] = (
        (_cork, _gingham)
        if held_out
        else (felt, felt, _paper, _paper, _wood, _wood, _carpet, _cloth, _worksheet, _board)
    )
    return patterns[rng.integers(len(patterns))](rng, width, height)


def felt(rng: Generator, width: int, height: int) -> Array:
    nap = rng.uniform(0, 0.06) * clouds(rng, width, height, 2)
    return _dyed(any_colour(rng) * 0.8, 1 + nap + 0.03 * clouds(rng, width, height, 50))


def clouds(rng: Generator, width: int, height: int, grain: float, stretch: float = 1) -> Array:
    """Smooth noise of about unit spread, with blobs `grain` pixels high."""
    shape = (int(height / grain) + 2, int(width / grain / stretch) + 2)
    noise = rng.standard_normal(shape, np.float32)
    return cv2.resize(noise, (width, height), interpolation=cv2.INTER_CUBIC)


def _dyed(colour: Array, shade: Array) -> Array:
    return cv2.merge([cv2.convertScaleAbs(shade, alpha=255 * part) for part in colour])


def _turned(rng: Generator, picture: Array) -> Array:
    height, width = picture.shape[:2]
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), rng.uniform(0, 360), 1)
    return cv2.warpAffine(picture, turn, (width, height), borderMode=cv2.BORDER_REFLECT)


def _paper(rng: Generator, width: int, height: int) -> Array:
    colour = ivory(rng) * rng.uniform(0.65, 1) if rng.random() < 0.8 else np.full(3, 0.08)
    return _dyed(colour, 1 + rng.uniform(0, 0.02) * clouds(rng, width, height, 3))


def _wood(rng: Generator, width: int, height: int) -> Array:
    rings = np.sin(rng.uniform(1, 7) * clouds(rng, width, height, rng.uniform(20, 70), 6))
    fibres = clouds(rng, width, height, rng.uniform(1.5, 5), rng.uniform(5, 30))
    shade = 1 + rng.uniform(0, 0.14) * rings + rng.uniform(0.02, 0.12) * fibres
    green = rng.uniform(0.4, 0.88)
    colour = np.array([green * rng.uniform(0.45, 0.9), green, 1]) * rng.uniform(0.3, 0.9)
    return _turned(rng, _dyed(colour, shade))


def _carpet(rng: Generator, width: int, height: int) -> Array:
    pile = clouds(rng, width, height, rng.uniform(1.5, 9), rng.uniform(1, 2))
    if rng.random() < 0.4:
        pile = np.clip(pile * 3 - rng.uniform(0, 4), -1, 3)
    shade = 1 + rng.uniform(0.08, 0.45) * pile + 0.06 * clouds(rng, width, height, 25)
    return _dyed(any_colour(rng) * 0.4 + rng.uniform(0, 0.4), shade)


def _cloth(rng: Generator, width: int, height: int) -> Array:
    """Weaves, stripes and spots."""
    pitch = np.exp(rng.uniform(np.log(4), np.log(45)))
    wobble = rng.uniform(0, 0.8) * clouds(rng, width, height, pitch * 2)
    x = np.arange(width, dtype=np.float32) * np.float32(6.3 / pitch * rng.uniform(0, 1.5))
    y = np.arange(height, dtype=np.float32)[:, None] * np.float32(6.3 / pitch)
    threads = np.clip((np.sin(x + wobble) + np.sin(y + wobble) - rng.uniform(0, 1.4)) * 3, 0, 1)
    ground, thread = any_colour(rng) * rng.uniform(0.3, 1), ivory(rng) * rng.uniform(0.1, 1)
    thread = ground + (thread - ground) * rng.uniform(0.2, 1)
    return _turned(rng, cv2.add(_dyed(ground, 1 - threads), _dyed(thread, threads)))


def _worksheet(rng: Generator, width: int, height: int) -> Array:
    sheet = _paper(rng, width, height)
    ink, pitch = (any_colour(rng) * rng.uniform(0, 200)).tolist(), int(rng.integers(16, 70))
    ruled, squared, written = rng.random(3) < (0.7, 0.35, 0.75)
    font, weight = int(rng.integers(5)), int(rng.integers(1, 3))
    for y in range(0, height, pitch):
        if ruled:
            cv2.line(sheet, (0, y), (width, y), ink, 1)
        if written:
            text = "".join(rng.choice(list("01234567891   x+=.:aeoSum"), width // 8))
            cv2.putText(sheet, text, (0, y - 4), font, pitch / 50, ink, weight, cv2.LINE_AA)
    for x in range(0, width * int(squared), pitch * int(rng.integers(1, 3))):
        cv2.line(sheet, (x, 0), (x, height), ink, 1)
    return _turned(rng, sheet)


def _board(rng: Generator, width: int, height: int) -> Array:
    """Heaped shapes of every size, like a game board or a crowded desk."""
    board = _carpet(rng, width, height)
    for _ in range(rng.integers(5, 90)):
        centre, radius = rng.random(2) * (width, height), 4 / rng.uniform(0.03, 0.6)
        corners = rng.choice([3, 4, 5, 6, 20])
        angles = np.arange(corners) * 2 * np.pi / corners + rng.random()
        rim = np.c_[np.cos(angles), np.sin(angles) * rng.uniform(0.3, 1)]
        shape = (centre + radius * rim).astype(np.int32)
        colour = (255 * any_colour(rng)).tolist()
        if rng.random() < 0.7:
            cv2.fillConvexPoly(board, shape, colour, cv2.LINE_AA)
        else:
            cv2.polylines(board, [shape], True, colour, int(rng.integers(1, 6)), cv2.LINE_AA)
    return _turned(rng, cv2.addWeighted(board, 0.75, _carpet(rng, width, height), 0.25, 0))


def _cork(rng: Generator, width: int, height: int) -> Array:
    crumbs = np.abs(clouds(rng, width, height, 5)) + np.abs(clouds(rng, width, height, 11))
    return _dyed(np.array([0.33, 0.52, 0.7]) * rng.uniform(0.7, 1.1), 1.15 - 0.16 * crumbs)


def _gingham(rng: Generator, width: int, height: int) -> Array:
    pitch = rng.integers(14, 50)
    bands = np.arange(width) // pitch % 2 + np.arange(height)[:, None] // pitch % 2
    return _turned(rng, _dyed(any_colour(rng), (1 - 0.18 * bands).astype(np.float32)))

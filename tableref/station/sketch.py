"""Draws the table from the pieces alone, for games in which the camera may see a secret."""

import cmath
import math
from collections.abc import Iterable

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.sightings import Die, Domino

TABLE, FELT, IVORY, BACK, INK = (
    (46, 40, 34),
    (72, 104, 40),
    (232, 242, 246),
    (70, 58, 50),
    (30,) * 3,
)
_CORNERS = (1 + 1j, -1 - 1j, 1 - 1j, -1 + 1j, 1j, -1j)


def sketch(width: int, height: int, pieces: Iterable[Die | Domino]) -> NDArray[np.uint8]:
    image = np.empty((height, width, 3), np.uint8)
    cv2.rectangle(image, (0, 0), (width, height), TABLE, -1)
    cv2.circle(image, (width // 2, height // 2), min(width, height) // 2, FELT, -1, cv2.LINE_AA)
    for piece in pieces:
        centre = complex(*piece.xy)
        if isinstance(piece, Die):
            _square(image, centre, piece.size * 0.4, piece.value)
            continue
        half = cmath.rect(piece.size / 4, math.radians(piece.angle))
        for step, pips in zip((-half, half), piece.halves or (None, None), strict=True):
            _square(image, centre + step, half, pips)
    return image


def _square(image: NDArray[np.uint8], centre: complex, half: complex, pips: int | None) -> None:
    """`half` points from its centre to the middle of a side. With no pips, it is a tile's back."""
    outline = np.array([_point(centre + half * (1 + 1j) * 1j**turn) for turn in range(4)])
    cv2.fillConvexPoly(image, outline, BACK if pips is None else IVORY, cv2.LINE_AA)
    if pips is not None:
        cv2.polylines(image, [outline], True, INK, 1, cv2.LINE_AA)
        for spot in (*_CORNERS[: pips - pips % 2], *[0] * (pips % 2)):
            place = _point(centre + 0.55 * half * spot)
            cv2.circle(image, place, round(abs(half) / 5), INK, -1, cv2.LINE_AA)


def _point(place: complex) -> tuple[int, int]:
    return round(place.real), round(place.imag)

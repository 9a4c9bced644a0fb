"""The baseline for reading pieces: contours, blob counting and template matching.

It is told which kind to look for, and has no way to be unsure.
"""

from functools import cache

import cv2
import numpy as np

from vision import crops
from vision.crops import Array
from vision.sightings import Kind

Value = int | tuple[int, int] | None  # None is a domino's back.

SIDE = 640
GLYPH = 32


def read(image: Array, kind: Kind) -> list[Value]:
    zoom = SIDE / max(image.shape)
    image = cv2.resize(image, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    grey, values = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), list[Value]()
    for outline in _outlines(image):
        corners = cv2.boxPoints(cv2.minAreaRect(outline))
        first, second = np.linalg.norm(np.diff(corners[:3], axis=0), axis=1)
        corners = corners if first > second else np.roll(corners, 1, axis=0)
        length = max(first, second) / min(first, second)
        if kind == "dominoes" and 1.3 < length < 3.2:
            tile = _squared(grey, corners, 128, 64)
            low, high = sorted((_pips(tile[:, :60]), _pips(tile[:, 68:])))
            barred = np.ptp(tile[16:48, 52:76].mean(axis=0)) > 30
            values.append((low, high) if high or barred else None)
        elif kind == "d6" and length < 1.5:
            count = _pips(_squared(grey, corners, 64, 64))
            values += [min(6, count)] if count else []
        elif kind == "d12" and length < 1.3:
            values += _numeral(_squared(grey, corners, 96, 96))
    return values


def _outlines(image: Array) -> list[Array]:
    """Convex patches that differ from the table's colour."""
    lab = cv2.cvtColor(cv2.GaussianBlur(image, (5, 5), 0), cv2.COLOR_BGR2LAB)
    table = np.median(lab[::8, ::8], axis=(0, 1)).astype(np.float32)
    unlike = np.linalg.norm((lab - table) * np.array([0.7, 1, 1], np.float32), axis=2).astype(
        np.uint8
    )
    mask = cv2.threshold(unlike, 0, 255, cv2.THRESH_OTSU)[1]
    mask = cv2.morphologyEx(mask, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
    return [
        outline
        for outline in cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        if cv2.contourArea(outline) > max(400, 0.8 * cv2.contourArea(cv2.convexHull(outline)))
    ]


def _squared(grey: Array, corners: Array, width: int, height: int) -> Array:
    to_square = crops.homography(corners, (crops.SQUARE + 1) / 2 * (width, height))
    return cv2.warpPerspective(grey, to_square, (width, height))


def _pips(face: Array) -> int:
    unlike = np.abs(face - np.median(face))
    mask = (unlike > max(25, 0.4 * np.percentile(unlike[8:-8, 8:-8], 98))).astype(np.uint8)
    blobs = cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]
    sizes = [(cv2.contourArea(blob), cv2.arcLength(blob, True)) for blob in blobs]
    return sum(20 < area < 450 and 4 * np.pi * area > 0.7 * rim**2 for area, rim in sizes)


def _numeral(die: Array) -> list[int]:
    """The template that best matches the marks nearest the die's middle."""
    middle = die[24:72, 24:72]
    mask = (die > cv2.threshold(middle, 0, 1, cv2.THRESH_OTSU)[0]).astype(np.uint8)
    mask = 1 - mask if mask[24:72, 24:72].mean() > 0.5 else mask
    _, parts, stats, centres = cv2.connectedComponentsWithStats(mask)
    areas = stats[:, cv2.CC_STAT_AREA]
    near = (np.linalg.norm(centres - 48, axis=1) < 22) & (areas > 6) & (areas < 900)
    if not near[parts].any():
        return []
    return [int((_templates() @ _glyph(near[parts])).max(axis=1).argmax()) + 1]


def _glyph(mask: Array) -> Array:
    (x, y), radius = cv2.minEnclosingCircle(cv2.findNonZero(mask.astype(np.uint8)))
    patch = cv2.getRectSubPix(mask.astype(np.float32), (int(radius * 2) + 3,) * 2, (x, y))
    glyph = cv2.GaussianBlur(cv2.resize(patch, (GLYPH, GLYPH)), (5, 5), 0).ravel()
    return np.asarray((glyph - glyph.mean()) / (glyph.std() + 1e-6))


@cache
def _templates() -> Array:
    """By value, then by turn."""
    templates = []
    for value in range(1, 13):
        sheet = np.zeros((128, 128), np.uint8)
        text = f"{value}." if value in (6, 9) else str(value)
        cv2.putText(sheet, text, (30, 84), cv2.FONT_HERSHEY_SIMPLEX, 1.7, 255, 2)
        turns = (cv2.getRotationMatrix2D((64, 64), angle, 1) for angle in range(0, 360, 6))
        templates.append([_glyph(cv2.warpAffine(sheet, turn, (128, 128)) > 127) for turn in turns])
    return np.array(templates)

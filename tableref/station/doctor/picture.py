"""Judges a camera's picture: its light, its focus and the size of the dice."""

import math
import statistics
from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from tableref.station.doctor.check import Check
from vision.aim import is_dark
from vision.sightings import Die

LEAST_DIE_PX = 40
MOST_GLARE = 0.25
MOST_BLUR_PX = 1.6
LEAST_EDGE = 4.0  # Grey levels a pixel; fainter edges cannot be told from grain.


def judge(image_bgr: NDArray[np.uint8], dice: Sequence[Die]) -> list[Check]:
    return [_light(image_bgr), _focus(image_bgr, dice), _dice(dice)]


def _light(image_bgr: NDArray[np.uint8]) -> Check:
    glare = np.mean(image_bgr[::4, ::4].min(axis=2) >= 250)
    if is_dark(image_bgr):
        mend = "Uncover the lens, or put a lamp beside the tray."
        return Check("light", "warning", "the picture is dark", mend)
    if glare > MOST_GLARE:
        mend = "Shade the tray from sun and lamps, or line it with felt."
        return Check("light", "warning", f"{glare:.0%} of the picture is pure white", mend)
    return Check("light", "ok", "neither dark nor glaring")


def _focus(image_bgr: NDArray[np.uint8], dice: Sequence[Die]) -> Check:
    grey = cv2.cvtColor(image_bgr, cv2.COLOR_BGR2GRAY).astype(np.float32)
    crops = [cv2.getRectSubPix(grey, (round(1.5 * die.size),) * 2, die.xy) for die in dice]
    blurs = [blur for crop in crops or [grey] if (blur := _blur(crop)) is not None]
    if not blurs:
        mend = "Put dice in the tray. If they are there, wipe the lens and focus it."
        return Check("focus", "warning", "nothing in the picture has clear edges", mend)
    blur = statistics.median(blurs)
    found = f"edges are blurred by {blur:.1f} pixels"
    if blur > MOST_BLUR_PX * max([1, *(die.size / 50 for die in dice)]):
        return Check("focus", "warning", found, "Wipe the lens, and focus it on the tray.")
    return Check("focus", "ok", found)


def _blur(grey: cv2.typing.MatLike) -> float | None:
    """Smoothing flattens a sharp edge more than a soft one, whatever its contrast."""
    fine, coarse = 1.0, 2.0
    steep, flatter = (_steepest(cv2.GaussianBlur(grey, (0, 0), s)) for s in (fine, coarse))
    if steep < LEAST_EDGE:
        return None
    ratio = max((steep / flatter) ** 2, 1.01)
    return math.sqrt(max(0, (coarse**2 - ratio * fine**2) / (ratio - 1)))


def _steepest(grey: cv2.typing.MatLike) -> float:
    slopes = np.hypot(*np.gradient(grey)).ravel()
    return float(np.partition(slopes, -20)[-20:].mean())


def _dice(dice: Sequence[Die]) -> Check:
    if not dice:
        return Check("dice", "absent", "none in view", "Put a few in the tray and check again.")
    size, sure = statistics.median(die.size for die in dice), sum(die.sure for die in dice)
    found = f"{len(dice)} in view, {size:.0f} pixels across, {sure} read for sure"
    if size < LEAST_DIE_PX:
        mend = f"Lower the camera to {size / LEAST_DIE_PX:.0%} of its height, or use bigger dice."
        return Check("dice", "warning", found, mend)
    if sure <= len(dice) / 2:
        return Check("dice", "warning", found, "Try more light, or solid dice with plain numerals.")
    return Check("dice", "ok", found)

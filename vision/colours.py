"""The colour of a die's body, and what a child would call it."""

import colorsys

import numpy as np

from vision.crops import Array

Tint = tuple[float, float, float]  # Blue, green and red.

# Each name holds up to its hue, in degrees.
HUES = (
    (14, "red"),
    (40, "orange"),
    (72, "yellow"),
    (172, "green"),
    (250, "blue"),
    (300, "purple"),
    (340, "pink"),
    (361, "red"),
)


def tint(crop: Array) -> Tint:
    """Of the middle of a die's crop. The median leaves out the ink and the glare."""
    margin = len(crop) // 4
    blue, green, red = np.median(crop[margin:-margin, margin:-margin], axis=(0, 1)).tolist()
    return blue, green, red


def unlike(first: Tint, second: Tint) -> float:
    """From 0 for the same colour, in any light, to 1 for plainly another."""
    change = np.log(np.add(first, 20) / np.add(second, 20))
    return min(1.0, float(np.ptp(change) / 0.45 + abs(change.mean()) / 3) ** 2)


def name(bgr: Tint) -> str:
    hue, saturation, value = colorsys.rgb_to_hsv(*bgr[::-1])
    # Lamps turn white dice yellow or orange, never blue or green.
    warm = 20 < hue * 360 < 65
    if saturation < (0.38 if warm else 0.2) or saturation * value < 22:
        return "black" if value < 80 else "grey" if value < 140 else "white"
    return next(word for limit, word in HUES if hue * 360 < limit)

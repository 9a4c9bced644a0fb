"""Marks a picture with what was read in it."""

from collections.abc import Iterable

import cv2
import numpy as np

from vision.crops import Array
from vision.sightings import Die, Domino

GREEN, AMBER, BLACK = (90, 220, 90), (40, 190, 255), (0, 0, 0)


def draw(image: Array, pieces: Iterable[Die | Domino], least: float = 0.45) -> Array:
    """Draws in place. An unsure piece is amber and has a question mark.

    `least` is the labels' smallest scale, for a picture that will be shown small.
    """
    for piece in pieces:
        colour, weight = (
            GREEN if piece.sure else AMBER,
            max(1, round(piece.size / 30), round(2 * least)),
        )
        x, y = round(piece.xy[0]), round(piece.xy[1])
        if isinstance(piece, Die):
            outline = np.array(
                cv2.ellipse2Poly((x, y), [round(piece.size * 0.6)] * 2, 0, 0, 360, 10)
            )
        else:
            box = cv2.boxPoints((piece.xy, (piece.size, piece.size / 2), piece.angle))
            outline = np.rint(box).astype(np.int32)
        cv2.polylines(image, [outline], True, colour, weight, cv2.LINE_AA)

        text, scale = label(piece), max(least, piece.size / (70 if isinstance(piece, Die) else 140))
        (width, height), _ = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, scale, weight)
        left = max(0, min(x - width // 2, image.shape[1] - width))
        foot = max(height + 3, int(outline[:, 1].min()))
        cv2.rectangle(
            image, (left - 2, foot - height - 3), (left + width + 2, foot + 3), colour, -1
        )
        font = cv2.FONT_HERSHEY_SIMPLEX
        cv2.putText(image, text, (left, foot), font, scale, BLACK, weight, cv2.LINE_AA)
    return image


def label(piece: Die | Domino) -> str:
    if isinstance(piece, Die):
        text = str(piece.value)
    else:
        text = "{}-{}".format(*piece.halves) if piece.halves else "back"
    return text if piece.sure else f"{text}?"

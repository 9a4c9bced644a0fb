"""Single pieces on a clear ground, for pasting into a film."""

import cv2
import numpy as np

from lab.render.caster import EMPTY, Light, Piece, Placed
from lab.render.solids import UP, Array, camera_for, rotation

CEILING = Light(np.array([-0.3, -0.4, -0.866]), ambient=0.62, direct=0.42)
FINER = 2  # Rays across a pixel.


def resting(piece: Piece, value: int | None = None, spin: float = 0) -> Array:
    """The pose with this value on top (a slab needs none), turned clockwise by `spin` degrees."""
    face = piece.solid.faces[0 if value is None else piece.values.index(value)]
    frame = np.array([face[4:7], face[7:], -face[:3]])
    return np.asarray(rotation(-UP, spin) @ (frame / np.linalg.norm(frame, axis=1, keepdims=True)))


def tumbled(pose: Array, axis: tuple[float, float, float], degrees: float) -> Array:
    return np.asarray(rotation(axis, degrees) @ pose)


def sprite(piece: Piece, pose: Array, size: float, view: tuple[float, float] = (0, 0)) -> Array:
    """A BGRA square with the piece in its middle and its shadow in the alpha.

    `size` is a die's outline or a domino's long side, in pixels. `view` is the table's upward
    normal, projected on the picture.
    """
    scale = FINER * size / (np.ptp(piece.solid.corners[:, 0]) if piece.kind == "domino" else 1)
    side = 2 * round(size)
    fine = side * FINER
    placed = Placed(piece, pose, camera_for(view), np.full(3, (fine - 1) / 2), scale)
    colour = np.zeros((fine, fine, 3), np.float32)
    depths = np.full((fine, fine), EMPTY, np.float32)
    placed.draw(CEILING, colour, depths)
    shadow = np.zeros_like(depths)
    cv2.fillConvexPoly(shadow, placed.shadow(CEILING.lamp), 0.4)
    alpha = np.maximum(cv2.blur(shadow, (fine // 14 | 1,) * 2), depths < EMPTY)
    layers = np.dstack([colour.clip(0, 1), alpha])
    small: Array = cv2.resize(layers, (side, side), interpolation=cv2.INTER_AREA)
    small[..., :3] /= np.maximum(small[..., 3:], 1e-3)
    return np.asarray(np.rint(small * 255), np.uint8)


def paste(picture: Array, bgra: Array, xy: tuple[float, float]) -> None:
    """Lays a sprite on a BGR picture with its middle at `xy`; it may hang over the edge."""
    left, top = round(xy[0] - bgra.shape[1] / 2), round(xy[1] - bgra.shape[0] / 2)
    right, bottom = max(0, left + bgra.shape[1]), max(0, top + bgra.shape[0])
    under = picture[max(0, top) : bottom, max(0, left) : right]
    over = bgra[max(0, -top) :, max(0, -left) :][: under.shape[0], : under.shape[1]]
    alpha = over[..., 3:] / np.float32(255)
    under[:] = np.rint(under * (1 - alpha) + over[..., :3] * alpha)

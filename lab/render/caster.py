"""Draws pieces with the ray caster in caster.c, which is compiled on first use.

The camera's frame has x to the right, y down and z away. The table's is the same for a camera
straight overhead. Colours are BGR, from 0 to 1.
"""

import ctypes
import hashlib
import os
import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from lab.real import CACHE
from lab.render.solids import UP, Array, Solid

EMPTY = 1e9  # The depth where nothing has been drawn.


@dataclass(frozen=True)
class Material:
    body: Array
    vein: Array  # The second colour of marble and glitter.
    inks: Array  # For one end of a face, its middle and its other end.
    marble: float = 0
    grain: float = 4
    glitter: float = 0
    clear: float = 0
    gloss: float = 0.2
    polish: float = 20
    bevel: float = 0.03
    wear: float = 0
    engraving: float = 0.3
    level: float = 0.5  # How deep the ink begins: a lower level makes bolder marks.
    pin: float = 0
    offset: float = 0  # Where in the noise the marble is cut from.
    streak: float = 1  # Below 1, marble is drawn out into wood grain.
    flake: float = 55  # Specks of glitter to a unit.
    rim: float = 0  # How far the edges have the ink's colour.
    sheen: float = 0  # How far the ink is metal, and so light or dark by its slope.


@dataclass(frozen=True)
class Piece:
    kind: str
    solid: Solid
    material: Material
    reliefs: Array  # A square of uint8 depths for each of the solid's first faces.
    values: tuple[int, ...] = ()  # A die's, face by face, or a face-up domino's halves.


@dataclass(frozen=True)
class Light:
    lamp: Array  # Toward the lamp, in the table's frame.
    ambient: float
    direct: float
    sky: tuple[float, ...] = tuple(UP)  # Whence the ambient light comes; longer is more one-sided.


@dataclass(frozen=True)
class Placed:
    """A piece as the camera has it."""

    piece: Piece
    pose: Array  # Turns the piece's frame into the table's.
    camera: Array  # Turns the table's frame into the camera's.
    centre: Array  # x, y and depth, in pixels.
    scale: float  # Pixels to one unit of the solid.
    nearness: float = 0  # One over the camera's distance, in units of the solid.

    def project(self, points: Array) -> Array:
        seen = points @ (self.camera @ self.pose).T
        flat = seen[..., :2] / (1 + self.nearness * seen[..., 2:])
        return np.asarray(self.centre[:2] + self.scale * flat)

    def shadow(self, lamp: Array) -> Array:
        """The polygon that the piece shades on the table."""
        corners = self.piece.solid.corners @ self.pose.T
        heights = corners[:, 2:].max() - corners[:, 2:]
        outline = self.project((corners + lamp * heights / lamp[2]) @ self.pose)
        return cv2.convexHull(np.rint(outline).astype(np.int32))

    def draw(self, light: Light, picture: Array, depths: Array) -> None:
        solid, reliefs = self.piece.solid, self.piece.reliefs
        faces = np.ascontiguousarray(solid.faces, np.float32)
        body = _Solid(faces.ctypes.data, reliefs.ctypes.data, len(faces), *reliefs.shape[:2])
        look = _floats(*vars(self.piece.material).values())
        frame = (self.camera @ self.pose, light.sky @ self.pose, light.lamp @ self.pose)
        lens = (self.centre, self.scale, self.nearness)
        shot = _floats(*frame, *lens, light.ambient, light.direct, solid.radius)
        arrays = (array.ctypes for array in (look, shot, picture, depths))
        _library().cast(ctypes.byref(body), *arrays, *depths.shape[::-1])


class _Solid(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.c_void_p) for name in ("faces", "reliefs")),
        *((name, ctypes.c_int) for name in ("count", "marked", "side")),
    )


def _floats(*parts: Array | float) -> Array:
    return np.concatenate(parts, axis=None, dtype=np.float32)


@cache
def _library() -> ctypes.CDLL:
    source = Path(__file__).with_suffix(".c")
    built = CACHE / f"caster-{hashlib.sha256(source.read_bytes()).hexdigest()[:12]}.so"
    if not built.exists():
        CACHE.mkdir(exist_ok=True)
        mine = built.with_suffix(f".{os.getpid()}")
        flags = ["-O3", "-fno-math-errno", "-shared", "-fPIC"]
        subprocess.run(["gcc", *flags, str(source), "-o", str(mine), "-lm"], check=True)
        mine.replace(built)
    return ctypes.CDLL(str(built))

"""A child's arm seen from above, modelled as lit capsules."""

import cmath
import math
from dataclasses import dataclass

import cv2
import numpy as np

PX_PER_CM = 12
PALM = complex(100, 9)  # In the sprite, in centimetres. The fingers point along +x.
SIZE = (18 * PX_PER_CM, 113 * PX_PER_CM)
SKINS = [(178, 200, 240), (150, 182, 228), (118, 158, 208), (88, 126, 180), (62, 92, 140)]
SKINS += [(46, 64, 98)]
# Each finger's knuckle, direction in degrees when spread, and length.
FINGERS = [(2.6 - 2.4j, -11, 6.2), (3.0 - 0.8j, -2, 6.9), (2.7 + 0.8j, 7, 6.4), (2 + 2.3j, 19, 5)]


@dataclass(frozen=True, slots=True)
class Arm:
    skin: tuple[int, ...]
    cloth: tuple[int, ...]
    cuff: float  # Centimetres from the palm to the sleeve.
    striped: bool
    left: bool

    @classmethod
    def random(cls, rng: np.random.Generator) -> "Arm":
        hsv = np.array([[[rng.integers(180), rng.integers(30, 200), rng.integers(60, 230)]]])
        cloth = cv2.cvtColor(hsv.astype(np.uint8), cv2.COLOR_HSV2BGR)[0, 0]
        return cls(
            skin=SKINS[rng.integers(len(SKINS))],
            cloth=tuple(int(level) for level in cloth),
            cuff=float(rng.choice([6.5, 8, 14, 30])),
            striped=rng.random() < 0.3,
            left=rng.random() < 0.2,
        )

    def sprite(self, spread: float, heading: complex) -> np.ndarray:
        """Premultiplied BGRA with its shadow, lit as if the fingers pointed along `heading`."""
        flesh, sleeve, nails = (np.zeros(SIZE, np.float32) for _ in range(3))
        self._capsule(flesh, -self.cuff - 2, -5, 2.5 + self.cuff / 28, 2.3)
        for knuckle, degrees, length in FINGERS:
            way = cmath.rect(length * (0.3 + 0.7 * spread), math.radians(degrees * spread))
            self._capsule(flesh, -3 + knuckle.imag * 0.3j, knuckle - 0.6, 2.1, 1.35)
            self._capsule(flesh, knuckle, knuckle + way, 0.95, 0.9 - 0.22 * spread)
            if spread > 0.4:
                self._capsule(nails, knuckle + way * 0.93, knuckle + way * 1.01, 0.42, 0.42)
        joint = -0.4 - (3.5 + 0.7 * spread) * 1j
        self._capsule(flesh, -3.2 - 1j, joint, 1.7, 1.1)
        self._capsule(flesh, joint, joint + cmath.rect(3.3, 0.1 - 0.7 * spread), 1.05, 0.8)
        self._capsule(sleeve, -99, -30 - self.cuff, 5.2, 4.2)
        self._capsule(sleeve, -30 - self.cuff, -self.cuff + 2, 4.2, 2.8 + self.cuff / 28)
        sleeve[:, round((PALM.real - self.cuff) * PX_PER_CM) :] = 0

        y, x = np.indices(SIZE, np.float32) / PX_PER_CM
        clothed = sleeve > 0
        folds = 0.13 * np.sin(x * 1.1 + 2.2 * np.sin(y * 0.6 + x * 0.23))
        height = cv2.GaussianBlur(np.where(clothed, sleeve + folds, flesh), (0, 0), 2)
        slope_y, slope_x = np.gradient(height * PX_PER_CM)
        lamp = (-0.35 - 0.45j) / heading
        facing = 0.82 - slope_x * lamp.real - slope_y * lamp.imag
        light = 0.52 + 0.55 * np.clip(facing / np.sqrt(1 + slope_x**2 + slope_y**2), 0, 1)

        colour = np.full((*SIZE, 3), self.skin, np.float32)
        colour[nails > 0] = np.array(self.skin) * 0.7 + (62, 60, 76)
        colour[clothed] = self.cloth
        if self.striped:
            colour[clothed & ((x - 0.03 * (y - PALM.imag) ** 2) % 4 < 1.3)] = (222, 226, 228)
        solid = cv2.GaussianBlur((clothed | (flesh > 0)).astype(np.float32), (0, 0), 0.8)
        shift = np.c_[np.eye(2), -2 * PX_PER_CM * np.array([lamp.real, lamp.imag])]
        cast = cv2.warpAffine(solid, shift, SIZE[::-1])
        shadow = 0.35 * cv2.blur(cv2.blur(cast, (17, 17)), (17, 17))
        alpha = 255 * (solid + (1 - solid) * shadow)
        return np.dstack([colour * (light * solid)[..., None], alpha]).clip(0, 255).astype(np.uint8)

    def _capsule(
        self, height: np.ndarray, start: complex, end: complex, thick: float, thin: float
    ) -> None:
        """Raise `height` to a rounded limb whose radius tapers from `thick` to `thin`."""
        start, end = (PALM + (p.conjugate() if self.left else p) for p in (start, end))
        first = max(0, int((min(start.real, end.real) - thick) * PX_PER_CM))
        last = int((max(start.real, end.real) + thick) * PX_PER_CM) + 1
        window = height[:, first:last]
        y, x = np.indices(window.shape, np.float32)
        places = ((x + first) + 1j * y) / PX_PER_CM - start
        share = np.clip((places / (end - start)).real, 0, 1)
        inside = (thick + (thin - thick) * share) ** 2 - np.abs(places - share * (end - start)) ** 2
        np.maximum(window, 0.75 * np.sqrt(np.maximum(inside, 0)), out=window)

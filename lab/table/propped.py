"""A phone propped at the edge of a bare table, with the players sitting in its view."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from lab.render import surfaces
from lab.table.motion import toward

FOCAL_PX = 1420  # A main camera's 68 degrees, over 1,920 pixels.
TABLE_CM = 42  # Radius.
CHEST_CM = 54
ARM_HEIGHT_CM = 4
GRAIN_PX_PER_CM = 16


@dataclass(frozen=True)
class Propped:
    """It stands before seat 1, just far enough off to see all of a circle 45 cm across."""

    upright: bool
    slant: float = 40  # Degrees from overhead.
    aim: complex = 0j  # The place in the middle of its picture.

    @property
    def size(self) -> tuple[int, int]:
        return (1080, 1920) if self.upright else (1920, 1080)

    @cached_property
    def _camera(self) -> np.ndarray:
        """From centimetres right, toward seat 1 and up, to homogeneous pixels."""
        sine, cosine = math.sin(math.radians(self.slant)), math.cos(math.radians(self.slant))
        turn = np.array([[1, 0, 0], [0, cosine, -sine], [0, -sine, -cosine]])
        shift = np.array([0, 0, 66 if self.upright else 62]) - turn[:, :2] @ _xy(self.aim)
        (width, height), lens = self.size, np.diag([FOCAL_PX, FOCAL_PX, 1.0])
        lens[:2, 2] = width / 2, height / 2
        return np.asarray(lens @ np.c_[turn, shift])

    def pixel(self, place: complex, height: float = 0) -> complex:
        x, y, depth = self._camera @ (*_xy(place), height, 1)
        return complex(x, y) / max(float(depth), 1)

    def px_per_cm(self, place: complex) -> float:
        return abs(self.pixel(place + 1) - self.pixel(place))

    def view(self, place: complex) -> complex:
        """The table's upward normal, as the camera sees it there."""
        eye = -np.linalg.solve(self._camera[:, :3], self._camera[:, 3])
        away = abs(place - complex(eye[0], eye[1]))
        up = self.pixel(place, 1) - self.pixel(place)
        return up / abs(up) * away / math.hypot(away, eye[2])

    def bare_table(self, rng: np.random.Generator, held_out: bool) -> np.ndarray:
        side = 2 * TABLE_CM * GRAIN_PX_PER_CM
        top = surfaces.surface(rng, side, side, held_out).clip(0, 255).astype(np.uint8)
        disc = cv2.circle(np.zeros_like(top), (side // 2,) * 2, side // 2, (255,) * 3, -1)
        laid = self._flat(1 / GRAIN_PX_PER_CM, -TABLE_CM * (1 + 1j), 0)
        seen, inside = (cv2.warpPerspective(one, laid, self.size) for one in (top, disc))
        floor = cv2.blur(surfaces.surface(rng, *self.size, held_out), (9, 9)) * 0.6
        return np.where(inside > 127, seen, floor.astype(np.uint8))

    def paste_arm(
        self, frame: np.ndarray, sprite: np.ndarray, turn: complex, origin: complex
    ) -> None:
        """Up to its player's chest. `turn` and `origin` lay the sprite's pixels on the table."""
        middle = origin + turn * (np.arange(sprite.shape[1]) + 0.5j * len(sprite))
        shown = sprite * (np.abs(middle) < CHEST_CM)[None, :, None].astype(np.uint8)
        over = cv2.warpPerspective(shown, self._flat(turn, origin, ARM_HEIGHT_CM), self.size)
        x, y, width, height = cv2.boundingRect(cv2.extractChannel(over, 3))
        if width:
            over, under = (one[y : y + height, x : x + width] for one in (over, frame))
            clear = cv2.cvtColor(255 - cv2.extractChannel(over, 3), cv2.COLOR_GRAY2BGR)
            shaded = cv2.multiply(under, clear, scale=1 / 255)
            under[:] = cv2.add(shaded, cv2.cvtColor(over, cv2.COLOR_BGRA2BGR))

    def seat(self, frame: np.ndarray, bearings: Collection[float], at: float) -> None:
        """Those who sit across from the phone are in its picture, and never keep still."""
        for bearing in (bearing for bearing in bearings if 80 < bearing < 280):
            rng = np.random.default_rng(round(bearing))
            sway = 1.5 * math.sin(at * rng.uniform(0.5, 2)) + 2j * math.sin(at * rng.uniform(1, 2))
            ring = np.exp(1j * np.linspace(0, math.tau, 12))
            waist = toward(bearing) * (CHEST_CM + sway + 8 * ring.real + 14j * ring.imag)
            points = [_xy(self.pixel(place, height)) for place in waist for height in (0, 25)]
            shirt = rng.integers(30, 220, 3).tolist()
            cv2.fillConvexPoly(frame, cv2.convexHull(np.array(points, np.int32)), shirt)

    def _flat(self, turn: complex, origin: complex, height: float) -> np.ndarray:
        laid = [[turn.real, -turn.imag, origin.real], [turn.imag, turn.real, origin.imag]]
        return np.asarray(self._camera @ np.array([*laid, [0, 0, height], [0, 0, 1]]))


def _xy(place: complex) -> tuple[float, float]:
    return place.real, place.imag

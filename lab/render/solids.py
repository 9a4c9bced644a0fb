"""Convex shapes, as planes. A die is about one unit across; a domino's face has area 1."""

import itertools
import math
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

UP = np.array([0.0, 0.0, -1.0])
GOLDEN = (1 + math.sqrt(5)) / 2


@dataclass(frozen=True)
class Solid:
    faces: Array  # A row is a normal, a distance, and the two axes of the face's relief.
    corners: Array
    radius: float  # A sphere that takes the corners off.

    def rounded(self, share: float) -> "Solid":
        """With only this share of the corners' reach left."""
        reach = np.linalg.norm(self.corners, axis=1, keepdims=True)
        radius = self.radius * share
        return replace(self, radius=radius, corners=self.corners * np.minimum(1, radius / reach))

    def marked(self, width: float, height: float, turn: float = 0) -> "Solid":
        """With reliefs of this size, turned on their faces by so many radians."""
        faces = self.faces.copy()
        u, v = self.faces[:, 4:7], self.faces[:, 7:]
        faces[:, 4:7] = (u * math.cos(turn) + v * math.sin(turn)) * 2 / width
        faces[:, 7:] = (v * math.cos(turn) - u * math.sin(turn)) * 2 / height
        return replace(self, faces=faces)


def rotation(axis: Array | tuple[float, float, float], degrees: float) -> Array:
    vector = np.asarray(axis, float)
    return np.asarray(
        cv2.Rodrigues(vector * math.radians(degrees) / (np.linalg.norm(vector) or 1))[0]
    )


def camera_for(view: tuple[float, float]) -> Array:
    """The least turn after which the table's upward normal projects to `view`."""
    return rotation((view[1], -view[0], 0), math.degrees(math.asin(math.hypot(*view))))


@cache
def die(sides: int) -> Solid:
    """Opposite faces come at mirrored places in the list. A relief's top points at a corner."""
    signs = list(itertools.product((1, -1), repeat=2))

    def ring(a: float, b: float) -> list[Array]:
        return [np.roll([0, a * s, b * t], k) for s, t in signs for k in range(3)]

    diagonals = [np.array([1, s, t]) for s, t in signs]
    angles = np.arange(5) * math.tau / 5
    normals, distance = {
        4: ([d * d.prod() for d in diagonals], 0.2),
        6: (list(np.eye(3)), 0.385),
        8: (diagonals, 0.32),
        10: ([np.array([math.cos(a), math.sin(a), 0.85]) for a in angles], 0.36),
        12: ([n for n in ring(1, GOLDEN) if n.sum() > 0], 0.403),
        20: (diagonals + [n for n in ring(1 / GOLDEN, GOLDEN) if n.sum() > 0], 0.42),
    }[sides]
    if sides > 4:
        normals = normals + [-n for n in reversed(normals)]
    planes = np.array([[*(n / np.linalg.norm(n)), distance] for n in normals])
    corners = _corners(planes)
    faces = []
    for plane in planes:
        normal = plane[:3]
        own = corners[np.abs(corners @ normal - distance) < 1e-4] - normal * distance
        tip = own[np.linalg.norm(own, axis=1).argmax()]
        if sides == 6:
            tip = np.roll(normal, 1)
        down = -tip / np.linalg.norm(tip)
        faces.append([*plane, *np.cross(normal, down), *down])
    return Solid(np.array(faces), corners, float(np.linalg.norm(corners, axis=1).max()))


def slab(length: float, width: float, thickness: float, corner: float) -> Solid:
    """A box with rounded upright edges. Its first face is the top, and x runs along it."""
    inner = np.array([length / 2 - corner, width / 2 - corner])
    angles = np.arange(16) * math.tau / 16
    normals = np.stack([np.cos(angles), np.sin(angles)], axis=1)
    faces = np.zeros((18, 10))
    faces[:2, 2], faces[:2, 3] = (-1, 1), thickness / 2
    faces[0, 4], faces[0, 8] = 2 / length, 2 / width
    faces[2:, :2], faces[2:, 3] = normals, np.abs(normals) @ inner + corner
    between = normals + np.roll(normals, 1, axis=0)
    rim = np.sign(between) * inner + between * corner / 2
    corners = np.vstack([np.c_[rim, np.full(16, z * thickness / 2)] for z in (-1, 1)])
    return Solid(faces, corners, math.hypot(length, width, thickness) / 2)


def _corners(planes: Array) -> Array:
    triples = planes[list(itertools.combinations(range(len(planes)), 3))]
    triples = triples[np.abs(np.linalg.det(triples[..., :3])) > 1e-6]
    points = np.linalg.solve(triples[..., :3], triples[..., 3:])[..., 0]
    inside = (points @ planes[:, :3].T <= planes[:, 3] + 1e-6).all(axis=1)
    return np.asarray(np.unique(points[inside].round(6) + 0.0, axis=0))

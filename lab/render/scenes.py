"""Seeded photographs of a table with pieces, clutter and fingers, and the truth about each."""

import math
from dataclasses import dataclass, replace
from typing import Literal

import cv2
import numpy as np
from numpy.random import Generator

from lab.render import backdrops, camera, finishes, looks, sprites, surfaces
from lab.render.caster import EMPTY, Light, Piece, Placed
from lab.render.solids import UP, Array, camera_for

Rare = Literal["ornate", "unsteady"]
SIDE = 352
UNIT_SQUARE = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])


@dataclass(frozen=True)
class Face:
    value: int
    top: bool
    xy: Array
    normal: Array  # Projected on the picture.
    size: float  # Of the whole die, were it as near as this face.
    hidden: float


@dataclass(frozen=True)
class Truth:
    kind: str
    xy: Array
    size: float
    hidden: float  # The share of it that cannot be seen.
    faces: tuple[Face, ...] = ()
    corners: Array | None = None  # Of a domino's top, clockwise; the first edge is a long one.
    halves: tuple[int, ...] = ()


@dataclass(frozen=True)
class Scene:
    jpeg: Array
    size: float  # Of a typical piece.
    truths: tuple[Truth, ...]


def scene(seed: int, held_out: bool = False, hard: bool = False, rare: Rare | None = None) -> Scene:
    """A `hard` one has fewer pieces, a misleading ground and harsher light."""
    rng = np.random.default_rng([seed, held_out])
    scale, view = rng.uniform(48, 76), _view(rng)
    turn, nearness = camera_for(view), rng.uniform(0, 0.4) ** 2
    placed = []
    for piece, spot, pose in _arrange(rng, SIDE / scale, turn, held_out, hard):
        if rare == "ornate" and piece.kind == "d12":
            piece = finishes.ornate(rng, piece)
        size = scale * (1 if piece.kind == "domino" else rng.uniform(0.85, 1.12))
        height = (piece.solid.corners @ pose.T)[:, 2].max() * size
        centre = turn @ np.array([*spot * scale, -height]) + (SIDE / 2, SIDE / 2, 0)
        near = nearness * (0.6 if piece.kind == "domino" else 1)
        placed.append(Placed(piece, pose, turn, centre, size, near))

    # Beside a window the top face is not the brightest, so the networks must not count on that.
    ambient, sky = rng.uniform(0.3, 0.95), UP * rng.uniform(-0.2, 1.2) + rng.normal(0, 0.5, 3)
    lamp = _harsh_lamp(rng, turn) if rng.random() < 0.3 + 0.6 * hard else _lamp(rng)
    light = Light(lamp, ambient, rng.uniform(0.9, 1.35) - ambient, tuple(sky))
    ground = backdrops.backdrop(rng, SIDE) if hard else surfaces.surface(rng, SIDE, SIDE, held_out)
    picture = ground * np.float32(1 / 255)
    depth = rng.uniform(0, 0.97) if rng.random() < 0.3 else min(0.85, light.direct + 0.1)
    shade = _shadows(rng, placed, light.lamp, depth)
    shade *= _shadows(rng, placed, UP if rng.random() < 0.7 else _lamp(rng), rng.uniform(0, 0.5))
    picture *= cv2.merge([shade] * 3)
    depths = np.full((SIDE, SIDE), EMPTY, np.float32)
    bare = picture.copy()
    for one in placed:
        one.draw(light, picture, depths)
    faint = [_is_faint(one, picture, bare) for one in placed]
    if rng.random() < 0.3:
        camera.glints(rng, picture, [one.centre[:2] for one in placed], scale)
    covered = camera.fingers(rng, picture, scale) if rng.random() < 0.16 else depths < -EMPTY

    side = round(SIDE * min(1, rng.triangular(22, 56, 100) / scale))
    shrink = side / SIDE
    truths = tuple(
        _truth(one, covered | unseen, shrink) for one, unseen in zip(placed, faint, strict=True)
    )
    picture = camera.unsteady(rng, picture) if rare == "unsteady" else picture
    jpeg = camera.photograph(rng, picture, side)
    if rng.random() < 0.1:
        jpeg = camera.enlarged(rng, jpeg, rng.uniform(20, 38) / (scale * shrink))
    return Scene(jpeg, scale * shrink, truths)


def _view(rng: Generator) -> tuple[float, float]:
    """Steep views are upright, as people hold a camera; a wide lens leans any way."""
    if rng.random() < 0.36:
        tilt, toward = rng.triangular(12, 33, 54), rng.normal(-90, 13)
    else:
        tilt, toward = rng.triangular(0, 12, 44), rng.uniform(0, 360)
    lean = math.sin(math.radians(tilt))
    return lean * math.cos(math.radians(toward)), lean * math.sin(math.radians(toward))


def _lamp(rng: Generator) -> Array:
    lean, toward = rng.uniform(0.05, 0.88), rng.uniform(0, math.tau)
    return np.array([lean * math.cos(toward), lean * math.sin(toward), -math.sqrt(1 - lean**2)])


def _harsh_lamp(rng: Generator, turn: Array) -> Array:
    """So low that shadows are as long as tiles, or just where top faces mirror it; or any."""
    lamp = _lamp(rng)
    low, mirrored = lamp * (1, 1, 0) / np.hypot(*lamp[:2]) + UP * 0.5, turn[2] * (1, 1, -1)
    lamp = [low, mirrored + rng.normal(0, 0.15, 3), lamp][rng.choice(3, p=[0.3, 0.15, 0.55])]
    return np.asarray(lamp / np.linalg.norm(lamp))


def _arrange(
    rng: Generator, side: float, turn: Array, held_out: bool, hard: bool
) -> list[tuple[Piece, Array, Array]]:
    """Pieces with their places on the table and their poses, none inside another."""
    shares = [(0.62, 0.2, 0, 0.18), (0.2, 0.65, 0, 0.15), (0.04, 0.1, 0.72, 0.14), (0, 0, 0, 1)][
        rng.choice(4, p=[0.42, 0.17, 0.35, 0.06])
    ]
    tries = (10, 30)
    if hard:
        shares = [(0.5, 0.25, 0, 0.25), (0.1, 0.75, 0, 0.15), (0, 0.2, 0.6, 0.2)][rng.integers(3)]
        tries = (0, 22)
    tile_set, laid, outlines = rng.integers(1 << 31), [], list[Array]()
    last: dict[int, Piece] = {}
    for _ in range(rng.integers(*tries) if shares[3] < 1 else rng.integers(5)):
        spot = np.linalg.solve(turn[:2, :2], rng.uniform(-0.45, 0.45, 2) * side)
        spin, kind = rng.uniform(0, 360), int(rng.choice(4, p=shares))
        if any(cv2.pointPolygonTest(o, spot.tolist(), True) > -0.35 for o in outlines):
            continue
        if kind == 2:
            group = _tiles(rng, int(tile_set + rng.integers(2)), spot, spin)
        else:
            if kind not in last or kind == 3 or rng.random() < 0.7:
                made = (
                    looks.d12(rng, held_out)
                    if kind == 0
                    else looks.d6(rng)
                    if kind == 1
                    else looks.clutter(rng)
                )
                last[kind] = finishes.finished(rng, made)
            piece = last[kind]
            value = int(rng.choice(piece.values)) if piece.values else None
            group = [(piece, spot, sprites.resting(piece, value, spin))]
        for piece, at, pose in group:
            flat = (piece.solid.corners @ pose.T)[:, :2] * 0.96 + at
            outline = cv2.convexHull(flat.astype(np.float32))
            if all(cv2.intersectConvexConvex(outline, other)[0] <= 0 for other in outlines):
                laid.append((piece, at, pose))
                outlines.append(outline)
    return laid


def _tiles(
    rng: Generator, tile_set: int, spot: Array, spin: float
) -> list[tuple[Piece, Array, Array]]:
    """One tile, rows side by side, or a train with some tiles across it."""
    tiles, style, down = [], rng.integers(3), rng.random() < 0.2
    ahead = np.array([math.cos(math.radians(spin)), math.sin(math.radians(spin))])
    right, gap = ahead[::-1] * (1, -1), rng.choice([0.005, 0.03, 0.1])
    for _ in range(1 if style == 0 else rng.integers(2, 6)):
        across = style == 1 or rng.random() < 0.25
        aside = rng.normal(0, rng.choice([0.02, 0.2], p=[0.8, 0.2]))
        if style == 2 and across:  # A double lies astride the train, and a corner to one side.
            aside += rng.choice([0, 0.35, -0.35])
        for _ in range(2 if style == 1 and tile_set % 3 == 0 else 1):
            a, b = rng.integers(7, size=2) * (rng.random() > 0.03)
            face_down = down != (rng.random() < 0.05)
            tile = looks.domino(np.random.default_rng(tile_set), None if face_down else (a, b))
            tile = finishes.finished(np.random.default_rng([tile_set, 1]), tile)
            length, width = np.ptp(tile.solid.corners[:, :2], axis=0)
            extent = width if across else length
            turned = spin + 90 * across + 180 * rng.integers(2) + rng.normal(0, 1)
            at = spot + ahead * extent / 2 + right * aside
            tiles.append((tile, at, sprites.resting(tile, spin=turned)))
            aside += length + rng.exponential(gap)
        spot = spot + ahead * (extent + rng.exponential(gap))
    return tiles


def _shadows(rng: Generator, placed: list[Placed], lamp: Array, depth: float) -> Array:
    shade = np.ones((SIDE, SIDE), np.float32)
    for one in placed:
        cv2.fillConvexPoly(shade, one.shadow(lamp), 1 - depth * (1 - one.piece.material.clear / 2))
    blur = (int(rng.integers(1, 12)) * 2 + 1,) * 2
    return cv2.blur(cv2.blur(shade, blur), blur)


def _is_faint(placed: Placed, picture: Array, bare: Array) -> bool:
    """A back that is lost in its ground counts as hidden, or networks learn to imagine them."""
    if placed.piece.kind != "domino" or placed.piece.values:
        return False
    middle = placed.centre[:2].clip(0, SIDE - 1).tolist()
    back, ground = (cv2.mean(cv2.getRectSubPix(p, (21, 21), middle)) for p in (picture, bare))
    return bool(np.abs(np.minimum(back, 1) - ground).max() < 0.1)


def _truth(placed: Placed, covered: Array, shrink: float) -> Truth:
    piece, grid = placed.piece, np.mgrid[-2:3, -2:3].reshape(2, -1).T / 2

    def hidden(points: Array) -> float:
        at = np.rint(points).astype(int)
        inside = at.clip(0, SIDE - 1)
        return float(np.mean((at != inside).any(axis=1) | covered[inside[:, 1], inside[:, 0]]))

    def shrunk(points: Array) -> Array:
        return (points + 0.5) * shrink - 0.5

    whole = hidden(placed.centre[:2] + grid * 0.33 * placed.scale)
    truth = Truth(piece.kind, shrunk(placed.centre[:2]), placed.scale * shrink, whole)
    if piece.kind == "domino":
        half = piece.solid.corners.max(axis=0)
        corners = shrunk(placed.project(np.c_[UNIT_SQUARE, [-1] * 4] * half))
        whole = hidden(placed.project(np.c_[grid * 0.8, [-1] * len(grid)] * half))
        size = math.sqrt(cv2.contourArea(corners.astype(np.float32)))
        return Truth("domino", corners.mean(axis=0), size, whole, (), corners, piece.values)
    if piece.kind == "other":
        return truth
    faces = []
    for value, face in zip(piece.values, piece.solid.faces, strict=True):
        up = placed.pose @ face[:3]
        normal = placed.camera @ up
        if normal[2] < -0.4:
            xy = placed.project(face[:3] * face[3])
            size = placed.scale / (1 + placed.nearness * normal[2] * face[3])
            part = hidden(xy + grid * size * (0.13 if piece.kind == "d12" else 0.22))
            faces.append(Face(value, up[2] < -0.99, shrunk(xy), normal[:2], size * shrink, part))
    return replace(truth, faces=tuple(faces))

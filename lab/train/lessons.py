"""What each network is shown of a scene, and the answers that it should give."""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import filterfalse, islice
from typing import Any

import cv2
import numpy as np
from numpy.random import Generator

from lab.render.scenes import Rare, Scene, Truth, scene
from vision import crops
from vision.crops import DIE_CELLS, Array
from vision.networks import WEIGHTS, Network
from vision.search import Place, search

Lessons = Iterator[tuple[Any, ...]]

WINDOW = 128
WINDOW_CELLS = crops.cells(
    WINDOW // crops.SEARCH_CELL, WINDOW // crops.SEARCH_CELL, crops.SEARCH_CELL
)
KINDS = ("d12", "d6", "domino")
SIDES = {"d12": 12, "d6": 6}
SCENES_A_SHARD = 16
MOST_DECOYS = 6
RARE: dict[int, Rare] = {0: "ornate", 1: "unsteady"}  # Of every seven scenes.


def shard(number: int) -> dict[str, list[Array]]:
    """For each network, the columns of the lessons that are cut from some new scenes."""
    rng = np.random.default_rng(number)
    rows: dict[str, list[tuple[Any, ...]]] = defaultdict(list)
    for seed in range(number * SCENES_A_SHARD, (number + 1) * SCENES_A_SHARD):
        made = scene(seed, hard=seed % 2 == 1, rare=RARE.get(seed % 7))
        picture = np.asarray(cv2.imdecode(made.jpeg, cv2.IMREAD_COLOR))
        for _ in range(3):  # Rendering a scene costs more than cutting it up.
            decoys = _decoys(rng, made, picture) if seed % 2 else []
            rows["finder"].append(finding(rng, made, picture))
            rows["poser"] += posing(rng, made, picture, decoys)
            rows["squarer"] += squaring(rng, made, picture, decoys)
            rows["reader"] += reading(rng, made, picture)
    return {name: [np.array(column) for column in zip(*rows[name], strict=True)] for name in rows}


@cache
def _shipped(name: str) -> Network:
    return Network(WEIGHTS / f"{name}.onnx")


def _decoys(rng: Generator, scene: Scene, picture: Array) -> list[Place]:
    """Where the finder that is to be replaced sees a piece, and none lies."""
    size = max(crops.SEARCH_SIZE, scene.size * 2 ** rng.uniform(-1.2, 1.7))

    def true(place: Place) -> bool:
        kinds = SIDES if place.corners is None else ["domino"]
        return any(t.kind in kinds and _alike(t, place.xy, place.size) for t in scene.truths)

    places = search(_shipped("finder"), picture, [size])
    return list(islice(filterfalse(true, places), MOST_DECOYS))


def finding(rng: Generator, scene: Scene, picture: Array) -> tuple[Any, ...]:
    octaves = rng.uniform(-0.55, 0.55) if rng.random() < 0.78 else rng.uniform(-2, 2.4)
    side = round(len(picture) * crops.SEARCH_SIZE * 2**octaves / scene.size)
    zoom = side / len(picture)
    corner = rng.integers(min(0, side - WINDOW), max(0, side - WINDOW) + 1, 2)
    small = cv2.resize(picture, (side, side), interpolation=cv2.INTER_AREA)
    shift = np.c_[np.eye(2), -corner]
    # Pieces that are far too small have no answers, so they may be mirrored to fill the window.
    border = cv2.BORDER_REFLECT if octaves < -1.4 else cv2.BORDER_REPLICATE
    window = cv2.warpAffine(small, shift, (WINDOW, WINDOW), borderMode=border)

    heat = np.zeros((len(WINDOW_CELLS), 3), np.float32)
    heed = np.ones(len(WINDOW_CELLS), np.float32)
    shape = np.zeros((len(WINDOW_CELLS), 7), np.float32)
    for truth in scene.truths:
        scale = math.log(truth.size * zoom / crops.SEARCH_SIZE)
        if truth.kind == "other" or abs(scale) > 0.8:
            continue
        xy = (truth.xy + 0.5) * zoom - 0.5 - corner
        axes, outline = _outline(truth)
        away = np.linalg.norm((WINDOW_CELLS - xy) @ np.linalg.inv(axes * zoom), axis=1)
        if abs(scale) > 0.58 or truth.hidden > 0.45 or xy.min() < 2 or xy.max() > WINDOW - 6:
            heed[away < 0.9] = 0
            continue
        own = away <= max(0.62, away.min())
        heed[(away < 0.8) & ~own] = 0
        heat[own, KINDS.index(truth.kind)] = 1
        shape[own, :2] = (xy - WINDOW_CELLS[own]) / crops.SEARCH_CELL
        shape[own, 2:] = (2 * scale, *outline)
    return window, heat, heed, shape


def _outline(truth: Truth) -> tuple[Array, tuple[float, ...]]:
    """A piece's half axes; for a domino also its doubled angle, its skew and its squatness."""
    if truth.corners is None:
        return np.eye(2) * truth.size / 2, (0, 0, 0, 0)
    axes = crops.SQUARE.T @ truth.corners / 4
    along, across = axes @ (1, 1j)
    turn, ratio = (along / abs(along)) ** 2, across / along
    return axes, (turn.real, turn.imag, 2 * ratio.real, math.log(2 * ratio.imag))


def posing(rng: Generator, scene: Scene, picture: Array, decoys: list[Place]) -> Lessons:
    for truth in scene.truths:
        much = 1 if rng.random() < 0.75 else 1.7
        xy = truth.xy + much * rng.normal(0, 0.05, 2) * truth.size
        size = truth.size * math.exp(much * rng.normal(0, 0.09))
        if truth.kind in SIDES and truth.hidden < 0.55:
            if truth.kind == "d12" or rng.random() < 0.8:
                yield _posed(picture, truth, xy, size)
        elif truth.kind == "other" and truth.hidden < 0.4:
            yield _posed(picture, None, xy, size)
        elif truth.corners is not None and rng.random() < 0.06:
            yield _posed(picture, None, crops.ends(truth.corners)[rng.integers(2)][0], size * 0.85)
    places = [(place.xy, place.size) for place in decoys if place.corners is None]
    for xy, size in [_anywhere(rng, scene, picture), *places]:
        if not any(t.kind in SIDES and _alike(t, xy, size) for t in scene.truths):
            yield _posed(picture, None, xy, size)


def _anywhere(rng: Generator, scene: Scene, picture: Array) -> tuple[Array, float]:
    """A place and a size at random; often a part of a piece."""
    if scene.truths and rng.random() < 0.4:
        truth = scene.truths[rng.integers(len(scene.truths))]
        return truth.xy + rng.normal(0, 0.2, 2) * truth.size, truth.size * rng.uniform(0.25, 0.55)
    return rng.uniform(0, len(picture), 2), rng.uniform(20, 110)


def _alike(truth: Truth, xy: Array, size: float) -> bool:
    return math.dist(truth.xy, xy) < 0.4 * size and 0.6 < size / truth.size < 1.7


def _posed(picture: Array, truth: Truth | None, xy: Array, size: float) -> tuple[Any, ...]:
    top, heat = np.zeros((2, len(DIE_CELLS)), np.float32)
    shape = np.zeros((len(DIE_CELLS), 5), np.float32)
    hidden = False
    for face in truth.faces if truth else ():
        at = (face.xy - xy) * crops.DIE_SIZE / size + (crops.DIE_SIDE - 1) / 2
        offsets = (at - DIE_CELLS) / crops.DIE_CELL
        bump = np.exp(-(offsets**2).sum(axis=1) / 0.8) * (face.hidden < 0.6)
        own = bump > np.maximum(heat, 0.03)
        heat[own], shape[own, :2] = bump[own], offsets[own]
        shape[own, 2:] = (*face.normal, math.log(face.size / size))
        if face.top:
            top[own], hidden = bump[own] / bump[own].sum(), face.hidden > 0.1
    kind = KINDS.index(truth.kind) + 1 if truth else 0
    hidden = hidden or (truth is not None and truth.hidden > 0.3)
    return crops.die(picture, xy, size), kind, np.float32(hidden), top, heat, shape


def squaring(rng: Generator, scene: Scene, picture: Array, decoys: list[Place]) -> Lessons:
    tiles = [truth for truth in scene.truths if truth.corners is not None]
    for truth in scene.truths:
        if truth.corners is not None and truth.hidden < 0.5:
            corners = np.roll(truth.corners, 2 * rng.integers(2), axis=0)
            guess = _shaken(rng, corners, rng.choice([0.3, 0.3, 1, 1, 1.4]))
            shifts = crops.carried(corners, guess, crops.TILE_CORNERS) - crops.TILE_CORNERS
            kind, hidden = 1 if truth.halves else 2, np.float32(truth.hidden > 0.06)
            yield (
                crops.tile(picture, guess),
                kind,
                hidden,
                shifts.astype(np.float32).ravel() / 4,
                np.float32(1),
            )
            if rng.random() < 0.25:  # Astride two tiles, or across one.
                wrong = crops.SQUARE + rng.choice([(1, 0), (-1, 0), (0, 1), (0, -1)])
                if rng.random() < 0.4:
                    wrong = crops.SQUARE[:, ::-1] * (-0.5, 2) + rng.choice([-1, 1], 2) * (0.5, 1)
                yield from _no_tile(
                    rng, picture, tiles, crops.carried(wrong, crops.SQUARE, corners)
                )
        elif truth.kind == "d6" and rng.random() < 0.2:  # With its shadow or its neighbour.
            box = _box(rng, truth.xy, truth.size * 1.1)
            yield from _no_tile(rng, picture, tiles, box + (box[1] - box[0]) / 4)
        elif truth.corners is None and rng.random() < (0.6 if truth.kind == "other" else 0.06):
            yield from _no_tile(rng, picture, tiles, _box(rng, truth.xy, truth.size))
    if rng.random() < 0.7:
        yield from _no_tile(rng, picture, tiles, _box(rng, *_anywhere(rng, scene, picture)))
    for corners in (place.corners for place in decoys if place.corners is not None):
        if rng.random() < 0.5:  # Drawn to the nearest thing like a tile, as in reading.
            out = _shipped("squarer")(crops.tile(picture, corners))[0][0]
            corners = crops.squared(corners, out[4:])
        yield from _no_tile(rng, picture, tiles, corners, 0.15)


def _box(rng: Generator, xy: Array, size: float) -> Array:
    points = crops.SQUARE @ (0.71, 0.355j) * size * np.exp(1j * rng.uniform(0, math.tau))
    return np.asarray(np.c_[points.real, points.imag] + xy)


def _shaken(rng: Generator, corners: Array, much: float) -> Array:
    """A domino's corners as the finder might guess them."""
    warp = np.eye(2) + much * rng.normal(0, 1, (2, 2)) * ((0.07, 0.16), (0.06, 0.09))
    moved = crops.SQUARE @ warp + much * rng.normal(0, (0.07, 0.13))
    return crops.carried(moved + rng.normal(0, (0.012, 0.025), (4, 2)), crops.SQUARE, corners)


def _no_tile(
    rng: Generator, picture: Array, tiles: list[Truth], corners: Array, shake: float = 0.5
) -> Lessons:
    size = math.sqrt(cv2.contourArea(corners.astype(np.float32)))
    if not any(_alike(t, corners.mean(axis=0), size * 0.7) for t in tiles):
        crop, zero = crops.tile(picture, _shaken(rng, corners, shake)), np.float32(0)
        yield crop, 0, zero, np.zeros(8, np.float32), zero


def reading(rng: Generator, scene: Scene, picture: Array) -> Lessons:
    for truth in scene.truths:
        for face in truth.faces:
            share = (1 if face.top else 0.25) * (1 if truth.kind == "d12" else 0.6)
            if face.normal @ face.normal < 0.66 and rng.random() < share:
                radius = crops.FACE_RADIUS[SIDES[truth.kind]] * face.size
                value = face.value + crops.NO_PIPS * (truth.kind == "d6")
                if truth.kind == "d12" and face.value > 12:  # One of the other signs.
                    value += crops.FACE_CLASSES - 13
                axes = crops.face_axes(face.normal, radius)
                if face.hidden == 0 or face.hidden > 0.25:
                    yield _unwrapped(rng, picture, face.xy, axes), 0 if face.hidden else value
        if truth.corners is not None and truth.halves and truth.hidden == 0:
            for (xy, axes), pips in zip(crops.ends(truth.corners), truth.halves, strict=True):
                if rng.random() < 0.4:
                    yield _unwrapped(rng, picture, xy, axes), crops.NO_PIPS + pips
        if truth.kind == "d12" and rng.random() < 0.05:  # An edge or a corner, between faces.
            xy = truth.xy + rng.normal(0, 0.2, 2) * truth.size
            if min(math.dist(xy, face.xy) for face in truth.faces) > 0.17 * truth.size:
                yield _unwrapped(rng, picture, xy, np.eye(2) * truth.size / 3), 0


def _unwrapped(rng: Generator, picture: Array, xy: Array, axes: Array) -> Array:
    angle = rng.uniform(0, math.tau)
    turn = np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]])
    warp = (np.eye(2) + rng.normal(0, 0.045, (2, 2))) * math.exp(rng.normal(0, 0.07))
    crop = crops.face(picture, xy + axes @ rng.normal(0, 0.06, 2), axes @ warp @ turn)
    return 255 - crop if rng.random() < 0.1 else crop

"""Grounds that look like pieces and are not: print, holes, knitting, planks, trays, photographs."""

from functools import cache
from importlib import resources

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont

from lab.render import marks, surfaces
from lab.render.looks import any_colour, ivory
from lab.render.solids import Array
from lab.render.surfaces import clouds

# Those of scikit-image's samples that are in the public domain or under CC0.
PHOTOGRAPHS = (
    *("astronaut.png", "brick.png", "camera.png", "chelsea.png", "coffee.png", "coins.png"),
    *("grass.png", "gravel.png", "ihc.png", "rocket.jpg", "text.png"),
)
LETTERS = list("aaeeiioouudgbpstnrlmhABDEOHIPRS0123456689.,:=+     ")


def backdrop(rng: Generator, side: int) -> Array:
    ground = _pattern(rng, side)
    for _ in range(rng.choice([0, 1, 2, 5], p=[0.45, 0.25, 0.2, 0.1])):
        _lay_on(rng, ground)
    if rng.random() < 0.4:
        _soil(rng, ground)
    return ground


def _pattern(rng: Generator, side: int) -> Array:
    """Seen from any side, and a little askew."""
    makers = (
        *(_photograph, _photograph, _form, _print, _holes, _knit, _planks, _plain),
        *(_pile, _pile, _dusty, _dusty, _heap, _checks),
    )
    flat = makers[rng.integers(len(makers))](rng, side)
    turn = cv2.getRotationMatrix2D((side / 2, side / 2), _angle(rng), rng.uniform(1, 1.5))
    warp = np.r_[turn, [[*rng.normal(0, 0.12 / side, 2), 1]]]
    return cv2.warpPerspective(flat, warp, (side, side), borderMode=cv2.BORDER_REFLECT)


def _angle(rng: Generator) -> float:
    return rng.uniform(0, 360) if rng.random() < 0.6 else 90 * rng.integers(4) + rng.normal(0, 3)


def _between(rng: Generator, least: float, most: float) -> int:
    return round(float(least * (most / least) ** rng.random()))


def _paint(rng: Generator) -> list[float]:
    choices = [ivory(rng), np.full(3, rng.uniform(0, 0.2)), any_colour(rng)]
    return list((255 * choices[rng.integers(3)]).tolist())


def _plain(rng: Generator, side: int) -> Array:
    if rng.random() < 0.5:
        return surfaces.surface(rng, side, side)
    return np.full((side, side, 3), _paint(rng), np.uint8)


@cache
def _sample(name: str) -> Array:
    file = resources.files("skimage") / "data" / name
    return np.asarray(cv2.imdecode(np.frombuffer(file.read_bytes(), np.uint8), cv2.IMREAD_COLOR))


def _photograph(rng: Generator, side: int) -> Array:
    whole = _sample(PHOTOGRAPHS[rng.integers(len(PHOTOGRAPHS))])
    span = _between(rng, 90, min(whole.shape[:2]))
    top, left = rng.integers(np.array(whole.shape[:2]) - span + 1)
    part = cv2.resize(whole[top : top + span, left : left + span], (side, side))
    part = 255 - part if rng.random() < 0.25 else part
    return cv2.transform(part, np.diag(rng.uniform(0.6, 1.3, 3)))


def _form(rng: Generator, side: int) -> Array:
    """A printed table, with some rows and cells shaded."""
    sheet = np.full((side, side, 3), 255 * ivory(rng) * rng.uniform(0.7, 1), np.uint8)
    height, ink = _between(rng, 18, 150), (any_colour(rng) * rng.uniform(20, 220)).tolist()
    edges = np.cumsum([0, *rng.uniform(1, 3.5, 20) * height]).astype(int)
    shades = rng.uniform(0.45, 0.95), rng.uniform(0.8, 1)
    for row, top in enumerate(range(0, side, height)):
        for left, right in zip(edges[edges < side], edges[1:], strict=False):
            cell = sheet[top : top + height, left:right]
            cell[:] = cell * (shades[row % 2] if rng.random() < 0.85 else rng.uniform(0.2, 1))
            cv2.rectangle(sheet, (left, top), (right, top + height), ink, 1 + height // 60)
    if rng.random() < 0.5:  # The bands that a printer leaves.
        bands = clouds(rng, side, side, _between(rng, 2, 12), _between(rng, 2, 30))
        sheet[:] = cv2.multiply(sheet, cv2.merge([1 + 0.05 * bands] * 3), dtype=cv2.CV_8U)
    return _written(rng, sheet, round(height * rng.uniform(0.3, 0.7)), height, ink)


def _print(rng: Generator, side: int) -> Array:
    size = _between(rng, 12, 130)
    return _written(rng, _plain(rng, side), size, round(size * rng.uniform(1, 2.5)), _paint(rng))


def _written(rng: Generator, sheet: Array, size: int, pitch: int, ink: list[float]) -> Array:
    families = marks.fonts(held_out=False)
    family = families[rng.integers(len(families))]
    font = ImageFont.truetype(family[rng.integers(len(family))], max(7, size))
    page = Image.fromarray(sheet)
    for top in range(0, len(sheet), pitch):
        text = "".join(rng.choice(LETTERS, rng.integers(2 + 2 * len(sheet) // max(12, size))))
        place = (rng.uniform(-0.1, 0.5) * len(sheet), top)
        ImageDraw.Draw(page).text(place, text, tuple(map(int, ink)), font)
    return np.array(page)


def _holes(rng: Generator, side: int) -> Array:
    """A grille, a pegboard or a spotted cloth."""
    sheet, pitch, ink = _plain(rng, side), _between(rng, 8, 45), _paint(rng)
    radius, stagger = round(pitch * rng.uniform(0.15, 0.42)), rng.integers(2) * pitch // 2
    for row, y in enumerate(range(0, side, pitch)):
        for x in range(row % 2 * stagger, side, pitch):
            cv2.circle(sheet, (x, y), radius, ink, -1, cv2.LINE_AA)
    return sheet


def _knit(rng: Generator, side: int) -> Array:
    """Rows of stitches in light and dark yarn, or a heap of crumbs."""
    across = _between(rng, 6, 30)
    down = max(5, round(across * rng.uniform(0.6, 1.8)))
    sheet = np.full((side, side, 3), any_colour(rng) * rng.uniform(10, 110), np.uint8)
    yarns = np.array([_paint(rng), 255 * ivory(rng), sheet[0, 0] * 1.6])
    grid = np.mgrid[0:side:across, 0:side:down].reshape(2, -1).T
    places = grid + rng.normal(0, rng.choice([0.06, 0.15, 0.5]) * across, grid.shape)
    colours = yarns[rng.choice(3, len(grid), p=rng.dirichlet([2, 2, 2]))]
    colours *= rng.uniform(0.55, 1, (len(grid), 1))
    axes = np.array([across, down]) * rng.uniform(0.25, 0.55, 2) * rng.uniform(0.7, 1.2, grid.shape)
    rows = (places.astype(int), axes.round().astype(int), rng.normal(0, 15, len(grid)), colours)
    for place, size, turn, colour in zip(*(row.tolist() for row in rows), strict=True):
        cv2.ellipse(sheet, place, size, turn, 0, 360, colour, -1)
    return cv2.GaussianBlur(sheet, (0, 0), 0.5 + across * rng.uniform(0, 0.12))


def _pile(rng: Generator, side: int) -> Array:
    """Carpet, leather or stone, with a low lamp on its bumps and cracks."""
    grain = _between(rng, 3, 30)
    bumps = clouds(rng, side, side, grain, rng.choice([1, 1.5, 2.5, 12]))
    bumps += rng.uniform(0, 0.6) * clouds(rng, side, side, max(1.5, grain / 3))
    if rng.random() < 0.6:
        bumps = np.minimum(np.abs(bumps) * 2, rng.uniform(0.4, 3))
    slope = bumps - np.roll(bumps, 1 + grain // 8, axis=0)
    shade = 1 + rng.uniform(0, 0.3) * (bumps - bumps.mean()) + rng.uniform(0, 0.35) * slope
    return cv2.multiply(_plain(rng, side), cv2.merge([shade] * 3), dtype=cv2.CV_8U)


def _dusty(rng: Generator, side: int) -> Array:
    """Specks, screw heads and glints, which are no pips, on a dark tray or on any table."""
    sheet = _plain(rng, side)
    if rng.random() < 0.4:
        sheet = cv2.convertScaleAbs(sheet, alpha=rng.uniform(0, 0.2))
    largest, ink = _between(rng, 2, 12), _paint(rng)
    for _ in range(_between(rng, 3, 120)):
        radius = _between(rng, 1, largest)
        axes = radius, max(1, round(radius * rng.uniform(0.6, 1)))
        colour = ink if rng.random() < 0.6 else _paint(rng)
        at = rng.integers(side, size=2).tolist()
        cv2.ellipse(sheet, at, axes, _angle(rng), 0, 360, colour, -1, cv2.LINE_AA)
    return sheet


def _heap(rng: Generator, side: int) -> Array:
    """Scraps of photographs and of colour, of every size, each on the last."""
    sheet, source = _plain(rng, side), _photograph(rng, side)
    for _ in range(_between(rng, 8, 70)):
        span = _between(rng, 12, 150)
        mask = np.zeros((span, span), np.uint8)
        points = rng.integers(span, size=(_between(rng, 3, 30), 2), dtype=np.int32)
        cv2.fillConvexPoly(mask, cv2.convexHull(points), 1)
        (x, y), (u, v), share = *rng.integers(side - span, size=(2, 2)), rng.random()
        scrap = source[v : v + span, u : u + span] * share + np.multiply(_paint(rng), 1 - share)
        np.copyto(sheet[y : y + span, x : x + span], scrap, "unsafe", mask[..., None] > 0)
    return sheet


def _checks(rng: Generator, side: int) -> Array:
    """A patchwork or a mosaic, whose patches are flat and so are no dice and no tiles."""
    sheet, width = _plain(rng, side), _between(rng, 14, 80)
    length, gap = round(width * rng.choice([1, 1, 1.4, 3])), int(rng.integers(6))
    paints, share = [_paint(rng) for _ in range(rng.integers(1, 4))], rng.uniform(0.3, 1)
    patches = sheet.copy()
    for y in range(0, side, width + gap):
        for x in range(0, side, length + gap):
            patches[y : y + width, x : x + length] = paints[rng.integers(len(paints))]
    return cv2.addWeighted(patches, share, sheet, 1 - share, 0)


def _planks(rng: Generator, side: int) -> Array:
    """Boards or floor tiles, with something else showing in the gaps."""
    boards, beneath = surfaces.surface(rng, side, side), _photograph(rng, side)
    width, gap = _between(rng, 25, 160), _between(rng, 2, 26)
    length = round(width * rng.choice([1, 2, 3, 30]))
    sheet = cv2.convertScaleAbs(beneath, alpha=rng.uniform(0.1, 1))
    for top in range(0, side, width + gap):
        for left in range(-int(rng.integers(length)), side, length + gap):
            board = np.s_[top : top + width, max(0, left) : max(0, left + length)]
            sheet[board] = boards[board] * rng.uniform(0.7, 1)
    return sheet


def _lay_on(rng: Generator, ground: Array) -> None:
    """A sheet, a mat or a tray, with square corners and no thickness."""
    side = len(ground)
    box = (
        rng.uniform(0, side, 2).tolist(),
        (_between(rng, 14, 300), _between(rng, 60, 400)),
        _angle(rng),
    )
    corners = cv2.boxPoints(box) + rng.normal(0, 0.06 * min(box[1]), (4, 2))
    mask = cv2.fillConvexPoly(np.zeros((side, side), np.uint8), corners.astype(np.int32), 1)
    cv2.copyTo(_plain(rng, side) if rng.random() < 0.7 else _pattern(rng, side), mask, ground)
    if rng.random() < 0.4:
        rim = _between(rng, 1, 20)
        cv2.polylines(ground, [corners.astype(np.int32)], True, _paint(rng), rim, cv2.LINE_AA)


def _soil(rng: Generator, ground: Array) -> None:
    """Knots, stains, crumbs and scratches."""
    side, grain = len(ground), _between(rng, 4, 45)
    mist = clouds(rng, side, side, grain) + 0.4 * clouds(rng, side, side, max(2, grain / 4))
    stains = np.clip((mist - rng.uniform(1.3, 2.6)) * rng.uniform(1, 6), 0, 1)
    for _ in range(rng.integers(5)):
        scratch = np.cumsum(rng.normal(0, 14, (8, 2)), axis=0) + rng.uniform(0, side, 2)
        cv2.polylines(stains, [scratch.astype(np.int32)], False, rng.random(), _between(rng, 1, 4))
    dirt = np.full_like(ground, _paint(rng))
    ground[:] = cv2.blendLinear(dirt, ground, stains, 1 - stains)

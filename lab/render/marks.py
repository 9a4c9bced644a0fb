"""What is cut into a face: numerals, pips, and a domino's bar."""

from functools import cache
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from lab.render.solids import Array

FONTS = Path("/usr/share/fonts")
TRAINING_FAMILIES = (
    *("B612", "Beteckna", "C059", "Cantarell", "Carlito", "Comfortaa", "ComicNeue", "Dosis"),
    *("FreeSans", "FreeSerif", "Gillius", "Jura", "Lato", "LeagueSpartan", "Liberation"),
    *("LinBiolinum_R", "LinLibertine_R", "Nimbus", "OpenSans", "P052", "Play", "Quicksand"),
    *("Roboto", "routed-gothic", "Universalis", "URWBookman", "URWGothic"),
)
HELD_OUT_FAMILIES = ("Cabin", "Caladea", "DejaVuSans", "DejaVuSerif", "Karla-", "Oxygen")
TOO_FINE = ("thin", "hair", "extralight", "math")  # No die is engraved in these.
# Some dice are trained on with signs for numerals, so that the reader's features suit any sign.
OTHER_SIGNS = "CDNQUWfmn#%@*+=$£§«"
HELD_OUT_SIGNS = "AFGHKMRTXY&?"
SIDE = 64
HEIGHT = 32  # Of a figure, in a relief of SIDE.

_CORNERS = [(-1, -1), (1, 1), (-1, 1), (1, -1)]
PIPS = [
    *([*_CORNERS[: n // 2 * 2], *[(0, 0)] * (n % 2)] for n in range(6)),
    [*_CORNERS, (-1, 0), (1, 0)],
]


@cache
def fonts(held_out: bool) -> list[list[Path]]:
    """The installed font files, family by family."""
    files = sorted(
        path
        for path in FONTS.rglob("*.[ot]tf")
        if not any(w in path.name.lower() for w in TOO_FINE)
    )
    names = HELD_OUT_FAMILIES if held_out else TRAINING_FAMILIES
    families = [[path for path in files if path.name.startswith(name)] for name in names]
    if not any(families):
        raise FileNotFoundError(f"{FONTS}: no fonts for dice; the Makefile lists the packages")
    return [family for family in families if family]


def numerals(rng: np.random.Generator, values: tuple[int, ...], held_out: bool) -> Array:
    """Reliefs of these numbers in one style. A 6 and a 9 get a dot or a line."""
    families = fonts(held_out)
    family = families[rng.integers(len(families))]
    font = family[rng.integers(len(family))]
    bar_one, sign = rng.random() < 0.35, rng.choice(["dot", "line", "dot below"], p=[0.5, 0.4, 0.1])
    gap, narrow, weight = rng.integers(1, 6), rng.uniform(0.72, 1), int(rng.integers(2, 5))
    reliefs = np.zeros((len(values), SIDE, SIDE), np.uint8)
    for relief, value in zip(reliefs, values, strict=True):
        figures = [_figure(font, "l" if c == "1" and bar_one else c) for c in str(value)]
        row = figures[0]
        if value > 9:
            space = np.zeros((HEIGHT, gap + 2 * bar_one), np.uint8)
            row = np.hstack([row, space, figures[1]])
            row = cv2.resize(row, (min(50, round(row.shape[1] * narrow)), HEIGHT))
        width = row.shape[1]
        x, y = (SIDE - width) // 2, (SIDE - HEIGHT) // 2
        if value in (6, 9):
            x, y = (x - weight // 2, y) if sign == "dot" else (x, y - weight)
            foot = y + HEIGHT
            if sign == "line":
                relief[foot + 3 : foot + 4 + weight, x + 1 : x + width - 1] = 255
            else:
                at = (x + width + 4, foot - 3) if sign == "dot" else (SIDE // 2, foot + 6)
                cv2.circle(relief, at, max(3, weight), 255, -1, cv2.LINE_AA)
        patch = relief[y : y + HEIGHT, x : x + width]
        np.maximum(patch, row, out=patch)
    return cv2.GaussianBlur(reliefs.reshape(-1, SIDE), (5, 5), 1.1).reshape(reliefs.shape)


def signs(rng: np.random.Generator, text: str, held_out: bool = True) -> Array:
    """Reliefs of these signs, one to a face."""
    families = fonts(held_out)
    font = families[rng.integers(len(families))][0]
    reliefs = np.zeros((len(text), SIDE, SIDE), np.uint8)
    for relief, sign in zip(reliefs, text, strict=True):
        figure = _figure(font, sign)
        x, y = (SIDE - figure.shape[1]) // 2, (SIDE - HEIGHT) // 2
        relief[y : y + HEIGHT, x : x + figure.shape[1]] = figure
    return cv2.GaussianBlur(reliefs.reshape(-1, SIDE), (5, 5), 1.1).reshape(reliefs.shape)


@cache
def _figure(font: Path, figure: str) -> Array:
    if figure == "l":  # A one that is a plain bar, as thick as the side of the font's zero.
        stroke = _figure(font, "0")[HEIGHT // 2].sum() / 255 / 2
        return np.full((HEIGHT, max(3, round(stroke))), 255, np.uint8)
    sheet = Image.new("L", (160, 160))
    face = ImageFont.truetype(font, 90)
    ImageDraw.Draw(sheet).text((25, 10), figure, 255, face, stroke_width=1)
    ink = np.asarray(sheet.crop(sheet.getbbox()))
    width = min(36, round(ink.shape[1] * HEIGHT / ink.shape[0]))
    return cv2.resize(ink, (width, HEIGHT), interpolation=cv2.INTER_AREA)


def pips(count: int, spread: tuple[float, float], radius: float, mirrored: bool = False) -> Array:
    """A relief of bowls. Spread and radius are shares of the side; a six's rows lie along y."""
    line = (np.arange(SIDE, dtype=np.float32) + 0.5) / SIDE - 0.5
    nearest = np.ones((SIDE, SIDE), np.float32)
    for x, y in PIPS[count]:
        across = (line - x * spread[0] * (-1 if mirrored else 1)) ** 2
        np.minimum(nearest, across + (line[:, None] - y * spread[1]) ** 2, out=nearest)
    # The ink begins a quarter of the way down, at `radius`.
    return np.asarray(np.clip(1 - 0.75 * nearest / radius**2, 0, 1) * 255, np.uint8)


def domino_face(rng: np.random.Generator, halves: tuple[int, int]) -> Array:
    spread, mirrored = rng.uniform(0.22, 0.29), rng.random() < 0.5
    radius = min(rng.uniform(0.065, 0.125), spread * 0.47)
    across = spread * rng.uniform(0.88, 1.05)
    ends = [pips(count, (across, spread), radius, mirrored).T for count in halves]
    face = cv2.resize(np.hstack(ends), (2 * SIDE, 2 * SIDE))
    margin, thick = rng.integers(2, 18), rng.integers(1, 4)
    face[margin:-margin, SIDE - thick : SIDE + thick] = rng.integers(110, 256)
    return face


def domino_back(rng: np.random.Generator) -> Array:
    """Plain, or embossed with a border, a pattern or an emblem."""
    back = np.zeros((SIDE, SIDE), np.uint8)
    style = rng.integers(8)
    if style < 2:
        cv2.rectangle(back, (3, 6), (SIDE - 4, SIDE - 7), 255, 1)
    if style == 1:
        cv2.polylines(back, [rng.integers(12, SIDE - 12, (14, 2), np.int32)], True, 255, 1)
    if style == 2:
        cv2.ellipse(back, (32, 32), rng.integers(8, 22, 2).tolist(), 0, 0, 360, 255, 2)
    return cv2.GaussianBlur(back, (3, 3), 0)

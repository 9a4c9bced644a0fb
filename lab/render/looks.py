"""Pieces of seeded looks: the dice and dominoes to be read, and things to be left alone."""

import colorsys
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from lab.render import marks, solids
from lab.render.caster import Material, Piece
from lab.render.solids import Array

PLAIN = {
    "blue": (0.78, 0.36, 0.1),
    "purple": (0.62, 0.18, 0.45),
    "red": (0.12, 0.1, 0.75),
    "green": (0.25, 0.55, 0.1),
    "yellow": (0.15, 0.8, 0.92),
    "white": (0.9, 0.92, 0.93),
    "black": (0.09, 0.08, 0.08),
}
LUMA = np.array([0.114, 0.587, 0.299])
BLANK = np.zeros((0, 2, 2), np.uint8)


def any_colour(rng: Generator) -> Array:
    saturation = rng.uniform(0, 0.3) if rng.random() < 0.25 else rng.uniform(0.3, 1)
    return np.array(colorsys.hsv_to_rgb(rng.random(), saturation, rng.uniform(0.15, 1)))


def ivory(rng: Generator) -> Array:
    return np.asarray(rng.uniform(0.8, 1) * (1 - rng.random() ** 2 * np.array([0.3, 0.08, 0])))


def d12(rng: Generator, held_out: bool = False, colour: str | None = None) -> Piece:
    return numbered(rng, 12, held_out, colour)


def lettered(rng: Generator, colour: str) -> Piece:
    """A twelve-sided die that can be read only once it has been taught."""
    return replace(d12(rng, colour=colour), reliefs=marks.signs(rng, marks.HELD_OUT_SIGNS))


def numbered(rng: Generator, sides: int, held_out: bool, colour: str | None = None) -> Piece:
    """A die with numerals. Opposite faces add up to one more than its sides."""
    low = [int(v if rng.random() < 0.5 else sides + 1 - v) for v in rng.permutation(sides // 2) + 1]
    values = (*low, *(sides + 1 - v for v in reversed(low)))
    height = {6: 0.8, 12: 0.53, 20: 0.35}.get(sides, 0.5) * rng.uniform(0.76, 1.22)
    if colour:
        height = max(height, 0.52)
    turn = rng.choice([0, np.pi], p=[0.75, 0.25]) + rng.normal(0, 0.03)
    solid = solids.die(sides).marked(height * rng.uniform(0.82, 1.1), height, turn)
    material = replace(_material(rng, colour), level=0.45 if colour else rng.uniform(0.3, 0.68))
    return Piece(
        "d12" if sides == 12 else "other",
        solid.rounded(rng.uniform(0.93, 1)),
        material,
        marks.numerals(rng, values, held_out),
        values,
    )


def d6(rng: Generator, colour: str | None = None) -> Piece:
    material = _material(rng, colour, ivory(rng) if rng.random() < 0.4 else None)
    kept = rng.choice([rng.uniform(0.78, 0.86), rng.uniform(0.86, 1)])
    spread = rng.uniform(0.2, 0.25 if kept < 0.86 else 0.29)
    radius = min(rng.uniform(0.07, 0.125), spread * 0.5)
    ace, mirrored = radius * rng.choice([1, rng.uniform(1, 2)], p=[0.7, 0.3]), rng.random() < 0.5
    six = (spread * rng.uniform(0.85, 1), spread * rng.uniform(1, 1.12))
    reliefs = [
        marks.pips(n, six if n == 6 else (spread, spread), ace if n == 1 else radius, mirrored)
        for n in range(1, 7)
    ]
    material = replace(material, level=0.25, bevel=rng.uniform(0.02, 0.13))
    material = replace(material, engraving=rng.uniform(0, 1.3))
    solid = solids.die(6).marked(0.77, 0.77).rounded(kept)
    return Piece("d6", solid, material, np.array(reliefs), (1, 2, 3, 4, 5, 6))


def domino(rng: Generator, halves: tuple[int, int] | None) -> Piece:
    """One tile of the set that the generator's state stands for; face down without halves."""
    body = [ivory(rng), np.full(3, rng.uniform(0.04, 0.2)), any_colour(rng)][
        rng.choice(3, p=[0.62, 0.23, 0.15])
    ]
    plain = _ink(rng, body)
    inks = np.tile(plain, (7, 1))
    if rng.random() < 0.5 and np.ptp(body) < 0.3:
        for ink in inks:
            ink[:] = any_colour(rng)
            while np.abs(ink - body).max() < 0.3:
                ink[:] = any_colour(rng)
        if body @ LUMA > 0.6:  # Yellow on white is the faintest that sets are sold with.
            inks[rng.integers(1, 7)] = body * (rng.uniform(0.2, 0.7), rng.uniform(0.85, 0.97), 0.98)
    bar = plain if rng.random() < 0.85 else body * 0.6 + 0.1
    material = Material(
        body,
        body * rng.uniform(0.7, 1),
        np.array([inks[halves[0]], bar, inks[halves[1]]] if halves else [body * 0.85] * 3),
        marble=rng.random() * (rng.random() < 0.25),
        gloss=rng.uniform(0, 0.6),
        polish=rng.uniform(8, 80),
        bevel=rng.uniform(0.015, 0.07),
        wear=rng.uniform(0, 0.35) * (rng.random() < 0.25),
        engraving=rng.uniform(0, 1.4),
        level=0.25,
        pin=rng.uniform(0.03, 0.07) * (rng.random() < 0.4) * bool(halves),
        offset=rng.uniform(0, 99),
    )
    length = rng.uniform(1.38, 1.45)
    solid = solids.slab(length, 1 / length, rng.uniform(0.13, 0.34), rng.uniform(0.02, 0.12))
    relief = marks.domino_face(rng, halves) if halves else marks.domino_back(rng)
    return Piece("domino", solid, material, relief[None], halves or ())


def clutter(rng: Generator) -> Piece:
    """A die of another shape, a counter, a pencil, an eraser, a ball or a block."""
    choice = rng.integers(11)
    if choice < 5:
        return numbered(rng, int(rng.choice([4, 6, 8, 10, 10, 20, 20])), held_out=False)
    material = _material(rng, None, ivory(rng) if rng.random() < 0.25 else None)
    reliefs, width = BLANK, rng.uniform(0.5, 1.2)
    if choice == 5:
        solid = solids.slab(width, width, rng.uniform(0.05, 0.3), width / 2)
    elif choice == 6:
        solid = solids.slab(rng.uniform(2.5, 6), width / 2, width / 2, 0.1)
        material = replace(material, bevel=width / 4)
    elif choice == 7:  # Unless printed on, an eraser of a tile's shape is a tile's back.
        solid = solids.slab(width * rng.choice([1.2, 3, 3.5]), width, 0.35, 0.08)
    elif choice == 8:
        solid = solids.die(20).rounded(0.75)
    elif choice == 10:  # A tile that stands on its edge.
        solid = solids.slab(1.41, rng.uniform(0.15, 0.33), 0.71, 0.04)
    else:
        solid = solids.slab(width * rng.uniform(1, 3), width, rng.uniform(0.05, 0.5), 0.05)
    if choice == 9 or (choice in (5, 6) and rng.random() < 0.5):
        reliefs = marks.numerals(rng, (int(rng.integers(2, 40)),), held_out=False)
    return Piece("other", solid, material, reliefs)


def _ink(rng: Generator, body: Array) -> Array:
    while True:
        gold = np.array([rng.uniform(0.1, 0.5), 0.72, 0.9]) * rng.uniform(0.65, 1.1)
        options = [ivory(rng), np.full(3, rng.uniform(0, 0.2)), gold, any_colour(rng)]
        ink: Array = options[rng.choice(4, p=[0.38, 0.35, 0.17, 0.1])]
        if abs((ink - body) @ LUMA) > 0.24:
            return ink


def _material(rng: Generator, colour: str | None, body: Array | None = None) -> Material:
    if colour:
        body = np.array(PLAIN[colour]) * rng.uniform(0.92, 1.05, 3)
        return Material(body, body, np.full((3, 3), 0.95 if body @ LUMA < 0.55 else 0.05))
    fancy = body is None
    body = any_colour(rng) if body is None else body
    veins = [body * 0.35, body * 0.55 + 0.42, (body + 2 * any_colour(rng)) / 3]
    return Material(
        body,
        veins[rng.integers(3)],
        np.tile(_ink(rng, body), (3, 1)),
        marble=rng.uniform(0.3, 1) * (fancy and rng.random() < 0.45),
        grain=rng.uniform(2, 9) if rng.random() < 0.8 else rng.uniform(9, 25),
        glitter=rng.uniform(0.02, 0.3) * (fancy and rng.random() < 0.2),
        clear=rng.uniform(0.4, 1) * (fancy and rng.random() < 0.33),
        gloss=rng.uniform(0, 0.9),
        polish=rng.uniform(6, 90),
        bevel=rng.uniform(0.01, 0.06),
        wear=rng.uniform(0, 0.45) * (rng.random() < 0.35),
        engraving=rng.uniform(0, 0.8),
        offset=rng.uniform(0, 99),
    )

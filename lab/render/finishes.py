"""What sets one maker's pieces apart: odd plastics, inks, numerals, pips, bars and backs."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from lab.render import marks, solids
from lab.render.caster import Material, Piece
from lab.render.looks import LUMA, any_colour, ivory
from lab.render.marks import HEIGHT, SIDE
from lab.render.solids import Array


def finished(rng: Generator, piece: Piece) -> Piece:
    """The tiles of one set must be given generators in one state."""
    if piece.kind == "domino":
        return _tile(rng, piece)
    piece = replace(piece, material=_plastic(rng, piece.material))
    if piece.kind == "d6":
        return _pipped(rng, piece)
    return _numbered(rng, piece) if piece.kind == "d12" else piece


def ornate(rng: Generator, die: Piece) -> Piece:
    """Each numeral is made smaller, and set in a ring or a frame, perhaps with flourishes."""
    side = die.reliefs.shape[1]
    frame, middle = np.zeros((4 * side, 4 * side), np.uint8), 2 * side * (1 + 1j)
    corners, radius = int(rng.choice([5, 5, 10, 40, 40])), rng.uniform(1.5, 1.9) * side
    turns = np.exp(2j * np.pi * (np.arange(corners) / corners - 0.25))
    ring = middle + radius * turns * (1 - 0.18 * (corners == 10) * (np.arange(corners) % 2))
    thick = int(rng.integers(7, 16))
    cv2.polylines(frame, [np.c_[ring.real, ring.imag].astype(np.int32)], True, 255, thick)
    for place in ring[:: max(1, corners // 5)] if rng.random() < 0.5 else ():
        cv2.circle(frame, (int(place.real), int(place.imag)), 22, 255, thick // 2)
    edge = cv2.resize(frame, (side, side), interpolation=cv2.INTER_AREA)
    smaller = cv2.getRotationMatrix2D((side / 2, side / 2), 0, rng.uniform(0.65, 0.9))
    reliefs = [np.maximum(cv2.warpAffine(one, smaller, (side, side)), edge) for one in die.reliefs]
    return replace(die, reliefs=np.array(reliefs))


def _plastic(rng: Generator, material: Material) -> Material:
    body, choice = material.body, rng.random()
    gold = np.array([rng.uniform(0.15, 0.55), 0.72, 0.9]) * rng.uniform(0.6, 1.1)
    if choice < 0.16:  # Gold on pearly swirls, or on a deep colour.
        body = any_colour(rng) * rng.uniform(0.4, 0.9)
        material = replace(
            material, body=body, vein=(body + any_colour(rng)) * 0.6, inks=np.tile(gold, (3, 1))
        )
        material = replace(
            material, marble=rng.random() * (choice < 0.11), grain=rng.uniform(3, 12)
        )
    elif choice < 0.2:  # Two plastics poured together.
        vein = any_colour(rng)
        vein *= min(1 / vein.max(), (body @ LUMA + 0.1) / (vein @ LUMA))
        material = replace(material, vein=vein, marble=1, grain=rng.uniform(1, 3))
    elif choice < 0.26:  # Speckled like granite.
        vein = body * 0.25 if rng.random() < 0.6 else any_colour(rng)
        flake, glitter = rng.uniform(18, 45), rng.uniform(0.02, 0.3)
        material = replace(material, vein=vein, flake=flake, glitter=glitter)
    elif choice < 0.3:  # Enamel in a metal frame.
        material = replace(material, rim=1, bevel=rng.uniform(0.02, 0.05), clear=0)
    elif choice < 0.34:
        material = _wood(rng, material)
    elif choice < 0.42:  # Ink that stands out by its colour more than by its lightness.
        body, ink = ivory(rng) if rng.random() < 0.5 else any_colour(rng), gold
        while np.abs(ink - body).max() < 0.35 or abs((ink - body) @ LUMA) < 0.1:
            ink = any_colour(rng)
        material = replace(material, body=body, marble=0, inks=np.tile(ink, (3, 1)))
    elif choice < 0.47:
        body = np.full(3, rng.uniform(0.05, 0.45))
        material = replace(material, body=body, marble=0, inks=np.tile(ivory(rng), (3, 1)))
    return _glossed(rng, material)


def _wood(rng: Generator, material: Material) -> Material:
    green = rng.uniform(0.7, 0.9)
    body = np.array([green * rng.uniform(0.55, 0.85), green, 1]) * rng.uniform(0.6, 0.95)
    inks = material.inks if (material.inks @ LUMA).max() < 0.35 else np.tile(body * 0.2, (3, 1))
    material = replace(material, body=body, vein=body * rng.uniform(0.6, 0.9), inks=inks)
    return replace(material, marble=1, grain=rng.uniform(10, 30), streak=0.08, clear=0, glitter=0)


def _glossed(rng: Generator, material: Material) -> Material:
    if rng.random() < 0.18:  # Deep marks with a glint in each.
        material = replace(material, engraving=rng.uniform(1, 2), gloss=rng.uniform(0.7, 1.4))
    if rng.random() < 0.08:
        material = replace(material, wear=rng.uniform(0.3, 0.6))
    return replace(material, sheen=rng.uniform(0, 0.55) * (rng.random() < 0.35))


def _numbered(rng: Generator, die: Piece) -> Piece:
    if rng.random() < 0.05:
        signs = rng.choice(len(marks.OTHER_SIGNS), 12)
        text = "".join(marks.OTHER_SIGNS[sign] for sign in signs)
        reliefs = marks.signs(rng, text, held_out=False)
        return replace(die, reliefs=reliefs, values=tuple((13 + signs).tolist()))
    reliefs = die.reliefs.copy()
    if rng.random() < 0.25:
        reliefs[die.values.index(4)] = _open_four(rng)
    if rng.random() < 0.5:
        reliefs = _bent(rng, reliefs, 1.6)
    if rng.random() < 0.2:  # Tumbled until the edges are round.
        material = replace(die.material, bevel=rng.uniform(0.05, 0.1), rim=0)
        die = replace(die, material=material, solid=die.solid.rounded(rng.uniform(0.96, 1)))
    return replace(die, reliefs=reliefs)


def _open_four(rng: Generator) -> Array:
    """Common on dice, and rare in fonts."""
    half, bar = rng.uniform(8, 12), rng.uniform(2, 8)
    top, stem = 2 - HEIGHT / 2, half * rng.uniform(0.3, 0.7)
    arm = [(rng.uniform(-half, 0), top), (-half, bar), (half, bar)]
    post = [(stem, top + rng.choice([0, 9])), (stem, -top)]
    strokes = [np.rint(np.add(stroke, SIDE / 2)).astype(np.int32) for stroke in (arm, post)]
    relief = np.zeros((SIDE, SIDE), np.uint8)
    cv2.polylines(relief, strokes, False, 255, int(rng.integers(3, 7)), cv2.LINE_AA)
    return cv2.GaussianBlur(relief, (5, 5), 1.1)


def _bent(rng: Generator, reliefs: Array, much: float) -> Array:
    """As a mould cut by hand would have them."""
    side = reliefs.shape[1]
    drift = rng.standard_normal((4, 4, 2), np.float32) * np.float32(much * rng.random())
    grid = np.mgrid[:side, :side][::-1].transpose(1, 2, 0).astype(np.float32)
    x, y = cv2.split(grid + cv2.resize(drift, (side, side), interpolation=cv2.INTER_CUBIC))
    return np.array([cv2.remap(relief, x, y, cv2.INTER_LINEAR) for relief in reliefs])


def _pipped(rng: Generator, die: Piece) -> Piece:
    reliefs = die.reliefs.copy()
    if rng.random() < 0.3:  # Large pips, or small ones, and a slanting two.
        spread = rng.uniform(0.17, 0.25)
        radius, mirrored = spread * rng.uniform(0.26, 0.58), rng.random() < 0.5
        for count in range(1, 6):
            reliefs[count - 1] = marks.pips(count, (spread, spread), radius, mirrored)
    if rng.random() < 0.08:
        reliefs[0] = marks.pips(1, (0, 0), rng.uniform(0.18, 0.28))
    if rng.random() < 0.45:  # A six whose two rows lie close together.
        along = rng.uniform(0.22, 0.3)
        across = along * rng.uniform(0.5, 0.95)
        radius = min(along * rng.uniform(0.3, 0.5), across * 0.8)
        reliefs[5] = marks.pips(6, (across, along), radius)
    if rng.random() < 0.12:  # So much of the corners is gone that the faces are discs.
        die = replace(die, solid=solids.die(6).marked(0.7, 0.7).rounded(rng.uniform(0.75, 0.82)))
        die = replace(die, material=replace(die.material, bevel=rng.uniform(0.01, 0.05)))
    if rng.random() < 0.04:
        reliefs = _ringed(reliefs)
    return replace(die, reliefs=_bent(rng, reliefs, 1) if rng.random() < 0.2 else reliefs)


def _ringed(reliefs: Array) -> Array:
    return np.asarray(np.where(reliefs > 205, 0, reliefs), np.uint8)


def _tile(rng: Generator, tile: Piece) -> Piece:
    material = _glossed(rng, _wood(rng, tile.material) if rng.random() < 0.12 else tile.material)
    if rng.random() < 0.06:
        material = replace(material, clear=rng.uniform(0.2, 0.7))
    if material.pin and rng.random() < 0.3:
        material = replace(material, pin=rng.uniform(0.06, 0.1))
    solid, reliefs = tile.solid, tile.reliefs
    if rng.random() < 0.4:
        length, thickness = rng.uniform(1.3, 1.5), rng.uniform(0.06, 0.42)
        solid = solids.slab(length, 1 / length, thickness, rng.uniform(0.01, 0.16))
    if not tile.values:
        if rng.random() < 0.15:
            reliefs = _embossed(rng)[None]
        return replace(tile, solid=solid, material=material, reliefs=reliefs)
    if rng.random() < 0.2:  # A groove with no paint in it.
        groove = material.body * rng.uniform(0.55, 0.85) + 0.08 * (material.body @ LUMA < 0.3)
        material = replace(material, inks=np.array([material.inks[0], groove, material.inks[2]]))
    if rng.random() < 0.45:
        reliefs = _tile_face(rng, tile.values)[None]
    if rng.random() < 0.2:
        reliefs = _bent(rng, reliefs, 2)
    return replace(tile, solid=solid, material=material, reliefs=reliefs)


def _tile_face(rng: Generator, halves: tuple[int, ...]) -> Array:
    across = rng.uniform(0.19, 0.32)
    along, inward = np.clip(across * rng.uniform(0.85, 1.15), 0.2, 0.31), int(rng.integers(-2, 4))
    radius = min(rng.uniform(0.05, 0.14), along * 0.5)
    ends, crosswise = [], rng.random() < 0.3
    for count, shift in zip(halves, (-inward, inward), strict=True):
        end = marks.pips(count, (across, along), radius, rng.random() < 0.5)
        ends.append(np.roll(end if crosswise else end.T, shift, axis=1))
    face = cv2.resize(np.hstack(ends), (2 * SIDE, 2 * SIDE))
    face = _ringed(face) if rng.random() < 0.06 else face
    margin, thick = int(rng.integers(26)), int(rng.integers(1, 5))
    face[margin : 2 * SIDE - margin, SIDE - thick : SIDE + thick] = rng.integers(110, 256)
    if rng.random() < 0.1:
        cv2.rectangle(face, (2, 4), (2 * SIDE - 3, 2 * SIDE - 5), 50, 2)
    return face


def _embossed(rng: Generator) -> Array:
    """A back with a lattice, or with curls such as a dragon's."""
    back, pitch = np.zeros((SIDE, SIDE), np.uint8), int(rng.integers(4, 10))
    if rng.random() < 0.4:
        for x in range(-SIDE, 2 * SIDE, pitch):
            for slant in (-SIDE // 2, SIDE // 2):
                cv2.line(back, (x, 0), (x + slant, SIDE), 255)
    else:
        noise = cv2.resize(rng.standard_normal((pitch, 2 * pitch)), (SIDE, SIDE), interpolation=2)
        back[np.abs(noise) < 0.3] = 255
    return cv2.GaussianBlur(np.pad(back[8:-8, 4:-4], ((8, 8), (4, 4))), (3, 3), 0)

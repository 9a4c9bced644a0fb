"""Challenges staged from the real photographs: each piece is cut out and set down in the tray.

Labels give no places, so the reader says where to cut. A piece that it cannot find in its own
photograph is left out of the tray, and the challenge goes without a ruling.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

import cv2
import numpy as np

from lab import real
from lab.classical import Value
from lab.dominoes.game import agrees
from lab.dominoes.script import Verdict
from lab.table import film
from speech.hearings import Challenge
from tableref.games.dominoes.events import Judged
from tableref.games.dominoes.tiles import Dice, Tile, is_honest
from tableref.games.settings import Setup
from tableref.referee.messages import Senses, Told
from tableref.referee.referee import Referee
from vision import pictures
from vision.lying import shown
from vision.pieces import PieceReader, Reading
from vision.sightings import Kind
from vision.tracker import Tracker

SLIDE_S, FPS = 2, 6
LAPSE_S = 40  # Time enough for every question to lapse.
DICE_CM, TILES_CM = (-3 - 2j, 2 - 4j), (-2.8 + 11j, 2.8 + 11j)
SPARE, PATCH = 1.08, 2  # In sizes of the piece.
SIZES_CM: dict[Kind, float] = {"d6": film.OUTLINE_CM[6], "dominoes": film.TILE_CM}


@dataclass(frozen=True, slots=True)
class Piece:
    path: Path
    kind: Kind
    labels: tuple[Value, ...]  # Of all the pieces in its photograph.
    place: int  # Among those.
    overhead: bool

    @property
    def value(self) -> Any:
        return self.labels[self.place]


@dataclass(frozen=True, slots=True)
class Staging:
    dice: tuple[Piece, ...]
    faces: tuple[Piece, ...]
    backs: tuple[Piece, ...]

    @property
    def truth(self) -> tuple[tuple[Tile, ...], Dice]:
        return tuple(sorted(t.value for t in self.faces)), tuple(sorted(d.value for d in self.dice))

    @property
    def honest(self) -> bool:
        return is_honest(*self.truth)


def stagings(count: int, seed: int) -> list[Staging]:
    """Honest plays and bluffs by turns, of one tile or two, from pieces drawn at random."""
    random, dice, tiles = Random(seed), _pieces("d6"), _pieces("dominoes")
    faces, backs = [t for t in tiles if t.value], [t for t in tiles if not t.value]
    chosen: list[Staging] = []
    while dice and tiles and len(chosen) < count:
        laid, honest = 1 + len(chosen) // 2 % 2, len(chosen) % 2 == 0
        staging = Staging(
            *(tuple(random.sample(*draw)) for draw in ((dice, 2), (faces, laid), (backs, laid)))
        )
        chosen += [staging] * (staging.honest == honest)
    return chosen


def _pieces(kind: Kind) -> list[Piece]:
    pieces = []
    for label in real.labels(kind):
        values = [tuple(value) if kind == "dominoes" else value for value in label[kind]]
        labels, overhead = (*values, *[None] * label.get("face_down", 0)), label["view"] == "top"
        pieces += [Piece(label["path"], kind, labels, n, overhead) for n in range(len(labels))]
    return pieces


def outcome(staging: Staging) -> str:
    """The shout is typed, and nobody answers a question."""
    rolled = _set_down(_tray(), staging.dice, DICE_CM)
    plays = [_set_down(rolled, tiles, TILES_CM) for tiles in (staging.backs, staging.faces)]
    slides = [_tray(), rolled, *plays]
    referee, tracker = Referee(Senses(camera=True)), Tracker(["d6", "dominoes"])
    referee.start(Setup("dominoes", ("Anna", "Ben", "Chloe")))
    referee.take(Told(3 * SLIDE_S - 0.1, 1, Challenge(0)))
    for number in range(len(slides) * SLIDE_S * FPS):
        at = number / FPS
        for sighting in tracker.feed(at, slides[int(at / SLIDE_S)].copy()):
            referee.take(sighting)
        referee.advance(tracker.reached)
    referee.advance(len(slides) * SLIDE_S + LAPSE_S)
    assert referee.umpire
    verdict = next((ev for ev in referee.umpire.match.events if isinstance(ev, Judged)), None)
    if not verdict:
        return "no ruling"
    tiles, dice = staging.truth
    true = Verdict(1, 0, tiles, dice, staging.honest)
    if verdict.honest != true.honest or verdict.given != len(tiles):
        kind = "wrong"
    else:
        kind = "right" if agrees(verdict, true) else "right, with a piece misread"
    return f"{kind} ({'sure' if verdict.sure else 'a guess'})"


@cache
def _tray() -> np.ndarray:
    return film.Painter(0, film.CLEAN).table


@cache
def _reader() -> PieceReader:
    return PieceReader()


@cache
def _cuts(path: Path, kind: Kind, labels: tuple[Value, ...]) -> list[np.ndarray | None]:
    """For each label, its piece. A label that nothing was read as gets a piece that was misread."""
    image = pictures.load(path)
    readings = sorted(_reader().read(image, [kind]), key=lambda reading: -reading.presence)
    found = []
    for label in labels:
        found.append(next((one for one in readings if shown(one.piece) == label), None))
        readings = [one for one in readings if one is not found[-1]]
    misread = iter(readings)
    found = [one or next(misread, None) for one in found]
    return [_cut(image, one) if one else None for one in found]


def _cut(image: np.ndarray, reading: Reading) -> np.ndarray:
    """At the size it would have in the tray. A die's own ground fades out, or it is a button."""
    piece, side = reading.piece, round(reading.piece.size * PATCH)
    inside = np.zeros((side, side), np.uint8)
    if reading.piece.kind == "d6":
        y, x = np.ogrid[:side, :side]
        away = np.hypot(x - side / 2, y - side / 2) / piece.size
        inside[:] = np.interp(away, [SPARE / 2, PATCH / 2], [255, 0])
    else:
        outline = (reading.outline - piece.xy) * SPARE + side / 2
        cv2.fillConvexPoly(inside, cv2.convexHull(outline.round().astype(np.int32)), 255)
    cut = np.dstack([cv2.getRectSubPix(image, (side, side), piece.xy), inside])
    wanted = round(PATCH * SIZES_CM[reading.piece.kind] * film.PX_PER_CM)
    return cv2.resize(cut, (wanted, wanted), interpolation=cv2.INTER_AREA)


def _set_down(
    under: np.ndarray, pieces: tuple[Piece, ...], places: tuple[complex, ...]
) -> np.ndarray:
    frame = under.copy()
    for piece, place in zip(pieces, places, strict=False):
        if (cut := _cuts(piece.path, piece.kind, piece.labels)[piece.place]) is not None:
            side, corner = len(cut), film.pixel(place) - len(cut) * (0.5 + 0.5j)
            patch = frame[round(corner.imag) :, round(corner.real) :][:side, :side]
            share = cv2.blur(cut[..., 3], (3, 3))[..., None] / 255
            patch[:] = share * cut[..., :3] + (1 - share) * patch
    return frame

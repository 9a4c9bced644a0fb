"""Challenges staged from the real photographs: each piece is cut out and set down in the tray.

Labels give no places, so only photographs of one or two pieces can be used. The reader says where
to cut, and the labels alone say what is right.
"""

from dataclasses import dataclass
from functools import cache
from itertools import combinations
from pathlib import Path
from random import Random
from typing import Any

import cv2
import numpy as np

from lab import real
from lab.table import film
from speech.hearings import Challenge
from tableref.games.dominoes.events import Judged
from tableref.games.dominoes.tiles import Dice, Tile, is_honest
from tableref.games.settings import Setup
from tableref.referee.messages import Senses, Told
from tableref.referee.referee import Referee
from vision import pictures
from vision.pieces import PieceReader
from vision.sightings import Kind
from vision.tracker import Tracker

STAGINGS = 100
SLIDE_S = 2
DICE_CM, TILES_CM = (-3 - 2j, 2 - 4j), (-3.6 + 11j, 3.6 + 11j)
SIZES_CM: dict[Kind, float] = {"d6": film.OUTLINE_CM[6], "dominoes": film.TILE_CM}


@dataclass(frozen=True, slots=True)
class Staging:
    dice: Dice
    tiles: tuple[Tile, ...]
    of_dice: tuple[Path, ...]
    of_tiles: tuple[Path, ...]
    of_backs: Path

    @property
    def honest(self) -> bool:
        return is_honest(self.tiles, self.dice)


def stagings() -> list[Staging]:
    """All the honest plays there are, and bluffs to make up the number, in any order."""
    random, tiles = Random(0), real.labels("dominoes")
    backs = [label["path"] for label in tiles if not label["dominoes"]]
    plays = _groups([label for label in tiles if not label["face_down"]], "dominoes", (1, 2))
    rolls = _groups(real.labels("d6"), "d6", (2,))
    every = [
        Staging(tuple(dice), tuple(map(tuple, play)), of_dice, of_tiles, random.choice(backs))
        for dice, of_dice in rolls
        for play, of_tiles in plays
    ]
    random.shuffle(every)
    chosen = sorted(every, key=lambda staging: not staging.honest)[:STAGINGS]
    return random.sample(chosen, len(chosen))


def _groups(
    labels: list[dict[str, Any]], kind: Kind, counts: tuple[int, ...]
) -> list[tuple[list[Any], tuple[Path, ...]]]:
    groups = [(label,) for label in labels] + list(combinations(labels, 2))
    found = [([piece for label in group for piece in label[kind]], group) for group in groups]
    return [
        (sorted(pieces), tuple(label["path"] for label in group))
        for pieces, group in found
        if len(pieces) in counts and all(label[kind] for label in group)
    ]


def outcome(staging: Staging) -> str:
    """To be right, the verdict, the dice and the tiles must all be. The shout is typed."""
    dice = _set_down(
        _tray(), [cut for path in staging.of_dice for cut in _cuts(path, "d6")], DICE_CM
    )
    backs = _cuts(staging.of_backs, "dominoes")[: len(staging.tiles)]
    faces = [cut for path in staging.of_tiles for cut in _cuts(path, "dominoes")]
    slides = [_tray(), dice, _set_down(dice, backs, TILES_CM), _set_down(dice, faces, TILES_CM)]
    referee, tracker = Referee(Senses(camera=True)), Tracker(["d6", "dominoes"])
    referee.start(Setup("dominoes", ("Anna", "Ben", "Chloe")))
    referee.take(Told(3 * SLIDE_S - 0.1, 1, Challenge(0)))
    for number in range(len(slides) * SLIDE_S * film.FPS):
        at = number / film.FPS
        for sighting in tracker.feed(at, slides[int(at / SLIDE_S)].copy()):
            referee.take(sighting)
        referee.advance(tracker.reached)
    assert referee.umpire
    verdict = next((ev for ev in referee.umpire.match.events if isinstance(ev, Judged)), None)
    if not verdict:
        return "no ruling"
    if (verdict.tiles, tuple(sorted(verdict.dice))) == (staging.tiles, staging.dice):
        return "right"
    return "misread, right verdict" if verdict.honest == staging.honest else "wrong verdict"


@cache
def _tray() -> np.ndarray:
    return film.Painter(0, film.CLEAN).table


@cache
def _reader() -> PieceReader:
    return PieceReader()


@cache
def _cuts(path: Path, kind: Kind) -> list[np.ndarray]:
    """Each piece with some of its own table round it, at the size it would have in the tray."""
    image, size, cuts = pictures.load(path), SIZES_CM[kind] * film.PX_PER_CM, []
    for reading in sorted(_reader().read(image, [kind]), key=lambda reading: -reading.presence):
        side = round(reading.piece.size * 1.5)
        cut = cv2.getRectSubPix(image, (side, side), reading.piece.xy)
        cuts.append(cv2.resize(cut, [round(size * 1.5)] * 2, interpolation=cv2.INTER_AREA))
    return cuts


def _set_down(under: np.ndarray, cuts: list[np.ndarray], places: tuple[complex, ...]) -> np.ndarray:
    frame = under.copy()
    for cut, place in zip(cuts, places, strict=False):
        side, centre = len(cut), film.pixel(place)
        y, x = np.ogrid[:side, :side]
        shown = np.clip(8 - 16 * np.hypot(x - side / 2, y - side / 2) / side, 0, 1)[..., None]
        top, left = round(centre.imag - side / 2), round(centre.real - side / 2)
        patch = frame[top : top + side, left : left + side]
        patch[:] = shown * cut + (1 - shown) * patch
    return frame

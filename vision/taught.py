"""Dice that the user has taught: for each face, the reader's features, and never a picture."""

import json
import logging
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from vision import colours
from vision.crops import Array
from vision.networks import sigmoid, softmax

log = logging.getLogger(__name__)

FILE = "dice.json"
NETWORK = "first-reader.onnx"
VERSION = 1
FEATURES = 128
ALIKE = 0.82  # The cosine above which a face is more likely a taught one than not.
SHARPNESS = 50


@dataclass(frozen=True)
class TaughtDie:
    tint: colours.Tint
    faces: Array  # A unit vector for each value, from 1 up.

    def is_like(self, sides: int, tint: colours.Tint) -> bool:
        return len(self.faces) == sides and colours.unlike(self.tint, tint) < 1

    def knows(self, features: Array) -> bool:
        return bool((features @ self.faces.T).max() > ALIKE)

    def amend(self, chances: Array, features: Array) -> Array:
        """The reader's chances for some faces, overruled as far as each is like a taught face."""
        cosines = features @ self.faces.T
        known = sigmoid(SHARPNESS * (cosines.max(axis=1, keepdims=True) - ALIKE))
        return np.asarray(known * softmax(SHARPNESS * cosines) + (1 - known) * chances)


def load(home: Path, reader: str) -> list[TaughtDie]:
    """Features mean nothing to other weights than the `reader` that made them."""
    try:
        stored = json.loads((home / FILE).read_bytes())
        if (stored["version"], stored["reader"]) == (VERSION, reader):
            return [_parsed(die) for die in stored["dice"]]
        cause = "was made by another version of tableref"
    except FileNotFoundError:
        return []
    except (OSError, ValueError, TypeError, KeyError, RecursionError):
        cause = "cannot be read"
    # A game must start all the same: the reader does without.
    log.warning(f"{home / FILE}: {cause}; teach the dice again")
    return []


def with_die(home: Path, reader: str, new: TaughtDie) -> str:
    """The file's new text. The die takes the place of any of the same shape and colour."""
    others = [die for die in load(home, reader) if not die.is_like(len(new.faces), new.tint)]
    dice = [
        {"tint": die.tint, "faces": die.faces.astype(float).round(4).tolist()}
        for die in (*others, new)
    ]
    return json.dumps({"version": VERSION, "reader": reader, "dice": dice})


def forget(home: Path) -> None:
    (home / FILE).unlink(missing_ok=True)


def _parsed(stored: dict[str, list[float]]) -> TaughtDie:
    blue, green, red = map(float, stored["tint"])
    faces = np.array(stored["faces"], float)
    if faces.shape[1:] != (FEATURES,) or not np.isfinite(faces).all():
        raise ValueError("not features")
    return TaughtDie((blue, green, red), faces)

import numpy as np
import pytest

from lab.render import sprites, surfaces
from vision.pieces import PieceReader


@pytest.fixture(scope="session")
def reader():
    return PieceReader()


@pytest.fixture(scope="session")
def photograph():
    """Felt with pieces in a row, 150 pixels apart. Each is given with its value and its size."""

    def take(*pieces, spin=20, view=(0, 0), seed=0):
        picture = surfaces.felt(np.random.default_rng(seed), 150 * max(3, len(pieces)), 240)
        for place, (piece, value, size) in enumerate(pieces):
            pose = sprites.resting(piece, value, spin + 67 * place)
            sprites.paste(picture, sprites.sprite(piece, pose, size, view), (75 + 150 * place, 120))
        return picture

    return take

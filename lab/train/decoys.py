"""The places in a hard scene that the first term's networks take for pieces."""

from functools import cache

from numpy.random import Generator

from lab.render.scenes import Scene
from lab.train import bank
from vision import crops
from vision.crops import Array
from vision.networks import Network
from vision.search import Place, search

MOST = 5


@cache
def _novice(name: str) -> Network:
    return Network(bank.weights(name, 0))


def _places(rng: Generator, scene: Scene, picture: Array) -> list[Place]:
    if not scene.hard:
        return []
    size = max(crops.SEARCH_SIZE, scene.size * 2 ** rng.uniform(-1.2, 1.7))
    return search(_novice("finder"), picture, [size])


def dice(rng: Generator, scene: Scene, picture: Array) -> list[Place]:
    return [place for place in _places(rng, scene, picture) if place.corners is None][:MOST]


def tiles(rng: Generator, scene: Scene, picture: Array) -> list[Array]:
    """Corners, of which half have been drawn to the nearest thing like a tile, as in reading."""
    found = [place.corners for place in _places(rng, scene, picture) if place.corners is not None]
    return [
        crops.squared(corners, _novice("squarer")(crops.tile(picture, corners))[0][0, 4:])
        if rng.random() < 0.5
        else corners
        for corners in found[:MOST]
    ]

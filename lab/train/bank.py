"""The rendered scenes that the networks learn from, kept in the cache in seeded shards."""

import pickle
from pathlib import Path

from lab.real import CACHE
from lab.render.scenes import Scene, scene

FOLDER = CACHE / "seeing"
SCENES_A_SHARD = 250
PLAIN_SHARDS = range(80)
HARD_SHARDS = range(80, 120)
SIXES_SHARDS = range(120, 122)


def weights(name: str, term: int) -> Path:
    return FOLDER / f"{name}-term-{term}.onnx"


def shard(number: int) -> list[Scene]:
    path = FOLDER / f"scenes-{number:03}.pickle"
    if not path.exists():
        first = number * SCENES_A_SHARD
        hard, sixes = number not in PLAIN_SHARDS, number in SIXES_SHARDS
        scenes = [
            scene(seed, hard=hard, sixes=sixes) for seed in range(first, first + SCENES_A_SHARD)
        ]
        FOLDER.mkdir(parents=True, exist_ok=True)
        path.with_suffix(".part").write_bytes(pickle.dumps(scenes))
        path.with_suffix(".part").replace(path)
    return list(pickle.loads(path.read_bytes()))

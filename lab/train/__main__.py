"""Renders scenes and trains the networks of vision/weights on them: `python -m lab.train`.

Other processes render new scenes all the while. A run that is stopped goes on from its checkpoint,
and so does a finished one that is given more minutes.
"""

import argparse
import multiprocessing
import os
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor, wait
from dataclasses import dataclass
from itertools import count, islice

import torch

from lab.real import CACHE
from lab.train import lessons, networks
from lab.train.fit import GPU, Pupil, export
from tableref.classroom.files import replacing
from vision import taught
from vision.crops import Array
from vision.networks import WEIGHTS

# Each network, and its batch on a GPU.
COURSES: dict[str, tuple[type[torch.nn.Module], int]] = {
    "finder": (networks.Finder, 96),
    "poser": (networks.Poser, 512),
    "squarer": (networks.Squarer, 384),
    "reader": (networks.Reader, 512),
}
CHECKPOINT = CACHE / "seeing.pt"
CHECKPOINT_S = 30
WARM_UP_SHARDS = 700  # Until the pools hold so many, a full pace would learn them by heart.

Shard = dict[str, list[Array]]


@dataclass
class Progress:
    seconds: float = 0
    shards: int = 0
    steps: int = 0


def arrivals(renderers: ProcessPoolExecutor, busy: int, first: int) -> Iterator[list[Shard]]:
    """Each time, the shards that have been rendered since the last; at first, at least one."""
    numbers = count(first)
    asked = {renderers.submit(lessons.shard, number) for number in islice(numbers, busy)}
    wait(asked, return_when="FIRST_COMPLETED")
    while True:
        ready, asked = wait(asked, timeout=0)
        asked |= {renderers.submit(lessons.shard, number) for number in islice(numbers, len(ready))}
        yield [future.result() for future in ready]


def train(
    pupils: dict[str, Pupil], news: Iterator[list[Shard]], progress: Progress, seconds: float
) -> None:
    """The pace falls by the clock, so that a run ends well on any machine."""
    began, saved = time.monotonic() - progress.seconds, progress.seconds
    first = progress.shards
    for shards in news:
        warmth = (progress.shards - first) / WARM_UP_SHARDS
        pace = min(warmth, 1, 1.25 * max(0, 1 - progress.seconds / seconds))
        for shard in shards:
            for name, columns in shard.items():
                pupils[name].pool.add(columns)
        if GPU:
            torch.cuda.synchronize()  # Or the steps would queue up behind the clock.
        for pupil in pupils.values():
            pupil.step(pace)
        progress.seconds = time.monotonic() - began
        progress.shards += len(shards)
        progress.steps += 1
        if progress.seconds >= min(seconds, saved + CHECKPOINT_S):
            saved = progress.seconds
            save(pupils, progress)
        if progress.seconds >= seconds:
            return


def save(pupils: dict[str, Pupil], progress: Progress) -> None:
    states = {name: pupil.network.state_dict() for name, pupil in pupils.items()}
    with replacing(CHECKPOINT) as draft:
        torch.save((vars(progress), states), draft)
    scenes = progress.shards * lessons.SCENES_A_SHARD
    print(f"{progress.seconds / 60:.1f} min, {scenes} scenes, {progress.steps} steps")
    for name, pupil in pupils.items():
        losses = " ".join(f"{loss:.3f}" for loss in pupil.losses.tolist() if loss)
        print(f"  {name}: {pupil.pool.added} lessons, losses {losses}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m lab.train", description=__doc__)
    parser.add_argument("--minutes", type=float, default=12 if GPU else 600, help="in all")
    seconds = 60 * parser.parse_args().minutes
    torch.manual_seed(0)
    torch.set_num_threads(1)
    torch.backends.cudnn.benchmark = torch.backends.cuda.matmul.allow_tf32 = True
    CACHE.mkdir(exist_ok=True)
    progress, models = Progress(), {name: network() for name, (network, _) in COURSES.items()}
    if CHECKPOINT.exists():
        so_far, states = torch.load(CHECKPOINT, map_location="cpu")
        progress = Progress(**so_far)
        for name, model in models.items():
            model.load_state_dict(states[name])

    workers = max(1, len(os.sched_getaffinity(0)) - 1)
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn")) as renderers:
        news = arrivals(renderers, 16 * workers, progress.shards)
        first = next(news)[0]
        if progress.seconds < seconds:
            pupils = {name: Pupil(models[name], COURSES[name][1], first[name]) for name in models}
            train(pupils, news, progress, seconds)
        renderers.shutdown(cancel_futures=True)
    if not (WEIGHTS / taught.NETWORK).exists():  # Dice that users have taught need it.
        (WEIGHTS / "reader.onnx").rename(WEIGHTS / taught.NETWORK)
    for name, model in models.items():
        export(model, first[name][0][:2], WEIGHTS / f"{name}.onnx")


if __name__ == "__main__":
    main()

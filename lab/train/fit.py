"""Trains one network on the bank's scenes and writes it as ONNX."""

import io
import time
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from numpy.random import Generator

from lab.render.scenes import Scene
from lab.train import bank
from lab.train.lessons import Lessons, developed
from lab.train.muon import Muon
from vision.crops import Array

CHECKPOINT_STEPS = 250
SHUFFLED_BATCHES = 16
PACES = (1, 1, 0.12)  # Of each term. The last is only a touching up.


@dataclass(frozen=True)
class Course:
    network: Callable[[], torch.nn.Module]
    lessons: Callable[[Generator, Scene, Array], Lessons]
    batch: int
    steps: tuple[int, ...]  # In each term.


def fit(name: str, course: Course, term: int, scenes: list[Scene]) -> None:
    """Resumes from its checkpoint, where there is one, with the same result."""
    torch.manual_seed(0)
    network = course.network().to(memory_format=torch.channels_last)
    kernels = [p for p in network.parameters() if p.ndim == 4 and min(p.shape[:2]) >= 16]
    others = [p for p in network.parameters() if all(p is not kernel for kernel in kernels)]
    optimisers = [Muon(kernels), torch.optim.AdamW(others, weight_decay=0, fused=True)]
    parts = [network, *optimisers]
    steps, target = course.steps[term], bank.weights(name, term)
    checkpoint, first = target.with_suffix(".pt"), 0
    if term:
        network.load_state_dict(torch.load(bank.weights(name, term - 1).with_suffix(".pt"))[1][0])
    if checkpoint.exists():
        first, states = torch.load(checkpoint)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)

    for start in range(first, steps, CHECKPOINT_STEPS):
        end, history = min(start + CHECKPOINT_STEPS, steps), []
        batches = _batches(np.random.default_rng([start, term]), course, scenes)
        for step in range(start, end):
            pace = PACES[term] * min((step + 1) / 30, 1, 1.4 * (1 - step / steps))
            losses = torch.stack(network.losses(*next(batches)))
            network.zero_grad()
            losses.sum().backward()
            for optimiser, rate in zip(optimisers, (0.015, 0.004), strict=True):
                optimiser.param_groups[0]["lr"] = rate * pace
                optimiser.step()
            history.append(losses.detach().numpy())
        torch.save((end, [part.state_dict() for part in parts]), checkpoint.with_suffix(".part"))
        checkpoint.with_suffix(".part").replace(checkpoint)
        mean, minutes = np.mean(history, axis=0).round(3), time.process_time() / 60
        print(f"{name} {end}/{steps}: losses {mean}, {minutes:.1f} core-min", flush=True)
    example = next(_batches(np.random.default_rng(0), course, scenes))[0]
    _export(network.eval(), example, target)


def _batches(rng: Generator, course: Course, scenes: list[Scene]) -> Iterator[list[torch.Tensor]]:
    while True:
        pool: list[tuple[Any, ...]] = []
        while len(pool) < course.batch * SHUFFLED_BATCHES:
            scene = scenes[rng.integers(len(scenes))]
            pool += course.lessons(rng, scene, developed(rng, scene))
        order = rng.permutation(course.batch * SHUFFLED_BATCHES)
        for chosen in order.reshape(SHUFFLED_BATCHES, -1):
            columns = zip(*(pool[index] for index in chosen), strict=True)
            yield [torch.from_numpy(np.array(column)) for column in columns]


def _export(network: torch.nn.Module, example: torch.Tensor, target: Path) -> None:
    """Weights are stored in 16 bits, which halves the file, and widened when it is loaded."""
    buffer, free = io.BytesIO(), {"pictures": {0: "count", 1: "height", 2: "width"}}
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network, (example,), buffer, input_names=["pictures"], dynamic_axes=free,
            opset_version=17, dynamo=False,
        )  # fmt: skip
    model = onnx.load_from_string(buffer.getvalue())
    for weights in model.graph.initializer:
        if len(weights.dims) == 4:
            name, halves = weights.name, onnx.numpy_helper.to_array(weights).astype(np.float16)
            weights.CopyFrom(onnx.numpy_helper.from_array(halves, f"{name}.half"))
            widen = onnx.helper.make_node("Cast", [weights.name], [name], to=onnx.TensorProto.FLOAT)
            model.graph.node.insert(0, widen)
    onnx.save(model, target)

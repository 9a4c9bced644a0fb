"""One network in training: its pool of lessons, its steps, and its file of weights."""

import io
import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor
from torch.nn import functional

from lab.train.muon import Muon
from vision.crops import Array

GPU = torch.cuda.is_available()
DEVICE = "cuda" if GPU else "cpu"
# A batch for each network takes 15 MB on a GPU, and an eighth of that elsewhere.
POOLED_BATCHES = torch.cuda.get_device_properties(0).total_memory // 20_000_000 if GPU else 512
MUON_RATE, ADAM_RATE = 0.008, 0.002


class Pool:
    """The newest lessons, kept on the device."""

    def __init__(self, room: int, first: list[Array]) -> None:
        self._columns = [
            torch.from_numpy(column).new_empty((room, *column.shape[1:]), device=DEVICE)
            for column in first
        ]
        self._room, self.added = room, 0
        self._filled = torch.zeros((), dtype=torch.long, device=DEVICE)
        self.add(first)

    def add(self, lessons: list[Array]) -> None:
        places = (self.added + torch.arange(len(lessons[0]), device=DEVICE)) % self._room
        for column, new in zip(self._columns, lessons, strict=True):
            column[places] = torch.from_numpy(new).to(DEVICE)
        self.added += len(places)
        self._filled.fill_(min(self._room, self.added))

    def draw(self, count: int) -> list[Tensor]:
        chosen = torch.randint(1 << 30, (count,), device=DEVICE) % self._filled
        return [column[chosen] for column in self._columns]


class Pupil:
    def __init__(self, network: torch.nn.Module, batch: int, first: list[Array]) -> None:
        self.network = network.to(DEVICE, memory_format=torch.channels_last)
        self.batch = batch if GPU else batch // 8
        self.pool = Pool(self.batch * POOLED_BATCHES, first)
        self.losses = torch.zeros(5, device=DEVICE)  # A running mean.
        kernels = [p for p in network.parameters() if p.ndim == 4 and min(p.shape[:2]) >= 16]
        others = [p for p in network.parameters() if all(p is not kernel for kernel in kernels)]
        self._rates = [torch.zeros((), device=DEVICE) for _ in range(2)]
        self._optimisers = [
            Muon(kernels, self._rates[0]),
            torch.optim.AdamW(others, self._rates[1], weight_decay=0, fused=True, capturable=GPU),
        ]
        self._step = _recorded(self._learn) if GPU else self._learn

    def step(self, pace: float) -> None:
        for rate, full in zip(self._rates, (MUON_RATE, ADAM_RATE), strict=True):
            rate.fill_(pace * full)
        self._step()

    def _learn(self) -> None:
        self.network.zero_grad()
        pictures, *answers = self.pool.draw(self.batch)
        pictures = _recoloured(pictures)
        with torch.autocast(DEVICE, torch.bfloat16, enabled=GPU, cache_enabled=False):
            losses = torch.stack(self.network.losses(pictures, *answers))
        losses.sum().backward()
        for optimiser in self._optimisers:
            optimiser.step()
        self.losses[: len(losses)].lerp_(losses.detach(), 0.01)


def _recorded(step: Callable[[], None]) -> Callable[[], None]:
    """A GPU does these small steps faster than Python can ask for them."""
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        for _ in range(3):
            step()
    torch.cuda.synchronize()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        step()
    return lambda: graph.replay()


def _recoloured(pictures: Tensor) -> Tensor:
    """Each in other colours, sharpness, light and noise, every time that it is shown."""

    def between(low: float, high: float, channels: int = 1) -> Tensor:
        return torch.empty(len(pictures), 1, 1, channels, device=DEVICE).uniform_(low, high)

    def sometimes(chance: float, rare: Tensor, usual: Tensor) -> Tensor:
        return torch.where(between(0, 1) < chance, rare, usual)

    x = pictures / 255
    x = sometimes(0.2, x.flip(3), x)
    x = sometimes(0.25, x.roll(1, 3), x)
    saturation = sometimes(0.1, between(1.3, 2.2), between(0.5, 1.3)) * (between(0, 1) > 0.07)
    x = torch.lerp(x.mean(3, keepdim=True), x, saturation)
    contrast = sometimes(0.1, between(1.25, 1.8), between(0.6, 1.25))
    x = x * (contrast * between(0.92, 1.08, 3)) + (1 - contrast) * between(0, 0.55)
    planes = x.permute(0, 3, 1, 2)
    soft = functional.avg_pool2d(planes, 3, 1, 1, count_include_pad=False).permute(0, 2, 3, 1)
    x = torch.lerp(x, soft, between(-1, 0.7) * (between(0, 1) < 0.5))
    patches = torch.randn(len(x), 1, 5, 5, device=DEVICE)
    light = functional.interpolate(patches, x.shape[1:3], mode="bilinear").permute(0, 2, 3, 1)
    x = x * (1 + light * between(0, 0.45) ** 2)
    x = x.clamp(0, 1) ** between(-0.3, 0.3).exp()
    return ((x + torch.randn_like(x) * between(0, 0.16) ** 2).clamp(0, 1) * 255).round()


def export(network: torch.nn.Module, example: Array, target: Path) -> None:
    """Weights are stored in 16 bits, which halves the file, and widened when it is loaded."""
    buffer, free = io.BytesIO(), {"pictures": {0: "count", 1: "height", 2: "width"}}
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network.cpu().eval(), (torch.from_numpy(example),), buffer, input_names=["pictures"],
            dynamic_axes=free, opset_version=17, dynamo=False,
        )  # fmt: skip
    model = onnx.load_from_string(buffer.getvalue())
    for weights in model.graph.initializer:
        if len(weights.dims) == 4:
            name, halves = weights.name, onnx.numpy_helper.to_array(weights).astype(np.float16)
            weights.CopyFrom(onnx.numpy_helper.from_array(halves, f"{name}.half"))
            widen = onnx.helper.make_node("Cast", [weights.name], [name], to=onnx.TensorProto.FLOAT)
            model.graph.node.insert(0, widen)
    onnx.save(model, target)

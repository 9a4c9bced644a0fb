"""Runs Kokoro's ONNX graph in PyTorch, so that a GPU can, and so that its values can be altered."""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import reduce
from pathlib import Path
from typing import Any

import onnx
import torch
from torch import Tensor
from torch.nn import functional

_TYPES = {1: torch.float32, 7: torch.int64, 9: torch.bool}


class Graph:
    def __init__(self, path: Path, device: str) -> None:
        graph, self._device = onnx.load(path).graph, device
        self._stored = self._placed({one.name: _tensor(one) for one in graph.initializer})
        self._nodes = [
            (node.op_type, list(node.input), node.output[0], _attributes(node))
            for node in graph.node
        ]
        self._uses = Counter(name for node in graph.node for name in node.input)

    @torch.no_grad()
    def run(
        self, inputs: Mapping[str, Tensor], altered: Mapping[str, Callable[[Tensor], Tensor]]
    ) -> Tensor:
        values, uses = {**self._stored, **self._placed(inputs), "": None}, self._uses.copy()
        uses[""] = -1
        for kind, names, output, attributes in self._nodes:
            given: list[Any] = [values[name] for name in names]
            if kind in _SHAPING:  # Shapes stay off the GPU, which would else be waited for.
                given[1:] = [None if one is None else one.tolist() for one in given[1:]]
            elif any(one is not None and not one.is_cpu for one in given):
                given = [None if one is None else one.to(self._device) for one in given]
            result = (_SHAPING.get(kind) or _COMPUTING[kind])(*given, **attributes)
            values[output] = altered[output](result) if output in altered else result
            uses.subtract(names)
            for name in names:
                if not uses[name]:
                    values.pop(name, None)
        return result

    def _placed(self, values: Mapping[str, Tensor]) -> dict[str, Tensor]:
        return {k: v.to(self._device) if v.is_floating_point() else v for k, v in values.items()}


def _tensor(stored: Any) -> Tensor:
    return torch.tensor(onnx.numpy_helper.to_array(stored))


def _attributes(node: Any) -> dict[str, Any]:
    return {one.name: onnx.helper.get_attribute_value(one) for one in node.attribute}


def _slice(x: Tensor, starts: list[int], ends: list[int], *rest: list[int]) -> Tensor:
    axes = rest[0] if rest else range(len(starts))
    steps = rest[1] if rest[1:] else [1] * len(starts)
    for start, end, axis, step in zip(starts, ends, axes, steps, strict=True):
        kept = range(x.shape[axis])[start:end:step]
        x = x.narrow(axis, min(kept, default=0), len(kept))
        x = x.flip(axis) if step < 0 else x
    return x


def _gather(x: Tensor, places: Tensor, axis: int = 0) -> Tensor:
    return x[(slice(None),) * axis + (places,)]


def _lstm(x: Tensor, w: Tensor, r: Tensor, b: Tensor, _: None, *state: Tensor, **__: Any) -> Tensor:
    parts = (part for way in (0, 1) for part in (w[way], r[way], *b[way].chunk(2)))
    weights = [torch.cat([part.chunk(4)[gate] for gate in (0, 2, 3, 1)]) for part in parts]
    rows = torch.lstm(x, state, weights, True, 1, 0.0, False, True, False)[0]
    return rows.unflatten(2, (2, -1)).transpose(1, 2)


def _stft(x: Tensor, hop: Tensor, window: Tensor, _: Tensor, onesided: int) -> Tensor:
    return torch.view_as_real(
        torch.fft.rfft(x.flatten(1).unfold(1, len(window), int(hop)) * window)
    )


def _divide(x: Tensor, y: Tensor) -> Tensor:
    return torch.div(x, y, rounding_mode=None if x.is_floating_point() else "trunc")


_SHAPING: dict[str, Callable[..., Tensor]] = {
    "CumSum": torch.cumsum,
    "Expand": lambda x, shape: x.expand(torch.broadcast_shapes(x.shape, shape)),
    "Pad": lambda x, pads, mode: functional.pad(x, (pads[x.ndim - 1], pads[-1]), mode.decode()),
    "ReduceMean": lambda x, axes, keepdims: x.mean(axes, bool(keepdims)),
    "ReduceSum": lambda x, axes, keepdims: x.sum(axes, bool(keepdims)),
    "Reshape": lambda x, shape, **_: x.reshape([n or x.shape[at] for at, n in enumerate(shape)]),
    "Resize": lambda x, _, by, mode, **__: functional.interpolate(
        x, round(x.shape[2] * by[2]), mode=mode.decode()
    ),
    "Slice": _slice,
    "Squeeze": torch.squeeze,
    "Unsqueeze": lambda x, axes: reduce(torch.unsqueeze, axes, x),
}
_COMPUTING: dict[str, Callable[..., Tensor]] = {
    **{kind: getattr(torch, kind.lower()) for kind in ("Add", "Sub", "Mul", "Pow", "Sqrt", "Exp")},
    **{kind: getattr(torch, kind.lower()) for kind in ("Sin", "Cos", "Tanh", "Sigmoid")},
    **{kind: getattr(torch, kind.lower()) for kind in ("Round", "Floor", "Clip", "Where")},
    **{"Less": torch.lt, "Greater": torch.gt, "GreaterOrEqual": torch.ge, "Equal": torch.eq},
    **{"And": torch.logical_and, "MatMul": torch.matmul, "Div": _divide},
    **{"Gather": _gather, "LSTM": _lstm, "STFT": _stft},
    "Atan": lambda x: x.nan_to_num().atan(),  # The phase of silence is 0 / 0.
    "Cast": lambda x, to: x.to(_TYPES[to]),
    "Concat": lambda *parts, axis: torch.cat(parts, axis),
    "ConstantOfShape": lambda shape, value: _tensor(value).repeat(shape.tolist()),
    "Conv": lambda x, w, b=None, **a: functional.conv1d(
        x, w, b, a["strides"], a["pads"][0], a["dilations"], a["group"]
    ),
    "ConvTranspose": lambda x, w, b=None, **a: functional.conv_transpose1d(
        x, w, b, a["strides"], a["pads"][0], a.get("output_padding", 0), a["group"]
    ),
    "Gemm": lambda x, w, b, **_: functional.linear(x, w, b),
    "LayerNormalization": lambda x, w, b, axis, epsilon: functional.layer_norm(
        x, w.shape, w, b, epsilon
    ),
    "LeakyRelu": lambda x, alpha: functional.leaky_relu(x, alpha),
    "NonZero": lambda x: x.nonzero().T,
    "Range": lambda *ends: torch.arange(*(end.item() for end in ends)),
    "ScatterND": lambda x, places, new: x.index_put(places.unbind(-1), new),
    "Shape": lambda x: torch.tensor(x.shape),
    "Softmax": lambda x, axis: x.softmax(axis),
    "Transpose": lambda x, perm: x.permute(perm),
}

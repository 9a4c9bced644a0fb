"""The word spotter: the layers of Vosk's small acoustic model, with new outputs on top."""

import re
import struct
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from speech.audio import BANDS
from speech.pieces import PIECES

WIDTH, MEMORY, LAYERS = 640, 64, 11
FULL_RATE_LAYERS = 3  # After these, one frame in three is kept.


class Kaldi:
    """Reads the weights in a Kaldi nnet3 file."""

    def __init__(self, path: Path) -> None:
        parts = re.split(rb"<ComponentName> (\S+) ", path.read_bytes())
        self._components = dict(zip(parts[1::2], parts[2::2], strict=True))

    def get(self, component: str, field: str) -> Tensor:
        data = self._components[component.encode()].split(f"<{field}> ".encode(), 1)[1]
        layout = "<3xxixi" if data.startswith(b"FM") else "<3xxi"
        shape = struct.unpack_from(layout, data)
        values = np.frombuffer(data, "<f4", int(np.prod(shape)), struct.calcsize(layout))
        return torch.tensor(values.reshape(shape))

    def linear(self, component: str, bias: bool = True, field: str = "LinearParams") -> nn.Linear:
        weight = self.get(component, field)
        layer = nn.Linear(weight.shape[1], weight.shape[0], bias)
        layer.weight.data = weight
        if bias:
            layer.bias.data = self.get(component, "BiasParams")
        return layer


class Norm(nn.Module):
    def __init__(self, kaldi: Kaldi, component: str) -> None:
        super().__init__()
        scale = (kaldi.get(component, "StatsVar") + 1e-3).rsqrt()
        self.register_buffer("scale", scale)
        self.register_buffer("shift", -kaldi.get(component, "StatsMean") * scale)

    def forward(self, x: Tensor) -> Tensor:
        return torch.addcmul(self.shift.to(x.dtype), x, self.scale.to(x.dtype))


class Layer(nn.Module):
    """A factored time-delay layer. It takes two old frames before the new ones."""

    def __init__(self, kaldi: Kaldi, name: str) -> None:
        super().__init__()
        self.down = kaldi.linear(f"{name}.linear", bias=False)
        self.up = kaldi.linear(f"{name}.affine")
        self.norm = Norm(kaldi, f"{name}.batchnorm")

    def forward(self, x: Tensor) -> Tensor:
        back, ahead = self.down.in_features > WIDTH, self.up.in_features > self.down.out_features
        narrow = self.down(torch.cat([x[:, :-1], x[:, 1:]], 2) if back else x[:, 1:])
        both = torch.cat([narrow[:, :-1], narrow[:, 1:]], 2) if ahead else narrow[:, 1:]
        return self.norm(self.up(both).relu()) + 0.75 * (x[:, 1:-1] if ahead else x[:, 2:])


class Spotter(nn.Module):
    """Log-mel frames in; for every third, the pieces' log probabilities and three logits.

    The logits are: a talker is speaking now, was speaking as long ago as the pieces are late, and
    two were. Only they and the blank draw on a long memory, so no sum can be learnt by heart.
    """

    def __init__(self, kaldi: Kaldi) -> None:
        super().__init__()
        order = torch.arange(BANDS)
        cosines = torch.cos(torch.pi / BANDS * (order[:, None] + 0.5) * order) * (2 / BANDS) ** 0.5
        cosines[:, 0] /= 2**0.5
        self.register_buffer("cepstra", cosines * (1 + 11 * torch.sin(torch.pi * order / 22)))
        self.deltas = Norm(kaldi, "delta")
        self.first = kaldi.linear("tdnn1.affine")
        self.first.weight.data = self.first.weight.data[:, : 3 * BANDS].clone()  # No i-vector.
        self.norm = Norm(kaldi, "tdnn1.batchnorm")
        self.layers = nn.ModuleList(Layer(kaldi, f"tdnnf{n + 2}") for n in range(LAYERS))
        self.last = kaldi.linear("prefinal-l", bias=False, field="Params")
        self.new = nn.ModuleDict(
            {
                "wide": nn.Sequential(nn.LayerNorm(192), nn.Linear(192, 384), nn.ReLU()),
                "pieces": nn.Linear(384, len(PIECES)),
                "early": nn.Sequential(nn.LayerNorm(WIDTH), nn.Linear(WIDTH, 48), nn.ReLU()),
                "late": nn.Linear(384, 32),
                "memory": nn.GRU(48 + 32 + BANDS, MEMORY, batch_first=True),
                "talking": nn.Linear(MEMORY, 4),
            }
        )

    def forward(self, mel: Tensor, past: Tensor, memory: Tensor) -> tuple[Tensor, ...]:
        """`mel` begins with four old frames. `past` is [LAYERS, batch, 2, WIDTH]."""
        c = mel @ self.cepstra
        now = c[:, 2:-2]
        slopes = [now, c[:, 3:-1] - c[:, 1:-3], c[:, :-4] + c[:, 4:] - 2 * now]
        with torch.autocast("cpu", enabled=self.training):
            x = self.norm(self.first(self.deltas(torch.cat(slopes, 2))).relu())
            kept = []
            for n, layer in enumerate(self.layers):
                if n == FULL_RATE_LAYERS:
                    x = early = x[:, 2::3]
                x = torch.cat([past[n].to(x.dtype), x], 1)
                kept.append(x[:, -2:])
                x = layer(x)
            x = self.last(x)
        wide = self.new["wide"](x.float())
        level = (mel[:, 4::3] + mel[:, 5::3] + mel[:, 6::3]) / 12 - 3.5
        cues = [self.new["early"](early.float()), self.new["late"](wide), level]
        remembered, memory = self.new["memory"](torch.cat(cues, 2), memory)
        talking = self.new["talking"](remembered)
        pieces = self.new["pieces"](wide)
        pieces = torch.cat([pieces[..., :1] + 4 + 3 * talking[..., 3:], pieces[..., 1:]], 2)
        return pieces.log_softmax(2), talking[..., :3], torch.stack(kept), memory

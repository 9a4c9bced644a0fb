"""The word spotter: Whisper's smallest encoder, taught to name the table's words by itself."""

import io
import lzma

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from lab.sound.engines import fetched
from lab.train.ears.fitting import fit
from lab.train.ears.scenes import Scenes
from speech.audio import BANDS
from speech.pieces import PIECES
from speech.spotter import LONGEST_FRAMES, ROW_FRAMES, WEIGHTS

WHISPER = "openai/whisper-tiny"
WIDTH, HEADS = 384, 6
STEPS, BATCH_FRAMES = 1250, 2400
HEADS_ONLY = 40  # Steps before the borrowed layers may move.
PULL = 0.005  # Back toward Whisper each step, lest synthetic voices drive out the real ones.
LARGE = 10_000
GRAIN = 0.3  # Weights are rounded to this share of their spread, so that the file stays small.


class Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.self_attn = nn.ModuleDict(
            {f"{n}_proj": nn.Linear(WIDTH, WIDTH, n != "k") for n in ("q", "k", "v", "out")}
        )
        self.self_attn_layer_norm, self.final_layer_norm = nn.LayerNorm(WIDTH), nn.LayerNorm(WIDTH)
        self.fc1, self.fc2 = nn.Linear(WIDTH, 4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH)

    def forward(self, x: Tensor) -> Tensor:
        normed, shape = self.self_attn_layer_norm(x), (x.shape[0], -1, HEADS, WIDTH // HEADS)
        heads = (self.self_attn[f"{n}_proj"](normed).view(shape).transpose(1, 2) for n in "qkv")
        attended = functional.scaled_dot_product_attention(*heads).transpose(1, 2).flatten(2)
        x = x + self.self_attn["out_proj"](attended)
        return x + self.fc2(functional.gelu(self.fc1(self.final_layer_norm(x))))


class Spotter(nn.Module):
    """Log-mel frames in. Out: each row's pieces, whether two spoke at once, and a teaching aid.

    The lower half stays as it came, since it has heard real people and our voices are synthetic.
    """

    def __init__(self) -> None:
        super().__init__()
        self.conv1, self.conv2 = nn.Conv1d(BANDS, WIDTH, 3, 1, 1), nn.Conv1d(WIDTH, WIDTH, 3, 2, 1)
        self.layers, self.layer_norm = nn.ModuleList(Layer() for _ in range(4)), nn.LayerNorm(WIDTH)
        whisper = load_file(fetched(WHISPER, "model.safetensors"))
        self.load_state_dict({key: whisper[f"model.encoder.{key}"] for key in self.state_dict()})
        for part in (self.conv1, self.conv2, self.layers[:2]):
            part.requires_grad_(False)
        self.new = nn.ModuleDict(
            {
                "near": nn.Conv1d(WIDTH, 128, 3, padding=1),
                "pieces": nn.Linear(WIDTH + 128, len(PIECES)),
                "timed": nn.Linear(WIDTH + 128, len(PIECES)),
                "overlap": nn.Linear(WIDTH + 128, 1),
            }
        )

    def forward(self, mel: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        # Every stretch is brought to the same loudness, whether whispered or shouted.
        x = ((mel - mel.amax((1, 2), keepdim=True)).clamp(min=-8) / 4 + 1.3).transpose(1, 2)
        x = functional.gelu(self.conv2(functional.gelu(self.conv1(x)))).transpose(1, 2)
        turns = torch.arange(x.shape[1])[:, None] * 1e-4 ** torch.linspace(0, 1, WIDTH // 2)
        x = x + torch.cat([turns.sin(), turns.cos()], 1)
        x = self.layers[1](self.layers[0](x))
        x = (x[:, ::2] + x[:, 1::2]) / 2  # Half the rows, half the work.
        x = self.layer_norm(self.layers[3](self.layers[2](x)))
        x = functional.dropout(x, 0.1, self.training)
        x = torch.cat([x, functional.gelu(self.new["near"](x.transpose(1, 2))).transpose(1, 2)], 2)
        overlap = self.new["overlap"](x).logsumexp(1)[:, 0] - 6
        return self.new["pieces"](x).log_softmax(2), overlap, self.new["timed"](x)


def train() -> None:
    torch.manual_seed(0)
    network, scenes = Spotter(), Scenes(seed=0)
    for weight in _large(network):
        if not weight.requires_grad:  # The upper half then learns to allow for the rounding.
            weight.data = _rounded(weight.data)
    borrowed = [v for k, v in network.named_parameters() if v.requires_grad and k[:3] != "new"]
    groups = [{"params": borrowed, "lr": 1.3e-4}, {"params": network.new.parameters(), "lr": 2e-3}]

    as_they_came = [weight.detach().clone() for weight in borrowed]

    def losses(step: int) -> Tensor:
        scenes.seed(step)
        for weight, original in zip(borrowed, as_they_came, strict=True):
            weight.requires_grad = step > HEADS_ONLY
            weight.data.lerp_(original, PULL * (1 - step / STEPS))
        return _losses(network, scenes, frames=(120, 200, 300, 160, 240, 400, 80)[step % 7])

    fit("spotter", network, groups, losses, STEPS)
    export(network)


def _losses(network: Spotter, scenes: Scenes, frames: int) -> Tensor:
    batch = [scenes.draw(frames) for _ in range(BATCH_FRAMES // frames)]
    spotted, overlap, timed = network(torch.tensor(np.stack([scene.mel for scene in batch])))
    overlapped = torch.tensor([scene.overlapped for scene in batch]).float()
    spelling = functional.ctc_loss(
        spotted.transpose(0, 1),
        torch.tensor([piece for scene in batch for piece in scene.pieces], dtype=torch.long),
        [frames // ROW_FRAMES] * len(batch),
        [len(scene.pieces) for scene in batch],
        reduction="none",
        zero_infinity=True,
    )
    # Being told where each piece lies, it learns in far fewer steps.
    places = torch.tensor(np.stack([scene.timed[1::ROW_FRAMES] for scene in batch]))
    timing = functional.cross_entropy(timed.transpose(1, 2), places, reduction="none").mean(1)
    return torch.stack(
        [
            (spelling * (1 - overlapped)).mean() * 40 / frames,
            (timing * (1 - overlapped)).mean(),
            functional.binary_cross_entropy_with_logits(overlap, overlapped) / 2,
        ]
    )


def _large(network: Spotter) -> list[Tensor]:
    return [weight for weight in network.parameters() if weight.numel() > LARGE]


def _grain(weight: Tensor) -> Tensor:
    """One for each output."""
    rows = weight.flatten(1)
    coarse = GRAIN * rows.std(1) * (weight.numel() > 10 * LARGE)
    grain = torch.maximum(coarse, rows.abs().amax(1) / 127) + 1e-12
    return grain.view(-1, *[1] * (weight.ndim - 1))


def _rounded(weight: Tensor) -> Tensor:
    return (weight / _grain(weight)).round() * _grain(weight)


def export(network: Spotter) -> None:
    """The large matrices are stored as small whole numbers, which compress well."""
    file = io.BytesIO()
    torch.onnx.export(
        network.eval(),
        (torch.zeros(1, LONGEST_FRAMES, BANDS),),
        file,  # type: ignore[arg-type,unused-ignore]
        input_names=["mel"],
        dynamic_axes={"mel": {1: "frames"}},
        dynamo=False,
    )
    model = onnx.load_from_string(file.getvalue())
    for tensor in list(model.graph.initializer):
        weight, name = torch.tensor(numpy_helper.to_array(tensor)), tensor.name
        if weight.numel() > LARGE:
            grain = _grain(weight.T).T if weight.ndim == 2 else _grain(weight)
            grain = grain.bfloat16().float()  # Its last two bytes are zeros, and pack away.
            whole = (weight / grain).round().to(torch.int8)
            tensor.CopyFrom(numpy_helper.from_array(whole.numpy(), f"{name}q"))
            model.graph.initializer.append(numpy_helper.from_array(grain.numpy(), f"{name}s"))
            model.graph.node.insert(0, helper.make_node("Mul", [f"{name}f", f"{name}s"], [name]))
            cast = helper.make_node("Cast", [f"{name}q"], [f"{name}f"], to=onnx.TensorProto.FLOAT)
            model.graph.node.insert(0, cast)
    plain = [{"id": lzma.FILTER_LZMA2, "lc": 0, "pb": 0}]  # One weight says nothing of the next.
    WEIGHTS.write_bytes(lzma.compress(model.SerializeToString(), filters=plain))

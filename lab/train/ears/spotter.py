"""The word spotter: Whisper's smallest encoder, taught to name the table's words by itself."""

import io
import lzma
import os

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional
from torch.utils.data import DataLoader, Dataset

from lab.sound.engines import WHISPER, fetched
from lab.train.ears.fitting import device, fit
from lab.train.ears.scenes import Scenes
from speech.audio import BANDS
from speech.pieces import BLANK, PIECES, pieces
from speech.sounds import SOUNDS, learn, sounds
from speech.spotter import LONGEST_FRAMES, ROW_FRAMES, WEIGHTS

WIDTH, HEADS = 384, 6
STEPS, BATCH_FRAMES = 4250, 12_000
LENGTHS = (120, 200, 300, 160, 240, 400, 80, 200, 300, LONGEST_FRAMES)
RATE_BORROWED = 3e-4
HEADS_ONLY = 200  # Steps before the borrowed layers may move.
# Back toward Whisper, each step and at the end, lest synthetic voices drive out the real ones.
PULL, LAST_PULL = 0.0003, 0.35
LARGE = 10_000
GRAIN = 0.19  # Weights are rounded to this share of their spread, so that the file stays small.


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
    """Log-mel frames in. Out: each row's pieces and sounds, and whether two spoke at once."""

    def __init__(self) -> None:
        super().__init__()
        self.conv1, self.conv2 = nn.Conv1d(BANDS, WIDTH, 3, 1, 1), nn.Conv1d(WIDTH, WIDTH, 3, 2, 1)
        self.layers, self.layer_norm = nn.ModuleList(Layer() for _ in range(4)), nn.LayerNorm(WIDTH)
        whisper = load_file(fetched(WHISPER, "model.safetensors"))
        self.load_state_dict({key: whisper[f"model.encoder.{key}"] for key in self.state_dict()})
        self.new = nn.ModuleDict(
            {
                "near": nn.Conv1d(WIDTH, 128, 3, padding=1),
                "pieces": nn.Linear(WIDTH + 128, len(PIECES)),
                "sounds": nn.Linear(WIDTH + 128, len(SOUNDS)),
                "overlap": nn.Linear(WIDTH + 128, 1),
            }
        )
        self.register_buffer("pace", 1e-4 ** torch.linspace(0, 1, WIDTH // 2), persistent=False)

    def forward(self, mel: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        # Every stretch is brought to the same loudness, whether whispered or shouted.
        x = ((mel - mel.amax((1, 2), keepdim=True)).clamp(min=-8) / 4 + 1.3).transpose(1, 2)
        x = functional.gelu(self.conv2(functional.gelu(self.conv1(x)))).transpose(1, 2)
        turns = torch.arange(x.shape[1], device=x.device)[:, None] * self.pace
        x = x + torch.cat([turns.sin(), turns.cos()], 1)
        x = self.layers[1](self.layers[0](x))
        x = (x[:, ::2] + x[:, 1::2]) / 2  # Half the rows, half the work.
        x = self.layer_norm(self.layers[3](self.layers[2](x)))
        x = functional.dropout(x, 0.1, self.training)
        x = torch.cat([x, functional.gelu(self.new["near"](x.transpose(1, 2))).transpose(1, 2)], 2)
        named, sounded = (self.new[head](x).float().log_softmax(2) for head in ("pieces", "sounds"))
        return named, sounded, self.new["overlap"](x).float().logsumexp(1)[:, 0] - 6


class Batches(Dataset):
    """One for each step."""

    def __init__(self) -> None:
        self._scenes = Scenes()

    def __getitem__(self, step: int) -> dict[str, Tensor]:
        self._scenes.seed(step)
        frames = LENGTHS[step % len(LENGTHS)]
        batch = [self._scenes.draw(frames) for _ in range(BATCH_FRAMES // frames)]
        made = {
            "mel": torch.tensor(np.stack([scene.mel for scene in batch])),
            "overlapped": torch.tensor([float(scene.overlapped) for scene in batch]),
        }
        learn(word for scene in batch for word in scene.words)
        for name, spell in (("pieces", pieces), ("sounds", sounds)):
            spellings = [spell(scene.words) for scene in batch]
            made[name] = torch.tensor([one for run in spellings for one in run], dtype=torch.long)
            made[f"{name} each"] = torch.tensor([len(run) for run in spellings])
        return made


def train() -> None:
    torch.manual_seed(0)
    workers = max(1, (os.cpu_count() or 1) - 2)
    batches = DataLoader(Batches(), None, sampler=range(STEPS), num_workers=workers)
    network = Spotter().to(device())
    borrowed = [weight for name, weight in network.named_parameters() if not name.startswith("new")]
    as_they_came = [weight.detach().clone() for weight in borrowed]

    def pull(share: float) -> None:
        for weight, original in zip(borrowed, as_they_came, strict=True):
            weight.data.lerp_(original, share)

    def losses(batch: dict[str, Tensor]) -> Tensor:
        pull(PULL)
        return _losses(network, batch)

    groups = [
        {"params": borrowed, "lr": RATE_BORROWED, "waits": HEADS_ONLY},
        {"params": network.new.parameters(), "lr": 1.5e-3},
    ]
    fit("spotter", network, groups, losses, batches, STEPS)
    pull(LAST_PULL)
    export(network.cpu())


def _losses(network: Spotter, batch: dict[str, Tensor]) -> Tensor:
    mel, overlapped = batch["mel"].to(device()), batch["overlapped"].to(device())
    with torch.autocast("cuda", torch.bfloat16, enabled=mel.is_cuda):
        *spotted, overlap = network(mel)
    rows, losses = [mel.shape[1] // ROW_FRAMES] * len(mel), []
    for name, said, weight in zip(("pieces", "sounds"), spotted, (10, 3), strict=True):
        wanted = batch[name].to(device()), rows, batch[f"{name} each"].tolist()
        each = functional.ctc_loss(said.transpose(0, 1), *wanted, BLANK, "none", True)
        losses.append((each * (1 - overlapped)).mean() * weight / rows[0])
    two = functional.binary_cross_entropy_with_logits(overlap, overlapped) / 2
    return torch.stack([*losses, two])


def _grain(weight: Tensor) -> Tensor:
    """One for each output."""
    rows = weight.flatten(1)
    coarse = GRAIN * rows.std(1) * (weight.numel() > 10 * LARGE)
    grain = torch.maximum(coarse, rows.abs().amax(1) / 127) + 1e-12
    return grain.view(-1, *[1] * (weight.ndim - 1))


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

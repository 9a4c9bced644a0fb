"""Trains speech/spotter.onnx: python -m lab.train.ears.spotter. It resumes where it stopped."""

import io
import time

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch.nn import functional

from lab import vosk_model
from lab.real import CACHE
from lab.train.ears.network import LAYERS, MEMORY, WIDTH, Kaldi, Spotter
from lab.train.ears.scenes import ROWS, Scenes
from speech.audio import BANDS
from speech.pieces import BLANK
from speech.spotter import LATE_ROWS, WEIGHTS

STEPS, BATCH = 2400, 8
HEADS_ONLY = 150  # Steps before the borrowed layers may move.
CHECKPOINT = CACHE / "ears" / "spotter.pt"


def train() -> Spotter:
    torch.manual_seed(0)
    network = Spotter(Kaldi(vosk_model.folder() / "am" / "final.mdl"))
    borrowed = [value for name, value in network.named_parameters() if not name.startswith("new")]
    groups = [{"params": borrowed}, {"params": network.new.parameters()}]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0, fused=True)
    done = 0
    if CHECKPOINT.exists():
        done, weights, moments = torch.load(CHECKPOINT)
        network.load_state_dict(weights)
        optimiser.load_state_dict(moments)
    scenes, memory, losses = Scenes(seed=done), torch.zeros(1, BATCH, MEMORY), []
    for step in range(done + 1, STEPS + 1):
        for value in borrowed:
            value.requires_grad = step > HEADS_ONLY
        fade = min(1, step / 20, 1.5 * (1.01 - step / STEPS))
        optimiser.param_groups[0]["lr"] = 1.5e-4 * fade * min(1, max(step - HEADS_ONLY, 0) / 50)
        optimiser.param_groups[1]["lr"] = 3e-3 * fade
        # A memory carried over from another scene teaches it to forget, as it must in an hour.
        memory = memory.detach() * (torch.rand(1, BATCH, 1) < 0.5)
        loss, memory = _losses(network, scenes, memory)
        optimiser.zero_grad()
        loss.sum().backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 2)
        optimiser.step()
        losses.append(loss.detach())
        if step % 100 == 0:
            print(step, torch.stack(losses[-100:]).mean(0), f"{time.process_time():.0f} s")
            torch.save((step, network.state_dict(), optimiser.state_dict()), CHECKPOINT)
    return network


def _losses(network: Spotter, scenes: Scenes, memory: torch.Tensor) -> tuple[torch.Tensor, ...]:
    batch = [scenes.draw() for _ in range(BATCH)]
    mel = torch.tensor(np.stack([scene.mel for scene in batch]))
    spotted, talking, _, memory = network(mel, torch.zeros(LAYERS, BATCH, 2, WIDTH), memory)
    talkers = torch.tensor(np.stack([scene.talkers for scene in batch]))
    now, late = (functional.pad(talkers, (rows, -rows)) for rows in (1, LATE_ROWS))
    # A piece named after its word has ended would hold up every hearing.
    after = (late == 0)[..., None] & (torch.arange(spotted.shape[2]) != BLANK)
    labels = [scene.pieces or [] for scene in batch]
    each = functional.ctc_loss(
        (spotted - 8 * after).log_softmax(2).transpose(0, 1),
        torch.tensor([piece for label in labels for piece in label], dtype=torch.long),
        [ROWS] * BATCH,
        [len(label) for label in labels],
        reduction="none",
    )
    each = each - (spotted[..., BLANK] * (late == 0)).sum(1)
    clear = torch.tensor([scene.pieces is not None for scene in batch])
    truth = torch.stack([now > 0, late > 0, late > 1], 2).float()
    voiced = functional.binary_cross_entropy_with_logits(talking, truth)
    return torch.stack([(each * clear).mean() / 10, 3 * voiced]), memory


def export(network: Spotter) -> None:
    """One step of one stream, with the large matrices stored as bytes."""
    example = torch.zeros(1, 10, BANDS), torch.zeros(LAYERS, 1, 2, WIDTH), torch.zeros(1, 1, MEMORY)
    file = io.BytesIO()
    names = ["mel", "past", "memory"]
    torch.onnx.export(network.eval(), example, file, input_names=names, dynamo=False)  # type: ignore[arg-type,unused-ignore]
    model = onnx.load_from_string(file.getvalue())
    for tensor in list(model.graph.initializer):
        values, name = numpy_helper.to_array(tensor), tensor.name
        if values.ndim == 2 and values.size > 50_000:
            scale = abs(values).max(axis=0) / 127 + 1e-12
            tensor.CopyFrom(
                numpy_helper.from_array(np.rint(values / scale).astype("b"), f"{name}q")
            )
            model.graph.initializer.append(numpy_helper.from_array(scale, f"{name}s"))
            model.graph.node.insert(0, helper.make_node("Mul", [f"{name}f", f"{name}s"], [name]))
            cast = helper.make_node("Cast", [f"{name}q"], [f"{name}f"], to=onnx.TensorProto.FLOAT)
            model.graph.node.insert(0, cast)
    onnx.save(model, WEIGHTS)


if __name__ == "__main__":
    torch.set_num_threads(1)
    export(train())

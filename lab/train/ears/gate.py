"""The gate: a tiny network that tells a talker at the table from the babble of the room."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from lab.train.ears.fitting import fit
from lab.train.ears.scenes import Scenes
from speech.audio import BANDS
from speech.gate import LATE_ROWS, ROW_FRAMES, WEIGHTS

MEMORY = 64
STEPS, BATCH, ROWS = 1000, 24, 200
FRESH = 4  # Scenes made for each step. The rest of a batch are old ones, for speed.


class Gate(nn.Module):
    """For each row: is someone speaking now, and were they LATE_ROWS ago? Gain does not matter."""

    def __init__(self) -> None:
        super().__init__()
        self.first = nn.Sequential(nn.Linear(2 * BANDS + ROW_FRAMES, 96), nn.ReLU())
        self.memory = nn.GRU(96, MEMORY, batch_first=True)
        self.last = nn.Linear(MEMORY, 2)

    def forward(
        self, mel: Tensor, floor: Tensor, peak: Tensor, age: Tensor, memory: Tensor
    ) -> tuple[Tensor, ...]:
        """All but `mel` are carried from step to step, and are zero at first."""
        cues = []
        for frames in mel.view(mel.shape[0], -1, ROW_FRAMES, BANDS).unbind(1):
            levels = 10 + (frames * 2.3).logsumexp(2) / 2.3
            peak = torch.maximum(peak - 0.003, levels.amax(1, keepdim=True))
            row, age = torch.maximum(10 + frames.mean(1), peak - 8), age + 1
            pace = torch.maximum(torch.where(row < floor, 0.1, 0.01), 1 / age)
            floor = floor + pace * (row - floor)
            cues.append(
                torch.cat([row - floor, (row - peak) / 2 + 2, (levels - peak).clamp(-5)], 1)
            )
        remembered, memory = self.memory(self.first(torch.stack(cues, 1)), memory)
        return self.last(remembered), floor, peak, age, memory


def train() -> None:
    torch.manual_seed(0)
    network, scenes, rng = Gate(), Scenes(), np.random.default_rng(0)
    made = [scenes.draw(ROWS * ROW_FRAMES, 2.5) for _ in range(BATCH)]
    memory = torch.zeros(1, BATCH, MEMORY)

    def losses(_: int) -> Tensor:
        nonlocal memory
        made.extend(scenes.draw(ROWS * ROW_FRAMES, 2.5) for _ in range(FRESH))
        batch = [made[n] for n in rng.integers(len(made), size=BATCH)]
        mel = torch.tensor(np.stack([scene.mel for scene in batch]))
        talking = torch.tensor(np.stack([scene.talking[1::ROW_FRAMES] for scene in batch])).float()
        # Half start as in mid-game, with earlier speech remembered, some of it shouted.
        old = torch.rand(BATCH, 1) < 0.5
        peak = (10 + mel.amax((1, 2))[:, None] + 2 * torch.rand(BATCH, 1) - 0.5) * old
        floor = 10 + mel.sort(1).values[:, mel.shape[1] // 5]
        said, *_, memory = network(mel, floor, peak, 100.0 * old, memory.detach() * old)
        truth = torch.stack([functional.pad(talking, (n, -n)) for n in (0, LATE_ROWS)], 2)
        return functional.binary_cross_entropy_with_logits(said, truth, reduction="none").mean(
            (0, 1)
        )

    fit(
        "gate", network, [{"params": network.parameters(), "lr": 4e-3}], losses, range(STEPS), STEPS
    )
    shapes = {"mel": (1, 2 * ROW_FRAMES, BANDS), "floor": (1, BANDS), "peak": (1, 1), "age": (1, 1)}
    shapes["memory"] = (1, 1, MEMORY)
    example = tuple(torch.zeros(shape) for shape in shapes.values())
    torch.onnx.export(network.eval(), example, WEIGHTS, input_names=list(shapes), dynamo=False)

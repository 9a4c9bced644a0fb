"""The training loop of both networks. It resumes where it stopped."""

import time
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

from lab.train.ears.talkers import FOLDER


def fit(
    name: str,
    network: nn.Module,
    groups: list[dict[str, Any]],
    losses: Callable[[int], Tensor],
    steps: int,
) -> None:
    rates, checkpoint = [group["lr"] for group in groups], FOLDER / f"{name}.pt"
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0, fused=True)
    done, recent = 0, []
    if checkpoint.exists():
        done, weights = torch.load(checkpoint)
        network.load_state_dict(weights)
    for step in range(done + 1, steps + 1):
        for group, rate in zip(optimiser.param_groups, rates, strict=True):
            group["lr"] = rate * min(1, (step - done) / 20, 1.5 * (1.01 - step / steps))
        loss = losses(step)
        optimiser.zero_grad()
        loss.sum().backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 2)
        optimiser.step()
        recent.append(loss.detach())
        if step % 100 == 0:
            means = torch.stack(recent[-100:]).mean(0).numpy().round(3)
            print(f"{name} {step}/{steps}: {means}, {time.process_time():.0f} s", flush=True)
            torch.save((step, network.state_dict()), checkpoint)

"""The training loop of both networks."""

from collections.abc import Callable, Iterable
from typing import Any

import torch
from torch import Tensor, nn

WARM_UP = 100

torch.set_num_threads(1)


def device() -> str:
    return "cuda" if torch.cuda.is_available() else "cpu"


def fit(
    name: str,
    network: nn.Module,
    groups: list[dict[str, Any]],
    losses: Callable[[Any], Tensor],
    batches: Iterable[Any],
    steps: int,
) -> None:
    rates, recent = [group["lr"] for group in groups], []
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0, fused=True)
    for step, batch in enumerate(batches, 1):
        for group, rate in zip(optimiser.param_groups, rates, strict=True):
            warmth = max(0, step - group.get("waits", 0)) / WARM_UP
            group["lr"] = rate * min(1, warmth, 1.5 * (1.01 - step / steps))
        loss = losses(batch)
        optimiser.zero_grad()
        loss.sum().backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 2)
        optimiser.step()
        recent.append(loss.detach())
        if step % 100 == 0:
            means = torch.stack(recent[-100:]).mean(0).cpu().numpy().round(3)
            print(f"{name} {step}/{steps}: {means}", flush=True)

"""Muon, which learns these small networks in far fewer steps than Adam.

PyTorch's own works in 16 bits, which on most processors costs more than the network does.
"""

from collections.abc import Iterable

import torch
from torch import Tensor

MOMENTUM = 0.9
DECAY = 0.03


class Muon(torch.optim.Optimizer):
    def __init__(self, kernels: Iterable[Tensor], rate: Tensor) -> None:
        super().__init__(kernels, {"lr": rate})
        for kernel in self.param_groups[0]["params"]:
            self.state[kernel]["drift"] = torch.zeros_like(kernel)

    @torch.no_grad()
    def step(self) -> None:
        rate = self.param_groups[0]["lr"]
        for kernel in self.param_groups[0]["params"]:
            drift = self.state[kernel]["drift"]
            drift.lerp_(kernel.grad, 1 - MOMENTUM)
            update = _orthogonal(kernel.grad.lerp(drift, MOMENTUM).flatten(1))
            kernel.mul_(1 - rate * DECAY).sub_(update.view(kernel.shape) * rate)


def _orthogonal(matrix: Tensor) -> Tensor:
    """Newton-Schulz steps bring every singular value near 1."""
    x = matrix / (matrix.norm() + 1e-7)
    for _ in range(5):
        gram = x @ x.T
        x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return x

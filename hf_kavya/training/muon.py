"""Muon for devices that are slow at bfloat16."""

from typing import Any

import torch


class Float32Muon(torch.optim.Muon):
    """torch's Muon always multiplies in bfloat16, which a CPU with only AVX2 emulates at a small part of the speed.

    This takes the same step in 32 bits, with Nesterov momentum and `match_rms_adamw`. The two share their state's
    format, so a run may resume on another kind of machine.
    """

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for matrix in group["params"]:
                if matrix.grad is None:
                    continue
                momentum = self.state[matrix].setdefault("momentum_buffer", torch.zeros_like(matrix))
                momentum.lerp_(matrix.grad, 1 - group["momentum"])
                direction = _orthogonalised(matrix.grad.lerp(momentum, group["momentum"]), group)
                matrix.mul_(1 - group["lr"] * group["weight_decay"])
                matrix.sub_(direction, alpha=group["lr"] * 0.2 * max(matrix.shape) ** 0.5)


def _orthogonalised(matrix: torch.Tensor, group: dict[str, Any]) -> torch.Tensor:
    """Newton-Schulz steps, which bring every singular value near 1. They are cheaper on a wide matrix."""
    rows, columns = matrix.shape
    if rows > columns:
        return _orthogonalised(matrix.T, group).T
    matrix = matrix / matrix.norm().clamp(min=group["eps"])
    # Steps taken together make two fewer products with the matrix each, and three more of its Gram matrix's size.
    runs = [group["ns_steps"]] if 2 * columns > 3 * rows else [1] * group["ns_steps"]
    for steps in runs:
        matrix = _multiplier(matrix @ matrix.T, steps, *group["ns_coefficients"]) @ matrix
    return matrix


def _multiplier(gram: torch.Tensor, steps: int, linear: float, cubic: float, quintic: float) -> torch.Tensor:
    """What so many steps multiply a matrix by. In 16 bits, the rounding errors of several would grow."""
    factor = gram.addmm(gram, gram, beta=cubic, alpha=quintic)
    factor.diagonal().add_(linear)
    if steps == 1:
        return factor
    return _multiplier(factor @ gram @ factor.T, steps - 1, linear, cubic, quintic) @ factor

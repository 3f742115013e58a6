"""Muon for the hidden matrices, and AdamW for everything else."""

import torch
from torch import nn

from hf_kavya.training.recipe import Stage

_WARM_UP_SHARE = 0.03
_DECAY_SHARE = 0.7


def make_optimizers(module: nn.Module, stage: Stage) -> list[torch.optim.Optimizer]:
    tables = [layer.weight for layer in module.modules() if isinstance(layer, nn.Embedding)]
    matrices: list[nn.Parameter] = []
    vectors: list[nn.Parameter] = []
    for name, parameter in module.named_parameters():
        if not any(parameter is table for table in tables):
            is_hidden = parameter.ndim == 2 and min(parameter.shape) > 2 and "classifier" not in name
            (matrices if is_hidden else vectors).append(parameter)
    groups = [
        {"params": tables, "lr": stage.embedding_learning_rate, "weight_decay": stage.weight_decay},
        {"params": vectors, "lr": stage.learning_rate, "weight_decay": 0.0},
    ]
    optimizers = [
        torch.optim.Muon(matrices, stage.learning_rate, stage.weight_decay, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(groups, betas=(0.9, 0.99), fused=True),
    ]
    for optimizer in optimizers:
        for group in optimizer.param_groups:
            group["peak_lr"] = group["lr"]
    return optimizers


def set_learning_rates(optimizers: list[torch.optim.Optimizer], step: int, steps: int) -> None:
    """A short warm-up, a plateau, then a straight line to zero."""
    factor = min((step + 1) / (_WARM_UP_SHARE * steps), 1.0, (steps - step) / (_DECAY_SHARE * steps))
    for optimizer in optimizers:
        for group in optimizer.param_groups:
            group["lr"] = factor * group["peak_lr"]

"""Muon for the hidden matrices, and AdamW for everything else."""

import torch
from torch import nn

from hf_kavya.precision import has_fast_bf16
from hf_kavya.training.muon import Float32Muon
from hf_kavya.training.schedule import Schedule

_WARM_UP_SHARE = 0.03
_DECAY_SHARE = 0.7


def make_optimizers(module: nn.Module, schedule: Schedule) -> list[torch.optim.Optimizer]:
    tables = dict.fromkeys(layer.weight for layer in module.modules() if isinstance(layer, nn.Embedding))
    matrices: list[nn.Parameter] = []
    vectors: list[nn.Parameter] = []
    for name, parameter in module.named_parameters():
        if parameter not in tables:
            is_hidden = parameter.ndim == 2 and min(parameter.shape) > 2 and "classifier" not in name
            (matrices if is_hidden else vectors).append(parameter)
    groups = [
        {"params": list(tables), "lr": schedule.embedding_learning_rate, "weight_decay": schedule.weight_decay},
        {"params": vectors, "lr": schedule.learning_rate, "weight_decay": 0.0},
    ]
    muon = torch.optim.Muon if has_fast_bf16(matrices[0].device) else Float32Muon
    optimizers = [
        muon(matrices, schedule.learning_rate, schedule.weight_decay, adjust_lr_fn="match_rms_adamw"),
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

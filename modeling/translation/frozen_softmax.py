"""Cross-entropy against an output matrix that does not learn."""

from typing import Any

import torch
from torch import Tensor

# Few enough that their logits stay in a processor's cache. A GPU wants them all at once.
_CPU_ROWS = 128


def frozen_cross_entropy(states: Tensor, weight: Tensor, bias: Tensor, labels: Tensor) -> Tensor:
    """The summed loss of `labels` under `states @ weight.T + bias`, without ever holding all the logits."""
    return _FrozenCrossEntropy.apply(states, weight, bias, labels)


class _FrozenCrossEntropy(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, states: Tensor, weight: Tensor, bias: Tensor, labels: Tensor) -> Tensor:
        rows = _CPU_ROWS if states.is_cpu else len(states)
        loss, state_gradients, bias_gradient = bias.new_zeros(()), [], torch.zeros_like(bias)
        for part, wanted in zip(states.split(rows), labels[:, None].split(rows), strict=True):
            errors = torch.addmm(bias, part, weight.T).softmax(-1)
            # The floor keeps a hopeless label's loss finite, and does not touch the gradient.
            loss -= errors.gather(1, wanted).to(loss.dtype).clamp(min=torch.finfo(loss.dtype).tiny).log().sum()
            # The gradient of the logits is the probabilities, less one at the label.
            errors.scatter_add_(1, wanted, -torch.ones_like(wanted, dtype=errors.dtype))
            state_gradients.append(errors @ weight)
            bias_gradient += errors.sum(0)
        context.save_for_backward(torch.cat(state_gradients).to(states.dtype), bias_gradient)
        return loss

    @staticmethod
    def backward(context: Any, scale: Tensor) -> tuple[Tensor, None, Tensor, None]:
        state_gradient, bias_gradient = context.saved_tensors
        return scale * state_gradient, None, scale * bias_gradient, None

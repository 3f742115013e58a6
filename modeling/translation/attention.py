"""Attention for sentences on a CPU, where plain products are twice as quick as the fused kernel."""

from typing import Any

import torch
from torch import Tensor, nn
from transformers import AttentionInterface, AttentionMaskInterface
from transformers.masking_utils import eager_mask
from transformers.models.mbart.modeling_mbart import eager_attention_forward

CPU_ATTENTION = "kavya_cpu"


def _attend(module: nn.Module, query: Tensor, key: Tensor, value: Tensor, *args: Any, **kwargs: Any) -> Any:
    if query.size(2) > 1:
        return eager_attention_forward(module, query, key, value, *args, **kwargs)
    # Each step of a search has a new shape, and compiling its bfloat16 kernel takes longer than the product.
    with torch.autocast(query.device.type, enabled=False):
        attended, weights = eager_attention_forward(module, query.float(), key.float(), value.float(), *args, **kwargs)
    return attended.to(query.dtype), weights


AttentionInterface.register(CPU_ATTENTION, _attend)
AttentionMaskInterface.register(CPU_ATTENTION, eager_mask)

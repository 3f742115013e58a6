"""Computing in bfloat16 where it is quicker than 32 bits."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

import torch
from torch.nn.attention import SDPBackend, sdpa_kernel

# All but cuDNN's, which torch prefers in bfloat16. It builds a kernel for each new shape, and most batches have one.
_GPU_ATTENTION = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]


def has_fast_bf16(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()


@contextmanager
def fast_precision(device: torch.device) -> Iterator[None]:
    """A context that computes in bfloat16 where that is quicker, and otherwise changes nothing."""
    attention = sdpa_kernel(_GPU_ATTENTION) if device.type == "cuda" else nullcontext()
    with attention, torch.autocast(device.type, torch.bfloat16, enabled=has_fast_bf16(device)):
        yield


def in_autocast_type(states: torch.Tensor) -> torch.Tensor:
    """Cast ahead of autocast: an LSTM picks its kernel by the type that it is given."""
    device = states.device.type
    return states.to(torch.get_autocast_dtype(device)) if torch.is_autocast_enabled(device) else states

"""Computing in bfloat16 where it is quicker than 32 bits."""

import torch


def has_fast_bf16(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()


def fast_precision(device: torch.device) -> torch.autocast:
    """A context that computes in bfloat16 where that is quicker, and otherwise changes nothing."""
    return torch.autocast(device.type, torch.bfloat16, enabled=has_fast_bf16(device))


def in_autocast_type(states: torch.Tensor) -> torch.Tensor:
    """Cast ahead of autocast: an LSTM picks its kernel by the type that it is given."""
    device = states.device.type
    return states.to(torch.get_autocast_dtype(device)) if torch.is_autocast_enabled(device) else states

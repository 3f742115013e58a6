"""Whether bfloat16 is quicker than 32 bits on this machine."""

import torch


def has_fast_bf16(device: torch.device | None = None) -> bool:
    if torch.cuda.is_available() and (device is None or device.type == "cuda"):
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return (device is None or device.type == "cpu") and torch.cpu._is_avx512_bf16_supported()


def fast_precision(device: torch.device) -> torch.autocast:
    """A context that computes in bfloat16 where that is quicker, and otherwise changes nothing."""
    return torch.autocast(device.type, torch.bfloat16, enabled=has_fast_bf16(device))

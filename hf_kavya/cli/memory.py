"""Flat memory over a file of any length."""

import os

# torch and oneDNN each keep kernels for the last 1,024 batch shapes. That is hundreds of megabytes, and saves no time.
_KERNEL_CACHES = {"LRU_CACHE_CAPACITY": "1", "ONEDNN_PRIMITIVE_CACHE_CAPACITY": "32"}


def limit_kernel_caches() -> None:
    """It must come before a model first runs."""
    for variable, size in _KERNEL_CACHES.items():
        os.environ.setdefault(variable, size)

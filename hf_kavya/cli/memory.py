"""Memory settings that suit a command, and that a library should not make."""

import atexit
import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager

# torch and oneDNN each keep kernels for the last 1,024 batch shapes. That is hundreds of megabytes, and saves no time.
_KERNEL_CACHES = {"LRU_CACHE_CAPACITY": "1", "ONEDNN_PRIMITIVE_CACHE_CAPACITY": "32"}


def limit_kernel_caches() -> None:
    """It must come before a model first runs."""
    for variable, size in _KERNEL_CACHES.items():
        os.environ.setdefault(variable, size)


@contextmanager
def long_lived_objects() -> Iterator[None]:
    """For loading a model. The collector would otherwise walk all of torch's objects again and again."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
        # triton, which comes with torch's CUDA build, reports whatever is still frozen at exit as a leak.
        atexit.register(gc.unfreeze)

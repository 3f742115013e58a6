"""`kavya serve`."""

from typing import Annotated

from typer import Option

import hf_kavya
from hf_kavya.cli.memory import limit_kernel_caches
from hf_kavya.cli.options import Model


def serve(
    port: Annotated[int, Option("--port", min=1, max=65535)] = 7860,
    host: Annotated[str, Option("--host", help="0.0.0.0 lets other computers in.")] = "127.0.0.1",
    model: Model = None,
) -> None:
    """Open the reader, a page for students and teachers."""
    from hf_kavya.app.page import launch

    limit_kernel_caches()
    launch(hf_kavya.load(model), host, port)

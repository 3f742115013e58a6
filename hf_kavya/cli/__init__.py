"""The `kavya` command. Each subcommand imports what it needs when it runs, so that --help is instant."""

import os
import sys
from collections.abc import Callable

import typer

from hf_kavya.cli.convert import anvaya, split
from hf_kavya.cli.evaluate import evaluate
from hf_kavya.cli.publish import export, push
from hf_kavya.cli.serve import serve
from hf_kavya.cli.train import train
from hf_kavya.errors import KavyaError

_EXTRA_OF = {"gradio": "app"} | dict.fromkeys(("accelerate", "datasets", "evaluate", "pydantic"), "train")


def make_app(*commands: Callable[..., None]) -> typer.Typer:
    app = typer.Typer(
        help="Word order in Indian languages.",
        add_completion=False,
        no_args_is_help=len(commands) > 1,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )
    for command in commands:
        app.command()(command)
    return app


def run(app: typer.Typer) -> None:
    """Run an app, with whatever a user can cause as one line on standard error."""
    for quiet in ("HF_HUB_DISABLE_PROGRESS_BARS", "HF_DATASETS_DISABLE_PROGRESS_BARS"):
        os.environ.setdefault(quiet, "1")
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
    try:
        app()
    except KavyaError as error:
        sys.exit(f"kavya: {error}")
    except OSError as error:
        sys.exit(f"kavya: {error.filename}: {error.strerror}" if error.filename else f"kavya: {error}")
    except ModuleNotFoundError as error:
        if error.name not in _EXTRA_OF:
            raise
        sys.exit(f"kavya: this needs {error.name}; install hf-kavya with its [{_EXTRA_OF[error.name]}] extra")


def main() -> None:
    run(make_app(anvaya, split, serve, train, evaluate, export, push))

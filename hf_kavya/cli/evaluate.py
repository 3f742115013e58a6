"""`kavya evaluate`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import hf_kavya
from hf_kavya.cli.options import Model
from hf_kavya.errors import KavyaError
from hf_kavya.metrics import Task


def evaluate(
    references: Annotated[Path, Argument(help="CSV, TSV or JSONL with verse and anvaya (for split: text and words).")],
    task: Annotated[Task, Option("--task", help="From the raw verse, from split words, or splitting.")] = Task.ANVAYA,
    model: Model = None,
    system: Annotated[Path | None, Option("--system", help="Score this file of output, a line a row.")] = None,
    against: Annotated[
        str | None, Option("--against", help="A second model or file of output to test against.")
    ] = None,
) -> None:
    """Score a model or another system's output, beside the input left alone."""
    from hf_kavya.evaluation import read_references

    if model and system:
        raise KavyaError("give either --model or --system; to compare two, add --against")
    truth = read_references(references, task)
    outputs = _read_outputs(system) if system else truth.outputs_of(hf_kavya.load(model))
    report = {
        "rows": len(truth.inputs),
        "scores": truth.scores(outputs),
        "input_left_alone": truth.scores(truth.inputs),
    }
    if against:
        others = _read_outputs(Path(against)) if Path(against).is_file() else truth.outputs_of(hf_kavya.load(against))
        report |= {"against": truth.scores(others), "p_values": truth.p_values(outputs, others)}
    print(json.dumps(report))


def _read_outputs(path: Path) -> list[str]:
    from hf_kavya.text.lines import read_lines

    with path.open("rb") as file:
        return list(read_lines(file, str(path)))

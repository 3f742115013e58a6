"""`kavya evaluate`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import hf_kavya
from hf_kavya.cli.options import Model
from hf_kavya.errors import KavyaError
from hf_kavya.metrics import Task
from hf_kavya.text.lines import open_lines


def evaluate(
    references: Annotated[Path, Argument(help="Verses and anvayas, texts and words, or sentence pairs.")],
    task: Annotated[Task, Option("--task", help="What the system is asked to do.")] = Task.ANVAYA,
    model: Model = None,
    system: Annotated[Path | None, Option("--system", help="Score this file of output, a line a row.")] = None,
    against: Annotated[
        str | None, Option("--against", help="A second model or file of output to test against.")
    ] = None,
    languages: Annotated[
        str | None, Option("--languages", help="For translate: the pairs' order, as en-hi.", show_default="the model's")
    ] = None,
    to: Annotated[str | None, Option("--to", help="For translate: the output's.", show_default="the second")] = None,
) -> None:
    """Score a model or another system's output, beside the input left alone."""
    from hf_kavya.evaluation import read_references

    if model and system:
        raise KavyaError("give either --model or --system; to compare two, add --against")
    if task == Task.TRANSLATE:
        from hf_kavya.translation.evaluation import evaluate_translation

        if not (model or system):
            raise KavyaError("no translator comes with the package: give --model or --system")
        names = [str(name) for name in (model, system, against) if name]
        return print(json.dumps(evaluate_translation(references, names, languages, to)))
    if languages or to:
        raise KavyaError("--languages and --to go with --task translate")
    truth = read_references(references, task)
    outputs = list(open_lines(system)) if system else truth.outputs_of(hf_kavya.load(model))
    report = {
        "rows": len(truth.inputs),
        "scores": truth.scores(outputs),
        "input_left_alone": truth.scores(truth.inputs),
    }
    if against:
        others = (
            list(open_lines(Path(against))) if Path(against).is_file() else truth.outputs_of(hf_kavya.load(against))
        )
        report |= {"against": truth.scores(others), "p_values": truth.p_values(outputs, others)}
    print(json.dumps(report))

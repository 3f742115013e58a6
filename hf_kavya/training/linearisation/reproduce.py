"""Train and score every system of the paper's tables."""

import json
from pathlib import Path

from datasets.fingerprint import Hasher

import hf_kavya
from hf_kavya.errors import KavyaError
from hf_kavya.evaluation import References, presplit_text, read_references
from hf_kavya.files import atomic_path
from hf_kavya.linearising import outputs_of
from hf_kavya.metrics import Task
from hf_kavya.metrics.words import words_of
from hf_kavya.modeling import BpeTokenizer, LineariserConfig, LineariserModel
from hf_kavya.precision import fast_precision
from hf_kavya.text.scripts import Scheme
from hf_kavya.training.linearisation.recipe import System
from hf_kavya.training.linearisation.rows import all_systems
from hf_kavya.training.linearisation.systems import Systems
from hf_kavya.training.linearisation.tables import Outputs, Tables
from hf_kavya.training.loop import read_log
from hf_kavya.training.runner import MODEL_FOLDER

TABLES_FILE = "tables.md"
_OUTPUTS_FILE = "outputs.json"


def reproduce(systems: Systems, test_file: Path | None, only: list[str]) -> Path:
    """Write the tables and return their file. With `only`, just train and run the systems of those names."""
    full = System(encoding=systems.recipe.system.encoding)
    by_name = {system.name: system for system in all_systems(full)}
    if unknown := set(only) - by_name.keys():
        raise KavyaError(f"the tables have no system {min(unknown)!r}; they have {', '.join(by_name)}")
    test = read_references(test_file, Task.ORDER) if test_file else _ramayana_test(systems)
    bags = words_of(test.inputs)
    outputs = {name: _outputs(systems, by_name[name], bags) for name in only or by_name}
    path = systems.runner.output / TABLES_FILE
    if not only and systems.runner.accelerator.is_main_process:
        default = test.compared(test.outputs_of(hf_kavya.load()))
        tables = Tables(bags, test.references, BpeTokenizer.from_pretrained(systems.tokenizer(full)), outputs)
        with atomic_path(path) as draft:
            draft.write_text(tables.markdown(full, default), encoding="utf-8")
    return systems.runner.output if only else path


def _ramayana_test(systems: Systems) -> References:
    pairs = systems.corpora.load("ramayana")["test"].to_list()
    references = [[pair["words"][at] for at in pair["order"]] for pair in pairs]
    return References(Task.ORDER, [presplit_text(pair, Scheme.Devanagari) for pair in pairs], references)


def _outputs(systems: Systems, system: System, bags: list[list[str]]) -> Outputs:
    trained = systems.model(system)

    def write(folder: Path) -> None:
        model = LineariserModel.from_pretrained(trained).to(systems.runner.accelerator.device)
        with fast_precision(model.device):
            found = {"orders": outputs_of(model, bags)}
            found["from_verse"] = outputs_of(model, bags, "verse") if system.model == "convs2s" else []
        (folder / _OUTPUTS_FILE).write_text(json.dumps(found))

    folder = systems.runner.made(f"{system.name}/test-{Hasher.hash(json.dumps(bags))}", {}, write)
    stages = [systems.runner.output / system.name, trained.parent]
    summaries = list(map(_summary, dict.fromkeys(stages)))
    return Outputs(**json.loads((folder / _OUTPUTS_FILE).read_text()), stages=summaries)


def _summary(stage: Path) -> dict[str, float]:
    results = LineariserConfig.from_pretrained(stage / MODEL_FOLDER).results
    return {"seconds": read_log(stage)[-1]["seconds"]} | (results[0]["scores"] if results else {})

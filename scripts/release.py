"""Pack a trained model in 16 bits, with its scores in the card: release.py MODEL TEST_SETS NEW_FOLDER"""

from pathlib import Path

import typer

from hf_kavya.analyser import Analyser
from hf_kavya.evaluation import read_references
from hf_kavya.files import new_folder
from hf_kavya.loading import load_model
from hf_kavya.metrics import Task
from hf_kavya.modeling import LineariserModel

_TEST_SETS = (
    ("Rāmāyaṇa test", "ramayana.test.jsonl", Task.ORDER),
    ("Rāmāyaṇa test", "ramayana.test.jsonl", Task.ANVAYA),
    ("Gītā", "gita.test.jsonl", Task.ANVAYA),
    ("Śiśupālavadha", "sisupalavadha.test.jsonl", Task.ANVAYA),
    ("SIGHUM", "sighum.test.jsonl", Task.SPLIT),
)
_TASK_NAMES = {Task.ORDER: "order of split words", Task.ANVAYA: "anvaya of raw verse", Task.SPLIT: "splitting"}


def main(model_folder: Path, test_sets: Path, target: Path) -> None:
    # Stored in 16 bits to halve the size, and scored after that rounding. The config still asks for 32.
    model = load_model(model_folder).half().float()
    analyser, model.config.results = Analyser(model), []
    with new_folder(target) as draft:
        # A lineariser splits nothing, and is measured where its paper measured it.
        for name, file, task in _TEST_SETS[:1] if isinstance(model, LineariserModel) else _TEST_SETS:
            truth = read_references(test_sets / file, task)
            scores = {"scores": truth.scores(truth.outputs_of(analyser)), "baseline": truth.scores(truth.inputs)}
            model.config.results.append({"dataset": name, "task": _TASK_NAMES[task], **scores})
        # By address, so that tied weights stay one tensor.
        weights = model.state_dict()
        by_address = {tensor.data_ptr(): tensor.half() for tensor in weights.values()}
        halved = {name: by_address[tensor.data_ptr()] for name, tensor in weights.items()}
        model.save_repository(draft, str(target), state_dict=halved, max_shard_size="12MB")


if __name__ == "__main__":
    typer.run(main)

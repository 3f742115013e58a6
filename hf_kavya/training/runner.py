"""A run's folder: each piece of work has a folder in it, is done once, and resumes if it was cut short."""

import json
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import Any

from accelerate import Accelerator, DistributedDataParallelKwargs, InitProcessGroupKwargs
from filelock import FileLock

from hf_kavya.errors import KavyaError
from hf_kavya.files import atomic_path, new_folder
from hf_kavya.modeling.publishing import PublishableModel
from hf_kavya.training.batches import Mixture, Validation
from hf_kavya.training.loop import CHECKPOINT_FILE, Loop
from hf_kavya.training.schedule import Schedule

MODEL_FOLDER = "model"
FILES_FOLDER = "files"
# The setting for the files that a stage was given. A stored record may lack it, and then fits any.
GIVEN = "given"
# The other processes wait while the first prepares a corpus.
_LONGEST_WAIT = timedelta(days=7)


@dataclass
class Training:
    """A stage that is ready to start."""

    model: PublishableModel
    # The submodule that learns.
    part: str
    mixture: Mixture
    validation: Validation | None
    # The task and the dataset that the validation scores stand under, on the card.
    validated: tuple[str, str]


class Runner:
    def __init__(self, output: Path) -> None:
        self.output = output
        handlers = [
            DistributedDataParallelKwargs(find_unused_parameters=True),
            InitProcessGroupKwargs(timeout=_LONGEST_WAIT),
        ]
        # The loop sets the precision, which depends on the device that Accelerate picks.
        self.accelerator = Accelerator(mixed_precision="no", kwargs_handlers=handlers)

    def made(self, name: str, settings: dict[str, Any], write: Callable[[Path], object]) -> Path:
        """The folder of files that `write` makes. The main process makes it, unless it is there."""
        result = self.output / name / FILES_FOLDER
        with self._claimed(result.parent, settings):
            if self.accelerator.is_main_process and not result.exists():
                print(f"{name}: preparing", file=sys.stderr)
                with new_folder(result) as draft:
                    write(draft)
        return result

    def trained(self, name: str, settings: dict[str, Any], schedule: Schedule, prepare: Callable[[], Training]) -> Path:
        """The folder of the model that a stage trains."""
        folder = self.output / name
        with self._claimed(folder, settings):
            if not (folder / MODEL_FOLDER).exists():
                self._train(name, schedule, prepare)
        return folder / MODEL_FOLDER

    def _train(self, name: str, schedule: Schedule, prepare: Callable[[], Training]) -> None:
        folder = self.output / name
        with self.accelerator.main_process_first():
            training = prepare()
        model, (task, dataset) = training.model, training.validated
        loop = Loop(self.accelerator, model, training.part, schedule, name, folder)
        scores = loop.run(training.mixture, training.validation)
        if self.accelerator.is_main_process:
            model.config.results = [{"task": task, "dataset": dataset, "scores": scores}] if scores else []
            with atomic_path(folder / MODEL_FOLDER) as draft:
                model.save_repository(draft, str(folder / MODEL_FOLDER))
            (folder / CHECKPOINT_FILE).unlink(missing_ok=True)

    @contextmanager
    def _claimed(self, folder: Path, settings: dict[str, Any]) -> Iterator[None]:
        """Two commands may share a run: the second waits for work that the first has in hand."""
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / ".lock") if self.accelerator.is_main_process else nullcontext():
            with self.accelerator.main_process_first():
                self._check(folder, json.loads(json.dumps(settings)))
            yield
            self.accelerator.wait_for_everyone()

    def _check(self, folder: Path, settings: dict[str, Any]) -> None:
        """Record what a folder's work is, so that another is never resumed from it or mistaken for it."""
        record, kept = folder / "settings.json", (CHECKPOINT_FILE, MODEL_FOLDER, FILES_FOLDER)
        if any((folder / name).exists() for name in kept):
            assumed = {GIVEN: settings[GIVEN]} if GIVEN in settings else {}
            if not record.exists() or assumed | json.loads(record.read_text()) != settings:
                raise KavyaError(f"{folder} holds a run with other settings or other data; choose another --output")
        elif self.accelerator.is_main_process:
            with atomic_path(record) as draft:
                draft.write_text(json.dumps(settings, indent=2))
        for name in kept if self.accelerator.is_main_process else ():
            # What a killed process was in the middle of writing.
            for draft in folder.glob(f".{name}.*"):
                shutil.rmtree(draft)

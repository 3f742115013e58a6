"""The one training loop. It knows a model only as something that returns a loss."""

import json
import sys
import time
from pathlib import Path

import torch
from accelerate import Accelerator
from accelerate.utils import broadcast_object_list
from torch import nn
from tqdm.auto import tqdm

from hf_kavya.errors import KavyaError
from hf_kavya.files import atomic_path
from hf_kavya.precision import fast_precision
from hf_kavya.training.batches import Mixture, Validation
from hf_kavya.training.early_stopping import EarlyStopping
from hf_kavya.training.optimizers import make_optimizers, set_learning_rates
from hf_kavya.training.schedule import Schedule

CHECKPOINT_FILE = "checkpoint.pt"
CHECKPOINT_VERSION = 1
LOG_FILE = "log.jsonl"


class Loop:
    """Trains one part of a model for one stage, from the checkpoint in `folder` if there is one."""

    def __init__(
        self, accelerator: Accelerator, model: nn.Module, part: str, schedule: Schedule, name: str, folder: Path
    ) -> None:
        self._accelerator, self._schedule, self._name, self._folder = accelerator, schedule, name, folder
        self._model, self._part = model.to(accelerator.device), model.get_submodule(part)
        own = set(self._part.parameters())
        for parameter in model.parameters():
            parameter.requires_grad_(parameter.requires_grad and parameter in own)
        self._optimizers = make_optimizers(self._part, schedule)
        self._stopping = EarlyStopping()
        self._losses: list[float] = []
        self._started = time.monotonic()

    def run(self, mixture: Mixture, validation: Validation | None) -> dict[str, float]:
        """Train to the stage's last step or an early stop, and return the validation scores."""
        accelerator, schedule = self._accelerator, self._schedule
        done = self._resume()
        if done == 0:
            self._validate(0, validation)
        model, *optimizers = accelerator.prepare(self._model, *self._optimizers)
        batches = mixture.batches(done, accelerator.process_index, accelerator.num_processes)
        hidden = None if accelerator.is_main_process else True
        for step in tqdm(range(done, schedule.steps), self._name, schedule.steps, initial=done, disable=hidden):
            if self._stopping.validations_since == schedule.patience:
                break
            share = next(batches)
            torch.manual_seed(hash((schedule.seed, step, accelerator.process_index)))
            set_learning_rates(optimizers, step, schedule.steps)
            model.train()
            batch = {name: _to(value, accelerator.device) for name, value in share.batch.items()}
            with fast_precision(accelerator.device):
                loss = model(**batch).loss * share.weight
            accelerator.backward(loss * accelerator.num_processes)
            done = step + 1
            if not torch.isfinite(accelerator.clip_grad_norm_(self._part.parameters(), 1.0)):
                raise KavyaError(f"the loss is not a number at step {done} of {self._name}; lower the learning rate")
            for optimizer in optimizers:
                optimizer.step()
                optimizer.zero_grad()
            self._losses.append(accelerator.reduce(loss.detach(), "sum").item())
            if done % schedule.validate_every == 0 and done < schedule.steps:
                self._validate(done, validation)
            if accelerator.is_main_process and done % schedule.save_every == 0:
                self._save(done)
        self._model.eval()
        accelerator.free_memory()
        scores = self._validate(done, validation) if done == schedule.steps else {}
        if self._stopping.validations_since:
            self._part.load_state_dict(self._stopping.best_weights)
            scores = self._scores(validation)
        return scores

    def _scores(self, validation: Validation | None) -> dict[str, float]:
        is_main = self._accelerator.is_main_process
        (scores,) = broadcast_object_list([validation(self._model.eval()) if validation and is_main else {}])
        return {name: round(score, 3 if name.endswith("loss") else 2) for name, score in scores.items()}

    def _validate(self, step: int, validation: Validation | None) -> dict[str, float]:
        scores = self._scores(validation)
        if scores and self._schedule.patience:
            self._stopping.see(scores, self._part)
        if self._accelerator.is_main_process:
            loss = {"loss": round(sum(self._losses) / len(self._losses), 4)} if self._losses else {}
            figures = json.dumps({"step": step, "seconds": round(time.monotonic() - self._started)} | loss | scores)
            tqdm.write(f"{self._name}: {figures}", file=sys.stderr)
            with (self._folder / LOG_FILE).open("a", encoding="utf-8") as log:
                print(figures, file=log)
        self._losses.clear()
        return scores

    def _save(self, step: int) -> None:
        checkpoint = {
            "format_version": CHECKPOINT_VERSION,
            "step": step,
            "seconds": time.monotonic() - self._started,
            "weights": self._part.state_dict(),
            "optimizers": [optimizer.state_dict() for optimizer in self._optimizers],
            "stopping": vars(self._stopping),
        }
        with atomic_path(self._folder / CHECKPOINT_FILE) as path, path.open("wb") as file:
            torch.save(checkpoint, file)

    def _resume(self) -> int:
        path = self._folder / CHECKPOINT_FILE
        if not path.exists():
            return 0
        checkpoint = torch.load(path, map_location="cpu", weights_only=True)
        if checkpoint["format_version"] > CHECKPOINT_VERSION:
            raise KavyaError(f"{path} comes from a newer hf-kavya; upgrade to resume it")
        self._part.load_state_dict(checkpoint["weights"])
        for optimizer, state in zip(self._optimizers, checkpoint["optimizers"], strict=True):
            optimizer.load_state_dict(state)
        self._stopping = EarlyStopping(**checkpoint.get("stopping", {}))
        self._started -= checkpoint.get("seconds", 0)
        return checkpoint["step"]


def read_log(folder: Path) -> list[dict[str, float]]:
    """A stage's validations by step. A resumed run may have logged a step twice, and the later one stands."""
    entries = map(json.loads, (folder / LOG_FILE).read_text(encoding="utf-8").splitlines())
    return list({entry["step"]: entry for entry in entries}.values())


def _to(value: object, device: torch.device) -> object:
    return value.to(device) if isinstance(value, torch.Tensor) else value

"""The one training loop. It knows a model only as something that returns a loss."""

import json
import sys
from pathlib import Path

import torch
from accelerate import Accelerator
from torch import nn
from tqdm.auto import tqdm

from hf_kavya.errors import KavyaError
from hf_kavya.files import atomic_path
from hf_kavya.training.batches import Mixture, Task
from hf_kavya.training.optimizers import make_optimizers, set_learning_rates
from hf_kavya.training.recipe import Stage

CHECKPOINT_FILE = "checkpoint.pt"
CHECKPOINT_VERSION = 1


class Loop:
    """Trains one part of a model for one stage, from the checkpoint in `folder` if there is one."""

    def __init__(self, accelerator: Accelerator, model: nn.Module, stage: Stage, folder: Path) -> None:
        self._accelerator, self._stage, self._folder = accelerator, stage, folder
        self._model = model.to(accelerator.device).requires_grad_(False)
        self._part = model.get_submodule(stage.trains).requires_grad_(True)
        self._optimizers = make_optimizers(self._part, stage)

    def run(self, mixture: Mixture, validation: Task) -> dict[str, float]:
        """Train to the stage's last step, and return the main process's validation scores."""
        accelerator, stage = self._accelerator, self._stage
        first_step = self._resume()
        if first_step == 0:
            self._report(0, [], validation)
        model, *optimizers = accelerator.prepare(self._model, *self._optimizers)
        batches = mixture.batches(first_step, accelerator.process_index, accelerator.num_processes)
        steps = range(first_step, stage.steps)
        hidden = None if accelerator.is_main_process else True
        losses: list[float] = []
        for step in tqdm(steps, stage.name, stage.steps, initial=first_step, disable=hidden):
            share = next(batches)
            torch.manual_seed(hash((stage.seed, step, accelerator.process_index)))
            set_learning_rates(optimizers, step, stage.steps)
            model.train()
            batch = {name: _to(value, accelerator.device) for name, value in share.batch.items()}
            loss = model(**batch).loss * share.weight
            accelerator.backward(loss * accelerator.num_processes)
            norm = accelerator.clip_grad_norm_(self._part.parameters(), 1.0)
            if not torch.isfinite(norm):
                raise KavyaError(
                    f"the loss is not a number at step {step + 1} of {stage.name}; lower the learning rate"
                )
            for optimizer in optimizers:
                optimizer.step()
                optimizer.zero_grad()
            losses.append(accelerator.reduce(loss.detach(), "sum").item())
            done = step + 1
            if done % stage.validate_every == 0 and done < stage.steps:
                self._report(done, losses, validation)
                losses.clear()
            if accelerator.is_main_process and done % stage.save_every == 0:
                self._save(done)
        accelerator.unwrap_model(model, keep_fp32_wrapper=False).eval()
        accelerator.free_memory()
        return self._report(stage.steps, losses, validation)

    def _report(self, step: int, losses: list[float], validation: Task) -> dict[str, float]:
        if not self._accelerator.is_main_process:
            return {}
        scores = validation.scores(self._model.eval()) if validation.rows else {}
        scores = {name: round(score, 2) for name, score in scores.items()}
        figures = {"step": step} | ({"loss": round(sum(losses) / len(losses), 4)} if losses else {}) | scores
        tqdm.write(f"{self._stage.name}: {json.dumps(figures)}", file=sys.stderr)
        self._folder.mkdir(parents=True, exist_ok=True)
        with (self._folder / "log.jsonl").open("a", encoding="utf-8") as log:
            print(json.dumps(figures), file=log)
        return scores

    def _save(self, step: int) -> None:
        checkpoint = {
            "format_version": CHECKPOINT_VERSION,
            "step": step,
            "weights": self._part.state_dict(),
            "optimizers": [optimizer.state_dict() for optimizer in self._optimizers],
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
        return checkpoint["step"]


def _to(value: object, device: torch.device) -> object:
    return value.to(device) if isinstance(value, torch.Tensor) else value

"""Run a recipe: its stages in order, each in a folder of its own."""

import hashlib
import json
import sys
from pathlib import Path
from typing import Any

import torch
from accelerate import Accelerator, DistributedDataParallelKwargs

from hf_kavya.errors import KavyaError
from hf_kavya.files import atomic_path
from hf_kavya.loading import load_model
from hf_kavya.modeling import KavyaGuruConfig, KavyaGuruModel
from hf_kavya.training.batches import Mixture
from hf_kavya.training.corpora import Corpora
from hf_kavya.training.loop import CHECKPOINT_FILE, Loop
from hf_kavya.training.recipe import Recipe, Stage
from hf_kavya.training.tasks import make_task

MODEL_FOLDER = "model"


def train(recipe: Recipe, corpora: Corpora, output: Path, only_stage: str | None = None) -> Path:
    """Run every unfinished stage, or just one, and return the folder of the last one's model."""
    stages = [recipe.stage(only_stage)] if only_stage else recipe.stages
    if corpora.prose is None:
        stages = list(map(_without_prose, stages))
    unused = DistributedDataParallelKwargs(find_unused_parameters=True)
    accelerator = Accelerator(mixed_precision="bf16" if _has_fast_bf16() else "no", kwargs_handlers=[unused])
    for stage in stages:
        folder = output / stage.name
        with accelerator.main_process_first():
            _claim(folder, recipe, stage, corpora)
        if (folder / MODEL_FOLDER).exists():
            print(f"{stage.name}: already finished in {folder}", file=sys.stderr)
            continue
        model = _starting_model(recipe, stage, output)
        with accelerator.main_process_first():
            teachers = [[_finished(output, name) for name in feed.teachers] for feed in stage.feeds]
            tasks = [make_task(feed, "train", corpora, model, teachers[at]) for at, feed in enumerate(stage.feeds)]
            validation = make_task(stage.feeds[0], "validation", corpora, model, [])
        mixture = Mixture(tasks, [feed.share for feed in stage.feeds], stage.batch_size, stage.seed)
        scores = Loop(accelerator, model, stage, folder).run(mixture, validation)
        if accelerator.is_main_process:
            first = stage.feeds[0]
            result = {"task": first.task, "dataset": f"{first.corpus} (validation)", "scores": scores}
            model.config.results = [result] if scores else []
            with atomic_path(folder / MODEL_FOLDER) as draft:
                model.save_repository(draft, str(folder / MODEL_FOLDER))
            (folder / CHECKPOINT_FILE).unlink(missing_ok=True)
        accelerator.wait_for_everyone()
    return output / stages[-1].name / MODEL_FOLDER


def _without_prose(stage: Stage) -> Stage:
    """Prose is an optional extra, except as a stage's first feed."""
    first, *others = stage.feeds
    return stage.model_copy(update={"feeds": [first, *(feed for feed in others if feed.corpus != "prose")]})


def _claim(folder: Path, recipe: Recipe, stage: Stage, corpora: Corpora) -> None:
    """Record what a folder's run is, so that another is never resumed from it or mistaken for it."""
    # Without defaults, so that a setting added in a later release does not disown an earlier run.
    settings = recipe.model_dump(exclude={"stages"}, exclude_defaults=True)
    settings |= stage.model_dump(exclude={"validate_every", "save_every"}, exclude_defaults=True)
    if any(feed.corpus == "pairs" for feed in stage.feeds) and corpora.pairs:
        settings["pairs"] = hashlib.sha256(corpora.pairs.read_bytes()).hexdigest()
    record = folder / "settings.json"
    has_work = (folder / CHECKPOINT_FILE).exists() or (folder / MODEL_FOLDER).exists()
    if not has_work:
        with atomic_path(record) as draft:
            draft.write_text(json.dumps(settings, indent=2))
    elif not record.exists() or json.loads(record.read_text()) != settings:
        raise KavyaError(f"{folder} holds a run with other settings or other pairs; choose another --output")


def _starting_model(recipe: Recipe, stage: Stage, output: Path) -> KavyaGuruModel:
    torch.manual_seed(stage.seed)
    base = load_model(recipe.base_model) if recipe.base_model else None
    settings: dict[str, Any] = (base.config.to_dict() if base else {}) | recipe.config
    settings |= {"dropout": stage.dropout, "word_dropout": stage.word_dropout}
    model = KavyaGuruModel(KavyaGuruConfig(**settings))
    if base:
        model.load_state_dict(base.state_dict())
    corpora = {*model.config.corpora, *(feed.corpus for feed in stage.feeds)}
    for name in stage.after:
        earlier, part = _finished(output, name), recipe.stage(name).trains
        model.get_submodule(part).load_state_dict(earlier.get_submodule(part).state_dict())
        corpora.update(earlier.config.corpora)
    model.config.corpora = sorted(corpora)
    return model


def _finished(output: Path, stage_name: str) -> KavyaGuruModel:
    folder = output / stage_name / MODEL_FOLDER
    if not folder.exists():
        raise KavyaError(f"stage {stage_name} must be run first; {output} does not hold its model")
    return load_model(folder)


def _has_fast_bf16() -> bool:
    if torch.cuda.is_available():
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.cpu._is_avx512_bf16_supported()

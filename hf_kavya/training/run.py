"""Run the default model's recipe: its stages in order, each in a folder of its own."""

import sys
from functools import partial
from pathlib import Path
from typing import Any

import torch

from hf_kavya.errors import KavyaError
from hf_kavya.files import digest
from hf_kavya.loading import load_model
from hf_kavya.modeling import KavyaGuruConfig, KavyaGuruModel
from hf_kavya.training.batches import Mixture
from hf_kavya.training.corpora import Corpora
from hf_kavya.training.recipe import Recipe, Stage
from hf_kavya.training.runner import GIVEN, MODEL_FOLDER, Runner, Training
from hf_kavya.training.schedule import check_config_keys
from hf_kavya.training.tasks import make_task


def train(recipe: Recipe, corpora: Corpora, output: Path, only_stage: str | None = None) -> Path:
    """Run every unfinished stage, or just one, and return the folder of the last one's model."""
    check_config_keys(KavyaGuruConfig, recipe.config)
    stages = [recipe.stage(only_stage)] if only_stage else recipe.stages
    if corpora.prose is None:
        stages = list(map(_without_prose, stages))
    runner = Runner(output)
    for stage in stages:
        settings = recipe.model_dump(exclude={"stages"}, exclude_defaults=True) | stage.settings()
        if any(feed.corpus == "pairs" for feed in stage.feeds) and corpora.pairs:
            settings["pairs"] = digest(corpora.pairs)
        has_prose = any(feed.corpus == "prose" for feed in stage.feeds)
        settings[GIVEN] = corpora.digests() | ({} if has_prose else {"prose": None})
        was_finished = (output / stage.name / MODEL_FOLDER).exists()
        folder = runner.trained(stage.name, settings, stage, partial(_prepare, recipe, stage, corpora, runner))
        if was_finished:
            print(f"{stage.name}: already finished in {folder.parent}", file=sys.stderr)
    return folder


def _prepare(recipe: Recipe, stage: Stage, corpora: Corpora, runner: Runner) -> Training:
    output, device = runner.output, runner.accelerator.device
    model, first = _starting_model(recipe, stage, output).to(device), stage.feeds[0]
    teachers = [[_finished(output, name).to(device) for name in feed.teachers] for feed in stage.feeds]
    tasks = [make_task(feed, "train", corpora, model, teachers[at]) for at, feed in enumerate(stage.feeds)]
    mixture = Mixture(tasks, [feed.share for feed in stage.feeds], stage.batch_size, stage.seed)
    held_back = make_task(first, "validation", corpora, model, [])
    validation = held_back.scores if held_back.rows else None
    return Training(model, stage.trains, mixture, validation, (first.task, f"{first.corpus} (validation)"))


def _without_prose(stage: Stage) -> Stage:
    """Prose is an optional extra, except as a stage's first feed."""
    first, *others = stage.feeds
    return stage.model_copy(update={"feeds": [first, *(feed for feed in others if feed.corpus != "prose")]})


def _starting_model(recipe: Recipe, stage: Stage, output: Path) -> KavyaGuruModel:
    torch.manual_seed(stage.seed)
    base = load_model(recipe.base_model, KavyaGuruModel) if recipe.base_model else None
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
    return load_model(folder, KavyaGuruModel)

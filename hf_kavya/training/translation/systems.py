"""Train one translator: pre-training, then back-translation."""

from functools import partial
from pathlib import Path
from typing import Any

import torch
from torch.nn import functional

from hf_kavya.errors import KavyaError
from hf_kavya.modeling import UnmtConfig, UnmtModel
from hf_kavya.modeling.translation.configuration import END
from hf_kavya.training.batches import Mixture
from hf_kavya.training.runner import Training
from hf_kavya.training.translation.mapping import Embeddings
from hf_kavya.training.translation.pair import LanguagePair
from hf_kavya.training.translation.recipe import System
from hf_kavya.training.translation.shards import HELD_BACK, Shard, Shards
from hf_kavya.training.translation.tasks import (
    BackTranslationTask,
    DenoisingTask,
    DenoisingValidation,
    TranslationValidation,
)

# The spread of an embedding's values. The output layer is the same frozen table, so this sets how sharp it can be.
_EMBEDDING_SCALE = 0.15
_VALIDATION_SENTENCES = 500


def train_system(pair: LanguagePair, system: System) -> Path:
    """The folder of the trained translator."""
    recipe, (embeddings, report) = pair.recipe, pair.embeddings
    if report.has_failed and not recipe.mapping.allow_failed:
        raise KavyaError(
            f"{report}. A translator would learn nothing from it. "
            "Give more text, or give --dictionary and set `mapping: {seed: dictionary}` in the recipe"
        )
    folders, name = pair.shards(system.preorder), f"{pair.name}/{system.name}"
    first, second = recipe.schedules.pretraining, recipe.schedules.back_translation

    def tasks(model: UnmtModel, task: type[DenoisingTask]) -> list[Shards[DenoisingTask]]:
        sides = zip(folders, pair.languages, strict=True)
        return [Shards(folder, partial(task, model=model, language=language)) for folder, language in sides]

    def pretraining() -> Training:
        torch.manual_seed(first.seed)
        own: dict[str, Any] = {
            "languages": pair.languages,
            "objective": system.objective,
            "preordered": system.preorder,
        }
        model = new_model(UnmtConfig(**recipe.sizes | own, vocab_size=len(pair.tokenizer)), embeddings)
        model.tokenizer = pair.tokenizer
        sides = zip(folders, pair.languages, strict=True)
        validation = DenoisingValidation([DenoisingTask(Shard(path / HELD_BACK), model, side) for path, side in sides])
        mixture = Mixture(tasks(model, DenoisingTask), [1.0, 1.0], first.batch_size, first.seed)
        return Training(model, "", mixture, validation, (system.objective, "held-back monolingual text"))

    def shares(step: int) -> list[float]:
        denoising = recipe.denoising_share * (1 - step / second.steps)
        return [1 - denoising, 1 - denoising, denoising, denoising]

    def back_translation(start: Path, seed: int) -> Training:
        model = UnmtModel.from_pretrained(start)
        corpora = [*tasks(model, BackTranslationTask), *tasks(model, DenoisingTask)]
        mixture = Mixture(corpora, shares, second.batch_size, seed)
        validated = (
            " to ".join(pair.languages),
            "validation pairs" if pair.files.valid else "held-back monolingual text",
        )
        return Training(model, "", mixture, _validation(pair, system, folders[0], model.config), validated)

    settings: dict[str, Any] = {"sizes": recipe.sizes, "mapping": recipe.mapping.seed}
    latest = pair.runner.trained(name, settings | first.settings(), first, pretraining)
    for done, stage in enumerate(round_names(recipe.rounds)):
        # A seed of its own gives each round other sentences.
        schedule = second.model_copy(update={"seed": second.seed + done})
        settings = {"denoising_share": recipe.denoising_share} | schedule.settings()
        prepare = partial(back_translation, latest, schedule.seed)
        latest = pair.runner.trained(f"{name}/{stage}", settings, schedule, prepare)
    return latest


def round_names(rounds: int) -> list[str]:
    """The folder of each round of back-translation, within its system's."""
    return ["back-translation", *(f"back-translation-{number}" for number in range(2, rounds + 1))]


@torch.no_grad()
def new_model(config: UnmtConfig, embeddings: Embeddings) -> UnmtModel:
    """A model on these cross-lingual vectors. A wider model leaves the rest of its width to positions."""
    model, table, counts = UnmtModel(config), embeddings.table, embeddings.counts
    table = functional.pad(table, (0, config.d_model - table.size(1)))
    table = torch.where(table.any(1, keepdim=True), table, functional.normalize(torch.randn_like(table)))
    model.lm_head.weight.copy_(table * _EMBEDDING_SCALE * config.d_model**0.5)
    model.vocabularies.copy_(embeddings.vocabularies)
    model.vocabularies[:, END] = True
    model.final_logits_bias.copy_((counts.sum(0) + 1).log() - counts.sum().log())
    return model


def _validation(pair: LanguagePair, system: System, shards: Path, config: UnmtConfig) -> TranslationValidation:
    if not pair.files.valid:
        return TranslationValidation([row["input_ids"] for row in Shard(shards / HELD_BACK)], None)
    valid = pair.test_set(pair.files.valid)
    rows = zip(pair.tokenizer.ids_of(valid.inputs(0, system.preorder)), valid.raw(1), strict=True)
    fitting = [row for row in rows if len(row[0]) <= config.longest_input][:_VALIDATION_SENTENCES]
    return TranslationValidation([ids for ids, _ in fitting], [reference for _, reference in fitting])

"""Train a system, part by part. A part that two systems share is trained once."""

import json
from collections import Counter
from collections.abc import Callable
from functools import cached_property, partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save_file

from hf_kavya.errors import KavyaError
from hf_kavya.linearising import outputs_of
from hf_kavya.loading import bundled_model
from hf_kavya.modeling import BpeTokenizer, LineariserConfig, LineariserModel, LinLstmModel, SawoConfig
from hf_kavya.modeling.linearisation.configuration import DECODER_CONFIGS, END
from hf_kavya.precision import fast_precision
from hf_kavya.training.batches import Mixture, Row, Task
from hf_kavya.training.corpora import Corpora
from hf_kavya.training.linearisation import text
from hf_kavya.training.linearisation.recipe import LinearisationRecipe, System
from hf_kavya.training.linearisation.tasks import LikelihoodTask, SequenceTask
from hf_kavya.training.linearisation.vectors import TABLES, pretrained_vectors
from hf_kavya.training.runner import FILES_FOLDER, Runner, Training
from hf_kavya.training.schedule import Schedule, check_config_keys

_CONFIGS = {name.removeprefix("kavya-"): config for name, config in DECODER_CONFIGS.items()} | {"sawo": SawoConfig}
_VECTORS_FILE, _HYPOTHESES_FILE = "vectors.safetensors", "hypotheses.json"


class Systems:
    def __init__(self, recipe: LinearisationRecipe, corpora: Corpora, output: Path) -> None:
        for name, sizes in recipe.sizes.items():
            check_config_keys(_CONFIGS[name], sizes)
        self.recipe, self.corpora, self.runner = recipe, corpora, Runner(output)

    def model(self, system: System) -> Path:
        """The folder of the trained system."""
        if system.prose and not self.corpora.prose:
            raise KavyaError("this system trains on prose too: give --prose, or set prose: false in the recipe")
        schedules = self.recipe.schedules
        self.tokenizer(system)
        if system.model == "sawo":
            vectors = self._vectors(system) if system.dme else None
            return self._stage(system, LikelihoodTask, schedules.sawo, partial(self._new_sawo, system, vectors), None)
        hypotheses = self._hypotheses(system) if system.source == "sawo" else None
        sawo = self.model(_sawo_of(system)) if system.dme or hypotheses else None
        start = partial(self._new_reorderer, system, sawo)
        first = self._stage(system, LikelihoodTask, schedules.likelihood, start, hypotheses)
        if system.model == "lin-lstm":
            return first
        start = partial(LineariserModel.from_pretrained, first)
        return self._stage(system, SequenceTask, schedules.sequence, start, hypotheses)

    def tokenizer(self, system: System) -> Path:
        size, sentences = self.recipe.vocabulary_size, text.read_sentences(self._text / text.MONOLINGUAL_FILE)
        return self.runner.made(
            f"{system.encoding}/tokenizer",
            {"vocabulary_size": size},
            lambda folder: BpeTokenizer.train(sentences, system.encoding, size).save_pretrained(folder),
        )

    @cached_property
    def _text(self) -> Path:
        def write(folder: Path) -> None:
            text.write_text(folder, self.corpora, bundled_model().to(self.runner.accelerator.device))

        return self.runner.made("text", self.corpora.digests(), write)

    def _vectors(self, system: System) -> Path:
        def write(folder: Path) -> None:
            sentences = text.read_sentences(self._text / text.MONOLINGUAL_FILE)
            vectors = pretrained_vectors(sentences, self._load_tokenizer(system), self.recipe.vectors, bundled_model())
            save_file({"vectors": vectors}, folder / _VECTORS_FILE)

        return (
            self.runner.made(f"{system.encoding}/vectors", self.recipe.vectors.model_dump(exclude_defaults=True), write)
            / _VECTORS_FILE
        )

    def _hypotheses(self, system: System) -> Path:
        """SAWO's best orders of every training sentence."""
        sawo = _sawo_of(system)
        trained, count = self.model(sawo), max(system.hypotheses, self.recipe.system.hypotheses)

        def write(folder: Path) -> None:
            model = LineariserModel.from_pretrained(trained).to(self.runner.accelerator.device)
            with fast_precision(model.device):
                found = [
                    outputs_of(model, [row["words"] for row in rows], hypotheses=count)
                    for rows in self._rows(model, sawo)
                ]
            (folder / _HYPOTHESES_FILE).write_text(json.dumps(found))

        return self.runner.made(f"{sawo.name}/best-{count}", {}, write) / _HYPOTHESES_FILE

    def _stage(
        self,
        system: System,
        task: type[LikelihoodTask],
        schedule: Schedule,
        start: Callable[[], LineariserModel],
        hypotheses: Path | None,
    ) -> Path:
        recipe = self.recipe

        def prepare() -> Training:
            torch.manual_seed(schedule.seed)
            model = start()
            corpora = self._rows(model, system)
            for rows, found in zip(corpora, json.loads(hypotheses.read_text()), strict=True) if hypotheses else ():
                for row, orders in zip(rows, found, strict=True):
                    row["hypotheses"] = orders
            if isinstance(model.reorderer, LinLstmModel):
                model.reorderer.count_unigrams(_token_counts(model.tokenizer, list(chain(*corpora))))
            tasks: list[Task] = [task(rows, model, recipe.permutations) for rows in corpora]
            shares = {"ramayana": 1.0, "prose": recipe.prose_share, "sahitya": recipe.sahitya_share}
            mixture = Mixture(tasks, [shares[name] for name in system.corpora], schedule.batch_size, schedule.seed)
            held_back = _within_limit(text.anvayas(self.corpora.load("ramayana").get("validation")), model)
            validation = LikelihoodTask(held_back, model, recipe.permutations).scores if held_back else None
            part = "reorderer" if model.reorderer else "sawo"
            return Training(model, part, mixture, validation, ("order, one hypothesis", "ramayana (validation)"))

        shared = recipe.model_dump(
            include={"prose_sentences", "prose_share", "sahitya_share", "permutations"}, exclude_defaults=True
        )
        settings = shared | {"sizes": recipe.sizes.get(system.model, {})} | schedule.settings()
        if system.model != "sawo":
            settings["hypotheses"] = system.hypotheses
        name = f"{system.name}/sequence" if task is SequenceTask else system.name
        return self.runner.trained(name, settings, schedule, prepare)

    def _rows(self, model: LineariserModel, system: System) -> list[list[Row]]:
        """The training rows of each of the system's corpora."""
        prose = islice(text.read_sentences(self._text / text.PROSE_FILE), self.recipe.prose_sentences)
        corpora = [
            [{"words": words} for words in prose] if name == "prose" else text.anvayas(self.corpora.load(name)["train"])
            for name in system.corpora
        ]
        corpora = [_within_limit(rows, model) for rows in corpora]
        if not all(corpora):
            raise KavyaError("the anvayas or the prose have no sentence that is in prose order and fits the model")
        return corpora

    def _new_sawo(self, system: System, vectors: Path | None) -> LineariserModel:
        model = self._new(system, sawo=self._part_settings(system))
        if vectors:
            model.get_parameter("sawo.embeddings.pretrained").data.copy_(load_file(vectors)["vectors"])
        return model

    def _new_reorderer(self, system: System, trained_sawo: Path | None) -> LineariserModel:
        settings = self._part_settings(system) | {"model_type": f"kavya-{system.model}"}
        if system.model == "convs2s":
            settings["self_attention"] = system.self_attention
        sawo = trained_sawo and LineariserModel.from_pretrained(trained_sawo).get_submodule("sawo")
        if sawo and system.dme:
            settings["embedding_size"] = sawo.config.embedding_size
        model = self._new(system, sawo=sawo.config if sawo and system.source == "sawo" else None, reorderer=settings)
        if sawo and model.sawo:
            model.sawo.load_state_dict(sawo.state_dict())
        if sawo and system.dme:
            model.get_submodule("reorderer.embeddings").load_state_dict(sawo.get_submodule("embeddings").state_dict())
        return model

    def _new(self, system: System, **parts: Any) -> LineariserModel:
        source = "sawo" if system.model == "sawo" else system.source
        hypotheses = 1 if system.model == "sawo" else system.hypotheses
        model = LineariserModel(LineariserConfig(**parts, source=source, hypotheses=hypotheses, corpora=system.corpora))
        model.tokenizer = self._load_tokenizer(system)
        return model

    def _part_settings(self, system: System) -> dict[str, Any]:
        pretrained = {"pretrained_tables": len(TABLES) * system.dme, "pretrained_size": self.recipe.vectors.size}
        return self.recipe.sizes.get(system.model, {}) | self._load_tokenizer(system).model_settings | pretrained

    def _load_tokenizer(self, system: System) -> BpeTokenizer:
        return BpeTokenizer.from_pretrained(self.runner.output / system.encoding / "tokenizer" / FILES_FOLDER)


def _sawo_of(system: System) -> System:
    return system.changed(model="sawo", source="sawo")


def _within_limit(rows: list[Row], model: LineariserModel) -> list[Row]:
    return [row for row in rows if not model.refusal(row["words"])]


def _token_counts(tokenizer: BpeTokenizer, rows: list[Row]) -> torch.Tensor:
    counts = Counter(token for row in rows for word in row["words"] for token in tokenizer.word_ids(word))
    counts[END] = len(rows)
    return torch.tensor([counts[token] for token in range(len(tokenizer))])

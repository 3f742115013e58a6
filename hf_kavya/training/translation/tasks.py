"""Training a translator: by denoising, and then by back-translation."""

import numpy as np
import torch

from hf_kavya.batching import in_batches
from hf_kavya.modeling import DataCollatorForDenoising, DataCollatorForMass, UnmtModel
from hf_kavya.modeling.translation.collators import seq2seq_batch, source_ids
from hf_kavya.precision import fast_precision
from hf_kavya.training.batches import Batch, Row
from hf_kavya.training.translation.shards import Shard
from hf_kavya.translation.scores import Scorer
from hf_kavya.translation.translator import Translator

_TOKENS_A_VALIDATION_BATCH = 2_000


class DenoisingTask:
    """One language's sentences under the model's pre-training objective."""

    def __init__(self, rows: Shard, model: UnmtModel, language: str) -> None:
        self.rows, self._model, self._language = rows, model, language
        config, self._start = model.config, model.config.start_token(language)
        is_mass = config.objective == "mass"
        self._collator = (
            DataCollatorForMass(self._start, config.vocab_size) if is_mass else DataCollatorForDenoising(self._start)
        )

    def sizes(self) -> np.ndarray:
        return self.rows.lengths

    def collate(self, rows: list[Row], seeds: list[int]) -> Batch:
        return self._collator([row | {"seed": seed} for row, seed in zip(rows, seeds, strict=True)])


class BackTranslationTask(DenoisingTask):
    """The model translates each sentence as it now can, and learns to translate the result back."""

    def collate(self, rows: list[Row], seeds: list[int]) -> Batch:
        model, sentences = self._model.eval(), [row["input_ids"] for row in rows]
        (other,) = set(model.config.languages) - {self._language}
        input_ids = source_ids(sentences).to(model.device)
        limits = torch.tensor([int(1.3 * len(sentence) + 5) for sentence in sentences], device=model.device)
        with fast_precision(model.device):
            return seq2seq_batch(model.greedy(input_ids, other, limits), sentences, self._start)


class DenoisingValidation:
    """The loss on held-back sentences of both languages, always with the same noise."""

    def __init__(self, tasks: list[DenoisingTask]) -> None:
        self._tasks = tasks

    @torch.no_grad()
    def __call__(self, model: UnmtModel) -> dict[str, float]:
        losses: list[float] = []
        for task in self._tasks:

            def run(indexes: list[int], task: DenoisingTask = task) -> list[float]:
                batch = task.collate([task.rows[at] for at in indexes], indexes)
                with fast_precision(model.device):
                    loss = model(**{name: tensor.to(model.device) for name, tensor in batch.items()}).loss
                return [loss.item()] * len(indexes)

            losses += in_batches(run, range(len(task.rows)), task.sizes().item, _TOKENS_A_VALIDATION_BATCH)
        return {"validation_loss": sum(losses) / len(losses)}


class TranslationValidation:
    """BLEU and chrF from the first language into the second. Without references, of the round trip back."""

    def __init__(self, sources: list[list[int]], references: list[str] | None) -> None:
        self._sources, self._references = sources, references

    def __call__(self, model: UnmtModel) -> dict[str, float]:
        translator, tokenizer, (source, language) = Translator(model), model.tokenizer, model.config.languages
        outputs, references, prefix = translator.translate_ids(self._sources, language), self._references, ""
        if references is None:
            language, prefix = source, "round_trip_"
            outputs = translator.translate_ids([ids[: model.config.longest_input] for ids in outputs], source)
            references = [tokenizer.text_of(ids, source) for ids in self._sources]
        scores = Scorer(references, tokenizer.lowercase).scores([tokenizer.text_of(ids, language) for ids in outputs])
        return {prefix + name: score for name, score in scores.items()}

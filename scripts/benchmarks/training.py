"""Pre-training a translator, beside Seq2SeqTrainer on a BART of the same size."""

import contextlib
import copy
import io
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import torch
from accelerate import PartialState
from transformers import BartConfig, BartForConditionalGeneration, Seq2SeqTrainer, Seq2SeqTrainingArguments

import hf_kavya
from benchmarks.timing import Figure, seconds
from hf_kavya.modeling import UnmtModel
from hf_kavya.precision import has_fast_bf16
from hf_kavya.text.lines import open_lines
from hf_kavya.training.batches import Batch, Mixture, Row
from hf_kavya.training.loop import Loop
from hf_kavya.training.runner import Runner
from hf_kavya.training.schedule import Schedule
from hf_kavya.training.translation.shards import Shard, Shards, write_shards
from hf_kavya.training.translation.tasks import DenoisingTask

_SCHEDULE = Schedule(steps=30, batch_size=2_000, learning_rate=1e-3, embedding_learning_rate=1e-3)
_LONGEST_SENTENCE = 50


class _CountedTask(DenoisingTask):
    """It counts the tokens of the sentences that it is given, without padding."""

    tokens = 0

    def collate(self, rows: list[Row], seeds: list[int]) -> Batch:
        self.tokens += sum(len(row["input_ids"]) + 1 for row in rows)
        return super().collate(rows, seeds)


def pretraining(path: Path, folder: Path) -> Iterator[Figure]:
    """Both have the same noise, precision, frozen embeddings and mean batch, and group sentences by length."""
    translator = hf_kavya.load_translator(folder)
    model, (language, _) = translator.model, translator.direction(None)
    lines = translator.prepared(list(open_lines(path)), language)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        write_shards(scratch, partial(iter, lines), translator.tokenizer, _LONGEST_SENTENCE)
        shard: Shard = Shards(scratch, lambda shard: shard)[0]
        for model.config.objective in ("mass", "dae"):
            rates = []
            for train in (_ours, _stock):
                task = _CountedTask(shard, model, language)
                with contextlib.redirect_stdout(io.StringIO()):
                    taken = train(copy.deepcopy(model), task, scratch)
                rates.append(task.tokens / taken)
            beside = Figure("Seq2SeqTrainer on BART", rates[1], "tokens/s")
            yield Figure(f"{model.config.objective.upper()} training", rates[0], "tokens/s", beside)


def _ours(model: UnmtModel, task: DenoisingTask, scratch: Path) -> float:
    loop = Loop(Runner(scratch).accelerator, model, "", _SCHEDULE, "training", scratch)
    return seconds(partial(loop.run, Mixture([task], [1.0], _SCHEDULE.batch_size, _SCHEDULE.seed), None))


def _stock(ours: UnmtModel, task: DenoisingTask, scratch: Path) -> float:
    def collate(rows: list[Row]) -> Batch:
        batch = task.collate(rows, torch.randint(2**31, (len(rows),)).tolist())
        # BART takes no positions.
        return {name: tensor for name, tensor in batch.items() if name != "decoder_positions"}

    sizes = {name: value for name, value in ours.config.to_dict().items() if name in BartConfig().to_dict()}
    model = BartForConditionalGeneration(BartConfig.from_dict(sizes | {"model_type": "bart"}))
    model.get_input_embeddings().requires_grad_(False)
    arguments = Seq2SeqTrainingArguments(
        str(scratch),
        per_device_train_batch_size=round(_SCHEDULE.batch_size / task.sizes().mean()),
        max_steps=_SCHEDULE.steps,
        train_sampling_strategy="group_by_length",
        bf16=has_fast_bf16(PartialState().device),
        use_cpu=not torch.cuda.is_available(),
        save_strategy="no",
        disable_tqdm=True,
    )
    rows: Any = list(task.rows)
    return seconds(Seq2SeqTrainer(model, arguments, collate, rows).train)

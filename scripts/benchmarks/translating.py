"""Translation and pre-ordering."""

import copy
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import torch
from transformers import MBartConfig, MBartForConditionalGeneration, pipeline

import hf_kavya
from benchmarks.interfaces import SINGLE_LINES, Feature, through_interfaces
from benchmarks.timing import PRECISIONS, Figure, median_milliseconds, seconds
from hf_kavya.batching import in_batches
from hf_kavya.modeling.translation.collators import source_ids
from hf_kavya.modeling.translation.configuration import END, PAD
from hf_kavya.text.lines import open_lines
from hf_kavya.translation.parsing import preordered
from hf_kavya.translation.translator import Translator, longest_output

# From token ids to token ids.
Search = Callable[[list[list[int]]], list[list[int]]]

_BATCH_TOKENS, _TRIAL_LINES = (1_000, 2_000, 4_000, 8_000), 1_000


def translation(path: Path, folder: Path, with_ctranslate2: bool) -> Iterator[Figure]:
    """The peers have the same weights and tokenisation, sorted batches, and their best batch size and precision."""
    translator, lines = hf_kavya.load_translator(folder), list(open_lines(path))
    through_pipeline = pipeline("translate", str(folder), device="cpu")  # type: ignore[call-overload]
    feature = Feature("translate", "lines", translator, through_pipeline, ["translate", "--model", folder])
    searches = [partial(_generate, _stock(translator).to(dtype)) for dtype in PRECISIONS]
    stock, stock_alone = _at_its_best("stock generate()", searches, translator, lines)
    yield from through_interfaces(feature, path, stock, stock_alone)
    if with_ctranslate2:
        found, alone = _at_its_best("CTranslate2", _ctranslate2(translator), translator, lines)
        yield Figure("translate, one, CTranslate2", alone.value, "ms", stock_alone)
        yield Figure(f"translate, {len(lines):,}, CTranslate2", found.value, found.unit, stock)


def preordering(path: Path) -> Iterator[Figure]:
    def python(lines: str | list[str]) -> object:
        return list(preordered(iter([lines] if isinstance(lines, str) else lines), "the input"))

    yield from through_interfaces(Feature("preorder", "lines", python, None, ["preorder"]), path)


def _at_its_best(name: str, searches: list[Any], translator: Translator, lines: list[str]) -> tuple[Figure, Figure]:
    source, target = translator.direction(None)

    def translate(search: Search, budget: int, texts: list[str]) -> list[str]:
        sentences = translator.tokenizer.ids_of(translator.prepared(texts, source))
        return [translator.tokenizer.text_of(ids, target) for ids in in_batches(search, sentences, len, budget)]

    ways = [partial(translate, search, budget) for search in searches for budget in _BATCH_TOKENS]
    best = min(ways, key=lambda way: seconds(partial(way, lines[:_TRIAL_LINES])))
    singles = [[line] for line in lines[:SINGLE_LINES]]
    alone = min(median_milliseconds(partial(translate, search, 1), singles) for search in searches)
    return Figure(name, len(lines) / seconds(partial(best, lines)), "lines/s"), Figure(name, alone, "ms")


def _stock(translator: Translator) -> Any:
    """The stock class cannot keep to one language's tokens, so the bias rules out the others."""
    ours = translator.model
    settings = {name: value for name, value in ours.config.to_dict().items() if name in MBartConfig().to_dict()}
    model = MBartForConditionalGeneration(MBartConfig.from_dict(settings | {"model_type": "mbart"})).eval()
    weights = ours.state_dict()
    weights["final_logits_bias"] = weights["final_logits_bias"].masked_fill(~weights.pop("vocabularies")[1], -1e4)
    model.load_state_dict(weights)
    return model


def _generate(model: Any, sentences: list[list[int]]) -> list[list[int]]:
    input_ids, longest = source_ids(sentences), max(map(longest_output, sentences))
    return model.generate(input_ids, attention_mask=input_ids != PAD, max_new_tokens=longest).tolist()


def _ctranslate2(translator: Translator) -> list[Search]:
    import ctranslate2

    tokenizer, stock = copy.deepcopy(translator.tokenizer), _stock(translator)
    # The converter looks for these in mBART's places.
    stock.config.normalize_before = True
    tokenizer.bos_token = tokenizer.convert_ids_to_tokens(stock.config.decoder_start_token_id)

    class Converter(ctranslate2.converters.TransformersConverter):
        def load_model(self, *args: Any, **kwargs: Any) -> Any:
            return stock

        def load_tokenizer(self, *args: Any, **kwargs: Any) -> Any:
            return tokenizer

    def search(engine: Any, sentences: list[list[int]]) -> list[list[int]]:
        tokens = [tokenizer.convert_ids_to_tokens([*ids, END]) for ids in sentences]
        starts, longest = [[tokenizer.bos_token]] * len(tokens), max(map(longest_output, sentences))
        found = engine.translate_batch(tokens, starts, beam_size=1, max_decoding_length=longest)
        return [list(tokenizer.convert_tokens_to_ids(each.hypotheses[0])) for each in found]  # type: ignore[arg-type]

    with tempfile.TemporaryDirectory() as scratch:
        stock.config.save_pretrained(scratch)
        converted = Converter(scratch).convert(f"{scratch}/converted")
        threads = torch.get_num_threads()
        engines = [
            ctranslate2.Translator(converted, compute_type=kind, intra_threads=threads) for kind in ("float32", "int8")
        ]
    return [partial(search, engine) for engine in engines]

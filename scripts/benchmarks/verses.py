"""Anvaya and sandhi splitting."""

import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import torch
from transformers import T5Config, T5ForConditionalGeneration, pipeline

import hf_kavya
from benchmarks.interfaces import Feature, importing, through_interfaces
from benchmarks.timing import KAVYA, PRECISIONS, Figure, cold_start, seconds
from hf_kavya.text.lines import open_lines

_BYTES_IN, _BYTES_OUT = 120, 125
_FIRST_BATCH, _LEAST_GAIN = 16, 1.05
_PARSER_LINES = 100
# It runs in an environment of its own, and prints the seconds that it took once loaded.
_PARSER = """
import logging, sys, time, warnings
from sanskrit_parser import Parser
logging.disable()
warnings.simplefilter("ignore")
parser, (first, *lines) = Parser(), sys.stdin.read().splitlines()
parser.split(first, limit=1)
start = time.perf_counter()
for line in lines:
    parser.split(line, limit=1)
print(time.perf_counter() - start)
"""


def anvaya(path: Path, model: Path, with_peer: bool) -> Iterator[Figure]:
    peer, peer_alone = _byt5_base() if with_peer else (None, None)
    through_pipeline = pipeline("anvaya", str(model), device="cpu")  # type: ignore[call-overload]
    feature = Feature(
        "anvaya", "verses", hf_kavya.load(model), through_pipeline, ["anvaya", "--lines", "--model", model]
    )
    yield from through_interfaces(feature, path, peer, peer_alone)
    yield Figure("kavya --help", cold_start(KAVYA, "--help"), "s", importing())


def split(path: Path, parser_python: Path | None) -> Iterator[Figure]:
    peer = _sanskrit_parser(list(open_lines(path)), parser_python) if parser_python else None
    python, through_pipeline = hf_kavya.load(), pipeline("anvaya", device="cpu")  # type: ignore[call-overload]
    feature = Feature("split", "lines", partial(python, top=0), partial(through_pipeline, top=0), ["split", "--lines"])
    yield from through_interfaces(feature, path, peer)


def _byt5_base() -> tuple[Figure, Figure]:
    """`generate()` on the shape of the best published system, with random weights: at its best, and on one verse."""
    sizes = {"d_model": 1536, "d_ff": 3968, "num_layers": 18, "num_decoder_layers": 6, "num_heads": 12}
    settings = sizes | {"vocab_size": 384, "feed_forward_proj": "gated-gelu", "decoder_start_token_id": 0}
    model = T5ForConditionalGeneration(T5Config.from_dict(settings)).eval()

    def rate(dtype: torch.dtype, batch: int) -> float:
        generate, inputs = model.to(dtype).generate, torch.randint(3, 259, (batch, _BYTES_IN))
        return batch / seconds(partial(generate, inputs, min_new_tokens=_BYTES_OUT, max_new_tokens=_BYTES_OUT))

    alone = max(rate(dtype, 1) for dtype in PRECISIONS)
    rates = {(dtype, _FIRST_BATCH): rate(dtype, _FIRST_BATCH) for dtype in PRECISIONS}
    (dtype, batch), previous = max(rates, key=rates.__getitem__), 0.0
    while rates[dtype, batch] > _LEAST_GAIN * previous:
        previous, batch = rates[dtype, batch], 2 * batch
        rates[dtype, batch] = rate(dtype, batch)
    dtype, batch = max(rates, key=rates.__getitem__)
    best = Figure(
        f"ByT5-base shape, {str(dtype).removeprefix('torch.')}, batch {batch}", rates[dtype, batch], "verses/s"
    )
    return best, Figure("ByT5-base shape", 1000 / alone, "ms")


def _sanskrit_parser(lines: list[str], python: Path) -> Figure:
    sample = lines[:: max(1, len(lines) // _PARSER_LINES)]
    text = "\n".join([lines[-1], *sample])
    done = subprocess.run([python, "-I", "-c", _PARSER], input=text, capture_output=True, encoding="utf-8", check=True)
    return Figure("sanskrit_parser", len(sample) / float(done.stdout.split()[-1]), "lines/s")

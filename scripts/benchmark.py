"""Time the main job through each interface: benchmark.py VERSES.txt [--peer] [--model FOLDER]

VERSES.txt has a verse on each line. Run it on a quiet machine.
"""

import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import torch
import typer
from transformers import T5Config, T5ForConditionalGeneration, pipeline

import hf_kavya
from hf_kavya.loading import BUNDLED_FOLDER

_KAVYA = str(Path(sys.executable).with_name("kavya"))
_SINGLE_VERSES = 100
_PEER_BYTES_IN, _PEER_BYTES_OUT, _PEER_BATCHES = 120, 125, (1, 32)


def seconds(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def run_command(*command: str) -> tuple[float, float]:
    """Seconds, and peak memory in megabytes."""
    start = time.perf_counter()
    # Linux counts the parent's memory in a child's peak, so a small process stands between.
    watcher = "import os, sys; _, status, usage = os.wait4(os.spawnv(os.P_NOWAIT, sys.argv[1], sys.argv[1:]), 0);"
    watcher += "print(usage.ru_maxrss); sys.exit(status != 0)"
    done = subprocess.run([sys.executable, "-c", watcher, *command], capture_output=True, text=True, check=True)
    return time.perf_counter() - start, int(done.stdout.split()[-1]) / (1e6 if sys.platform == "darwin" else 1e3)


def ours(path: Path, model: Path) -> dict[str, float]:
    verses = path.read_text(encoding="utf-8").splitlines()
    analyser, anvaya = hf_kavya.load(model), pipeline("anvaya", str(model))  # type: ignore[call-overload]
    # A third each, so that no interface finds another's verses in a cache.
    first, second, third = verses[::3], verses[1::3], verses[2::3]
    singles = [seconds(lambda: analyser(verse)) for verse in third[:_SINGLE_VERSES]]  # noqa: B023
    command = _KAVYA, "anvaya", "--model", str(model)
    start_up = min(run_command(*command, verses[0])[0] for _ in range(3))
    bulk, memory = run_command(*command, "--lines", "-i", str(path), "-o", os.devnull)
    importing = min(run_command(sys.executable, "-c", "from transformers import PreTrainedModel")[0] for _ in range(3))
    return {
        "python, verses a second": len(first) / seconds(lambda: analyser(first)),
        "pipeline, verses a second": len(second) / seconds(lambda: anvaya(second)),
        "command line, verses a second with start-up": len(verses) / bulk,
        "command line, peak megabytes": memory,
        "one verse, median milliseconds": 1000 * statistics.median(singles),
        "cold start, seconds": start_up,
        "kavya --help, seconds": run_command(_KAVYA, "--help")[0],
        "importing transformers, seconds": importing,
    }


def byt5_base() -> dict[str, float]:
    """`generate()` on the shape of the best published system, with random weights."""
    sizes = {"d_model": 1536, "d_ff": 3968, "num_layers": 18, "num_decoder_layers": 6, "num_heads": 12}
    config = T5Config.from_dict(
        sizes | {"vocab_size": 384, "feed_forward_proj": "gated-gelu", "decoder_start_token_id": 0}
    )
    model, figures = T5ForConditionalGeneration(config).eval(), {}
    lengths = {"min_new_tokens": _PEER_BYTES_OUT, "max_new_tokens": _PEER_BYTES_OUT}
    for dtype in (torch.float32, torch.bfloat16):
        generate = model.to(dtype).generate
        for batch in _PEER_BATCHES:
            inputs = torch.randint(3, 259, (batch, _PEER_BYTES_IN))
            taken = seconds(lambda: generate(inputs, **lengths))  # noqa: B023
            figures[f"ByT5-base shape, {dtype}, batch {batch}, verses a second"] = batch / taken
    return figures


def main(verses: Path, peer: bool = False, model: Path = BUNDLED_FOLDER) -> None:
    figures = ours(verses, model) | (byt5_base() if peer else {})
    print(json.dumps({name: round(value, 2) for name, value in figures.items()}, indent=2))


if __name__ == "__main__":
    typer.run(main)

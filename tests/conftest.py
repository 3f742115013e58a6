import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

ROOT = Path(__file__).parents[1]
SHARED = ROOT.parent / "shared"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")
os.environ.update(HF_HUB_OFFLINE="1", HF_HUB_DISABLE_PROGRESS_BARS="1", HF_DATASETS_DISABLE_PROGRESS_BARS="1")


def launch(*arguments, processes=2):
    """Runs `accelerate launch` with real processes on the CPU, even where there is a GPU."""
    command = [sys.executable, "-m", "accelerate.commands.launch", "--num_processes", str(processes)]
    command += ["--multi_gpu" if processes > 1 else "--cpu"]
    command += ["--main_process_ip", "127.0.0.1", "--main_process_port", "0"]
    environment = os.environ | {"ACCELERATE_USE_CPU": "true", "OMP_NUM_THREADS": "1", "GLOO_SOCKET_IFNAME": "lo"}
    return subprocess.run([*command, *arguments], env=environment, capture_output=True, text=True, timeout=200)


@pytest.fixture(scope="session", autouse=True)
def private_caches(tmp_path_factory):
    import datasets

    home = tmp_path_factory.mktemp("hf_home")
    os.environ["HF_HOME"] = str(home)
    datasets.config.HF_DATASETS_CACHE = home / "datasets"
    datasets.config.DOWNLOADED_DATASETS_PATH = home / "downloads"
    datasets.config.EXTRACTED_DATASETS_PATH = home / "extracted"


@pytest.fixture(scope="session")
def analyser():
    import hf_kavya

    return hf_kavya.load()


@pytest.fixture(scope="session")
def tiny_config():
    return {
        "ngram_buckets": 211,
        "ngram_size": 8,
        "letter_hidden_size": 32,
        "affix_buckets": 499,
        "affix_size": 8,
        "hidden_size": 32,
        "intermediate_size": 48,
        "num_attention_heads": 2,
        "grammar_layers": 1,
        "order_layers": 1,
        "pair_size": 16,
    }


@pytest.fixture(scope="session")
def untrained(tiny_config):
    """Random weights, which choose boundaries and rules that a trained model never would."""
    import torch

    from hf_kavya.modeling import KavyaGuruConfig, KavyaGuruModel

    torch.manual_seed(0)
    return KavyaGuruModel(KavyaGuruConfig(**tiny_config)).eval()


@pytest.fixture
def shared():
    """Reads a JSONL file of the evaluation material, which is not part of the repository."""
    if not SHARED.is_dir():
        pytest.skip("the evaluation material is not beside this checkout")
    return lambda name: [json.loads(line) for line in (SHARED / name).read_text(encoding="utf-8").splitlines()]


@pytest.fixture
def kavya(capsys, monkeypatch):
    """Runs the command in this process, and returns its exit status, output and messages."""
    import io

    from hf_kavya.cli import main

    def run(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "argv", ["kavya", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main()
        out, err = capsys.readouterr()
        status = stop.value.code
        return (1, out, f"{err}{status}\n") if isinstance(status, str) else (status, out, err)

    return run

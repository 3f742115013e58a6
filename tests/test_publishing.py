import os
import re
import subprocess
import sys
import threading

import datasets
import pytest
from huggingface_hub import ModelCard, SpaceCard, constants
from samples import GITA, write_corpora, write_pairs
from stand_in_hub import TOKEN, Repository, StandInHub

import hf_kavya
from hf_kavya.analyser import Analyser


@pytest.fixture
def hub(monkeypatch, tmp_path):
    with StandInHub() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        settings = {
            "ENDPOINT": server.url,
            "HUGGINGFACE_CO_URL_TEMPLATE": server.url + "/{repo_id}/resolve/{revision}/{filename}",
            "HF_HUB_OFFLINE": False,
            "HF_HUB_DISABLE_XET": True,
            "HF_HUB_CACHE": str(tmp_path / "cache"),
            "HF_TOKEN_PATH": str(tmp_path / "no token"),
        }
        for name, value in settings.items():
            monkeypatch.setattr(constants, name, value)
        monkeypatch.setattr("huggingface_hub.utils._http.time.sleep", lambda _: None)
        monkeypatch.setenv("HF_TOKEN", TOKEN)
        yield server
        server.shutdown()


@pytest.fixture
def model(untrained, tmp_path):
    untrained.save_pretrained(tmp_path / "model")
    return tmp_path / "model"


def run_fresh(program, folder, **environment):
    done = subprocess.run(
        [sys.executable, "-c", program], cwd=folder, env=os.environ | environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_an_exported_model_loads_without_importing_the_package_first(kavya, analyser, tmp_path):
    assert kavya("export", tmp_path / "kavya-guru")[0] == 0
    program = f"""
from transformers import AutoModel, pipeline
model = AutoModel.from_pretrained("kavya-guru", trust_remote_code=True)
print(*pipeline(model="kavya-guru", trust_remote_code=True)("{GITA}")["anvaya"])
model.save_pretrained("again")
"""
    assert run_fresh(program, tmp_path).split() == analyser(GITA).anvaya
    assert [file.name for file in (tmp_path / "again").glob("*.py")] == ["load_hf_kavya.py"]
    listed = ModelCard.load(tmp_path / "kavya-guru/README.md").data.eval_results
    assert {(each.dataset_name, each.task_name, each.metric_type): each.metric_value for each in listed} == {
        (result["dataset"], result["task"], metric): value
        for result in analyser.model.config.results
        for metric, value in result["scores"].items()
    }


def test_export_never_overwrites(kavya, model):
    status, _, err = kavya("export", model)
    assert status == 1 and "already exists" in err


def test_a_pushed_model_is_private_and_its_cards_example_runs(kavya, hub, model, untrained, tmp_path):
    assert kavya("push", "owner/guru", "--model", model)[:2] == (0, f"{hub.url}/owner/guru\n")
    repository = hub.repositories["model", "owner/guru"]
    assert repository.private
    (example,) = re.findall("```python\n(.*?)```", repository.files["README.md"].decode(), re.DOTALL)
    printed = run_fresh(example, tmp_path, HF_ENDPOINT=hub.url, HF_HUB_OFFLINE="0", HF_HUB_DISABLE_XET="1")
    assert printed.strip() == str(Analyser(untrained)(GITA).anvaya)


def test_a_dry_run_writes_exactly_what_is_pushed(kavya, hub, model, tmp_path):
    kavya("push", "owner/guru", "--model", model, "--dry-run", tmp_path / "dry")
    assert not hub.repositories
    kavya("push", "owner/guru", "--model", model, "--public")
    repository = hub.repositories["model", "owner/guru"]
    assert not repository.private
    assert repository.files == {file.name: file.read_bytes() for file in (tmp_path / "dry").iterdir()}


def test_push_to_hub_replaces_old_weights_and_the_model_downloads_again(hub, untrained):
    repository = hub.repositories["model", "owner/guru"] = Repository(True, {"model.safetensors.index.json": b"{}"})
    untrained.push_to_hub("owner/guru")
    assert "model.safetensors.index.json" not in repository.files
    assert hf_kavya.load("owner/guru")(GITA) == Analyser(untrained)(GITA)


def test_training_can_publish_its_result(kavya, hub, model, tmp_path):
    stage = "{name: tune, trains: orderer, feeds: [{task: order, corpus: pairs}], steps: 1, batch_size: 50"
    recipe = tmp_path / "recipe.yaml"
    recipe.write_text(f"base_model: {model}\nstages: [{stage}, learning_rate: 0.01, embedding_learning_rate: 0}}]")
    pairs = write_pairs(tmp_path / "pairs.jsonl")
    assert kavya("train", recipe, "--pairs", pairs, "-o", tmp_path / "run", "--push", "owner/tuned")[0] == 0
    assert b"own pairs" in hub.repositories["model", "owner/tuned"].files["README.md"]


@pytest.mark.parametrize(
    ("trouble", "cause"),
    [
        (lambda hub, patch: patch.delenv("HF_TOKEN"), "hf auth login"),
        (lambda hub, patch: patch.setenv("HF_TOKEN", "hf_wrong"), "refused owner/guru (401): Invalid credentials"),
        (lambda hub, patch: setattr(hub, "hangs_up_on", "/create"), "connection"),
        (lambda hub, patch: setattr(hub, "hangs_up_on", "/upload"), "connection"),
        (lambda hub, patch: setattr(hub, "hangs_up_on", "/commit"), "connection"),
        (lambda hub, patch: hub.repositories.update({("model", "owner/guru"): Repository(False)}), "is public"),
    ],
)
def test_a_failed_push_says_why_and_changes_nothing(kavya, hub, model, monkeypatch, trouble, cause):
    before = {file: file.read_bytes() for file in model.iterdir()}
    trouble(hub, monkeypatch)
    status, _, err = kavya("push", "owner/guru", "--model", model)
    assert status == 1 and cause in err.splitlines()[-1]
    assert not any(repository.files for repository in hub.repositories.values())
    assert {file: file.read_bytes() for file in model.iterdir()} == before


def test_a_data_set_without_a_licence_needs_a_flag(kavya, hub, tmp_path):
    push = ["push", "owner/data", "--data", write_corpora(tmp_path / "corpora"), "--dataset"]
    assert "--allow-unlicensed" in kavya(*push, "ramayana")[2]
    assert not hub.repositories
    assert kavya(*push, "ramayana", "--allow-unlicensed", "--dry-run", tmp_path / "dry")[0] == 0
    assert datasets.load_dataset(str(tmp_path / "dry")).num_rows == {"train": 2, "validation": 1, "test": 1}
    assert kavya(*push, "dcs")[0] == 0
    assert b"license: cc-by-4.0" in hub.repositories["dataset", "owner/data"].files["README.md"]


def test_the_space_carries_its_code_and_its_model(kavya, hub, model, tmp_path):
    assert kavya("push", "owner/reader", "--space", "--model", model)[0] == 0
    for name, content in hub.repositories["space", "owner/reader"].files.items():
        (tmp_path / "space" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "space" / name).write_bytes(content)
    assert SpaceCard.load(tmp_path / "space/README.md").data.sdk == "gradio"
    assert "vidyut" in (tmp_path / "space/requirements.txt").read_text()
    program = """
import runpy, gradio, urllib.request
gradio.Blocks.block_thread = lambda page: print(urllib.request.urlopen(page.local_url).status)
print(runpy.run_path("app.py")["hf_kavya"].__file__)
"""
    assert run_fresh(program, tmp_path / "space").split()[-2:] == ["200", str(tmp_path / "space/hf_kavya/__init__.py")]

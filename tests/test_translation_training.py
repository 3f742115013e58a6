import json
import random
import sys

import pytest
import torch
import yaml
from conftest import launch
from test_preorder import needs_parser
from test_translation import SIZES

from hf_kavya.modeling import UnmtModel, UnmtTokenizer
from hf_kavya.training import loop
from hf_kavya.training.batches import Mixture
from hf_kavya.training.translation import shards
from hf_kavya.training.translation.mapping import cross_lingual
from hf_kavya.training.translation.recipe import Mapping
from hf_kavya.training.translation.synthetic import encipher

NOUNS, VERBS = "king queen dog cat bird horse teacher farmer".split(), "sees likes follows helps calls".split()


def write_text(path, seed, cipher=False):
    draw = random.Random(seed).choice
    lines = [f"The {draw(NOUNS)} {draw(VERBS)} the {draw(NOUNS)} near a {draw(NOUNS)} ." for _ in range(300)]
    path.write_text("\n".join(map(encipher, lines) if cipher else lines), encoding="utf-8")
    return path


def write_recipe(path, steps=4, **changes):
    schedule = {"steps": steps, "batch_size": 200, "learning_rate": 0.01, "save_every": 2, "validate_every": 2}
    settings = {
        "extends": "unmt-small",
        "vocabulary_size": 300,
        "vectors": {"size": 16, "epochs": 1},
        "mapping": {"patience": 1, "allow_failed": True},
        "sizes": SIZES,
        "schedules": {"pretraining": schedule, "back_translation": schedule},
    }
    path.write_text(yaml.safe_dump(settings | changes))
    return path


@pytest.fixture
def mono(tmp_path):
    return [
        "--mono",
        f"en={write_text(tmp_path / 'en.txt', 0)}",
        "--mono",
        f"hi={write_text(tmp_path / 'hi.txt', 1, True)}",
    ]


@pytest.mark.parametrize("related", [True, False])
@pytest.mark.parametrize("seed", ["unsupervised", "dictionary"])
def test_the_mapping_recovers_a_rotation_and_says_when_there_is_none(related, seed):
    torch.manual_seed(0)
    english = [f"w{chr(97 + at // 26)}{chr(97 + at % 26)}" for at in range(400)]
    words = english + list(map(encipher, english))
    tokenizer = UnmtTokenizer.train(words, ["en", "synthetic"], 5_000)
    source, other = (torch.randn(400, 12) * torch.linspace(0.3, 2, 12) for _ in range(2))
    target = (source if related else other) @ torch.linalg.qr(torch.randn(12, 12)).Q + 0.01 * torch.randn(400, 12)
    ids = torch.tensor(tokenizer.convert_tokens_to_ids(words)).view(2, -1)
    vectors, counts = torch.zeros(len(tokenizer), 12), torch.zeros(2, len(tokenizer), dtype=torch.long)
    vectors[ids.flatten()] = torch.cat([source, target])
    counts.scatter_(1, ids, torch.arange(500, 100, -1) + torch.randint(150, ids.shape))
    dictionary, settings = list(zip(english, words[400:], strict=True)), Mapping(seed=seed, patience=5)
    _, report = cross_lingual(vectors, counts, tokenizer, dictionary, settings)
    assert report.tested == 134 and report.coverage == 100
    assert report.precision > 95 if related else report.has_failed
    report.precision = None
    assert report.has_failed != related


def test_an_epoch_over_shards_sees_every_sentence_once(tmp_path, monkeypatch):
    class Task:
        def __init__(self, rows):
            self.rows, self.sizes, self.collate = rows, lambda: rows.lengths, lambda rows, seeds: rows

    monkeypatch.setattr(shards, "_SENTENCES_A_SHARD", 30)
    lines = [f"line {number}" for number in range(100)]
    tokenizer = UnmtTokenizer.train(lines, ["en", "hi"], 300)
    shards.write_shards(tmp_path, lambda: iter([*lines, "line " * 9]), tokenizer, longest=8)
    corpus, seen = shards.Shards(tmp_path, Task), list(shards.Shard(tmp_path / shards.HELD_BACK))
    batches = Mixture([corpus], [1.0], 20, 0).batches(0, 0, 1)
    while len(seen) < len(lines):
        seen += next(batches).batch
    assert len(corpus) == 4 and sorted(row["input_ids"] for row in seen) == sorted(tokenizer.ids_of(lines))


def test_back_translation_resumes_exactly_and_never_moves_the_embeddings(kavya, mono, tmp_path, monkeypatch):
    arguments, save = ["train", write_recipe(tmp_path / "recipe.yaml", 6), *mono, "-o", tmp_path / "run"], torch.save
    status, out, err = kavya(*arguments)
    assert status == 0 and "round_trip_bleu" in err, err
    stage = tmp_path / "run/en-hi/dae/back-translation"
    stage.rename(tmp_path / "unbroken")

    def die(checkpoint, file):
        if checkpoint["step"] == 4:
            raise OSError(28, "No space left on device")
        save(checkpoint, file)

    with monkeypatch.context() as patch:
        patch.setattr(loop.torch, "save", die)
        assert kavya(*arguments)[0] == 1
    assert kavya(*arguments)[1] == out
    resumed, unbroken, pretrained = (
        UnmtModel.from_pretrained(path / "model") for path in (stage, tmp_path / "unbroken", stage.parent)
    )
    torch.testing.assert_close(resumed.state_dict(), unbroken.state_dict(), rtol=0, atol=0)
    assert torch.equal(resumed.lm_head.weight, pretrained.lm_head.weight)
    assert not torch.equal(resumed.final_logits_bias, pretrained.final_logits_bias)


def test_more_rounds_extend_a_finished_run_from_its_last_model(kavya, mono, tmp_path):
    def train(rounds):
        return kavya("train", write_recipe(tmp_path / "recipe.yaml", 2, rounds=rounds), *mono, "-o", tmp_path / "run")

    first, second = (tmp_path / "run/en-hi/dae" / name for name in ("back-translation", "back-translation-2"))
    assert train(1)[1] == f"{first / 'model'}\n"
    _, out, err = train(2)
    assert out == f"{second / 'model'}\n" and "dae/back-translation: " not in err
    start, end = (UnmtModel.from_pretrained(stage / "model").final_logits_bias for stage in (first, second))
    assert not torch.equal(start, end)
    assert loop.read_log(second)[0]["round_trip_chrf"] == loop.read_log(first)[-1]["round_trip_chrf"]


def test_two_processes_train_a_translator_and_one_of_them_writes(mono, tmp_path):
    done = launch("-m", "hf_kavya", "train", write_recipe(tmp_path / "recipe.yaml"), *mono, "-o", tmp_path / "run")
    assert done.stdout.count("back-translation/model") == 1, done.stderr
    assert len((tmp_path / "run/en-hi/dae/back-translation/log.jsonl").read_text().splitlines()) == 3


def test_early_stopping_ends_a_stage_and_keeps_its_best_weights(kavya, mono, tmp_path):
    ruinous = {"steps": 200, "batch_size": 200, "learning_rate": 30, "validate_every": 2, "patience": 2}
    recipe = write_recipe(
        tmp_path / "recipe.yaml", schedules={"pretraining": ruinous, "back_translation": {"steps": 1}}
    )
    assert kavya("train", recipe, *mono, "-o", tmp_path / "run")[0] == 0
    losses = [entry["validation_loss"] for entry in loop.read_log(tmp_path / "run/en-hi/dae")]
    kept = json.loads((tmp_path / "run/en-hi/dae/model/config.json").read_text())["results"][0]["scores"]
    assert len(losses) < 20 and kept["validation_loss"] == min(losses) == losses[-3]


def test_a_failed_mapping_stops_the_run_before_training(kavya, mono, tmp_path):
    (tmp_path / "words.tsv").write_text(f"the\t{encipher('farmer')}\n", encoding="utf-8")
    recipe = write_recipe(tmp_path / "recipe.yaml", mapping={"patience": 1}, lowercase=True)
    status, _, err = kavya("train", recipe, *mono, "--dictionary", tmp_path / "words.tsv", "-o", tmp_path / "run")
    assert status == 1 and "the mapping has failed" in err
    assert not (tmp_path / "run/en-hi/dae").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "needs the text of two"),
        (["--mono", "a.txt"], "a language and a file"),
        (["--mono", "xx=a.txt"], "unknown language"),
    ],
)
def test_missing_text_and_an_unknown_language_are_refused(kavya, options, message):
    assert message in kavya("train", "unmt-small", *options)[2]


def test_a_missing_gensim_is_named_before_any_work(kavya, mono, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "gensim", None)
    status, _, err = kavya("train", "unmt-small", *mono, "-o", tmp_path / "run")
    assert status == 1 and "scripts/install_gensim.py" in err
    assert not (tmp_path / "run").exists()


@needs_parser
def test_one_command_runs_the_experiment_on_the_synthetic_pair(kavya, tmp_path):
    recipe, text = (
        write_recipe(tmp_path / "recipe.yaml", 2, languages=["en", "synthetic"], beams=2, rounds=2),
        write_text(tmp_path / "en.txt", 0),
    )
    status, out, err = kavya("reproduce", recipe, "--mono", f"en={text}", "-o", tmp_path / "run")
    assert status == 0, err
    folder = tmp_path / "run/en-synthetic"
    report = (folder / "report.md").read_text(encoding="utf-8")
    assert out.strip() == str(folder / "report.md") and len(list(folder.glob("figure-?.png"))) == 3
    assert all(f"| {row} |" in report for row in ("MASS", "DAE, re-ordered", "word by word", "MASS's gain over DAE's"))
    # The outputs lie beside the model that wrote them, so a longer run makes its own.
    assert {path.parent.name for path in folder.glob("dae/**/test-*")} == {"back-translation-2"}
    english, cipher = (
        set((folder / "text/files" / name).read_text(encoding="utf-8")) for name in ("en.tsv", "synthetic.tsv")
    )
    assert english & cipher == set(" \t\n")
    assert (
        kavya("translate", "--model", folder / "dae-reordered/back-translation/model", "The king sees a dog.")[0] == 0
    )

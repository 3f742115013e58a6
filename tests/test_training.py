import json
import random
import subprocess
import sys

import pytest
import torch
import yaml
from conftest import ROOT, launch
from samples import ANVAYAS, TAPAS, write_corpora, write_pairs
from transformers import AutoConfig, AutoModel

import hf_kavya
from hf_kavya import KavyaError
from hf_kavya.loading import load_model
from hf_kavya.text.alphabet import letters_of, pausal
from hf_kavya.text.sandhi import PLAIN, restore
from hf_kavya.training import loop
from hf_kavya.training.corpora import Corpora
from hf_kavya.training.denoise_task import shuffled
from hf_kavya.training.linearisation.recipe import LinearisationRecipe
from hf_kavya.training.recipe import Recipe
from hf_kavya.training.recipe_files import find_recipe, read_recipe
from hf_kavya.training.run import train
from hf_kavya.training.schedule import check_config_keys
from hf_kavya.training.split_task import printed

RATES = {"learning_rate": 0.01, "embedding_learning_rate": 0.02}


@pytest.fixture(scope="module")
def corpora(tmp_path_factory):
    return Corpora(write_corpora(tmp_path_factory.mktemp("corpora")))


@pytest.fixture
def recipe(tiny_config):
    def make(**changes):
        feeds = [{"task": "order", "corpus": "ramayana"}, {"task": "syntax", "corpus": "dcs"}]
        stage = {"name": "order", "trains": "orderer", "feeds": feeds, "steps": 8, "batch_size": 20, "save_every": 3}
        return Recipe(config=tiny_config, stages=[stage | RATES | changes])

    return make


def weights(folder):
    return torch.cat([tensor.flatten() for tensor in load_model(folder).state_dict().values()])


def test_every_printing_of_a_row_restores_to_its_words(corpora):
    (row,) = corpora.load("dcs")["train"]
    printings = [printed(row, random.Random(seed)) for seed in range(200)]
    assert len({printing.marked for printing in printings}) > 20
    for printing in printings:
        words, start, first = [], 0, PLAIN
        for last, rule, ends_word in zip(printing.last_letters, printing.rules, row["ends_word"], strict=True):
            if ends_word:
                words.append(pausal(restore(letters_of(printing.marked)[start : last + 1], first, rule)))
                start, first = last + 1, rule
        assert words == row["words"]


def test_a_recipe_teaches_a_new_model_to_split_and_order(corpora, tiny_config, tmp_path):
    common = RATES | {"steps": 80, "batch_size": 200, "dropout": 0, "word_dropout": 0}
    stages = [
        {"name": "split", "trains": "splitter", "feeds": [{"task": "split", "corpus": "dcs"}]},
        {"name": "order", "trains": "orderer", "after": ["split"], "feeds": [{"task": "order", "corpus": "ramayana"}]},
    ]
    model = train(Recipe(config=tiny_config, stages=[stage | common for stage in stages]), corpora, tmp_path)
    analyser = hf_kavya.load(model)
    found = analyser("āryaputra vanaṃ gaccha | tacchrutvā so'bravīnme suvākyam")
    assert [word.text for word in found.words][3:7] == ["tat", "śrutvā", "saḥ", "abravīt"]
    for row in corpora.load("ramayana")["train"]:
        verse = " ".join(word + " ." * ends for word, ends in zip(row["words"], row["breaks"], strict=True))
        assert analyser(verse, script="slp1", presplit=True).order == row["order"]
    assert analyser.model.config.corpora == ["dcs", "ramayana"]


def test_a_run_that_dies_during_a_save_resumes_to_the_same_weights(corpora, recipe, tmp_path, monkeypatch):
    unbroken, save = train(recipe(), corpora, tmp_path / "unbroken"), torch.save

    def fill_the_disk(checkpoint, file):
        if checkpoint["step"] == 6:
            file.write(b"half a checkpoint")
            raise OSError(28, "No space left on device")
        save(checkpoint, file)

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(loop.torch, "save", fill_the_disk)
        train(recipe(), corpora, tmp_path / "broken")
    checkpoint = torch.load(tmp_path / "broken/order/checkpoint.pt")
    assert checkpoint["step"] == 3
    # The other keys are optional in format 1.
    required = {key: checkpoint[key] for key in ("format_version", "step", "weights", "optimizers")}
    torch.save(required, tmp_path / "broken/order/checkpoint.pt")
    with pytest.raises(KavyaError, match="other settings"):
        train(recipe(steps=9), corpora, tmp_path / "broken")
    assert torch.equal(weights(train(recipe(), corpora, tmp_path / "broken")), weights(unbroken))


def test_a_run_killed_in_the_middle_of_a_save_resumes_to_the_same_weights(corpora, recipe, tmp_path):
    (tmp_path / "recipe.yaml").write_text(yaml.safe_dump(recipe().model_dump()))
    killer = "import os, torch; save = torch.save; from hf_kavya.cli import main\n"
    killer += (
        "torch.save = lambda state, file: save(state, file) if state['step'] < 6 else os.kill(os.getpid(), 9)\nmain()"
    )
    arguments = ["train", tmp_path / "recipe.yaml", "--data", corpora.folder, "-o", tmp_path / "killed"]
    assert subprocess.run([sys.executable, "-c", killer, *arguments], capture_output=True).returncode == -9
    assert list((tmp_path / "killed/order").glob(".checkpoint.pt.*"))
    resumed, unbroken = (train(recipe(), corpora, tmp_path / name) for name in ("killed", "unbroken"))
    assert torch.equal(weights(resumed), weights(unbroken))
    assert not list((tmp_path / "killed/order").glob(".checkpoint.pt.*"))


def test_a_finished_model_is_neither_overwritten_nor_passed_off_as_new(corpora, recipe, tmp_path):
    before = weights(train(recipe(), corpora, tmp_path))
    assert torch.equal(weights(train(recipe(), corpora, tmp_path)), before)
    with pytest.raises(KavyaError, match="other settings"):
        train(recipe(steps=9), corpora, tmp_path)
    assert torch.equal(weights(tmp_path / "order/model"), before)


def test_a_finished_run_is_not_passed_off_as_having_held_out_other_verses(corpora, recipe, tmp_path):
    (tmp_path / "exam.txt").write_text(TAPAS, encoding="utf-8")
    model, stricter = train(recipe(), corpora, tmp_path), Corpora(corpora.folder, [tmp_path / "exam.txt"])
    with pytest.raises(KavyaError, match="other data"):
        train(recipe(), stricter, tmp_path)
    # A record that does not list its files still opens.
    record = json.loads((tmp_path / "order/settings.json").read_text())
    del record["given"]
    (tmp_path / "order/settings.json").write_text(json.dumps(record))
    assert train(recipe(), stricter, tmp_path) == model


def test_a_loss_that_is_not_a_number_stops_the_run(corpora, recipe, tmp_path):
    with pytest.raises(KavyaError, match="not a number"):
        train(recipe(learning_rate=1e30), corpora, tmp_path)
    assert not (tmp_path / "order/model").exists()


def test_two_processes_under_accelerate_match_one(corpora, recipe, tmp_path):
    settings = recipe(dropout=0, word_dropout=0, steps=4)
    (tmp_path / "recipe.yaml").write_text(yaml.safe_dump(settings.model_dump()))
    arguments = [ROOT / "scripts/train.py", tmp_path / "recipe.yaml", "--data", corpora.folder, "-o"]
    for name, processes in (("one", 1), ("two", 2)):
        done = launch(*arguments, tmp_path / name, processes=processes)
        assert done.stdout.count("order/model") == 1, done.stderr
    one, two = weights(tmp_path / "one/order/model"), weights(tmp_path / "two/order/model")
    start = weights(train(recipe(learning_rate=1e-12, embedding_learning_rate=0, steps=1), corpora, tmp_path / "none"))
    # Muon works in bf16, so the two agree closely but not to the bit.
    assert (one - two).norm() < 0.15 * (one - start).norm()


def test_a_shuffled_sentence_is_restored_by_its_order():
    sentence = {"words": list("abcdefghij")}
    pair = shuffled(sentence, random.Random(0))
    assert pair["words"] != sentence["words"]
    assert [pair["words"][index] for index in pair["order"]] == sentence["words"]


@pytest.mark.parametrize("given", [True, False])
def test_prose_is_optional(corpora, recipe, tmp_path, given):
    prose = tmp_path / "prose.txt"
    prose.write_text(ANVAYAS[TAPAS], encoding="utf-8")
    feeds = [{"task": "order", "corpus": "ramayana"}, {"task": "denoise", "corpus": "prose", "style": "prose"}]
    model = train(recipe(feeds=feeds), Corpora(corpora.folder, prose=prose if given else None), tmp_path / "run")
    assert ("prose" in load_model(model).config.corpora) == given


def test_a_student_learns_its_teachers_order_for_a_verse_with_no_anvaya(corpora, recipe, tmp_path):
    settings = recipe(steps=40, dropout=0, word_dropout=0)
    splitter = {"name": "split", "trains": "splitter", "feeds": [{"task": "split", "corpus": "dcs"}]}
    student = {"name": "student", "seed": 2, "feeds": [{"task": "distil", "corpus": "sahitya", "teachers": ["order"]}]}
    teacher = settings.stages[0].model_dump() | {"after": ["split"]}
    stages = [teacher | splitter | {"after": []}, teacher, teacher | student]
    train(Recipe(config=settings.config | {"beams": 3}, stages=stages), corpora, tmp_path)
    taught, learnt = (hf_kavya.load(tmp_path / name / "model")(TAPAS) for name in ("order", "student"))
    assert learnt.order == taught.order != sorted(taught.order)


def test_a_mistyped_recipe_key_is_named(recipe, tmp_path):
    path = tmp_path / "recipe.yaml"
    path.write_text(yaml.safe_dump(recipe().model_dump()).replace("save_every", "save_evry"))
    with pytest.raises(KavyaError, match="save_evry"):
        read_recipe(path)


def test_a_mistyped_size_is_named(corpora, recipe, tmp_path):
    with pytest.raises(KavyaError, match="hiden_size"):
        train(Recipe(config={"hiden_size": 8}, stages=recipe().stages), corpora, tmp_path)


@pytest.mark.parametrize("name", sorted(path.stem for path in (ROOT / "scripts/recipes").glob("*.yaml")))
def test_a_bundled_recipe_is_valid_and_its_models_can_be_built(name):
    recipe = read_recipe(find_recipe(name))
    if isinstance(recipe, LinearisationRecipe):
        kind, sizes = f"kavya-{recipe.system.model}", recipe.sizes[recipe.system.model]
    else:
        kind, sizes = ("kavya-guru", recipe.config) if isinstance(recipe, Recipe) else ("kavya-unmt", recipe.sizes)
    config = AutoConfig.for_model(kind, **sizes)
    check_config_keys(type(config), sizes)
    with torch.device("meta"):
        assert AutoModel.from_config(config).num_parameters() > 1e6


def test_a_recipe_lays_its_keys_over_the_one_that_it_extends(tmp_path):
    (tmp_path / "mine.yaml").write_text("extends: unmt-small\nschedules: {pretraining: {steps: 7}}")
    (tmp_path / "loop.yaml").write_text("extends: loop.yaml")
    mine, base = (read_recipe(path).schedules for path in (tmp_path / "mine.yaml", find_recipe("unmt-small")))
    assert mine.pretraining == base.pretraining.model_copy(update={"steps": 7})
    with pytest.raises(KavyaError, match="extends itself"):
        read_recipe(tmp_path / "loop.yaml")


def test_fine_tuning_is_one_command_and_prints_scores_before_and_after(kavya, tmp_path):
    pairs = write_pairs(tmp_path / "pairs.jsonl", ANVAYAS | {"रामो वनं गच्छति": "सीता फलम् खादति"})
    status, out, err = kavya("train", "--pairs", pairs, "-o", tmp_path / "run")
    assert status == 0
    assert "line 7: anvaya has words that the verse lacks" in err
    figures = [json.loads(line.partition(": ")[2]) for line in err.splitlines() if '"step"' in line]
    assert figures[0]["step"] == 0 < figures[-1]["step"]
    assert "tau" in figures[0] and "tau" in figures[-1]
    assert "pairs" in load_model(out.strip()).config.corpora

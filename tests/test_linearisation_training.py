import pytest
import yaml
from conftest import launch
from samples import ANVAYAS, GITA, TAPAS, VAGARTHA, write_corpora

import hf_kavya
from hf_kavya import KavyaError
from hf_kavya.loading import bundled_model
from hf_kavya.text.scripts import Scheme
from hf_kavya.text.transcript import to_marked
from hf_kavya.training.corpora import Corpora
from hf_kavya.training.linearisation.recipe import System
from hf_kavya.training.linearisation.rows import all_systems
from hf_kavya.training.linearisation.systems import Systems
from hf_kavya.training.linearisation.text import in_prose_order
from hf_kavya.training.recipe_files import read_recipe

SIZES = {"embedding_size": 16, "hidden_size": 32, "dropout": 0.0}


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = write_corpora(tmp_path_factory.mktemp("corpora"))
    (folder / "prose.txt").write_text(f"{ANVAYAS[VAGARTHA]}\nरामः सीतया सह वनम् गच्छति\n", encoding="utf-8")
    return folder


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return tmp_path_factory.mktemp("run")


def write_recipe(path, steps, **changes):
    schedule = {"steps": steps, "batch_size": 100, "learning_rate": 0.02, "patience": None}
    settings = {
        "extends": "kavya-guru-2019-small",
        "vocabulary_size": 250,
        "vectors": {"size": 8, "epochs": 1},
        "sizes": {"sawo": SIZES}
        | {name: SIZES | {"beams": 3, "decoder_layers": 1} for name in ("convs2s", "bso", "lin-lstm")},
        "schedules": {"sawo": schedule, "likelihood": schedule, "sequence": {"steps": 2}},
    }
    path.write_text(yaml.safe_dump(settings | changes))
    return path


def test_the_prose_filter_keeps_plain_sentences_that_end_in_a_verb():
    sentences = ["रामः सीतया सह वनम् गच्छति", "गच्छति रामः सीतया सह वनम्", "तस्य तद्वचनं श्रुत्वा रामो वचनम् अब्रवीत्", "सः गच्छति"]
    rows = [
        {"text": text, "words": text.split()} for text in (to_marked(each, Scheme.Devanagari) for each in sentences)
    ]
    assert in_prose_order(rows, bundled_model()) == [rows[0]["words"]]


@pytest.mark.parametrize(
    "system",
    [
        {},
        {"model": "bso", "source": "verse", "prose": False, "dme": False},
        {"model": "lin-lstm", "source": "random", "hypotheses": 1},
    ],
)
def test_each_system_learns_its_training_verses_and_serves_the_analyser(system, data, run, tmp_path):
    recipe = read_recipe(write_recipe(tmp_path / "recipe.yaml", 60, system=system))
    folder = Systems(recipe, Corpora(data, prose=data / "prose.txt"), run).model(recipe.system)
    in_verse_order = "तपःस्वाध्यायनिरतम् तपस्वी वाग्विदाम् वरम् नारदम् परिपप्रच्छ वाल्मीकिः मुनिपुङ्गवम्"
    analyser = hf_kavya.load(folder)
    assert str(analyser(in_verse_order, presplit=True)) == ANVAYAS[TAPAS]
    assert sorted(analyser(GITA).anvaya) == sorted(hf_kavya.load()(GITA).anvaya)


def test_one_command_writes_every_table_and_a_second_call_trains_nothing(kavya, data, tmp_path):
    recipe = write_recipe(tmp_path / "recipe.yaml", 1)
    arguments = ["reproduce", recipe, "--data", data, "--prose", data / "prose.txt", "-o", tmp_path / "run"]
    status, _, err = kavya(*arguments)
    assert status == 0, err
    tables = (tmp_path / "run/tables.md").read_text(encoding="utf-8")
    for row in (
        "random order",
        "LinLSTM + prose",
        "BSO + SAWO",
        "k = 5",
        "IAST",
        "hypothesis 10 alone",
        "the default model",
    ):
        assert f"| {row}" in tables
    trained = [line.partition(": ")[0] for line in err.splitlines() if '"step": 0' in line]
    assert len(trained) == len(set(trained)) > len(all_systems(System()))
    assert '"step"' not in kavya(*arguments)[2]
    assert (tmp_path / "run/tables.md").read_text(encoding="utf-8") == tables


def test_two_processes_train_the_whole_system(data, tmp_path):
    arguments = [write_recipe(tmp_path / "recipe.yaml", 2), "--data", data, "--prose", data / "prose.txt"]
    done = launch("-m", "hf_kavya", "train", *arguments, "-o", tmp_path / "run")
    assert done.stdout.count("sequence/model") == 1, done.stderr


def test_a_mistyped_size_and_missing_prose_are_named(data, tmp_path):
    recipe = read_recipe(write_recipe(tmp_path / "recipe.yaml", 1, sizes={"sawo": {"hiden_size": 8}}))
    with pytest.raises(KavyaError, match="hiden_size"):
        Systems(recipe, Corpora(data), tmp_path)
    recipe = read_recipe(write_recipe(tmp_path / "recipe.yaml", 1))
    with pytest.raises(KavyaError, match="--prose"):
        Systems(recipe, Corpora(data), tmp_path).model(recipe.system)

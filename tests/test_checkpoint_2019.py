import subprocess
import sys

import pytest
from conftest import ROOT
from samples import ANVAYAS, TAPAS
from transformers import pipeline

import hf_kavya
from hf_kavya.metrics.scores import kendall_tau

FOLDER = ROOT / "checkpoints/kavya-guru-2019"


@pytest.fixture(scope="module")
def analyser():
    return hf_kavya.load(FOLDER)


def test_it_fits_in_ten_megabytes():
    assert sum(file.stat().st_size for file in FOLDER.iterdir() if file.is_file()) <= 10_000_000


def test_it_orders_sorted_bags_better_than_chance(analyser):
    references = [anvaya.split() for anvaya in ANVAYAS.values()]
    outputs = analyser([" ".join(sorted(words)) for words in references], presplit=True)
    assert kendall_tau([found.anvaya for found in outputs], references) > 15


def test_an_unseen_word_comes_out_as_it_went_in(analyser):
    words = ["ङ्ख्ष्वॄझिङ्गः", "वनं", "वनं", "गच्छति"]
    assert sorted(analyser(" ".join(words), presplit=True).anvaya) == sorted(words)


def test_an_over_long_verse_is_refused_and_its_neighbour_is_not(analyser):
    long, short = analyser(["झङ्खझिङ्खझुङ्खझेङ्खः " * 60, TAPAS], presplit=True)
    assert "256 at most" in long.error and short.anvaya


def test_the_command_the_pipeline_and_remote_code_serve_it(kavya, analyser):
    expected = analyser(TAPAS, top=3)
    assert kavya("anvaya", "--model", FOLDER, TAPAS)[1] == f"{expected}\n"
    assert pipeline("anvaya", model=str(FOLDER))(TAPAS)["anvaya"] == expected.anvaya
    program = (
        "import sys, transformers; model = transformers.AutoModel.from_pretrained(sys.argv[1], trust_remote_code=True);"
    )
    program += "print(model.linearise(model.tokenizer('gacchati rāmaḥ', return_tensors='pt').input_ids))"
    assert (
        subprocess.run([sys.executable, "-c", program, FOLDER], capture_output=True, text=True).stdout == "[[1, 0]]\n"
    )

import json
import random
import subprocess
import sys

import evaluate
import pytest
from conftest import SHARED
from samples import ANVAYAS, write_pairs

from hf_kavya.metrics import metric_path
from hf_kavya.metrics.significance import p_values


@pytest.mark.parametrize(
    ("name", "prediction", "reference", "expected"),
    [
        # All 5 words, 3 of 4 pairs, 2 of 3 triples and 1 of 2 runs of four.
        ("word_bleu", "e a b c d", "a b c d e", 100 * (3 / 4 * 2 / 3 * 1 / 2) ** 0.25),
        ("kendall_tau", "b a c d", "a b c d", 100 * (5 - 1) / 6),
        ("kendall_tau", "a b a", "a b a c", 0),
        ("exact_match", "a  b", "a b", 100),
        ("split_f1", "धर्म-क्षेत्रे संगः चैव", "dharma kṣetre saṅgaḥ ca eva", 200 * 3 / 9),
    ],
)
def test_the_evaluate_modules_give_values_worked_by_hand(name, prediction, reference, expected, tmp_path):
    metric = evaluate.load(metric_path(name), cache_dir=str(tmp_path))
    assert metric.compute(predictions=[prediction], references=[reference]) == {name: pytest.approx(expected)}


def test_significance_tells_a_better_system_from_an_equal_one():
    chance, references = random.Random(0), [list("abcdefgh")] * 60
    shuffled, reshuffled = ([chance.sample(words, len(words)) for words in references] for _ in range(2))
    assert p_values(references, shuffled, references)["tau"] < 0.001
    assert p_values(shuffled, reshuffled, references)["tau"] > 0.05
    assert p_values(shuffled, shuffled, references)["bleu"] == 1


@pytest.mark.parametrize("task", ["anvaya", "order"])
def test_evaluate_scores_a_file_and_compares_it_with_a_model(kavya, tmp_path, task):
    (tmp_path / "out.txt").write_text("\n".join(ANVAYAS.values()), encoding="utf-8")
    arguments = ["--task", task, "--system", tmp_path / "out.txt", "--against", "kavya-guru"]
    report = json.loads(kavya("evaluate", write_pairs(tmp_path / "pairs.jsonl"), *arguments)[1])
    assert set(report["scores"].values()) == {100}
    assert report["input_left_alone"]["tau"] < report["against"]["tau"] < 100
    assert 0 < report["p_values"]["tau"] < 1


def test_evaluate_refuses_output_of_another_length(kavya, tmp_path):
    (tmp_path / "out.txt").write_text("रामः\n", encoding="utf-8")
    status, _, err = kavya("evaluate", write_pairs(tmp_path / "pairs.jsonl"), "--system", tmp_path / "out.txt")
    assert (status, err) == (1, "kavya: 1 output lines for 6 references\n")


@pytest.mark.parametrize(
    ("task", "name", "field", "command", "tolerance"),
    [
        ("order", "ramayana.valid", "words", ["anvaya", "--presplit"], 0.1),
        ("split", "sighum.test", "text", ["split", "--compounds"], 0.1),
        # Each scorer finds the reference's words in the output in its own, approximate, way.
        ("anvaya", "ramayana.valid", "verse", ["anvaya"], 1.0),
    ],
)
def test_scores_agree_with_the_independent_scorer(shared, kavya, tmp_path, task, name, field, command, tolerance):
    rows, references, output = shared(f"bench/{name}.jsonl")[:300], tmp_path / "rows.jsonl", tmp_path / "out.txt"
    references.write_text("\n".join(map(json.dumps, rows)))
    kavya(*command, "--lines", "-o", output, stdin="\n".join(row[field] for row in rows).encode())
    scorer = [sys.executable, "-B", SHARED / "bench/score.py", task, references, output]
    theirs = json.loads(subprocess.run(scorer, capture_output=True, check=True).stdout)
    ours = json.loads(kavya("evaluate", references, "--task", task, "--system", output)[1])["scores"]
    assert ours == pytest.approx({metric: theirs[metric] for metric in ours}, abs=tolerance)

import csv
import io
import json
import subprocess
import sys

import pytest
from conftest import launch
from samples import ANVAYAS, GITA, KARMA

MIXED = f"{GITA}\nThis line is not Sanskrit at all\n\n{KARMA}\n".encode()


def test_a_verse_gives_one_line_of_words(kavya, analyser):
    assert kavya("anvaya", GITA) == (0, " ".join(analyser(GITA).anvaya) + "\n", "")


def test_split_keeps_the_verses_order_and_can_open_compounds(kavya):
    assert kavya("split", "वाल्मीकिर्मुनिपुङ्गवम्")[1] == "वाल्मीकिः मुनिपुङ्गवम्\n"
    assert kavya("split", "--compounds", "--to", "iast", "वाल्मीकिर्मुनिपुङ्गवम्")[1] == "vālmīkiḥ muni-puṅgavam\n"


def test_a_speaker_comes_ahead_of_the_anvaya(kavya):
    assert kavya("anvaya", f"धृतराष्ट्र उवाच\n{GITA}")[1] == "धृतराष्ट्र उवाच " + kavya("anvaya", GITA)[1]


def test_top_gives_a_line_for_each_order_unless_lines_must_match(kavya):
    orders = kavya("anvaya", "--top", 3, GITA)[1].splitlines()
    assert len(set(orders)) == 3
    assert kavya("anvaya", "--top", 3, "--lines", GITA)[1] == "\t".join(orders) + "\n"


@pytest.mark.parametrize(("options", "filled"), [(["--lines"], [1, 0, 0, 1]), ([], [1, 0, 1])])
def test_a_bad_verse_is_reported_and_keeps_its_place(kavya, options, filled):
    status, out, err = kavya("anvaya", *options, stdin=MIXED)
    assert (status, list(map(bool, out.splitlines()))) == (1, filled)
    assert err.startswith("kavya: line 2: ") and err.count("\n") == 1


def test_jsonl_rows_point_into_their_verse(kavya):
    row = json.loads(kavya("anvaya", "--format", "jsonl", "Rāmo vanaṃ gacchati /")[1])
    assert [row["verse"][word["start"] : word["end"]] for word in row["words"]] == ["rāmo", "vanaṃ", "gacchati"]
    assert row["anvaya"] == [row["words"][index]["text"] for index in row["order"]]
    assert 0 < row["confidence"] <= 1


def test_a_users_text_stays_text_in_csv_and_html(kavya, tmp_path):
    text = f"=HYPERLINK(x)<script>go()</script>\n{GITA}\n@SUM(A) <b>and so on</b>\n".encode()
    for name in ("out.csv", "out.html"):
        kavya("anvaya", "-o", tmp_path / name, stdin=text)
    table = (tmp_path / "out.csv").read_text(encoding="utf-8")
    good, bad = csv.DictReader(io.StringIO(table))
    assert table.startswith("\ufeff") and good["title"].startswith("'=") and bad["verse"].startswith("'@")
    page = (tmp_path / "out.html").read_text(encoding="utf-8")
    assert "&lt;script&gt;" in page and "<script" not in page and "<b>" not in page and "http" not in page


@pytest.mark.parametrize(
    ("arguments", "stdin", "cause"),
    [
        ([], b"", "no verse"),
        (["--lines", "--script", "iast"], b"\n \n", "no verse"),
        (["-i", "missing.txt"], b"", "missing.txt: No such file"),
        ([], b"\x89PNG\r\n\x1a\n\x00", "not a UTF-8"),
        ([], (GITA + "\n").encode() * 400 + b"\xff", "not a UTF-8"),
        ([GITA, "--script", "klingon"], b"", "unknown script 'klingon'"),
        ([GITA, "--to", "klingon"], b"", "unknown script 'klingon'"),
        ([GITA, "--model", "nothing"], b"", "unknown model 'nothing'"),
        ([GITA, "--model", "no/body"], b"", "cannot load the model 'no/body'"),
        ([], b"It was the best of times.\n\nIt was the worst of times.", "does not read as Sanskrit"),
        (["क" * 4000], b"", "3,000 characters"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_gets_one_line_and_leaves_the_output_file_alone(kavya, tmp_path, arguments, stdin, cause):
    output = tmp_path / "out.txt"
    output.write_text("earlier work")
    status, out, err = kavya("anvaya", *arguments, "-o", output, stdin=stdin)
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert cause in err
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier work"]


def test_help_does_not_import_torch():
    program = "import sys, hf_kavya.cli; sys.exit('torch' in sys.modules or 'transformers' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


def test_a_closed_pipe_ends_quietly(tmp_path):
    (tmp_path / "verses.txt").write_text(f"{GITA}\n" * 1500, encoding="utf-8")
    command = [sys.executable, "-c", "from hf_kavya.cli import main; main()", "split", "-i", tmp_path / "verses.txt"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline().decode().startswith("धर्मक्षेत्रे")
        process.stdout.close()
        assert process.stderr.read() == b""


def test_two_processes_share_a_file_and_write_it_once_in_order(kavya, tmp_path):
    (tmp_path / "verses.txt").write_text("\n".join([*ANVAYAS, "", GITA]), encoding="utf-8")
    arguments = ["anvaya", "--lines", "-i", tmp_path / "verses.txt", "--format", "csv"]
    done = launch("-m", "hf_kavya", *arguments)
    assert done.stdout.splitlines() == kavya(*arguments)[1].splitlines(), done.stderr


def test_a_device_that_is_not_there_is_named(kavya):
    assert "cannot use the device 'gpu'" in kavya("anvaya", "--device", "gpu", GITA)[2]

"""The real command, in a process with capped memory, time and disk."""

import os
import pty
import random
import resource
import shutil
import signal
import subprocess
import sys
import termios
from contextlib import suppress

import pytest
from samples import GITA

from hf_kavya.loading import BUNDLED_FOLDER

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")

KAVYA = [sys.executable, "-m", "hf_kavya"]
MEMORY, SECONDS = 1_500_000_000, 60


def capped(*arguments, memory=MEMORY, disk=resource.RLIM_INFINITY):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
        resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))
        resource.setrlimit(resource.RLIMIT_FSIZE, (disk, disk))

    # Each thread reserves memory, so the cap would otherwise depend on the number of cores.
    environment = os.environ | {"OMP_NUM_THREADS": "1", "RAYON_NUM_THREADS": "1"}
    return subprocess.run([*KAVYA, *arguments], preexec_fn=cap, env=environment, capture_output=True, encoding="utf-8")


def refusal(done):
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1), done.stderr
    return done.stderr


BAD_FILES = {
    "a line of 100 MB": (lambda: b"rama " * 20_000_000, "longer than 1,000,000 characters"),
    "a million empty lines": (lambda: b"\n" * 1_000_000, "no verse"),
    "a word of 10,000 letters": (lambda: "क".encode() * 10_000, "3,000 characters at most"),
    "random bytes": (lambda: random.Random(0).randbytes(1_000_000), "not a UTF-8 or UTF-16 text file"),
    "mixed scripts": (lambda: "रामो వనం গচ্ছতি सीतया सह".encode(), "not a Sanskrit letter in devanagari"),
}


@pytest.mark.parametrize("options", [[], ["--lines"]])
@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_file_is_refused_in_one_line(tmp_path, name, options):
    content, cause = BAD_FILES[name]
    (tmp_path / "in.txt").write_bytes(content())
    assert cause in refusal(capped("anvaya", "-i", tmp_path / "in.txt", *options))
    (tmp_path / "in.txt").unlink()


def test_a_verse_after_a_million_empty_lines_keeps_its_place(tmp_path, analyser):
    (tmp_path / "in.txt").write_text("\n" * 1_000_000 + GITA, encoding="utf-8")
    done = capped("anvaya", "--lines", "-i", tmp_path / "in.txt")
    assert done.stdout == "\n" * 1_000_000 + f"{analyser(GITA)}\n", done.stderr


def test_truncated_weights_are_refused(tmp_path):
    shutil.copytree(BUNDLED_FOLDER, tmp_path / "model")
    os.truncate(max(tmp_path.glob("model/*.safetensors")), 1_000_000)
    assert "cannot load the model" in refusal(capped("anvaya", "--model", tmp_path / "model", GITA))


def test_a_mistyped_recipe_key_is_refused(tmp_path):
    (tmp_path / "recipe.yaml").write_text("extends: unmt-small\nlowercas: true\n")
    assert "lowercas" in refusal(capped("train", tmp_path / "recipe.yaml"))


def test_a_disk_that_fills_leaves_the_output_as_it_was(tmp_path):
    (tmp_path / "out.txt").write_text("earlier work")
    assert "too large" in refusal(capped("anvaya", "--top", "20", GITA, "-o", tmp_path / "out.txt", disk=1_000))
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier work"]


@pytest.mark.parametrize("command", ["export", "train"])
def test_a_disk_that_fills_leaves_no_half_of_a_model(tmp_path, command):
    (tmp_path / "pairs.csv").write_text(
        "verse,anvaya\nरामो वनं गच्छति सीतया सह,रामः सीतया सह वनं गच्छति\n", encoding="utf-8"
    )
    (tmp_path / "recipe.yaml").write_text(
        "base_model: kavya-guru\nstages: [{name: a, trains: orderer, feeds: [{task: order, corpus: pairs}], steps: 2,"
        " save_every: 1, batch_size: 10, learning_rate: 0.001, embedding_learning_rate: 0}]"
    )
    training = [tmp_path / "recipe.yaml", "--pairs", tmp_path / "pairs.csv", "-o"] if command == "train" else []
    done = capped(command, *training, tmp_path / "out", memory=3 * MEMORY, disk=1_000_000)
    assert done.returncode == 1 and "Traceback" not in done.stderr and "too large" in done.stderr, done.stderr
    assert not [file for file in tmp_path.rglob("*") if file.suffix in (".pt", ".safetensors")]


def test_a_terminal_shows_progress_and_ctrl_c_leaves_the_output_as_it_was(tmp_path):
    (tmp_path / "in.txt").write_text(f"{GITA}\n" * 100_000, encoding="utf-8")
    (tmp_path / "out.txt").write_text("earlier work")
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    command = [*KAVYA, "split", "-i", tmp_path / "in.txt", "-o", tmp_path / "out.txt"]
    with subprocess.Popen(
        command, stderr=terminal, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as process:
        os.close(terminal)
        shown = b""
        while b" verses" not in shown:
            shown += os.read(screen, 1024)
        process.send_signal(signal.SIGINT)
    # A closed terminal with nothing left to show is an error to read.
    with suppress(OSError):
        shown += os.read(screen, 65536)
    os.close(screen)
    assert process.returncode == 130 and b"Traceback" not in shown
    assert (tmp_path / "out.txt").read_text() == "earlier work" and len(list(tmp_path.iterdir())) == 2

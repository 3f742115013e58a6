"""Build gensim for this Python and install it. It needs a C++ compiler.

gensim 4.4 has no wheel past Python 3.13, and the C files in its source archive are too old to compile there.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

_VERSION = "4.4.0"


def _pip(*arguments: str | Path) -> None:
    subprocess.run([sys.executable, "-m", "pip", "--quiet", *arguments], check=True)


def _make_buildable(package: Path) -> None:
    # Without one of its C files, gensim's own build makes them all anew with Cython.
    for source in package.rglob("*.pyx"):
        for suffix in (".c", ".cpp"):
            source.with_suffix(suffix).unlink(missing_ok=True)
    # The archive lacks the source of the Levenshtein index. Word vectors do not use it, so it is left out.
    (package / "similarities/fastss.pyx").touch()
    exports = package / "similarities/__init__.py"
    exports.write_text("".join(line for line in exports.read_text().splitlines(True) if "levenshtein" not in line))


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch, f"gensim-{_VERSION}")
        _pip("download", "--no-deps", "--no-binary", "gensim", "--dest", scratch, f"gensim=={_VERSION}")
        shutil.unpack_archive(f"{source}.tar.gz", scratch)
        _make_buildable(source / "gensim")
        _pip("install", source)


if __name__ == "__main__":
    main()

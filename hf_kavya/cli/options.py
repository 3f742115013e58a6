"""The options that several subcommands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

Input = Annotated[Path | None, Option("--input", "-i", help="A text file.")]
Output = Annotated[Path | None, Option("--output", "-o", help="Where to write. It is replaced only on success.")]
Device = Annotated[str, Option("--device", help="Where the model runs, such as cuda.")]
Model = Annotated[str | None, Option("--model", help="A model folder or Hub id.", show_default="the bundled model")]
Data = Annotated[
    Path | None,
    Option("--data", help="The folder of the corpora, such as ramayana/ and dcs/.", show_default="download"),
]
HeldOut = Annotated[
    list[Path] | None, Option("--held-out", help="A file of verses to keep out of training. May be repeated.")
]
Pairs = Annotated[Path | None, Option("--pairs", help="Your own pairs: CSV, TSV or JSONL with verse and anvaya.")]
Prose = Annotated[Path | None, Option("--prose", help="Plain prose: a text file, or a folder of them.")]
Public = Annotated[bool, Option("--public", help="Publish for everyone. Repositories are private otherwise.")]

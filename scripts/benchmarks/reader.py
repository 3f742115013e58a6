"""The reader, from a request to its cards, over loopback."""

import sys
from collections.abc import Iterator
from contextlib import redirect_stdout
from functools import partial
from itertools import islice
from pathlib import Path

from gradio_client import Client

import hf_kavya
from benchmarks.timing import Figure, median_milliseconds, seconds
from hf_kavya.app.desk import ORDERS_SHOWN
from hf_kavya.app.page import launch
from hf_kavya.text.lines import open_lines

_SINGLE_VERSES, _PASTED_VERSES = 20, 500


def reader(path: Path, model: Path) -> Iterator[Figure]:
    analyser, verses = hf_kavya.load(model), list(islice(open_lines(path), _PASTED_VERSES))
    with redirect_stdout(sys.stderr):
        page, chapter = launch(analyser, "127.0.0.1", block=False), "\n\n".join(verses)
    client = Client(str(page.local_url), verbose=False, analytics_enabled=False)

    def in_page(text: str) -> object:
        return client.predict(text, "", "", api_name="/read")

    def in_python(text: str) -> object:
        return list(analyser.read(text, top=ORDERS_SHOWN))

    python = f"Python, {ORDERS_SHOWN} orders"
    ours, beside = (median_milliseconds(call, verses[:_SINGLE_VERSES]) for call in (in_page, in_python))
    yield Figure("anvaya, one, reader", ours, "ms", Figure(python, beside, "ms"))
    ours, beside = (len(verses) / seconds(partial(call, chapter)) for call in (in_page, in_python))
    yield Figure(f"anvaya, {len(verses)}, reader", ours, "verses/s", Figure(python, beside, "verses/s"))
    page.close(verbose=False)

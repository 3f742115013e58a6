"""Word order in Indian languages, on the Hugging Face stack.

>>> import hf_kavya
>>> hf_kavya.load()("वनं गच्छति रामः").anvaya
['रामः', 'वनम्', 'गच्छति']

Importing the package registers its models with the transformers Auto classes, and the "anvaya" pipeline.
"""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from wrapt import register_post_import_hook

from hf_kavya.errors import KavyaError
from hf_kavya.results import Alternative, Analysis, Word

if TYPE_CHECKING:
    from hf_kavya.analyser import Analyser

__all__ = ["Alternative", "Analysis", "KavyaError", "Word", "load"]
__version__ = "0.1.0"


def load(model: str | Path | None = None, device: str = "cpu") -> "Analyser":
    """The bundled model, or the one in a folder or at a Hub id, ready to be called on verses."""
    from hf_kavya.analyser import Analyser
    from hf_kavya.loading import load_model

    return Analyser(load_model(model).to(device))


# transformers takes seconds to import, so each registration waits until the program has imported it.
register_post_import_hook(lambda _: import_module("hf_kavya.modeling"), "transformers")
register_post_import_hook(lambda _: import_module("hf_kavya.pipeline"), "transformers.pipelines")

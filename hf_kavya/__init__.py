"""Word order in Indian languages, on the Hugging Face stack.

>>> import hf_kavya
>>> hf_kavya.load()("वनं गच्छति रामः").anvaya
['रामः', 'वनम्', 'गच्छति']

Importing the package registers its models with the transformers Auto classes, and its pipelines.
"""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from wrapt import register_post_import_hook

from hf_kavya.errors import KavyaError
from hf_kavya.results import Alternative, Analysis, Word

if TYPE_CHECKING:
    from hf_kavya.analyser import Analyser
    from hf_kavya.modeling.bag_of_words import BagOfWordsLogitsProcessor
    from hf_kavya.translation.translator import Translator

__all__ = ["Alternative", "Analysis", "BagOfWordsLogitsProcessor", "KavyaError", "Word", "load", "load_translator"]
__version__ = "0.1.0"


def load(model: str | Path | None = None, device: str = "cpu") -> "Analyser":
    """The bundled model, or the one in a folder or at a Hub id, ready to be called on verses."""
    from hf_kavya.analyser import Analyser
    from hf_kavya.loading import load_model, on_device

    return Analyser(on_device(load_model(model), device))


def load_translator(model: str | Path, device: str = "cpu") -> "Translator":
    """The translator in a folder or at a Hub id, ready to be called on sentences."""
    from hf_kavya.loading import load_model, on_device
    from hf_kavya.modeling import UnmtModel
    from hf_kavya.translation.translator import Translator

    return Translator(on_device(load_model(model, UnmtModel), device))


def __getattr__(name: str) -> type:
    if name != "BagOfWordsLogitsProcessor":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return import_module("hf_kavya.modeling.bag_of_words").BagOfWordsLogitsProcessor


# transformers takes seconds to import, so each registration waits until the program has imported it.
register_post_import_hook(lambda _: import_module("hf_kavya.modeling"), "transformers")
register_post_import_hook(lambda _: import_module("hf_kavya.pipeline"), "transformers.pipelines")

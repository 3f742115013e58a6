"""The "anvaya" and "translate" tasks for `transformers.pipeline`. Importing this module registers them."""

from collections.abc import Iterable
from typing import Any, ClassVar

from transformers import AutoModel
from transformers.pipelines import PIPELINE_REGISTRY, Pipeline

from hf_kavya.analyser import Analyser, Options
from hf_kavya.loading import BUNDLED_FOLDER
from hf_kavya.results import Analysis
from hf_kavya.translation.translator import Translator

Result = dict[str, Any]


class _SelfBatchingPipeline(Pipeline):
    """A list goes through as one input: the stock loop would run the model once for each item."""

    options: ClassVar[frozenset[str]]
    # The model brings its own tokenizer.
    _load_tokenizer = _load_processor = _load_feature_extractor = False  # type: ignore[assignment]
    _load_image_processor = _load_video_processor = False  # type: ignore[assignment]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.tokenizer = self.model.tokenizer  # type: ignore[assignment]

    def __call__(self, inputs: str | Iterable[str], **kwargs: Any) -> Any:  # type: ignore[override]
        for loop_setting in ("batch_size", "num_workers"):
            kwargs.pop(loop_setting, None)
        return self.postprocess(self._forward(self.preprocess(inputs), **self._forward_params | kwargs))

    def _sanitize_parameters(self, **kwargs: Any) -> tuple[Result, Result, Result]:
        return {}, {name: value for name, value in kwargs.items() if name in self.options}, {}

    def preprocess(self, inputs: str | Iterable[str]) -> Any:  # type: ignore[override]
        return inputs


class AnvayaPipeline(_SelfBatchingPipeline):
    """A verse gives a dict with the fields of `Analysis`, and a list gives a list.

    It takes the keyword arguments `script`, `to`, `presplit` and `top`, and batches by itself.
    """

    options = Options.__optional_keys__

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._analyser = Analyser(self.model)  # type: ignore[arg-type]

    def _forward(self, verses: str | Iterable[str], **options: Any) -> Analysis | list[Analysis]:  # type: ignore[override]
        return self._analyser(verses, **options)

    def postprocess(self, found: Analysis | list[Analysis]) -> Result | list[Result]:  # type: ignore[override]
        return found.to_dict() if isinstance(found, Analysis) else [analysis.to_dict() for analysis in found]


class TranslatePipeline(_SelfBatchingPipeline):
    """A sentence gives a dict with `translation_text`, and a list gives a list. It takes `to` and `beams`."""

    options = frozenset(("to", "beams"))

    def _forward(self, lines: str | Iterable[str], **options: Any) -> str | list[str]:  # type: ignore[override]
        return Translator(self.model)(lines, **options)  # type: ignore[arg-type]

    def postprocess(self, found: str | list[str]) -> Result | list[Result]:  # type: ignore[override]
        return {"translation_text": found} if isinstance(found, str) else [{"translation_text": text} for text in found]


PIPELINE_REGISTRY.register_pipeline(
    "anvaya", AnvayaPipeline, AutoModel, default={"model": (str(BUNDLED_FOLDER), "main")}, type="text"
)
PIPELINE_REGISTRY.register_pipeline("translate", TranslatePipeline, AutoModel, type="text")

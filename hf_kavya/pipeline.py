"""The "anvaya" task for `transformers.pipeline`. Importing this module registers it."""

from collections.abc import Iterable
from typing import Any

from transformers import AutoModel
from transformers.pipelines import PIPELINE_REGISTRY, Pipeline

from hf_kavya.analyser import Analyser, Options
from hf_kavya.loading import BUNDLED_FOLDER
from hf_kavya.results import Analysis

Result = dict[str, Any]


class AnvayaPipeline(Pipeline):
    """A verse gives a dict with the fields of `Analysis`, and a list gives a list.

    It takes the keyword arguments `script`, `to`, `presplit` and `top`, and batches by itself.
    """

    # The analyser brings its own tokenizer.
    _load_tokenizer = _load_processor = _load_feature_extractor = False  # type: ignore[assignment]
    _load_image_processor = _load_video_processor = False  # type: ignore[assignment]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._analyser = Analyser(self.model)  # type: ignore[arg-type]
        self.tokenizer = self._analyser.tokenizer  # type: ignore[assignment]

    def __call__(self, inputs: str | Iterable[str], **kwargs: Any) -> Result | list[Result]:  # type: ignore[override]
        # A list goes through as one input: the stock loop would run the model once for each verse.
        for loop_setting in ("batch_size", "num_workers"):
            kwargs.pop(loop_setting, None)
        return self.postprocess(self._forward(self.preprocess(inputs), **self._forward_params | kwargs))

    def _sanitize_parameters(self, **kwargs: Any) -> tuple[Result, Result, Result]:
        return {}, {name: value for name, value in kwargs.items() if name in Options.__optional_keys__}, {}

    def preprocess(self, inputs: str | Iterable[str]) -> str | Iterable[str]:  # type: ignore[override]
        return inputs

    def _forward(self, verses: str | Iterable[str], **options: Any) -> Analysis | list[Analysis]:  # type: ignore[override]
        return self._analyser(verses, **options)

    def postprocess(self, found: Analysis | list[Analysis]) -> Result | list[Result]:  # type: ignore[override]
        return found.to_dict() if isinstance(found, Analysis) else [analysis.to_dict() for analysis in found]


PIPELINE_REGISTRY.register_pipeline(
    "anvaya", AnvayaPipeline, AutoModel, default={"model": (str(BUNDLED_FOLDER), "main")}, type="text"
)

"""What makes a saved model a complete Hub repository: its tokenizer, its card and a way to load it."""

import os
import shutil
import tempfile
from pathlib import Path
from typing import Any

from transformers import PreTrainedConfig, PreTrainedModel

from hf_kavya.errors import KavyaError
from hf_kavya.hub import upload

FORMAT_VERSION = 1
LOADER = "load_hf_kavya"
_HUB_ARGUMENTS = ("cache_dir", "local_files_only", "revision", "subfolder", "token")
_LOADER_SOURCE = '''"""For trust_remote_code=True. The model's code is in the hf-kavya package."""

from hf_kavya.modeling import {names}
from hf_kavya.pipeline import {pipeline}

__all__ = {exported}
'''


class InstalledCode:
    """For classes that a repository imports from this package, and does not carry a copy of."""

    @classmethod
    def register_for_auto_class(cls, auto_class: Any = None) -> None:
        """transformers calls this on remote code so that saving copies its source, which is not wanted here."""


class VersionedConfig(InstalledCode, PreTrainedConfig):
    format_version: int = FORMAT_VERSION

    def __post_init__(self, **kwargs: Any) -> None:
        if self.format_version > FORMAT_VERSION:
            raise KavyaError(
                f"the model has format version {self.format_version} and this hf-kavya reads up to "
                f"{FORMAT_VERSION}; upgrade hf-kavya"
            )
        super().__post_init__(**kwargs)


class PublishableModel(InstalledCode, PreTrainedModel):
    tokenizer: Any
    # The task, and the class in hf_kavya.pipeline, that serve the model.
    pipeline = ("anvaya", "AnvayaPipeline")
    auto_classes: tuple[str, ...] = ("AutoModel",)

    @classmethod
    def from_pretrained(cls, pretrained_model_name_or_path: Any, *args: Any, **kwargs: Any) -> Any:
        # On a GPU, transformers would otherwise download compiled kernels from the Hub, and fail when offline.
        kwargs.setdefault("use_kernels", False)
        return super().from_pretrained(pretrained_model_name_or_path, *args, **kwargs)

    def model_card(self, repo_id: str) -> str:
        raise NotImplementedError

    def save_pretrained(self, save_directory: str | os.PathLike[str], *args: Any, **kwargs: Any) -> None:
        if kwargs.pop("push_to_hub", False):
            self.push_to_hub(
                kwargs.get("repo_id", Path(save_directory).name),
                private=kwargs.get("private"),
                token=kwargs.get("token"),
            )
        self.save_repository(Path(save_directory), Path(save_directory).name, *args, **kwargs)

    def save_repository(self, folder: Path, repo_id: str, *args: Any, **kwargs: Any) -> None:
        """`save_pretrained`, with the name that the card's examples load."""
        classes = {"AutoConfig": type(self.config).__name__} | dict.fromkeys(self.auto_classes, type(self).__name__)
        self.config.auto_map = {auto: f"{LOADER}.{name}" for auto, name in classes.items()}
        # Under a name of its own: as "anvaya" it would demand trust_remote_code even after `import hf_kavya`.
        task, pipeline = self.pipeline
        self.config.custom_pipelines = {f"kavya-{task}": {"impl": f"{LOADER}.{pipeline}", "pt": ["AutoModel"]}}
        super().save_pretrained(folder, *args, **kwargs)
        self.tokenizer.save_pretrained(folder)
        names = sorted(set(classes.values()))
        exported = str(sorted([*names, pipeline])).replace("'", '"')
        loader = _LOADER_SOURCE.format(names=", ".join(names), pipeline=pipeline, exported=exported)
        (folder / f"{LOADER}.py").write_text(loader)
        (folder / "README.md").write_text(self.model_card(repo_id) + "\n", encoding="utf-8")
        # safetensors writes its files for their owner alone.
        for weights in folder.glob("*.safetensors"):
            shutil.copymode(folder / "config.json", weights)

    def push_to_hub(self, repo_id: str, *, private: bool | None = True, token: str | None = None, **commit: Any) -> str:  # type: ignore[override]
        """Publish the model with its tokenizer and card, privately unless `private=False`."""
        with tempfile.TemporaryDirectory() as folder:
            self.save_repository(Path(folder), repo_id)
            return upload(Path(folder), repo_id, "model", private is not False, token, **commit)


class TrainedTokenizerModel(PublishableModel):
    """A model whose vocabulary is learnt, and which so keeps its tokenizer with it, as `model.tokenizer`."""

    tokenizer_class: Any

    @classmethod
    def from_pretrained(cls, pretrained_model_name_or_path: Any, *args: Any, **kwargs: Any) -> Any:
        loaded: Any = super().from_pretrained(pretrained_model_name_or_path, *args, **kwargs)
        model = loaded[0] if kwargs.get("output_loading_info") else loaded
        where = {key: kwargs[key] for key in _HUB_ARGUMENTS if kwargs.get(key) is not None}
        model.tokenizer = cls.tokenizer_class.from_pretrained(pretrained_model_name_or_path, **where)
        return loaded

"""Find a model and load it."""

from pathlib import Path
from typing import Any, overload

import torch
from safetensors import SafetensorError
from transformers import MODEL_MAPPING, AutoConfig, AutoModel

from hf_kavya.errors import KavyaError
from hf_kavya.modeling import KavyaGuruModel, LineariserModel
from hf_kavya.modeling.publishing import PublishableModel

VerseModel = KavyaGuruModel | LineariserModel

BUNDLED_NAME = "kavya-guru"
BUNDLED_FOLDER = Path(__file__).with_name("pretrained")


def bundled_model() -> KavyaGuruModel:
    return load_model(BUNDLED_FOLDER, KavyaGuruModel)


@overload
def load_model(name: str | Path | None = None) -> VerseModel: ...
@overload
def load_model[Model: PublishableModel](name: str | Path | None, kind: type[Model]) -> Model: ...
def load_model(name: str | Path | None = None, kind: Any = VerseModel) -> PublishableModel:
    """A folder or a Hub id. "kavya-guru" is the bundled model unless a folder has that name."""
    if name is None or (name == BUNDLED_NAME and not Path(name).is_dir()):
        name = BUNDLED_FOLDER
    is_folder = Path(name).is_dir()
    # Only owner/name is worth asking the Hub for.
    if not is_folder and (str(name).count("/") != 1 or str(name).startswith((".", "/"))):
        raise KavyaError(f"unknown model {str(name)!r}: it is neither a folder nor a Hub id such as owner/name")
    try:
        config = AutoConfig.from_pretrained(name, trust_remote_code=False)
        model_class: Any = MODEL_MAPPING.get(type(config), object)
        if not issubclass(model_class, kind):
            raise KavyaError(f"it is a {config.model_type} model, which cannot do this job")
        model, report = AutoModel.from_pretrained(
            name, config=config, trust_remote_code=False, dtype=torch.float32, output_loading_info=True
        )
    except (OSError, ValueError, RuntimeError, SafetensorError) as error:
        raise KavyaError(f"cannot load the model {str(name)!r}: {str(error).splitlines()[0]}") from error
    if report["missing_keys"]:
        raise KavyaError(
            f"cannot load the model {str(name)!r}: {len(report['missing_keys'])} of its weights are missing"
        )
    return model


def on_device[Model: PublishableModel](model: Model, device: str) -> Model:
    try:
        return model.to(device)
    # torch asserts when it was built without the device.
    except (AssertionError, RuntimeError) as error:
        raise KavyaError(f"cannot use the device {device!r}: {str(error).splitlines()[0]}") from None

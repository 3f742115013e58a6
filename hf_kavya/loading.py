"""Find a model and load it."""

from pathlib import Path

import torch
from safetensors import SafetensorError
from transformers import AutoConfig, AutoModel

from hf_kavya.errors import KavyaError
from hf_kavya.modeling import KavyaGuruConfig, KavyaGuruModel

BUNDLED_NAME = "kavya-guru"
BUNDLED_FOLDER = Path(__file__).with_name("pretrained")


def load_model(name: str | Path | None = None) -> KavyaGuruModel:
    """A folder or a Hub id. "kavya-guru" is the bundled model unless a folder has that name."""
    if name is None or (name == BUNDLED_NAME and not Path(name).is_dir()):
        name = BUNDLED_FOLDER
    is_folder = Path(name).is_dir()
    # Only owner/name is worth asking the Hub for.
    if not is_folder and (str(name).count("/") != 1 or str(name).startswith((".", "/"))):
        raise KavyaError(f"unknown model {str(name)!r}: it is neither a folder nor a Hub id such as owner/name")
    try:
        config = AutoConfig.from_pretrained(name, trust_remote_code=False)
        if not isinstance(config, KavyaGuruConfig):
            raise KavyaError(f"it is a {config.model_type} model, which does not order verses")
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

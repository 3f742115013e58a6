"""The folders that are published: a model, a data set and the Space."""

import shutil
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING

from huggingface_hub import DatasetCardData, SpaceCardData

from hf_kavya.errors import KavyaError
from hf_kavya.loading import load_model
from hf_kavya.modeling import LineariserModel
from hf_kavya.modeling.publishing import PublishableModel

if TYPE_CHECKING:
    from hf_kavya.datasets_builders.base import CorpusBuilder

_SPACE_MODEL = "model"
_SPACE_APP = f'''"""The anvaya reader."""

from pathlib import Path

import hf_kavya
from hf_kavya.app.page import launch

# Gradio takes the address from the environment, which a Space sets.
launch(hf_kavya.load(Path(__file__).with_name("{_SPACE_MODEL}")))
'''


def write_model(folder: Path, repo_id: str, model: str | None) -> None:
    load_model(model, PublishableModel).save_repository(folder, repo_id)


def write_dataset(folder: Path, repo_id: str, builder: CorpusBuilder, allow_unlicensed: bool) -> None:
    if not builder.LICENSE and not allow_unlicensed:
        raise KavyaError(f"the {builder.name} data states no licence; if you may publish it, pass --allow-unlicensed")
    splits = builder.load()
    for name, split in splits.items():
        split.to_parquet(folder / "data" / f"{name}.parquet")
    files = [{"split": str(name), "path": f"data/{name}.parquet"} for name in splits]
    header = DatasetCardData(
        language="sa", license=builder.LICENSE or "unknown", configs=[{"config_name": "default", "data_files": files}]
    )
    paragraphs = [
        f"---\n{header.to_yaml()}\n---",
        f"# {repo_id}",
        " ".join(builder.info.description.split()),
        f"Source: {builder.HOMEPAGE or 'the publisher'}. Licence stated there: {builder.LICENSE or 'none'}.",
        "Built by hf-kavya, which cleans the text and writes it in SLP1, with a full stop between half-verses.",
        builder.report(),
    ]
    (folder / "README.md").write_text("\n\n".join(paragraphs) + "\n", encoding="utf-8")


def write_space(folder: Path, repo_id: str, model: str | None) -> None:
    """The Space carries the package and the model, so it needs no other repository."""
    reader = load_model(model)
    # A lineariser needs the bundled model beside it, to split for it.
    skipped = shutil.ignore_patterns("__pycache__", *([] if isinstance(reader, LineariserModel) else ["pretrained"]))
    shutil.copytree(Path(__file__).parent, folder / "hf_kavya", ignore=skipped)
    reader.save_repository(folder / _SPACE_MODEL, _SPACE_MODEL)
    (folder / "app.py").write_text(_SPACE_APP, encoding="utf-8")
    requirements = [line for line in metadata.requires("hf-kavya") or () if "extra ==" not in line]
    (folder / "requirements.txt").write_text("\n".join(requirements) + "\n", encoding="utf-8")
    header = SpaceCardData(
        title="Anvaya", sdk="gradio", sdk_version=metadata.version("gradio"), python_version="3.14", app_file="app.py"
    )
    text = f"---\n{header.to_yaml()}\n---\n\n# {repo_id}\n\nPaste a Sanskrit verse and read its words in prose order.\n"
    (folder / "README.md").write_text(text, encoding="utf-8")

"""Model cards, written from a config so that they cannot disagree with the weights."""

from pathlib import Path
from typing import Any

from huggingface_hub import EvalResult, ModelCardData
from jinja2 import Environment, FileSystemLoader


def render_card(
    template: Path, repo_id: str, parameters: int, results: list[dict[str, Any]], header: dict[str, Any], **values: Any
) -> str:
    """`header` is the card's metadata, and `values` go to the template."""
    scores = [
        EvalResult(
            task_type=header.get("pipeline_tag", "text-generation"),
            task_name=result["task"],
            dataset_type=result["dataset"],
            dataset_name=result["dataset"],
            # The Hub merges results that differ only in their task's name.
            dataset_config=result["task"],
            metric_type=metric,
            metric_value=value,
        )
        for result in results
        for metric, value in result["scores"].items()
    ]
    name = repo_id.rpartition("/")[2]
    metadata = ModelCardData(library_name="transformers", model_name=name, eval_results=scores or None, **header)
    templates = Environment(loader=FileSystemLoader([template.parent, Path(__file__).parent]))
    return templates.get_template(template.name).render(
        card_data=metadata.to_yaml(), repo_id=repo_id, millions=round(parameters / 1e6, 1), results=results, **values
    )

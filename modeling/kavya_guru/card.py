"""The model card, written from the config so that it cannot disagree with the weights."""

from pathlib import Path

from huggingface_hub import EvalResult, ModelCard, ModelCardData

from hf_kavya.modeling.kavya_guru.configuration import KavyaGuruConfig
from hf_kavya.text.limits import MOST_CHARACTERS, MOST_WORDS

_TEMPLATE = Path(__file__).with_name("card.md.jinja")


def model_card(config: KavyaGuruConfig, repo_id: str, parameters: int) -> str:
    results = [
        EvalResult(
            task_type="text-generation",
            task_name=result["task"],
            dataset_type=result["dataset"],
            dataset_name=result["dataset"],
            metric_type=metric,
            metric_value=value,
        )
        for result in config.results
        for metric, value in result["scores"].items()
    ]
    metadata = ModelCardData(
        language="sa",
        library_name="transformers",
        tags=["sanskrit", "anvaya", "sandhi", "word-order"],
        model_name=repo_id.rpartition("/")[2],
        eval_results=results or None,
    )
    card = ModelCard.from_template(
        metadata,
        template_str=_TEMPLATE.read_text(encoding="utf-8"),
        repo_id=repo_id,
        millions=round(parameters / 1e6, 1),
        results=config.results,
        corpora=config.corpora,
        most_characters=f"{MOST_CHARACTERS:,}",
        most_words=MOST_WORDS,
    )
    return str(card)

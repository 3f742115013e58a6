"""The default model's card."""

from pathlib import Path

from hf_kavya.modeling.cards import render_card
from hf_kavya.modeling.kavya_guru.configuration import KavyaGuruConfig
from hf_kavya.text.limits import MOST_CHARACTERS, MOST_WORDS


def model_card(config: KavyaGuruConfig, repo_id: str, parameters: int) -> str:
    return render_card(
        Path(__file__).with_name("card.md.jinja"),
        repo_id,
        parameters,
        config.results,
        {"language": "sa", "tags": ["sanskrit", "anvaya", "sandhi", "word-order"]},
        corpora=config.corpora,
        most_characters=f"{MOST_CHARACTERS:,}",
        most_words=MOST_WORDS,
    )

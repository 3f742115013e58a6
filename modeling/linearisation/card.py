"""A lineariser's model card."""

from pathlib import Path

from hf_kavya.modeling.cards import render_card
from hf_kavya.modeling.linearisation.configuration import LineariserConfig

_NAMES = {"kavya-convs2s": "ConvS2S", "kavya-bso": "a BSO-trained LSTM encoder-decoder", "kavya-lin-lstm": "LinLSTM"}


def model_card(config: LineariserConfig, encoding: str, repo_id: str, parameters: int) -> str:
    last = config.reorderer or config.sawo
    return render_card(
        Path(__file__).with_name("card.md.jinja"),
        repo_id,
        parameters,
        config.results,
        {"language": "sa", "tags": ["sanskrit", "anvaya", "linearisation", "word-order"]},
        config=config,
        last=last,
        encoding=encoding,
        reorderer=_NAMES.get(last.model_type),
    )

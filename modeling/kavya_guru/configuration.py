"""The sizes and label sets of the default model."""

from dataclasses import field
from typing import Any

from hf_kavya.modeling.publishing import VersionedConfig
from hf_kavya.text.grammar import FEATURES
from hf_kavya.text.sandhi import RULES


class KavyaGuruConfig(VersionedConfig):
    model_type = "kavya-guru"

    # The fields of each sandhi rule, joined by commas, in the order of the splitter's labels.
    rules: list[str] = field(default_factory=lambda: [",".join(rule) for rule in RULES])
    features: dict[str, list[str]] = field(default_factory=lambda: dict(FEATURES))
    # Editors order words differently. The orderer learns each way, and answers in the first.
    styles: list[str] = field(default_factory=lambda: ["edition", "model-made", "prose"])

    # The bucket counts are prime, which the hash needs.
    ngram_buckets: int = 98_299
    ngram_size: int = 32
    letter_hidden_size: int = 384
    letter_layers: int = 2

    affix_buckets: int = 114_689
    affix_size: int = 48
    hidden_size: int = 256
    intermediate_size: int = 640
    num_attention_heads: int = 8
    grammar_layers: int = 4
    order_layers: int = 2
    pair_size: int = 64

    dropout: float = 0.1
    # The share of words that training shows by their endings alone, as if they were new.
    word_dropout: float = 0.1
    beams: int = 6
    # Fitted on validation data, so that confidence matches the share of word pairs that are right.
    confidence_temperature: float = 2.0

    # For the card: the corpora that it learnt from, and its scores (task, dataset, scores, baseline).
    corpora: list[str] = field(default_factory=list)
    results: list[dict[str, Any]] = field(default_factory=list)

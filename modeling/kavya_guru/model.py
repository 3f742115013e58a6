"""The default model as a transformers model."""

from dataclasses import dataclass
from functools import cached_property

from torch import Tensor, nn
from transformers import initialization as init
from transformers.utils import ModelOutput

from hf_kavya.modeling.kavya_guru.card import model_card
from hf_kavya.modeling.kavya_guru.configuration import KavyaGuruConfig
from hf_kavya.modeling.kavya_guru.orderer import Orderer
from hf_kavya.modeling.kavya_guru.splitter import Splitter
from hf_kavya.modeling.kavya_guru.tokenization import KavyaGuruTokenizer
from hf_kavya.modeling.publishing import PublishableModel


@dataclass
class KavyaGuruOutput(ModelOutput):
    loss: Tensor | None = None
    # [batch, letters, labels]: 0 is no boundary, then each rule inside a compound and between words.
    split_logits: Tensor | None = None
    # [batch, words, words]: whether one word comes before another in prose.
    before_logits: Tensor | None = None


class KavyaGuruModel(PublishableModel):
    """Splits a verse's sandhi and orders its words. `hf_kavya.load()` wraps it for plain text."""

    config: KavyaGuruConfig
    config_class = KavyaGuruConfig
    base_model_prefix = "kavya_guru"

    def __init__(self, config: KavyaGuruConfig) -> None:
        super().__init__(config)
        self.splitter = Splitter(config)
        self.orderer = Orderer(config)
        self.post_init()

    @cached_property
    def tokenizer(self) -> KavyaGuruTokenizer:
        return KavyaGuruTokenizer()

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor | None = None,
        presplit: bool = False,
        split_labels: Tensor | None = None,
        grammar_labels: Tensor | None = None,
        heads: Tensor | None = None,
        order: Tensor | None = None,
        style: int = 0,
    ) -> KavyaGuruOutput:
        """Run the splitter on a verse or, with `presplit`, the orderer on its words.

        `grammar_labels` has a row for each letter or each word accordingly. `heads` and `order` count
        words from 1.
        """
        if attention_mask is not None:
            input_ids = input_ids * attention_mask
        if not presplit:
            states, logits = self.splitter(input_ids)
            if split_labels is None:
                return KavyaGuruOutput(split_logits=logits)
            return KavyaGuruOutput(self.splitter.loss(states, logits, split_labels, grammar_labels), logits)
        parse = self.orderer.parse(input_ids)
        if grammar_labels is None and heads is None and order is None:
            return KavyaGuruOutput(before_logits=self.orderer.pairs(parse, style).before[:, 1:, 1:])
        return KavyaGuruOutput(self.orderer.loss(parse, grammar_labels, heads, order, style))

    def model_card(self, repo_id: str) -> str:
        return model_card(self.config, repo_id, self.num_parameters())

    def _init_weights(self, module: nn.Module) -> None:
        super()._init_weights(module)
        if isinstance(module, nn.Linear):
            init.normal_(module.weight, std=0.5 * module.in_features**-0.5)

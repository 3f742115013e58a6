"""The transformers interface of the two encoder-decoders, so that `generate()` drives them too."""

from typing import Any

from torch import Tensor, nn
from transformers.modeling_outputs import BaseModelOutput, Seq2SeqLMOutput

from hf_kavya.modeling.linearisation.bag import Bag
from hf_kavya.modeling.linearisation.configuration import PAD
from hf_kavya.modeling.linearisation.token_decoder import DecoderCache, Source, TokenDecoder


class SourceEncoder(nn.Module):
    """From embeddings and their mask to a memory that is zero at padding."""

    # generate() asks this of a model's encoder.
    main_input_name = "input_ids"


class Seq2SeqLineariser(TokenDecoder):
    encoder: SourceEncoder

    def encode(self, input_ids: Tensor) -> Source:
        return Source(self.encoder(self.dropout(self.embeddings(input_ids)), input_ids != PAD), input_ids != PAD)

    def sequence_loss(self, bag: Bag, order: Tensor, candidates: Tensor, costs: Tensor) -> Tensor:
        """The second stage's loss. `candidates` are orders of items, [batch, candidates, steps]."""
        raise NotImplementedError

    def forward(
        self,
        input_ids: Tensor | None = None,
        attention_mask: Tensor | None = None,
        decoder_input_ids: Tensor | None = None,
        encoder_outputs: BaseModelOutput | None = None,
        cache: DecoderCache | None = None,
        order: Tensor | None = None,
        candidates: Tensor | None = None,
        costs: Tensor | None = None,
        **unused: Any,
    ) -> Seq2SeqLMOutput:
        """The logits after `decoder_input_ids`, or the loss of `order`: [batch, words], counting words from 1."""
        if order is not None and input_ids is not None:
            bag = Bag(input_ids, self.config)
            if candidates is None or costs is None:
                return Seq2SeqLMOutput(self.likelihood_loss(bag, order))
            return Seq2SeqLMOutput(self.sequence_loss(bag, order, candidates, costs))
        if decoder_input_ids is None:
            raise ValueError("give decoder_input_ids, or input_ids and order")
        memory: Any = (encoder_outputs or self.get_encoder()(input_ids)).last_hidden_state
        source, cache = Source(memory, memory.any(-1)), cache or DecoderCache()
        logits = self.logits(self.decode(decoder_input_ids, source, cache))
        return Seq2SeqLMOutput(logits=logits, cache=cache)  # type: ignore[arg-type]

    def get_encoder(self, modality: str | None = None) -> Any:
        return _Encoder(self)


class _Encoder:
    """The embeddings and the encoder as the one callable that `generate()` asks for."""

    def __init__(self, model: Seq2SeqLineariser) -> None:
        self._model = model

    def forward(self, input_ids: Tensor, **unused: Any) -> BaseModelOutput:
        return BaseModelOutput(self._model.encode(input_ids).memory)

    __call__ = forward

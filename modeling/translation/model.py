"""A transformer encoder-decoder on frozen cross-lingual embeddings."""

from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from transformers import Cache, DynamicCache, EncoderDecoderCache, MBartForConditionalGeneration
from transformers import initialization as init
from transformers.modeling_outputs import Seq2SeqLMOutput

from hf_kavya.modeling.cards import render_card
from hf_kavya.modeling.padding import IGNORED
from hf_kavya.modeling.publishing import TrainedTokenizerModel
from hf_kavya.modeling.translation.attention import CPU_ATTENTION
from hf_kavya.modeling.translation.configuration import END, FIRST_START, PAD, UnmtConfig
from hf_kavya.modeling.translation.frozen_softmax import frozen_cross_entropy
from hf_kavya.modeling.translation.output_layer import OutputLayer, output_layer
from hf_kavya.modeling.translation.tokenization import UnmtTokenizer

# Ended rows are dropped from a greedy search once they are this share of it. Dropping copies the whole cache.
_ENDED_SHARE = 0.25


class UnmtModel(TrainedTokenizerModel, MBartForConditionalGeneration):
    """It has no language embedding. The decoder's first token names a language, and only its tokens can follow.

    >>> inputs = model.tokenizer(["We need to change this mindset."], return_tensors="pt")
    >>> model.tokenizer.batch_decode(model.generate(**inputs), skip_special_tokens=True)
    """

    config: UnmtConfig
    config_class = UnmtConfig
    tokenizer: UnmtTokenizer
    tokenizer_class = UnmtTokenizer
    pipeline = ("translate", "TranslatePipeline")
    auto_classes = ("AutoModel", "AutoModelForSeq2SeqLM")
    # [languages, vocabulary]: the tokens that each language may write.
    vocabularies: Tensor

    def __init__(self, config: UnmtConfig) -> None:
        if not torch.cuda.is_available() and config._attn_implementation is None:
            config._attn_implementation = CPU_ATTENTION
        super().__init__(config)
        del self.final_logits_bias
        self.final_logits_bias = nn.Parameter(torch.zeros(1, config.vocab_size))  # type: ignore[assignment]
        self.register_buffer("vocabularies", torch.ones(len(config.languages), config.vocab_size, dtype=torch.bool))
        self.freeze_embeddings()

    def freeze_embeddings(self) -> None:
        self.get_input_embeddings().requires_grad_(False)

    @classmethod
    def from_pretrained(cls, pretrained_model_name_or_path: Any, *args: Any, **kwargs: Any) -> Any:
        loaded = super().from_pretrained(pretrained_model_name_or_path, *args, **kwargs)
        (loaded[0] if kwargs.get("output_loading_info") else loaded).freeze_embeddings()
        return loaded

    def forward(
        self,
        input_ids: Tensor | None = None,
        attention_mask: Tensor | None = None,
        decoder_input_ids: Tensor | None = None,
        labels: Tensor | None = None,
        decoder_positions: Tensor | None = None,
        start_tokens: Tensor | None = None,
        **kwargs: Any,
    ) -> Seq2SeqLMOutput:
        """With `labels`, just the loss; one batch then has one language. MASS gives its own `decoder_positions`."""
        if decoder_input_ids is None:
            raise ValueError("give decoder_input_ids, which begin with config.start_token(language)")
        if labels is not None:
            return Seq2SeqLMOutput(self._loss(input_ids, attention_mask, decoder_input_ids, labels, decoder_positions))
        output: Any = super().forward(input_ids, attention_mask, decoder_input_ids, **kwargs)
        starts = decoder_input_ids[:, 0] if start_tokens is None else start_tokens
        output.logits = output.logits.masked_fill(~self.vocabularies[starts - FIRST_START, None], -torch.inf)
        return output

    def prepare_inputs_for_generation(self, input_ids: Any, *args: Any, **kwargs: Any) -> dict[str, Any]:
        # With a cache, `forward` is given only the newest token.
        return super().prepare_inputs_for_generation(input_ids, *args, **kwargs) | {"start_tokens": input_ids[:, 0]}

    @torch.no_grad()
    def greedy(self, input_ids: Tensor, language: str, limits: Tensor) -> list[list[int]]:
        """What `generate()` finds with one beam, without its start and end tokens. Row n has `limits[n]` at most.

        It is quicker because it scores one language's tokens, and stops working on rows that have ended.
        """
        start, mask = self.config.start_token(language), input_ids != PAD
        memory = self.model.encoder(input_ids, mask).last_hidden_state
        padding = torch.where(mask, 0.0, -torch.inf)[:, None, None].to(self.dtype)
        output = self._output_layer(start)
        # On a CPU, the product with a few rows is several times as quick when the matrix lies this way in memory.
        weight = output.weight.T.contiguous()
        rows = torch.arange(len(input_ids), device=self.device)
        written = input_ids.new_full((len(rows), int(limits.max()) + 1), END)
        last, going = torch.full_like(rows, start), limits > 0
        cache = EncoderDecoderCache(DynamicCache(), DynamicCache())
        for step in range(int(limits.max())):
            states = self._next_states(last, step, memory, padding, cache) @ output.projection
            last = output.tokens[_best(torch.addmm(output.bias, states, weight))]
            written[rows[going], step] = last[going]
            going &= (last != END) & (limits[rows] > step + 1)
            if not going.any():
                break
            if going.float().mean() < 1 - _ENDED_SHARE:
                kept = going.nonzero()[:, 0]
                cache.batch_select_indices(kept)
                rows, last, going, memory, padding = rows[kept], last[kept], going[kept], memory[kept], padding[kept]
        return [row[: row.index(END)] for row in written.tolist()]

    def model_card(self, repo_id: str) -> str:
        header = {"language": self.config.languages, "pipeline_tag": "translation", "tags": ["unsupervised"]}
        if "synthetic" in self.config.languages:
            header["language"] = ["en"]
        template = Path(__file__).with_name("card.md.jinja")
        return render_card(template, repo_id, self.num_parameters(), self.config.results, header, config=self.config)

    def _next_states(self, last: Tensor, step: int, memory: Tensor, padding: Tensor, cache: Cache) -> Tensor:
        """One step of the decoder, whose own `forward` would build both of its masks anew."""
        decoder, positions = self.model.decoder, self.model.decoder.embed_positions
        embedded = decoder.embed_tokens(last[:, None]) + positions.weight[positions.offset + step]
        states = decoder.layernorm_embedding(embedded)
        for layer in decoder.layers:
            states = layer(states, None, memory, encoder_attention_mask=padding, cache=cache)
        return decoder.layer_norm(states)[:, 0]

    def _loss(self, input_ids: Any, mask: Any, decoder_ids: Tensor, labels: Tensor, positions: Tensor | None) -> Any:
        decoder = self.model.decoder
        embedded = decoder.embed_tokens(decoder_ids)
        if positions is not None:
            # The stock decoder adds positions 0, 1, 2 and so on, and takes no others.
            table = decoder.embed_positions.weight[decoder.embed_positions.offset :]
            embedded = embedded + nn.functional.embedding(positions, table) - table[: positions.size(1)]
        memory = self.model.encoder(input_ids, mask).last_hidden_state
        states = decoder(None, None, memory, mask, inputs_embeds=embedded, use_cache=False).last_hidden_state
        start = int(decoder_ids[0, 0])
        if (decoder_ids[:, 0] != start).any():
            raise ValueError("a batch with labels must be in one language")
        writable = self.vocabularies[start - FIRST_START]
        counted = (labels != IGNORED) & writable[labels.clamp(min=0)]
        output, wanted = self._output_layer(start), (writable.cumsum(0) - 1)[labels[counted]]
        loss = frozen_cross_entropy(states[counted] @ output.projection, output.weight, output.bias, wanted)
        return loss / counted.sum().clamp(min=1)

    def _output_layer(self, start_token: int) -> OutputLayer:
        writable = self.vocabularies[start_token - FIRST_START]
        return output_layer(self.lm_head.weight, self.final_logits_bias[0], writable)

    def _init_weights(self, module: nn.Module) -> None:
        super()._init_weights(module)
        if isinstance(module, nn.Linear) and module.out_features != self.config.vocab_size:
            init.normal_(module.weight, std=0.5 * module.in_features**-0.5)


def _best(logits: Tensor) -> Tensor:
    # NumPy's argmax is vectorised, and four times as quick as torch's on a CPU.
    return torch.from_numpy(logits.float().numpy().argmax(-1)) if logits.is_cpu else logits.argmax(-1)

import os
from itertools import chain, permutations

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from transformers import (
    AutoModelForCausalLM,
    AutoTokenizer,
    GPT2Config,
    GPT2LMHeadModel,
    T5Config,
    T5ForConditionalGeneration,
)

from hf_kavya import BagOfWordsLogitsProcessor, KavyaError

END = 1
# Repeated words, and words that are prefixes of others.
BAGS = [[[2], [2, 3], [2, 3, 4], [2], [3, 2]], [[5, 6], [5, 7]], [[4]]]
SEARCHES = [{}, {"do_sample": True, "top_k": 2}, {"num_beams": 4}, {"num_beams": 3, "do_sample": True}]


def spellings(bag):
    return {(*chain(*order), END) for order in permutations(bag)}


def until_end(row):
    return tuple(row[: row.index(END) + 1])


@given(st.lists(st.lists(st.integers(2, 4), min_size=1, max_size=3), min_size=1, max_size=4))
def test_exactly_the_permutations_can_be_written_and_no_path_is_a_dead_end(bag):
    processor, paths, finished = BagOfWordsLogitsProcessor([bag], END), [(0,)], set()
    while paths:
        allowed = processor(torch.tensor(paths), torch.zeros(len(paths), 5)).isfinite()
        assert allowed.any(1).all()
        longer = [(*paths[row], token) for row, token in allowed.nonzero().tolist()]
        finished |= {path[1:] for path in longer if path[-1] == END}
        paths = [path for path in longer if path[-1] != END]
    assert finished == spellings(bag)


@pytest.mark.parametrize("search", SEARCHES)
@pytest.mark.parametrize("causal", [True, False])
def test_generate_writes_each_rows_bag(search, causal):
    torch.manual_seed(0)
    ids = {"vocab_size": 8, "eos_token_id": END, "pad_token_id": 0}
    if causal:
        model = GPT2LMHeadModel(GPT2Config(n_embd=8, n_layer=1, n_head=1, bos_token_id=END, **ids))
    else:
        sizes = {"d_model": 8, "d_kv": 8, "d_ff": 8, "num_layers": 1, "num_heads": 1}
        model = T5ForConditionalGeneration(T5Config(decoder_start_token_id=0, **sizes, **ids))
    prompt_length = 3 if causal else 1
    processor = BagOfWordsLogitsProcessor(BAGS, END, prompt_length)
    # Another processor forbids what the first bag needs. The same processor then serves a second call.
    for other_rules in ({"no_repeat_ngram_size": 1}, {}):
        outputs = model.eval().generate(
            torch.tensor([[7, 6, 5]] * 3),
            logits_processor=[processor],
            max_new_tokens=processor.longest,
            **search,
            **other_rules,
        )
        for row, bag in zip(outputs[:, prompt_length:].tolist(), BAGS, strict=True):
            assert until_end(row) in spellings(bag)


@pytest.mark.parametrize("bags", [[], [[]], [[[2], []]], [[[2, END]]]])
def test_an_empty_bag_or_word_and_a_word_with_the_end_token_are_refused(bags):
    with pytest.raises(KavyaError):
        BagOfWordsLogitsProcessor(bags, END)


@pytest.mark.skipif(not os.environ.get("KAVYA_TEST_DISTILGPT2"), reason="set it to a downloaded distilgpt2's folder")
def test_distilgpt2_puts_a_bag_in_english_order():
    folder = os.environ["KAVYA_TEST_DISTILGPT2"]
    tokenizer, model = AutoTokenizer.from_pretrained(folder), AutoModelForCausalLM.from_pretrained(folder)
    bag = tokenizer([" temple", " the", " to", " walked", " king", " the", "."]).input_ids
    prompt = tokenizer("Yesterday,", return_tensors="pt")
    processor = BagOfWordsLogitsProcessor([bag], tokenizer.eos_token_id, prompt.input_ids.size(1))
    output = model.generate(**prompt, logits_processor=[processor], max_new_tokens=processor.longest, num_beams=32)
    assert tokenizer.decode(output[0], skip_special_tokens=True) == "Yesterday, the king walked to the temple."

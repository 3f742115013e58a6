import math
import random
from itertools import permutations

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from samples import ANVAYAS
from transformers import AutoModel, AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoTokenizer

from hf_kavya import BagOfWordsLogitsProcessor, KavyaError
from hf_kavya.metrics.words import words_of
from hf_kavya.modeling import (
    BpeTokenizer,
    BsoConfig,
    ConvS2SConfig,
    LineariserConfig,
    LineariserModel,
    LinLstmConfig,
    SawoConfig,
)
from hf_kavya.modeling.linearisation.bag import Bag
from hf_kavya.modeling.linearisation.bso import GoldKeeper
from hf_kavya.modeling.linearisation.configuration import END
from hf_kavya.modeling.linearisation.losses import margin_loss, risk
from hf_kavya.modeling.linearisation.token_decoder import DecoderCache
from hf_kavya.modeling.linearisation.tokenization import ENCODINGS, syllables_of
from hf_kavya.modeling.linearisation.vote import majority_vote
from hf_kavya.modeling.search import beam_search

SENTENCES = words_of(list(ANVAYAS.values()))
# Two words begin with the same tokens, and one is repeated.
FIVE = ["JawA", "mA", "Jawam", "mA", "te"]
DECODERS = [ConvS2SConfig, BsoConfig, LinLstmConfig]


@pytest.fixture(scope="module")
def tokenizer():
    return BpeTokenizer.train(SENTENCES, vocab_size=200)


def make(config_class, tokenizer, **settings):
    torch.manual_seed(0)
    sizes = {"embedding_size": 16, "hidden_size": 16, "pretrained_tables": 3, "pretrained_size": 4}
    return AutoModel.from_config(config_class(**tokenizer.model_settings | sizes | settings)).eval()


def distinct_orders(words):
    """Counting from 1, with like words in their own order."""
    return list(
        {tuple(words[at - 1] for at in order): order for order in reversed(list(permutations(range(1, 6))))}.values()
    )


def test_a_syllable_is_its_consonants_and_the_vowel_after_them():
    assert syllables_of("Darmakzetram") == ["Da", "rma", "kze", "tra", "m"]


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_tokenizer_keeps_its_merges_when_saved_and_spells_words_that_it_never_saw(encoding, tmp_path):
    trained = BpeTokenizer.train(SENTENCES, encoding, vocab_size=200)
    trained.save_pretrained(tmp_path)
    LineariserConfig().save_pretrained(tmp_path)
    loaded = AutoTokenizer.from_pretrained(tmp_path)
    ids = loaded("मा झञ्झावातैः").input_ids
    assert ids == trained.input_ids([["mA", "JaYJAvAtEH"]])[0].tolist()
    assert len(loaded.word_ids("mA")) == 1
    assert sum(token >= loaded.model_settings["first_word_final_id"] for token in ids) == 2
    assert loaded.decode(ids, skip_special_tokens=True) == "mā jhañjhāvātaiḥ"


def test_dme_is_a_weighted_mean_of_its_projections_and_leaves_the_pretrained_vectors_alone(tokenizer):
    embeddings, token = make(SawoConfig, tokenizer).embeddings, torch.tensor(7)
    weights = embeddings.mixture(token)
    parts = zip(weights, embeddings.projections, embeddings.pretrained[7], strict=True)
    torch.testing.assert_close(embeddings(token), sum(weight * project(vector) for weight, project, vector in parts))
    assert weights.sum().item() == pytest.approx(1)
    embeddings.requires_grad_(True)(token).sum().backward()
    assert embeddings.pretrained.grad is None and embeddings.attention.weight.grad.any()


def test_sawos_scores_do_not_depend_on_the_order_of_its_input(tokenizer):
    model, prose = make(SawoConfig, tokenizer), SENTENCES[2]
    bags = [random.Random(seed).sample(prose, len(prose)) for seed in range(5)]
    order = torch.tensor([[bag.index(word) + 1 for word in prose] for bag in bags])
    scores = model(tokenizer.input_ids(bags), order).log_probabilities.gather(2, order[..., None])
    torch.testing.assert_close(scores, scores[:1].expand_as(scores), atol=1e-5, rtol=0)


@torch.no_grad()
def test_sawos_beam_agrees_with_brute_force(tokenizer):
    model, orders = make(SawoConfig, tokenizer), torch.tensor(distinct_orders(FIVE))
    steps = model(tokenizer.input_ids([FIVE] * len(orders)), orders).log_probabilities
    # Either copy of the repeated word may come first.
    scores = steps.gather(2, orders[..., None]).sum((1, 2)) + math.log(2)
    beams = model.search(tokenizer.input_ids([FIVE, SENTENCES[1]]), 100)
    assert scores.exp().sum().item() == pytest.approx(1, abs=1e-4)
    torch.testing.assert_close(beams.scores[0, :60], scores.sort(descending=True).values, atol=1e-4, rtol=0)
    assert not beams.scores[0, 60:].isfinite().any()


@pytest.mark.parametrize("softmax", ["bag", "vocabulary"])
@pytest.mark.parametrize("config_class", DECODERS)
@torch.no_grad()
def test_a_token_decoders_beam_agrees_with_brute_force(config_class, softmax, tokenizer):
    model, orders = make(config_class, tokenizer, softmax=softmax), torch.tensor(distinct_orders(FIVE))
    assert tokenizer.word_ids(FIVE[0])[0] == tokenizer.word_ids(FIVE[2])[0]
    bag = Bag(tokenizer.input_ids([FIVE]), model.config)
    scores = model.step_scores(bag, bag.token_order(orders[None])).chosen[0].sum(-1)
    assert (scores.exp().sum().item() == pytest.approx(1, abs=1e-4)) == (softmax == "bag")
    beams = model.search(tokenizer.input_ids([FIVE, SENTENCES[1]]), 100)
    assert beams.orders[0, 0, :5].tolist() == orders[scores.argmax()].tolist()
    torch.testing.assert_close(beams.scores[0, :60], scores.sort(descending=True).values, atol=1e-3, rtol=0)
    assert not beams.scores[0, 60:].isfinite().any()


@pytest.mark.parametrize("self_attention", [True, False])
def test_incremental_decoding_matches_decoding_at_once(self_attention, tokenizer):
    model, tokens = make(ConvS2SConfig, tokenizer, self_attention=self_attention), tokenizer.input_ids([FIVE])
    source, cache = model.encode(tokens), DecoderCache()
    steps = [model.decode(part, source, cache) for part in tokens.split([3, *[1] * (tokens.size(1) - 3)], 1)]
    torch.testing.assert_close(torch.cat(steps, 1), model.decode(tokens, source, DecoderCache()), atol=1e-5, rtol=0)


@pytest.mark.parametrize("config_class", DECODERS)
def test_a_reloaded_decoder_under_generate_and_the_processor_finds_what_its_own_search_does(
    config_class, tokenizer, tmp_path
):
    make(config_class, tokenizer).save_pretrained(tmp_path)
    is_causal, bags = config_class is LinLstmConfig, [FIVE[:3], FIVE[2:]]
    model = (AutoModelForCausalLM if is_causal else AutoModelForSeq2SeqLM).from_pretrained(tmp_path)
    input_ids, processor = (
        tokenizer.input_ids(bags),
        BagOfWordsLogitsProcessor([list(map(tokenizer.word_ids, bag)) for bag in bags], END),
    )
    settings = {"logits_processor": [processor], "max_new_tokens": processor.longest, "num_beams": 6}
    generated = model.generate(input_ids[:, :1] if is_causal else input_ids, **settings)
    best = make(config_class, tokenizer).search(input_ids, 6).orders[:, :1]
    searched = Bag(input_ids, model.config).rearranged(best)
    assert tokenizer.batch_decode(generated, skip_special_tokens=True) == tokenizer.batch_decode(
        searched, skip_special_tokens=True
    )


def test_the_losses_are_as_worked_by_hand(tokenizer):
    scores, costs = torch.tensor([[0.3, 0.1, 0.0]]).log(), torch.tensor([[0.2, 1.0, 0.5]])
    assert risk(scores, costs).item() == pytest.approx(0.75 * 0.2 + 0.25 * 1.0)
    assert margin_loss(torch.tensor([-1.0, -1.0]), torch.tensor([-1.25, -3.0]), torch.ones(2)).tolist() == [0.75, 0]

    model = make(ConvS2SConfig, tokenizer, softmax="bag", label_smoothing=0.1)
    torch.nn.init.zeros_(model.output[1].weight)
    torch.nn.init.zeros_(model.output_bias.weight)
    model.output_bias.weight.data[tokenizer.word_ids("mA")] = math.log(3)
    # Only the first of the three tokens is a choice, at 3 to 1.
    expected = -(0.9 * math.log(0.75) + 0.1 * (math.log(0.75) + math.log(0.25)) / 2) / 3
    assert model(tokenizer.input_ids([["te", "mA"]]), order=torch.tensor([[2, 1]])).loss.item() == pytest.approx(
        expected
    )


def test_bso_records_what_pushes_gold_off_the_beam_and_restarts_from_gold():
    class PrefersLowItems:
        def step(self, previous, unused):
            return -2.0 * torch.arange(4).expand_as(unused) * unused.sum(-1, keepdim=True)

        def reorder(self, parents):
            pass

    keeper = GoldKeeper(torch.tensor([[3, 2, 1], [1, 2, 3]]))
    beam_search(PrefersLowItems(), torch.ones(2, 4, dtype=torch.bool), 2, keeper)
    # Item 3 is third in a beam of two. After the restart 3 2 stays in the beam, but it loses at the end.
    assert keeper.rivals().tolist() == [[[2, 0, 0], [3, 1, 2]], [[0, 0, 0], [0, 0, 0]]]


def test_the_vote_passes_over_a_word_that_is_already_used():
    # By the paper's wording this would be a, a, c.
    assert majority_vote(["abc", "acb", "abc", "bac", "cab", "bac", "cab"]) == ["a", "b", "c"]
    assert majority_vote(["ba", "ab"]) == ["b", "a"]
    assert majority_vote(["abc", "bac", "bca"]) == ["b", "a", "c"]


@given(st.lists(st.permutations("aabbcde"), min_size=1, max_size=6))
def test_the_vote_is_always_a_permutation(outputs):
    assert sorted(majority_vote(outputs)) == sorted(outputs[0])


@pytest.fixture(scope="module", params=["sawo", "random"])
def whole(tokenizer, request):
    parts = {"reorderer": make(ConvS2SConfig, tokenizer).config}
    parts |= {"sawo": make(SawoConfig, tokenizer).config} if request.param == "sawo" else {}
    model = LineariserModel(LineariserConfig(**parts, source=request.param, hypotheses=3)).eval()
    model.tokenizer = tokenizer
    return model


def test_the_whole_system_depends_on_neither_the_bags_order_nor_its_batch(whole, tokenizer):
    bags = [FIVE, FIVE[::-1], ["te"], SENTENCES[1]]
    orders = whole.linearise(tokenizer.input_ids(bags))
    assert [sorted(order) for order in orders] == [list(range(len(bag))) for bag in bags]
    assert [FIVE[at] for at in orders[0]] == [FIVE[::-1][at] for at in orders[1]]
    assert whole.linearise(tokenizer.input_ids([FIVE])) == orders[:1]


def test_the_whole_system_and_sawo_reload_through_automodel(whole, tokenizer, tmp_path):
    input_ids, sawo = tokenizer.input_ids(SENTENCES), make(SawoConfig, tokenizer)
    whole.save_pretrained(tmp_path / "whole")
    sawo.save_pretrained(tmp_path / "sawo")
    loaded = AutoModel.from_pretrained(tmp_path / "whole")
    assert loaded.outputs(loaded.tokenizer.input_ids(SENTENCES)) == whole.outputs(input_ids)
    assert torch.equal(
        AutoModel.from_pretrained(tmp_path / "sawo").search(input_ids).scores, sawo.search(input_ids).scores
    )


@pytest.mark.parametrize(("bag", "message"), [([], "at least one word"), (["te"] * 300, "256 at most")])
def test_an_empty_or_over_long_bag_is_refused(whole, tokenizer, bag, message):
    with pytest.raises(KavyaError, match=message):
        whole.linearise(tokenizer.input_ids([bag]))

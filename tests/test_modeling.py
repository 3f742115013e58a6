import json
import math
from itertools import permutations

import pytest
import torch
from samples import GITA, KARMA
from transformers import AutoModel, AutoTokenizer, pipeline

import hf_kavya
from hf_kavya.loading import BUNDLED_FOLDER
from hf_kavya.modeling import KavyaGuruTokenizer
from hf_kavya.modeling.consensus import rank_by_consensus
from hf_kavya.modeling.kavya_guru.pointer import PointerStepper
from hf_kavya.modeling.search import Beams, beam_search


def pairs_of(model, *verses):
    parse = model.orderer.parse(KavyaGuruTokenizer().input_ids(list(verses)))
    return parse, model.orderer.pairs(parse, 0)


@torch.no_grad()
def test_a_wide_beam_agrees_with_brute_force_on_five_words(untrained):
    verse, decoder = "rAmaH sItayA saha.vanam gacCati", untrained.orderer.decoder
    orders = list(permutations(range(1, 6)))
    parse, pairs = pairs_of(untrained, *[verse] * len(orders))
    scores = decoder.log_likelihood(pairs, torch.tensor(orders), parse.words.mask)
    assert scores.exp().sum().item() == pytest.approx(1, abs=1e-4)

    parse, pairs = pairs_of(untrained, verse, "ca na")
    beams = beam_search(PointerStepper(decoder, pairs), parse.words.mask, len(orders))
    assert beams.orders[0, 0].tolist() == list(orders[scores.argmax()])
    torch.testing.assert_close(beams.scores[0], scores.sort(descending=True).values, atol=1e-4, rtol=0)
    assert sorted(beams.orders[1, beams.scores[1].isfinite()].tolist()) == [[1, 2, 0, 0, 0], [2, 1, 0, 0, 0]]


def test_the_loss_of_an_indifferent_decoder_is_as_worked_by_hand(untrained):
    model = type(untrained)(untrained.config).eval()
    for parameter in model.orderer.decoder.parameters():
        torch.nn.init.zeros_(parameter)
    ids = KavyaGuruTokenizer().input_ids(["rAmaH vanam gacCati"])
    loss = model(ids, presplit=True, order=torch.tensor([[2, 1, 3]])).loss
    # 3! orders, and 3 pairs at even odds, weighted 2/3; all for each of 3 words.
    assert loss.item() == pytest.approx((math.log(6) + 2 * math.log(2)) / 3)


def test_consensus_prefers_the_order_that_the_others_resemble():
    orders = torch.tensor([[[3, 1, 4, 2], [1, 2, 3, 4], [1, 2, 4, 3], [2, 1, 3, 4]]])
    ranking = rank_by_consensus(Beams(orders, torch.tensor([[-1.0, -1.1, -1.2, -1.2]])), torch.full((1, 5, 5), 0.5))
    assert ranking.orders[0, 0].tolist() == [1, 2, 3, 4]
    assert ranking.pairs_right[0, 0] == 0.5


@torch.no_grad()
def test_a_saved_model_gives_the_same_output(untrained, tmp_path):
    untrained.save_pretrained(tmp_path)
    model, tokenizer = AutoModel.from_pretrained(tmp_path), AutoTokenizer.from_pretrained(tmp_path)
    inputs = tokenizer([GITA, KARMA[:20]], padding=True, return_tensors="pt")
    assert torch.equal(model(**inputs).split_logits, untrained(**inputs).split_logits)
    assert torch.equal(model(**inputs, presplit=True).before_logits, untrained(**inputs, presplit=True).before_logits)


def test_the_tokenizer_reads_any_script():
    tokenizer = AutoTokenizer.from_pretrained(BUNDLED_FOLDER)
    ids = tokenizer("संगोऽस्तु ते")["input_ids"]
    assert ids == tokenizer("saṅgo'stu te")["input_ids"]
    assert tokenizer.decode(ids) == "saNgo'stu te"


def test_the_pipeline_answers_like_the_analyser(analyser, monkeypatch):
    monkeypatch.chdir(BUNDLED_FOLDER.resolve().parent)
    anvaya = pipeline("anvaya", model="kavya-guru")
    assert anvaya(GITA) == analyser(GITA).to_dict()
    assert anvaya([GITA, KARMA], to="iast") == [found.to_dict() for found in analyser([GITA, KARMA], to="iast")]
    assert pipeline("anvaya", to="iast")(GITA)["anvaya"] == analyser(GITA, to="iast").anvaya


def test_the_bundled_model_is_within_its_size_limits():
    sizes = [file.stat().st_size for file in BUNDLED_FOLDER.iterdir() if file.is_file()]
    assert max(sizes) <= 15e6
    assert sum(sizes) <= 30e6


def _change_config(folder, **changes):
    config = folder / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | changes))


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda folder: _change_config(folder, format_version=2), "upgrade hf-kavya"),
        (lambda folder: _change_config(folder, order_layers=2), "weights are missing"),
        (lambda folder: _change_config(folder, pair_size=24), "cannot load"),
        (lambda folder: (folder / "config.json").write_text("{"), "cannot load"),
        (lambda folder: (folder / "model.safetensors").write_bytes(b"\x10" + bytes(20)), "cannot load"),
    ],
)
def test_a_newer_or_damaged_model_gets_a_clear_error(untrained, tmp_path, damage, cause):
    untrained.save_pretrained(tmp_path)
    damage(tmp_path)
    with pytest.raises(hf_kavya.KavyaError, match=cause):
        hf_kavya.load(tmp_path)

"""A GPU must answer as the CPU does. The training tests use one by themselves, where there is one."""

import copy

import pytest
import torch
from conftest import ROOT
from samples import ANVAYAS, GITA
from test_linearisers import DECODERS, SENTENCES, make, tokenizer  # noqa: F401
from test_translation import PAIRS, full_precision, model  # noqa: F401
from transformers import pipeline

import hf_kavya
from hf_kavya import BagOfWordsLogitsProcessor
from hf_kavya.modeling import SawoConfig
from hf_kavya.translation.translator import Translator

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")


@pytest.mark.parametrize("folder", [None, ROOT / "checkpoints/kavya-guru-2019"])
def test_the_shipped_models_give_the_same_analyses(folder):
    on_cpu, on_gpu = (hf_kavya.load(folder, device)(list(ANVAYAS), top=3) for device in ("cpu", "cuda"))
    for expected, found in zip(on_cpu, on_gpu, strict=True):
        assert (found.words, found.order) == (expected.words, expected.order)
        assert found.confidence == pytest.approx(expected.confidence, abs=0.01)


def test_the_command_and_the_pipeline_use_it(kavya, analyser):
    assert kavya("anvaya", "--device", "cuda", GITA)[1] == f"{analyser(GITA)}\n"
    through_pipeline = pipeline("anvaya")
    assert through_pipeline.model.device.type == "cuda"
    assert through_pipeline(GITA)["anvaya"] == analyser(GITA).anvaya


@pytest.mark.parametrize("config_class", [SawoConfig, *DECODERS])
def test_each_lineariser_finds_orders_of_the_same_score(config_class, tokenizer):  # noqa: F811
    lineariser, input_ids = make(config_class, tokenizer), tokenizer.input_ids([words[:4] for words in SENTENCES])
    expected = lineariser.search(input_ids, 64).scores[:, 0]
    found = lineariser.cuda().search(input_ids.cuda(), 64).scores[:, 0]
    torch.testing.assert_close(found.cpu(), expected, rtol=1e-3, atol=1e-2)


def test_the_processor_allows_the_same_tokens():
    processor, input_ids = BagOfWordsLogitsProcessor([[[2], [2, 3], [4]]], 1), torch.tensor([[0, 2], [0, 4]])
    scores = torch.rand(2, 5, generator=torch.Generator().manual_seed(0))
    assert torch.equal(processor(input_ids.cuda(), scores.cuda()).cpu(), processor(input_ids, scores))


@pytest.mark.parametrize("beams", [1, 3])
def test_a_translator_writes_the_same(model, beams):  # noqa: F811
    lines = [english for english, _ in PAIRS]
    assert Translator(copy.deepcopy(model).cuda())(lines, beams=beams) == Translator(model)(lines, beams=beams)

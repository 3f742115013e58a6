import copy

import pytest
import torch
from torch import nn
from torch.overrides import TorchFunctionMode

from hf_kavya.training.muon import Float32Muon
from hf_kavya.training.optimizers import make_optimizers
from hf_kavya.training.schedule import Schedule

SCHEDULE = Schedule(steps=4, batch_size=1, learning_rate=0.1, embedding_learning_rate=0.1, weight_decay=0.2)


class ResultTypes(TorchFunctionMode):
    def __init__(self):
        super().__init__()
        self.seen = set()

    def __torch_function__(self, function, types, args=(), kwargs=None):
        result = function(*args, **kwargs or {})
        self.seen.add(getattr(result, "dtype", None))
        return result


@pytest.fixture
def trained(monkeypatch):
    """The weights' change, and the types computed in, when each step resumes on a machine with or without bfloat16."""

    def train(*has_bf16):
        torch.manual_seed(0)
        layers = nn.Sequential(nn.Linear(12, 30), nn.Linear(30, 8), nn.Linear(8, 9), nn.Linear(9, 9))
        start, saved, types = nn.utils.parameters_to_vector(layers.parameters()), None, ResultTypes()
        for is_fast in has_bf16:
            monkeypatch.setattr("hf_kavya.training.optimizers.has_fast_bf16", lambda device, is_fast=is_fast: is_fast)
            muon, _ = make_optimizers(layers, SCHEDULE)
            muon.load_state_dict(saved or muon.state_dict())
            # The last layer gets no gradient.
            for layer in layers[:-1]:
                layer.weight.grad = torch.randn_like(layer.weight)
            with types:
                muon.step()
            saved = copy.deepcopy(muon.state_dict())
        return nn.utils.parameters_to_vector(layers.parameters()) - start, types.seen

    return train


def test_training_avoids_bfloat16_where_it_is_slow(trained):
    assert torch.bfloat16 in trained(True)[1]
    assert torch.bfloat16 not in trained(False)[1]


@pytest.mark.parametrize("has_bf16", [(False, False, False, False), (True, False, True, False)])
def test_muon_in_32_bits_takes_torchs_steps_and_shares_its_checkpoints(trained, has_bf16):
    (expected, _), (found, _) = trained(True, True, True, True), trained(*has_bf16)
    assert (found - expected).norm() < 0.03 * expected.norm()


@pytest.mark.parametrize("rank", [1, 8])
def test_muon_in_32_bits_stays_exact_on_a_gradient_of_low_rank(rank):
    torch.manual_seed(0)
    gradient = torch.randn(256, rank) @ torch.randn(rank, 64)
    single, double = (nn.Parameter(torch.zeros(256, 64, dtype=kind)) for kind in (torch.float32, torch.float64))
    single.grad, double.grad = gradient, gradient.double()
    Float32Muon([single, double]).step()
    assert (single - double).norm() < 0.001 * double.norm()

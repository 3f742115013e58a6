"""The models. Importing this package registers them with the transformers Auto classes."""

from transformers import AutoConfig, AutoModel, AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoTokenizer

from hf_kavya.modeling.kavya_guru.configuration import KavyaGuruConfig
from hf_kavya.modeling.kavya_guru.model import KavyaGuruModel
from hf_kavya.modeling.kavya_guru.tokenization import KavyaGuruTokenizer
from hf_kavya.modeling.linearisation.bso import BsoModel
from hf_kavya.modeling.linearisation.configuration import (
    BsoConfig,
    ConvS2SConfig,
    LineariserConfig,
    LinLstmConfig,
    SawoConfig,
)
from hf_kavya.modeling.linearisation.convs2s import ConvS2SModel
from hf_kavya.modeling.linearisation.lin_lstm import LinLstmModel
from hf_kavya.modeling.linearisation.model import LineariserModel
from hf_kavya.modeling.linearisation.sawo import SawoModel
from hf_kavya.modeling.linearisation.tokenization import BpeTokenizer
from hf_kavya.modeling.translation.collators import DataCollatorForDenoising, DataCollatorForMass
from hf_kavya.modeling.translation.configuration import UnmtConfig
from hf_kavya.modeling.translation.model import UnmtModel
from hf_kavya.modeling.translation.tokenization import UnmtTokenizer

__all__ = [
    "BpeTokenizer",
    "BsoConfig",
    "BsoModel",
    "ConvS2SConfig",
    "ConvS2SModel",
    "DataCollatorForDenoising",
    "DataCollatorForMass",
    "KavyaGuruConfig",
    "KavyaGuruModel",
    "KavyaGuruTokenizer",
    "LinLstmConfig",
    "LinLstmModel",
    "LineariserConfig",
    "LineariserModel",
    "SawoConfig",
    "SawoModel",
    "UnmtConfig",
    "UnmtModel",
    "UnmtTokenizer",
]


def _register(model: type, tokenizer: type, *auto_classes: type) -> None:
    config = model.config_class  # type: ignore[attr-defined]
    AutoConfig.register(config.model_type, config, exist_ok=True)
    AutoTokenizer.register(config, tokenizer, exist_ok=True)
    for auto_class in (AutoModel, *auto_classes):
        auto_class.register(config, model, exist_ok=True)  # type: ignore[attr-defined]


_register(KavyaGuruModel, KavyaGuruTokenizer)
_register(LineariserModel, BpeTokenizer)
_register(SawoModel, BpeTokenizer)
_register(ConvS2SModel, BpeTokenizer, AutoModelForSeq2SeqLM)
_register(BsoModel, BpeTokenizer, AutoModelForSeq2SeqLM)
_register(LinLstmModel, BpeTokenizer, AutoModelForCausalLM)
_register(UnmtModel, UnmtTokenizer, AutoModelForSeq2SeqLM)

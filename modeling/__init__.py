"""The models. Importing this package registers them with the transformers Auto classes."""

from transformers import AutoConfig, AutoModel, AutoTokenizer

from hf_kavya.modeling.kavya_guru.configuration import KavyaGuruConfig
from hf_kavya.modeling.kavya_guru.model import KavyaGuruModel
from hf_kavya.modeling.kavya_guru.tokenization import KavyaGuruTokenizer

__all__ = ["KavyaGuruConfig", "KavyaGuruModel", "KavyaGuruTokenizer"]

AutoConfig.register(KavyaGuruConfig.model_type, KavyaGuruConfig, exist_ok=True)
AutoModel.register(KavyaGuruConfig, KavyaGuruModel, exist_ok=True)
AutoTokenizer.register(KavyaGuruConfig, KavyaGuruTokenizer, exist_ok=True)

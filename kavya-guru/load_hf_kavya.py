"""For trust_remote_code=True. The model's code is in the hf-kavya package."""

from hf_kavya.modeling import KavyaGuruConfig, KavyaGuruModel
from hf_kavya.pipeline import AnvayaPipeline

__all__ = ["AnvayaPipeline", "KavyaGuruConfig", "KavyaGuruModel"]

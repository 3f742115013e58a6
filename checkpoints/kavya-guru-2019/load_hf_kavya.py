"""For trust_remote_code=True. The model's code is in the hf-kavya package."""

from hf_kavya.modeling import LineariserConfig, LineariserModel
from hf_kavya.pipeline import AnvayaPipeline

__all__ = ["AnvayaPipeline", "LineariserConfig", "LineariserModel"]

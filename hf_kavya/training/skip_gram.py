"""Skip-gram vectors, through gensim."""

from pathlib import Path
from typing import Any

import torch

from hf_kavya.training.schedule import Vectors

# Ample for the pieces of a BPE vocabulary. The default is sized for whole words, and takes gigabytes.
_NGRAM_BUCKETS = 200_000


def skip_gram(text: Path, vectors: Vectors, subwords: bool) -> Any:
    """gensim's KeyedVectors, from a file with spaces between its tokens. `subwords` gives fastText, not word2vec."""
    # Here, so that fine-tuning and the default model's recipe run without gensim.
    from gensim.models import FastText, Word2Vec

    settings = vectors.model_dump(exclude={"size"})
    settings |= {"vector_size": vectors.size, "sg": 1, "min_count": 1, "workers": torch.get_num_threads()}
    if subwords:
        return FastText(corpus_file=str(text), bucket=_NGRAM_BUCKETS, min_n=3, max_n=5, **settings).wv
    return Word2Vec(corpus_file=str(text), **settings).wv

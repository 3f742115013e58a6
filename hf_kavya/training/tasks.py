"""The task that each feed of a recipe stands for."""

from hf_kavya.errors import KavyaError
from hf_kavya.modeling import KavyaGuruModel
from hf_kavya.training.batches import ScoredTask
from hf_kavya.training.corpora import Corpora
from hf_kavya.training.denoise_task import SENTENCE_CHARACTERS, DenoiseTask
from hf_kavya.training.distil import distilled
from hf_kavya.training.grammar_task import GrammarTask, SyntaxTask
from hf_kavya.training.order_task import OrderTask
from hf_kavya.training.recipe import Feed
from hf_kavya.training.resplit import resplit
from hf_kavya.training.split_task import SplitTask


def make_task(
    feed: Feed, split: str, corpora: Corpora, model: KavyaGuruModel, teachers: list[KavyaGuruModel]
) -> ScoredTask:
    if feed.style not in model.config.styles:
        raise KavyaError(f"unknown style {feed.style!r}; the model has {', '.join(model.config.styles)}")
    tokenizer, dataset = model.tokenizer, corpora.load(feed.corpus).get(split)
    if feed.task == "distil" and split == "train":
        verses = corpora.load(feed.corpus).get("unordered")
        dataset = verses and distilled(verses, model, teachers, tokenizer)
    if dataset and feed.task == "denoise":
        dataset = dataset.filter(lambda text: len(text) in SENTENCE_CHARACTERS, input_columns="text")
    if dataset and feed.task in ("resplit", "denoise"):
        dataset = resplit(dataset, model, tokenizer)
    rows = dataset.to_list() if dataset else []
    if not rows and split == "train":
        raise KavyaError(f"the {feed.corpus} corpus has nothing to train on")
    if feed.task == "split":
        return SplitTask(rows, model, tokenizer)
    if feed.task in ("grammar", "syntax"):
        return (GrammarTask if feed.task == "grammar" else SyntaxTask)(rows, model, tokenizer)
    task = DenoiseTask if feed.task == "denoise" else OrderTask
    return task(rows, model, tokenizer, model.config.styles.index(feed.style))

"""The task that each feed of a recipe stands for."""

from collections.abc import Callable

from hf_kavya.errors import KavyaError
from hf_kavya.modeling import KavyaGuruModel, KavyaGuruTokenizer
from hf_kavya.training.batches import Task
from hf_kavya.training.corpora import Corpora
from hf_kavya.training.grammar_task import GrammarTask, SyntaxTask
from hf_kavya.training.order_task import OrderTask
from hf_kavya.training.recipe import Feed
from hf_kavya.training.resplit import resplit
from hf_kavya.training.split_task import SplitTask

_DCS_TASKS: dict[str, Callable[..., Task]] = {"split": SplitTask, "grammar": GrammarTask, "syntax": SyntaxTask}


def make_task(feed: Feed, split: str, corpora: Corpora, model: KavyaGuruModel) -> Task:
    if (feed.corpus == "dcs") != (feed.task in _DCS_TASKS):
        raise KavyaError(f"the {feed.corpus} corpus has no labels for the {feed.task} task")
    if feed.style not in model.config.styles:
        raise KavyaError(f"unknown style {feed.style!r}; the model has {', '.join(model.config.styles)}")
    tokenizer, dataset = KavyaGuruTokenizer(), corpora.load(feed.corpus).get(split)
    if dataset is None and split == "train":
        raise KavyaError(f"the {feed.corpus} corpus has nothing to train on")
    if dataset and feed.task == "resplit":
        dataset = resplit(dataset, model, tokenizer)
    rows = dataset.to_list() if dataset else []
    if feed.task in _DCS_TASKS:
        return _DCS_TASKS[feed.task](rows, model, tokenizer)
    return OrderTask(rows, model, tokenizer, model.config.styles.index(feed.style))

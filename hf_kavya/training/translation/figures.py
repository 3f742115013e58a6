"""The paper's Figures 3, 4 and 5."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from torch.nn.functional import normalize

from hf_kavya.files import atomic_path
from hf_kavya.modeling import UnmtModel
from hf_kavya.training.loop import read_log
from hf_kavya.training.translation.pair import LanguagePair
from hf_kavya.training.translation.report import Results
from hf_kavya.training.translation.systems import round_names
from hf_kavya.translation.scores import Scorer

_LENGTH_STEP, _LONGEST_GROUP = 10, 4
_POSITIONS = 40


def draw_figures(folder: Path, pair: LanguagePair, result: Results, models: dict[str, Path]) -> dict[str, str]:
    """Write the pictures, and return each file's name with its title."""
    figures = {
        "figure-3.png": ("BLEU by sentence length", _by_length(result, list(models), pair.recipe.lowercase)),
        "figure-4.png": ("Cosine similarity of the encoder's position embeddings", _positions(models)),
        "figure-5.png": ("Validation BLEU during back-translation", _progress(models, pair.recipe.rounds)),
    }
    for name, (title, figure) in figures.items():
        figure.suptitle(f"{title}, {' to '.join(pair.languages)}")
        with atomic_path(folder / name) as draft:
            figure.savefig(draft, dpi=100)
    return {name: title for name, (title, _) in figures.items()}


def _by_length(result: Results, labels: list[str], lowercase: bool) -> Figure:
    figure = Figure((7, 3.6), layout="constrained")
    axes, references = figure.subplots(), np.array(result.test.raw(1), object)
    groups = np.array([min((len(line.split()) - 1) // _LENGTH_STEP, _LONGEST_GROUP) for line in result.test.raw(0)])
    present = np.unique(groups)
    scorers = [Scorer(references[groups == group].tolist(), lowercase) for group in present]
    for number, label in enumerate(labels):
        outputs = np.array(result.outputs[label], object)
        scores = [
            scorer.scores(outputs[groups == group].tolist())["bleu"]
            for group, scorer in zip(present, scorers, strict=True)
        ]
        axes.bar(present + 0.2 * number - 0.3, scores, 0.2, label=label)
    ends = ["+" if group == _LONGEST_GROUP else f"–{(group + 1) * _LENGTH_STEP}" for group in present]
    names = [
        f"{group * _LENGTH_STEP + 1}{end}\n({(groups == group).sum()})"
        for group, end in zip(present, ends, strict=True)
    ]
    axes.set(xticks=present, xticklabels=names, xlabel="words in the source (sentences)", ylabel="BLEU")
    axes.legend()
    return figure


def _positions(models: dict[str, Path]) -> Figure:
    figure = Figure((10, 3), layout="constrained")
    for axes, (label, folder) in zip(figure.subplots(1, len(models)), models.items(), strict=True):
        positions = UnmtModel.from_pretrained(folder).model.encoder.embed_positions
        vectors = normalize(positions.weight.detach()[positions.offset :][:_POSITIONS])
        image = axes.imshow((vectors @ vectors.T).numpy(), vmin=-1, vmax=1)
        axes.set(title=label, xlabel="position")
    figure.colorbar(image, ax=figure.axes, shrink=0.7)
    return figure


def _progress(models: dict[str, Path], rounds: int) -> Figure:
    figure = Figure((7, 3.6), layout="constrained")
    axes = figure.subplots()
    for label, folder in models.items():
        log: list[dict[str, float]] = []
        for stage in round_names(rounds):
            before = log[-1]["step"] if log else 0
            log += [entry | {"step": before + entry["step"]} for entry in read_log(folder.parents[1] / stage)]
        metric = "bleu" if "bleu" in log[0] else "round_trip_bleu"
        axes.plot([entry["step"] for entry in log], [entry[metric] for entry in log], marker=".", label=label)
    axes.set(xlabel="step", ylabel=metric.replace("_", " ").replace("bleu", "BLEU"))
    figure.legend(loc="outside right center")
    return figure

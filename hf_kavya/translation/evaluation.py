"""Score translations against a file of sentence pairs."""

from pathlib import Path
from typing import Any

import hf_kavya
from hf_kavya.errors import KavyaError
from hf_kavya.text.languages import check_language
from hf_kavya.text.lines import open_lines
from hf_kavya.text.parallel_files import read_parallel
from hf_kavya.translation.scores import Estimate, Scorer


def evaluate_translation(path: Path, systems: list[str], languages: str | None, to: str | None) -> dict[str, Any]:
    """Each system is a model, or a file of output. A second one is compared with the first on the same resamples."""
    translators = {name: hf_kavya.load_translator(name) for name in systems if not Path(name).is_file()}
    known = [translator.model.config.languages for translator in translators.values()]
    columns = list(map(check_language, languages.split("-"))) if languages else next(iter(known), [])
    if len(set(columns)) != 2:
        raise KavyaError("name the two languages of the pairs, in their order, as in --languages en-hi")
    target = to or columns[1]
    if target not in columns or any(set(pair) != set(columns) for pair in known):
        raise KavyaError(f"the pairs are in {' and '.join(columns)}; the models and --to must keep to those")
    pairs, side = read_parallel(path, columns), columns.index(target)
    sources = [pair[1 - side] for pair in pairs]
    scorer = Scorer([pair[side] for pair in pairs], any(each.tokenizer.lowercase for each in translators.values()))
    ours, *others = (
        scorer.estimates(translators[name](sources, target) if name in translators else list(open_lines(Path(name))))
        for name in systems
    )
    report = {"rows": len(pairs), "scores": _plain(ours), "input_left_alone": _plain(scorer.estimates(sources))}
    for theirs in others:
        report |= {"against": _plain(theirs), "difference": _plain({name: ours[name] - theirs[name] for name in ours})}
    return report | {"signatures": scorer.signatures()}


def _plain(estimates: dict[str, Estimate]) -> dict[str, dict[str, float]]:
    return {name: estimate.to_dict() for name, estimate in estimates.items()}

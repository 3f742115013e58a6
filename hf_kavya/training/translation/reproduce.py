"""The paper's experiment on one language pair: four systems, and what trivial methods score beside them."""

import json
from pathlib import Path

from datasets.fingerprint import Hasher

from hf_kavya.errors import KavyaError
from hf_kavya.modeling import UnmtModel
from hf_kavya.text.languages import ENGLISH, SYNTHETIC
from hf_kavya.training.translation import vecmap
from hf_kavya.training.translation.figures import draw_figures
from hf_kavya.training.translation.pair import LanguagePair, TestSet
from hf_kavya.training.translation.recipe import SYSTEMS, System
from hf_kavya.training.translation.report import Results, write_report
from hf_kavya.training.translation.systems import train_system
from hf_kavya.translation.translator import Translator

_OUTPUTS_FILE = "outputs.json"


def reproduce(pair: LanguagePair, only: list[str]) -> Path:
    """Write the report and return its file. With `only`, just train and run the systems of those names."""
    tests = {name: pair.test_set(path) for name, path in pair.files.tests.items()}
    systems = [system for system in SYSTEMS if not only or system.name in only]
    results = [
        Results(name, side, test, _baselines(pair, test, side)) for name, test in tests.items() for side in (0, 1)
    ]
    models = {system.label: train_system(pair, system) for system in systems}
    for system in systems:
        # A re-ordered model writes re-ordered English, which is no translation.
        for result in (result for result in results if not (system.preorder and result.side)):
            result.outputs[system.label] = _translated(pair, system, models[system.label], result)
    folder = pair.runner.output / pair.name
    if only or not pair.runner.accelerator.is_main_process:
        return folder
    return write_report(folder, pair, results, draw_figures(folder, pair, results[0], models))


def check_experiment(languages: list[str], has_tests: bool, only: list[str]) -> None:
    names = [system.name for system in SYSTEMS]
    if unknown := set(only) - set(names):
        raise KavyaError(f"the experiment has no system {min(unknown)!r}; it has {', '.join(names)}")
    if languages[:1] != [ENGLISH]:
        raise KavyaError("the experiment re-orders English, so en must be its first language")
    if not has_tests and SYNTHETIC not in languages:
        raise KavyaError("the experiment needs sentence pairs to score: give --test")


def _baselines(pair: LanguagePair, test: TestSet, side: int) -> dict[str, list[str]]:
    """Copying, and each token's nearest token in the other language."""
    embeddings, _ = pair.embeddings
    own, other = (embeddings.vocabularies[each].nonzero()[:, 0] for each in (side, 1 - side))
    nearest = other[vecmap.nearest(embeddings.table[own], embeddings.table[other])]
    translation_of = dict(zip(own.tolist(), nearest.tolist(), strict=True))

    def word_by_word(lines: list[str]) -> list[str]:
        sentences = ([translation_of.get(token, token) for token in ids] for ids in pair.tokenizer.ids_of(lines))
        return [pair.tokenizer.text_of(ids, pair.languages[1 - side]) for ids in sentences]

    baselines = {"copy the input": test.raw(side), "word by word": word_by_word(test.inputs(side))}
    return baselines if side else baselines | {"word by word, re-ordered": word_by_word(test.inputs(0, True))}


def _translated(pair: LanguagePair, system: System, trained: Path, result: Results) -> list[str]:
    """A sentence that is too long for the model is scored as an empty line."""
    lines, target = result.test.inputs(result.side, system.preorder), pair.languages[1 - result.side]
    beams = pair.recipe.beams

    def write(folder: Path) -> None:
        model = UnmtModel.from_pretrained(trained).to(pair.runner.accelerator.device)
        sentences = [ids if len(ids) <= model.config.longest_input else [] for ids in pair.tokenizer.ids_of(lines)]
        found = Translator(model).translate_ids(sentences, target, beams)
        outputs = [pair.tokenizer.text_of(ids, target) for ids in found]
        (folder / _OUTPUTS_FILE).write_text(json.dumps(outputs, ensure_ascii=False, indent=0), encoding="utf-8")

    # Beside the model that wrote them, so that a run with more rounds does not take them for its own.
    stage = trained.parent.relative_to(pair.runner.output)
    folder = pair.runner.made(f"{stage}/test-{Hasher.hash(json.dumps([lines, beams]))}", {}, write)
    return json.loads((folder / _OUTPUTS_FILE).read_text(encoding="utf-8"))

"""Finding and reading recipes, the YAML files that describe training runs."""

from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from hf_kavya.errors import KavyaError
from hf_kavya.training.linearisation.recipe import LinearisationRecipe
from hf_kavya.training.recipe import Recipe
from hf_kavya.training.translation.recipe import TranslationRecipe

AnyRecipe = Recipe | LinearisationRecipe | TranslationRecipe

_BUNDLED = Path(__file__).parents[1] / "recipes"
_FAMILIES: dict[str, type[AnyRecipe]] = {
    "kavya-guru": Recipe,
    "linearisation": LinearisationRecipe,
    "translation": TranslationRecipe,
}


def find_recipe(name: str, beside: Path = Path()) -> Path:
    """A file, or else one of the recipes that come with the package."""
    bundled = {path.stem: path for path in sorted(_BUNDLED.glob("*.yaml"))}
    if not (beside / name).is_file() and name not in bundled:
        raise KavyaError(f"no recipe file {name!r}; the bundled recipes are {', '.join(bundled)}")
    return beside / name if (beside / name).is_file() else bundled[name]


def read_recipe(path: Path) -> AnyRecipe:
    settings = _read(path, ())
    family = str(settings.pop("family", "kavya-guru"))
    if family not in _FAMILIES:
        raise KavyaError(f"{path}: family must be one of {', '.join(_FAMILIES)}")
    try:
        return _FAMILIES[family].model_validate(settings)
    except ValidationError as error:
        problems = [f"{'.'.join(map(str, item['loc'])) or 'recipe'}: {item['msg']}" for item in error.errors()]
        raise KavyaError(f"{path}: {'; '.join(problems)}") from None


def _read(path: Path, extended_by: tuple[Path, ...]) -> dict[str, Any]:
    """The file's settings, laid over those of the recipe that it `extends`."""
    try:
        settings = yaml.safe_load(path.read_bytes())
    except yaml.YAMLError as error:
        raise KavyaError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from None
    if not isinstance(settings, dict):
        raise KavyaError(f"{path} is not a recipe: it has no `key: value` lines")
    if path.resolve() in extended_by:
        raise KavyaError(f"{path} extends itself")
    if "extends" not in settings:
        return settings
    base = find_recipe(str(settings.pop("extends")), path.parent)
    return _merged(_read(base, (*extended_by, path.resolve())), settings)


def _merged(base: Any, changes: Any) -> Any:
    if not (isinstance(base, dict) and isinstance(changes, dict)):
        return changes
    return base | {key: _merged(base.get(key), value) for key, value in changes.items()}

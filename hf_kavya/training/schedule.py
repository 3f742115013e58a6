"""What every kind of recipe is made of."""

import dataclasses
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, PositiveFloat, PositiveInt

from hf_kavya.errors import KavyaError


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Schedule(Strict):
    """How long and how fast one stage trains."""

    steps: PositiveInt
    # Over all processes, in the unit that the loss is averaged over: letters, words or tokens.
    batch_size: PositiveInt
    learning_rate: PositiveFloat
    embedding_learning_rate: float = Field(ge=0)
    weight_decay: float = 0.05
    seed: int = 1
    validate_every: PositiveInt = 500
    save_every: PositiveInt = 200
    # Stop after this many validations without a better first score, and keep the best weights.
    patience: PositiveInt | None = None

    def settings(self) -> dict[str, Any]:
        """What decides the result. Without defaults, so that a setting added later does not disown an earlier run."""
        unimportant = {"save_every"} if self.patience else {"save_every", "validate_every"}
        return self.model_dump(exclude=unimportant, exclude_defaults=True)


class Vectors(Strict):
    """Settings of skip-gram training, as gensim names them."""

    size: PositiveInt
    epochs: PositiveInt
    window: PositiveInt = 3
    sample: float = Field(1e-3, ge=0)


def check_config_keys(config_class: type, settings: dict[str, Any]) -> None:
    """A transformers config would keep a mistyped key, and train with the default."""
    if unknown := settings.keys() - {field.name for field in dataclasses.fields(config_class)}:
        raise KavyaError(f"{config_class.__name__} has no setting {min(unknown)!r}")

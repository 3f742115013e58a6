"""The default model's recipe: stages that each train one of its two parts."""

from typing import Any, Literal, Self

from pydantic import Field, PositiveFloat, model_validator

from hf_kavya.errors import KavyaError
from hf_kavya.training.schedule import Schedule, Strict

_TASKS_OF = {
    "dcs": ("split", "grammar", "syntax"),
    "ramayana": ("order", "resplit"),
    "sahitya": ("order", "resplit", "distil"),
    "pairs": ("order", "resplit"),
    "prose": ("denoise",),
}


class Feed(Strict):
    """One source of batches."""

    task: Literal["split", "grammar", "syntax", "order", "resplit", "denoise", "distil"]
    corpus: Literal["dcs", "ramayana", "sahitya", "pairs", "prose"]
    # How often it is drawn, relative to the stage's other feeds.
    share: PositiveFloat = 1.0
    style: str = "edition"
    # For distil: the earlier stages whose models order the verses.
    teachers: list[str] = []

    @model_validator(mode="after")
    def _check_labels(self) -> Self:
        if self.task not in _TASKS_OF[self.corpus]:
            raise ValueError(f"the {self.corpus} corpus serves the tasks {', '.join(_TASKS_OF[self.corpus])}")
        if bool(self.teachers) != (self.task == "distil"):
            raise ValueError("the distil task needs teachers, and no other task takes them")
        return self


class Stage(Schedule):
    name: str = Field(pattern=r"^\w[\w.-]*$")
    trains: Literal["splitter", "orderer"]
    # The earlier stages whose trained parts this one starts from.
    after: list[str] = []
    # The first feed is also validated, on its corpus's validation split.
    feeds: list[Feed] = Field(min_length=1)
    dropout: float = 0.1
    word_dropout: float = 0.1


class Recipe(Strict):
    # A model to start from. Without one, `config` sets the sizes of a new model.
    base_model: str | None = None
    config: dict[str, Any] = {}
    stages: list[Stage] = Field(min_length=1)

    @model_validator(mode="after")
    def _check_order(self) -> Self:
        earlier: set[str] = set()
        for stage in self.stages:
            needed = stage.after + [teacher for feed in stage.feeds for teacher in feed.teachers]
            if stage.name in earlier or not earlier.issuperset(needed):
                raise ValueError(f"stage {stage.name} needs a name of its own, and may only follow earlier stages")
            if any((feed.task == "split") != (stage.trains == "splitter") for feed in stage.feeds):
                raise ValueError(f"stage {stage.name} has a feed that does not train the {stage.trains}")
            earlier.add(stage.name)
        return self

    def stage(self, name: str) -> Stage:
        for stage in self.stages:
            if stage.name == name:
                return stage
        raise KavyaError(f"no stage {name!r}; the recipe has {', '.join(stage.name for stage in self.stages)}")

"""A lineariser's recipe: one system, and the sizes and schedules of every part that a system may have."""

from typing import Any, Literal, Self

from pydantic import Field, PositiveFloat, PositiveInt, model_validator

from hf_kavya.training.schedule import Schedule, Strict, Vectors

ModelName = Literal["convs2s", "bso", "lin-lstm", "sawo"]


class System(Strict):
    """One row of the paper's tables. The defaults are kāvya guru in full."""

    model: ModelName = "convs2s"
    encoding: Literal["syllable", "iast", "slp1"] = "syllable"
    # Whether prose joins the Rāmāyaṇa's anvayas in training.
    prose: bool = True
    # Whether the model-made anvayas of sanskritsahitya.org do. The paper had none.
    sahitya: bool = False
    dme: bool = True
    # The order that an encoder-decoder is given its words in, and how many such inputs vote.
    source: Literal["sawo", "random", "verse"] = "sawo"
    hypotheses: PositiveInt = 10
    # In ConvS2S's decoder.
    self_attention: bool = True

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.source == "verse" and self.prose:
            raise ValueError("prose has no verse order, so source: verse needs prose: false")
        if self.model == "lin-lstm" and (self.source, self.hypotheses) != ("random", 1):
            raise ValueError("LinLSTM ignores the order of its input, so it needs source: random and hypotheses: 1")
        return self

    def changed(self, **changes: Any) -> System:
        return System(**self.model_dump() | changes)

    @property
    def corpora(self) -> list[str]:
        return ["ramayana", *["prose"] * self.prose, *["sahitya"] * self.sahitya]

    @property
    def name(self) -> str:
        """Its folder in a run. Systems that train alike have one name."""
        reads_order = self.model in ("convs2s", "bso")
        additions = {
            "prose": self.prose,
            "sahitya": self.sahitya,
            "dme": self.dme,
            f"sawo{self.hypotheses}": reads_order and self.source == "sawo",
            "verse": reads_order and self.source == "verse",
            "attention": self.model == "convs2s" and self.self_attention,
        }
        return "+".join([f"{self.encoding}/{self.model}", *(name for name, added in additions.items() if added)])


class Schedules(Strict):
    """Batch sizes are in words for SAWO, and in tokens for the others."""

    sawo: Schedule
    likelihood: Schedule
    # The second stage: Risk for ConvS2S and the margin loss for BSO.
    sequence: Schedule


class LinearisationRecipe(Strict):
    system: System = System()
    vocabulary_size: int = Field(12_000, ge=200)
    vectors: Vectors
    # The most prose sentences to use, and their share of the batches against 1 for the Rāmāyaṇa.
    prose_sentences: PositiveInt = 95_000
    prose_share: PositiveFloat = 1.0
    sahitya_share: PositiveFloat = 1.5
    # How many random permutations of each sentence stand in for SAWO's hypotheses in training.
    permutations: PositiveInt = 100
    # Fields of each model's config.
    sizes: dict[ModelName, dict[str, Any]]
    schedules: Schedules

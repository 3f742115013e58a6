"""Stop when validation no longer improves, and keep the best weights."""

from dataclasses import dataclass, field

from torch import Tensor, nn


@dataclass
class EarlyStopping:
    """It follows a validation's first score: down if its name ends in "loss", and otherwise up."""

    best: float | None = None
    best_weights: dict[str, Tensor] = field(default_factory=dict)
    validations_since: int = 0

    def see(self, scores: dict[str, float], part: nn.Module) -> None:
        name, score = next(iter(scores.items()))
        merit = -score if name.endswith("loss") else score
        if self.best is None or merit > self.best:
            self.best, self.validations_since = merit, 0
            self.best_weights = {key: tensor.to("cpu", copy=True) for key, tensor in part.state_dict().items()}
        else:
            self.validations_since += 1

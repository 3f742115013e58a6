"""Training the orderer on verse and anvaya pairs."""

from hf_kavya.batching import in_batches
from hf_kavya.metrics.scores import order_scores
from hf_kavya.modeling import KavyaGuruModel, KavyaGuruTokenizer
from hf_kavya.modeling.padding import padded
from hf_kavya.ordering import WordOrderer
from hf_kavya.training.batches import Batch, Row
from hf_kavya.training.grammar_task import WordTask, marked_words


class OrderTask(WordTask):
    def __init__(self, rows: list[Row], model: KavyaGuruModel, tokenizer: KavyaGuruTokenizer, style: int) -> None:
        super().__init__(rows, model, tokenizer)
        self._style = style

    def collate(self, rows: list[Row], seeds: list[int]) -> Batch:
        order = padded([[index + 1 for index in row["order"]] for row in rows], fill=0)
        return self._inputs(rows) | {"order": order, "style": self._style}

    def scores(self, model: KavyaGuruModel) -> dict[str, float]:
        verses = marked_words(self.rows)
        outputs, references = [], []
        for row, ordered in zip(self.rows, in_batches(WordOrderer(model, self._tokenizer), verses, len), strict=True):
            outputs.append([row["words"][index] for index in ordered.orders[0].indexes])
            references.append([row["words"][index] for index in row["order"]])
        return order_scores(outputs, references)

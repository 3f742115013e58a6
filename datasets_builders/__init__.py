"""One `datasets` builder for each corpus. All Sanskrit comes out as marked SLP1."""

from hf_kavya.datasets_builders.base import CorpusBuilder
from hf_kavya.datasets_builders.dcs import Dcs
from hf_kavya.datasets_builders.monolingual import Monolingual
from hf_kavya.datasets_builders.pairs import Pairs
from hf_kavya.datasets_builders.parallel import Parallel
from hf_kavya.datasets_builders.prose import Prose
from hf_kavya.datasets_builders.ramayana import Ramayana
from hf_kavya.datasets_builders.sahitya import Sahitya

__all__ = ["BUILDERS", "Dcs", "Monolingual", "Pairs", "Parallel", "Prose", "Ramayana", "Sahitya"]

BUILDERS: dict[str, type[CorpusBuilder]] = {
    "dcs": Dcs,
    "pairs": Pairs,
    "prose": Prose,
    "ramayana": Ramayana,
    "sahitya": Sahitya,
}

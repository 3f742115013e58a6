"""Rebuild the table of letter pairs that script detection uses: count_letter_pairs.py [CORPORA]"""

import random
import sys
from pathlib import Path

from hf_kavya.text.alphabet import BREAK, SPACE
from hf_kavya.text.likeness import TABLE_FILE, table_from
from hf_kavya.training.corpora import Corpora
from hf_kavya.training.split_task import printed

if __name__ == "__main__":
    rows = Corpora(Path(sys.argv[1]) if sys.argv[1:] else None).load("dcs")["train"]
    chance = random.Random(0)
    verses = (printed(row, chance).marked for row in rows.shard(4, 0, contiguous=False))
    TABLE_FILE.write_text(table_from(verse.replace(BREAK, SPACE).replace("'", "") for verse in verses))

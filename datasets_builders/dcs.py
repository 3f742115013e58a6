"""The Digital Corpus of Sanskrit: sandhi, compounds, grammar and some syntax."""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import datasets

from hf_kavya.datasets_builders.base import NUMBER, TEXT, CorpusBuilder, Row, github_folder
from hf_kavya.datasets_builders.dcs_conllu import NO_HEAD, Line, grammar_of, read_chapter
from hf_kavya.datasets_builders.dcs_pieces import Piece, cut_line
from hf_kavya.datasets_builders.held_out import HeldOut
from hf_kavya.datasets_builders.ramayana_files import held_out_verses
from hf_kavya.text.alphabet import BREAK, canonical, pausal
from hf_kavya.text.grammar import FEATURES
from hf_kavya.text.sandhi import PLAIN, RULES, restore
from hf_kavya.text.scripts import Scheme, to_slp1

COMMIT = "00e12a351e3f7afa29e78b9e8c3fa45276b6e4b6"
VALIDATION_EVERY = 50
# The epic, purāṇic and poetic works. Vedic and technical texts follow other rules.
WORKS = (
    "Agnipurāṇa, Amaruśataka, Aṣṭāvakragīta, Bhallaṭaśataka, Bhāgavatapurāṇa, Bhāratamañjarī, Bodhicaryāvatāra, "
    "Buddhacarita, Bṛhatkathāślokasaṃgraha, Caurapañcaśikā, Daśakumāracarita, Garuḍapurāṇa, Gītagovinda, Harivaṃśa, "
    "Harṣacarita, Haṃsadūta, Hitopadeśa, Kathāsaritsāgara, Kirātārjunīya, Kokilasaṃdeśa, Kumārasaṃbhava, "
    "Kāvyādarśa, Kāvyālaṃkāra, Kūrmapurāṇa, Liṅgapurāṇa, Mahābhārata, Manusmṛti, Matsyapurāṇa, Meghadūta, "
    "Mukundamālā, Narmamālā, Nāradasmṛti, Rāmāyaṇa, Saundarānanda, Skandapurāṇa, Skandapurāṇa (Revākhaṇḍa), "
    "Sūryaśataka, Tantrākhyāyikā, Vetālapañcaviṃśatikā, Viṣṇupurāṇa, Yājñavalkyasmṛti, Āryāsaptaśatī, Śatakatraya, "
    "Śukasaptati, Ṛtusaṃhāra"
).split(", ")

_GITA = re.compile(r"MBh, 6, (BhaGī|2[3-9]-|3\d-|40-)")
_CLEAN = re.compile(r"[a-zA-Z][a-zA-Z~' ]*")
_LONGEST_LINE = 300
_LONGEST_HALF_VERSE = 120
_RULE_NUMBER = {rule: number for number, rule in enumerate(RULES)}

CutLine = tuple[Line, list[Piece]]


class Dcs(CorpusBuilder):
    """Oliver Hellwig's Digital Corpus of Sanskrit, two lines a row, cut into words and compound members."""

    VERSION = datasets.Version("1.0.0")
    HOMEPAGE = "https://github.com/gasyoun/dcs-conllu"
    LICENSE = "cc-by-4.0"
    FEATURES = datasets.Features(
        id=TEXT,
        # A piece is a word or a compound member: its letters, and the rule and gap that follow it.
        surfaces=[TEXT],
        rules=[NUMBER],
        gaps=[TEXT],
        ends_word=[datasets.Value("bool")],
        words=[TEXT],
        breaks=[datasets.Value("bool")],
        heads=[NUMBER],
        **{name: [TEXT] for name in FEATURES},
    )

    def _rows(self, downloads: datasets.DownloadManager) -> Iterator[tuple[str, Row]]:
        folder = self.config.data_dir
        root = Path(folder) if folder else github_folder(downloads, self.HOMEPAGE, COMMIT)
        held_out = self._held_out(held_out_verses(self.config.ramayana_dir, downloads))
        chapters = []
        for path in sorted(root.rglob("*.conllu")):
            if _GITA.search(path.name):
                self._drop(path.stem, "chapters of a held-out work")
            elif path.parent.name in WORKS:
                chapters.append(path)
        for number, path in enumerate(chapters, 1):
            split = "train" if number % VALIDATION_EVERY else "validation"
            lines = [cut for line in read_chapter(path) if (cut := self._cut(line, held_out))]
            for _, verse in groupby(lines, key=lambda cut: cut[0].verse):
                yield from ((split, _row(group)) for group in _couplets(list(verse)))

    def _cut(self, line: Line, held_out: HeldOut) -> CutLine | None:
        slp1 = canonical(to_slp1(line.text, Scheme.Iast).strip())
        if not _CLEAN.fullmatch(slp1) or len(slp1) > _LONGEST_LINE:
            reason = "damaged or over-long lines"
        elif held_out.touches(slp1):
            reason = "lines near a held-out verse"
        elif pieces := cut_line(slp1, [[entry.forms for entry in token] for token in line.tokens]):
            return line, pieces
        else:
            reason = "lines that their annotation does not fit"
        self._drop(line.id, reason)
        return None


def _couplets(lines: list[CutLine]) -> Iterator[list[CutLine]]:
    """Lines two by two. Speaker lines and long prose sentences stand alone."""
    pending: list[CutLine] = []
    for cut in lines:
        if (len(cut[0].tokens) == 2 and cut[0].text.endswith("uvāca")) or len(cut[0].text) > _LONGEST_HALF_VERSE:
            yield [cut]
        elif pending:
            yield [pending.pop(), cut]
        else:
            pending.append(cut)
    if pending:
        yield pending


def _row(lines: list[CutLine]) -> Row:
    row: Row = {name: [] for name in Dcs.FEATURES} | {"id": lines[0][0].id}
    for line, pieces in lines:
        entries = line.entries
        token_final = {id(token[-1]) for token in line.tokens}
        word_of: list[int] = []
        first_rule, surface = PLAIN, ""
        for at, (entry, piece) in enumerate(zip(entries, pieces, strict=True)):
            word_of.append(len(row["words"]))
            if not piece.surface:
                continue
            ends_word = id(entry) in token_final or not entry.joins_next(entries[at + 1])
            row["surfaces"].append(piece.surface)
            row["rules"].append(_RULE_NUMBER[piece.rule])
            row["gaps"].append(piece.gap)
            row["ends_word"].append(ends_word)
            surface += piece.surface
            if ends_word:
                row["words"].append(pausal(restore(surface, first_rule, piece.rule)))
                row["breaks"].append(piece.gap == BREAK)
                for name, value in grammar_of(entry.upos, entry.features).items():
                    row[name].append(value)
                first_rule, surface = piece.rule, ""
        row["heads"] += _word_heads([entry.head for entry in entries], word_of)
    return row


def _word_heads(heads: list[int], word_of: list[int]) -> list[int]:
    """A compound hangs where its last member with an outside head hangs."""
    word_heads = dict.fromkeys(word_of, NO_HEAD)
    for at, head in enumerate(heads):
        if 0 <= head < len(heads) and (head == at or word_of[head] != word_of[at]):
            word_heads[word_of[at]] = word_of[head]
    return list(word_heads.values())

"""The front door: text in, anvayas out."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import batched, chain, islice
from typing import TypedDict, Unpack, overload

from hf_kavya.batching import in_batches
from hf_kavya.drafts import Draft, presplit_drafts, split_drafts
from hf_kavya.errors import KavyaError
from hf_kavya.linearising import Lineariser
from hf_kavya.loading import VerseModel, bundled_model
from hf_kavya.modeling import KavyaGuruModel
from hf_kavya.ordering import Ordered, WordOrderer
from hf_kavya.passages import joined, passages
from hf_kavya.results import Alternative, Analysis, Word
from hf_kavya.splitting import SandhiSplitter
from hf_kavya.text.alphabet import mark_words
from hf_kavya.text.limits import MOST_ORDERS
from hf_kavya.text.scripts import ROMAN_SCHEMES, Scheme, convert, script_named
from hf_kavya.text.tidy import DANDA, DOUBLE_DANDA
from hf_kavya.text.transcript import transcribe
from hf_kavya.text.verses import Verse, one_verse_each, read_verses

_VERSES_AT_ONCE = 1_000
_WORD_PAIRS_A_BATCH = 30_000


class Options(TypedDict, total=False):
    """The keyword arguments of an Analyser's methods, as on the command line."""

    script: str | None  # the input's script; detected by default
    to: str | None  # the output's script; the input's by default
    presplit: bool  # the words are already split: only reorder them
    top: int  # how many orders to give; 0 only splits, and gives no order and no grammar


class Analyser:
    """Splits verses into words and puts the words in prose order.

    >>> analyser = hf_kavya.load()
    >>> analyser("वनं गच्छति रामः").anvaya
    ['रामः', 'वनम्', 'गच्छति']
    """

    def __init__(self, model: VerseModel) -> None:
        self.model, self.tokenizer = model.eval(), model.tokenizer
        # A lineariser only orders, so the bundled model splits and tags for it.
        reader = model if isinstance(model, KavyaGuruModel) else bundled_model().to(model.device)
        self._splitter, orderer = SandhiSplitter(reader, reader.tokenizer), WordOrderer(reader, reader.tokenizer)
        self._orderer = orderer if isinstance(model, KavyaGuruModel) else Lineariser(model, orderer)

    @overload
    def __call__(self, verses: str, **options: Unpack[Options]) -> Analysis: ...  # type: ignore[overload-overlap]
    @overload
    def __call__(self, verses: Iterable[str], **options: Unpack[Options]) -> list[Analysis]: ...
    def __call__(self, verses: str | Iterable[str], **options: Unpack[Options]) -> Analysis | list[Analysis]:
        """One verse gives its Analysis, or raises KavyaError. A list gives a list, where a bad verse has `error`."""
        texts = [verses] if isinstance(verses, str) else list(verses)
        analyses = list(self.analyse(one_verse_each(texts, _script(options.get("script"))), **options))
        if not isinstance(verses, str):
            return analyses
        if analyses[0].error:
            raise KavyaError(analyses[0].error)
        return analyses[0]

    def read(self, text: str | Iterable[str], lines: bool = False, **options: Unpack[Options]) -> Iterator[Analysis]:
        """Every verse of a text or an open file, as it streams by. With `lines`, each line is one verse."""
        text = text.splitlines() if isinstance(text, str) else text
        return self.analyse(read_verses(text, _script(options.get("script")), lines), **options)

    def analyse(self, verses: Iterable[Verse], **options: Unpack[Options]) -> Iterator[Analysis]:
        """The same for verses that have already been found."""
        if unknown := options.keys() - Options.__optional_keys__:
            raise TypeError(f"unexpected keyword argument {unknown.pop()!r}")
        to, presplit, top = _script(options.get("to")), options.get("presplit", False), options.get("top", 1)
        if not 0 <= top <= MOST_ORDERS:
            raise KavyaError(f"top must be from 0 to {MOST_ORDERS}")
        for chunk in batched(verses, _VERSES_AT_ONCE, strict=False):
            yield from self._analyse(chunk, to, presplit, top)

    def _analyse(self, verses: tuple[Verse, ...], to: Scheme | None, presplit: bool, top: int) -> Iterator[Analysis]:
        readable = [verse for verse in verses if verse.text and not verse.error]
        found = [presplit_drafts(verse, to) for verse in readable] if presplit else self._split(readable, to)
        drafts = dict(zip(readable, found, strict=True))
        refusals = {verse: self._orderer.refusal([word.form for word in words]) for verse, words in drafts.items()}
        within_limit = [verse for verse, refusal in refusals.items() if not refusal]
        ordered = dict(zip(within_limit, self._order([drafts[verse] for verse in within_limit], top), strict=True))
        for verse in verses:
            if verse in ordered:
                yield _analysis(verse, drafts[verse], ordered[verse], to, top)
            else:
                error = refusals.get(verse) or verse.error or None
                yield Analysis(
                    verse.text, title=verse.title, script=verse.script.name.lower(), line=verse.line, error=error
                )

    def _order(self, verses: list[list[Draft]], top: int) -> list[Ordered]:
        if not top:
            return [Ordered([], [{} for _ in words]) for words in verses]
        parts = [[words[part] for part in passages([word.ends_line for word in words])] for words in verses]
        marked = [
            mark_words([word.form for word in words], [word.ends_line for word in words])
            for words in chain.from_iterable(parts)
        ]
        ordered = iter(in_batches(partial(self._orderer, top=top), marked, _word_pairs, _WORD_PAIRS_A_BATCH // top))
        return [joined(list(islice(ordered, len(part)))) for part in parts]

    def _split(self, verses: list[Verse], to: Scheme | None) -> list[list[Draft]]:
        transcripts = [transcribe(verse.text, verse.script) for verse in verses]
        split = in_batches(self._splitter, [transcript.marked for transcript in transcripts], len)
        return [split_drafts(words, text, to or text.script) for words, text in zip(split, transcripts, strict=True)]


def _script(name: str | None) -> Scheme | None:
    return script_named(name) if name else None


def _word_pairs(marked: str) -> int:
    return (marked.count(" ") + marked.count(".") + 2) ** 2


def _analysis(verse: Verse, drafts: list[Draft], ordered: Ordered, to: Scheme | None, top: int) -> Analysis:
    words = [
        Word(draft.text, *draft.span, draft.members, grammar)
        for draft, grammar in zip(drafts, ordered.grammar, strict=True)
    ]
    different: dict[tuple[str, ...], Alternative] = {}
    for order in ordered.orders:
        anvaya = [words[index].text for index in order.indexes]
        different.setdefault(tuple(anvaya), Alternative(order.indexes, anvaya, round(order.confidence, 3)))
    orders = list(different.values())[:top]
    text = verse.text
    if verse.script in ROMAN_SCHEMES:
        stop = "." if verse.script == Scheme.Slp1 else "|"
        text = text.replace(DANDA, stop).replace(DOUBLE_DANDA, 2 * stop)
    return Analysis(
        verse=text,
        words=words,
        order=orders[0].order if orders else [],
        anvaya=orders[0].anvaya if orders else [],
        confidence=orders[0].confidence if orders else None,
        alternatives=orders[1:],
        speaker=convert(verse.speaker, verse.script, to),
        title=verse.title,
        script=verse.script.name.lower(),
        anvaya_script=(to or verse.script).name.lower(),
        line=verse.line,
    )

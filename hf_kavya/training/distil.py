"""Verses with no anvaya, ordered by several trained models together, for one model to learn from."""

import datasets
import torch

from hf_kavya.batching import in_batches
from hf_kavya.modeling import KavyaGuruModel, KavyaGuruTokenizer
from hf_kavya.modeling.consensus import rank_by_consensus
from hf_kavya.modeling.kavya_guru.pointer import PointerStepper
from hf_kavya.modeling.search import Ensemble, beam_search
from hf_kavya.text.alphabet import mark_words
from hf_kavya.training.resplit import fingerprint, resplit

_MOST_VERSES = 64_000
_WORDS_A_VERSE = range(4, 33)
_BEAMS = 3


def distilled(
    verses: datasets.Dataset, student: KavyaGuruModel, teachers: list[KavyaGuruModel], tokenizer: KavyaGuruTokenizer
) -> datasets.Dataset:
    """A sample of the verses as pairs, in the student's words and the teachers' order."""

    @torch.inference_mode()
    def order(marked: list[str]) -> list[list[int]]:
        input_ids, steppers, before = tokenizer.input_ids(marked).to(student.device), [], []
        for teacher in teachers:
            parse = teacher.orderer.parse(input_ids)
            pairs = teacher.orderer.pairs(parse, style=0)
            steppers.append(PointerStepper(teacher.orderer.decoder, pairs))
            before.append(pairs.before)
        beams = beam_search(Ensemble(steppers), parse.words.mask, _BEAMS)
        best = rank_by_consensus(beams, torch.stack(before).mean(0).sigmoid()).orders[:, 0]
        return [[place - 1 for place in places if place] for places in best.tolist()]

    def label(words: list[list[str]], breaks: list[list[bool]]) -> dict[str, list]:
        return {"order": in_batches(order, list(map(mark_words, words, breaks, strict=True)), len)}

    sample = resplit(verses.shuffle(seed=0).take(min(_MOST_VERSES, len(verses))), student, tokenizer)
    sample = sample.filter(lambda words: len(words) in _WORDS_A_VERSE, input_columns="words")
    cache_key = fingerprint(sample, *(teacher.orderer for teacher in teachers))
    return sample.map(
        label, input_columns=["words", "breaks"], batched=True, batch_size=4000, new_fingerprint=cache_key
    )

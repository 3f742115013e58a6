from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import ANVAYAS, KARMA

from hf_kavya import KavyaError
from hf_kavya.text.align import locate
from hf_kavya.text.alphabet import LETTERS, letters_of
from hf_kavya.text.pairs import aligned_pair
from hf_kavya.text.prose import prose_words
from hf_kavya.text.sandhi import join
from hf_kavya.text.scripts import Scheme
from hf_kavya.text.transcript import to_marked

WORDS = st.text(LETTERS, min_size=1, max_size=8)


@pytest.mark.parametrize(
    ("members", "compound"),
    [
        ("duzwa AtmA", "duzwAtmA"),
        ("mahA fzi", "maharzi"),
        ("jana oGa", "janOGa"),
        ("su Agata", "svAgata"),
        ("manaH raTa", "manoraTa"),
        ("duH gama", "durgama"),
        ("jagat nATa", "jagannATa"),
        ("tat Sakti", "tacCakti"),
        ("rAma putra", "rAmaputra"),
    ],
)
def test_members_join_by_sandhi(members, compound):
    assert join(members.split()) == compound


def test_a_written_anvaya_loses_its_supplied_words_and_hyphens():
    assert prose_words("(अहं) दुष्ट-आत्मा, वनं [तदा] गच्छति।", Scheme.Devanagari) == ["duzwAtmA", "vanam", "gacCati"]


def test_words_are_found_through_sandhi():
    verse = to_marked(KARMA, Scheme.Devanagari)
    prose = prose_words(ANVAYAS[KARMA], Scheme.Devanagari)
    pair = aligned_pair("", verse, prose)
    in_verse = "karmaRi eva aDikAraH te mA Palezu kadAcana mA karmaPalahetuH BUH mA te saNgaH astu akarmaRi"
    assert pair["words"] == in_verse.split()
    assert [pair["words"][index] for index in pair["order"]] == prose
    assert [word for word, ends in zip(pair["words"], pair["breaks"], strict=True) if ends] == ["kadAcana", "akarmaRi"]


def test_a_misspelt_word_is_found():
    assert locate(["virATaH", "vanam"], "vanaM virADaH") == [(5, 12), (0, 5)]


@pytest.mark.parametrize(("prose", "cause"), [("rAmaH sItA gacCati", "lacks"), ("rAmaH vanam", "leaves out")])
def test_an_anvaya_of_another_verse_is_refused(prose, cause):
    with pytest.raises(KavyaError, match=cause):
        aligned_pair("", "rAmo vanaM gacCati", prose.split())


@given(st.lists(WORDS, max_size=8), st.lists(WORDS, min_size=1, max_size=8))
def test_spans_stay_inside_the_verse_and_never_overlap(others, words):
    verse = " ".join(words)
    spans = sorted(filter(None, locate(others + words, verse)))
    assert all(0 <= start < stop <= len(letters_of(verse)) for start, stop in spans)
    assert all(first[1] <= second[0] for first, second in pairwise(spans))


@given(st.lists(WORDS, min_size=1, max_size=8).flatmap(lambda words: st.tuples(st.just(words), st.permutations(words))))
def test_a_verses_own_words_in_any_order_claim_every_letter_once(orders):
    words, prose = orders
    verse = " ".join(words)
    assert [at for span in sorted(locate(prose, verse)) for at in range(*span)] == list(range(len(letters_of(verse))))

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import LCSseq
from samples import ANVAYAS, GITA, KARMA, TAPAS, UDYAMA

from hf_kavya import KavyaError
from hf_kavya.analyser import Analyser
from hf_kavya.metrics.scores import kendall_tau, word_f1
from hf_kavya.precision import has_fast_bf16
from hf_kavya.text.alphabet import CONSONANTS, VOWELS
from hf_kavya.text.scripts import Scheme, from_slp1, to_slp1

SYLLABLES = st.builds("".join, st.tuples(st.text(CONSONANTS, max_size=2), st.sampled_from(VOWELS[:7] + "eEoO")))
WORDS = st.builds(str.__add__, st.lists(SYLLABLES, min_size=1, max_size=6).map("".join), st.sampled_from(["", *"MHtn"]))
NONSENSE = st.lists(WORDS, min_size=1, max_size=10)
SCRIPTS = st.sampled_from([Scheme.Devanagari, Scheme.Telugu, Scheme.Malayalam])


@pytest.fixture(scope="module", params=["bundled", "untrained"])
def any_analyser(request, analyser, untrained):
    return analyser if request.param == "bundled" else Analyser(untrained)


@given(NONSENSE, SCRIPTS)
def test_spans_cover_the_verse_and_the_anvaya_is_a_permutation(any_analyser, words, script):
    found = any_analyser(from_slp1(" ".join(words), script))
    covered = {at for word in found.words for at in range(word.start, word.end)}
    assert covered >= {at for at, character in enumerate(found.verse) if character not in " ।॥"}
    assert [word.start for word in found.words] == sorted(word.start for word in found.words)
    assert sorted(found.order) == list(range(len(found.words)))
    assert found.anvaya == [found.words[index].text for index in found.order]


@given(NONSENSE)
def test_a_word_differs_from_its_span_only_at_its_edges(any_analyser, words):
    found = any_analyser(from_slp1(" ".join(words), Scheme.Devanagari))
    for word in found.words:
        restored = to_slp1(word.text, Scheme.Devanagari)
        assert restored[1:-2] in to_slp1(found.verse, Scheme.Devanagari).replace(" ", "")
        written = to_slp1(found.verse[word.start : word.end], Scheme.Devanagari)
        assert LCSseq.similarity(restored, written) >= len(restored) - 4


@given(NONSENSE, SCRIPTS)
def test_presplit_words_come_through_intact(any_analyser, words, script):
    words = [from_slp1(word, script) for word in words]
    assert sorted(any_analyser(" ".join(words), presplit=True).anvaya) == sorted(words)


def test_an_unseen_name_comes_through_sandhi(analyser):
    assert sorted(analyser("टिंगरो वनं गच्छति").anvaya) == ["गच्छति", "टिंगरः", "वनम्"]


def test_a_verse_gets_the_same_answer_alone_and_in_a_batch(any_analyser):
    verses = [*ANVAYAS, "रामः", GITA + KARMA]
    for alone, together in zip(map(any_analyser, verses), any_analyser(verses), strict=True):
        assert (alone.words, alone.order) == (together.words, together.order)
        assert alone.confidence == pytest.approx(together.confidence, abs=0.002)


def test_the_bundled_model_splits_and_orders_better_than_leaving_the_verse(analyser):
    references, analyses = [anvaya.split() for anvaya in ANVAYAS.values()], analyser(list(ANVAYAS))
    in_verse_order = [[word.text for word in found.words] for found in analyses]
    assert word_f1(in_verse_order, references) > 90
    assert kendall_tau([found.anvaya for found in analyses], references) > kendall_tau(in_verse_order, references)


def test_words_have_their_grammar_and_members(analyser):
    words = {word.text: word for word in analyser(TAPAS).words}
    assert words["मुनिपुङ्गवम्"].members == ["मुनि", "पुङ्गवम्"]
    assert words["नारदम्"].grammar == {"pos": "noun", "case": "accusative", "number": "singular", "gender": "masculine"}
    assert words["परिपप्रच्छ"].grammar.items() >= {"pos": "verb", "number": "singular", "person": "third"}.items()


@pytest.mark.parametrize(
    ("verse", "word"),
    [
        (KARMA.replace("सङ्गो", "संगो"), "संगः"),
        (KARMA.replace("फलेषु", "फळेषु"), "फळेषु"),
        ("na hi suptasya siṁhasya praviśanti mukhe mṛgāḥ", "siṁhasya"),
        ("raamo vanaM gachchhati siitayaa saha", "siitayaa"),
        ("കർമണ്യേവാധികാരസ്തേ മാ ഫലേഷു കദാചന", "കർമണി"),
        ("ऽपि रामो वनं गतः", "अपि"),
        ("ततस्स रामो वनं गतः", "ततः"),
    ],
)
def test_the_writers_spelling_is_kept_inside_words(analyser, verse, word):
    assert word in analyser(verse).anvaya


def test_output_goes_to_another_script(analyser):
    found = analyser("अर्जुन उवाच\n" + GITA, to="iast")
    assert str(found).startswith("arjuna uvāca ")
    assert "pāṇḍavāḥ" in found.anvaya


def test_top_gives_different_orders_and_keeps_the_best(analyser):
    found = analyser(UDYAMA, top=10)
    assert found.order == analyser(UDYAMA).order
    assert len({tuple(order.anvaya) for order in [found, *found.alternatives]}) == 10
    assert len(analyser("रामः गच्छति", top=10).alternatives) == 1


def test_many_verses_on_one_line_keep_their_places(analyser):
    verses = list(ANVAYAS) * 2
    found = analyser(" ".join(verses), top=3)
    for order in (found, *found.alternatives):
        assert sorted(order.order) == list(range(len(found.words)))
        assert max(abs(place - index) for place, index in enumerate(order.order)) < 36
    assert len(found.alternatives) == 2
    assert len(analyser("रामः " * 200, presplit=True).anvaya) == 200


def test_a_bad_verse_raises_alone_and_keeps_its_place_in_a_list(analyser):
    with pytest.raises(KavyaError, match="250 words"):
        analyser("च " * 251)
    assert [bool(found.error) for found in analyser([GITA, "This is not a verse", "", KARMA])] == [0, 1, 1, 0]


@pytest.mark.skipif(not has_fast_bf16(torch.device("cpu")), reason="this processor has no bfloat16")
def test_the_splitter_agrees_with_and_without_bfloat16(analyser, monkeypatch):
    found = []
    for is_fast in (False, True):
        monkeypatch.setattr("hf_kavya.precision.has_fast_bf16", lambda device, is_fast=is_fast: is_fast)
        found.append(analyser(list(ANVAYAS)))
    assert found[0] == found[1]

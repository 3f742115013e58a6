import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from hf_kavya.translation import parsing
from hf_kavya.translation.preorder import Node, reordered, sov_order

needs_parser = pytest.mark.skipif(
    not spacy.util.is_package(parsing.SPACY_MODEL), reason="spaCy's model is not installed"
)

MINDSET = (
    "We/2/nsubj/PRON need/0/root/VERB to/4/mark/PART change/2/xcomp/VERB "
    "this/6/det/DET mindset/4/obj/NOUN ./2/punct/PUNCT"
)


def tree_of(described):
    words = (word.split("/") for word in described.split())
    return [Node(text, int(head) - 1 if int(head) else None, label, pos) for text, head, label, pos in words]


def conllu_of(described):
    words = enumerate((word.split("/") for word in described.split()), 1)
    lines = [f"{at}\t{text}\t_\t{pos}\t_\t_\t{head}\t{label}\t_\t_" for at, (text, head, label, pos) in words]
    return "\n".join(["# sent_id = 1", *lines, "", ""])


@pytest.mark.parametrize(
    ("described", "expected"),
    [
        (MINDSET, "We this mindset change to need ."),
        (
            "It/5/nsubj:pass/PRON may/5/aux/AUX have/5/aux/AUX been/5/aux:pass/AUX seen/0/root/VERB",
            "It seen been have may",
        ),
        ("She/2/nsubj/PRON gave/0/root/VERB up/2/compound:prt/ADP tea/2/obj/NOUN", "She tea up gave"),
        # One sentence with UD's labels, and then with spaCy's.
        (
            "He/4/nsubj/PRON is/4/cop/AUX the/4/det/DET king/0/root/NOUN of/6/case/ADP Kosala/4/nmod/PROPN",
            "He Kosala of the king is",
        ),
        (
            "He/2/nsubj/PRON is/0/ROOT/AUX the/4/det/DET king/2/attr/NOUN of/4/prep/ADP Kosala/5/pobj/PROPN",
            "He Kosala of the king is",
        ),
        (
            "Eat/0/root/VERB rice/1/obj/NOUN ,/5/punct/PUNCT and/5/cc/CCONJ drink/1/conj/VERB tea/5/obj/NOUN",
            "rice Eat , and tea drink",
        ),
        ("with/2/case/ADP cats/0/root/NOUN and/4/cc/CCONJ dogs/2/conj/NOUN", "cats and dogs with"),
    ],
)
def test_the_generic_rules(described, expected):
    tree = tree_of(described)
    assert " ".join(tree[at].text for at in sov_order(tree)) == expected


@given(st.data())
def test_any_tree_gives_a_permutation(data):
    places = data.draw(st.permutations(range(data.draw(st.integers(1, 9)))))
    labels = st.sampled_from(["aux", "case", "cc", "conj", "mark", "nmod", "nsubj", "prep", "prt", "punct"])
    tags = st.sampled_from(["VERB", "NOUN", "ADP"])
    nodes = {
        place: Node("to", data.draw(st.sampled_from(places[:at])) if at else None, data.draw(labels), data.draw(tags))
        for at, place in enumerate(places)
    }
    assert sorted(sov_order([nodes[at] for at in sorted(nodes)])) == sorted(places)


def test_moses_tokens_follow_a_parser_that_cut_the_words_elsewhere():
    tree = tree_of("I/4/nsubj/PRON ca/4/aux/AUX n't/4/neg/PART eat/0/ROOT/VERB it/4/dobj/PRON")
    assert reordered(["I", "can", "'t", "eat", "it"], tree) == ["I", "'t", "it", "eat", "can"]
    assert reordered(["I", "eat"], tree) is None


def test_the_command_reads_conllu_and_names_a_broken_tree(kavya):
    assert kavya("preorder", stdin=2 * conllu_of(MINDSET).encode())[1] == "We this mindset change to need .\n" * 2
    status, _, err = kavya("preorder", stdin=(conllu_of(MINDSET) + conllu_of("a/2/x/X b/1/x/X")).encode())
    assert status == 1 and "line 10: this is not a dependency tree" in err


@needs_parser
def test_the_command_parses_raw_text_and_keeps_blank_lines(kavya):
    assert kavya("preorder", stdin=b"\nWe need to change this mindset .\n")[1] == "\nWe this mindset change to need .\n"


def test_a_missing_parser_model_comes_with_the_command_that_gets_it(kavya, monkeypatch):
    parsing._spacy.cache_clear()
    monkeypatch.setattr(spacy.util, "is_package", lambda name: False)
    assert "python -m spacy download en_core_web_sm" in kavya("preorder", "We eat rice.")[2]

import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import GITA, KARMA, TAPAS

from hf_kavya import KavyaError
from hf_kavya.text.alphabet import canonical
from hf_kavya.text.lines import read_lines
from hf_kavya.text.metre import metre_of
from hf_kavya.text.scripts import Scheme, convert, script_named, to_slp1
from hf_kavya.text.transcript import to_marked, transcribe
from hf_kavya.text.verses import one_verse_each, read_verses

FIRST, SECOND = GITA[:-2].split(" । ")
QUARTERS = ["धर्मक्षेत्रे कुरुक्षेत्रे", "समवेता युयुत्सवः", "मामकाः पाण्डवाश्चैव", "किमकुर्वत सञ्जय"]
FOUR_LINES = "{}\n{} ।\n{}\n{} ॥".format(*QUARTERS)


def read(text, **options):
    return list(read_verses(text.splitlines(), **options))


def letters(text):
    return [verse.error or canonical(transcribe(verse.text, verse.script).marked) for verse in read(text)]


@pytest.mark.parametrize(
    "text",
    [
        f"{FIRST} ।\n{SECOND} ॥ १ ॥",
        f"{FIRST}।{SECOND}।।1.1।।",
        f"{FIRST} |\n\n{SECOND} || 1-1 ||",
        f"{FIRST} /\n{SECOND} // BhG_1.1 //",
        f"{FIRST}\n{SECOND}",
        f"1. {FIRST},\n{SECOND}. (Gītā 1.1)",
        f"“{GITA}”",
        f"{GITA} — Bhagavad Gita 1.1",
        f"{FIRST}\n{SECOND}\n॥ १ ॥",
        GITA.replace("ः", ":").replace(" ", "\u00a0").replace("र्म", "र्\u200dम"),
        GITA.replace("ञ्ज", "ंज").replace("ण्ड", "ंड").replace("क्षेत्रे", "क्षे॑त्रे"),
        FOUR_LINES,
        FOUR_LINES.replace("\n", "\n\n"),
        "\n".join(QUARTERS),
        FOUR_LINES.replace("पाण्डवाश्चैव\n", "पाण्डवा-\nश्चैव "),
    ],
)
def test_a_verse_reads_the_same_however_it_is_laid_out(text):
    assert letters(text) == letters(GITA)


@pytest.mark.parametrize("title", ["श्रीमद्भगवद्गीता", "अथ प्रथमोऽध्यायः", "॥ अर्जुनविषादयोगः ॥", "Bhagavad Gita", "अध्याय १"])
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize("verse", [GITA, f"{FIRST} ।\n{SECOND} ॥", f"{FIRST}\n{SECOND}", FOUR_LINES])
def test_a_title_is_set_aside(title, gap, verse):
    assert [(found.title, found.text) for found in read(title + gap + verse)] == [(title, GITA)]


@pytest.mark.parametrize("speaker", ["धृतराष्ट्र उवाच", "श्रीभगवानुवाच", "ऋषय ऊचुः", "ब्रह्मोवाच"])
@pytest.mark.parametrize("gap", ["\n", " ।\n", " -\n\n", " । ", " "])
def test_a_speaker_is_kept_out_of_the_verse(speaker, gap):
    assert [(found.speaker, found.text) for found in read(speaker + gap + GITA)] == [(speaker, GITA)]


def test_a_quarter_that_ends_in_uvaca_is_no_speaker():
    (verse,) = read("\n".join(["एवमुक्त्वा तमुवाच", *QUARTERS[1:]]))
    assert not verse.speaker
    assert verse.text.startswith("एवमुक्त्वा")


@pytest.mark.parametrize(
    "layout",
    [
        lambda verse: verse + " ",
        lambda verse: verse + "\n",
        lambda verse: verse[:-2] + "\n",
        lambda verse: verse.replace(" । ", "\n").replace(" ॥", "\n"),
        lambda verse: verse.replace(" । ", "\n").replace(" ॥", "\n\n"),
        lambda verse: verse.replace(" । ", " ।\n").replace(" ॥", " ।\n"),
    ],
)
@pytest.mark.parametrize("repeats", [1, 100])
def test_a_chapter_is_parted_into_its_verses(layout, repeats):
    verses = [GITA, KARMA, TAPAS] * repeats
    assert [verse.text for verse in read("".join(map(layout, verses)))] == verses


def test_short_sentences_are_not_lost_as_titles():
    sentences = ["रामः वनं गच्छति", "सीता फलं खादति", "बालः पठति"]
    assert [verse.text[:-2] for verse in read("\n\n".join(sentences))] == sentences


@pytest.mark.parametrize(
    "name", ["iast", "iso15919", "hk", "itrans", "slp1", "telugu", "kannada", "malayalam", "tamil", "bengali", "odia"]
)
def test_each_script_is_detected_and_read(name):
    text = convert(KARMA, Scheme.Devanagari, script_named(name))
    assert read(text)[0].script == script_named(name)
    assert letters(text) == letters(KARMA)


def test_every_shared_case_gives_the_anvaya_of_its_twin(shared, analyser):
    for case in shared("inputs/cases.jsonl"):
        typed, clean = (analyser(case[side], to="slp1").anvaya for side in ("input", "same_as"))
        assert list(map(canonical, typed)) == list(map(canonical, clean)), case["kind"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("The quick brown fox jumps over the lazy dog.", "does not read as Sanskrit"),
        ("Quick brown foxes jump swiftly.", "does not read as Sanskrit"),
        ("Привет, как дела у тебя", "not in a script"),
        ("12 34", "no verse"),
        ("", "no verse"),
        (GITA.replace("सञ्जय", "సంజయ"), "not a Sanskrit letter in devanagari"),
        ("क" * 10_000, "3,000 characters"),
    ],
)
def test_what_is_no_verse_is_refused_by_name(text, cause):
    assert cause in next(one_verse_each([text])).error


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_windows_files_read_like_clean_ones(encoding, ending):
    content = ending.join([GITA, "", KARMA, ""]).encode(encoding)
    assert list(read_lines(io.BytesIO(content), "file")) == [GITA, "", KARMA]


SAVED_VERSES = {
    "Excel, one column": f'Verse\r\n"{GITA}"\r\n\r\n"{KARMA}"\r\n',
    "Excel, semicolons under a title": f"Class 9;;\r\n;;\r\nNO;VERSE;\r\n1;{GITA};\r\n;;\r\n2;{KARMA};\r\n",
    "Excel, a line break in each cell": "".join(f'"{verse}"\t\r\n' for verse in (GITA, KARMA)).replace(" । ", " ।\n"),
    "Word, a numbered list": f"Chapter One\r\n1.\t{GITA}\r\n\f2.\t{KARMA}".replace(" । ", "\xa0।\v"),
}


@pytest.mark.parametrize("name", SAVED_VERSES)
def test_verses_read_the_same_as_excel_and_word_save_them(name):
    saved = read_verses(read_lines(io.BytesIO(SAVED_VERSES[name].encode("utf-16")), "file"))
    assert [verse.text for verse in saved] == [verse.text for verse in read_verses([GITA, KARMA])]


@pytest.mark.parametrize("content", [b"\x89PNG\r\n", b"a\x00b\x00", b"a" * 1_000_001], ids=["binary", "nul", "long"])
def test_binary_files_and_endless_lines_are_refused(content):
    with pytest.raises(KavyaError, match="notes"):
        list(read_lines(io.BytesIO(content), "notes"))


@given(st.lists(st.sampled_from([*GITA.split(), *"।॥|\n\n", "\n\n", "१२", "“", ",", "(3)"]), max_size=40))
def test_no_letter_is_lost_however_the_text_is_broken_up(parts):
    def sounds(text):
        return sorted(filter(str.isalpha, to_slp1(text, Scheme.Devanagari)))

    text = " ".join(parts)
    verses = read(text, script=Scheme.Devanagari)
    assert sounds(" ".join(verse.title + " " + verse.speaker + " " + verse.text for verse in verses)) == sounds(text)


@given(st.text(st.sampled_from(GITA + "ऽँ:|/.-'’sa1AH~^\n\t(ṃ") | st.characters(), max_size=60))
def test_any_text_gives_a_verse_or_a_reason(text):
    (verse,) = one_verse_each([text])
    assert verse.error or transcribe(verse.text, verse.script).letters


@pytest.mark.parametrize(
    ("verse", "metre"),
    [
        (GITA, "anuzwuB"),
        ("अस्त्युत्तरस्यां दिशि देवतात्मा हिमालयो नाम नगाधिराजः", "upajAti"),
        ("कश्चित्कान्ताविरहगुरुणा स्वाधिकारात्प्रमत्तः शापेनास्तङ्गमितमहिमा वर्षभोग्येण भर्तुः", "mandAkrAntA"),
        ("रामः वनं गच्छति", None),
    ],
)
def test_metre(verse, metre):
    assert metre_of(to_marked(verse, Scheme.Devanagari)) == metre

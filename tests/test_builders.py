import shutil

import datasets
import pytest
from samples import ANVAYAS, GITA, TAPAS, write_corpora, write_pairs

from hf_kavya import KavyaError
from hf_kavya.datasets_builders import Dcs, Pairs, Prose, Ramayana, Sahitya, dcs, ramayana_files, sahitya_files
from hf_kavya.text.prose import prose_words
from hf_kavya.text.scripts import Scheme
from hf_kavya.training.corpora import Corpora


@pytest.fixture(scope="module")
def corpora(tmp_path_factory):
    return Corpora(write_corpora(tmp_path_factory.mktemp("corpora")))


def in_prose_order(row):
    return [row["words"][index] for index in row["order"]]


def all_rows(builder):
    return sorted((row["verse"], in_prose_order(row)) for split in builder.load().values() for row in split)


def test_the_ramayana_is_split_by_chapter_and_loses_its_repeats(corpora):
    builder = corpora.builder("ramayana")
    splits = builder.load()
    assert {name: split["id"][:] for name, split in splits.items()} == {
        "train": ["1.1.1", "1.1.2"],
        "validation": ["1.7.1"],
        "test": ["1.5.1"],
    }
    assert in_prose_order(splits["train"][0]) == prose_words(ANVAYAS[TAPAS], Scheme.Devanagari)
    assert builder.dropped() == {"1.1.3": "repeats a held-out verse", "1.20.1": "in a reserved chapter"}


def test_sahitya_loses_held_out_works_and_other_editions_of_held_out_verses(corpora):
    builder = corpora.builder("sahitya")
    splits = builder.load()
    assert in_prose_order(splits["train"][0])[-3:] == ["pArvatIparameSvarO", "vAgarTapratipattaye", "vande"]
    assert splits["unordered"]["id"][:] == ["kavyam.1.3"]
    assert builder.dropped() == {
        "kavyam.1.2": "near a held-out verse",
        "kavyam.1.4": "anvaya has words that the verse lacks",
        "raghuvansham.1.1": "in a held-out work",
    }


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_given_file_is_held_out_too(corpora, tmp_path, encoding):
    (tmp_path / "exam.txt").write_text(TAPAS, encoding=encoding)
    stricter = Corpora(corpora.folder, [tmp_path / "exam.txt"])
    assert "kavyam.1.3" in stricter.builder("sahitya").dropped()
    assert "1.1.1" in stricter.builder("ramayana").dropped()


def test_the_dcs_takes_letters_from_the_text_and_boundaries_from_the_annotation(corpora):
    builder = corpora.builder("dcs")
    (row,) = builder.load()["train"]
    assert row["words"] == ["Aryaputra", "vanam", "gacCa", "tat", "SrutvA", "saH", "abravIt", "me", "suvAkyam"]
    assert row["surfaces"][:2] == ["Arya", "putra"]
    assert (row["case"][0], row["verb_form"][2]) == ("vocative", "imperative")
    assert row["heads"] == [2, 2, 2, 4, 6, 6, 6, 6, 6]
    assert list(builder.dropped().values()) == ["chapters of a held-out work"]


def test_the_public_corpora_download_from_their_pinned_commits(corpora, tmp_path, monkeypatch):
    asked = []

    def fetch(manager, url):
        if isinstance(url, dict):
            return {name: fetch(manager, one) for name, one in url.items()}
        asked.append(str(url))
        if "raw.githubusercontent" in url:
            return str(corpora.folder / "sahitya/kavyam/kavyam.json")
        name = "dcs" if "dcs" in url else "ramayana"
        return shutil.make_archive(str(tmp_path / name), "gztar", corpora.folder, name)

    monkeypatch.setattr(datasets.DownloadManager, "download", fetch)
    monkeypatch.setattr(sahitya_files, "COMMITS", {"kavyam2": "abc"})
    assert [len(builder().load()["train"]) for builder in (Ramayana, Dcs, Sahitya)] == [2, 1, 1]
    (tmp_path / "prose.txt").write_text(f"{TAPAS}\n{GITA}", encoding="utf-8")
    assert set(Corpora(prose=tmp_path / "prose.txt").builder("prose").dropped()) == {"prose.2.1", "prose.2.2"}
    assert set(asked) == {
        f"https://github.com/naren-m/ramayanam/archive/{ramayana_files.COMMIT}.tar.gz",
        f"https://github.com/gasyoun/dcs-conllu/archive/{dcs.COMMIT}.tar.gz",
        "https://raw.githubusercontent.com/sanskritsahitya-com/data/abc/kavyam/kavyam2.json",
    }


def test_prose_is_cut_into_sentences(tmp_path):
    path = tmp_path / "story.txt"
    path.write_text("रामः वनं गच्छति । सीता अपि गच्छति ।\nA note.\nरामः वनं गच्छति ।\n", encoding="utf-16")
    builder = Prose(data_dir=str(path))
    assert builder.load()["train"]["text"][:] == ["rAmaH vanaM gacCati", "sItA api gacCati"]
    assert len(builder.dropped()) == 2


@pytest.mark.parametrize(
    ("top", "delimiter", "encoding"),
    [
        ("verse,anvaya", ",", "utf-8-sig"),
        ("Verse\tProse", "\t", "utf-16"),
        ("Class 9;\r\n\r\n VERSE ; Anvaya", ";", "utf-8"),
    ],
)
def test_pairs_read_the_same_as_spreadsheets_save_them(tmp_path, top, delimiter, encoding):
    rows = [f'"{verse.replace(" । ", chr(10))}"{delimiter}{anvaya}' for verse, anvaya in ANVAYAS.items()]
    table = tmp_path / "pairs.csv"
    table.write_bytes("\r\n".join([top, *rows, delimiter, ""]).encode(encoding))
    clean = all_rows(Pairs(data_dir=str(write_pairs(tmp_path / "pairs.jsonl"))))
    assert len(clean) == len(ANVAYAS)
    assert all_rows(Pairs(data_dir=str(table))) == clean


def test_a_bad_pair_is_reported_by_line_and_an_edited_file_is_read_again(tmp_path):
    path = tmp_path / "pairs.csv"
    path.write_text(f"verse,anvaya\n{GITA},{ANVAYAS[GITA]}\n\n{TAPAS},{ANVAYAS[GITA]}\n{TAPAS},\n", encoding="utf-8")
    assert Pairs(data_dir=str(path)).dropped() == {
        "line 4": "anvaya has words that the verse lacks",
        "line 5": "no anvaya",
    }
    path.write_text(f"{GITA},{ANVAYAS[GITA]}\n", encoding="utf-8")
    with pytest.raises(KavyaError, match="header row"):
        Pairs(data_dir=str(path)).load()


@pytest.mark.parametrize("verse", [*ANVAYAS, "रामो वनं गच्छति सीतया सह"])
def test_a_lone_pair_is_trained_on(tmp_path, verse):
    (tmp_path / "pairs.tsv").write_text(f"verse\tanvaya\n{verse}\t{ANVAYAS.get(verse, verse)}\n", encoding="utf-8")
    assert list(Pairs(data_dir=str(tmp_path / "pairs.tsv")).load()) == ["train"]

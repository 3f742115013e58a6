import copy
import csv
import json
import lzma
import os
import random

import pytest
import torch
from torch.nn import functional
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer, pipeline

import hf_kavya
from hf_kavya import KavyaError
from hf_kavya.datasets_builders import Monolingual, Parallel
from hf_kavya.modeling import DataCollatorForDenoising, DataCollatorForMass, UnmtConfig, UnmtTokenizer
from hf_kavya.modeling.translation.collators import seq2seq_batch
from hf_kavya.modeling.translation.configuration import END, FIRST_START, MASK
from hf_kavya.modeling.translation.output_layer import output_layer
from hf_kavya.text.languages import detokenise, tokenise
from hf_kavya.text.parallel_files import read_parallel
from hf_kavya.training.translation.mapping import Embeddings
from hf_kavya.training.translation.systems import new_model
from hf_kavya.translation import translator
from hf_kavya.translation.scores import Scorer

PAIRS = [("We don't eat rice, sir.", "हम चावल नहीं खाते।"), ('He said "go" to me.', "उसने मुझसे कहा, जाओ।")]
LANGUAGES = ["en", "hi"]
SIZES = {"d_model": 16} | {
    f"{part}_{name}": size
    for part in ("encoder", "decoder")
    for name, size in (("layers", 1), ("ffn_dim", 32), ("attention_heads", 2))
}
SENTENCE = list(range(10, 30))


@pytest.fixture(scope="module")
def model():
    sides = [[" ".join(tokenise(pair[side], language)) for pair in PAIRS] for side, language in enumerate(LANGUAGES)]
    tokenizer = UnmtTokenizer.train(sides[0] + sides[1], LANGUAGES, 120)
    ids = [torch.tensor([token for row in tokenizer.ids_of(lines) for token in row]) for lines in sides]
    counts = torch.stack([torch.bincount(side, minlength=len(tokenizer)) for side in ids])
    torch.manual_seed(0)
    embeddings = Embeddings(torch.zeros(len(tokenizer), 8), counts, counts > 0)
    model = new_model(UnmtConfig(vocab_size=len(tokenizer), **SIZES), embeddings).eval()
    model.tokenizer = tokenizer
    return model


@pytest.fixture(scope="module")
def saved(model, tmp_path_factory):
    folder = tmp_path_factory.mktemp("translator")
    model.save_pretrained(folder)
    return folder


@pytest.fixture(autouse=True)
def full_precision(monkeypatch):
    """Random weights leave near ties, which bfloat16 would break differently from batch to batch."""
    monkeypatch.setattr(translator, "fast_precision", lambda device: torch.autocast(device.type, enabled=False))


def test_tokenising_parts_punctuation_and_detokenising_puts_it_back():
    assert tokenise("हम खाते हैं।", "hi") == ["हम", "खाते", "हैं", "।"]
    assert tokenise("“Go,” he said.", "en") == ['"', "Go", ",", '"', "he", "said", "."]
    for pair in PAIRS[1:]:
        assert tuple(detokenise(tokenise(*side), side[1]) for side in zip(pair, LANGUAGES, strict=True)) == pair
    with pytest.raises(KavyaError, match="unknown language 'hindi'"):
        tokenise("हम", "hindi")


def test_monolingual_text_streams_from_a_compressed_file_and_an_empty_one_is_refused(tmp_path):
    (tmp_path / "en.txt.xz").write_bytes(lzma.compress(b"\xef\xbb\xbfOne.\r\n\r\nTwo.\r\n"))
    (tmp_path / "empty.txt").write_text("\n \n")
    stream = Monolingual(data_dir=str(tmp_path / "en.txt.xz")).as_streaming_dataset("train")
    assert [row["text"] for row in stream] == ["One.", "Two."]
    with pytest.raises(KavyaError, match="holds no text"):
        list(Monolingual(data_dir=str(tmp_path / "empty.txt")).as_streaming_dataset("train"))


def test_parallel_text_reads_alike_from_tsv_a_spreadsheet_and_wats_two_files(tmp_path):
    (tmp_path / "plain.tsv").write_text("\n".join(map("\t".join, PAIRS)), encoding="utf-8")
    excel = f'HI\tEN\r\n{PAIRS[0][1]}\t{PAIRS[0][0]}\r\n\t\r\n{PAIRS[1][1]}\t"He said ""go"" to me."\r\n'
    (tmp_path / "excel.txt").write_bytes(excel.encode("utf-16"))
    for language, lines in zip(LANGUAGES, zip(*PAIRS, strict=True), strict=True):
        (tmp_path / f"dev.{language}").write_text("\n".join(lines) + "\n", encoding="utf-8")
    quoted = [
        "\t".join('"' + cell.replace('"', '""') + '"' for cell in pair[::-1]) for pair in [("English", "Hindi"), *PAIRS]
    ]
    (tmp_path / "quoted.tsv").write_text("\n".join(quoted), encoding="utf-8")
    for name in ("plain.tsv", "quoted.tsv", "excel.txt", "dev", "dev.hi"):
        assert read_parallel(tmp_path / name, LANGUAGES) == PAIRS
    builder = Parallel(data_dir=str(tmp_path / "dev"), languages=("en", "hi"))
    builder.download_and_prepare()
    assert builder.as_dataset("test")[1] == {"translation": dict(zip(LANGUAGES, PAIRS[1], strict=True))}


@pytest.mark.parametrize("delimiter", "\t;,")
def test_parallel_text_may_have_a_title_and_any_delimiter_that_its_header_shows(tmp_path, delimiter):
    with (tmp_path / "pairs.csv").open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows([["Pairs, week 1", ""], [], ["English", "Hindi"], *PAIRS])
    with (tmp_path / "wide.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows([["", "en", "hi", "note"], *([1, *row, "x"] for row in PAIRS)])
    assert read_parallel(tmp_path / "pairs.csv", LANGUAGES) == read_parallel(tmp_path / "wide.csv", LANGUAGES) == PAIRS


def test_a_line_break_in_a_csv_cell_is_a_space(tmp_path):
    (tmp_path / "pairs.csv").write_text('en,hi\r\nYes,"जी\nहाँ, ठीक"\r\n"Not\nso",नहीं\r\n', encoding="utf-8")
    assert read_parallel(tmp_path / "pairs.csv", LANGUAGES) == [("Yes", "जी हाँ, ठीक"), ("Not so", "नहीं")]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"dev.en": "a\nb\n", "dev.hi": "क\n"}, "has 2 lines and .* has 1"),
        ({"dev.en": "a\n\nb\n", "dev.hi": "क\nख\nग\n"}, "line 2"),
        ({"dev": "a\tक\nb ख\n"}, "line 2"),
        ({"dev": "b ख\na\tक\n"}, "line 1"),
        ({"dev": "Title\nen,hi\nYes, sir,हाँ\n"}, "line 3"),
        ({"dev": 'en,hi\n"a\nb",क\nYes, sir,हाँ\n'}, "line 4"),
        ({"dev": 'en,hi\na,"क\nb,ख\n'}, "line 2: a quotation mark"),
        ({"dev": 'en,hi\n"a,क\n"b",ख\n'}, "line 2: a quotation mark"),
        ({"dev": "en,hi\na," + "क" * 200_000}, "larger than field limit"),
        ({"dev": "\n"}, "no sentence pairs"),
    ],
)
def test_misaligned_or_empty_parallel_text_is_refused(tmp_path, files, message):
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    with pytest.raises(KavyaError, match=message):
        read_parallel(tmp_path / "dev", LANGUAGES)


def test_dae_noise_is_local_and_drops_and_blanks_a_tenth():
    collator = DataCollatorForDenoising(FIRST_START)
    noisy = [collator.noisy(SENTENCE, random.Random(seed)) for seed in range(500)]
    kept = [token for row in noisy for token in row]
    assert len(kept) / 10_000 == pytest.approx(0.9, abs=0.01)
    assert kept.count(MASK) / len(kept) == pytest.approx(0.1, abs=0.01)
    shuffled = [
        DataCollatorForDenoising(FIRST_START, 3, 0, 0).noisy(SENTENCE, random.Random(seed)) for seed in range(200)
    ]
    assert max(abs(token - 10 - at) for row in shuffled for at, token in enumerate(row)) == 2
    assert DataCollatorForDenoising(FIRST_START, drop=1, blank=0).noisy([10], random.Random(0)) == [10]
    assert collator([{"input_ids": [*SENTENCE, END]}])["labels"].tolist() == [[*SENTENCE, END]]


def test_mass_hides_half_the_sentence_and_writes_it_at_its_own_positions():
    batch = DataCollatorForMass(FIRST_START, 1_000)([{"input_ids": SENTENCE, "seed": seed} for seed in range(1_000)])
    positions, labels = batch["decoder_positions"], batch["labels"]
    assert labels.size(1) == 10 and torch.equal(labels, positions + 10)
    assert torch.equal(batch["decoder_input_ids"], functional.pad(labels[:, :-1], (1, 0), value=FIRST_START))
    hidden = batch["input_ids"].gather(1, positions)
    assert [(hidden == MASK).float().mean(), (hidden == labels).float().mean()] == pytest.approx([0.8, 0.1], abs=0.015)
    assert [(positions[:, 0] == edge).float().mean() for edge in (0, 10)] == pytest.approx(
        [0.2 + 0.6 / 11] * 2, abs=0.04
    )
    assert (batch["input_ids"].scatter(1, positions, labels) == torch.tensor([*SENTENCE, END])).all()


@pytest.mark.parametrize(
    ("width", "wide_rows", "columns"), [(16, 0, 16), (16, 1, 24), (5, 3, 8), (16, 60, 32), (32, 0, 32)]
)
def test_the_output_layer_drops_padding_and_keeps_the_logits(width, wide_rows, columns):
    torch.manual_seed(0)
    table, states, writable = torch.randn(400, 32), torch.randn(3, 32), torch.arange(400) % 2 == 1
    table[2 * wide_rows :, width:] = 0
    layer = output_layer(table, torch.zeros(400), writable)
    assert layer.weight.size(1) == columns
    torch.testing.assert_close(states @ layer.projection @ layer.weight.T, states @ table[writable].T)


@pytest.mark.parametrize("width", [4, 16])
def test_the_loss_and_its_gradients_are_the_stock_cross_entropys_and_the_embeddings_get_none(model, width):
    model = copy.deepcopy(model)
    model.lm_head.weight[END + 1 :, width:] = 0
    rows = model.tokenizer.ids_of(["हम चावल नहीं खाते ।", "जाओ ।"])
    batch = seq2seq_batch(rows[::-1], rows, model.config.start_token("hi"))
    labels, learning = batch.pop("labels"), [model.final_logits_bias, model.model.encoder.embed_positions.weight]
    ours, stock = model(**batch, labels=labels).loss, functional.cross_entropy(model(**batch).logits.mT, labels)
    torch.testing.assert_close(ours, stock)
    torch.testing.assert_close(torch.autograd.grad(ours, learning), torch.autograd.grad(stock, learning))
    assert not model.lm_head.weight.requires_grad


def test_given_decoder_positions_replace_the_stock_ones(model):
    rows = model.tokenizer.ids_of(["हम चावल"])
    batch, shifted = seq2seq_batch(rows, rows, model.config.start_token("hi")), type(model)(model.config).eval()
    shifted.load_state_dict(model.state_dict())
    table = shifted.model.decoder.embed_positions.weight
    table.data = table.data.roll(-5, 0)
    positions = 5 + torch.arange(batch["labels"].size(1))[None]
    torch.testing.assert_close(model(**batch, decoder_positions=positions).loss, shifted(**batch).loss)


@pytest.mark.parametrize("side", [0, 1])
def test_a_reloaded_model_under_generate_writes_what_the_greedy_search_does_in_the_language_asked(model, saved, side):
    loaded, tokenizer = AutoModelForSeq2SeqLM.from_pretrained(saved), AutoTokenizer.from_pretrained(saved)
    inputs = tokenizer([pair[side] for pair in PAIRS], src_lang=LANGUAGES[side], padding=True, return_tensors="pt")
    target = LANGUAGES[1 - side]
    generated = loaded.generate(**inputs, decoder_start_token_id=loaded.config.start_token(target), max_new_tokens=9)
    found = model.greedy(inputs.input_ids, target, torch.tensor([3, 9]))
    assert [generated[0, 1:4].tolist(), generated[1, 1:].tolist()] == found
    assert model.vocabularies[1 - side, found[1]].all()
    assert tokenizer.batch_decode(generated, skip_special_tokens=True)[1] == tokenizer.text_of(found[1], target)
    assert not loaded.lm_head.weight.requires_grad


def test_the_command_the_pipeline_and_python_agree_and_lines_keep_their_places(kavya, saved):
    lines = [PAIRS[0][0], "", "rice " * 200, PAIRS[1][0]]
    status, out, err = kavya("translate", "--model", saved, stdin="\n".join(lines).encode())
    first, last = hf_kavya.load_translator(saved)([lines[0], lines[3]])
    assert first and out.splitlines() == [first, "", "", last]
    assert status == 1 and "line 3: a line may have 160 tokens at most" in err
    translate = pipeline("translate", model=str(saved))
    assert translate(lines[0]) == {"translation_text": first}
    assert translate([PAIRS[0][1]], to="en", beams=2)[0]["translation_text"].isascii()
    with pytest.raises(KavyaError, match="line 3"):
        translate(lines)


def test_a_wrong_direction_language_or_model_is_refused(kavya, saved):
    translate = hf_kavya.load_translator(saved)
    for to, message in (("ta", "knows en and hi"), ("tamil", "unknown language")):
        with pytest.raises(KavyaError, match=message):
            translate("We eat.", to=to)
    with pytest.raises(KavyaError, match="this is not en"):
        translate("हम चावल नहीं खाते")
    translate.model.config.preordered = True
    with pytest.raises(KavyaError, match="only into hi"):
        translate("हम", to="en")
    assert "the input is empty" in kavya("translate", "--model", saved)[2]
    assert "cannot do this job" in kavya("anvaya", "--model", saved, "रामः वनं गच्छति")[2]
    assert "cannot do this job" in kavya("translate", "--model", "kavya-guru", "We eat.")[2]


def test_commands_bound_the_kernel_caches_that_would_grow_over_a_long_run(kavya, saved, monkeypatch):
    monkeypatch.setattr("hf_kavya.app.page.launch", lambda *arguments: None)
    for command in (("translate", "--model", saved, PAIRS[0][0]), ("split", "रामो वनं गच्छति"), ("serve",)):
        monkeypatch.delenv("ONEDNN_PRIMITIVE_CACHE_CAPACITY", raising=False)
        assert kavya(*command)[0] == 0
        assert int(os.environ["ONEDNN_PRIMITIVE_CACHE_CAPACITY"]) < 100


def test_scores_are_sacrebleus_and_a_difference_is_paired():
    references = [f"the {number} cats sat on a mat today" for number in range(40)]
    ours = [line if number % 2 else "no such thing at all" for number, line in enumerate(references)]
    theirs = [line.replace("today", "then") for line in ours]
    scorer = Scorer(references)
    first, second = (scorer.estimates(outputs)["bleu"] for outputs in (ours, theirs))
    assert first.value == pytest.approx(scorer.scores(ours)["bleu"])
    # The two intervals overlap, and yet the one system is the better on every resample.
    assert first.interval[0] < second.interval[1] and (first - second).interval[0] > 0
    assert "tok:intl" in scorer.signatures()["bleu"]


def test_evaluate_scores_a_translator_against_a_file_of_output(kavya, saved, tmp_path):
    (tmp_path / "pairs.tsv").write_text("\n".join(map("\t".join, PAIRS)), encoding="utf-8")
    (tmp_path / "perfect.txt").write_text("\n".join(source for source, _ in PAIRS), encoding="utf-8")
    arguments = ["evaluate", tmp_path / "pairs.tsv", "--task", "translate", "--to", "en"]
    report = json.loads(kavya(*arguments, "--model", saved, "--against", tmp_path / "perfect.txt")[1])
    assert report["against"]["bleu"] == {"score": 100, "low": 100, "high": 100}
    assert report["difference"]["chrf"]["high"] < -50 and "nrefs:1" in report["signatures"]["chrf"]
    assert "--languages en-hi" in kavya(*arguments, "--system", tmp_path / "perfect.txt")[2]


def test_a_beam_search_stops_a_line_where_it_would_stop_alone(model):
    translate, (short, long) = translator.Translator(model), ("We eat.", PAIRS[0][0] * 3)
    assert translate([short, long], beams=2)[0] == translate(short, beams=2)


@pytest.mark.parametrize(
    "load",
    [
        AutoModelForSeq2SeqLM.from_pretrained,
        lambda folder: hf_kavya.load_translator(folder).model,
        lambda folder: pipeline("translate", model=str(folder)).model,
    ],
)
def test_a_saved_translator_asks_the_hub_for_no_kernels_on_a_gpu(load, saved, monkeypatch):
    """transformers looks for them at each change of mode, and fails offline, as these tests are."""
    loaded = load(saved)
    monkeypatch.setattr(type(loaded), "device", torch.device("cuda"))
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda device=None: (9, 0))
    assert not loaded.train().eval().use_kernels

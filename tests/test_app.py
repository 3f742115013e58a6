import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest
from gradio_client import Client
from playwright.sync_api import expect, sync_playwright
from samples import ANVAYAS, GITA, KARMA, TAPAS

from hf_kavya import KavyaError
from hf_kavya.app.desk import Desk
from hf_kavya.app.page import launch
from hf_kavya.datasets_builders import Pairs
from hf_kavya.text.prose import prose_words
from hf_kavya.text.scripts import Scheme

CORRECTED = "नारदम् तपः स्वाध्यायनिरतम् वाग्विदाम् वरम् मुनिपुङ्गवम् परिपप्रच्छ वाल्मीकिः तपस्वी"


@pytest.fixture(scope="module")
def address(analyser):
    app = launch(analyser, block=False)
    yield app.local_url
    app.close()


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser, address):
    """Every test also shows that the page asks nothing of any other host."""
    outside = []
    with browser.new_context() as context:
        context.route(
            lambda url: urlsplit(url).hostname != "127.0.0.1",
            lambda route: (outside.append(route.request.url), route.abort()),
        )
        page = context.new_page()
        page.goto(address)
        yield page
    assert outside == []


def read(page, text):
    page.locator("#verse textarea").fill(text)
    page.get_by_role("button", name="Find the anvaya").click()


def download(page, name):
    with page.expect_download() as started:
        page.get_by_role("button", name=f"Download {name}").click()
    return started.value.path()


def test_an_example_shows_its_script_words_grammar_and_metre(page, analyser, address):
    assert urlsplit(address).hostname == "127.0.0.1"
    page.get_by_role("button", name="Gītā 1.1").click()
    expect(page.locator("#summary")).to_contain_text("1 verse in Devanagari")
    expect(page.locator("dd.anvaya span")).to_have_text(analyser(GITA).anvaya)
    expect(page.locator(".links path")).to_have_count(len(analyser(GITA).words))
    for shown in ("सप्तमी", "locative", "anuṣṭubh", "word pairs", "Other orders", "धृतराष्ट्र उवाच"):
        expect(page.locator("article")).to_contain_text(shown)
    page.locator(".from summary", has_text="धर्मक्षेत्रे").click()
    expect(page.get_by_text("धर्म + क्षेत्रे")).to_be_visible()


def test_a_correction_is_shown_and_downloads_as_training_pairs(page):
    read(page, TAPAS)
    page.get_by_text("Correct this anvaya").click()
    page.locator("textarea[name=anvaya]").fill(CORRECTED)
    page.get_by_role("button", name="Save correction").click()
    expect(page.locator("dd.anvaya span")).to_have_text(CORRECTED.split())
    (row,) = (row for split in Pairs(data_dir=str(download(page, "corrections"))).load().values() for row in split)
    assert [row["words"][index] for index in row["order"]] == prose_words(CORRECTED, Scheme.Devanagari)
    assert json.loads(download(page, "JSONL").read_bytes())["anvaya"] == CORRECTED.split()


def test_an_uploaded_chapter_is_paged_and_downloads_whole(page, kavya, tmp_path):
    chapter = tmp_path / "chapter.txt"
    chapter.write_text("\r\n".join([*ANVAYAS, *ANVAYAS]), encoding="utf-16")
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Open a text file").click()
    chooser.value.set_files(chapter)
    expect(page.locator("article")).to_have_count(10)
    page.get_by_role("button", name="Later verses").click()
    expect(page.locator("article")).to_have_count(2)
    for name, format_ in ("study sheet", "html"), ("CSV", "csv"):
        expected = kavya("anvaya", "-i", chapter, "--top", 3, "--format", format_)[1]
        assert download(page, name).read_bytes().decode() == expected


def test_a_users_text_stays_text(page):
    read(page, f"<img src=x onerror=alert(1)> ${{7*7}} {{{{value}}}}\n{KARMA}")
    expect(page.locator("#cards h2")).to_have_text("<img src=x onerror=alert(1)> ${7*7} {{value}}")
    read(page, "<b>this is not</b> a verse")
    expect(page.get_by_text("<b>this is not</b> a verse' does not read")).to_be_visible()


def test_long_input_shows_its_progress(page):
    read(page, f"{GITA}\n" * 900)
    expect(page.get_by_text("Reading", exact=False)).to_be_visible(timeout=20_000)
    expect(page.locator("#summary")).to_contain_text("Read 900 verses", timeout=60_000)


def test_too_much_text_is_refused_with_the_limit(page):
    read(page, f"{GITA}\n" * 1300)
    expect(page.get_by_text("100,000 at most")).to_be_visible()


def test_twenty_users_at_once_each_get_their_own_result(address):
    def visit(user):
        client = Client(address, verbose=False, analytics_enabled=False)
        verse = list(ANVAYAS)[user % len(ANVAYAS)]
        cards = client.predict(f"Lesson {user}\n{verse}", "", "", api_name="/read")[1]
        client.close()
        return f"<h2>Lesson {user}</h2>" in cards and verse[:20] in cards and cards.count("<article>") == 1

    with ThreadPoolExecutor(20) as users:
        assert all(users.map(visit, range(20)))


def test_a_correction_must_belong_to_its_verse_and_outlasts_the_text(analyser):
    desk = Desk()
    desk.read(analyser, TAPAS, None, None, print)
    with pytest.raises(KavyaError, match="lacks"):
        desk.correct(analyser, 0, ANVAYAS[GITA])
    desk.correct(analyser, 0, CORRECTED)
    desk.read(analyser, f"{GITA}\n{TAPAS}", None, None, print)
    assert desk.analyses[1].anvaya == CORRECTED.split()

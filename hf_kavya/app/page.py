"""The page's controls and what they do."""

import html
import io
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import gradio as gr

from hf_kavya.analyser import Analyser
from hf_kavya.app.desk import MOST_PASTED, Desk
from hf_kavya.errors import KavyaError
from hf_kavya.formats import Format
from hf_kavya.sheet.render import STYLE, editable_cards
from hf_kavya.text.lines import read_lines
from hf_kavya.text.scripts import SCRIPTS

EXAMPLES = {
    "Gītā 1.1": "धृतराष्ट्र उवाच\nधर्मक्षेत्रे कुरुक्षेत्रे समवेता युयुत्सवः ।\nमामकाः पाण्डवाश्चैव किमकुर्वत सञ्जय ॥ १ ॥",
    "Rāmāyaṇa 1.1.1": "तपःस्वाध्यायनिरतं तपस्वी वाग्विदां वरम् ।\nनारदं परिपप्रच्छ वाल्मीकिर्मुनिपुङ्गवम् ॥",
    "Raghuvaṃśa 1.1, in IAST": "vāgarthāviva sampṛktau vāgarthapratipattaye |\n"
    "jagataḥ pitarau vande pārvatīparameśvarau ||",
    "Hitopadeśa, in Telugu": "ఉద్యమేన హి సిధ్యంతి కార్యాణి న మనోరథైః ।\nన హి సుప్తస్య సింహస్య ప్రవిశంతి ముఖే మృగాః ॥",
}
# UTF-8 takes three bytes for an Indian letter.
_LARGEST_UPLOAD = 4 * MOST_PASTED
_NAMES = {"iast": "IAST", "iso15919": "ISO 15919", "harvardkyoto": "Harvard-Kyoto", "itrans": "ITRANS", "slp1": "SLP1"}
_DOWNLOADS = {"study sheet": Format.HTML, "CSV": Format.CSV, "JSONL": Format.JSONL}
_ON_CORRECTION = """
element.addEventListener("submit", (event) => {
    event.preventDefault();
    trigger("submit", {verse: Number(event.target.dataset.verse), anvaya: event.target.anvaya.value});
});
"""
# The browser makes the file, so the server keeps no copy of anyone's text.
_SAVE_FILE = """
(file) => {
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([file.text]));
    link.download = file.name;
    link.click();
}
"""
_PAGE_STYLE = """
.gradio-container { width: 100%; max-width: 60rem !important; margin: auto; }
#verse textarea { font-size: 1.15rem; line-height: 1.7; }
#cards .html-container { padding: 0; }
"""
# In the head, because Gradio confines the rules above to the inside of its frame.
_PHONE_STYLE = "<style>@media (max-width: 600px) { div.app { padding: 0.6rem !important; } }</style>"

Shown = tuple[str, str, gr.Row, gr.Row]


def launch(analyser: Analyser, host: str | None = None, port: int | None = None, block: bool = True) -> gr.Blocks:
    page = _build(analyser)
    fonts = {"font": ["system-ui", "sans-serif"], "font_mono": ["monospace"]}
    page.queue(default_concurrency_limit=4).launch(
        server_name=host,
        server_port=port,
        share=False,
        prevent_thread_lock=not block,
        theme=gr.themes.Default(primary_hue="orange", neutral_hue="stone", **fonts),  # type: ignore[arg-type]
        css=STYLE + _PAGE_STYLE,
        head=_PHONE_STYLE,
        max_file_size=_LARGEST_UPLOAD,
        footer_links=[],
        ssr_mode=False,
    )
    return page


def _build(analyser: Analyser) -> gr.Blocks:
    def read(desk: Desk, text: str, script: str, to: str, progress: gr.Progress = gr.Progress()) -> Shown:  # noqa: B008
        with _shown_to_user():
            desk.read(analyser, text or "", script, to, partial(progress, desc="Reading"))
        return _show(desk)

    def correct(desk: Desk, event: gr.EventData) -> Shown:
        with _shown_to_user():
            desk.correct(analyser, int(event.verse), str(event.anvaya))
        return _show(desk)

    scripts = [(_script_name(script), script) for script in SCRIPTS]
    with gr.Blocks(title="Anvaya", analytics_enabled=False, delete_cache=(600, 600), fill_width=True) as page:
        desk, file = gr.State(Desk()), gr.JSON(visible="hidden")
        gr.Markdown("# Anvaya\nPaste a Sanskrit verse or a chapter, in any script, and read its words in prose order.")
        text = gr.Textbox(
            label="Verse", lines=3, max_lines=10, elem_id="verse", show_label=False, placeholder="Your verse"
        )
        with gr.Row():
            go = gr.Button("Find the anvaya", variant="primary", scale=2)
            upload = gr.UploadButton("Open a text file", type="binary", scale=1)
        with gr.Row():
            examples = {gr.Button(name, size="sm", min_width=140): verse for name, verse in EXAMPLES.items()}
        with gr.Accordion("Scripts", open=False), gr.Row():
            script = gr.Dropdown([("Detect it", ""), *scripts], value="", label="The text is in")
            to = gr.Dropdown([("The same script", ""), *scripts], value="", label="Show the words in")
        summary = gr.Markdown(elem_id="summary")
        cards = gr.HTML(js_on_load=_ON_CORRECTION, apply_default_css=False, elem_id="cards")
        with gr.Row(visible=False) as paging:
            turns = {gr.Button("Earlier verses"): -1, gr.Button("Later verses"): 1}
        with gr.Row(visible=False) as saving:
            downloads = {gr.Button(f"Download {name}", size="sm"): format_ for name, format_ in _DOWNLOADS.items()}
            corrections = gr.Button("Download corrections", size="sm")

        shown = [summary, cards, paging, saving]
        reading = {"fn": read, "inputs": [desk, text, script, to], "outputs": shown, "show_progress_on": cards}
        gr.on([go.click, text.submit], **reading, api_name="read")
        upload.upload(_uploaded_text, upload, text).success(**reading)
        for button, verse in examples.items():
            button.click(partial(_example, verse), None, [text, script]).success(**reading)
        cards.submit(correct, desk, shown, show_progress="hidden")
        for button, pages in turns.items():
            button.click(partial(_turn, pages), desk, shown, scroll_to_output=True)
        for button, format_ in [*downloads.items(), (corrections, None)]:
            button.click(partial(_download, format_), desk, file).success(None, file, js=_SAVE_FILE)
    return page


@contextmanager
def _shown_to_user() -> Iterator[None]:
    try:
        yield
    except KavyaError as error:
        # Gradio shows a message as HTML, and this one may quote the user's text.
        raise gr.Error(html.escape(f"{error}."), title="This cannot be done", print_exception=False) from None


def _script_name(script: str) -> str:
    return _NAMES.get(script, script.capitalize())


def _show(desk: Desk) -> Shown:
    count, script = len(desk.analyses), _script_name(desk.analyses[0].script) if desk.analyses else ""
    summary = f"Read {count} {'verse' if count == 1 else 'verses'} in **{script}**."
    if desk.pages > 1:
        summary += f" Page {desk.page + 1} of {desk.pages}."
    return summary, editable_cards(desk.on_page()), gr.Row(visible=desk.pages > 1), gr.Row(visible=True)


def _example(verse: str) -> tuple[str, str]:
    return verse, ""


def _turn(pages: int, desk: Desk) -> Shown:
    desk.turn(pages)
    return _show(desk)


def _uploaded_text(content: bytes) -> str:
    with _shown_to_user():
        return "\n".join(read_lines(io.BytesIO(content), "the file"))


def _download(format_: Format | None, desk: Desk) -> dict[str, str]:
    with _shown_to_user():
        if format_ is None:
            return {"name": "corrections.csv", "text": desk.corrections_file()}
        return {"name": f"anvaya.{format_}", "text": desk.export(format_)}

"""`kavya translate` and `kavya preorder`."""

from functools import partial
from typing import Annotated

from typer import Argument, Exit, Option

import hf_kavya
from hf_kavya.cli.memory import limit_kernel_caches, long_lived_objects
from hf_kavya.cli.options import Device, Input, Output
from hf_kavya.cli.processes import Processes

Sentence = Annotated[list[str] | None, Argument(help="The sentence. Without it, -i or standard input is read.")]


def translate(
    model: Annotated[str, Option("--model", help="A translator's folder or Hub id.")],
    text: Sentence = None,
    input_file: Input = None,
    output: Output = None,
    to: Annotated[str | None, Option("--to", help="The language to write.", show_default="the model's second")] = None,
    beams: Annotated[int, Option("--beams", min=1, max=64)] = 1,
    device: Device = "cpu",
) -> None:
    """Translate a sentence a line. Output line N answers input line N."""
    from hf_kavya.cli.streams import not_empty, open_input, open_output, progress, warn

    limit_kernel_caches()
    failed, processes = False, Processes(device, text, input_file)
    with open_input(text, input_file, output, "sentence") as lines, open_output(processes.output(output)) as file:
        lines = not_empty(lines)
        with long_lived_objects():
            translator = hf_kavya.load_translator(model, processes.device)
        translations = processes.map(partial(translator.stream, to=to, beams=beams), lines)
        for number, translation in enumerate(progress(translations, "lines"), 1):
            if translation.error:
                failed = True
                warn(number, translation.error)
            print(translation.text, file=file)
    if failed:
        raise Exit(1)


def preorder(text: Sentence = None, input_file: Input = None, output: Output = None) -> None:
    """Put English in subject-object-verb order, from a sentence a line or from CoNLL-U."""
    from hf_kavya.cli.streams import not_empty, open_input, open_output, progress
    from hf_kavya.translation.parsing import preordered

    with open_input(text, input_file, output, "sentence") as lines, open_output(output) as file:
        for tokens in progress(preordered(not_empty(lines), str(input_file or "the input")), "sentences"):
            print(*tokens, file=file)

"""`kavya anvaya` and `kavya split`."""

from collections.abc import Callable
from functools import partial
from typing import Annotated

from typer import Argument, Exit, Option

from hf_kavya.cli.memory import limit_kernel_caches, long_lived_objects
from hf_kavya.cli.options import Device, Input, Model, Output
from hf_kavya.cli.processes import Processes
from hf_kavya.formats import Format, View, write
from hf_kavya.text.limits import MOST_ORDERS

Text = Annotated[list[str] | None, Argument(help="The verse. Without it, -i or standard input is read.")]
Lines = Annotated[bool, Option("--lines", help="Each line is one verse, and output line N answers input line N.")]
Presplit = Annotated[bool, Option("--presplit", help="The words are already split: keep exactly those.")]
Script = Annotated[str | None, Option("--script", help="The input's script, such as iast.", show_default="detected")]
To = Annotated[str | None, Option("--to", help="The output's script.", show_default="the input's")]
AsFormat = Annotated[Format | None, Option("--format", show_default="by the ending of --output, or text")]
Top = Annotated[int, Option("--top", min=1, max=MOST_ORDERS, help="Give the N best orders.")]
Compounds = Annotated[bool, Option("--compounds", help="Put hyphens between the members of compounds.")]


def _command(name: str, description: str, padaccheda: bool) -> Callable[..., None]:
    """The two commands take the same options, and differ only in what the text format shows."""

    def command(
        text: Text = None,
        input_file: Input = None,
        output: Output = None,
        lines: Lines = False,
        presplit: Presplit = False,
        compounds: Compounds = False,
        model: Model = None,
        script: Script = None,
        to: To = None,
        format_: AsFormat = None,
        top: Top = 1,
        device: Device = "cpu",
    ) -> None:
        import hf_kavya
        from hf_kavya.cli.streams import open_output, open_verses, reporting

        limit_kernel_caches()
        suffix = output.suffix.lower().removeprefix(".") if output else ""
        format_ = format_ or (Format(suffix) if suffix in list(Format) else Format.TEXT)
        orders = 0 if padaccheda and format_ == Format.TEXT else top
        failed: list[int] = []
        processes = Processes(device, text, input_file)
        with (
            open_verses(text, input_file, output, script, to, lines) as verses,
            open_output(processes.output(output)) as file,
        ):
            with long_lived_objects():
                analyser = hf_kavya.load(model, processes.device)
            analyses = processes.map(partial(analyser.analyse, to=to, presplit=presplit, top=orders), verses)
            write(reporting(analyses, failed), file, format_, View(padaccheda, compounds, "\t" if lines else "\n"))
        if failed:
            raise Exit(1)

    command.__name__, command.__doc__ = name, description
    return command


anvaya = _command("anvaya", "Split a verse's sandhi and put its words in prose order.", padaccheda=False)
split = _command("split", "Split a verse's sandhi, and leave its words in verse order.", padaccheda=True)

"""Options and arguments that several commands take."""

from pathlib import Path
from typing import Annotated

import typer


def _load(paths: list[Path] | None) -> list[Path] | None:
    for path in paths or ():
        from formkit.plugins import load_plugin

        load_plugin(path)
    return paths


Plugins = Annotated[
    list[Path] | None,
    typer.Option(
        "--plugin", metavar="FILE", callback=_load, help="A Python file that adds a field type. Repeatable."
    ),
]
ResultsFolder = Annotated[Path, typer.Argument(metavar="DIR", help="A results folder.")]
FormsOut = Annotated[Path, typer.Option(metavar="DIR", help="Where to write the PDF and the template.")]
Port = Annotated[int, typer.Option(min=0, max=65535, show_default=False, help="By default any free port.")]
NoOpen = Annotated[bool, typer.Option("--no-open", help="Print the address, and do not open a browser.")]

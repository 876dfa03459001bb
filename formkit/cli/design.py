"""Commands that make a spec without typing JSON."""

from pathlib import Path
from typing import Annotated

import typer

from formkit.cli.options import NoOpen, Plugins, Port
from formkit.cli.output import counted, printable
from formkit.errors import InputError

app = typer.Typer()


@app.command()
def design(
    spec: Annotated[
        Path | None,
        typer.Argument(
            metavar="[SPEC]", help="A form to open or begin, or a folder of forms. By default this folder."
        ),
    ] = None,
    port: Port = 0,
    no_open: NoOpen = False,
    plugin: Plugins = None,
) -> None:
    """Design, print and read a form in the browser."""
    from formkit.designer.app import designer_app
    from formkit.web.server import serve
    from reader.for_designer import ReaderForDesigner

    with designer_app(spec or Path(), ReaderForDesigner(plugin or [])) as page:
        serve(page, "The designer", port=port, open_browser=not no_open)


@app.command("import")
def import_(
    xlsform: Annotated[
        Path, typer.Argument(metavar="XLSFORM", help="An ODK or Kobo form, as .xlsx or .xls.")
    ],
    out: Annotated[Path, typer.Option(metavar="SPEC", help="The new JSON file to write.")],
    language: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help="A language to print, such as Pashto or ps. Give it twice for two."
        ),
    ] = None,
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=VALUE", help="Print one branch: what is asked when NAME has that value."),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace SPEC if it exists.")] = False,
    plugin: Plugins = None,
) -> None:
    """Turn an XLSForm into a spec, and list what paper cannot do."""
    from formkit.checker import parse_spec
    from formkit.designer.tidy import tidy_json
    from formkit.files import write_bytes
    from formkit.layout.flow import lay_out
    from formkit.xlsform.remarks import as_text, summary
    from formkit.xlsform.to_spec import import_xlsform

    if out.suffix.lower() != ".json":
        raise InputError(
            f'A spec is a .json file. Use --out "{out.with_suffix(".json") if out.name else "form.json"}".'
        )
    data, remarks = import_xlsform(xlsform, language or (), only or ())
    text = tidy_json(data).encode()
    if out.exists() and out.read_bytes() != text and not force:
        raise InputError(f"{out} exists, and may hold someone's edits. Choose another name, or add --force.")
    out.parent.mkdir(parents=True, exist_ok=True)
    write_bytes(out, text)
    write_bytes(notes := out.with_suffix(".notes.txt"), as_text(remarks).encode())
    for line in summary(remarks):
        print(printable(line))
    print(f"All {counted(len(remarks), 'remark')}, by sheet and row: {notes}")
    try:
        template = lay_out(parse_spec(data, out.parent)).template
    except InputError as error:
        raise InputError(
            f"Wrote {out}, but it cannot be printed until this is put right:\n{error}"
        ) from error
    values, pages = counted(len(template.spec.slots), "value"), counted(len(template.pages), "page")
    print(f"Wrote {out}: {values} on {pages}.")
    print(f'Next: formkit design "{out}"')

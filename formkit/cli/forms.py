"""Commands that turn a spec into paper."""

import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from formkit.cli.options import FormsOut, Plugins
from formkit.cli.output import printable
from formkit.errors import InputError, suggest

app = typer.Typer()
SpecPath = Annotated[Path, typer.Argument(metavar="SPEC", help="The form's JSON description.")]


class Document(StrEnum):
    SPEC = "spec"
    TEMPLATE = "template"
    FIELDS = "fields"


@app.command()
def new(
    spec: SpecPath,
    example: Annotated[
        str, typer.Option("--from", metavar="EXAMPLE", help="The example to copy; a wrong name lists them.")
    ] = "shg-roster",
    plugin: Plugins = None,
) -> None:
    """Start a spec as a copy of an example."""
    from formkit.spec.examples import start_from

    written = start_from(example, spec)
    print(f'Wrote {", ".join(map(str, written))}. Edit it, then run: formkit build "{spec}" --out forms')


@app.command()
def check(spec: SpecPath, plugin: Plugins = None) -> None:
    """Find every mistake in a spec, without printing it."""
    from formkit import api

    template = api.check(spec).template
    print(f"{spec} is fine: {len(template.spec.slots)} values on {len(template.pages)} page(s).")
    _mention_key(template.key_pages)


@app.command()
def build(
    spec: SpecPath,
    out: FormsOut,
    given: Annotated[
        list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="A value to print on each copy.")
    ] = None,
    batch: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A CSV or XLSX file of values, a row for each form.")
    ] = None,
    copies: Annotated[int, typer.Option(min=1, help="How many numbered copies of each form.")] = 1,
    run: Annotated[str | None, typer.Option(help="Names the print run. Random by default.")] = None,
    plugin: Plugins = None,
) -> None:
    """Make the PDF to print, and its template."""
    from formkit import api

    loaded = api.load_spec(spec)
    rows = api.read_batch(batch, loaded) if batch else api.BatchFile([{}], [])
    values = rows.with_common(_settings(given or []))
    form = api.build(loaded, out, values=values, copies=copies, run=run)
    for header in rows.ignored:
        advice = suggest(header, loaded.slots)
        likely = f" {advice}" if advice.startswith("Did you mean") else ""
        print(printable(f'Not printed: the column "{header}" names no field.{likely}'))
    for note in rows.notes:
        print(printable(note))
    for name in (field.name for field in loaded.given_at_printing):
        if missing := sum(not row.get(name) for row in values):
            print(f"{name} has no value on {missing * copies} form(s). To give one, add --set {name}=VALUE.")
    count = len(values) * copies
    print(f"Wrote {form.pdf}, with {count:,} form(s). Print it, and keep its folder for `formkit read`.")
    _mention_key(form.template.key_pages)
    if count == 1 and len(form.template.pages) > 1:
        print(
            "Do not photocopy it. Build it with --copies N, so that the pages of each sheet find each other."
        )


def _mention_key(pages: int) -> None:
    if pages:
        print(f"The last {pages} page(s) of the PDF are the key of codes. Print one for each field worker.")


def _settings(given: list[str]) -> dict[str, str]:
    values: dict[str, str] = {}
    for setting in given:
        name, equals, value = setting.partition("=")
        if not equals:
            raise InputError(f'--set {setting} has no "=". Write --set NAME=VALUE.')
        if values.setdefault(name, value) != value:
            raise InputError(f"--set gives {name} two values. For a form with each, use --batch.")
    return values


@app.command()
def schema(
    document: Annotated[Document, typer.Argument(help="Which kind of file.")] = Document.SPEC,
    plugin: Plugins = None,
) -> None:
    """Print the JSON Schema of specs, templates or fields files, with the installed field types."""
    from formkit.adopt.adopt import fields_file_schema
    from formkit.spec.schema import spec_schema, template_schema

    schemas = {"spec": spec_schema, "template": template_schema, "fields": fields_file_schema}
    print(json.dumps(schemas[document](), indent=2))

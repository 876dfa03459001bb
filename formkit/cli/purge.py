"""The command that takes personal data out."""

import sys
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from formkit.cli.options import Plugins
from formkit.cli.output import printable
from formkit.errors import InputError

if TYPE_CHECKING:
    from reader.api import PurgeOptions, PurgePlan

app = typer.Typer()


def _option(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=help)


def _report(counts: Mapping[str, int], notes: Iterable[str]) -> None:
    for line in (*(f"{count:>9,}  {what}" for what, count in counts.items()), *notes):
        print(printable(line))


@app.command()
def purge(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A results folder, or a folder of forms.")],
    person: Annotated[
        list[str] | None, _option("NUMBER|FIELD=VALUE", "Whoever has this number or value.")
    ] = None,
    people: Annotated[list[Path] | None, _option("FILE", "Whoever has a number in this CSV or XLSX.")] = None,
    table_rows: Annotated[
        str | None, _option("purge|keep", "What becomes of a table's rows if the person stands above it.")
    ] = None,
    sheet: Annotated[list[str] | None, _option("ID", "A whole sheet.")] = None,
    row: Annotated[list[str] | None, _option("TABLE[N]", "With --sheet: only this row of it.")] = None,
    field: Annotated[
        list[str] | None, _option("FIELD", "A field or table, on all sheets read so far.")
    ] = None,
    personal: Annotated[bool, typer.Option("--personal", help="All personal fields.")] = False,
    pictures: Annotated[bool, typer.Option("--pictures", help="The pictures of the pages.")] = False,
    older_than: Annotated[int | None, _option("DAYS", "Only what was read that long ago.")] = None,
    unreviewed_too: Annotated[
        bool, typer.Option("--unreviewed-too", help="Do not spare the sheets that await review.")
    ] = False,
    signatures_too: Annotated[bool, typer.Option("--signatures-too", help="Do not keep signatures.")] = False,
    form: Annotated[str | None, _option("ID", "Only this form. By default all.")] = None,
    readmit: Annotated[list[str] | None, _option("NUMBER", "Keep this person's new rows again.")] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
    plugin: Plugins = None,
) -> None:
    """Remove pictures, fields or a person for good. Most options are repeatable."""
    from reader import api
    from reader.outcomes import STORE_NAME
    from reader.privacy.forms_folder import plan_forms_folder, purge_forms

    options = api.PurgeOptions(
        pictures=pictures, field=field or (), person=person or (), people=people or (), sheet=sheet or (),
        row=row or (), form=form, readmit=readmit or (), table_rows=table_rows, personal=personal,
        older_than=older_than, unreviewed_too=unreviewed_too, signatures_too=signatures_too,
    )  # fmt: skip
    if (folder / "results" / STORE_NAME).is_file() and folder.resolve().name.endswith("-files"):
        folder /= "results"
    with ExitStack() as opened:
        results = opened.enter_context(api.Results(folder)) if (folder / STORE_NAME).is_file() else None
        plan = _planned(
            results.plan_purge if results else lambda o: plan_forms_folder(folder, o), options, yes
        )
        print("This cannot be undone:")
        _report(plan.counts, plan.notes)
        if not yes and not sys.stdin.isatty():
            raise InputError("Nothing was purged. If that is what you want, run it again with --yes.")
        if not (yes or typer.confirm("Purge?")):
            print("Nothing was purged.")
            return
        notes = results.purge(plan) if results else purge_forms(plan)
    _report({}, ["Purged.", *notes])


def _planned(plan: "Callable[[PurgeOptions], PurgePlan]", options: "PurgeOptions", yes: bool) -> "PurgePlan":
    from reader.privacy.options import RowsUndecidedError

    try:
        return plan(options)
    except RowsUndecidedError as undecided:
        if yes or not sys.stdin.isatty():
            raise
        theirs = typer.confirm(printable(undecided.question), default=None)
        return plan(replace(options, table_rows="purge" if theirs else "keep"))

"""Commands that hand the data on."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from formkit.cli.options import Plugins, ResultsFolder
from formkit.cli.output import printable

app = typer.Typer()
FORMATS = "xlsx, csv, json, odk, contacts, totals, indicators, dhis2, dhis2-mapping, or a plug-in's."
OneForm = Annotated[str | None, typer.Option(metavar="ID", help="Only this form. By default all.")]


def option(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=help)


def flag(name: str, help: str) -> Any:
    return typer.Option(name, help=help)


Period = Annotated[str | None, option("PERIOD", "Only this one, such as 2026-03, 2026-Q1 or FIRST..LAST.")]
DateField = Annotated[str | None, option("FIELD|read", "The date that --period goes by.")]
Batch = Annotated[str | None, option("last|N|DAY", "Only the sheets that one run of read brought.")]
Only = Annotated[list[str] | None, option("NAME=VALUE", "Only sheets with this qr value. Repeatable.")]
SpecFile = Annotated[Path | None, option("FILE", "indicators, dhis2: take the indicators from this spec.")]
MappingFile = Annotated[Path | None, option("FILE", "dhis2: what each indicator is called there.")]
Provisional = Annotated[bool, flag("--provisional", "dhis2: also the settled part of unfinished figures.")]


def print_report(counts: Mapping[str, int], notes: Iterable[str]) -> None:
    for what, count in counts.items():
        print(printable(f"{count:>9,}  {what}"))
    for note in notes:
        print(printable(note))


@app.command()
def export(
    folder: ResultsFolder,
    format: Annotated[str, option("NAME", FORMATS)],
    out: Annotated[Path, option("PATH", "The file to write; for csv and odk a folder or a .zip.")],
    form: OneForm = None,
    share: Annotated[str | None, option("drop|hash", "For outsiders: drop or hash personal fields.")] = None,
    key: Annotated[
        Path | None, option("FILE", "The secret for hashing. By default the folder's own.")
    ] = None,
    pictures: Annotated[bool, flag("--pictures", "csv, json, odk: add the handwriting as pictures.")] = False,
    changes: Annotated[bool, flag("--changes", "contacts, odk: only what changed since last time.")] = False,
    phone: Annotated[str | None, option("FIELD", "contacts: the field with the numbers.")] = None,
    region: Annotated[
        str | None, option("CODE", "contacts: their country, if the form does not say.")
    ] = None,
    consent: Annotated[str | None, option("FIELD[=OPTION]", "contacts: what says that they agree.")] = None,
    waive_consent: Annotated[bool, flag("--waive-consent", "contacts: you have consent otherwise.")] = False,
    column: Annotated[list[str] | None, option("FIELD", "contacts: a column to add. Repeatable.")] = None,
    do_not_call: Annotated[list[Path] | None, option("FILE", "contacts: numbers never to list.")] = None,
    may_call: Annotated[list[Path] | None, option("FILE", "contacts: numbers to allow again.")] = None,
    list_name: Annotated[str | None, option("NAME", "contacts: keeps several lists' changes apart.")] = None,
    by: Annotated[list[str] | None, option("FIELD", "totals: a field to group by. Repeatable.")] = None,
    month: Annotated[str | None, option("FIELD|none", "totals: the date that gives the month.")] = None,
    odk_id: Annotated[str | None, option("ID", "odk: the form's id on the server, if it differs.")] = None,
    odk_version: Annotated[str | None, option("TEXT", "odk: its version there, if it differs.")] = None,
    afresh: Annotated[bool, flag("--afresh", "odk: the server has no earlier export.")] = False,
    period: Period = None,
    date: DateField = None,
    batch: Batch = None,
    only: Only = None,
    spec: SpecFile = None,
    every: Annotated[str | None, option("week|month|quarter|year", "indicators: the periods.")] = None,
    trace: Annotated[bool, flag("--trace", "indicators: also list the rows behind each figure.")] = False,
    mapping: MappingFile = None,
    metadata: Annotated[list[Path] | None, option("FILE", "dhis2-mapping: from DHIS2. Repeatable.")] = None,
    provisional: Provisional = False,
    plugin: Plugins = None,
) -> None:
    """Write the results for Excel, ODK, Kobo, a calling system or a monthly report."""
    from reader import api

    options = api.ExportOptions(
        form, share, key, pictures, changes, phone, region, consent, waive_consent, column or (),
        do_not_call or (), may_call or (), list_name, by or (), month, odk_id, odk_version, afresh,
        period, date, batch, only or (), spec, every, trace, mapping, metadata or (), provisional,
    )  # fmt: skip
    with api.Results(folder) as results:
        exported = results.export(format, out, options)
    print(printable(f"Wrote {out}."))
    print_report(exported.counts, exported.notes)

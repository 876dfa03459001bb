"""Did the numbers from paper forms turn into listeners? Joins a results folder with an IVR call log."""

import argparse
import csv
import sys
from collections.abc import Collection, Mapping
from datetime import date
from pathlib import Path

from call_log import read_calls
from chart import Panel, draw_chart
from figures import ANSWERED_SECONDS, Figures, by_first_contact, usage, users_of

from formkit.errors import InputError
from reader import api
from reader.sheets.phones import checked_region
from reader.sheets.views import Column
from reader.tables.csv import write_csv
from reader.tables.rows import Row, Table

CHARTED = 20


def contacts_of(results: Path, columns: list[str], out: Path) -> list[dict[str, str]]:
    # A list name of its own, so that the calling system's next list of changes is not affected.
    options = api.ExportOptions(column=columns, list_name="outreach study")
    with api.Results(results) as opened:
        counts = opened.export("contacts", out / "contacts.csv", options).counts
    print("Call list:", "; ".join(f"{count:,} {what}" for what, count in counts.items()))
    with (out / "contacts.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def save(path: Path, lead: list[str], figures: Collection[tuple[tuple[str, ...], Figures]]) -> None:
    header = [*lead, *next((row for _, row in figures), ())]
    rows = [Row([*key, *("" if n is None else str(n) for n in row.values())]) for key, row in figures]
    write_csv(Table(path.stem, [Column(name) for name in header], lambda: rows), path)


def panels(table: Mapping[tuple[str, str], Figures], places: Mapping[str, Figures]) -> list[Panel]:
    groups = {f"{district} {group} users".strip(): row for (district, group), row in table.items()}
    largest = sorted(places, key=lambda name: -(places[name]["numbers_collected"] or 0))[:CHARTED]
    answered = f"Push calls heard for {ANSWERED_SECONDS} seconds or more"
    return [
        (answered, "%", {name: row["push_answered_percent"] for name, row in groups.items()}),
        ("Mean answered push call", " min", {name: row["push_minutes_mean"] for name, row in groups.items()}),
        ("Mean pull call", " min", {name: row["pull_minutes_mean"] for name, row in groups.items()}),
        (
            f"{answered}, by sub-district",
            "%",
            {name: places[name]["push_answered_percent"] for name in largest},
        ),
    ]


def run(given: argparse.Namespace) -> None:
    region = checked_region(given.region)
    calls = (call for log in given.logs for call in read_calls(log, region, given.time_format))
    if not (users := users_of(calls, given.start, given.end)):
        raise InputError("The log holds no calls. Give one with a row for each call.")
    contacts = contacts_of(given.results, [given.mobilizer, given.sub_district], given.out)
    table = by_first_contact(users, {contact["phone"] for contact in contacts})
    save(given.out / "table-3.csv", ["district", "group"], table.items())
    usages = {}
    for name, column in (("mobilizer", given.mobilizer), ("sub-district", given.sub_district)):
        # A number that several collected is credited to the first, so that the rows add up.
        credit = {contact["phone"]: contact[column].split("; ")[0] or "(not known)" for contact in contacts}
        usages[name] = usage(users, credit)
        save(given.out / f"by-{name}.csv", [name], [((key,), row) for key, row in usages[name].items()])
    title = "Outreach, from " + ", ".join(log.name for log in given.logs)
    draw_chart(title, panels(table, usages["sub-district"]), given.out / "chart.svg")
    print((given.out / "table-3.csv").read_text("utf-8"))


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="the folder that `formkit read` wrote to")
    parser.add_argument("logs", type=Path, nargs="+", help="the call log, in one or more CSV or XLSX files")
    parser.add_argument("--out", type=Path, required=True, help="the folder for the tables and the chart")
    parser.add_argument("--region", default="IN", help="the country of the log's numbers")
    parser.add_argument("--time-format", help="how the log writes times, if not as 2026-03-21 14:05:00")
    parser.add_argument("--start", type=date.fromisoformat, default=date.min, help="the first day to count")
    parser.add_argument("--end", type=date.fromisoformat, default=date.max, help="the last day to count")
    parser.add_argument("--mobilizer", default="mobilizer_phone", help="the field that names the mobilizer")
    parser.add_argument("--sub-district", default="block", help="the field that names the sub-district")
    try:
        run(parser.parse_args(arguments))
    except InputError as error:
        print(error, file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())

"""Turns a spreadsheet into the values of a print run: a form for each row, or a table row for each row."""

import re
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from formkit.drawing.phrases import PHRASES
from formkit.drawing.style import all_wordings, folded
from formkit.errors import InputError
from formkit.fields import Slot
from formkit.files import AnyPath
from formkit.printing.prefill import printable
from formkit.spec.model import Spec
from formkit.spreadsheets import Row, read_sheet

MAX_REPORTED = 20
TOTAL = {"totals", "grand total", *(folded(said["total"]) for said in PHRASES.values())}


class BatchFile(NamedTuple):
    values: list[dict[str, str]]
    """For each form, by slot path."""

    ignored: list[str]
    """The headers that name no field."""

    def with_common(self, common: Mapping[str, str]) -> list[dict[str, str]]:
        """The values, with `common` ones where a cell is empty."""
        return [{**common, **{path: value for path, value in row.items() if value}} for row in self.values]


def _headers(spec: Spec) -> dict[str, str]:
    """A header is a field's path, `table.column`, or a label or column name that only one field has."""
    loose: dict[str, set[str]] = {}
    for slot in spec.slots.values():
        for header in (slot.question.name, *all_wordings(slot.question.label)):
            loose.setdefault(header.casefold(), set()).add(slot.column)
    return {
        **{header: min(columns) for header, columns in loose.items() if len(columns) == 1},
        **{slot.column: slot.column for slot in spec.slots.values()},
        **{path: path for path in spec.slots},
    }


def read_batch(path: AnyPath, spec: Spec) -> BatchFile:
    path = Path(path)
    sheet = read_sheet(path, _headers(spec))
    if not sheet.rows:
        raise InputError(f"{path} has headers but no values. Add a row for each form.")
    if folded(next(filter(None, sheet.rows[-1].cells.values()))).rstrip(":") in TOTAL:
        raise InputError(f"{path}, row {sheet.rows[-1].number} looks like a row of totals. Delete it.")
    first_rows = {slot.column: slot for slot in spec.slots.values() if slot.row <= 1}
    slots = {column: spec.slots.get(column) or first_rows[column] for column in sheet.columns}
    rows = _typed(sheet.rows, slots, spec, path)
    listed = {column: slot for column, slot in slots.items() if column not in spec.slots}
    if len({slot.table for slot in listed.values()}) > 1:
        raise InputError(
            f"{path} lists rows of several tables. Name the rows of all but one, as in table[1].name."
        )
    for column in slots.keys() - listed.keys() if listed else ():
        _refuse_two_spellings([row[column] for row in rows], column, path)
    return BatchFile(_filling_tables(rows, listed, spec) if listed else rows, sheet.ignored)


def _typed(rows: list[Row], slots: dict[str, Slot], spec: Spec, path: Path) -> list[dict[str, str]]:
    typed: list[dict[str, str]] = []
    mistakes = []
    for row in rows:
        typed.append(values := dict[str, str]())
        for column, text in row.cells.items():
            question = slots[column].question
            try:
                if question.value_type == "date":
                    _refuse_ambiguous(text)
                # A "no" prints nothing, but it must still overrule a value that is common to the run.
                values[column] = printable(spec, slots[column].path, text) or (text and question.typed(text))
            except InputError as error:
                mistakes.append(
                    f"{path}, row {row.number}: {str(error).replace(slots[column].path, column, 1)}"
                )
    if mistakes:
        more = len(mistakes) - MAX_REPORTED
        raise InputError("\n".join(mistakes[:MAX_REPORTED] + [f"… and {more} more."] * (more > 0)))
    return typed


def _refuse_ambiguous(text: str) -> None:
    """Excel writes day and month in the computer's order, which need not be the form's."""
    found = re.fullmatch(r"\D*(\d\d?)\D+(\d\d?)\D+\d+\D*", text)
    if found and int(found[1]) != int(found[2]) and max(int(found[1]), int(found[2])) <= 12:
        raise InputError(
            f'"{text}" may begin with the day or the month. '
            "Write YYYY-MM-DD, or use Excel dates in an .xlsx file."
        )


def _refuse_two_spellings(values: list[str], column: str, path: Path) -> None:
    """They would split one class or village over two forms."""
    spellings: dict[str, str] = {}
    for value in values:
        if (first := spellings.setdefault(folded(value), value)) != value:
            raise InputError(
                f'{path} has {column} as both "{first}" and "{value}". Spell it one way throughout.'
            )


def _filling_tables(rows: list[dict[str, str]], listed: dict[str, Slot], spec: Spec) -> list[dict[str, str]]:
    """Rows that agree outside the table share a form, and go on to another when its table is full."""
    table = next(iter(listed.values())).table
    capacity = max(slot.row for slot in spec.slots.values() if slot.table == table)
    forms: dict[tuple[str, ...], list[dict[str, str]]] = {}
    counts = Counter[tuple[str, ...]]()
    shared: dict[str, str] = {}
    for row in rows:
        own = {column: value for column, value in row.items() if column not in listed}
        shared = own if any(own.values()) or not shared else shared  # people leave repeated cells empty
        key = tuple(shared.values())
        if counts[key] % capacity == 0:
            forms.setdefault(key, []).append(dict(shared))
        for column, slot in listed.items():
            forms[key][-1][f"{table}[{counts[key] % capacity + 1}].{slot.question.name}"] = row[column]
        counts[key] += 1
    return [form for group in forms.values() for form in group]

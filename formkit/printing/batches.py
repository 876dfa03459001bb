"""Turns a spreadsheet into the values of a print run: a form for each row, or a table row for each row."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import groupby, pairwise
from pathlib import Path
from typing import NamedTuple

from formkit.drawing.phrases import PHRASES
from formkit.drawing.style import all_wordings, folded
from formkit.errors import InputError
from formkit.fields import Slot
from formkit.files import AnyPath
from formkit.printing.batch_dates import DateColumn
from formkit.printing.prefill import printable
from formkit.spec.model import Spec
from formkit.spreadsheets import Row, is_workbook, read_sheet

MAX_REPORTED = 20
TOTAL = {"totals", "grand total", *(folded(said["total"]) for said in PHRASES.values())}


class BatchFile(NamedTuple):
    values: list[dict[str, str]]
    """For each form, by slot path."""

    ignored: list[str]
    """The headers that name no field."""

    notes: Sequence[str] = ()
    """What else of the file is not printed, such as hidden rows."""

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
    sheet = read_sheet(path, _headers(spec), as_seen=True)
    if not sheet.rows:
        raise InputError(
            " ".join([f"{path} has headers but no values. Add a row for each form.", *sheet.notes])
        )
    tabs = [list(rows) for _, rows in groupby(sheet.rows, lambda row: row.worksheet)]
    for *_, last in tabs:
        if folded(next(filter(None, last.cells.values()))).rstrip(":") in TOTAL:
            raise InputError(f"{path}, {last.place} looks like a row of totals. Delete it.")
    first_rows = {slot.column: slot for slot in spec.slots.values() if slot.row <= 1}
    slots = {column: spec.slots.get(column) or first_rows[column] for column in sheet.columns}
    listed = {column: slot for column, slot in slots.items() if column not in spec.slots}
    if len({slot.table for slot in listed.values()}) > 1:
        raise InputError(
            f"{path} lists rows of several tables. Name the rows of all but one, as in table[1].name."
        )
    rows = _typed(sheet.rows, slots, spec, path)
    if not listed:
        return BatchFile([row.cells for row in rows], sheet.ignored, tuple(sheet.notes))
    for column in slots.keys() - listed.keys():
        _refuse_two_spellings([row.cells[column] for row in rows], column, path)
    # A tab may be a class that only its title names, so two tabs never share a form.
    by_tab = ([row.cells for row in tab] for _, tab in groupby(rows, lambda row: row.worksheet))
    forms = [form for tab in by_tab for form in _filling_tables(tab, listed, spec)]
    return BatchFile(forms, sheet.ignored, tuple(sheet.notes))


def _typed(rows: list[Row], slots: dict[str, Slot], spec: Spec, path: Path) -> list[Row]:
    dates = {
        column: DateColumn(
            slot.question, [row.cells[column] for row in rows], from_workbook=is_workbook(path)
        )
        for column, slot in slots.items()
        if slot.question.value_type == "date"
    }
    typed, mistakes = [], []
    for row in rows:
        typed.append(row._replace(cells=(values := dict[str, str]())))
        for column, cell in row.cells.items():
            slot = slots[column]
            try:
                text = dates[column].year_first(cell) if column in dates else cell
                # A "no" prints nothing, but it must still overrule a value that is common to the run.
                values[column] = printable(spec, slot.path, text) or (text and slot.question.typed(text))
            except InputError as error:
                mistakes.append(f"{path}, {row.place}: {str(error).replace(slot.path, column, 1)}")
    if mistakes:
        more = len(mistakes) - MAX_REPORTED
        raise InputError("\n".join(mistakes[:MAX_REPORTED] + [f"… and {more} more."] * (more > 0)))
    return typed


def _refuse_two_spellings(values: list[str], column: str, path: Path) -> None:
    """They would split one class or village over two forms."""
    spellings: dict[str, str] = {}
    for value in dict.fromkeys(values):
        if (first := spellings.setdefault(folded(value), value)) != value:
            raise InputError(
                f'{path} has {column} as both "{first}" and "{value}". Spell it one way throughout.'
            )


def _with_repeats(rows: list[dict[str, str]]) -> list[dict[str, str]]:
    """People leave a cell empty where it would repeat the one above, and so does a merged cell saved as CSV.

    An empty cell is taken so if nothing else in its row has changed. In a column that never repeats itself,
    it is enough that nothing to its left has. So a new grade stays in its school, but not the reverse.
    """
    spelled_out = {column for a, b in pairwise(rows) for column in a if a[column] and a[column] == b[column]}
    filled = rows[:1]
    for row in rows[1:]:
        above, columns = filled[-1], list(row)
        changed = [at for at, column in enumerate(columns) if row[column] not in ("", above[column])]
        repeating = [c for c in columns[: changed[0]] if c not in spelled_out] if changed else columns
        filled.append(row | {column: above[column] for column in repeating})
    return filled


def _filling_tables(rows: list[dict[str, str]], listed: dict[str, Slot], spec: Spec) -> list[dict[str, str]]:
    """Rows that agree outside the table share a form, and go on to another when its table is full."""
    table = next(iter(listed.values())).table
    capacity = max(slot.row for slot in spec.slots.values() if slot.table == table)
    forms: dict[tuple[str, ...], list[dict[str, str]]] = {}
    counts = Counter[tuple[str, ...]]()
    outside = _with_repeats([{c: value for c, value in row.items() if c not in listed} for row in rows])
    for row, shared in zip(rows, outside, strict=True):
        key = tuple(shared.values())
        if counts[key] % capacity == 0:
            forms.setdefault(key, []).append(dict(shared))
        for column, slot in listed.items():
            forms[key][-1][f"{table}[{counts[key] % capacity + 1}].{slot.question.name}"] = row[column]
        counts[key] += 1
    return [form for group in forms.values() for form in group]

"""Compares a results folder with the truth."""

from collections import defaultdict
from dataclasses import astuple, dataclass, field
from operator import add
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from formkit.errors import InputError
from formkit.readings import UNTYPED
from formkit.spreadsheets import stream_rows
from formkit.typed_text import same
from reader.sheets import views
from reader.sheets.entries import EMPTY, IMAGE, REVIEW, Entry
from reader.store.database import Store

STRUCK_OUT = "!"
"""In the truth, a value that was written and then taken back."""


@dataclass
class Tally:
    total: int = 0
    wrong: int = 0
    flagged: int = 0
    wrong_unflagged: int = 0

    def add(self, *, wrong: bool, flagged: bool) -> None:
        self.total += 1
        self.wrong += wrong
        self.flagged += flagged
        self.wrong_unflagged += wrong and not flagged

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(*map(add, astuple(self), astuple(other)))


class Mistake(NamedTuple):
    file: str
    page: int
    field: str
    truth: str
    entry: Entry


@dataclass
class Score:
    pages: int = 0
    lost: list[tuple[str, int]] = field(default_factory=list)
    """Pages of the truth that gave no values. Their fields are in no tally."""

    fields: Tally = field(default_factory=Tally)
    by_type: dict[str, Tally] = field(default_factory=lambda: defaultdict(Tally))
    """Without the empty table rows that were rightly left out."""

    digits: Tally = field(default_factory=Tally)
    """A digit counts as flagged when its field is."""

    invented: int = 0
    """Values, flagged or not, in table rows that were empty."""

    mistakes: list[Mistake] = field(default_factory=list)


def load_truth(path: Path) -> dict[tuple[str, int], dict[str, str]]:
    """Values by file and page, then by field."""
    truth: dict[tuple[str, int], dict[str, str]] = defaultdict(dict)
    for number, row, *_ in stream_rows(path, {name: name for name in ("file", "page", "field", "value")}):
        if absent := {"file", "field", "value"} - row.keys():
            raise InputError(f'{path} has no column "{min(absent)}". It needs file, field and value.')
        if not (page := row.get("page") or "1").isdecimal():
            raise InputError(f'{path}, row {number}: the page "{page}" is no whole number. Count from 1.')
        if not row["field"]:
            raise InputError(f"{path}, row {number} names no field. Fill that in, or delete the row.")
        truth[row["file"].replace("\\", "/"), int(page)][row["field"]] = row["value"]
    return truth


def score(store: Store, truth: dict[tuple[str, int], dict[str, str]]) -> Score:
    """The truth names each file by the end of its path."""
    by_name = defaultdict(list)
    for record in views.pages(store):
        by_name[PurePosixPath(record.file).name, record.page].append(record)
    result = Score(pages=len(truth))
    for (file, page), values in truth.items():
        records = [r for r in by_name[PurePosixPath(file).name, page] if f"/{r.file}".endswith(f"/{file}")]
        if len(records) > 1:
            raise InputError(
                f"Several files that were read are called {file}. Name its folder too in the truth."
            )
        sheet = (
            next(views.sheets(store, only=records[0].sheet), None) if records and records[0].sheet else None
        )
        if sheet is None:
            result.lost.append((file, page))
        else:
            _score_page(result, file, page, values, sheet)
    return result


def _score_page(result: Score, file: str, page: int, truth: dict[str, str], sheet: views.Sheet) -> None:
    entries, slots = sheet.entries, sheet.template.spec.slots
    if strange := truth.keys() - slots.keys():
        raise InputError(
            f'The truth for {file} has "{min(strange)}", which is no field of {sheet.template.id}.'
        )
    nothing = {path: slots[path].question.typed("") for path in truth}
    used_rows = {
        (slots[path].table, slots[path].row) for path, value in truth.items() if value != nothing[path]
    }
    for path, true in truth.items():
        slot, entry = slots[path], entries.get(path, Entry(nothing[path], EMPTY, 1))
        empty_row = slot.table is not None and (slot.table, slot.row) not in used_rows
        kind = slot.question.value_type
        if (empty_row and path not in entries) or (true == UNTYPED and kind != "picture"):
            continue
        inked = entry.status == IMAGE or (true == UNTYPED and entry.status != EMPTY)
        read = UNTYPED if inked and (true == UNTYPED or not entry.value) else entry.value
        wrong = set(read.split()) != set(true.split()) if kind == "options" else not same(read, true)
        if true == STRUCK_OUT:
            wrong = read != nothing[path]
        flagged = entry.status == REVIEW
        result.invented += empty_row and wrong
        for tally in (result.fields, result.by_type[slot.question.type_name]):
            tally.add(wrong=wrong, flagged=flagged)
        if wrong:
            result.mistakes.append(Mistake(file, page, path, true, entry))
        if true.isdecimal() and kind in ("identifier", "phone", "integer"):
            for digit_is_wrong in _digit_errors(true, read):
                result.digits.add(wrong=digit_is_wrong, flagged=flagged)


def _digit_errors(true: str, read: str) -> list[bool]:
    """One for each true digit, with as many wrong as it takes edits to get from one to the other."""
    edits = list(range(len(read) + 1))
    for row, wanted in enumerate(true, 1):
        above, edits = edits, [row]
        for column, got in enumerate(read):
            edits.append(min(above[column] + (wanted != got), above[column + 1] + 1, edits[column] + 1))
    return [index < edits[-1] for index in range(len(true))]

"""Adds up one form's sheets in groups."""

from collections.abc import Iterator
from decimal import Decimal

from formkit.errors import InputError
from reader.exports.codebook import options_of
from reader.indicators.knowledge import open_questions, surely_in_use
from reader.sheets.entries import IMAGE, REVIEW, Entry
from reader.sheets.names import FieldName
from reader.sheets.typed_values import NUMBER, as_date
from reader.sheets.views import Column, Exclusion, FormRecord, Sheet
from reader.store.database import Store

STATES = ("settled", "pending", "excluded")
SETTLED, PENDING, EXCLUDED = range(3)
FILLED, BLANK = "(filled in)", "(blank)"
Line = tuple[str, str, str]
"""A field, an answer and a measure."""

SHEETS: Line = ("(sheets)", "", "count")


class Tally:
    def __init__(self, form: FormRecord, by: list[FieldName], date: FieldName | None, store: Store) -> None:
        self._store = store
        self.form, self._date, self._keys = form, date, [date, *by] if date else by
        self._by_unit = set(filter(form.has_several_units, form.reworded))
        tables = {key.table for key in self._keys} - {None}
        if len(tables) > 1:
            raise InputError(
                f"The rows of {' and '.join(sorted(map(str, tables)))} cannot be grouped together. "
                "Name columns of one table."
            )
        # Grouped by a table's column, only that table's rows belong to a group.
        self._tables = list(tables or form.tables)
        lines = [line for table in self._tables for line in self._lines_of(table)]
        self._at = {line: len(STATES) * index for index, line in enumerate(lines)}
        self._groups: dict[tuple[str, ...], list[int | Decimal]] = {}

    def _lines_of(self, table: str | None) -> Iterator[Line]:
        yield _rows_line(table)
        for column in self.form.tables[table]:
            name = str(FieldName(table, column))
            answers = ["yes", "no"] if column.kind == "boolean" else [FILLED]
            if column.kind == "options":
                answers = list(options_of(self.form, table, column)) or answers
            yield from ((name, answer, "count") for answer in (*answers, BLANK))
            if column.kind in ("integer", "decimal"):
                units = [w.unit for w in self.form.reworded[name]] if name in self._by_unit else []
                yield from ((name, unit, "sum") for unit in dict.fromkeys([*units, "?"] if units else [""]))

    def add(self, sheet: Sheet, month: str | None, exclusion: Exclusion | None = None) -> None:
        """With an `exclusion`, only what it names is added."""
        head, entries, asked = sheet.rows(None).get(0, {}), sheet.entries, open_questions(self._store, sheet)
        slots = sheet.template.spec.slots
        for table in self._tables:
            columns = [(str(FieldName(table, column)), column) for column in self.form.tables[table]]
            for number, row in (sheet.rows(table) if table else {0: head}).items():
                group, sure = self._group(sheet, head, row)
                figures = self._figures(group if month is None else (month, *group))
                prefix = f"{table}[{number}]." if table else ""
                if exclusion:
                    row = {name: entry for name, entry in row.items() if prefix + name in exclusion.paths}
                    state = EXCLUDED
                    figures[self._at[_rows_line(table)] + state] += bool(row) if table else exclusion.whole
                else:
                    sure = sure and asked.isdisjoint(("", prefix[:-1]))
                    in_use = not table or surely_in_use((slots[prefix + name] for name in row), entries)
                    state = SETTLED if sure and in_use else PENDING
                    # A sheet that may be there twice, or lacks pages, may not be a sheet of its own.
                    unsure = not table and any(sheet_page.note for sheet_page in sheet.pages)
                    figures[self._at[_rows_line(table)] + max(state, unsure)] += 1
                for name, column in columns:
                    if entry := row.get(column.name):
                        unit = sheet.wording[name].unit if name in self._by_unit else ""
                        self._add_value(
                            figures, name, column, entry, unit, max(state, entry.status == REVIEW)
                        )

    def _figures(self, group: tuple[str, ...]) -> list[int | Decimal]:
        if group not in self._groups:
            self._groups[group] = [0] * (len(STATES) * len(self._at))
        return self._groups[group]

    def _group(
        self, sheet: Sheet, head: dict[str, Entry], row: dict[str, Entry]
    ) -> tuple[tuple[str, ...], bool]:
        """The group that a row belongs to, and whether it surely does."""
        entries = [(row if key.table else head).get(key.column.name) for key in self._keys]
        values = [entry.value if entry else "" for entry in entries]
        if self._date:
            values[0] = values[0][:7] if as_date(values[0]) else ""
        return tuple(values), all(entry.status != REVIEW if entry else not sheet.missing for entry in entries)

    def _add_value(
        self, figures: list[int | Decimal], name: str, column: Column, entry: Entry, unit: str, state: int
    ) -> None:
        if not entry.value and entry.status != IMAGE:
            figures[self._at[name, BLANK, "count"] + state] += 1
        elif (filled := self._at.get((name, FILLED, "count"))) is None:
            for answer in entry.value.split():
                figures[self._at[name, answer, "count"] + state] += 1
        else:
            figures[filled + state] += 1
            if column.kind in ("integer", "decimal") and NUMBER.fullmatch(entry.value):
                figures[self._at[name, unit, "sum"] + state] += Decimal(entry.value)

    def sheets(self) -> dict[str, int]:
        """By state. Nothing if only a table's rows are counted."""
        if SHEETS not in self._at:
            return {}
        return {
            state: sum(int(figures[self._at[SHEETS] + offset]) for figures in self._groups.values())
            for offset, state in enumerate(STATES)
        }

    def lines(self) -> Iterator[list[str]]:
        """The group, the line, and its three figures."""
        for group, figures in sorted(self._groups.items()):
            for line, start in self._at.items():
                three = figures[start : start + len(STATES)]
                if any(three) or (line[1] not in (BLANK, "?") and any(figures)):
                    yield [*group, *line, *map(str, three)]


def _rows_line(table: str | None) -> Line:
    return (table, "(rows)", "count") if table else SHEETS

"""The format `totals`: counts and sums, with settled, pending and excluded values kept apart."""

from collections.abc import Iterator
from pathlib import Path

from formkit.errors import InputError
from reader.exports.base import Exported, Exporter
from reader.exports.bundle import write_table
from reader.exports.dataset import Dataset
from reader.exports.tally import STATES, Tally
from reader.sheets.names import FieldName, field_named, has_field
from reader.sheets.views import Column, FormRecord
from reader.tables.rows import Row, Table

ALL_TIME = "none"


class Totals(Exporter):
    name = "totals"
    takes = Exporter.takes | {"by", "month"}

    def write(self, data: Dataset, out: Path) -> Exported:
        exported, by, month = Exported(), list(dict.fromkeys(self.options.by)), self.options.month
        dated = [month] if month and month != ALL_TIME else []
        forms = [form for form in data.forms if all(has_field(form, name) for name in (*dated, *by))]
        if not forms and len(data.forms) > 1:
            wanted, ids = " and ".join((*dated, *by)), ", ".join(form.id for form in data.forms)
            raise InputError(f"No form has {wanted}. To see a form's fields, add --form with one of: {ids}.")
        tallies = [self._tally(data, form, dated, by) for form in forms or data.forms]
        if left_out := [form.id for form in data.forms if form not in forms]:
            exported.notes.append(f"Left out, for lack of a field that you named: {', '.join(left_out)}.")
        if not month:
            exported.notes.append("Months are those of reading. For a date on the form, give --month FIELD.")
        for tally in tallies:
            exported.counts.update({f"sheets {state}": count for state, count in tally.sheets().items()})

        def rows() -> Iterator[Row]:
            for tally in tallies:
                yield from (Row([tally.form.id, *cells]) for cells in tally.lines())

        months = [] if month == ALL_TIME else ["month" if month else "month_read"]
        own = ["form", *months, "field", "answer", "measure", *STATES]
        names = ["form", *months, *(f"by_{name}" if name in own else name for name in by)]
        columns = [
            *map(Column, [*names, "field", "answer", "measure"]),
            *(Column(s, "decimal") for s in STATES),
        ]
        exported.notes += write_table(Table("totals", columns, rows), out)
        return exported

    def _tally(self, data: Dataset, form: FormRecord, dated: list[str], by: list[str]) -> Tally:
        date: FieldName | None = field_named(form, dated[0]) if dated else None
        if date and date.column.kind != "date":
            raise InputError(f'"{dated[0]}" is not a date. Give --month a date field, or "{ALL_TIME}".')
        if date and date.column.question and date.column.question.settings.get("precision") == "year":
            raise InputError(f'"{dated[0]}" is only a year. Give --by {dated[0]} and --month {ALL_TIME}.')
        tally = Tally(form, [field_named(form, name) for name in by], date, data.store)
        by_reading = not self.options.month
        for sheet in data.sheets(form.id):
            tally.add(sheet, data.month_read(sheet) if by_reading else None)
        for exclusion in data.exclusions(form.id):
            tally.add(exclusion.sheet, data.month_read(exclusion.sheet) if by_reading else None, exclusion)
        return tally

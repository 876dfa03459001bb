"""The format `csv`: the tables, every value with its status and source, and a codebook."""

import io
from collections.abc import Iterable
from pathlib import Path

from formkit.errors import InputError
from reader.exports.base import Exported, Exporter, counted
from reader.exports.bundle import NewFile, bundle, one_file
from reader.exports.codebook import codebook
from reader.exports.dataset import Dataset
from reader.exports.handwriting import picture_name, save_pictures
from reader.sheets.views import Column
from reader.tables.csv import write_csv, write_rows
from reader.tables.rows import Row, Table, form_table, values_table


class Csv(Exporter):
    name = "csv"
    takes = Exporter.takes | {"pictures"}

    def write(self, data: Dataset, out: Path) -> Exported:
        exported = Exported()
        values = values_table(lambda form: counted(data.sheets(form), exported))
        if out.suffix.lower() == ".csv":
            if self.options.pictures:
                raise InputError("Pictures need a folder. Give --out a folder, or a name that ends in .zip.")
            write_csv(values, one_file(out, "values.csv"))
            exported.notes.append("It has a row for each value. For the tables too, give --out a folder.")
            return exported
        with bundle(out) as new_file:
            if self.options.pictures:
                values = _with_pictures(values, save_pictures(data, new_file, exported))
            tables = [form_table(form, table, data.sheets) for form in data.forms for table in form.tables]
            book = codebook(data.forms)
            while book.name in {table.name.casefold() for table in tables}:
                book = book._replace(name=f"_{book.name}")
            for table in (*tables, values, book):
                _write(table, new_file)
        return exported


def _write(table: Table, new_file: NewFile) -> None:
    with io.TextIOWrapper(new_file(f"{table.name}.csv"), encoding="utf-8", newline="") as file:
        write_rows(table, file)


def _with_pictures(values: Table, saved: dict[str, str]) -> Table:
    def rows() -> Iterable[Row]:
        for row in values.rows():
            sheet, path = row.cells[2:4]
            name = picture_name(sheet, path) if f" {path} " in f" {saved[sheet]} " else ""
            yield row._replace(cells=[*row.cells, name])

    return Table(values.name, [*values.columns, Column("picture")], rows)

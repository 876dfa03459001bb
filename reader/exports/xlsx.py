"""The format `xlsx`: a workbook for people, with a codebook."""

from collections.abc import Iterable
from pathlib import Path

from reader.exports.base import Exported, Exporter, counted
from reader.exports.bundle import one_file
from reader.exports.codebook import codebook
from reader.exports.dataset import Dataset
from reader.sheets.views import Sheet
from reader.tables.rows import form_table
from reader.tables.xlsx.workbook import split_notes, write_workbook


class Xlsx(Exporter):
    name = "xlsx"

    def write(self, data: Dataset, out: Path) -> Exported:
        exported = Exported()

        def counting(form: str | None) -> Iterable[Sheet]:
            return counted(data.sheets(form), exported)

        tables = [
            form_table(form, table, data.sheets if table else counting)
            for form in data.forms
            for table in form.tables
        ]
        exported.notes += split_notes(
            write_workbook([*tables, codebook(data.forms)], one_file(out, "data.xlsx"))
        )
        return exported

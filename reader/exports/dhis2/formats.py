"""The formats `dhis2`, a data value set as JSON or CSV, and `dhis2-mapping`, which it needs first."""

import json
from pathlib import Path

from formkit.errors import InputError
from formkit.files import write_bytes
from reader.exports.base import Exported, Exporter
from reader.exports.bundle import one_file, write_table
from reader.exports.dataset import Dataset
from reader.exports.dhis2 import mapping
from reader.exports.dhis2.draft import draft
from reader.exports.dhis2.values import DataValues
from reader.exports.indicators import specs_with_indicators
from reader.sheets.views import Column
from reader.store.database import Store
from reader.tables.csv import write_csv
from reader.tables.rows import Row, Table

CSV_KEYS = (
    "dataElement", "period", "orgUnit", "categoryOptionCombo", "attributeOptionCombo", "value",
    "storedBy", "lastUpdated", "comment", "followUp", "deleted",
)  # fmt: skip
"""DHIS2 takes a CSV file's columns by their place."""


class Dhis2(Exporter):
    name = "dhis2"
    takes = frozenset({"mapping", "spec", "provisional"})
    dates_rows_itself = True

    def write(self, data: Dataset, out: Path) -> Exported:
        if one_file(out, "dhis2.json").suffix.lower() not in (".json", ".csv"):
            raise InputError("DHIS2 imports JSON and CSV. Give --out a name that ends in .json or .csv.")
        self._values = values = DataValues(data, self.options)
        entries = [cell.as_json(value) for cell, value in values.values.items()]
        if out.suffix.lower() == ".json":
            write_bytes(out, json.dumps({"dataValues": entries}, indent=1).encode())
        else:
            cells = ([_text(entry.get(key, "")) for key in CSV_KEYS] for entry in entries)
            rows = [Row(each, signed=(CSV_KEYS.index("value"),)) for each in cells]
            write_csv(Table(self.name, [Column(key.lower()) for key in CSV_KEYS], lambda: rows), out)
        exported = Exported(notes=values.notes)
        exported.counts.update({"data values": len(entries), **+values.counts})
        return exported

    def remember(self, store: Store) -> None:
        self._values.remember(store, self._values.values)


def _text(value: str | bool) -> str:
    return "true" if value is True else str(value)


class Dhis2Mapping(Exporter):
    name = "dhis2-mapping"
    takes = frozenset({"form", "metadata", "spec"})
    dates_rows_itself = True

    def write(self, data: Dataset, out: Path) -> Exported:
        if not self.options.metadata and not one_file(out, "mapping.xlsx").exists():
            raise InputError("Give --metadata the JSON file that DHIS2 exports for your data set.")
        drafted = draft(
            data, specs_with_indicators(data.forms, self.options.spec), out, self.options.metadata
        )
        fixed = (mapping.FORMAT, mapping.METADATA)
        at = (mapping.COLUMNS.index("dhis2"),)
        rows = [Row([*e[:-1], hint], () if e.dhis2 or e.kind in fixed else at) for e, hint in drafted]
        write_table(Table("mapping", [*map(Column, mapping.COLUMNS), Column("perhaps")], lambda: rows), out)
        exported, empty = Exported(), [" ".join(filter(None, row.cells[1:4])) for row in rows if row.doubtful]
        exported.counts.update(
            {"rows mapped": sum(bool(e.dhis2) for e, _ in drafted), "rows to fill in": len(empty)}
        )
        exported.notes.append(
            f'Check the column dhis2. Fill in its empty cells with names from DHIS2, or "{mapping.NOT_SENT}".'
        )
        exported.notes += [f"Not mapped: {'; '.join(empty[:30])}{'; …' * (len(empty) > 30)}"] * bool(empty)
        return exported

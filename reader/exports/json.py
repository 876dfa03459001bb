"""The format `json`: one document, with a line for each sheet."""

import json
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import IO, Any

from formkit import files
from formkit.errors import InputError
from formkit.fields.choice import Choice
from reader.exports.base import Exported, Exporter, counted
from reader.exports.bundle import bundle, one_file
from reader.exports.codebook import options_of
from reader.exports.dataset import Dataset
from reader.exports.handwriting import picture_name, save_pictures
from reader.sheets.entries import REVIEW
from reader.sheets.typed_values import as_number
from reader.sheets.views import Column, FormRecord, Sheet

FORMAT = 1
IN_A_BUNDLE = "sheets.json"


class Json(Exporter):
    name = "json"
    takes = Exporter.takes | {"pictures"}

    def write(self, data: Dataset, out: Path) -> Exported:
        exported = Exported()
        if out.suffix.lower() == ".json" and self.options.pictures:
            raise InputError("Pictures need a folder. Give --out a folder, or a name that ends in .zip.")
        if self.options.pictures or out.suffix.lower() == ".zip" or out.is_dir():
            with bundle(out) as new_file:
                saved = save_pictures(data, new_file, exported) if self.options.pictures else {}
                with new_file(IN_A_BUNDLE) as file:
                    _write(data.forms, counted(data.sheets(), exported), saved, file)
        else:
            with files.replacing(one_file(out, IN_A_BUNDLE)) as scratch, scratch.open("wb") as file:
                _write(data.forms, counted(data.sheets(), exported), {}, file)
        return exported


def _write(forms: list[FormRecord], sheets: Iterable[Sheet], saved: dict[str, str], file: IO[bytes]) -> None:
    encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
    columns = {form.id: {(t, c.name): c for t, of in form.tables.items() for c in of} for form in forms}
    reworded = {form.id: form.reworded for form in forms}
    file.write(f'{{"format":{FORMAT},\n"forms":{encode([*map(_described, forms)])},\n"sheets":['.encode())
    for number, sheet in enumerate(sheets):
        document = _document(
            sheet, columns[sheet.template.id], saved.get(sheet.id, "").split(), reworded[sheet.template.id]
        )
        file.write(f"{',' if number else ''}\n{encode(document)}".encode())
    file.write(b"\n]}\n")


def _described(form: FormRecord) -> files.Json:
    fields = [
        {
            "table": table,
            "name": column.name,
            "type": column.kind,
            "label": column.question and column.question.label,
            "personal": column.personal,
            **({"options": options} if (options := options_of(form, table, column)) else {}),
        }
        for table, columns in form.tables.items()
        for column in columns
    ]
    return {"id": form.id, "title": form.versions[-1].spec.title, "fields": fields}


def _document(
    sheet: Sheet,
    columns: dict[tuple[str | None, str], Column],
    pictures: Collection[str],
    reworded: Collection[str],
) -> files.Json:
    slots, fields = sheet.template.spec.slots, dict[str, files.Json]()
    tables: dict[str, dict[int, files.Json]] = {}
    for sheet_page in sheet.pages:
        for path, entry in sheet_page.entries.items():
            slot = slots[path]
            column = columns[slot.table, slot.question.name]
            value = {
                "value": _typed(entry.value, column),
                "status": entry.status,
                "confidence": entry.confidence,
                "page": sheet_page.number,
            }
            if entry.reason:
                value["reason" if entry.status == REVIEW else "note"] = entry.reason
            if slot.column in reworded:
                value["printed_as"] = sheet.wording[slot.column]._asdict()
            if path in pictures:
                value["picture"] = picture_name(sheet.id, path)
            if slot.table:
                tables.setdefault(slot.table, {}).setdefault(slot.row, {"row": slot.row})[column.name] = value
            else:
                fields[column.name] = value
    return {
        "sheet": sheet.id,
        "form": sheet.template.id,
        "version": sheet.template.fingerprint,
        "pages": [
            {"page": sheet_page.number, "file": sheet_page.file, "file_page": sheet_page.page}
            for sheet_page in sheet.pages
        ],
        "missing": sheet.missing,
        "fields": fields,
        "tables": {name: list(rows.values()) for name, rows in tables.items()},
    }


def _typed(text: str, column: Column) -> Any:
    """A value that does not fit its type, such as a half-read number, stays text."""
    if not text:
        return None
    if column.kind == "boolean":
        return text == "yes"
    if column.kind in ("integer", "decimal"):
        return text if (number := as_number(text)) is None else number
    if column.kind == "options" and isinstance(column.question, Choice) and column.question.multiple:
        return text.split()
    return text

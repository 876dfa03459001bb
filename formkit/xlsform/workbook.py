"""Reads an XLSForm as people keep it, and has pyxform check it and work out its structure."""

import re
import unicodedata
from pathlib import Path
from typing import Any, NamedTuple

from formkit.errors import InputError
from formkit.files import Json, read_bytes
from formkit.spreadsheets import HEADER_WITHIN, MAX_MB, Grid, workbook_grids

ROW = "paper_source_row"
"""A column that we add, so that each of pyxform's elements knows its row."""

MAX_SURVEY_ROWS, MAX_CHOICES = 3000, 50_000
_SHOWN = "name label caption image audio video media big-image"
COLUMNS = {
    "survey": f"""type {_SHOWN} hint guidance_hint required required_message relevant relevance constraint
        constraint_message calculation calculate appearance default parameters choice_filter repeat_count
        read_only readonly trigger disabled save_to bind body instance control
        paper_boxes paper_decimals paper_rows paper_lines paper_region paper_clock""",
    "choices": f"list_name value {_SHOWN}",
    "settings": """form_title form_id title id_string name version default_language instance_name public_key
        submission_url namespaces attribute allow_choice_duplicates paper_numerals""",
    "external_choices": "list_name name label",
    "entities": "list_name dataset label entity_id create_if update_if repeat",
}
"""Any other column is someone's own notes."""

TWO_WORD_TYPES = re.compile(r"(?i)^(begin|end|select)[ _-]*(group|repeat|one|multiple)(?![a-z])")


class Survey(NamedTuple):
    tree: Json
    xform: str
    rows: dict[str, list[dict[str, str]]]
    """Each sheet's cells by header, from row 2 on."""


def read_survey(path: Path) -> Survey:
    from pyxform.errors import PyXFormError  # slow to import, and seldom needed
    from pyxform.xls2xform import convert

    sheets = _sheets(path)
    definition: dict[str, Any] = {"fallback_form_name": path.stem, "sheet_names": list(sheets)}
    for name, rows in sheets.items():
        definition[name] = rows if name in ("survey", "choices") else [row for row in rows if row]
        definition[f"{name}_header"] = [{header: None for row in rows for header in row}]
    try:
        result = convert(definition)
    except PyXFormError as error:
        # pyxform names the row of every mistake but an unknown type.
        found = (row[ROW] for row in sheets["survey"] if ROW in row and f"type '{row['type']}'" in str(error))
        place = next((f"survey, row {number}: " for number in found), "")
        raise InputError(f"{path.name} is not a valid XLSForm: {place}{error}") from error
    return Survey(result._pyxform, result.xform, sheets)


def _sheets(path: Path) -> dict[str, list[dict[str, str]]]:
    grids = {_word(title): grid for title, grid in _grids(path).items()}
    filled = [grid for grid in grids.values() if grid]
    if "survey" not in grids and len(filled) == 1:
        grids = {"survey": filled[0]}
    if not grids.get("survey"):
        raise InputError(
            f'{path.name} has no sheet "survey" with questions; it has {", ".join(grids)}. Rename the sheet '
            "of questions, or download the form again as an XLSForm."
        )
    spellings: dict[str, str] = {}
    sheets = {name: _rows(name, grids[name], path, spellings) for name in COLUMNS if grids.get(name)}
    if not any("type" in row for row in sheets["survey"]):
        raise InputError(f'The sheet "survey" of {path.name} has no questions. Is it the right file?')
    lists = {row["list_name"] for row in sheets.get("choices", ()) if "list_name" in row}
    for number, row in enumerate(sheets["survey"], 2):
        if "type" in row:
            row |= {"type": _type(row["type"], lists), ROW: str(number)}
    return sheets


def _grids(path: Path) -> dict[str, Grid]:
    """With pyxform's own text for each cell, so that a choice has the same name here as on a device."""
    from pyxform.xls2json_backends import xls_value_to_unicode, xlsx_value_to_str

    def text(cell: Any) -> str:
        return "" if cell.value is None else str(xlsx_value_to_str(cell.value)).strip()

    if path.suffix.lower() in (".xlsx", ".xlsm"):
        return workbook_grids(path, text, hidden=True)
    if path.suffix.lower() != ".xls":
        raise InputError(f"{path.name} is not a workbook. Give the XLSForm as .xlsx or .xls.")
    import xlrd  # type: ignore[import-untyped]

    data = read_bytes(path, MAX_MB)
    try:
        book = xlrd.open_workbook(file_contents=data)
    except Exception as error:  # xlrd has no one kind of error for a damaged file
        raise InputError(f"{path.name} cannot be opened. Save it again as .xlsx.") from error
    return {
        sheet.name: [
            [xls_value_to_unicode(cell.value, cell.ctype, book.datemode).strip() for cell in row]
            for row in sheet.get_rows()
        ]
        for sheet in book.sheets()
    }


def _evenly_spaced(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).split())


def _word(text: str) -> str:
    return "_".join(text.lower().split())


def _header(cell: str, known: list[str], spellings: dict[str, str]) -> str:
    """Such as `label::English (en)`, or "" for a column that means nothing to an XLSForm.

    A language is spelt in every column as in its first, since pyxform would take it for another one.
    """
    cell = _evenly_spaced(cell)
    first, *rest = re.split(r"\s*::\s*" if "::" in cell else r"\s*:\s*", cell)
    if _word(first) not in known:
        return ""
    return "::".join([_word(first), *(spellings.setdefault(p.casefold().replace(" ", ""), p) for p in rest)])


def _rows(sheet: str, grid: Grid, path: Path, spellings: dict[str, str]) -> list[dict[str, str]]:
    """Empty rows stay, so that pyxform's row numbers are Excel's."""
    if len(grid) > (most := MAX_SURVEY_ROWS if sheet == "survey" else MAX_CHOICES):
        raise InputError(f'The sheet "{sheet}" of {path.name} has over {most:,} rows. Split the form.')
    known = COLUMNS[sheet].split()
    tops = [[_header(cell, known, spellings) for cell in row] for row in grid[:HEADER_WITHIN]]
    top = max(range(len(tops)), key=lambda index: len(set(tops[index]) - {""}))
    headers = tops[top]
    if sheet == "survey" and "type" not in headers:
        raise InputError(f'The sheet "survey" of {path.name} has no column "type". Is it an XLSForm?')
    if twice := [header for header in headers if header and headers.count(header) > 1]:
        raise InputError(f'The sheet "{sheet}" of {path.name} has two columns "{twice[0]}". Remove one.')
    rows: list[dict[str, str]] = [{} for _ in range(top)]
    for row in grid[top + 1 :]:
        cells = zip(headers, row if row != grid[top] else (), strict=False)
        rows.append({header: cell for header, cell in cells if header and cell})
    return rows


def _type(cell: str, lists: set[str]) -> str:
    keyword, *rest = TWO_WORD_TYPES.sub(r"\1_\2", _evenly_spaced(cell)).split(" ")
    spelt = {"or_other": "or_other"} | {name.lower(): name for name in lists}
    rest = [word if word in lists else spelt.get(word.lower(), word) for word in rest]
    return " ".join([keyword.lower().replace("datetime", "dateTime"), *rest])

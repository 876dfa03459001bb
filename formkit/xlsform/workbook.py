"""Reads an XLSForm as people keep it, and has pyxform check it and work out its structure."""

import re
import unicodedata
import zipfile
from pathlib import Path
from typing import Any, NamedTuple

from formkit.errors import InputError
from formkit.files import Json, read_bytes
from formkit.spreadsheets import HEADER_WITHIN, MAX_MB, Grid, is_workbook, read_sheet, workbook_grids

ROW = "paper_source_row"
"""A column that we add, so that each of pyxform's elements knows its row."""

MAX_SURVEY_ROWS, MAX_CHOICES = 3000, 50_000
_SHOWN = "name label caption image audio video media big-image"
COLUMNS = {
    "survey": f"""type {_SHOWN} hint guidance_hint required required_message relevant relevance constraint
        constraint_message calculation calculate appearance default parameters choice_filter repeat_count
        read_only readonly trigger disabled bind body control kobo--score-choices kobo--rank-items
        paper_skip_note paper_boxes paper_decimals paper_rows paper_lines paper_region paper_clock""",
    "choices": f"list_name value {_SHOWN}",
    "settings": """form_title form_id title id_string name version default_language instance_name public_key
        submission_url namespaces attribute allow_choice_duplicates paper_numerals""",
    "external_choices": "list_name name label",
}
"""Any other column is someone's own notes, or means nothing on paper, unless an expression names it."""

BOUND = re.compile(
    r"(bind|body|control)::(relevant|required|constraint|calculate|readonly|appearance|jr:count|jr:constraintMsg(::.*)?)"
)
OWN_META = "meta_of_the_form"
"""pyxform no longer lets a form have a group called meta, so it goes by this name meanwhile."""

DIALECTS = {
    **dict.fromkeys(("calculate_here", "comments", "caseid", "duration", "speed", "sensor_stream"), "hidden"),
    **{f"{edge}_{grid}": f"{edge}_group" for edge in ("begin", "end") for grid in ("score", "rank")},
    "db:person": "text",
    "tel": "text",
    "select_one_external": "select_one",
}
"""The types of SurveyCTO, Kobo and the Community Health Toolkit, and what is nearest in ODK."""

TWO_WORD_TYPES = re.compile(r"(?i)^(begin|end|select)[ _-]*(group|repeat|one|multiple)(?![a-z])")


Sheets = dict[str, list[dict[str, str]]]


class Survey(NamedTuple):
    tree: Json
    xform: str
    rows: Sheets
    """Each sheet's cells by header, from row 2 on."""

    has_entities: bool


def read_survey(path: Path) -> Survey:
    from pyxform.errors import PyXFormError  # slow to import, and seldom needed
    from pyxform.xls2xform import convert

    grids = _grids(path)
    sheets = _sheets(grids, path)
    _as_pyxform_takes_it(sheets, path)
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
    return Survey(result._pyxform, result.xform, sheets, len(grids.get("entities", ())) > 1)


def _sheets(grids: dict[str, Grid], path: Path) -> Sheets:
    filled = [grid for grid in grids.values() if grid]
    if "survey" not in grids and len(filled) == 1:
        grids = {"survey": filled[0]}
    if not grids.get("survey"):
        raise InputError(
            f'{path.name} has no sheet "survey" with questions; it has {", ".join(grids)}. Rename the sheet '
            "of questions, or download the form again as an XLSForm."
        )
    spellings: dict[str, str] = {}
    sheets = {"survey": _rows("survey", grids["survey"], path, spellings)}
    used = _columns_named_in(sheets["survey"])
    others = (name for name in COLUMNS if name not in sheets and grids.get(name))
    sheets |= {
        name: _rows(name, grids[name], path, spellings, {} if name == "settings" else used) for name in others
    }
    if external := sheets.pop("external_choices", None):
        sheets["choices"] = sheets.get("choices", []) + external
    if not any("type" in row for row in sheets["survey"]):
        raise InputError(f'The sheet "survey" of {path.name} has no questions. Is it the right file?')
    lists = {row["list_name"] for row in sheets.get("choices", ()) if "list_name" in row}
    for number, row in enumerate(sheets["survey"], 2):
        if "type" in row:
            row |= {"type": _type(row["type"], lists), ROW: str(number)}
    return sheets


def _columns_named_in(survey: list[dict[str, str]]) -> dict[str, str]:
    """The words that may name a column of choices, by their lower case."""
    texts = (
        cell for row in survey for key, cell in row.items() if key == "choice_filter" or "instance(" in cell
    )
    words = (word for text in texts for word in re.findall(r"\$\{[^}]*\}|'[^']*'|([^\W\d][\w.-]*)", text))
    return {word.lower(): word for word in words if word}


def _as_pyxform_takes_it(sheets: Sheets, path: Path) -> None:
    """Forms that are in use were made for older versions of pyxform, or for its relatives."""
    settings = next(filter(None, sheets.get("settings", ())), {})
    sheets["settings"] = [settings | {"allow_choice_duplicates": "yes"}]
    shared_list = ""
    for row in (row for row in sheets["survey"] if "type" in row):
        keyword, *rest = row["type"].split(" ")
        shared_list = row.pop("kobo--score-choices", "") or row.pop("kobo--rank-items", "") or shared_list
        if keyword in ("score__row", "rank__level"):
            keyword, rest = "select_one", [shared_list]
        elif keyword.endswith("_from_file") and rest and _add_list(sheets, path, rest[0], row):
            keyword, rest[0] = keyword.removesuffix("_from_file"), rest[0].replace(".", "_")
        elif keyword == "tel":
            row["appearance"] = "numbers"
        elif rest[-1:] == ["audit"] or DIALECTS.get(keyword) == "hidden":
            keyword, rest = "hidden", []
            row.pop("calculation", None)
        row["type"] = " ".join([DIALECTS.get(keyword, keyword), *rest])
        if keyword != "range":
            row.pop("parameters", None)
        if row.get("name") == "meta":
            row["name"] = OWN_META


def _add_list(sheets: Sheets, path: Path, file: str, row: dict[str, str]) -> bool:
    """From a file beside the XLSForm, or in the folder where ODK keeps its media."""
    places = (folder / Path(file).name for folder in (path.parent, path.with_name(f"{path.stem}-media")))
    if not (found := next((each for each in places if each.suffix == ".csv" and each.is_file()), None)):
        return False
    name, choices = file.replace(".", "_"), sheets.setdefault("choices", [])
    given = dict(re.findall(r"(value|label)\s*=\s*([^\s,;]+)", row.get("parameters", "")))
    columns = {word: word for word in _columns_named_in(sheets["survey"]).values()}
    columns |= {given.get("value", "name"): "name", given.get("label", "label"): "label"}
    if not any(choice.get("list_name") == name for choice in choices):
        cells = [
            {key: cell for key, cell in each.cells.items() if cell}
            for each in read_sheet(found, columns).rows
        ]
        choices += [{"list_name": name, **each} for each in cells if "name" in each]
    return any(choice.get("list_name") == name for choice in choices)


def _grids(path: Path) -> dict[str, Grid]:
    return {_word(title): grid for title, grid in _grids_by_title(path).items()}


def _grids_by_title(path: Path) -> dict[str, Grid]:
    """With pyxform's own text for each cell, so that a choice has the same name here as on a device."""
    from pyxform.xls2json_backends import xls_value_to_unicode, xlsx_value_to_str

    def text(cell: Any) -> str:
        return "" if cell.value is None else str(xlsx_value_to_str(cell.value)).strip()

    if is_workbook(path) or (path.suffix.lower() == ".xls" and zipfile.is_zipfile(path)):  # merely renamed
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
    header = "::".join(
        [_word(first), *(spellings.setdefault(p.casefold().replace(" ", ""), p) for p in rest)]
    )
    return header if _word(first) not in ("bind", "body", "control") or BOUND.fullmatch(header) else ""


def _rows(
    sheet: str, grid: Grid, path: Path, spellings: dict[str, str], used: dict[str, str] | None = None
) -> list[dict[str, str]]:
    """Empty rows stay, so that pyxform's row numbers are Excel's."""
    if len(grid) > (most := MAX_SURVEY_ROWS if sheet == "survey" else MAX_CHOICES):
        raise InputError(f'The sheet "{sheet}" of {path.name} has over {most:,} rows. Split the form.')
    known = COLUMNS[sheet].split()
    tops = [[_header(cell, known, spellings) for cell in row] for row in grid[:HEADER_WITHIN]]
    top = max(range(len(tops)), key=lambda index: len(set(tops[index]) - {""}))
    headers = [
        own or (used or {}).get(cell.lower(), "") for own, cell in zip(tops[top], grid[top], strict=True)
    ]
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

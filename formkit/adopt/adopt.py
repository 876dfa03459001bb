"""Makes a PDF and a template for someone else's form, from a picture of it and a fields file."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from hashlib import sha256
from itertools import chain, repeat
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from formkit.adopt.blank_reference import without_entries
from formkit.checker import checked_spec
from formkit.errors import Problem, SpecError
from formkit.fields import Field, Question, field_types
from formkit.fields.table import Table
from formkit.files import Json
from formkit.printing.pdf import picture_pdf
from formkit.spec.model import Spec
from formkit.spec.names import as_id
from formkit.spec.schema import (
    FORM_PROPERTIES,
    NEEDS_PLUGIN,
    PLACING_KEYS,
    SPEC_FORMAT,
    by_type,
    document,
    field_schema,
    list_of,
    record,
    ref,
)
from formkit.spec.validate import refuse_newer, validate
from formkit.template.files import Form, current_template, save_form
from formkit.template.model import Box, Cell, Page, Template, fingerprint_of
from formkit.template.versions import edit_time

A4_INCHES = 11.69
MIN_BOX = 6
PAGE = {"type": "integer", "minimum": 1}
BELOW = {**list_of(list_of(ref("box")), maxItems=499), "description": "The column's boxes in each later row."}
BOX = {"box": ref("box")}
BOXES = {"boxes": list_of(ref("box"), minItems=1, maxItems=500)}
OPTION = record({"value": {"type": "string"}, "label": ref("label"), **BOX}, "value", "box")
SIZED_BY_BOXES = {
    "digits": "length",
    "phone": "length",
    "number": "length",
    "letters": "length",
    "tally": "max",
}
ONE_BOX = ("checkbox", "text", "signature", "barcode")
ABOUT_DRAWING = (
    *("other", "groups", "lines", "width", "height", *PLACING_KEYS),
    *("option_columns", "picture_height", "coded", "code_key", "answers"),
)
OPEN_CELL_SIZES: Json = {"digits": {"length": 20, "min_length": 1}, "number": {"length": 12}}
"""For an open cell whose field sets no limit of its own."""

TURN = {
    **list_of({"enum": [0, 90, 180, 270]}),
    "description": "Degrees clockwise for each page of the reference. The boxes are those of the turned "
    "pages.",
}


def _adoptable_schema(kind: type[Field], **extra: Json) -> Json:
    """A type's own keys, with boxes in the place of those that give its size."""
    name, schema = kind.type_name, field_schema(kind)
    geometry = (
        {"options": list_of(OPTION, minItems=1)} if name == "choice" else BOX if name in ONE_BOX else BOXES
    )
    dropped = (*ABOUT_DRAWING, SIZED_BY_BOXES.get(name))
    own = {key: rule for key, rule in schema["properties"].items() if key not in dropped}
    required = dict.fromkeys([*(key for key in schema["required"] if key not in dropped), *geometry])
    if "writing" not in kind.properties:
        return record({**own, **extra, **geometry}, *required)
    sized = {key: rule for key, rule in schema["properties"].items() if key == SIZED_BY_BOXES.get(name)}
    either = record({**own, **sized, **extra, **BOX, **BOXES}, *(key for key in required if key != "boxes"))
    return {**either, "if": {"required": ["box"]}, "else": {"required": ["boxes"]}}


def fields_file_schema() -> Json:
    kinds = {n: k for n, k in field_types().items() if issubclass(k, Question) and not k.given_at_printing}
    columns = by_type(
        {name: _adoptable_schema(kind, below=BELOW) for name, kind in kinds.items()}, NEEDS_PLUGIN
    )
    table = {
        "type": {},
        **{key: ref(key) for key in ("name", "label", "relevant")},
        **{key: Table.properties[key] for key in ("writing", "rows_of")},
        "page": PAGE,
        "columns": list_of(columns, minItems=1, maxItems=60),
    }
    fields = {name: _adoptable_schema(kind, page=PAGE) for name, kind in kinds.items()}
    fields["table"] = record(table, "name", "columns")
    properties = {
        **FORM_PROPERTIES,
        "size": list_of({"type": "number", "minimum": 1}, minItems=2, maxItems=2),
        "turn": TURN,
        "reference_is_blank": {"type": "boolean"},
        "fields": list_of(by_type(fields, NEEDS_PLUGIN), minItems=1, maxItems=1000),
    }
    return document("formkit fields file", record(properties, "fields"))


def turned(pictures: Sequence[NDArray[np.uint8]], description: Json) -> list[NDArray[np.uint8]]:
    """The reference's pages the right way up."""
    turns = chain(description.get("turn", ()), repeat(0))
    return [
        np.ascontiguousarray(np.rot90(p, -int(turn) // 90)) for p, turn in zip(pictures, turns, strict=False)
    ]


def locate(
    pictures: Sequence[NDArray[np.uint8]], description: Any, default_id: str, folder: Path = Path()
) -> tuple[Spec, list[Page]]:
    """Check a fields file against its reference, and write nothing. The arguments are those of `adopt`."""
    refuse_newer(description, SPEC_FORMAT, "The fields file")
    validate(description, fields_file_schema())
    spec = checked_spec(
        {
            "id": as_id(default_id),
            "correction": "none",
            **{key: value for key, value in description.items() if key in FORM_PROPERTIES},
            "fields": [_settings(field, description.get("writing")) for field in description["fields"]],
        },
        folder,
        laid_out=False,
    )
    return spec, _pages(turned(pictures, description), description, spec)


def adopt(
    pictures: Sequence[NDArray[np.uint8]], description: Any, out: Path, default_id: str, folder: Path = Path()
) -> Form:
    """`pictures` are the reference's pages in grey, and `description` is the fields file's JSON.

    The files of master lists are looked for in `folder`.
    """
    spec, pages = locate(pictures, description, default_id, folder)
    pictures = turned(pictures, description)
    if not description.get("reference_is_blank", True):
        pictures = [
            without_entries(picture, page.cells) for picture, page in zip(pictures, pages, strict=True)
        ]
    # Two forms with the same boxes differ only in their print, so that counts too.
    print_digest = sha256(b"".join(picture.tobytes() for picture in pictures)).hexdigest()
    dpi = round(max(pages[0].size) / A4_INCHES)
    template = Template(spec, fingerprint_of(spec, pages, print_digest), dpi, tuple(pages))
    template = replace(template, edited=edit_time(spec, current_template(spec.id, out)))
    return save_form(
        template, picture_pdf(template.as_attached(None), [Image.fromarray(p) for p in pictures]), out
    )


def _is_free(field: Json, writing: str | None) -> bool:
    """On a form with free writing, a field that lists several boxes still has one digit in each."""
    if "writing" not in field_types()[field["type"]].properties or "columns" in field:
        return False
    if "writing" in field:
        return bool(field["writing"] == "free")
    return "box" in field or (writing == "free" and len(field["boxes"]) == 1)


def _settings(field: Json, writing: str | None) -> Json:
    """The field as a spec would give it. `writing` is that of the table or form that it is in."""
    settings = {key: value for key, value in field.items() if key not in ("page", "box", "boxes", "below")}
    if field["type"] == "table":
        settings["columns"] = [
            _settings(column, field.get("writing", writing)) for column in field["columns"]
        ]
        settings["rows"] = 1 + len(field["columns"][0].get("below", ()))
    elif writing == "free" and "writing" in field_types()[field["type"]].properties:
        settings["writing"] = "boxes"
    if _is_free(field, writing):
        unlimited = {} if {"length", "max"} & field.keys() else OPEN_CELL_SIZES.get(field["type"], {})
        settings = {**unlimited, **settings, "writing": "free"}
    elif field["type"] in SIZED_BY_BOXES:
        has_minus = field["type"] == "number" and field.get("min", 0) < 0
        settings[SIZED_BY_BOXES[field["type"]]] = (
            len(list(_boxes(field))) - field.get("decimals", 0) - has_minus
        )
    if "options" in field:
        settings["options"] = [{k: v for k, v in o.items() if k != "box"} for o in field["options"]]
        settings.setdefault("multiple", True)
    return settings


def _boxes(field: Json) -> Iterator[tuple[str, Box]]:
    """Each box, after its path in the field."""
    if "box" in field:
        yield ".box", field["box"]
    for index, box in enumerate(field.get("boxes", ())):
        yield f".boxes[{index}]", box
    for index, option in enumerate(field.get("options", ())):
        yield f".options[{index}].box", option["box"]


def _rows(column: Json, path: str) -> list[tuple[str, list[tuple[str, Box]]]]:
    """Each row's place in the file, and its boxes after theirs. Only a table's column has several rows."""
    rows = [(f"{path}.boxes", [(path + at, box) for at, box in _boxes(column)])]
    for row, boxes in enumerate(column.get("below", ())):
        here = f"{path}.below[{row}]"
        rows.append((here, [(f"{here}[{index}]", box) for index, box in enumerate(boxes)]))
    return rows


def _located(field: Json, path: str, spec: Spec, problems: list[Problem]) -> Iterator[tuple[str, Cell]]:
    """Each cell of a field or table, after the place in the file that gives its box."""
    answers = {} if "columns" in field else {field["name"]: _rows(field, path)[0]}
    for index, column in enumerate(field.get("columns", ())):
        here, wanted = f"{path}.columns[{index}]", len(field["columns"][0].get("below", ()))
        if (given := len(column.get("below", ()))) != wanted:
            message = f"has {given} rows. Give {wanted}, as the first column does."
            problems.append(Problem(f"{here}.below", message))
            continue
        for number, row in enumerate(_rows(column, here), 1):
            answers[f"{field['name']}[{number}].{column['name']}"] = row
    for name, (where, boxes) in answers.items():
        places = spec.slots[name].question.places()
        if len(boxes) != len(places):
            problems.append(Problem(where, f"has {len(boxes)} boxes. Give {len(places)}, in writing order."))
            continue
        for (at, box), place in zip(boxes, places, strict=True):
            yield at, Cell(name, place.kind, box, place.option, place.numerals)


def _pages(pictures: Sequence[NDArray[np.uint8]], description: Json, spec: Spec) -> list[Page]:
    sizes = [(picture.shape[1], picture.shape[0]) for picture in pictures]
    stated = description.get("size", sizes[0])
    scale = sizes[0][0] / stated[0]
    if abs(stated[1] * scale / sizes[0][1] - 1) > 0.01:
        message = f"{stated} is not the shape of the reference, {list(sizes[0])}. Is it the right picture?"
        raise SpecError([Problem("$.size", message)])
    cells: list[list[Cell]] = [[] for _ in pictures]
    problems = []
    for index, field in enumerate(description["fields"]):
        path, page = f"$.fields[{index}]", int(field.get("page", 1))
        if page > len(pictures):
            problems.append(
                Problem(f"{path}.page", f"the reference ends at page {len(pictures)}. Count from 1.")
            )
            continue
        for at, cell in _located(field, path, spec, problems):
            x, y, width, height = (round(value * scale) for value in cell.box)
            if x + width > sizes[page - 1][0] or y + height > sizes[page - 1][1]:
                problems.append(Problem(at, "lies outside the page. Give x, y, width and height."))
            elif min(width, height) < MIN_BOX:
                problems.append(Problem(at, f"is under {MIN_BOX} pixels. Use a finer reference."))
            cells[page - 1].append(replace(cell, box=(x, y, width, height)))
    if problems:
        raise SpecError(problems)
    return [Page(size, tuple(on_page)) for size, on_page in zip(sizes, cells, strict=True)]

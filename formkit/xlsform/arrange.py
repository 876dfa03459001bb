"""Gives an XLSForm's questions their fields and names, and arranges them in sections and tables."""

import re
from collections.abc import Iterator
from itertools import count
from string import ascii_uppercase

from formkit.checker import RESULT_COLUMNS
from formkit.drawing.style import Label, all_wordings
from formkit.files import Json
from formkit.rules.plain_words import say, worded_in
from formkit.spec.names import as_id
from formkit.xlsform.elements import Element
from formkit.xlsform.questions import fields_for, texts_of
from formkit.xlsform.remarks import UnprintableError
from formkit.xlsform.wording import Wording, as_label
from formkit.xlsform.workbook import ROW

MAX_NAME, MAX_ROWS, MAX_INFERRED_ROWS, MAX_INFERRED_CELLS = 56, 500, 40, 400
WIDE = 10
"""A table with more columns gets fewer rows."""

ROWS_ACROSS = 4
"""With so few rows, its questions run down the page and get numbers."""

USUAL_ROWS, ROWS_IF_WIDE, ROWS_IF_VERY_WIDE = 10, 6, 3
SECTIONS = ("group", "repeat", "survey", "loop")
TODAY = re.compile(r"\b(today|now)\(")
JUST_TODAY = re.compile(r"(once\()?\s*(today|now)\(\s*\)\s*\)?")
DATE_OF_INTERVIEW = re.compile(
    r"(?i)today|date|(interview|survey|assessment|visit|int|s)_?date|date_?(of_?)?(interview|survey|assessment)"
)
OWN_NUMBER = re.compile(
    r"\(?(?:Q\.? ?)?([A-Z]{0,3}\.?\d{1,4}(?:[._]\d{1,3}){0,3}[a-z]?)(?:[.):]+|\s[-–])?\s+(?=\S)"
)
MOSTLY = 0.7
"""The share of labels that must begin with a number for those to be the form's own numbers."""


class Taken:
    """The names that are in use, in any letter case."""

    def __init__(self, names: tuple[str, ...] = (*RESULT_COLUMNS, "row")) -> None:
        self._names = set(names)

    def copy(self) -> "Taken":
        return Taken(tuple(self._names))

    def free(self, wish: str, endings: tuple[str, ...] = ("",)) -> str:
        stem = as_id(wish.replace(":", "_")[:MAX_NAME].rstrip("."))
        names = (f"{stem}_{number}" if number > 1 else stem for number in count(1))
        name = next(n for n in names if self._names.isdisjoint(n.casefold() + ending for ending in endings))
        self._names.update(name.casefold() + ending for ending in endings)
        return name


def choose_fields(survey: Element, wording: Wording, taken: Taken) -> None:
    """Give each question its fields, under a name that no other has."""
    for element in survey.descendants():
        if "label" in element.appearance and not element.name.startswith("reserved_name"):
            element.leave_off("it only heads the choices of the questions below it.")
        if element.is_calculated or _is_pyxforms_own(element) or element.type in set(SECTIONS) - {"repeat"}:
            continue
        if element.repeat and (element.type == "repeat" or element.repeat.repeat):
            element.leave_off("a table cannot hold another table. Make the inner repeat a form of its own.")
            continue
        try:
            element.fields = [{"type": "table"}] if element.type == "repeat" else fields_for(element, wording)
        except UnprintableError as error:
            element.leave_off(f"{error}.", error.kind)
        if element.fields and element.type != "note":
            _name(element, taken)


def _name(element: Element, taken: Taken) -> None:
    endings = ("", "_time")[: len(element.fields)]
    if element.type == "rank":
        endings = tuple(f"_{place}" for place in range(1, len(element.fields) + 1))
    element.field_name = taken.free(element.name, ("", *endings))
    named = zip(element.fields, endings, strict=True)
    element.fields = [
        {"type": each["type"], "name": element.field_name + ending} | each for each, ending in named
    ]
    if element.field_name != element.name:
        element.remark(
            "changed", f"it is called {element.field_name} in the results, where its own name is taken."
        )


def _is_pyxforms_own(element: Element) -> bool:
    in_meta = element.parent and element.parent.name == "meta" and ROW not in element.source
    return bool(in_meta) or "label" in element.appearance or element.name.startswith("generated_table_list")


def date_of_interview(survey: Element, wording: Wording, taken: Taken) -> tuple[str, list[Json]]:
    """The field that stands for a tablet's today(), and what has to be added to the form to have one."""
    every = list(survey.descendants())
    sure = [e for e in every if not e.repeat and not any(a.bound("relevant") for a in (e, *e.ancestors()))]
    for element in (each for each in sure if each.fields and each.type in ("date", "dateTime")):
        starts_as = element.source.get("default", element.bound("calculate"))
        if JUST_TODAY.fullmatch(starts_as) or DATE_OF_INTERVIEW.fullmatch(element.name):
            if any(each.type == "today" or _uses_today(each) for each in every):
                element.remark("assumed", "it is taken for the day on which the form is filled in.")
            for each in every:
                if each.type == "today":
                    each.become_calculation(f"${{{element.name}}}")
            return element.field_name, []
    own = next((each for each in every if each.type == "today" and not each.repeat), None)
    label = as_label({code: say("today", code) for code in worded_in(tuple(wording.languages))})
    field: Json = {
        "type": "date",
        "name": taken.free(own.name if own else "today"),
        "label": label,
        "required": True,
    }
    for each in every:
        if each.type == "today":
            each.become_calculation("today()")
    if own:  # the results then have its column, as a tablet's have
        own.source = {key: value for key, value in own.source.items() if key != "bind"}
        own.fields, own.field_name, own.printed_first = [field], field["name"], True
        own.remark("changed", "paper asks for today's date.")
    return field["name"], [field]


def _uses_today(element: Element) -> bool:
    return any(
        TODAY.search(element.bound(key)) for key in ("relevant", "constraint", "calculate", "required")
    )


def arranged(section: Element, wording: Wording) -> list[Json]:
    """The fields of a group, or of the whole survey."""
    fields = []
    for element in section.children:
        if element.type == "repeat" and element.fields:
            fields += _table(element, wording)
        elif element.type in SECTIONS and element.type != "repeat":
            fields += _group(element, wording)
        elif not element.printed_first:
            fields += element.fields
    return fields


def _group(group: Element, wording: Wording) -> list[Json]:
    moved = (child for child in group.children if child.name.startswith("generated_table_list"))
    inner = arranged(group, wording)
    if not inner:
        if ROW in group.source and wording.label(group.source.get("label")) and not group.never_applies:
            group.leave_off("nothing in it is on paper.")
        return []
    heading = texts_of(next(moved, group), wording)
    if not heading and not group.bound("relevant"):
        return inner
    group.fields = [{"type": "group", **heading, "fields": inner}]
    return group.fields


def _table(repeat: Element, wording: Wording) -> list[Json]:
    """A note becomes the hint of the column after it or, if it has a condition, stands above the table."""
    above, columns, waiting = list[Json](), list[Json](), list[Element]()
    asked = {each for each in repeat.descendants() if each.fields and each.type != "note"}
    for inner in (each for each in repeat.descendants() if each.fields):
        if inner.type == "note":
            waiting += [] if inner.bound("relevant") else [inner]
            above += inner.fields if inner.bound("relevant") else []
            continue
        hints = [note.fields.pop()["label"] for note in waiting] + [inner.fields[0].get("hint", "")]
        if waiting:
            inner.fields[0]["hint"], waiting = wording.joined(hints), []
        groups = (
            group for group in inner.ancestors() if group.repeat and not asked <= set(group.descendants())
        )
        if heading := next(filter(None, (wording.label(group.source.get("label")) for group in groups)), ""):
            for field in inner.fields:
                field["under"] = heading
        columns += inner.fields
    above += [field for note in waiting for field in note.fields]
    if not columns:
        repeat.leave_off("none of its questions can go into a table.")
        for inner in repeat.descendants():
            inner.fields = []
        return []
    repeat.fields[0] |= {**texts_of(repeat, wording), "rows": _rows(repeat, len(columns)), "columns": columns}
    table = repeat.fields[0]
    table.setdefault("label", repeat.name.removesuffix("_repeat").replace("_", " ").capitalize())
    if len(columns) > WIDE and table["rows"] <= ROWS_ACROSS:
        table["split"] = "down"
    return above + repeat.fields


def _rows(repeat: Element, columns: int) -> int:
    if rows := repeat.whole_number("paper_rows", MAX_ROWS):
        return rows
    *_, survey = repeat.ancestors()
    named, text = {f"${{{element.name}}}": element for element in survey.descendants()}, repeat.row_count
    try:
        most = named[text].most if text in named else float(text)
    except ValueError:
        most = None
    allowed = MAX_ROWS if text.isdecimal() else min(MAX_INFERRED_ROWS, MAX_INFERRED_CELLS // columns)
    if most and 1 <= most <= allowed:
        return int(most)
    rows = USUAL_ROWS if columns <= WIDE else ROWS_IF_WIDE if columns <= 1.5 * WIDE else ROWS_IF_VERY_WIDE
    repeat.remark("assumed", f"{rows} rows. To change that, add a column paper_rows.")
    return rows


def _asking(fields: list[Json]) -> Iterator[Json]:
    for field in fields:
        if "fields" in field:
            yield from _asking(field["fields"])
        elif field["type"] != "note":
            yield field


def number_questions(fields: list[Json]) -> None:
    """Labels that begin with their own numbers keep those. A wide table's columns get A1, A2 and so on."""
    asking = list(_asking(fields))
    every = [each for field in asking for each in (field, *field.get("columns", ()))]
    own = [_own_number(field.get("label", "")) for field in every]
    found = list(filter(None, own))
    if len(found) >= max(2, MOSTLY * len(every)) and len(set(found)) == len(found):
        for field, number in zip(every, own, strict=True):
            field["number"] = number
            if number:
                field["label"] = _without_number(field["label"])
        return
    wide = (field for field in asking if field.get("split") == "down")
    for letter, table in zip(ascii_uppercase, wide, strict=False):
        for number_in_row, column in enumerate(table["columns"], 1):
            column["number"] = f"{letter}{number_in_row}"


def _own_number(label: Label) -> str:
    found = OWN_NUMBER.match(next(iter(all_wordings(label))))
    return found[1] if found and len(found[1]) <= 12 else ""


def _without_number(label: Label) -> Label:
    if isinstance(label, str):
        return label[found.end() :] if (found := OWN_NUMBER.match(label)) else label
    return {code: str(_without_number(text)) for code, text in label.items()}

"""Arranges an XLSForm's questions as sections, grids and tables that fit the page."""

from collections.abc import Iterator
from math import inf

from formkit.checker import RESULT_COLUMNS
from formkit.errors import SpecError
from formkit.fields import Room
from formkit.fields.base import ROOMY_BOX
from formkit.fields.nesting import pieces_of
from formkit.fields.registry import make_field
from formkit.files import Json
from formkit.layout.flow import LAST_RESORT_BOX
from formkit.layout.page_frame import MARGIN
from formkit.spec.model import Spec
from formkit.xlsform.elements import Element
from formkit.xlsform.from_xpath import parse
from formkit.xlsform.limits import ceiling
from formkit.xlsform.questions import fields_for, texts_of
from formkit.xlsform.remarks import UnprintableError
from formkit.xlsform.wording import Wording
from formkit.xlsform.workbook import ROW

DEFAULT_ROWS, MAX_INFERRED_ROWS, MAX_NAME = 10, 40, 56
SECTIONS = ("group", "repeat", "survey", "loop")
ABREAST = ("number", "digits", "phone", "date", "time", "choice", "text")
WORTH_A_ROW = 0.7
OWN_RULES = ("relevant", "constraint")


def choose_fields(survey: Element, wording: Wording) -> None:
    """Give each question its fields, under a name that no other has."""
    taken = {*RESULT_COLUMNS, "row"}
    for element in survey.descendants():
        if "label" in element.appearance and not element.name.startswith("reserved_name"):
            element.leave_off("it only heads the choices of the questions below it.")
        elif element.type == "group" and element.repeat and "label" in element.source:
            element.remark("changed", "a table has no sections, so its heading is not printed.")
        if _is_pyxforms_own(element) or (element.type in SECTIONS and element.type != "repeat"):
            continue
        if element.repeat and (element.type == "repeat" or element.repeat.repeat):
            element.leave_off("a table cannot hold another table. Make the inner repeat a form of its own.")
            continue
        element.field_name = _free_name(element, taken)
        try:
            element.fields = [] if element.type == "repeat" else fields_for(element, wording)
        except UnprintableError as error:
            element.leave_off(f"{error}.")


def _is_pyxforms_own(element: Element) -> bool:
    in_meta = element.parent and element.parent.name == "meta" and ROW not in element.source
    return bool(in_meta) or "label" in element.appearance or element.name.startswith("generated_table_list")


def _free_name(element: Element, taken: set[str]) -> str:
    stem = element.name.replace(":", "_")[:MAX_NAME].rstrip(".")
    names = (stem, *(f"{stem}_{number}" for number in range(2, len(taken) + 3)))
    endings = ("", "_time") if element.type == "dateTime" else ("",)
    name = next(n for n in names if taken.isdisjoint(n.casefold() + ending for ending in endings))
    taken.update(name.casefold() + ending for ending in endings)
    if name != element.name and element.type != "note":
        element.remark("changed", f"it is called {name} in the results, where its own name is taken.")
    return name


class Arranger:
    """`form` holds the spec's settings beside its fields. Without a font nothing can be measured."""

    def __init__(self, form: Json, wording: Wording, has_font: bool) -> None:
        self._spec, self._wording, self._has_font = Spec({**form, "fields": []}), wording, has_font

    def _height(self, settings: Json, box_width: float = ROOMY_BOX) -> float:
        """Endless if the field does not fit the page's width."""
        room = Room(self._spec.paper[0] - 2 * MARGIN, box_width)
        try:
            pieces = pieces_of({"": make_field(settings, self._spec.style)}, room)
        except SpecError:
            return inf
        return sum(piece.drawing.height for piece in pieces) + room.gap

    def _fits(self, settings: Json) -> bool:
        return not self._has_font or self._height(settings, LAST_RESORT_BOX) < inf

    def holds(self, columns: list[Element]) -> bool:
        fields = [field for column in columns for field in column.fields]
        return self._fits({"type": "table", "name": "table", "rows": 1, "columns": fields})

    def fields(self, section: Element) -> list[Json]:
        """Short questions stand two abreast where that saves paper."""
        arranged: list[Json] = []
        for field in (field for child in section.children for field in self._arranged(child)):
            pair = [*arranged[-1:], field]
            if len(pair) == 2 and all(each["type"] in ABREAST and "lines" not in each for each in pair):
                row = {"type": "row", "fields": pair}
                if self._height(row) < WORTH_A_ROW * sum(map(self._height, pair)):
                    arranged[-1] = row
                    continue
            arranged.append(field)
        return arranged

    def _arranged(self, element: Element) -> list[Json]:
        if element.type == "repeat":
            return self._tables(element)
        if element.type in SECTIONS:
            element.fields = self._matrix(element) or self._group(element)
        return element.fields

    def _group(self, group: Element) -> list[Json]:
        if not (inner := self.fields(group)):
            if ROW in group.source:
                group.leave_off("nothing in it is on paper.")
            return []
        return [{"type": "group", **self._heading(group), "fields": inner}]

    def _heading(self, group: Element) -> Json:
        moved = (child for child in group.children if child.name.startswith("generated_table_list"))
        return texts_of(next(moved, group), self._wording)

    def _matrix(self, group: Element) -> list[Json]:
        """A grid on the device stays one, if its questions differ in nothing but their labels."""
        rows = [child for child in group.children if not _is_pyxforms_own(child)]
        if len(rows) < 2 or not all("list-nolabel" in row.appearance and row.fields for row in rows):
            return []
        shared = [{k: v for k, v in row.fields[0].items() if k not in ("name", "label")} for row in rows]
        if any(own != shared[0] or "hint" in own for own in shared):
            return []
        has_own_rules = any(row.bound(key) for row in rows for key in OWN_RULES)
        if has_own_rules or len({row.bound("required") for row in rows}) > 1:
            return []
        questions = [{key: r.fields[0][key] for key in ("name", "label") if key in r.fields[0]} for r in rows]
        matrix = {**shared[0], "type": "matrix", "name": group.name, "label": "", **self._heading(group)}
        matrix["questions"] = questions
        if not self._fits(matrix):
            return []
        for row in rows:
            row.fields, row.field_name = [matrix], f"{group.name}_{row.field_name}"
        group.remark("changed", f"it is a grid, whose answers are called {rows[0].field_name} and so on.")
        return [{"type": "group", "fields": [matrix]}]

    def _tables(self, repeat: Element) -> list[Json]:
        notes = [field for inner in repeat.descendants() if inner.type == "note" for field in inner.fields]
        parts = list(self._parts(columns_of(repeat)))
        if not parts:
            repeat.leave_off("none of its questions can go into a table.")
            return notes
        rows, texts = _rows(repeat), texts_of(repeat, self._wording)
        for number, columns in enumerate(parts, 1):
            name = repeat.field_name if number == 1 else f"{repeat.field_name}_part{number}"
            for column in columns:
                column.table = name
            fields = [field for column in columns for field in column.fields]
            repeat.fields.append({"type": "table", "name": name, **texts, "rows": rows, "columns": fields})
        if len(parts) > 1:
            repeat.remark(
                "changed", f"it is too wide for one table, so it is {len(parts)} with the same rows."
            )
        return notes + repeat.fields

    def _parts(self, columns: list[Element]) -> Iterator[list[Element]]:
        part: list[Element] = []
        for column in columns:
            if self.holds([*part, column]):
                part.append(column)
            elif self.holds([column]):
                yield part
                part = [column]
            else:
                column.leave_off("it is too wide for a table. Give it fewer or shorter choices.")
        yield from [part] if part else []


def columns_of(repeat: Element) -> list[Element]:
    return [inner for inner in repeat.descendants() if inner.fields and inner.type != "note"]


def _rows(repeat: Element) -> int:
    if rows := repeat.whole_number("paper_rows"):
        return rows
    count = str(repeat.source.get("control", {}).get("jr:count", ""))
    *_, survey = repeat.ancestors()
    named = {f"${{{element.name}}}": element for element in survey.descendants()}
    if count in named and named[count].bound("calculate"):
        count = named[count].bound("calculate")
    try:
        most = ceiling(parse(named[count].bound("constraint"))) if count in named else float(count)
    except (UnprintableError, ValueError):
        most = None
    if count and not count.isdecimal():
        repeat.remark("not checked", f"the number of filled rows is not compared with {count}.")
    if most and 1 <= most <= (500 if count.isdecimal() else MAX_INFERRED_ROWS):
        return int(most)
    repeat.remark("assumed", f"{DEFAULT_ROWS} rows. To change that, add a column paper_rows.")
    return DEFAULT_ROWS

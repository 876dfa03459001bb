"""A row of the survey sheet, and what becomes of it on paper."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field

from formkit.files import Json
from formkit.xlsform.remarks import Kind, Remark
from formkit.xlsform.workbook import ROW

TYPES = {
    "select one": "select_one",
    "select all that apply": "select_multiple",
    "int": "integer",
    "string": "text",
    "photo": "image",
    "trigger": "acknowledge",
    "datetime": "dateTime",
}


@dataclass(eq=False)
class Element:
    source: Json
    """What pyxform made of the row."""

    row: int
    parent: "Element | None"
    remarks: list[Remark]
    """The whole form's."""

    children: list["Element"] = field(default_factory=list)
    fields: list[Json] = field(default_factory=list)
    """The settings of its fields in the spec. Empty if it is not on paper."""

    field_name: str = ""
    table: str | None = None
    calculation: str = ""
    """What it calculates, in the language of rules, if it can be said there."""

    constraints: list[ast.expr] = field(default_factory=list)
    """The parts of its constraint that its field's settings do not cover."""

    values: dict[str, str] = field(default_factory=dict)
    """The choices' names, by the options' values where those differ."""

    @classmethod
    def of(cls, source: Json, parent: "Element | None" = None, row: int = 1) -> "Element":
        element = cls(source, int(source.get(ROW, row)), parent, parent.remarks if parent else [])
        row = element.row
        for child in source.get("children", ()):
            element.children.append(cls.of(child, element, row))
            row = element.children[-1].row  # what pyxform adds belongs to the row before it
        return element

    @property
    def name(self) -> str:
        return str(self.source["name"])

    @property
    def type(self) -> str:
        return TYPES.get(self.source["type"], str(self.source["type"]))

    @property
    def appearance(self) -> list[str]:
        return str(self.source.get("control", {}).get("appearance", "")).lower().split()

    @property
    def repeat(self) -> "Element | None":
        return next((above for above in self.ancestors() if above.type == "repeat"), None)

    def bound(self, key: str) -> str:
        return str(self.source.get("bind", {}).get(key, ""))

    def ancestors(self) -> Iterator["Element"]:
        if self.parent:
            yield self.parent
            yield from self.parent.ancestors()

    def descendants(self) -> Iterator["Element"]:
        for child in self.children:
            yield child
            yield from child.descendants()

    def remark(self, kind: Kind, message: str) -> None:
        self.remarks.append(Remark(kind, "survey", self.row, self.name, message))

    def leave_off(self, reason: str) -> None:
        self.remarks[:] = [r for r in self.remarks if (r.row, r.name) != (self.row, self.name)]
        self.remark("left off", reason)
        self.fields, self.field_name = [], ""

    def whole_number(self, column: str) -> int | None:
        """The value of one of the columns that size things on paper."""
        text = str(self.source.get(column, ""))
        if text.isdecimal() and len(text) < 5:
            return int(text)
        if text:
            self.remark("assumed", f'{column} is "{text}", which is no whole number, so it was passed over.')
        return None

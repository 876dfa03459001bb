"""A row of the survey sheet, and what becomes of it on paper."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field

from formkit.files import Json
from formkit.rules.terms import converts
from formkit.xlsform.remarks import Kind, Remark
from formkit.xlsform.workbook import OWN_META, ROW

TYPES = {
    "select one": "select_one",
    "select all that apply": "select_multiple",
    "int": "integer",
    "string": "text",
    "photo": "image",
    "trigger": "acknowledge",
    "datetime": "dateTime",
}
MOST_BOXES = 40
YES = ("yes", "true", "true()", "1")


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
    printed_first: bool = False
    never_applies: bool = False
    calculation: str = ""
    """What it calculates, in the language of rules, if it can be said there."""

    constraints: list[ast.expr] = field(default_factory=list)
    """The parts of its constraint that its field's settings do not cover."""

    most: float | None = None
    """The largest number that its constraint lets pass."""

    choices: dict[str, Json] = field(default_factory=dict)
    """The rows of its list, by their options' values."""

    values: dict[str, str] = field(default_factory=dict)
    """The choices' names, by the options' values where those differ."""

    filters: list[ast.expr] = field(default_factory=list)
    """The parts of its choice_filter that its cascade does not cover."""

    links: list[tuple[str, str]] = field(default_factory=list)
    """Those that it does cover, each as a column of the list and a question."""

    parent_choice: "Element | None" = None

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

    @property
    def is_hidden(self) -> bool:
        return self.type == "hidden" or any("hidden" in each.appearance for each in (self, *self.ancestors()))

    @property
    def is_calculated(self) -> bool:
        """A question that only starts with a calculated value, which people may change, is not."""
        if not (text := self.bound("calculate")) or self.type == "note":
            return False
        shown = self.type != "calculate" and "label" in self.source and not self.is_hidden
        open_to_change = "trigger" in self.source or text.startswith("once(")
        return not (shown and open_to_change and self.bound("readonly").lower() not in YES)

    @property
    def is_numbered(self) -> bool:
        """Whether a rule takes its text for a number by itself."""
        return (
            bool(self.choices)
            and not self.values
            and all(converts(value, "number") for value in self.choices)
        )

    @property
    def row_count(self) -> str:
        """Of a repeat. pyxform moves an expression into a calculation of its own."""
        text = str(self.source.get("control", {}).get("jr:count", ""))
        siblings = self.parent.children if self.parent else []
        moved = (each for each in siblings if f"${{{each.name}}}" == text and ROW not in each.source)
        return next((each.bound("calculate") for each in moved), text)

    def options_called(self, name: str | float, *, remark: bool = True) -> list[str]:
        """The options that have this name on a tablet."""
        names = {value: choice["name"] for value, choice in self.choices.items()}
        if isinstance(name, str):
            found = [value for value, own in names.items() if own == name]
        else:
            found = [value for value, own in names.items() if converts(own, "number") and float(own) == name]
        if remark and not found:
            self.remark("changed", f"a rule tests it for {name}, which is none of its choices.")
        return found

    def become_calculation(self, xpath: str) -> None:
        self.remarks[:] = [r for r in self.remarks if (r.row, r.name) != (self.row, self.name)]
        self.source = {"name": self.name, "type": "date", ROW: self.row, "bind": {"calculate": xpath}}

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
        self.remarks.append(Remark(kind, "survey", self.row, self.name.replace(OWN_META, "meta"), message))

    def leave_off(self, reason: str, kind: Kind = "left off") -> None:
        self.remarks[:] = [r for r in self.remarks if (r.row, r.name) != (self.row, self.name)]
        self.remark(kind, reason)
        self.fields, self.field_name = [], ""

    def whole_number(self, column: str, most: int = MOST_BOXES) -> int | None:
        """The value of one of the columns that size things on paper."""
        text = str(self.source.get(column, ""))
        if text.isdecimal() and len(text) < 5 and int(text) <= most:
            return int(text)
        if text:
            self.remark(
                "assumed",
                f'{column} is "{text}", which is no whole number up to {most}, so it was passed over.',
            )
        return None

"""A form as its author described it."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from formkit.drawing.phrases import RIGHT_TO_LEFT, base_language, guess_language
from formkit.drawing.style import Label, Style, scripts_of
from formkit.fields import Field, Question, Slot
from formkit.fields.nesting import fields_under, walk
from formkit.files import Json
from formkit.spec.master_lists import known_values
from formkit.spec.numbering import number_questions
from formkit.spec.schema import PAPERS

UNPRINTED = ("lists", "list_match", "xlsform", "calculations", "indicators", "row_labels")
"""Keys below which "label" is no printed label, or may be a column's name."""


class Wording(NamedTuple):
    """What the paper says a field is. It can change while every box stays where it was."""

    label: str
    unit: str
    options: str
    """The labels of its options, each after its value."""


def _wording_of(question: Question) -> Wording:
    def printed(label: Label) -> str:
        return " / ".join(question.style.wordings(label))

    options = ", ".join(f"{value} = {printed(label)}" for value, label in getattr(question, "options", ()))
    return Wording(printed(question.label), printed(question.settings.get("unit", "")), options)


@dataclass(frozen=True, eq=False)
class Spec:
    """A valid spec. Get one from `load_spec` or `parse_spec`."""

    data: Json
    folder: Path = Path()
    """Where the files that the spec names are looked for."""

    def __reduce__(self) -> tuple[type["Spec"], tuple[Json, Path]]:
        return Spec, (self.data, self.folder)  # the rest is worked out from these

    @property
    def id(self) -> str:
        return str(self.data["id"])

    @property
    def title(self) -> Label:
        title: Label = self.data.get("title", self.id)
        return title

    @property
    def paper(self) -> tuple[float, float]:
        short, long = PAPERS[self.data.get("paper", "A4")]
        return (long, short) if self.data.get("orientation") == "landscape" else (short, long)

    @cached_property
    def style(self) -> Style:
        labels = list(_labels_in(self.data, ("title", "label")))
        plain = " ".join(label for label in labels if isinstance(label, str))
        named = dict.fromkeys(code for label in labels if isinstance(label, dict) for code in label)
        languages = self.data.get("languages") or list(named)[:2] or [guess_language(plain)]
        return Style(
            tuple(languages),
            rtl=base_language(languages[0]) in RIGHT_TO_LEFT,
            numerals=scripts_of(self.data.get("numerals", "latin")),
            correction=self.data.get("correction", "fill"),
            extra_fonts=tuple(str(self.folder / name) for name in self.data.get("fonts", ())),
            writing=self.data.get("writing", "boxes"),
            marks=tuple(self.data.get("marks", {}).items()),
            dense=self.data.get("layout") == "dense",
            folder=self.folder,
        )

    @property
    def wording_length(self) -> int:
        """How many characters there are to set, which is what makes a layout slow."""
        lists = {
            repr(options): options for options in _labels_in(self.data, ("options",))
        }  # a shared one once
        labels = [
            *_labels_in(self.data, ("label", "hint", "skip_note", "unit"), (*UNPRINTED, "options")),
            *_labels_in(list(lists.values()), ("label",)),
        ]
        return sum(len(wording) for label in labels for wording in self.style.wordings(label))

    @property
    def lists(self) -> Json:
        """The master lists, each as its entries. An empty one was withheld, as a PDF's are."""
        lists: Json = self.data.get("lists", {})
        return lists

    @cached_property
    def children(self) -> dict[str, Field]:
        """The outermost fields, by path."""
        fields = fields_under(self.data, "fields", self.style)
        if self.data.get("numbered"):
            number_questions(fields.values())
        for _, field in walk(fields) if self.lists else ():
            if isinstance(field, Question) and "list" in field.settings:
                field.known = (
                    known_values(self.lists, field)
                    if self.lists.get(field.settings["list"]) != []
                    else frozenset()
                )
        return fields

    @property
    def fields(self) -> list[Field]:
        return list(self.children.values())

    @cached_property
    def slots(self) -> dict[str, Slot]:
        return {slot.path: slot for field in self.fields for slot in field.slots()}

    @cached_property
    def given_at_printing(self) -> list[Question]:
        return [slot.question for slot in self.slots.values() if slot.question.given_at_printing]

    def without_lists(self) -> "Spec":
        return replace(self, data=self.data | {"lists": {n: [] for n in self.lists}}) if self.lists else self

    @property
    def sensitive_columns(self) -> set[str]:
        return {slot.column for slot in self.slots.values() if slot.question.sensitive}

    def mark_sensitive(self, columns: Collection[str]) -> None:
        """For those that another version of the spec called personal."""
        for slot in self.slots.values():
            slot.question.sensitive |= slot.column in columns

    @cached_property
    def wording(self) -> dict[str, Wording]:
        """By column."""
        return {s.column: _wording_of(s.question) for s in self.slots.values() if s.row <= 1}

    def table_name(self, table: str | None) -> str:
        """The name, without its ending, of the file that holds a table or the sheets themselves."""
        return f"{self.id}-{table}" if table else self.id


def _labels_in(node: Any, keys: tuple[str, ...], passed_over: tuple[str, ...] = UNPRINTED) -> Iterator[Any]:
    if isinstance(node, dict):
        yield from (node[key] for key in keys if key in node)
        node = [child for key, child in node.items() if key not in passed_over]
    if isinstance(node, list):
        for child in node:
            yield from _labels_in(child, keys, passed_over)

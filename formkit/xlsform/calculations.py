"""What each row of an XLSForm comes to on a sheet, and the named calculations that this takes."""

import ast
from collections.abc import Iterable

from formkit.drawing.style import in_language
from formkit.files import Json
from formkit.rules.syntax import parse, spelt
from formkit.rules.terms import KINDS, TRUTH, Kind
from formkit.spec.model import Spec
from formkit.spec.schema import EXPRESSION
from formkit.xlsform.arrange import Taken
from formkit.xlsform.elements import Element
from formkit.xlsform.from_xpath import Rewriter
from formkit.xlsform.typed import BLANK, Value, as_kind, call, constant, either
from formkit.xlsform.wording import Wording

MAX_RULE: int = EXPRESSION["maxLength"]  # type: ignore[assignment]
MAX_NESTED = 12
"""Calculations that use ones further down the form, which use others further down, and so on."""


class Calculations:
    """`spec` is the form without its rules, and `assumed` holds the values of the branch that is printed."""

    def __init__(
        self,
        survey: Element,
        spec: Spec,
        wording: Wording,
        taken: Taken,
        today: str,
        assumed: dict[Element, str],
    ) -> None:
        self._survey, self._wording, self._taken, self._assumed = survey, wording, taken.copy(), assumed
        self._kinds = {s.question.name: KINDS.get(s.question.value_type, "text") for s in spec.slots.values()}
        self._by_name = {element.name: element for element in survey.descendants()}
        self._worked_out: dict[Element, Value] = {}
        self._names: dict[tuple[str, str, Element | None], Value] = {}
        self._under_way: set[Element] = set()
        self._listed: dict[str, Json] = {}
        self.elements: dict[str, Element] = {}
        """The rows that became calculations, by the name that they got."""

        self.lists: dict[str, list[Json]] = survey.source.get("choices", {})
        self.today = Value(ast.Name(spelt(today)), "date")

    def cell(self, choice: Json, column: str) -> str:
        if column == "label":
            return in_language(self._wording.label(choice.get(column)), self._wording.languages[0])
        return str(choice.get(column, ""))

    def find(self, path: str, start: Element) -> tuple[Element, bool] | None:
        first, *steps = path.split("/")
        place: Element | None = start
        if first.startswith("${"):
            place = self._by_name.get(first[2:-1])
        elif not first:
            place, steps = self._survey, steps[1:]
        elif not first.startswith("current("):
            steps.insert(0, first)
        all_rows = False
        for step in steps:
            if place and step == "..":
                place = place.parent
            elif place and step != ".":
                place = next((child for child in place.children if child.name == step), None)
                all_rows |= bool(first and place and place.type == "repeat")
        return (place, all_rows) if place else None

    def value_of(self, element: Element, reader: Rewriter) -> Value:
        if element in self._assumed and not reader.for_value and element.type != "select_multiple":
            return constant(self._assumed[element])
        if element.is_calculated:
            return self._unless_skipped(self._by_its_name(element), element, reader)
        if element.fields and element.type == "rank":
            places = [Value(ast.Name(spelt(field["name"])), "text", element) for field in element.fields]
            parts = [part for place in places for part in (constant(" "), reader.as_on_a_tablet(place))]
            return call("trim", "text", call("concat", "text", *parts[1:]))
        if element.fields and element.type not in ("note", "repeat") and not element.children:
            if reader.for_value and element.type == "dateTime":
                return reader.unknown(element.name, f"{element.name} is a date and a time on paper")
            kind: Kind = self._kinds[element.field_name]
            return Value(ast.Name(spelt(element.field_name)), kind, element)
        if element.never_applies or element.type == "note":
            return BLANK
        if "default" in element.source and not reader.for_value:
            return reader.whole(text) if "(" in (text := element.source["default"]) else constant(text)
        label = in_language(self._wording.label(element.source.get("label")), self._wording.languages[0])
        return reader.unknown(label or element.name, f"{element.name} is not a question on paper")

    def result_of(self, element: Element) -> Value:
        """What a tablet sends for a calculation."""
        reader, value = Rewriter(self, element, for_value=True), self._worked_out_by(element)
        if element in self.elements.values():
            value = self._by_its_name(element)
        value = as_kind(value, "number") if value.in_days and element.type != "date" else value
        value = as_kind(value, "date") if element.type == "date" else value
        return self._unless_skipped(value, element, reader, always=True)

    def _worked_out_by(self, element: Element) -> Value:
        reader = Rewriter(self, element, for_value=True)
        if element in self._under_way or len(self._under_way) > MAX_NESTED:
            return reader.unknown(element.name, f"{element.name} rests on itself, or on too much below it")
        if element not in self._worked_out:
            self._under_way.add(element)
            value = reader.as_on_a_tablet(reader.whole(element.bound("calculate")))
            if "trigger" in element.source:
                value = reader.unknown(element.name, "it is worked out only when an answer changes")
            if element.repeat and not element.repeat.fields:
                value = reader.unknown(element.name, f"{element.repeat.name} is not on paper")
            if element.type == "integer" and value.constant is None:
                value = call("int", "number", as_kind(value, "number"))
            if skip := element.bound("relevant"):
                value = either(reader.skip(skip), value, BLANK)
            self._under_way.remove(element)
            self._worked_out[element] = value
        return self._worked_out[element]

    def _by_its_name(self, element: Element) -> Value:
        value = self._worked_out_by(element)
        if value.constant is not None or (isinstance(value.node, ast.Name) and not value.unknown):
            return value
        if value.unknown and not element.source.get("label") and isinstance(value.node, ast.Name):
            return value if "random" in element.bound("calculate") else self.named(value, element.name, None)
        repeat = element.repeat if element.repeat and element.repeat.fields else None
        named = self.named(value, element.name, repeat, source=element)
        if label := self._wording.label(element.source.get("label")):
            self._listed[named.text]["label"] = label
        self.elements[self._listed[named.text]["name"]] = element
        return named

    def _unless_skipped(
        self, value: Value, element: Element, reader: Rewriter, always: bool = False
    ) -> Value:
        """What is in a skipped group is blank. Whoever is in that group too need not ask."""
        shared = () if always else (reader.owner, *reader.owner.ancestors())
        for group in element.ancestors():
            if (skip := group.bound("relevant")) and group not in shared and group not in self._under_way:
                self._under_way.add(group)
                value = either(Rewriter(self, group, reader.for_value).skip(skip), value, BLANK)
                self._under_way.remove(group)
        return value

    def named(
        self, value: Value, wish: str, repeat: Element | None, label: str = "", source: Element | None = None
    ) -> Value:
        if len(text := value.text) > MAX_RULE:
            value = value._replace(unknown=f"{wish} is too long")
        if value.unknown:
            casts: dict[Kind, str] = {
                "text": "unknown()",
                TRUTH: "filled(unknown())",
                "date": "date(unknown())",
            }
            text = casts.get(value.kind, "number(unknown())")
        if (key := (f"{text} {label} {source and source.row}", wish, repeat)) not in self._names:
            name = self._taken.free(wish)
            settings = {
                "name": name,
                "label": label[:200],
                "table": repeat and repeat.field_name,
                "value": text,
            }
            self._listed[spelt(name)] = {key: each for key, each in settings.items() if each}
            self._names[key] = value._replace(node=ast.Name(spelt(name)), element=None, repeat=None)
        return self._names[key]

    @property
    def every(self) -> list[Json]:
        """Each after those that it uses."""
        return list(self._listed.values())

    def used_by(self, rules: Iterable[str]) -> list[Json]:
        used = {name for rule in rules for name in _names_in(rule)}
        for settings in reversed(self.every):
            used |= _names_in(settings["value"]) if settings["name"] in used else set()
        return [settings for settings in self.every if settings["name"] in used]


def _names_in(rule: str) -> set[str]:
    parsed = parse(rule)
    names = filter(None, map(parsed.name, ast.walk(parsed.tree)))
    return {part for name in names for part in (name, name.partition(".")[2])}

"""Writes the XLSForm of a form that was designed here, so that paper and tablets feed one data set."""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import count

from anyascii import anyascii

from formkit.drawing.phrases import phrase
from formkit.drawing.style import Label, in_language
from formkit.fields import Field, Question
from formkit.fields.choice import Choice
from formkit.fields.digits import Digits
from formkit.fields.letters import Letters
from formkit.fields.matrix import Matrix
from formkit.fields.nesting import walk
from formkit.fields.number import Number
from formkit.fields.prose import Heading, Note
from formkit.fields.table import RowLabel, Table
from formkit.fields.time import Time
from formkit.files import Json
from formkit.rules.syntax import spelt
from formkit.spec.model import Spec
from formkit.xlsform.to_xpath import Place, UntranslatableError, XPathWriter, by_cases

NOT_IN_A_NAME = re.compile(
    "[^A-Za-z0-9_.\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u02ff\u0370-\u037d\u037f-\u1fff\u3001-\ud7ff-]"
)
NOT_FOR_ODK = re.compile("[^\x00-\u024f\u0386-\u03ce\u0400-\u0481]+")
"""ODK's parser takes only letters that have capitals, so no name in Hindi or Pashto."""

NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
RESERVED = ("data", "meta", "instanceid", "instancename", "formhub", "entity", "audit")
LANGUAGES = {
    "en": "English",
    "hi": "Hindi",
    "ps": "Pashto",
    "ur": "Urdu",
    "fa": "Dari",
    "prs": "Dari",
    "ar": "Arabic",
}
APPEARANCES = {"year": "year", "month": "month-year", "solar_hijri": "persian"}
YES_NO = "yes_no"
INTEGER_DIGITS = 9
"""ODK's `integer` holds no more."""

Row = dict[str, str]


def xml_name(wish: str) -> str:
    name = NOT_IN_A_NAME.sub("_", wish)
    return name if name[0].isalpha() or name[0] == "_" else f"_{name}"


def node_name(wish: str) -> str:
    return xml_name(NOT_FOR_ODK.sub(lambda run: re.sub(r"\W", "", anyascii(run[0])), wish) or "field")


class XlsForm:
    """`structure` is what `formkit import` keeps of an XLSForm: its instance, and which field fills what."""

    def __init__(self, spec: Spec, version: str) -> None:
        self.left_out: list[str] = []
        """The rules that tablets will not check."""

        self._spec, self._languages = spec, spec.style.languages
        self._survey: list[Row] = []
        self._choices: dict[str, list[Row]] = {}
        self._taken = set(RESERVED)
        self._names: dict[Place, str] = {}
        self._rests_on: dict[Question, set[Question]] = {}
        asked = dict.fromkeys((slot.table, slot.question.name) for slot in spec.slots.values())
        tables = [(None, field.name) for _, field in walk(spec.children) if isinstance(field, Table)]
        for table, name in (
            *sorted(asked, key=lambda at: (bool(NOT_FOR_ODK.search(at[1])), bool(at[0]))),
            *tables,
        ):
            self._names[table, name] = self._free_name(name, f"{table}_{name}" if table else name)
        self._xpath = XPathWriter(spec, self._names)
        self._calculations = list(self._translated_calculations())
        self._settings = {
            "form_title": self._wordings(spec.title)[0],
            "form_id": xml_name(spec.id),
            "version": version,
        }
        if len(self._languages) > 1:
            self._settings["default_language"] = _language(self._languages[0])
        meta = {"name": "meta", "children": [{"name": "instanceID"}]}
        instance = [*self._add_all(spec.fields, None), *self._add_calculations(None), meta]
        named = {"root": "data", "id": xml_name(spec.id), "version": version}
        self.structure: Json = {**named, "instance": instance}
        self.left_out += [f"the rule {rule['check']}" for rule in spec.data.get("rules", ())]

    def workbook(self) -> bytes:
        from openpyxl import Workbook

        book, file = Workbook(), io.BytesIO()
        book.remove(book.active)
        choices = [row for rows in self._choices.values() for row in rows]
        for name, rows in (("survey", self._survey), ("choices", choices), ("settings", [self._settings])):
            header = list(dict.fromkeys(key for row in rows for key, text in row.items() if text))
            if header:
                sheet = book.create_sheet(name)
                for number, row in enumerate([{key: key for key in header}, *rows], 1):
                    for column, key in enumerate(header, 1):
                        if text := row.get(key):
                            sheet.cell(number, column, NOT_IN_XML.sub("", text)).data_type = "s"
                sheet.freeze_panes = "A2"
                for cell in sheet[1]:
                    sheet.column_dimensions[cell.column_letter].width = 28
        book.save(file)
        return file.getvalue()

    def _free_name(self, wish: str, second_wish: str = "") -> str:
        """Names are unique in the whole form, so that every rule can say ${name}."""
        wishes = (wish if n == 0 else (second_wish or wish) + (f"_{n}" if n > 1 else "") for n in count())
        name = next(name for name in map(node_name, wishes) if name.casefold() not in self._taken)
        self._taken.add(name.casefold())
        return name

    def _wordings(self, label: Label) -> list[str]:
        """In each language. pyxform would take ${ and instance( for expressions."""
        texts = (in_language(label, code) for code in self._languages)
        return [text.replace("${", "$ {").replace("instance(", "instance (") for text in texts]

    def _texts(self, column: str, label: Label) -> Row:
        if len(self._languages) == 1:
            return {column: self._wordings(label)[0]}
        columns = (f"{column}::{_language(code)}" for code in self._languages)
        return dict(zip(columns, self._wordings(label), strict=True))

    def _row(self, type: str, name: str, field: Field, table: str | None) -> Row:
        number = f"{field.number}. " if field.number else ""
        under, own = (self._wordings(label) for label in (field.settings.get("under", ""), field.label))
        labels = {
            code: number + (": ".join(filter(str.strip, parts)) or name)
            for code, *parts in zip(self._languages, under, own, strict=True)
        }
        row = {"type": type, "name": name, **self._texts("label", labels)}
        row |= self._texts("hint", field.settings.get("hint", ""))
        if "relevant" in field.settings and self._may_skip(field, table):
            row["relevant"] = self._condition(field, "relevant", table)
        self._survey.append(row)
        return row

    def _may_skip(self, field: Field, table: str | None) -> bool:
        """ODK refuses a form in which a question's being asked rests, however remotely, on its own answer."""
        own = {slot.question for slot in field.slots()}
        direct = self._xpath.questions_in(field.settings["relevant"], table)
        every = direct.union(*(self._rests_on.get(question, ()) for question in direct))
        if not own.isdisjoint(every):
            self.left_out.append(f'"relevant" of {field.name or field.type_name}')
            return False
        for question in own | {other for other, rests in self._rests_on.items() if not own.isdisjoint(rests)}:
            self._rests_on.setdefault(question, set()).update(every)
        return True

    def _translated_calculations(self) -> Iterator[tuple[Json, Row]]:
        """A rule that uses one which ODK cannot do is left out with it."""
        for settings in self._spec.data.get("calculations", ()):
            table, name = settings.get("table"), settings["name"]
            try:
                xpath = self._xpath.calculation(settings["value"], table)
            except UntranslatableError:
                self.left_out.append(f"the calculation {name}")
                continue
            self._names[table, name] = self._free_name(name)
            yield settings, {"type": "calculate", "name": self._names[table, name], "calculation": xpath}

    def _add_calculations(self, table: str | None) -> list[Json]:
        own = [(settings, row) for settings, row in self._calculations if settings.get("table") == table]
        self._survey += [row for _, row in own]
        return [{"name": r["name"], "type": "calculate", "calculation": spelt(s["name"])} for s, r in own]

    def _condition(self, field: Field, key: str, table: str | None) -> str:
        own = field if key == "constraint" and isinstance(field, Question) else None
        try:
            return self._xpath.condition(field.settings[key], table, checking=own)
        except UntranslatableError:
            self.left_out.append(f'"{key}" of {field.name or field.type_name}')
            return ""

    def _add_all(self, fields: Iterable[Field], table: str | None) -> list[Json]:
        return [node for field in fields for node in self._add(field, table)]

    def _add(self, field: Field, table: str | None) -> list[Json]:
        """Adds the field's rows to the survey, and returns its nodes in the instance."""
        if isinstance(field, Table):
            name, start = self._names[None, field.name], len(self._survey)
            self._row("begin_repeat", name, field, None)["paper_rows"] = str(len(field.rows))
            children = self._add_all(field.children().values(), field.name) + self._add_calculations(
                field.name
            )
            self._add_row_labels(field, self._survey[start:])
            self._survey.append({"type": "end_repeat"})
            totals = self._add_all(field.all_totals, None)
            rows = self._survey[start].get("repeat_count")  # pyxform gives it a node of its own
            counted = [{"name": f"{name}_count", "value": rows}] if rows else []
            return [*counted, {"name": name, "table": field.name, "children": children}, *totals]
        if isinstance(field, Heading | Note):
            return [{"name": self._row("note", self._free_name(field.name or "note"), field, table)["name"]}]
        if isinstance(field, Question):
            return [node for slot in field.slots() for node in self._add_question(slot.question, table)]
        # A group's or a row's fields, or else the questions that a matrix is made of.
        inside = list(field.children().values()) or [*dict.fromkeys(s.question for s in field.slots())]
        if not (inside and {"label", "relevant"} & field.settings.keys()) and not isinstance(field, Matrix):
            return self._add_all(inside, table)
        start, name = len(self._survey), self._free_name(field.name or "group")
        self._row("begin_group", name, field, table)["appearance"] = "field-list" * isinstance(field, Matrix)
        children = self._add_all(inside, table)
        self._survey.append({"type": "end_group"})
        if not children:
            del self._survey[start:]
        return [{"name": name, "children": children}] if children else []

    def _add_row_labels(self, table: Table, rows: list[Row]) -> None:
        """A tablet offers each row with its printed label as the answer."""
        printed: dict[str, dict[str, str]] = {}
        for slot in table.slots():
            if isinstance(slot.question, RowLabel):
                own = printed.setdefault(self._names[table.name, slot.question.name], {})
                own[str(slot.row)] = slot.question.fixed
        for row in rows:
            if labels := printed.get(row.get("name", "")):
                with suppress(UntranslatableError):
                    row["calculation"] = f"once({by_cases('position(..)', labels)})"
                    if (
                        self._free_name(wish := f"{rows[0]['name']}_count") == wish
                        or "repeat_count" in rows[0]
                    ):
                        rows[0]["repeat_count"] = str(len(table.rows))

    def _add_question(self, question: Question, table: str | None) -> list[Json]:
        name, settings = self._names[table, question.name], question.settings
        type, extras = self._type_of(question, table)
        row = self._row(type, name, question, table)
        row |= extras
        checks = [*self._xpath.own_checks(question)]
        if required := settings.get("required"):
            row["required"] = "yes" if required is True else self._condition(question, "required", table)
            checks += [". = 'yes'"] * (required is True and type.endswith(YES_NO))
        if "constraint" in settings:
            checks.append(self._condition(question, "constraint", table))
        checks = list(filter(None, checks))
        row["constraint"] = " and ".join(f"({check})" if len(checks) > 1 else check for check in checks)
        row |= self._texts("constraint_message", settings.get("message", "") if checks else "")
        self.left_out += [
            f'"{key}" of {question.name}'
            for key in ("list", "unique", "check_digit", "total_rows")
            if settings.get(key)
        ]
        nodes = [{"name": name, "type": type.split()[0], "field": question.name}]
        if question.value_type == "picture":
            # Handwriting that no one has typed can come as a picture. Tablets never show this question.
            picture = self._free_name(f"{name}_picture")
            label = self._texts("label", question.label)
            self._survey.append({"type": "image", "name": picture, **label, "relevant": "false()"})
            nodes.append({"name": picture, "type": "image", "field": question.name})
        return nodes

    def _type_of(self, question: Question, table: str | None) -> tuple[str, Row]:
        if isinstance(question, Choice):
            options = self._list(f"{self._names[table, question.name]}_options", question.options)
            kind = f"select_{'multiple' if question.multiple else 'one'} {options}"
            if "within" not in question.settings:
                return kind, {}
            for choice in self._choices[options]:
                choice["within"] = question.parents.get(choice["name"], "")
            parent = self._xpath.node(question.settings["within"], table)
            several = isinstance(parent.question, Choice) and parent.question.multiple
            test = f"selected({parent.xpath}, within)" if several else f"within = {parent.xpath}"
            return kind, {
                "choice_filter": test + " or within = ''" * (len(question.parents) < len(question.options))
            }
        if isinstance(question, Letters):
            return "text", {}
        if isinstance(question, Digits):
            sizes = {"paper_boxes": str(question.length), "paper_region": question.settings.get("region", "")}
            return "text", {"appearance": "numbers", **sizes}
        if isinstance(question, Number):
            whole = not question.decimals and question.length <= INTEGER_DIGITS
            sizes = {"paper_boxes": str(question.length), "paper_decimals": str(question.decimals or "")}
            return "integer" if whole else "decimal", sizes
        if question.type_name == "signature":
            return "image", {"appearance": "signature"}
        if question.value_type == "boolean":
            answers = [(answer, phrase(answer, self._languages)) for answer in ("yes", "no")]
            return f"select_one {self._list(YES_NO, answers)}", {}
        if isinstance(question, Time) and question.twelve_hours:
            return "time", {"paper_clock": "12"}
        if question.value_type == "date":
            wishes = (question.settings.get(key) for key in ("calendar", "precision"))
            return "date", {
                "appearance": " ".join(APPEARANCES[each] for each in wishes if each in APPEARANCES)
            }
        if question.value_type in ("integer", "decimal", "time"):
            return question.value_type, {}
        return "barcode" if question.type_name == "barcode" else "text", {}

    def _list(self, name: str, options: Sequence[tuple[str, Label]]) -> str:
        name = name.replace(".", "_")  # a list whose name has an ending is taken for a file
        self._choices[name] = [
            {"list_name": name, "name": value, **self._texts("label", label or value)}
            for value, label in options
        ]
        return name


def _language(code: str) -> str:
    return f"{LANGUAGES.get(code, code)} ({code})"

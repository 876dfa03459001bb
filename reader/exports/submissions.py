"""Fills an XForm's instance with a sheet's values, in ODK's formats."""

import hashlib
import re
from collections import Counter
from collections.abc import Mapping
from functools import cache, cached_property
from xml.sax.saxutils import escape, quoteattr

from formkit.files import Json
from formkit.xlsform.from_spec import NOT_IN_XML
from reader.exports.calculations import Calculations, known_values
from reader.exports.handwriting import file_name
from reader.sheets.entries import IMAGE
from reader.sheets.instance_nodes import tables_of
from reader.sheets.typed_values import NUMBER, as_date, as_time
from reader.sheets.views import Sheet

UNFIT = "values left empty: a person confirmed them, but ODK cannot hold them"
UNTYPED = "handwritten fields left empty: no one has typed them"
VERSION, FIRST_ID = "__version__", "rootUuid"
"""Kobo's own elements."""

WHOLE = re.compile(r"(-?)0*([0-9]{1,9})(\.0*)?")


class Submission:
    """`structure` is that of `XlsForm`, `offset` such as +05:30, and `pictures` the paths that have one."""

    def __init__(
        self,
        structure: Json,
        calculations: Calculations,
        sheet: Sheet,
        pictures: Mapping[str, bytes],
        offset: str,
    ) -> None:
        self.counts: Counter[str] = Counter()
        self.attachments: dict[str, bytes] = {}
        self._structure, self._pictures, self._offset = structure, pictures, offset
        self._rows, self._values = cache(sheet.rows), cache(lambda: known_values(sheet))
        self._calculations = calculations
        nodes = structure["instance"]
        at = next(index for index, node in enumerate(nodes) if node["name"] == "meta" and "children" in node)
        self._meta = nodes[at]["children"]
        self.body = self._elements(nodes[:at]), self._elements(nodes[at + 1 :])
        """The XML before and after `meta`."""

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256("".join(self.body).encode()).hexdigest()

    def xml(self, id: str, deprecated: str | None, on_server: Mapping[str, str]) -> bytes:
        """`on_server` has the form's `root`, `id` and `version` where they differ, and what Kobo adds."""
        form = self._structure | dict(on_server)
        root = form["root"]
        named = "".join(f" {key}={quoteattr(form[key])}" for key in ("id", "version") if key in form)
        meta = "".join(
            _element(node["name"], id if node["name"] == "instanceID" else "")
            for node in self._meta
            if "children" not in node
        )
        meta += _element("deprecatedID", escape(deprecated)) if deprecated else ""
        version, first = (
            _element(key, escape(on_server[key])) if key in on_server else "" for key in (VERSION, FIRST_ID)
        )
        document = f"<{root}{named}>{self.body[0]}{version}<meta>{meta}{first}</meta>{self.body[1]}</{root}>"
        return f'<?xml version="1.0" encoding="UTF-8"?>\n{document}\n'.encode()

    def _elements(self, nodes: list[Json], table: str | None = None, number: int = 0) -> str:
        parts = []
        for node in nodes:
            if "children" not in node:
                text = self._text(node, node.get("table", table), number)
                text = text if text.isalnum() else escape(NOT_IN_XML.sub("\ufffd", text), {"\r": "&#13;"})
                parts.append(_element(node["name"], text))
            elif "table" in node:
                for row in sorted({row for each in tables_of(node) for row in self._rows(each)}):
                    parts.append(_element(node["name"], self._elements(node["children"], node["table"], row)))
            elif not node.get("repeat"):
                parts.append(_element(node["name"], self._elements(node["children"], table, number)))
        return "".join(parts)

    def _text(self, node: Json, table: str | None, number: int) -> str:
        if "calculation" in node:
            result = self._calculations.result(node, table, number, self._values())
            return (result and self._formatted(node, result, "")) or ""
        if "field" not in node:
            return str(node.get("value", ""))
        row = self._rows(table).get(number, {})
        if (entry := row.get(node["field"])) is None:
            return ""
        if node["type"] == "image":
            path = f"{table}[{number}].{node['field']}" if table else node["field"]
            if path not in self._pictures:
                return ""
            self.attachments[name := file_name(path)] = self._pictures[path]
            return name
        if not entry.value:
            self.counts[UNTYPED] += entry.status == IMAGE
            return ""
        time = row.get(node.get("time_field", ""))
        if (text := self._formatted(node, entry.value, time.value if time else "")) is None:
            self.counts[UNFIT] += 1
        return text or ""

    def _formatted(self, node: Json, value: str, time: str) -> str | None:
        match node["type"]:
            case "integer":
                return str(int(whole[1] + whole[2])) if (whole := WHOLE.fullmatch(value)) else None
            case "decimal" | "range":
                return re.sub(r"^0+(?=\d)", "", value) if NUMBER.fullmatch(value) else None
            case "date":
                return value if as_date(value) else None
            case "time":
                return f"{value}:00.000{self._offset}" if as_time(value) else None
            case "dateTime":
                return f"{value}T{time}:00.000{self._offset}" if as_date(value) and as_time(time) else None
            case "acknowledge":
                return "OK" if value == "yes" else ""
        if names := node.get("values"):
            return " ".join(names.get(option, option) for option in value.split())
        return value


def _element(name: str, content: str) -> str:
    return f"<{name}>{content}</{name}>" if content else f"<{name}/>"

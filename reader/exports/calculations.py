"""Works out what an imported XLSForm calculates, as a tablet would have."""

from contextlib import suppress

from formkit.errors import InputError
from formkit.files import Json
from formkit.readings import UNTYPED
from formkit.rules.expressions import Calculation
from formkit.rules.terms import Names, Remembering, Values
from formkit.spec.model import Spec
from reader.sheets.entries import IMAGE
from reader.sheets.instance_nodes import nodes_in
from reader.sheets.views import Sheet
from reader.store.decisions import UNREADABLE


class Calculations:
    def __init__(self, spec: Spec, instance: list[Json]) -> None:
        self.left_empty: list[str] = []
        self._prepared: dict[tuple[str | None, str], Calculation] = {}
        names, tables = Names.of(spec), {None, *(slot.table for slot in spec.slots.values())}
        for table, node in nodes_in(instance):
            if (text := node.get("calculation")) and table in tables:
                with suppress(InputError):  # a field that it names was removed after the import
                    self._prepared[table, text] = Calculation(text, names, table)
            if (text is not None or node.get("type") == "calculate") and (table, text) not in self._prepared:
                self.left_empty.append(node["name"])

    def result(self, node: Json, table: str | None, row: int, values: Values) -> str:
        calculation = self._prepared.get((table, node["calculation"]))
        return calculation.text_on(values, row) if calculation else ""


def known_values(sheet: Sheet) -> Values:
    """By path, without what is unreadable, purged or on a missing page."""
    slots, entries, missing = sheet.template.spec.slots, sheet.entries, set(sheet.missing)
    in_use = {(slots[path].table, slots[path].row) for path in entries}
    unused = (path for path, slot in slots.items() if slot.table and (slot.table, slot.row) not in in_use)
    values = {path: "" for path in unused if path not in missing} | {
        path: entry.value or (UNTYPED if entry.status == IMAGE else "")
        for path, entry in entries.items()
        if entry.why != UNREADABLE
    }
    return Remembering(values)

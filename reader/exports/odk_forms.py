"""One version of a form as an ODK server knows it, and the submissions that its sheets make."""

from collections.abc import Iterator, Mapping

from formkit.errors import InputError
from formkit.files import Json
from formkit.template.model import Template
from formkit.xlsform.from_spec import XlsForm
from reader.exports.calculations import Calculations
from reader.exports.dataset import Dataset
from reader.exports.submissions import Submission
from reader.sheets.instance_nodes import nodes_in
from reader.sheets.pictures import written_in
from reader.sheets.views import FormRecord, Sheet
from reader.store.settings import UTC_OFFSET

HELD = "sheets held back: they await review"
OTHER_UNIT = "sheets held back: they were printed with another unit than the form now has"
LOST_PICTURES = "pictures left out: they were purged"


class OdkForm:
    def __init__(self, data: Dataset, form: FormRecord, template: Template, *, pictures: bool) -> None:
        self._data, self.template, imported = data, template, template.spec.data.get("xlsform")
        self.xlsform = None if imported else XlsForm(template.spec, template.fingerprint)
        """None for a form that was imported, whose own XLSForm is the one to publish."""

        self.structure: Json = self.xlsform.structure if self.xlsform else dict(imported or {})
        if self.structure.get("encrypted"):
            raise InputError(
                f"The XLSForm of {form.id} has a public_key, so its server takes only encrypted "
                "submissions, which formkit does not make. Export it as xlsx or csv."
            )
        self.nodes = list(nodes_in(self.structure["instance"]))
        self._calculations = Calculations(template.spec, self.structure["instance"])
        self._offset = UTC_OFFSET.get(data.store)
        self._images = {(t, n["field"]) for t, n in self.nodes if n.get("type") == "image" and "field" in n}
        if not pictures:  # a signature has no other value, so its picture is always attached
            typed = (
                (t, c.name) for t, columns in form.tables.items() for c in columns if c.kind == "picture"
            )
            self._images.difference_update(typed)

    def notes(self) -> Iterator[str]:
        """What its submissions lack."""
        id, slots = self.template.id, self.template.spec.slots.values()
        placed = {(table, node.get(key)) for table, node in self.nodes for key in ("field", "time_field")}
        columns = dict.fromkeys((slot.table, slot.question.name) for slot in slots)
        if extra := [name for table, name in columns if (table, name) not in placed]:
            yield f"The XLSForm of {id} has no place for {', '.join(extra)}, which is left out."
        if empty := ", ".join(self._calculations.left_empty):
            yield f"These calculations of {id} are left empty: {empty}."

    def why_held(self, sheet: Sheet) -> str:
        """Empty if it may go."""
        if self._data.awaits_review(sheet):
            return HELD
        now = sheet.template.spec.wording
        same = all(printed.unit == now.get(column, printed).unit for column, printed in sheet.wording.items())
        return "" if same else OTHER_UNIT

    def _written(self, sheet: Sheet) -> set[str]:
        """The paths whose pictures are attached."""
        slots, pages = sheet.template.spec.slots, sheet.pages if self._images else ()
        paths = (path for page in pages for path in written_in(sheet.template, page))
        return {path for path in paths if (slots[path].table, slots[path].question.name) in self._images}

    def _filled(self, sheet: Sheet, pictures: Mapping[str, bytes]) -> Submission:
        return Submission(self.structure, self._calculations, sheet, pictures, self._offset)

    def without_files(self, sheet: Sheet) -> Submission:
        """It names all its pictures, purged or not. That takes no time, since none is cut out."""
        return self._filled(sheet, dict.fromkeys(self._written(sheet), b""))

    def submission(self, sheet: Sheet) -> Submission:
        cut = self._data.pictures(sheet) if (wanted := self._written(sheet)) else {}
        submission = self._filled(sheet, {path: jpeg for path, jpeg in cut.items() if path in wanted})
        submission.counts[LOST_PICTURES] = len(wanted - cut.keys())
        return submission

"""The format `odk`: an OpenRosa submission for each sheet, in folders as ODK Collect keeps them."""

import hashlib
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from formkit.errors import InputError
from formkit.files import Json
from formkit.template.model import Template
from formkit.xlsform.from_spec import XlsForm, xml_name
from reader.exports.base import Exported, Exporter, Options
from reader.exports.bundle import NewFile, bundle
from reader.exports.calculations import Calculations
from reader.exports.dataset import Dataset
from reader.exports.submissions import Submission
from reader.sheets.instance_nodes import nodes_in
from reader.sheets.pictures import written_in
from reader.sheets.views import FormRecord, Sheet
from reader.store.database import Store
from reader.store.exported import Sent, last_sent, record_sent, sent_of_form
from reader.store.settings import UTC_OFFSET

HELD = "sheets held back: they await review"
OTHER_UNIT = "sheets held back: they were printed with another unit than the form now has"
PURGED = "sheets left out: they were exported, and purged since"
NEEDS_EARLIER = (
    "The server takes a correction only after the export before it. "
    "If it has none of the earlier exports, export again with --afresh."
)
LISTED = 10


class Version(NamedTuple):
    """What the submissions of one version of a form share."""

    structure: Json
    calculations: Calculations
    images: set[tuple[str | None, str]]
    """The fields whose pictures are attached."""


class Odk(Exporter):
    name = "odk"
    takes = frozenset({"form", "pictures", "changes", "odk_id", "odk_version", "afresh"})

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self._exported, self._sent, self._current = Exported(), list[Sent](), set[str]()

    def prepare(self, store: Store) -> None:
        UTC_OFFSET.set(store, UTC_OFFSET.get(store) or datetime.now().astimezone().isoformat()[-6:])

    def write(self, data: Dataset, out: Path) -> Exported:
        if (self.options.odk_id or self.options.odk_version) and len(data.forms) > 1:
            raise InputError("--odk-id and --odk-version are those of one form. Name it with --form.")
        if self.options.changes and out.exists():
            raise InputError(f"{out} exists, and may hold changes that are not sent yet. Give a new name.")
        self._exported.counts.update({"new submissions": 0, HELD: 0})
        with bundle(out) as new_file:
            for form in data.forms:
                versions = {t.fingerprint: self._version(form, t, new_file) for t in form.versions}
                for sheet in data.sheets(form.id):
                    self._submit(data, sheet, versions[sheet.template.fingerprint], new_file)
        if any(sent.edits for sent in self._sent):
            self._exported.notes.append(NEEDS_EARLIER)
        if not self.options.afresh:
            self._note_withdrawn(data)
        return self._exported

    def _version(self, form: FormRecord, template: Template, new_file: NewFile) -> Version:
        notes, structure = self._exported.notes, template.spec.data.get("xlsform")
        if structure is None:
            xlsform = XlsForm(template.spec, template.fingerprint)
            structure, ending = xlsform.structure, f"-{template.fingerprint}" * (len(form.versions) > 1)
            with new_file(name := f"forms/{form.id}{ending}.xlsx") as file:
                file.write(xlsform.workbook())
            notes.append(f"Publish {name} on the server before you send the submissions.")
            if xlsform.left_out:
                notes.append(f"On tablets it does not check {', '.join(xlsform.left_out)}.")
        elif structure.get("encrypted"):
            raise InputError(
                f"The XLSForm of {form.id} has a public_key, so its server takes only encrypted "
                "submissions, which formkit does not make. Export it as xlsx or csv."
            )
        nodes = list(nodes_in(structure["instance"]))
        placed = {(table, node.get(key)) for table, node in nodes for key in ("field", "time_field")}
        columns = dict.fromkeys((slot.table, slot.question.name) for slot in template.spec.slots.values())
        if extra := [name for table, name in columns if (table, name) not in placed]:
            notes.append(f"The XLSForm of {form.id} has no place for {', '.join(extra)}, which is left out.")
        calculations = Calculations(template.spec, structure["instance"])
        if empty := ", ".join(calculations.left_empty):
            notes.append(f"These calculations of {form.id} are left empty: {empty}.")
        given = {"id": self.options.odk_id, "version": self.options.odk_version}
        structure = structure | {key: value for key, value in given.items() if value}
        return Version(structure, calculations, self._images(form, structure))

    def _images(self, form: FormRecord, structure: Json) -> set[tuple[str | None, str]]:
        """A signature has no other value, so its picture is always attached."""
        typed = {
            (table, c.name) for table, columns in form.tables.items() for c in columns if c.kind == "picture"
        }
        images = {
            (table, n["field"])
            for table, n in nodes_in(structure["instance"])
            if n.get("type") == "image" and "field" in n
        }
        return images if self.options.pictures else images - typed

    def _submit(self, data: Dataset, sheet: Sheet, version: Version, new_file: NewFile) -> None:
        structure, calculations, images = version
        counts, slots = self._exported.counts, sheet.template.spec.slots
        if before := last_sent(data.store, sheet.id):
            self._current.add(before.scan)
        if data.awaits_review(sheet):
            counts[HELD] += 1
            return
        current = sheet.template.spec.wording
        if any(
            printed.unit != current[column].unit
            for column, printed in sheet.wording.items()
            if column in current
        ):
            counts[OTHER_UNIT] += 1
            return
        written = (
            path for sheet_page in sheet.pages if images for path in written_in(sheet.template, sheet_page)
        )
        wanted = {path for path in written if (slots[path].table, slots[path].question.name) in images}
        cut = data.pictures(sheet) if wanted else {}
        pictures = {path: jpeg for path, jpeg in cut.items() if path in wanted}
        submission = Submission(structure, calculations, sheet, pictures, UTC_OFFSET.get(data.store))
        digest = hashlib.sha256("".join(submission.body).encode()).hexdigest()
        if before is None or self.options.afresh:
            sent, what = Sent(before.scan if before else sheet.id, 0, digest), "new submissions"
        elif before.digest == digest:
            sent, what = before, "submissions as before" + ", left out" * self.options.changes
        elif not before.digest or wanted - pictures.keys():
            counts[PURGED] += 1  # as a correction, it would wipe the server's copy too
            return
        else:
            sent, what = Sent(before.scan, before.edits + 1, digest), "corrections"
        counts[what] += 1
        if sent is before and self.options.changes:
            return
        self._sent.append(sent)
        counts.update(+submission.counts)
        if lost := len(wanted - pictures.keys()):
            counts["pictures left out: they were purged"] += lost
        name = f"{xml_name(sheet.template.id)}_{sent.scan}"
        xml = submission.xml(sent.instance_id(), sent.instance_id(sent.edits - 1) if sent.edits else None)
        for file_name, content in {f"{name}.xml": xml, **submission.attachments}.items():
            with new_file(f"instances/{name}/{file_name}") as file:
                file.write(content)

    def _note_withdrawn(self, data: Dataset) -> None:
        """A submission cannot take another back, so that is left to a person."""
        every = (sent for form in data.forms for sent in sent_of_form(data.store, form.id))
        if ids := [sent.instance_id(0) for sent in every if sent.scan not in self._current]:
            more = f" and {len(ids) - LISTED:,} more" if len(ids) > LISTED else ""
            self._exported.notes.append(
                "These were exported, and have since been voided, purged or found to be there twice. "
                f"Delete them on the server: {', '.join(ids[:LISTED])}{more}."
            )

    def remember(self, store: Store) -> None:
        record_sent(store, self._sent)

"""The format `odk`: an OpenRosa submission for each sheet, in folders as ODK Collect keeps them."""

from datetime import datetime
from pathlib import Path

from formkit.errors import InputError
from formkit.xlsform.from_spec import xml_name
from reader.exports.base import Exported, Exporter, Options
from reader.exports.bundle import NewFile, bundle
from reader.exports.dataset import Dataset
from reader.exports.odk_forms import HELD, LOST_PICTURES, OdkForm
from reader.sheets.views import Sheet
from reader.store.database import Store
from reader.store.exported import (
    FILES,
    Sent,
    last_sent,
    record_sent,
    remember_form,
    remembered_form,
    withdrawn,
)
from reader.store.settings import UTC_OFFSET

PURGED = "sheets left out: they were exported, and purged since"
NEEDS_EARLIER = (
    "A server takes a correction only after the export before it. If it has none of the earlier exports, "
    "export afresh. Kobo's ZIP upload takes no correction at all, so send them to it instead."
)
LISTED = 10
ID_IN_A_NAME = 16
"""Characters. A submission's name stands twice in its path, of which Windows takes 260."""


def fix_time_zone(store: Store) -> None:
    UTC_OFFSET.set(store, UTC_OFFSET.get(store) or datetime.now().astimezone().isoformat()[-6:])


def withdrawal_notes(store: Store, form: str, server: str) -> list[str]:
    """A submission cannot take another back, so that is left to a person."""
    notes, gone = [], withdrawn(store, form, server)
    for purged, words in (
        (False, "have since been voided or found to be there twice. Delete them on the server"),
        (True, "have since been purged. If that was to forget someone, delete them on the server too"),
    ):
        if ids := [sent.instance_id(0) for sent, was_purged in gone if was_purged == purged]:
            more = f" and {len(ids) - LISTED:,} more" if len(ids) > LISTED else ""
            notes.append(f"These went out, and {words}: {', '.join(ids[:LISTED])}{more}.")
    return notes


class Odk(Exporter):
    name = "odk"
    takes = frozenset({"form", "pictures", "changes", "odk_id", "odk_version", "afresh"})

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self._exported, self._sent, self._first_ids = Exported(), dict[str, list[Sent]](), dict[str, str]()

    def prepare(self, store: Store) -> None:
        fix_time_zone(store)

    def write(self, data: Dataset, out: Path) -> Exported:
        if (self.options.odk_id or self.options.odk_version) and len(data.forms) > 1:
            raise InputError("--odk-id and --odk-version are those of one form. Name it with --form.")
        if self.options.changes and out.exists():
            raise InputError(f"{out} exists, and may hold changes that are not sent yet. Give a new name.")
        self._exported.counts.update({"new submissions": 0, HELD: 0})
        gone = []
        with bundle(out) as new_file:
            for form in data.forms:
                versions, server = {}, self._server(data.store, form.id)
                for template in form.versions:
                    versions[template.fingerprint] = OdkForm(
                        data, form, template, pictures=self.options.pictures
                    )
                    self._write_form(versions[template.fingerprint], len(form.versions) > 1, new_file)
                for sheet in data.sheets(form.id, whole=True):
                    self._submit(data.store, server, sheet, versions[sheet.template.fingerprint], new_file)
                gone += withdrawal_notes(data.store, form.id, server)
        if any(sent.edits for to_server in self._sent.values() for sent in to_server):
            self._exported.notes.append(NEEDS_EARLIER)
        self._exported.notes += [] if self.options.afresh else gone
        return self._exported

    def _server(self, store: Store, form: str) -> str:
        """Under another id than at its first export, it is another form to a server, and starts empty."""
        id, first = self.options.odk_id or "", remembered_form(store, FILES, form)
        self._first_ids[form] = first.id if first else id
        return FILES if id == self._first_ids[form] else f"files for {id}"

    def _write_form(self, version: OdkForm, one_of_several: bool, new_file: NewFile) -> None:
        notes, template = self._exported.notes, version.template
        if version.xlsform:
            ending = f"-{template.fingerprint}" * one_of_several
            with new_file(name := f"forms/{template.id}{ending}.xlsx") as file:
                file.write(version.xlsform.workbook())
            notes.append(f"Publish {name} on the server before you send the submissions.")
            if version.xlsform.left_out:
                notes.append(f"On tablets it does not check {', '.join(version.xlsform.left_out)}.")
        notes += version.notes()

    def _submit(self, store: Store, server: str, sheet: Sheet, version: OdkForm, new_file: NewFile) -> None:
        counts, before = self._exported.counts, last_sent(store, sheet.id, server)
        if held := version.why_held(sheet):
            counts[held] += 1
            return
        submission = version.submission(sheet)
        if before is None or self.options.afresh:
            first = before or last_sent(store, sheet.id)
            sent, what = Sent(first.scan if first else sheet.id, 0, submission.digest), "new submissions"
        elif before.digest == submission.digest:
            sent, what = before, "submissions as before" + ", left out" * self.options.changes
        elif not before.digest or submission.counts[LOST_PICTURES]:
            counts[PURGED] += 1  # as a correction, it would wipe the server's copy too
            return
        else:
            sent, what = Sent(before.scan, before.edits + 1, submission.digest), "corrections"
        counts[what] += 1
        if sent is before and self.options.changes:
            return
        self._sent.setdefault(server, []).append(sent)
        counts.update(+submission.counts)
        name = f"{xml_name(sheet.template.id)[:ID_IN_A_NAME]}_{sent.scan}"
        given = {"id": self.options.odk_id, "version": self.options.odk_version}
        replaced = sent.instance_id(sent.edits - 1) if sent.edits else None
        xml = submission.xml(sent.instance_id(), replaced, {key: text for key, text in given.items() if text})
        for file_name, content in {f"{name}.xml": xml, **submission.attachments}.items():
            with new_file(f"instances/{name}/{file_name}") as file:
                file.write(content)

    def remember(self, store: Store) -> None:
        for server, sent in self._sent.items():
            record_sent(store, sent, server)
        for form, id in self._first_ids.items():
            remember_form(store, FILES, form, id)

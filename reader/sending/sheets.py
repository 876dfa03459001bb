"""Sends each new or corrected sheet, so that a server ends up with it once, as it last was.

A sheet's submissions have ids that follow from its own. Each is noted before it goes and again when it is
accepted. Wherever the store cannot know what the server has, the server is asked.
"""

from collections.abc import Iterator
from typing import NamedTuple

from formkit.errors import InputError
from reader.exports.dataset import Dataset
from reader.exports.odk import withdrawal_notes
from reader.exports.odk_forms import LOST_PICTURES, OdkForm
from reader.sending.base import Progress, SendOptions, SendPlan, SendReport
from reader.sending.connection import Connection
from reader.sending.openrosa import OdkServer
from reader.sheets import views
from reader.sheets.views import FormRecord, Sheet
from reader.store.database import Store
from reader.store.exported import (
    Sent,
    ServerForm,
    last_sent,
    record_sent,
    remember_form,
    remembered_form,
)

NEW, CORRECTED, THERE = "new sheets", "corrections", "sheets that are there already"
PURGED = "sheets left as they are there: they were purged here since"
EDITED = "someone has edited it on the server. Make your correction there too, or overwrite theirs"
DELETED = "someone has deleted it on the server. Restore it there, or overwrite that to send it anew"
CONFLICT = 409
FURTHER_EDITS = 100
"""How many more corrections than this folder knows of may have come from another copy of it."""


class _Due(NamedTuple):
    form: FormRecord
    versions: dict[str, OdkForm]
    """By fingerprint, from the oldest on."""

    sheets: dict[str, str]
    """The fingerprint of each sheet that is to go, by its id, in the order of reading."""


class SheetSending:
    def __init__(self, data: Dataset, kind: type[OdkServer], address: str, options: SendOptions) -> None:
        if (options.odk_id or options.odk_version) and len(data.forms) > 1:
            raise InputError("--odk-id and --odk-version are those of one form. Name it with --form.")
        self._data, self._store, self._kind, self._options = data, data.store, kind, options
        self._place = kind.place(address, options)
        self.plan = SendPlan(f"{kind.title} at {self._place}")
        self.plan.counts.update({NEW: 0, CORRECTED: 0})
        self._due = [self._planned(form) for form in data.forms]
        self.plan.empty = not any(due.sheets for due in self._due)

    def _known_id(self, form: str) -> str | None:
        known = remembered_form(self._store, self._place, form)
        return self._options.odk_id or (known.id if known else None)

    def _planned(self, form: FormRecord) -> _Due:
        templates = sorted(form.versions, key=lambda template: template.edited)
        versions = {
            t.fingerprint: OdkForm(self._data, form, t, pictures=self._options.pictures) for t in templates
        }
        id, sheets = self._known_id(form.id), {}
        for sheet in self._data.sheets(form.id, whole=True):
            before = last_sent(self._store, sheet.id, _ledger(self._place, id))
            self.plan.counts[what := _fate(versions[sheet.template.fingerprint], sheet, before)] += 1
            if what in (NEW, CORRECTED):
                sheets[sheet.id] = sheet.template.fingerprint
        if sheets:
            there = (
                f"goes to the form {id}" if id else "is looked for there, and published if it is not found"
            )
            self.plan.notes.append(f"{form.id} {there}.")
            self.plan.notes += dict.fromkeys(
                note for version in versions.values() for note in version.notes()
            )
        self.plan.notes += withdrawal_notes(self._store, form.id, _ledger(self._place, id))
        return _Due(form, versions, sheets)

    def send(self, connection: Connection, secret: str, report: SendReport, progress: Progress) -> None:
        server = self._kind(connection, self._options)
        server.notes = report.notes
        report.counts.update({f"{NEW} sent": 0, f"{CORRECTED} sent": 0})
        server.log_in(secret)
        try:
            every = sum(len(due.sheets) for due in self._due)
            for done, _ in enumerate(
                (s for due in self._due for s in self._send_form(server, due, report)), 1
            ):
                progress(done, every)
        finally:
            server.log_out()

    def _send_form(self, server: OdkServer, due: _Due, report: SendReport) -> Iterator[None]:
        there = self._published(server, due) if due.sheets else {}
        for id, fingerprint in due.sheets.items():
            self._send_sheet(server, there[fingerprint], due.versions[fingerprint], id, report)
            yield

    def _send_sheet(
        self, server: OdkServer, form: ServerForm, version: OdkForm, id: str, report: SendReport
    ) -> None:
        """Review goes on meanwhile, so the sheet is taken as it is now."""
        with self._store.snapshot():
            if (sheet := next(views.sheets(self._store, only=id), None)) is None:
                return
            before = last_sent(self._store, id, _ledger(self._place, form.id))
            if (fate := _fate(version, sheet, before)) not in (NEW, CORRECTED):
                report.counts[fate] += 1
                return
            delivery = _Delivery(self._store, server, form, version, sheet)
        fate, refusal = delivery.make()
        if refusal:
            report.refused.append(
                (f"sheet {id} ({sheet.pages[0].file}, page {sheet.pages[0].page})", refusal)
            )
        elif fate in (NEW, CORRECTED):
            report.counts.update({f"{fate} sent": 1, **+delivery.submission.counts})
        else:
            report.counts[fate] += 1

    def _published(self, server: OdkServer, due: _Due) -> dict[str, ServerForm]:
        """By fingerprint. The newest comes last, and so is the one that tablets get."""
        id, there = self._known_id(due.form.id), dict[str, ServerForm]()
        needed = [fingerprint for fingerprint in due.versions if fingerprint in set(due.sheets.values())]
        id = id or server.find(due.versions[needed[0]])
        for fingerprint in needed:
            order = list(due.versions)
            known = remembered_form(self._store, self._place, f"{due.form.id} {fingerprint}")
            if known and known.id == id and server.resumes(known):
                there[fingerprint] = known
                continue
            found = server.published(due.versions[fingerprint], id, set(order[: order.index(fingerprint)]))
            there[fingerprint], id = found, found.id
            with self._store.noting():
                remember_form(self._store, self._place, due.form.id, id)
                remember_form(self._store, self._place, f"{due.form.id} {fingerprint}", *found)
        return there


def _ledger(place: str, form: str | None) -> str:
    """What the store calls one form of one server."""
    return f"{place} {form}"


def _fate(version: OdkForm, sheet: Sheet, before: Sent | None) -> str:
    if held := version.why_held(sheet):
        return held
    if before is None or not (before.accepted or before.edits):
        return NEW
    if not before.digest:
        return PURGED  # as a correction, it would wipe the server's copy too
    return THERE if before.accepted and before.digest == version.without_files(sheet).digest else CORRECTED


class _Delivery:
    """Of one sheet. Make it within a snapshot of the store."""

    def __init__(
        self, store: Store, server: OdkServer, form: ServerForm, version: OdkForm, sheet: Sheet
    ) -> None:
        self._store, self._server, self._form, self._sheet = store, server, form, sheet.id
        self._ledger = _ledger(server.place(server.connection.address, server.options), form.id)
        self._before, self._exported = last_sent(store, sheet.id, self._ledger), last_sent(store, sheet.id)
        self.submission = version.submission(sheet)
        lost = self.submission.counts[LOST_PICTURES]
        # A correction names its purged pictures too, so that the server keeps those that it has.
        self._correction = version.without_files(sheet) if lost else self.submission

    def make(self) -> tuple[str, str]:
        """Returns what became of it, and why it was refused if it was."""
        before, digest, overwrite = self._before, self._correction.digest, self._server.options.overwrite
        known = before or self._exported or Sent(self._sheet, 0, digest)
        first, surely_there = Sent(known.scan, 0, digest), before and (before.accepted or before.edits)
        if known.digest and not self._exported and not surely_there:
            # If the server has these very data, it says yes again. If it has others, that is a conflict.
            status, refusal = self._submit(first, None)
            if status != CONFLICT:
                return NEW, refusal
        if (current := self._server.current(self._form.id, known.instance_id(0))) is None:
            return (
                (CORRECTED, DELETED)
                if surely_there and not overwrite
                else (NEW, self._submit(first, None)[1])
            )
        ours = range(known.edits + FURTHER_EDITS)
        edits = next((number for number in ours if known.instance_id(number) == current), None)
        if not before and self._exported and self._exported[1:3] == (edits, digest):
            self._note(self._exported)  # someone has uploaded the export
            return THERE, ""
        if not known.digest:
            self._note(known._replace(accepted=True))
            return PURGED, ""
        if edits is None and not overwrite:
            return CORRECTED, EDITED
        sent = Sent(known.scan, (known.edits if edits is None else edits) + 1, digest)
        status, refusal = self._submit(sent, current)
        if status == CONFLICT and self.submission.attachments:  # Kobo takes no other picture under one name
            refusal = self._submit(sent, current, with_pictures=False)[1]
        return CORRECTED, refusal

    def _submit(self, sent: Sent, replaced: str | None, *, with_pictures: bool = True) -> tuple[int, str]:
        """Returns the status and the words of a refusal."""
        self._note(sent._replace(accepted=False))
        names = self._server.names(self._form, replaced and sent.instance_id(0))
        xml = (self._correction if replaced else self.submission).xml(sent.instance_id(), replaced, names)
        pictures = self.submission.attachments if with_pictures else {}
        if (refusal := self._server.submit(self._form.id, xml, pictures)) is not None:
            return refusal.status_code, self._server.connection.message(refusal)
        self._note(sent._replace(accepted=True))
        return 0, ""

    def _note(self, sent: Sent) -> None:
        with self._store.noting():
            record_sent(self._store, [sent], self._ledger)

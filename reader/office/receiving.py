"""Reads the photos that phones send. It runs in a lane of its own, which keeps the models loaded."""

from contextlib import closing
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from threadpoolctl import threadpool_limits

from formkit.errors import InputError
from formkit.template.files import Form, find_forms
from reader.outcomes import Scan
from reader.pages.limits import UnreadableError
from reader.pages.reasons import FILE_TOO_LONG
from reader.pages.sources import Source, list_sources
from reader.pipeline.read_stack import latest_forms
from reader.pipeline.workers import Job, Worker
from reader.sheets import intake
from reader.sheets.decide import decide
from reader.store import pages
from reader.store.database import Store, now
from reader.store.decisions import DISMISS, TAKEN_AGAIN, set_aside_as
from reader.store.forms import blank_pdf
from reader.store.senders import record_sender, sending_of
from reader.store.settings import MODEL

MAX_PAGES = 30
"""In one PDF. A longer one would keep the other senders waiting."""


class Sources(NamedTuple):
    """Where the forms come from, beside those that the folder has."""

    forms: tuple[Path, ...]
    scratch: Path


class Upload(NamedTuple):
    file: Path
    sender: str
    id: str
    replaces: str
    """The id of an unread page of theirs, of which this is a better photo."""


class Reader(NamedTuple):
    given: dict[str, Form]
    worker: Worker

    def intake(self, store: Store) -> intake.Intake:
        templates = [form.template for form in self.given.values()]
        return intake.Intake(store, templates, lambda fingerprint: self.given[fingerprint].pdf.read_bytes())


def _reader(store: Store, sources: Sources) -> Reader:
    """A new one once a form was built, printed or read for the first time."""
    files = (file for path in sources.forms for file in (path.rglob("*.pdf") if path.is_dir() else [path]))
    stamps = tuple((file, file.stat().st_mtime_ns) for file in files)
    of_folder = frozenset(store.fingerprints()).difference(_given(sources.forms if stamps else (), stamps))
    return _reader_for(store, sources, stamps, of_folder, MODEL.get(store))


@lru_cache(1)
def _given(paths: tuple[Path, ...], stamps: object) -> dict[str, Form]:
    return {form.template.fingerprint: form for form in latest_forms(find_forms(paths))}


@lru_cache(1)
def _reader_for(
    store: Store, sources: Sources, stamps: object, of_folder: frozenset[str], model: str
) -> Reader:
    given = _given(sources.forms if stamps else (), stamps)
    forms = list(given.values())
    for fingerprint in sorted(of_folder):
        forms.append(Form(store.template(fingerprint), sources.scratch / f"{fingerprint}.pdf"))
        forms[-1].pdf.write_bytes(blank_pdf(store, fingerprint) or b"")
    if not forms:
        raise InputError("No form has been printed for this folder yet.")
    threadpool_limits(1)
    reader = Reader(
        given, Worker(latest_forms(forms), Path(model) if model and Path(model).exists() else None)
    )
    with store.writing():
        reader.intake(store).update_known_forms()
    for source in list_sources([forms[0].pdf]):  # so that the first sender does not wait for the models
        reader.worker.read(Job(source, 0))
    reader.worker.close()
    return reader


def get_ready(store: Store, sources: Sources) -> None:
    _reader(store, sources)


def receive(store: Store, sources: Sources, upload: Upload) -> list[str]:
    """Its pages' ids. Doing it again changes nothing. Raises `UnreadableError` if it cannot be opened."""
    from reader.pages.documents import Opener  # the server itself need not load OpenCV

    reader, (source,) = _reader(store, sources), list_sources([upload.file])
    with closing(Opener()) as opener:
        file = pages.File(source.name, opener.digest(source), source.stamp, opener.document(source).pages)
    if file.pages > MAX_PAGES:
        raise UnreadableError(FILE_TOO_LONG(most=MAX_PAGES))
    with closing(reader.worker):
        ids = [
            id for page in range(1, file.pages + 1) for id in _take(store, reader, source, file, page, upload)
        ]
    replaced = sending_of(store, upload.replaces, upload.sender) and pages.unread_page(store, upload.replaces)
    if replaced and upload.replaces not in ids and set_aside_as(store, upload.replaces) != TAKEN_AGAIN:
        decide(
            store, upload.replaces, DISMISS, "", TAKEN_AGAIN, operator="formkit"
        )  # the record must not name a sender
    return ids


def _take(
    store: Store, reader: Reader, source: Source, file: pages.File, page: int, upload: Upload
) -> list[str]:
    known = pages.settled_parts(store, file, page)
    outcomes = [] if known else reader.worker.read(Job(source, page - 1))
    ids = [file.page_id(page, part) for part in range(known or len(outcomes))]
    with store.writing():
        for part, outcome in enumerate(outcomes):
            arguments = file, page, outcome, intake.new_batch(), now(), part
            if isinstance(outcome, Scan) and outcome.fingerprint in reader.given:
                reader.intake(store).add_page(*arguments)
            else:
                intake.add_page(store, *arguments)
            if reader.given and pages.unread_page(store, ids[part]):
                reader.intake(store).finish()  # a person may have to place it on one of the forms
        for id in ids:
            record_sender(store, id, upload.sender, upload.id)
    return ids

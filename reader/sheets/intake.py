"""Takes forms, files and pages into the store, and knows which of them it has already."""

import hashlib
import uuid
from dataclasses import replace
from itertools import count
from sqlite3 import Row
from typing import NamedTuple

from formkit.errors import InputError
from formkit.template.model import Template
from reader.outcomes import Capture, Unread
from reader.sheets.place_scan import place
from reader.sheets.refresh import refresh_all
from reader.store.database import CAPTURED, Store, now

SETTLED = f"('{CAPTURED}', 'blank')"
"""Failed and foreign pages are tried again, since the forms given may have changed."""


class File(NamedTuple):
    path: str
    digest: str
    stamp: str
    pages: int

    def page_id(self, page: int) -> str:
        """Rests on the content alone, so that every office gives a page the same id."""
        return "s" + hashlib.sha256(f"{self.digest or self.path} {page}".encode()).hexdigest()[:15]


def add_form(store: Store, template: Template, pdf: bytes) -> None:
    others = [known for known in store.templates() if known.fingerprint != template.fingerprint]
    _refuse_colliding(template, others)
    if store.one("SELECT 1 FROM forms WHERE fingerprint = ?", template.fingerprint):
        known = store.template(template.fingerprint)
        # A known run wins, since its pre-printed values may have been purged.
        template = replace(
            template, runs=tuple({run.id: run for run in (*known.runs, *template.runs, *known.runs)}.values())
        )
        if (template.spec.data, template.runs) == (known.spec.data, known.runs):
            return
        preprinted = store.print_runs(known.fingerprint).preprinted
        store.run(
            "UPDATE forms SET template = ? WHERE fingerprint = ?",
            template.to_json().decode(),
            known.fingerprint,
        )
        store.forget_templates()
        if (
            template.spec.data != known.spec.data
            or store.print_runs(known.fingerprint).preprinted != preprinted
        ):
            refresh_all(store, known.fingerprint)
        elif preprinted:
            for run in template.runs[len(known.runs) :]:  # its sheets may have been read before it was known
                refresh_all(store, known.fingerprint, run.id)
    else:
        store.insert(
            "forms",
            fingerprint=template.fingerprint,
            id=template.id,
            template=template.to_json().decode(),
            pdf=pdf,
        )


def _refuse_colliding(template: Template, others: list[Template]) -> None:
    def names(of: Template) -> set[str]:
        return {of.spec.table_name(t).casefold() for t in {None, *(s.table for s in of.spec.slots.values())}}

    for other in others:
        if other.id != template.id and (shared := names(other) & names(template)):
            raise InputError(
                f'The forms "{other.id}" and "{template.id}" would both write {min(shared)}.csv. '
                "Read them into different folders."
            )


def new_batch() -> str:
    """Names one run of `formkit read`."""
    return f"{now()} {uuid.uuid4().hex[:4]}"


def is_finished(store: Store, path: str, stamp: str) -> bool:
    """Whether the file is unchanged, and each of its pages is settled."""
    settled = f"SELECT count(*) FROM pages WHERE file = number AND status IN {SETTLED}"
    return bool(
        store.one(f"SELECT 1 FROM files WHERE path = ? AND stamp = ? AND pages = ({settled})", path, stamp)
    )


def known_page(store: Store, id: str) -> Row | None:
    """A settled page with this content, from any file."""
    row: Row | None = store.row(f"SELECT * FROM pages WHERE id = ? AND status IN {SETTLED}", id)
    return row


def file_number(store: Store, file: File) -> int:
    """A scanner reuses its file names, so new content at a known path is a new file."""
    # Taken before any file is dropped: a purge looks only at the names of files with higher numbers.
    number = store.one("SELECT coalesce(max(number), 0) + 1 FROM files")
    for known in store.rows("SELECT * FROM files WHERE path = ?", file.path):
        if known["digest"] == file.digest:
            if (known["stamp"], known["pages"]) != (file.stamp, file.pages):
                store.run(
                    "UPDATE files SET stamp = ?, pages = ? WHERE number = ?", *file[2:], known["number"]
                )
            return int(known["number"])
        if not store.one(
            "SELECT 1 FROM pages WHERE file = ? AND (status != 'failed' OR id IN (SELECT id FROM pictures))",
            known["number"],
        ):
            # Nothing of it could be decoded, and now it has been copied again.
            store.run("DELETE FROM pages WHERE file = ?", known["number"])
            store.run("DELETE FROM files WHERE number = ?", known["number"])
    names = (file.path if n == 1 else f"{file.path} ({n})" for n in count(1))
    name = next(name for name in names if not store.one("SELECT 1 FROM files WHERE name = ?", name))
    return store.insert("files", number=number, name=name, **file._asdict())


def add_page(
    store: Store, file: File, page: int, outcome: Capture | Unread | None, batch: str, read_at: str
) -> None:
    """`outcome` may be None for a page whose content is known. Pages count from 1."""
    number, id = file_number(store, file), file.page_id(page)
    before = store.row("SELECT status, reason, form FROM pages WHERE file = ? AND page = ?", number, page)
    if known := known_page(store, id):
        state = known["status"], known["reason"], known["form"]
    elif isinstance(outcome, Capture):
        state = CAPTURED, "", store.template(outcome.fingerprint).id
        place(store, id, outcome, number, page)
        store.run("UPDATE pages SET status = ?, reason = ?, form = ? WHERE id = ?", *state, id)
    else:
        assert outcome is not None
        state = outcome.status, outcome.reason, outcome.form
    if before and tuple(before) == state:
        return
    if outcome and outcome.picture and not known:
        store.insert("pictures", id=id, jpeg=outcome.picture)
    store.run(
        "INSERT OR REPLACE INTO pages VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        number,
        page,
        id,
        *state,
        batch,
        read_at,
    )

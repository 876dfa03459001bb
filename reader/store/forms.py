"""The forms whose sheets a store holds, and what was printed on the copies that came back."""

import json
from dataclasses import replace

from formkit.template.files import blank_pages
from formkit.template.model import Batch, Template
from reader.store.database import Store

IN_USE = "EXISTS (SELECT 1 FROM sheet_pages WHERE sheet_pages.fingerprint = forms.fingerprint)"


def add_form(store: Store, template: Template, pdf: bytes) -> None:
    blank = blank_pages(pdf, len(template.pages))
    store.insert("forms", fingerprint=template.fingerprint, id=template.id, pdf=blank)
    update_form(store, template)


def update_form(store: Store, template: Template) -> None:
    """Of what was printed in boxes, it keeps only which boxes those were."""
    coded = {question.name for question in template.spec.given_at_printing}

    def emptied(batch: Batch) -> Batch:
        return replace(batch, values={p: value if p in coded else "" for p, value in batch.values.items()})

    runs = tuple(replace(run, batches=tuple(map(emptied, run.batches))) for run in template.runs)
    store.run(
        "UPDATE forms SET template = ?, sensitive = ? WHERE fingerprint = ?",
        replace(template, runs=runs).to_json().decode(),
        json.dumps(sorted(template.spec.sensitive_columns)),
        template.fingerprint,
    )
    store.forget_templates()


def blank_pdf(store: Store, fingerprint: str) -> bytes | None:
    pdf: bytes | None = store.one("SELECT pdf FROM forms WHERE fingerprint = ?", fingerprint)
    return pdf


def forms_with_sheets(store: Store) -> list[str]:
    """Their fingerprints."""
    return store.column(f"SELECT fingerprint FROM forms WHERE {IN_USE} ORDER BY rowid")


def drop_forms_without_sheets(store: Store) -> None:
    if store.run(f"DELETE FROM forms WHERE NOT {IN_USE}"):
        store.forget_templates()


def copies_read(store: Store, fingerprint: str) -> list[tuple[str, int]]:
    """Each one's run and number."""
    query = "SELECT DISTINCT run, copy FROM sheet_pages WHERE fingerprint = ? AND run IS NOT NULL"
    return store.rows(query, fingerprint)


def prefilled(store: Store, fingerprint: str, run: str, batch: Batch) -> dict[str, str]:
    """A batch's values by path. One that was printed in a box is empty until a copy has come back."""
    if all(batch.values.values()):
        return batch.values
    query = "SELECT entries FROM prefilled WHERE fingerprint = ? AND run = ? AND first_copy = ?"
    entries: dict[str, str] = json.loads(store.one(query, fingerprint, run, batch.first_copy) or "{}")
    return {path: value or entries.get(path, "") for path, value in batch.values.items()}


def keep_prefilled(store: Store, fingerprint: str, run: str, batch: Batch) -> None:
    entries = json.dumps(batch.values, ensure_ascii=False)
    store.insert("prefilled", fingerprint=fingerprint, run=run, first_copy=batch.first_copy, entries=entries)


def with_prefilled(store: Store, fingerprint: str) -> Template:
    """The template, with the values of the copies that have come back."""
    template = store.template(fingerprint)

    def filled(run: str, batch: Batch) -> Batch:
        return replace(batch, values=prefilled(store, fingerprint, run, batch))

    runs = (replace(run, batches=tuple(filled(run.id, b) for b in run.batches)) for run in template.runs)
    return replace(template, runs=tuple(runs))

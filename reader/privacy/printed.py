"""Erases pre-printed values and master list entries from the forms that the store keeps."""

from contextlib import closing
from dataclasses import replace

import pypdfium2 as pdfium
from PIL import Image

from formkit.printing.pdf import picture_pdf
from formkit.spec.model import Spec
from formkit.template.model import Batch, Template
from reader.pages.pdfs import render
from reader.privacy.orders import Order, batch_name, batches, is_target, record, targets_of
from reader.privacy.people import bearing, masked, targets_in
from reader.sheets.pictures import boxes_of, cover_code, window
from reader.store.blocklist import Barred
from reader.store.database import Store

INSIDE_THE_OUTLINE = -3


def order_for_people(store: Store, template: Template, numbers: Barred) -> None:
    for name, batch in batches(template):
        record(
            store, (Order(name, target) for target in targets_in(template, batch.values, bearing(numbers)))
        )


def erase_printed(store: Store, template: Template, numbers: Barred) -> None:
    slots = template.spec.slots

    def kept(run: str, batch: Batch) -> Batch:
        targets = targets_of(store, [batch_name(template, run, batch)])
        return replace(
            batch, values={p: v for p, v in batch.values.items() if not is_target(slots[p], targets)}
        )

    runs = tuple(
        replace(run, batches=tuple(kept(run.id, batch) for batch in run.batches)) for run in template.runs
    )
    after = replace(template, runs=runs, spec=_without_list_entries(template.spec, numbers))
    if (after.runs, after.spec.data) == (template.runs, template.spec.data):
        return
    pdf = store.one("SELECT pdf FROM forms WHERE fingerprint = ?", template.fingerprint)
    pdf = _blank_pdf(pdf, after, store.print_runs(template.fingerprint).preprinted)
    query = "UPDATE forms SET template = ?, pdf = ? WHERE fingerprint = ?"
    store.run(query, after.to_json().decode(), pdf, template.fingerprint)
    store.forget_templates()


def _without_list_entries(spec: Spec, numbers: Barred) -> Spec:
    if not (spec.lists and numbers):
        return spec
    lists = {
        # A form whose list is empty cannot be loaded, and 0 is no one's number.
        name: [entry for entry in entries if masked(str(entry), numbers) == str(entry)] or ["0"]
        for name, entries in spec.lists.items()
    }
    return replace(spec, data={**spec.data, "lists": lists})


def _blank_pdf(pdf: bytes, template: Template, preprinted: set[str]) -> bytes:
    """The PDF that was printed shows every copy's values, and carries them in its template."""
    pictures = []
    with pdfium.PdfDocument(pdf) as document:
        for index, page in enumerate(template.pages):
            with closing(document[index]) as printed:
                grey = render(printed, template.dpi / 72).copy()
            for path in preprinted & page.fields.keys():
                for box in boxes_of(page, path):
                    grey[window(grey, page, [box], INSIDE_THE_OUTLINE)] = 255
            cover_code(grey, page, 255)
            pictures.append(Image.fromarray(grey))
    return picture_pdf(template, pictures)

"""Erases pre-printed values and master list entries from the forms that the store keeps."""

from collections.abc import Container
from dataclasses import replace

from formkit.spec.model import Spec
from formkit.template.model import Batch
from reader.privacy.masking import without
from reader.privacy.orders import batch_name, batches, is_target
from reader.privacy.people import People, targets_in
from reader.store import forms
from reader.store.blocklist import Blocklist
from reader.store.database import Store
from reader.store.purges import Order, record, targets_of


def order_for_people(store: Store, fingerprint: str, people: People) -> None:
    template = forms.with_prefilled(store, fingerprint)
    for name, batch in batches(template):
        record(store, (Order(name, target) for target in targets_in(template, batch.values, people)))


def erase_printed(store: Store, fingerprint: str, numbers: Blocklist) -> None:
    template = forms.with_prefilled(store, fingerprint)
    slots = template.spec.slots

    def kept(run: str, batch: Batch) -> Batch:
        targets = targets_of(store, [batch_name(template, run, batch)])
        values = {p: v for p, v in batch.values.items() if p not in slots or not is_target(slots[p], targets)}
        if values != batch.values:
            forms.keep_prefilled(store, fingerprint, run, replace(batch, values=values))
        return replace(batch, values=values)

    runs = tuple(
        replace(run, batches=tuple(kept(run.id, batch) for batch in run.batches)) for run in template.runs
    )
    after = replace(template, runs=runs, spec=without_list_entries(template.spec, numbers))
    if (after.runs, after.spec.data) != (template.runs, template.spec.data):
        after.spec.mark_sensitive(template.spec.sensitive_columns)
        forms.update_form(store, after)


def without_list_entries(spec: Spec, numbers: Container[str]) -> Spec:
    if not (spec.lists and numbers):
        return spec
    lists = {
        # An empty list is one that was withheld, and 0 is no one's number.
        name: [entry for entry in entries if not _names(numbers, entry)] or ["0"] * bool(entries)
        for name, entries in spec.lists.items()
    }
    return replace(spec, data={**spec.data, "lists": lists})


def _names(numbers: Container[str], entry: str | dict[str, str]) -> bool:
    return any(
        without(numbers, text) != text for text in ([entry] if isinstance(entry, str) else entry.values())
    )

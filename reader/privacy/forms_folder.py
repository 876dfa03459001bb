"""Purges pre-printed values and master list entries from the PDFs and templates in a folder of forms."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from formkit.errors import InputError
from formkit.files import write_bytes
from formkit.printing.redact import redacted
from formkit.template.files import templates_in
from formkit.template.model import Batch, Template
from reader.privacy import search
from reader.privacy.options import Plan, PurgeOptions
from reader.privacy.orders import is_target
from reader.privacy.people import targets_in
from reader.privacy.printed import without_list_entries


def plan_forms_folder(folder: Path, options: PurgeOptions) -> Plan:
    """For a folder that `formkit build` wrote to."""
    options.check()
    if not (templates := list(templates_in(folder).values())):
        raise InputError(
            f"{folder} holds no results and no forms. Give the folder that `formkit read` wrote to."
        )
    if options.pictures or options.sheet or options.readmit or options.older_than is not None:
        raise InputError(
            f"{folder} holds forms, not results. Only --person, --people, --field and --personal apply to it."
        )
    search.refuse_unknown_fields(templates, search.fields_asked_by(options))
    plan_forms(folder, options, plan := Plan(folder))
    if not plan.templates:
        plan.notes.append("No form here holds that. Check what you typed; it may also be purged already.")
    return plan


def plan_forms(folder: Path, options: PurgeOptions, plan: Plan) -> None:
    found = {path: each for path, each in templates_in(folder).items() if options.form in (None, each.id)}
    sought = search.people_sought(options, list(found.values()))
    purged = {path: _purged(template, options, sought) for path, template in found.items()}
    if all(_is_same(found[path], after) for path, after in purged.items()):
        return
    for path, after in purged.items():
        if not _is_same(found[path], after := _without_other_versions(after)):
            plan.templates[path] = after
            plan.counts[f"{'PDFs' if path.suffix.lower() == '.pdf' else 'templates'} of printed forms"] += 1


def _is_same(before: Template, after: Template) -> bool:
    return (before.runs, before.spec.data) == (after.runs, after.spec.data)


def _keeping(template: Template, kept: Callable[[Batch], Iterable[str]]) -> Template:
    def reduced(batch: Batch) -> Batch:
        return replace(batch, values={path: batch.values[path] for path in kept(batch)})

    runs = (replace(run, batches=tuple(map(reduced, run.batches))) for run in template.runs)
    return replace(template, runs=tuple(runs))


def _purged(template: Template, options: PurgeOptions, sought: search.Sought) -> Template:
    columns, slots = search.columns_named(template, options.field), template.spec.slots
    if options.personal:
        columns |= search.personal_columns(template, signatures_too=True)

    def kept(batch: Batch) -> list[str]:
        targets = columns | targets_in(template, batch.values, sought.people)
        return [path for path in batch.values if path not in slots or not is_target(slots[path], targets)]

    return replace(_keeping(template, kept), spec=without_list_entries(template.spec, sought.numbers))


def _without_other_versions(template: Template) -> Template:
    """It knows the runs of earlier layouts, and cannot tell whose the values of their other fields are."""
    return _keeping(template, lambda batch: [path for path in batch.values if path in template.spec.slots])


def purge_forms(plan: Plan) -> list[str]:
    """Returns what is left for the user to do."""
    for path, template in plan.templates.items():
        write_bytes(path, redacted(path, template) if path.suffix.lower() == ".pdf" else template.to_json())
    return [
        "Take them out of your batch files and master lists too, or the next build prints them again."
    ] * bool(plan.templates)

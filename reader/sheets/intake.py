"""Takes pages into the store, and with them no more of their forms than they need."""

import uuid
from collections.abc import Callable, Iterable
from dataclasses import replace

from formkit.errors import InputError
from formkit.template.model import Template
from formkit.template.print_runs import PrintRuns
from formkit.template.versions import combined, is_newer
from reader.outcomes import Scan, Unread
from reader.sheets.added_fields import carry_over, extends, read_afresh, same_print
from reader.sheets.place_scan import place
from reader.sheets.refresh import refresh_all
from reader.store import forms, pages, scans
from reader.store.database import Store, now
from reader.store.pages import File, State
from reader.store.reasons import ADDED_LATER
from reader.store.schema import RECOGNISED
from reader.store.sheet_pages import page_row


class Intake:
    """For one command, with the forms that it was given. Use it in the store's transactions.

    A folder of forms also holds other offices' print runs, and the people pre-printed on them. So the store
    takes a form's master lists, a run and a copy's values only with the first page that shows them.
    """

    def __init__(self, store: Store, given: Iterable[Template], pdf_of: Callable[[str], bytes]) -> None:
        self._store, self._pdf_of = store, pdf_of
        self._given = {template.fingerprint: template for template in given}
        self._runs = {fingerprint: PrintRuns(template) for fingerprint, template in self._given.items()}
        self._taken: set[tuple[str, str | None]] = set()
        self.notes: list[str] = []
        """How the forms given differ from those that the store had."""

    def update_known_forms(self) -> None:
        """Sheets may have been read before their spec was edited, or before their print run was given."""
        store = self._store
        for new in self._given.values():
            for old in map(store.template, forms.forms_with_sheets(store)):
                if extends(new, old) and same_print(
                    new, self._pdf_of(new.fingerprint), forms.blank_pdf(store, old.fingerprint) or b""
                ):
                    self._take_form(new.fingerprint, set())
                    carry_over(store, old, new.fingerprint)
        in_use = forms.forms_with_sheets(store)
        for fingerprint, template in self._given.items():
            _refuse_colliding(template, [*map(store.template, in_use), *self._given.values()])
            if fingerprint in in_use:
                copies = forms.copies_read(store, fingerprint)
                changed = self._take_form(fingerprint, {run for run, _ in copies})
                found = {run for run, copy in copies if self._take_copy(fingerprint, run, copy)}
                for run in () if changed else sorted(found):
                    refresh_all(store, fingerprint, run)
                if changed:
                    refresh_all(store, fingerprint)

    def add_page(
        self, file: File, page: int, outcome: Scan | Unread | None, batch: str, read_at: str, part: int = 0
    ) -> None:
        if isinstance(outcome, Scan):
            fingerprint, code = outcome.fingerprint, outcome.code
            if (key := (fingerprint, code and code.run)) not in self._taken:
                if self._take_form(fingerprint, {code.run} if code else set()):
                    refresh_all(self._store, fingerprint)
                self._taken.add(key)
            if code:
                self._take_copy(fingerprint, code.run, code.copy)
        add_page(self._store, file, page, outcome, batch, read_at, part)

    def finish(self) -> None:
        """Blank pages stay at hand while a person may have to place an unread page on one of them."""
        store = self._store
        if forms.forms_with_sheets(store) and not pages.unread(store):
            forms.drop_forms_without_sheets(store)
            return
        for fingerprint in [each for each in self._given if each not in store.fingerprints()]:
            forms.add_form(store, self._given[fingerprint].as_attached(None), self._pdf_of(fingerprint))

    def _take_form(self, fingerprint: str, runs: set[str]) -> bool:
        """Returns whether that may change the values of sheets that the store has."""
        store, whole = self._store, self._given[fingerprint]
        given = replace(whole, runs=tuple(run for run in whole.runs if run.id in runs))
        if fingerprint not in store.fingerprints():
            forms.add_form(store, given, self._pdf_of(fingerprint))
            return False
        known, preprinted = store.template(fingerprint), store.print_runs(fingerprint).preprinted
        # Which is newer may show only in the runs that are left out. A known run's values may be purged.
        both = combined(known, whole)
        both = replace(both, runs=tuple(r for r in both.runs if r.id in runs | {k.id for k in known.runs}))
        self.notes += [note for note in _differences(known, whole, both) if note not in self.notes]
        if _state(both) != _state(known):
            forms.update_form(store, both)
        return both.spec.data != known.spec.data or store.print_runs(fingerprint).preprinted != preprinted

    def _take_copy(self, fingerprint: str, run: str, copy: int) -> bool:
        """Returns whether the store has learnt what was printed in its boxes."""
        given = self._runs[fingerprint].batch_of(run, copy)
        kept = self._store.print_runs(fingerprint).batch_of(run, copy)
        if not (given and kept):
            return False
        known = forms.prefilled(self._store, fingerprint, run, kept)
        values = {path: value or given.values.get(path, "") for path, value in known.items()}
        if values != known:
            forms.keep_prefilled(self._store, fingerprint, run, replace(kept, values=values))
        return values != known


def _state(template: Template) -> object:
    return template.spec.data, template.spec.sensitive_columns, template.runs, template.edited


def _differences(known: Template, given: Template, both: Template) -> list[str]:
    ours, theirs = (each.spec.without_lists().data for each in (known, given))
    notes = []
    if ours != theirs or (known.spec.lists != given.spec.lists and all(given.spec.lists.values())):
        which = (
            "The one given is newer, and now applies" if is_newer(given, known) else "Its own still applies"
        )
        if ours != theirs or all(known.spec.lists.values()):
            notes.append(f"The results had another spec for the form {known.id}. {which} to all its sheets.")
    if kept := sorted(both.spec.sensitive_columns - replace(both.spec).sensitive_columns):
        notes.append(
            f"In {known.id}, another spec marked these as sensitive, so they stay so: {', '.join(kept)}. "
            'To share one, give it "sensitive": false, build the form again, and read with that PDF.'
        )
    return notes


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


def add_page(
    store: Store,
    file: File,
    page: int,
    outcome: Scan | Unread | None,
    batch: str,
    read_at: str,
    part: int = 0,
) -> None:
    """Of a form that the store has. `outcome` may be None if the content is known. Pages count from 1."""
    number, id = pages.file_number(store, file), file.page_id(page, part)
    before = pages.state_of(store, number, page, part)
    if known := pages.settled_state(store, id):
        state = known
    elif isinstance(outcome, Scan):
        state = State(RECOGNISED, "", store.template(outcome.fingerprint).id)
        if scans.number_of(store, id):
            known = state  # it has its picture, which may have been purged
            read_afresh(store, id, outcome)
        else:
            place(store, id, outcome, number, page)
        pages.set_state(store, id, state)
    elif home := scans.home_of(store, id):  # it was to be read afresh, and its earlier reading stands
        state = known = State(RECOGNISED, ADDED_LATER, store.template(page_row(store, home).fingerprint).id)
    else:
        assert outcome is not None
        state = State(outcome.status, outcome.reason, outcome.form)
    if before == state:
        return
    if outcome and outcome.picture and not known:
        pages.put_picture(store, id, outcome.picture)
    pages.put_page(store, number, page, part, id, state, batch, read_at)

"""The format `contacts`: one row for each number that may be called."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from formkit.errors import InputError
from reader.exports.base import Exported, Exporter, Options
from reader.exports.bundle import write_table
from reader.exports.call_list import CallList, Contact, Source
from reader.exports.contact_fields import has_phones, source_of
from reader.exports.dataset import Dataset
from reader.sheets import views
from reader.sheets.names import field_named, forms_named
from reader.sheets.number_lists import read_numbers
from reader.sheets.phones import national
from reader.sheets.views import Column
from reader.store.blocklist import DO_NOT_CALL, Blocklist
from reader.store.database import Store
from reader.store.exported import listed, replace_list
from reader.store.settings import PURGED_FROM
from reader.tables.rows import Row, Table

PURGED_SINCE = (
    "Numbers of the last list that were purged since, and so cannot be named: {:,}. "
    "Unless you have taken them out of the calling system already, give it a whole new list."
)


class Contacts(Exporter):
    name = "contacts"
    takes = frozenset(
        {"form", "phone", "region", "consent", "waive_consent", "column", "changes", "list_name"}
        | {"do_not_call", "may_call"}
    )

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self._list = options.list_name or self.name
        self._sources: list[Source] = []
        self._listed: list[str] = []
        self._stay: set[str] = set()
        self._exported = Exported()

    def prepare(self, store: Store) -> None:
        forms = forms_named(views.forms(store), self.options.form)
        with_phones = [form for form in forms if has_phones(form, self.options)]
        self._sources = [source_of(form, self.options) for form in with_phones or forms]
        if not self._sources:
            raise InputError(f"{store.folder} holds no form. Run `formkit read` first.")
        for position, name in enumerate(self.options.column):
            if not any(source.columns[position] for source in self._sources):
                field_named(self._sources[0].form, name)  # says what is wrong with the name
        blocked = Blocklist(store, DO_NOT_CALL)
        for paths, active in ((self.options.may_call, False), (self.options.do_not_call, True)):
            for path in paths:
                numbers = read_numbers(path, self._region())
                blocked.set(map(national, numbers), active=active)
                self._exported.notes.append(
                    f"Numbers from {path} that are {'now' if active else 'no longer'} on the do-not-call "
                    f"list: {len(numbers):,}."
                )

    def _region(self) -> str | None:
        """How to read a number without its country's code, if the forms leave no doubt."""
        regions = {source.region for source in self._sources}
        return regions.pop() if len(regions) == 1 else self.options.region and self.options.region.upper()

    def write(self, data: Dataset, out: Path) -> Exported:
        if self.options.changes and out.exists():
            raise InputError(f"{out} exists, and may hold changes that are not loaded yet. Give a new name.")
        calls, exported = self._call_list(data), self._exported
        blocked = Blocklist(data.store, DO_NOT_CALL)
        found = [next(filter(None, named)) for named in zip(*(s.columns for s in self._sources), strict=True)]
        ticks = [field.column.kind == "boolean" for field in found]

        def is_blocked(phone: str) -> bool:
            return national(phone) in blocked

        contacts = calls.contacts(is_blocked, ticks)
        before = listed(data.store, self._list)
        if self.options.changes and data.limits:  # a number is not withdrawn for being outside the limits
            everyone = self._call_list(data, limited=False).contacts(is_blocked, ticks)
            self._stay = before.intersection(contact.phone for contact in everyone)
        if self.options.changes and not before:
            exported.notes.append("This folder has given no list before, so every number is an addition.")
        own = ["change"] * self.options.changes + ["phone", "people", "warning"]
        names = [f"form_{name}" if name in own else name for name in self.options.column]
        columns = [
            Column(name, "integer" if name == "people" else "text") for name in (*own[:-1], *names, "warning")
        ]
        table = Table(self.name, columns, lambda: self._rows(contacts, before, exported))
        exported.notes += write_table(table, out)
        exported.counts.update(calls.counts)
        purged = PURGED_FROM.of(self._list).get(data.store)
        if self.options.changes and purged:
            exported.notes.append(PURGED_SINCE.format(purged))
        elif not self.options.changes and (before or purged):
            exported.notes.append(
                "The last list has numbers that this one lacks. Replace it, do not add to it."
            )
        return exported

    def _call_list(self, data: Dataset, *, limited: bool = True) -> CallList:
        """A refusal counts wherever it stands, also outside the export's limits."""
        calls = CallList(data.store, waived=self.options.waive_consent)
        for source in self._sources:
            for sheet in views.sheets(data.store, source.form.id):
                within = data.limits.applied(sheet) if limited and data.limits else sheet
                if within:
                    calls.add(source, within)
                if within is not sheet:
                    calls.add(source, sheet, refusals_only=True)
        for source in self._other_sources(data.store):
            for sheet in views.sheets(data.store, source.form.id):
                calls.add(source, sheet, refusals_only=True)
        return calls

    def _other_sources(self, store: Store) -> Iterator[Source]:
        """A refusal also counts when it stands on a form that is not exported."""
        region = self._sources[0].region
        for form in views.forms(store):
            if form.id not in {source.form.id for source in self._sources}:
                for options in (replace(self.options, column=(), waive_consent=False), Options()):
                    with suppress(InputError):
                        yield source_of(form, replace(options, region=region))
                        break

    def _rows(self, contacts: Iterator[Contact], before: set[str], exported: Exported) -> Iterator[Row]:
        """What remains in `before` is withdrawn."""
        counts, changes = exported.counts, self.options.changes
        counts.update(dict.fromkeys(["numbers", "people"] + ["added", "withdrawn"] * changes, 0))
        for contact in contacts:
            self._listed.append(contact.phone)
            counts["numbers"] += 1
            counts["people"] += contact.people
            if contact.warning:
                counts['numbers to look at, under "warning"'] += 1
            cells = [contact.phone, str(contact.people), *contact.columns, contact.warning]
            known = contact.phone in before
            before.discard(contact.phone)
            if not changes:
                yield Row(cells, signed=(0,))
            elif not known:
                counts["added"] += 1
                yield Row(["add", *cells], signed=(1,))
        for phone in sorted(before - self._stay) if changes else ():
            counts["withdrawn"] += 1
            yield Row(["withdraw", phone] + [""] * (len(self.options.column) + 2), signed=(1,))

    def remember(self, store: Store) -> None:
        replace_list(store, self._list, self._stay.union(self._listed))

"""Finds the forms and fields that a user names."""

from typing import NamedTuple

from formkit.errors import InputError, suggest
from reader.sheets.views import Column, FormRecord


class FieldName(NamedTuple):
    table: str | None
    column: Column

    def __str__(self) -> str:
        return f"{self.table}.{self.column.name}" if self.table else self.column.name


def forms_named(forms: list[FormRecord], id: str | None) -> list[FormRecord]:
    """All of them, for None."""
    chosen = [form for form in forms if id in (None, form.id)]
    if id is not None and not chosen:
        raise InputError(f'The results hold no form "{id}". {suggest(id, (form.id for form in forms))}')
    return chosen


def fields_of(form: FormRecord) -> list[FieldName]:
    return [FieldName(table, column) for table, columns in form.tables.items() for column in columns]


def fields_named(form: FormRecord, name: str) -> list[FieldName]:
    """A name is `members.phone`, or just `phone`."""
    return [
        field
        for field in fields_of(form)
        if name.casefold() in (str(field).casefold(), field.column.name.casefold())
    ]


def has_field(form: FormRecord, name: str) -> bool:
    return bool(fields_named(form, name))


def field_named(form: FormRecord, name: str, *, near: str | None = None) -> FieldName:
    """Of several with that name, the one in the table `near`, or else the one outside any table."""
    if not (found := fields_named(form, name)):
        raise InputError(f'The form {form.id} has no field "{name}". {suggest(name, fields_of(form))}')
    best = [f for f in found if f.table == near] or [f for f in found if not f.table] or found
    if len(best) > 1:
        raise InputError(
            f'The form {form.id} has several fields "{name}". Say {" or ".join(map(str, best))}.'
        )
    return best[0]

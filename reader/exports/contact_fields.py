"""Finds the fields of a form that a call list is made of."""

import re

from formkit.errors import InputError, suggest
from reader.exports.base import Options
from reader.exports.call_list import Source
from reader.exports.codebook import options_of
from reader.sheets.names import FieldName, field_named, fields_of, has_field
from reader.sheets.phones import checked_region
from reader.sheets.views import FormRecord

CONSENT = "consent"
PHONE_NAME = re.compile("phone|mobile", re.IGNORECASE)


def has_phones(form: FormRecord, options: Options) -> bool:
    return has_field(form, options.phone) if options.phone else bool(_phone_fields(form))


def _phone_fields(form: FormRecord) -> list[FieldName]:
    """A roster's own number is its collector's, so a table's numbers come first."""
    phones = [
        field
        for field in fields_of(form)
        if field.column.kind == "phone"
        or (field.column.holds_long_numbers and PHONE_NAME.search(field.column.name))
    ]
    return [field for field in phones if field.table] or phones


def source_of(form: FormRecord, options: Options) -> Source:
    if options.phone:
        phone = field_named(form, options.phone)
    elif len(phones := _phone_fields(form)) == 1:
        phone = phones[0]
    else:
        names = ", ".join(map(str, phones or fields_of(form)))
        raise InputError(f"Which field of {form.id} holds the numbers to call? Give --phone one of: {names}.")
    regions = [q.settings.get("region") for q in form.questions(phone.table, phone.column.name)]
    if not (region := next(filter(None, regions), options.region)):
        raise InputError(
            f"{form.id} does not say which country {phone} is dialled in. Give --region, such as IN or AF."
        )
    columns = [_beside(form, name, phone) if has_field(form, name) else None for name in options.column]
    return Source(form, phone, checked_region(region), *_consent(form, options, phone), columns)


def _beside(form: FormRecord, name: str, phone: FieldName) -> FieldName:
    field = field_named(form, name, near=phone.table)
    if field.table not in (None, phone.table):
        raise InputError(f"{field} does not stand in the same row as {phone}. Name a field that does.")
    return field


def _consent(form: FormRecord, options: Options, phone: FieldName) -> tuple[FieldName | None, str]:
    name, _, agreed = (options.consent or CONSENT).partition("=")
    near = [
        f for f in fields_of(form) if f.table in (None, phone.table) and f.column.name.casefold() == CONSENT
    ]
    if not options.consent and not near:
        if options.waive_consent:
            return None, ""
        raise InputError(
            f"Did the people behind {phone} agree to calls? Name the field of {form.id} that says so with "
            "--consent FIELD or, if you have their consent in another way, give --waive-consent."
        )
    field = _beside(form, name, phone)
    answers = (
        ["yes", "no"] if field.column.kind == "boolean" else list(options_of(form, field.table, field.column))
    )
    if not answers:
        raise InputError(f"{field} cannot give consent. Give --consent a checkbox, a signature or a choice.")
    if (agreed := agreed or "yes") not in answers:
        raise InputError(
            f'{field} is never "{agreed}". Give --consent {name}=OPTION. {suggest(agreed, answers)}'
        )
    return field, agreed

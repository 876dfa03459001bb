"""Turns the names, numbers and lists that a user gives into the fields and the people that they mean."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from formkit.errors import InputError, suggest
from formkit.fields import Slot
from formkit.spec.model import Spec
from formkit.template.model import Template
from formkit.typed_text import folded
from reader.privacy.masking import SHORTEST_NUMBER
from reader.privacy.options import PurgeOptions, RowsUndecidedError
from reader.privacy.people import PURGE_ROWS, People, number_in, rows_are_respondents
from reader.sheets.number_lists import texts_in
from reader.sheets.phones import spellings
from reader.sheets.views import holds_long_numbers
from reader.store.blocklist import plain_form

NAMING_A_PERSON = ("identifier", "phone", "text", "picture")


class Sought(NamedTuple):
    people: People
    numbers: set[str]
    """In each plain form that they may have."""

    given: int
    """How many numbers were given."""


def _columns(template: Template) -> list[Slot]:
    return [slot for slot in template.spec.slots.values() if slot.row <= 1]


def _is_called(slot: Slot, name: str) -> bool:
    return name.casefold() in (slot.column.casefold(), slot.question.name.casefold())


def refuse_unknown_fields(templates: Sequence[Template], names: Iterable[str]) -> None:
    slots = [slot for template in templates for slot in _columns(template)]
    for name in names:
        if not any(_is_called(slot, name) or slot.table == name for slot in slots):
            known = dict.fromkeys(each for slot in slots for each in (slot.column, slot.table) if each)
            raise InputError(f'No form here has a field "{name}". {suggest(name, known)}')


def columns_named(template: Template, names: Iterable[str]) -> set[str]:
    """`phone` means every field of that name, and a table's name all its columns."""
    slots, found = _columns(template), set()
    for name in names:
        called = {slot.column for slot in slots if _is_called(slot, name)}
        found |= called or {slot.column for slot in slots if slot.table == name}
    return found


def is_signature(slot: Slot) -> bool:
    return slot.question.type_name == "signature"


def personal_columns(template: Template, *, signatures_too: bool) -> set[str]:
    personal = (slot for slot in _columns(template) if slot.question.sensitive)
    return {slot.column for slot in personal if signatures_too or not is_signature(slot)}


def numbers_meant(text: str, templates: Sequence[Template], source: str) -> set[str]:
    questions = (slot.question for template in templates for slot in _columns(template))
    try:
        numbers = spellings(text, filter(holds_long_numbers, questions))
    except InputError as error:
        raise InputError(f"{source}: {error}") from error
    if not (numbers := {number for number in numbers if len(number) >= SHORTEST_NUMBER}):
        raise InputError(f"{source} needs a whole phone number or id. For another field, give FIELD=VALUE.")
    return numbers


def _loosely(value: str) -> str:
    return plain_form(folded(value))


def _named_values(pairs: Iterable[str], templates: Sequence[Template]) -> set[tuple[str, str]]:
    """For each FIELD=VALUE: the column, and the value as the store would have it."""
    named = set()
    for name, _, text in (pair.partition("=") for pair in pairs):
        for template in templates:
            called = [slot for slot in _columns(template) if _is_called(slot, name)]
            if len(best := [slot for slot in called if not slot.table] or called) > 1:
                choices = " or ".join(slot.column for slot in best)
                raise InputError(f'The form {template.id} has several fields "{name}". Say {choices}.')
            for slot in best:
                if slot.question.value_type not in NAMING_A_PERSON or not text.strip():
                    raise InputError(
                        f"--person {name}= does not name a person. Give an id or a name, and its value."
                    )
                with suppress(InputError):  # then the field cannot hold it, and nothing is found
                    named.add((slot.column, _loosely(slot.question.typed(text))))
    return named


def fields_asked_by(options: PurgeOptions) -> list[str]:
    return [*options.field, *(text.partition("=")[0] for text in options.person if "=" in text)]


def people_sought(options: PurgeOptions, templates: Sequence[Template]) -> Sought:
    given = [(text, "--person") for text in options.person if "=" not in text]
    given += [(text, place) for path in options.people for place, text in texts_in(path)]
    numbers = {number for text, source in given for number in numbers_meant(text, templates, source)}
    named = _named_values((text for text in options.person if "=" in text), templates)

    def named_by(slot: Slot, value: str) -> bool:
        return number_in(slot, value) in numbers or (bool(named) and (slot.column, _loosely(value)) in named)

    def rows_go(spec: Spec, table: str, value: str) -> bool:
        if options.table_rows:
            return options.table_rows == PURGE_ROWS
        if (theirs := rows_are_respondents(spec, table)) is None:
            raise RowsUndecidedError(spec.id, table)
        return theirs

    return Sought(People(named_by, rows_go), numbers, len(given))

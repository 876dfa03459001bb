"""Gives questions the numbers that are printed before them."""

from collections.abc import Iterable, Iterator
from itertools import count

from formkit.fields import Field
from formkit.fields.groups import Container


def number_questions(fields: Iterable[Field]) -> None:
    """Count from 1, passing over the numbers that the spec has given to other fields."""
    asked = list(_asked(fields))
    taken = {field.number for field in asked}
    free = (str(number) for number in count(1) if str(number) not in taken)
    for field in asked:
        if "number" not in field.settings:
            field.number = next(free)


def _asked(fields: Iterable[Field]) -> Iterator[Field]:
    """A table or a matrix counts as one."""
    for field in fields:
        if isinstance(field, Container):
            yield from _asked(field.children().values())
        elif any(not slot.question.given_at_printing for slot in field.slots()):
            yield field

"""The field types that this installation has."""

from typing import TypeVar

from formkit.drawing.style import Style
from formkit.errors import InputError
from formkit.fields.base import Field
from formkit.files import Json
from formkit.plugins import Registry

_types = Registry[type[Field]]("a field type", "formkit.fields")
SomeField = TypeVar("SomeField", bound=Field)


def register(kind: type[SomeField]) -> type[SomeField]:
    """A class decorator that adds a field type."""
    if lacking := sorted(kind.__abstractmethods__):
        raise InputError(
            f"The field type {kind.__name__} lacks {', '.join(lacking)}. Define each as a method."
        )
    _types.add(kind.type_name, kind)
    return kind


def field_types() -> dict[str, type[Field]]:
    return dict(_types.all())


def make_field(settings: Json, style: Style) -> Field:
    if (kind := _types.all().get(settings["type"])) is None:
        raise InputError(
            f'The form has a field of the type "{settings["type"]}", which is not installed. '
            "Install its plug-in, or give the plug-in's file with --plugin FILE."
        )
    return kind(settings, style)

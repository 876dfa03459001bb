"""The export formats that this installation has."""

from typing import TypeVar

from formkit.errors import InputError, suggest
from formkit.plugins import Registry
from reader.exports.base import Exporter

_formats = Registry[type[Exporter]]("an export format", "formkit.exporters")
SomeExporter = TypeVar("SomeExporter", bound=Exporter)


def register(kind: type[SomeExporter]) -> type[SomeExporter]:
    """A class decorator that adds an export format."""
    _formats.add(kind.name, kind)
    return kind


def exporter_for(name: str) -> type[Exporter]:
    formats = _formats.all()
    if (kind := formats.get(name) or formats.get(name.lower())) is None:
        raise InputError(f'There is no export format "{name}". {suggest(name, formats)}')
    return kind

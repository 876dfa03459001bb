"""The field types that this installation has."""

import sys
from functools import cache
from importlib.metadata import entry_points
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import TypeVar

from formkit.drawing.style import Style
from formkit.errors import InputError
from formkit.fields.base import Field
from formkit.files import AnyPath, Json

ENTRY_POINTS = "formkit.fields"

_registered: dict[str, type[Field]] = {}
_plugins: list[Path] = []
SomeField = TypeVar("SomeField", bound=Field)


def register(kind: type[SomeField]) -> type[SomeField]:
    """A class decorator that adds a field type."""
    if lacking := sorted(kind.__abstractmethods__):
        raise InputError(
            f"The field type {kind.__name__} lacks {', '.join(lacking)}. Define each as a method."
        )
    taken = _registered.get(kind.type_name, kind)
    if taken.__module__.startswith("formkit.") and taken is not kind:
        raise InputError(f'formkit has a field type "{kind.type_name}" of its own. Use another type_name.')
    _registered[kind.type_name] = kind
    return kind


@cache
def _import_installed() -> None:
    """Each entry point names a module that registers its types."""
    for entry in sorted(entry_points(group=ENTRY_POINTS), key=lambda entry: entry.name != "builtin"):
        entry.load()


def load_plugin(path: AnyPath) -> None:
    """Import one loose Python file, which registers what it adds. A second call does nothing."""
    path = Path(path)
    if path.resolve() in _plugins:
        return
    name = f"formkit_plugin_{len(_plugins)}"
    found = spec_from_file_location(name, path) if path.is_file() else None
    if found is None or found.loader is None:
        raise InputError(f"There is no plug-in at {path}. Give a Python file, whose name ends in .py.")
    _import_installed()
    sys.modules[name] = module = module_from_spec(found)
    try:
        found.loader.exec_module(module)
    except Exception as error:
        del sys.modules[name]
        raise InputError(
            f"The plug-in {path} failed to load ({type(error).__name__}: {error}). "
            f"Run `python {path}` to see where, or ask its author."
        ) from error
    _plugins.append(path.resolve())


def loaded_plugins() -> list[Path]:
    """For a fresh process to load too."""
    return list(_plugins)


def field_types() -> dict[str, type[Field]]:
    _import_installed()
    return dict(_registered)


def make_field(settings: Json, style: Style) -> Field:
    _import_installed()
    if (kind := _registered.get(settings["type"])) is None:
        raise InputError(
            f'The form has a field of the type "{settings["type"]}", which is not installed. '
            "Install its plug-in, or give the plug-in's file with --plugin FILE."
        )
    return kind(settings, style)

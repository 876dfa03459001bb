"""How field types, kinds of cell and export formats are added: by entry point, or from a loose file."""

import sys
from collections.abc import Callable
from importlib.metadata import EntryPoint, entry_points
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from threading import RLock
from typing import Generic, TypeVar

from formkit.errors import InputError
from formkit.files import AnyPath

Thing = TypeVar("Thing")
BUILT_IN = "builtin"
"""The name of formkit's own entry point in each group."""

_plugins: list[Path] = []


class Registry(Generic[Thing]):
    """formkit's own names cannot be taken. Among plug-ins the later wins, so a loose file can be tried
    out in the place of its installed version."""

    def __init__(self, what: str, group: str, load: Callable[[EntryPoint], object] = EntryPoint.load) -> None:
        self._what, self._group, self._load = what, group, load
        self._things: dict[str, Thing] = {}
        self._own: frozenset[str] = frozenset()
        self._lock, self._begun = RLock(), False

    def add(self, name: str, thing: Thing) -> None:
        if self.all().get(name) is not thing and name in self._own:
            raise InputError(
                f'formkit has {self._what} "{name}" of its own. Give the plug-in\'s another name.'
            )
        self._things[name] = thing

    def all(self) -> dict[str, Thing]:
        """By name. The first call imports the installed modules, which add what they have."""
        with self._lock:
            if not self._begun:
                self._begun = True
                for entry in sorted(entry_points(group=self._group), key=lambda e: e.name != BUILT_IN):
                    self._load(entry)
                    self._own = frozenset(self._things) if entry.name == BUILT_IN else self._own
        return self._things


def load_plugin(path: AnyPath) -> None:
    """Import one loose Python file, which registers what it adds. A second call does nothing."""
    path = Path(path)
    if path.resolve() in _plugins:
        return
    name = f"formkit_plugin_{len(_plugins)}"
    found = spec_from_file_location(name, path) if path.is_file() else None
    if found is None or found.loader is None:
        raise InputError(f"There is no plug-in at {path}. Give a Python file, whose name ends in .py.")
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

"""A form's file, and the folder beside it that keeps its print runs and its results."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path
from typing import Any

from werkzeug.exceptions import Conflict

from formkit.checker import MAX_SPEC_MB
from formkit.designer.tidy import tidy_json
from formkit.errors import InputError
from formkit.files import Json, parse_json, read_bytes, write_bytes
from formkit.spec.names import FORBIDDEN_IN_NAMES, is_reserved
from formkit.template.model import SUFFIX as TEMPLATE_SUFFIX

SPEC, FIELDS_FILE = ".json", ".fields.json"
DELETED = ".deleted"
MAX_STEM = 40
"""Windows allows a whole path 260 characters."""


@dataclass(frozen=True)
class Project:
    path: Path

    @property
    def adopted(self) -> bool:
        return f".{self.path.name}".endswith(FIELDS_FILE)

    @property
    def suffix(self) -> str:
        return FIELDS_FILE if self.adopted else SPEC

    @property
    def stem(self) -> str:
        return self.path.name.removesuffix(FIELDS_FILE).removesuffix(SPEC)

    @property
    def files(self) -> Path:
        return self.path.with_name(f"{self.stem}-files")

    @property
    def printed(self) -> Path:
        return self.files / "printed"

    @property
    def results(self) -> Path:
        return self.files / "results"

    @property
    def reference(self) -> Path:
        """The picture of an adopted form: NAME.reference.png for NAME.fields.json, in any format."""
        stem = self.path.name.removesuffix("fields.json") + "reference"
        if found := sorted(path for path in self.path.parent.iterdir() if path.stem == stem):
            return found[0]
        raise InputError(
            f"The form's picture is missing. Put it beside {self.path.name}, as {stem}.pdf or .png."
        )

    def load(self) -> tuple[Json, str]:
        """The JSON, and the version to give when saving."""
        content = read_bytes(self.path, MAX_SPEC_MB)
        return as_form(parse_json(content, self.path.name)), version_of(content)

    def save(self, data: Json, version: str | None) -> str:
        """`version` is that of the file that was edited, or None for a new one."""
        if self.path.exists() and version_of(read_bytes(self.path, MAX_SPEC_MB)) != version:
            raise Conflict(
                f"{self.path.name} was changed elsewhere, so your latest edits are not saved in it."
            )
        content = tidy_json(data).encode(errors="backslashreplace")
        if len(content) > MAX_SPEC_MB * 2**20:
            raise InputError(f"The form is over the limit of {MAX_SPEC_MB} MB. Put long lists into files.")
        write_bytes(self.path, content)
        return version_of(content)


def version_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def as_form(data: Any) -> Json:
    """Any other mistake can be shown at its field, and put right there."""
    nodes = [data]
    for node in nodes:
        lists = [node.get(key, []) for key in ("fields", "columns")] if isinstance(node, dict) else None
        if not lists or "fields" not in data or not all(isinstance(each, list) for each in lists):
            raise InputError('This is not a form. It needs the shape {"fields": [{"type": …}, …]}.')
        nodes += chain(*lists)
    return dict(data)


def project_in(folder: Path, name: str) -> Project:
    if name != Path(name).name or ":" in name or not name.lower().endswith(SPEC):
        raise InputError(f'"{name}" is not a .json file of this folder. Choose a form from the list.')
    return Project(folder / name)


def projects_in(folder: Path, ending: str = "") -> Iterator[tuple[Project, Json | None]]:
    """The latest first, each with its JSON, or None if that is damaged. `ending` may be `DELETED`."""
    paths = [path for path in folder.glob(f"*{SPEC}{ending}") if path.is_file()]
    for path in sorted(paths, key=lambda path: -path.stat().st_mtime):
        project = Project(path.with_name(path.name.removesuffix(ending)))
        if project.path.name.endswith(TEMPLATE_SUFFIX) or path.stat().st_size > MAX_SPEC_MB * 2**20:
            continue
        try:
            yield project, Project(path).load()[0]
        except InputError:
            if project.files.exists() or re.search(rb"\bfields\b", path.read_bytes()):  # else someone else's
                yield project, None


def safe_stem(wish: str) -> str:
    """A name that is fit for a file on any system, and for a form's id."""
    stem = re.sub("-+", "-", re.sub(f"{FORBIDDEN_IN_NAMES}|[.#%\x7f]", "-", wish))[:MAX_STEM].strip("-")
    return f"{stem}-form" if is_reserved(stem) else stem or "form"


def new_project(folder: Path, wish: str, suffix: str = SPEC, instead_of: Project | None = None) -> Project:
    stem = safe_stem(wish.lower())
    taken = {
        path.name.casefold().partition(".")[0].removesuffix("-files")
        for path in folder.iterdir()
        if _is_ours(path)
    } - {instead_of and instead_of.stem.casefold()}
    stems = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    return Project(folder / (next(s for s in stems if s.casefold() not in taken) + suffix))


def _is_ours(path: Path) -> bool:
    return path.name.lower().endswith((SPEC, DELETED, "-files")) or path.stem.endswith(".reference")

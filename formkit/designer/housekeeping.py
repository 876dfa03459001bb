"""The start page's requests that rename, copy, delete, bring back and mend a form."""

import shutil
from pathlib import Path
from typing import Any

from formkit.checker import MAX_SPEC_MB
from formkit.designer.projects import DELETED, Project, new_project, project_in, version_of
from formkit.designer.studio import Request, Studio
from formkit.errors import InputError
from formkit.files import Json, read_bytes


def _titled(data: Json, request: Request) -> Json:
    """A title in several languages changes only in the one that was shown."""
    title: Any = request.text("title")
    if isinstance(before := data.get("title"), dict) and before:
        shown = next((code for code, words in before.items() if words == request.text("before", "")), None)
        title = before | {shown or next(iter(before)): title}
    return {**data, "title": title}


def _reference_for(project: Project, other: Project) -> Path:
    return other.path.with_name(f"{other.stem}.reference{project.reference.suffix}")


def duplicate(project: Project, data: Json, name: str) -> Project:
    copy = new_project(project.path.parent, name, project.suffix)
    if project.adopted:
        shutil.copy(project.reference, _reference_for(project, copy))
    copy.save(data, None)
    return copy


def copy(studio: Studio, request: Request) -> Json:
    """The copy has an id of its own, so that its sheets are never taken for the original's."""
    project, name = request.project, request.text("name")
    data = _titled(project.load()[0], request) | {"id": new_project(studio.folder, name).stem}
    return {"file": duplicate(project, data, name).path.name}


def rename(studio: Studio, request: Request) -> Json:
    """The id stays if sheets carry it, or if someone chose it."""
    project, name = request.project, request.text("name")
    studio.release(project)
    data, version = project.load()
    data, moved = _titled(data, request), new_project(studio.folder, name, project.suffix, instead_of=project)
    if data.setdefault("id", project.stem) == project.stem and not project.printed.exists():
        data["id"] = moved.stem
    if moved != project:
        if project.files.exists():
            project.files.rename(moved.files)  # first, since Windows refuses while one of them is open
        if project.adopted:
            project.reference.rename(_reference_for(project, moved))
        project.path.rename(moved.path)
    moved.save(data, version)
    return {"file": moved.path.name}


def delete(studio: Studio, request: Request) -> Json:
    """Only the form's own file is set aside, so no print run or result is lost by a slip."""
    studio.release(project := request.project)
    project.path.replace(project.path.with_name(project.path.name + DELETED))
    return {}


def restore(studio: Studio, request: Request) -> Json:
    path = project_in(studio.folder, request.text("file")).path
    if path.exists():
        raise InputError(f"Another form is called {path.name} now. Rename that one first.")
    path.with_name(path.name + DELETED).rename(path)
    return {}


def text(studio: Studio, request: Request) -> Json:
    project = request.project
    content, message = read_bytes(project.path, MAX_SPEC_MB), ""
    try:
        project.load()
    except InputError as error:
        message = str(error)
    return {
        "text": content.decode("utf-8-sig", "replace"),
        "version": version_of(content),
        "message": message,
    }

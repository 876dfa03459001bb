"""The editor's requests: open, check, preview and save."""

import secrets
import shutil

from formkit.adopt.adopt import locate
from formkit.designer.palette import palette
from formkit.designer.preview import pdf_of, preview_of, regions_of
from formkit.designer.projects import FIELDS_FILE, SPEC, as_form, new_project, safe_stem
from formkit.designer.studio import Request, Studio
from formkit.designer.tidy import tidy_json
from formkit.errors import InputError, Problem, SpecError
from formkit.files import Json, parse_json

KEPT_PREVIEWS = 8


def open_form(studio: Studio, request: Request) -> Json:
    project = request.project
    if project.path.name == studio.first and not project.path.exists() and not project.adopted:
        project.save({"id": safe_stem(project.stem), "fields": []}, None)
    data, version = project.load()
    sizes = studio.reference(project.reference).sizes if project.adopted else None
    return {"data": data, "version": version, "reference": sizes, **palette(adopted=project.adopted)}


def save(studio: Studio, request: Request) -> Json:
    return {"version": request.project.save(request.data, request.text("version"))}


def save_copy(studio: Studio, request: Request) -> Json:
    project = request.project
    copy = new_project(studio.folder, project.stem, FIELDS_FILE if project.adopted else SPEC)
    if project.adopted:
        shutil.copy(project.reference, studio.folder / f"{copy.stem}.reference{project.reference.suffix}")
    copy.save(request.data, None)
    return {"file": copy.path.name}


def parse(studio: Studio, request: Request) -> Json:
    return {"data": as_form(parse_json(request.text("text").encode(), "The JSON"))}


def attach(studio: Studio, request: Request) -> Json:
    """Put a logo, a font or a master list beside the spec."""
    name = studio.uploads.path(upload := request.text("upload")).name
    return {"name": studio.uploads.move(upload, studio.folder / f"{request.project.stem}.{name}").name}


def _listed(problems: list[Problem]) -> list[Json]:
    return [{"path": problem.path, "message": problem.message} for problem in problems]


def check(studio: Studio, request: Request) -> Json:
    project, data = request.project, request.data
    checked: Json = {"text": tidy_json(data), "problems": []}
    if project.adopted:
        try:
            if data["fields"]:
                locate(studio.reference(project.reference).pictures, data, project.stem, studio.folder)
        except SpecError as error:
            checked["problems"] = _listed(error.problems)
        return checked
    problems, layout = preview_of(data, studio.folder)
    checked["problems"] = _listed(problems)
    if layout is None:
        return checked
    studio.previews[token := secrets.token_hex(6)] = pdf_of(layout), len(layout.drawings)
    for old in list(studio.previews)[:-KEPT_PREVIEWS]:
        del studio.previews[old]
    return checked | {
        "preview": token,
        "languages": layout.template.spec.style.languages,
        "sizes": [page.size for page in layout.template.pages],
        "regions": [region._asdict() for region in regions_of(layout)],
    }


def found_boxes(studio: Studio, request: Request) -> Json:
    reference, page = studio.reference(request.project.reference), request.get("page", int)
    if not 1 <= page <= len(reference.pictures):
        raise InputError(f"The form's picture has no page {page}. Reload this page.")
    return {"boxes": reference.boxes(page - 1)}

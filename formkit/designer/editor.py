"""The editor's requests: open, check, preview and save."""

import secrets

from formkit.adopt.adopt import locate
from formkit.designer.housekeeping import duplicate
from formkit.designer.messages import shown
from formkit.designer.palette import palette, printable_languages, titles
from formkit.designer.preview import pdf_of, preview_of, regions_of
from formkit.designer.projects import as_form, safe_stem
from formkit.designer.renaming import changes, renamed
from formkit.designer.ruled_tables import find_table
from formkit.designer.studio import Request, Studio
from formkit.designer.tidy import tidy_json
from formkit.drawing.text import font_fault
from formkit.errors import InputError, SpecError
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
    return {"file": duplicate(request.project, request.data, request.project.stem).path.name}


def rename(studio: Studio, request: Request) -> Json:
    after = renamed(request.data, request.get("keys", list), request.text("name"))
    return {"changes": list(changes(request.data, after))}


def parse(studio: Studio, request: Request) -> Json:
    return {"data": as_form(parse_json(request.text("text").encode(), "The JSON"))}


def attach(studio: Studio, request: Request) -> Json:
    """Put a logo, a font or a master list beside the spec."""
    name = studio.uploads.path(upload := request.text("upload")).name
    return {"name": studio.uploads.move(upload, studio.folder / f"{request.project.stem}.{name}").name}


def check(studio: Studio, request: Request) -> Json:
    project, data = request.project, request.data
    named = data["fonts"] if isinstance(data.get("fonts"), list) else []
    fonts = tuple(font for name in named if not font_fault(font := str(studio.folder / str(name))))
    checked: Json = {"text": tidy_json(data), "problems": [], "printable": printable_languages(fonts)}
    if project.adopted:
        try:
            if data["fields"]:
                locate(studio.reference(project.reference).pictures, data, project.stem, studio.folder)
        except SpecError as error:
            checked["problems"] = shown(error.problems, data, studio.folder, titles())
        return checked
    problems, layout = preview_of(data, studio.folder)
    checked["problems"] = shown(problems, data, studio.folder, titles())
    if layout is None:
        return checked
    studio.previews[token := secrets.token_hex(6)] = (
        pdf_of(layout),
        len(layout.drawings) + len(layout.key_pages),
    )
    for old in list(studio.previews)[:-KEPT_PREVIEWS]:
        del studio.previews[old]
    return checked | {
        "preview": token,
        "languages": layout.template.spec.style.languages,
        "sizes": [layout.template.pages[0].size] * studio.previews[token][1],
        "key_pages": len(layout.key_pages),
        "regions": [region._asdict() for region in regions_of(layout)],
    }


def found_boxes(studio: Studio, request: Request) -> Json:
    reference = studio.reference(request.project.reference)
    index, turn = request.get("page", int) - 1, request.get("turn", int, 0)
    boxes, right = reference.boxes(index, turn), reference.right_turn(index)
    return {"boxes": boxes, "wrong_by": 0 if right is None else (right - turn) % 360}


def found_table(studio: Studio, request: Request) -> Json:
    reference = studio.reference(request.project.reference)
    page = reference.page(request.get("page", int) - 1, request.get("turn", int, 0))
    if len(drag := request.each("box", int)) != 4:
        raise InputError("That is no part of the page. Drag again.")
    table = find_table(page, (drag[0], drag[1], drag[2], drag[3]))
    return {"table": table and table._asdict() | {"columns": [column._asdict() for column in table.columns]}}

"""The start page's requests: the ways in which a form can begin."""

from functools import cache

from formkit.checker import load_spec
from formkit.designer.preview import page_picture, pdf_of
from formkit.designer.projects import DELETED, FIELDS_FILE, Project, new_project, projects_in
from formkit.designer.studio import Request, Studio
from formkit.files import Json, write_bytes
from formkit.layout.flow import lay_out
from formkit.spec.examples import EXAMPLES, example_names, start_from

THUMBNAIL_WIDTH = 420


def _listed(studio: Studio, ending: str) -> list[Json]:
    return [
        {"file": project.path.name, "title": (data or {}).get("title", project.stem), "damaged": data is None}
        for project, data in projects_in(studio.folder, ending)
    ]


def gallery(studio: Studio, request: Request) -> Json:
    return {
        "folder": str(studio.folder),
        "first": studio.first,
        "forms": _listed(studio, ""),
        "deleted": _listed(studio, DELETED),
        "examples": [
            {"name": name, "title": Project(EXAMPLES / f"{name}.json").load()[0].get("title", name)}
            for name in example_names()
        ],
    }


@cache
def thumbnail(example: str) -> bytes:
    return page_picture(pdf_of(lay_out(load_spec(EXAMPLES / f"{example}.json"))), 0, THUMBNAIL_WIDTH)


def _created(project: Project, data: Json) -> Json:
    project.save(data, None)
    return {"file": project.path.name}


def from_nothing(studio: Studio, request: Request) -> Json:
    project = new_project(studio.folder, request.text("name"))
    return _created(project, {"id": project.stem, **request.data})


def from_example(studio: Studio, request: Request) -> Json:
    project = new_project(studio.folder, example := request.text("example"))
    start_from(example, project.path)
    return {"file": project.path.name}


def xlsform_offers(studio: Studio, request: Request) -> Json:
    from formkit.xlsform.to_spec import offers_of

    with studio.uploads.used_up(request.text("upload")) as path:
        return offers_of(path)._asdict()


def from_xlsform(studio: Studio, request: Request) -> Json:
    from formkit.xlsform.remarks import as_text, by_heading
    from formkit.xlsform.to_spec import import_xlsform

    with studio.uploads.used_up(request.text("upload")) as path:
        data, remarks = import_xlsform(
            path, request.each("languages", str), only := request.each("only", str)
        )
    remarks = [remark for remark in remarks if remark.kind != "choice"]  # the page has asked
    project = new_project(studio.folder, "-".join([path.stem[:24] if only else path.stem, *only]))
    created = {**_created(project, data), "remarks": by_heading(remarks)}
    if remarks:
        project.files.mkdir()
        write_bytes(notes := project.files / "import-notes.txt", as_text(remarks).encode())
        created["notes"] = str(notes)
    return created


def from_paper(studio: Studio, request: Request) -> Json:
    with studio.uploads.used_up(upload := request.text("upload")) as path:
        reference = studio.reference(path)
        turns = [reference.right_turn(index) or 0 for index in range(len(reference.pictures))]
        size = reference.page(0, turns[0]).shape[::-1]
        project = new_project(studio.folder, path.stem, FIELDS_FILE)
        studio.uploads.move(upload, studio.folder / f"{project.stem}.reference{path.suffix or '.picture'}")
    blank = request.get("blank", bool)
    data = {"id": project.stem, "size": size, **({"turn": turns} if any(turns) else {})}
    return _created(project, data | {"reference_is_blank": blank, "fields": []})

"""The requests that take results further: exports, and sending them to a server."""

import secrets
from datetime import datetime
from functools import partial
from pathlib import Path

from formkit.adopt.adopt import locate
from formkit.designer.jobs import Job
from formkit.designer.messages import without_options
from formkit.designer.projects import Project
from formkit.designer.studio import Request, Studio
from formkit.designer.tidy import tidy_json
from formkit.errors import InputError
from formkit.files import Json, parse_json, write_bytes

EXPORTS = {"odk": ".zip", "indicators": ".xlsx"}
ASKED = {
    "central": ("url", "user", "project", "odk_id", "odk_version"),
    "kobo": ("url", "odk_id", "submission_url"),
    "dhis2": ("url", "user"),
}
"""What the page asks for each server, and what is remembered. No password or token is among them."""

DESTINATION_FORMAT = 1


def _current_spec(studio: Studio, project: Project) -> Path:
    """Indicators count as they are now, also if they were added after printing."""
    if not project.adopted:
        return project.path
    pictures = studio.reference(project.reference).pictures
    spec, _ = locate(pictures, project.load()[0], project.stem, studio.folder)
    write_bytes(path := studio.uploads.scratch() / project.path.name, tidy_json(spec.data).encode())
    return path


def _offered(studio: Studio, name: str) -> tuple[str, Path]:
    return (id := secrets.token_hex(8)), studio.uploads.reserve(id, name)


def export(studio: Studio, request: Request) -> Json:
    if (format := request.text("format")) not in EXPORTS:
        raise InputError("There is no such export. Reload the page.")
    project = request.project
    id, file = _offered(studio, f"{project.stem}-{format}-{datetime.now():%Y-%m-%d-%H%M%S}{EXPORTS[format]}")
    options: Json = {"spec": _current_spec(studio, project), "trace": True} if format == "indicators" else {}
    if format == "odk":
        options = {"odk_id": request.text("odk_id", "").strip() or None, "afresh": request.flag("afresh")}
    notes = studio.reader.export(request.results, format, file, options)
    return {"id": id, "name": file.name, "notes": list(map(without_options, notes))}


def _mapping(project: Project) -> Path:
    return project.files / "dhis2" / "mapping.xlsx"


def draft_mapping(studio: Studio, request: Request) -> Json:
    """Answers that the mapping has already are kept."""
    project, mapping = request.project, _mapping(request.project)
    metadata = [
        studio.uploads.move(upload, mapping.with_name(studio.uploads.path(upload).name))
        for upload in request.each("uploads", str)
    ]
    options = {"metadata": metadata, "spec": _current_spec(studio, project)}
    notes = studio.reader.export(project.results, "dhis2-mapping", mapping, options)
    id, file = _offered(studio, mapping.name)
    file.write_bytes(mapping.read_bytes())
    return {"id": id, "name": file.name, "notes": list(map(without_options, notes))}


def keep_mapping(studio: Studio, request: Request) -> Json:
    from formkit.spreadsheets import read_sheet

    with studio.uploads.used_up(request.text("upload")) as path:
        if path.suffix.lower() != ".xlsx" or not (mapping := _mapping(request.project)).exists():
            raise InputError("Choose the workbook that “Make the mapping” gave you, once it is filled in.")
        read_sheet(path, {"dhis2": "dhis2"})  # a wrong file must not take the place of the right one
        write_bytes(mapping, path.read_bytes())
    return {}


def _remembered(project: Project) -> Path:
    return project.files / "destination.json"


def destination(studio: Studio, request: Request) -> Json:
    """Where the form was last sent."""
    path = _remembered(request.project)
    known = parse_json(path.read_bytes(), path) if path.exists() else {}
    return {"known": known, "asked": ASKED, "mapped": _mapping(request.project).exists()}


def _typed(request: Request) -> Json:
    if (to := request.text("to")) not in ASKED:
        raise InputError("Choose where to send the results.")
    return {"to": to, **{key: text for key in ASKED[to] if (text := request.text(key, "").strip())}}


def _options(studio: Studio, request: Request) -> Json:
    options = {"url": "", **_typed(request), "period": request.text("period", "").strip() or None}
    if "project" in options:
        if not options["project"].isdecimal():
            raise InputError(
                "Under “Project number”, type the number that follows /projects/ in its address."
            )
        options["project"] = int(options["project"])
    if options["to"] == "dhis2":
        if not (mapping := _mapping(request.project)).exists():
            raise InputError("DHIS2 has its own names for your indicators. Press “Make the mapping” first.")
        options |= {"mapping": mapping, "spec": _current_spec(studio, request.project)}
    return options


def plan(studio: Studio, request: Request) -> Json:
    """The dry run: it connects to nothing."""
    planned = studio.reader.plan_send(request.project.results, _options(studio, request))
    # Only now, since an address with a password in it has been refused. A query may hold a token.
    known = {key: text.partition("?")[0] for key, text in _typed(request).items()}
    write_bytes(_remembered(request.project), tidy_json({"format": DESTINATION_FORMAT, **known}).encode())
    return planned | {"notes": list(map(without_options, planned["notes"]))}


def send(studio: Studio, request: Request) -> Json:
    """The secret goes to the sending process through a pipe, and ends with it."""
    results = request.project.results
    if (job := studio.sendings.get(results)) and job.state["running"]:
        raise InputError("The results are being sent already. Wait for that, or stop it.")
    work = partial(studio.reader.send, results, _options(studio, request), request.text("secret"))
    studio.sendings[results] = Job(work, carry_on="What the server took is noted. Send again to carry on.")
    return sending(studio, request)


def sending(studio: Studio, request: Request) -> Json:
    if not (job := studio.sendings.get(request.project.results)):
        return {"running": False}
    if request.flag("stop"):
        job.stop()
    if "outcome" not in (state := job.state):
        return state
    return state | {
        "outcome": state["outcome"] | {"notes": list(map(without_options, state["outcome"]["notes"]))}
    }

"""Print runs. Every PDF that leaves the designer is first kept, so that its sheets can be read later."""

from pathlib import Path

from formkit.adopt.adopt import adopt
from formkit.checker import load_spec
from formkit.designer.projects import Project
from formkit.designer.studio import Request, Studio
from formkit.errors import InputError
from formkit.files import Json
from formkit.printing.batches import BatchFile, read_batch
from formkit.printing.build import build
from formkit.template.files import Form, load_form


def adopted(studio: Studio, project: Project, out: Path) -> Form:
    pictures = studio.reference(project.reference).pictures
    return adopt(pictures, project.load()[0], out, project.stem, studio.folder)


def print_run(studio: Studio, request: Request) -> Json:
    project, rows = request.project, BatchFile([{}], [])
    if project.adopted:
        form = adopted(studio, project, project.printed)
    else:
        spec = load_spec(project.path)
        given = {name: str(text) for name, text in request.get("values", dict, {}).items()}
        if upload := request.text("batch", ""):
            with studio.uploads.used_up(upload) as path:
                rows = read_batch(path, spec)
        form = build(spec, project.printed, values=rows.with_common(given), copies=request.get("copies", int))
    batches = form.template.runs[-1].batches if form.template.runs else ()
    numbers = [batches[0].first_copy, batches[-1].numbers[-1]] if batches else None
    return {"pdf": form.pdf.name, "numbers": numbers, "ignored": rows.ignored}


def kept_pdfs(project: Project) -> dict[str, Path]:
    """By their paths below the folder of print runs, the latest first."""
    pdfs = sorted(project.printed.rglob("*.pdf"), key=lambda pdf: (len(pdf.parts), -pdf.stat().st_mtime))
    return {pdf.relative_to(project.printed).as_posix(): pdf for pdf in pdfs}


def print_runs(studio: Studio, request: Request) -> Json:
    return {"folder": str(request.project.printed), "pdfs": list(kept_pdfs(request.project))}


def keep_pdf(studio: Studio, request: Request) -> Json:
    """Take in a PDF that was built elsewhere, so that its sheets can be read here too."""
    path = studio.uploads.path(upload := request.text("upload"))
    try:
        template = load_form(path).template
    except InputError as error:
        raise InputError(
            f"{path.name} was not made by formkit. Give the very PDF that was printed."
        ) from error
    studio.uploads.move(upload, request.project.printed / "added" / f"{template.fingerprint}.pdf")
    return {}

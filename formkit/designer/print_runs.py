"""Print runs. Every PDF that leaves the designer is first kept, so that its sheets can be read later."""

import os
import secrets
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from formkit.adopt.adopt import adopt
from formkit.checker import load_spec
from formkit.designer.projects import Project
from formkit.designer.studio import Request, Studio
from formkit.errors import InputError
from formkit.files import Json, read_bytes, write_bytes
from formkit.printing.batches import BatchFile, read_batch
from formkit.printing.build import build
from formkit.template.files import Form, attached_template, find_forms
from formkit.template.model import MAX_TEMPLATE_MB, SUFFIX, Run, parse_template

ADDED = "added"
LISTED_VALUES = 3


def adopted(studio: Studio, project: Project, out: Path) -> Form:
    pictures = studio.reference(project.reference).pictures
    return adopt(pictures, project.load()[0], out, project.stem, studio.folder)


def print_run(studio: Studio, request: Request) -> Json:
    project, rows = request.project, BatchFile([{}], [], [])
    dates = {pdf.read_bytes(): pdf.stat() for pdf in project.printed.glob("*.pdf")}
    if project.adopted:
        form = adopted(studio, project, project.printed)
    else:
        spec = load_spec(project.path)
        given = {name: str(text) for name, text in request.get("values", dict, {}).items()}
        if upload := request.text("batch", ""):
            with studio.uploads.used_up(upload) as path:
                rows = read_batch(path, spec)
        form = build(spec, project.printed, values=rows.with_common(given), copies=request.get("copies", int))
    _keep_dates(project, dates)
    notes = [f"These columns name no field, and were not printed: {', '.join(rows.ignored)}."] * bool(
        rows.ignored
    )
    return {
        "pdf": form.pdf.name,
        "numbers": _numbers(form.template.runs[-1:]),
        "notes": [*notes, *rows.notes],
    }


def _keep_dates(project: Project, dates: dict[bytes, os.stat_result]) -> None:
    """A PDF that was set aside for a newer one keeps the time at which it was made."""
    for content, made in dates.items():
        for pdf in project.printed.rglob("*.pdf"):
            if pdf.stat().st_size == len(content) and pdf.read_bytes() == content:
                os.utime(pdf, ns=(made.st_atime_ns, made.st_mtime_ns))


def _numbers(runs: Sequence[Run]) -> list[int] | None:
    batches = [batch for run in runs for batch in run.batches]
    return [batches[0].first_copy, batches[-1].numbers[-1]] if batches else None


def kept_pdfs(project: Project) -> dict[str, Path]:
    """By their paths below the folder of print runs, the latest first."""
    pdfs = sorted(project.printed.rglob("*.pdf"), key=lambda pdf: -pdf.stat().st_mtime_ns)
    return {pdf.relative_to(project.printed).as_posix(): pdf for pdf in pdfs}


def _described(pdf: Path) -> Json:
    """Only what the QR code carries is named, since that is never personal."""
    template = attached_template(pdf)
    batches = [batch for run in template.runs for batch in run.batches] if template else []
    carried = [question.name for question in template.spec.given_at_printing] if template else []
    values = list(dict.fromkeys(b.values[name] for b in batches for name in carried if name in b.values))
    words = values[:LISTED_VALUES] + [f"{len(values) - LISTED_VALUES} more"] * (len(values) > LISTED_VALUES)
    words += ["values from a list"] * any(batch.values.keys() - carried for batch in batches)
    return {
        "made": datetime.fromtimestamp(pdf.stat().st_mtime).isoformat(timespec="seconds"),
        "numbers": _numbers(template.runs if template else ()),
        "values": ", ".join(words),
        "added": pdf.parent.name == ADDED,
    }


def print_runs(studio: Studio, request: Request) -> Json:
    runs = [{"pdf": name, **_described(pdf)} for name, pdf in kept_pdfs(request.project).items()]
    return {"folder": str(request.project.printed), "runs": runs}


def batch_columns(studio: Studio, request: Request) -> Json:
    spec = load_spec(request.project.path)
    columns = [
        {
            "column": slot.column,
            "title": spec.style.first_wording(slot.question.label) or slot.column,
            "likely": slot.question.given_at_printing or slot.question.type_name == "text",
        }
        for slot in spec.slots.values()
        if slot.row <= 1
        and slot.question.type_name not in ("barcode", "signature")
        and not slot.question.fixed
    ]
    return {"columns": columns}


def blank_batch(studio: Studio, request: Request) -> Json:
    from openpyxl import Workbook
    from openpyxl.styles import Font

    spec = load_spec(request.project.path)
    questions = {slot.column: slot.question for slot in spec.slots.values()}
    if not (columns := [column for column in request.each("columns", str) if column in questions]):
        raise InputError("Tick at least one field for the list.")
    sheet = (book := Workbook()).worksheets[0]
    sheet.append(columns)
    sheet.freeze_panes = "A2"
    for heading in sheet[1]:
        heading.font, column = Font(bold=True), sheet.column_dimensions[heading.column_letter]
        # As text, so that Excel keeps leading zeros and long numbers.
        column.number_format = "yyyy-mm-dd" if questions[heading.value].value_type == "date" else "@"
        column.width = max(18, len(heading.value) + 3)
    file = studio.uploads.reserve(id := secrets.token_hex(8), f"{request.project.stem}-list.xlsx")
    book.save(file)
    return {"id": id, "name": file.name}


def keep_pdf(studio: Studio, request: Request) -> Json:
    """Take in PDFs that were built elsewhere, and the templates that hold their master lists."""
    folder = request.project.printed / ADDED
    uploads = {upload: studio.uploads.path(upload) for upload in request.each("uploads", str)}
    for upload, path in sorted(uploads.items(), key=lambda each: each[1].suffix.lower() == ".json"):
        if path.suffix.lower() == ".json":
            with studio.uploads.used_up(upload):
                _keep_template(read_bytes(path, MAX_TEMPLATE_MB), path.name, folder)
        elif template := attached_template(path):
            studio.uploads.move(upload, folder / f"{template.fingerprint}.pdf")
        else:
            raise InputError(f"{path.name} was not made by formkit. Give the very PDF that was printed.")
    notes = [
        f"The PDF does not hold the lists of {form.template.id}, so values that need them will be flagged. "
        f"Add {form.template.id}{SUFFIX} too, which was made beside the PDF."
        for form in (find_forms([folder]) if uploads else ())
        if not all(form.template.spec.lists.values())
    ]
    return {"notes": list(dict.fromkeys(notes))}


def _keep_template(content: bytes, name: str, folder: Path) -> None:
    template = parse_template(content, name)
    if not (pdfs := list(folder.glob(f"{template.fingerprint}*.pdf"))):
        raise InputError(f"{name} belongs to a PDF that is not here. Choose the two together.")
    for pdf in pdfs:
        write_bytes(pdf.with_name(pdf.stem + SUFFIX), content)

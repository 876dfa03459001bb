"""A form on disk: its PDF, its template, and the earlier ones whose sheets are still in the field."""

import hashlib
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

import pypdfium2 as pdfium

from formkit.errors import InputError
from formkit.files import AnyPath, read_bytes, write_bytes
from formkit.template.model import ATTACHMENT_NAME, MAX_TEMPLATE_MB, SUFFIX, Template, parse_template
from formkit.template.versions import combined

EARLIER = "earlier"


@dataclass(frozen=True)
class Form:
    template: Template
    pdf: Path
    """Supplies the blank pages."""

    other_runs: tuple[Path, ...] = ()
    """The PDFs of the same layout's other print runs."""

    @property
    def template_path(self) -> Path:
        return self.pdf.with_name(self.pdf.stem + SUFFIX)


def _attachment(pdf: Path) -> bytes | None:
    try:
        with pdfium.PdfDocument(pdf) as document:
            for index in range(document.count_attachments()):
                if (attached := document.get_attachment(index)).get_name() == ATTACHMENT_NAME:
                    return bytes(attached.get_data())
    except pdfium.PdfiumError:
        pass
    return None


def attached_template(pdf: Path) -> Template | None:
    """None if it is not a PDF that formkit made."""
    return parse_template(data, pdf) if (data := _attachment(pdf)) else None


def templates_in(folder: Path) -> dict[Path, Template]:
    """By its file, each template in or below the folder, whether it is loose or attached to a PDF."""
    attached = {pdf: template for pdf in _pdfs_in(folder) if (template := attached_template(pdf))}
    loose = sorted(folder.rglob(f"*{SUFFIX}"))
    return attached | {path: parse_template(read_bytes(path, MAX_TEMPLATE_MB), path) for path in loose}


def _form_of(pdf: Path, attached: bytes) -> Form:
    """The template beside a PDF adds what the PDF leaves out: the master lists, and the other runs."""
    form = Form(parse_template(attached, pdf), pdf)
    if form.template_path.is_file() and (data := read_bytes(form.template_path, MAX_TEMPLATE_MB)) != attached:
        whole = parse_template(data, form.template_path)
        if whole.fingerprint == form.template.fingerprint:
            return Form(combined(whole, form.template), pdf)
    return form


def blank_pages(pdf: bytes, count: int) -> bytes:
    """A PDF's first copy, without its template and without what differs from copy to copy."""
    with pdfium.PdfDocument(pdf) as printed, pdfium.PdfDocument.new() as blank:
        for index in range(count):
            with closing(printed[index]) as page:
                for stamped in list(page.get_objects(max_depth=1))[1:]:  # the first is the page itself
                    page.remove_obj(stamped)
                    stamped.close()
                page.gen_content()
        blank.import_pages(printed, list(range(count)))
        blank.save(file := BytesIO())
    return file.getvalue()


def load_form(path: AnyPath) -> Form:
    """The form of a PDF that formkit made, or of the template beside one."""
    path = Path(path)
    if not path.is_file():
        raise InputError(f"There is no form at {path}. Give the PDF that `formkit build` made.")
    if path.suffix.lower() != ".json":
        if (data := _attachment(path)) is None:
            raise InputError(
                f"{path} holds no formkit template. Give the very PDF that `formkit build` made, "
                "or make one for someone else's form with `formkit adopt`."
            )
        return _form_of(path, data)
    template = parse_template(read_bytes(path, MAX_TEMPLATE_MB), path)
    for pdf in (
        path.with_name(path.name.removesuffix(SUFFIX) + ".pdf"),
        path.with_name(f"{template.id}.pdf"),
    ):
        if pdf.is_file() and template.fingerprint.encode() in (_attachment(pdf) or b""):
            return Form(template, pdf)
    raise InputError(f"{path} needs its own {template.id}.pdf beside it, for the blank page. Put it there.")


def _pdfs_in(folder: Path) -> list[Path]:
    """The current versions before the earlier ones."""
    pdfs = (path for path in folder.rglob("*") if path.suffix.lower() == ".pdf" and path.is_file())
    return sorted(pdfs, key=lambda pdf: (len(pdf.parts), pdf))


def _forms_in(folder: Path) -> list[Form]:
    return [_form_of(pdf, data) for pdf in _pdfs_in(folder) if (data := _attachment(pdf))]


def _with_runs_of(other: Form, form: Form) -> Form:
    """One layout may have been printed from several folders, each of which knows only its own runs."""
    runs = {run.id: run for run in form.template.runs}
    for run in other.template.runs:
        known = runs.setdefault(run.id, run)
        if known.batches != run.batches and any(batch.values for batch in known.batches + run.batches):
            raise InputError(
                f'{form.pdf} and {other.pdf} both have a print run "{run.id}", with other values. '
                "Read their sheets separately, each stack with its own PDF."
            )
    pdfs = form.other_runs if other.pdf == form.pdf else (*form.other_runs, other.pdf)
    return Form(combined(form.template, other.template), form.pdf, pdfs)


def find_forms(paths: Iterable[AnyPath]) -> list[Form]:
    """Each layout once, from PDFs, templates and the folders that hold them."""
    forms: dict[str, Form] = {}
    for path in map(Path, paths):
        found = _forms_in(path) if path.is_dir() else [load_form(path)]
        if not found:
            raise InputError(f"{path} holds no form. Give the folder that `formkit build` wrote to.")
        for form in found:
            first = forms.setdefault(form.template.fingerprint, form)
            forms[form.template.fingerprint] = _with_runs_of(form, first)
    return list(forms.values())


def save_form(template: Template, pdf: bytes, folder: Path) -> Form:
    """Write ID.pdf and ID.template.json, first setting aside whatever had those names."""
    form = Form(template, folder / f"{template.id}.pdf")
    folder.mkdir(parents=True, exist_ok=True)
    if form.pdf.exists() and (old := form.pdf.read_bytes()) != pdf:
        before = _form_of(form.pdf, data).template if (data := _attachment(form.pdf)) else None
        version = before.fingerprint if before else "other"
        kept = folder / EARLIER / f"{template.id}-{version}-{hashlib.sha256(old).hexdigest()[:6]}.pdf"
        kept.parent.mkdir(exist_ok=True)
        write_bytes(kept, old)
        if before:
            write_bytes(kept.with_name(kept.stem + SUFFIX), before.to_json())
    write_bytes(form.template_path, template.to_json())  # first, so that no PDF is ever without its lists
    write_bytes(form.pdf, pdf)
    return form


def current_template(form_id: str, folder: Path) -> Template | None:
    """The template that was last built in the folder."""
    pdf, loose = folder / f"{form_id}.pdf", folder / f"{form_id}{SUFFIX}"
    if pdf.is_file() and (data := _attachment(pdf)):
        return _form_of(pdf, data).template
    return parse_template(read_bytes(loose, MAX_TEMPLATE_MB), loose) if loose.is_file() else None

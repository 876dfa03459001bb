"""The designer app: which address does what."""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, nullcontext
from io import BytesIO
from pathlib import Path
from urllib.parse import quote
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Flask, Response, abort, request, send_file

from formkit.designer import delivering, editor, housekeeping, print_runs, scans, start_page
from formkit.designer.messages import without_options
from formkit.designer.palette import screen_words
from formkit.designer.preview import page_picture, png
from formkit.designer.projects import SPEC, project_in
from formkit.designer.reader_port import Reader
from formkit.designer.studio import Request, Studio
from formkit.errors import InputError
from formkit.files import Json
from formkit.spec.examples import example_names
from formkit.web.app import make_app

HANDLERS: dict[str, Callable[[Studio, Request], Json]] = {
    "gallery": start_page.gallery,
    "from-nothing": start_page.from_nothing,
    "from-example": start_page.from_example,
    "xlsform-offers": start_page.xlsform_offers,
    "from-xlsform": start_page.from_xlsform,
    "from-paper": start_page.from_paper,
    "words": lambda *_: screen_words(),
    "rename-form": housekeeping.rename,
    "copy": housekeeping.copy,
    "delete": housekeeping.delete,
    "restore": housekeeping.restore,
    "text": housekeeping.text,
    "rename": editor.rename,
    "open": editor.open_form,
    "check": editor.check,
    "parse": editor.parse,
    "save": editor.save,
    "save-copy": editor.save_copy,
    "attach": editor.attach,
    "boxes": editor.found_boxes,
    "table": editor.found_table,
    "batch-columns": print_runs.batch_columns,
    "blank-batch": print_runs.blank_batch,
    "print": print_runs.print_run,
    "print-runs": print_runs.print_runs,
    "keep-pdf": print_runs.keep_pdf,
    "read": scans.read,
    "try-out": scans.try_out,
    "status": scans.status,
    "stop": scans.stop,
    "export": delivering.export,
    "draft-mapping": delivering.draft_mapping,
    "keep-mapping": delivering.keep_mapping,
    "destination": delivering.destination,
    "plan": delivering.plan,
    "send": delivering.send,
    "sending": delivering.sending,
    "serve": scans.serve,
    "serving": scans.serving,
    "set-aside": scans.set_aside,
}
WITHOUT_WAITING = ("/api/rename", "/api/parse")
"""These touch no PDF, font or file, so they need not wait while a long form is laid out."""

NARROWEST_PREVIEW, WIDEST_PREVIEW = 200, 2500


@contextmanager
def designer_app(place: Path, reader: Reader) -> Iterator[WSGIApplication]:
    """`place` is a folder of forms, or the file of the form to open, which need not exist yet."""
    place = place.resolve()
    if place.is_file() and place.suffix.lower() != SPEC:
        raise InputError(
            f"{place} is not a spec. Run `formkit design` alone, and choose the file on the page that opens."
        )
    folder, first = (place.parent, place.name) if place.suffix.lower() == SPEC else (place, None)
    folder.mkdir(parents=True, exist_ok=True)
    if first and place.exists():
        project_in(folder, first).load()
    with closing(Studio(folder, first, reader)) as studio:
        yield _one_at_a_time(_routed(studio))


def _one_at_a_time(app: Flask) -> WSGIApplication:
    """PDFium and the fonts may not be used from two threads at once."""
    lock = threading.Lock()

    def guarded(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        with nullcontext() if environ["PATH_INFO"] in WITHOUT_WAITING else lock:
            return app(environ, start_response)

    return guarded


def _png(picture: bytes) -> Response:
    return Response(picture, mimetype="image/png")


def _download(path: Path) -> Response:
    """From memory, since Windows cannot replace a file that is being sent."""
    return send_file(BytesIO(path.read_bytes()), as_attachment=True, download_name=path.name)


def _routed(studio: Studio) -> Flask:
    app = make_app(Path(__file__).with_name("static"))

    @app.post("/api/<name>")
    def call(name: str) -> Json:
        try:
            return (HANDLERS.get(name) or abort(404))(studio, Request(studio, request.get_json()))
        except InputError as error:
            raise InputError(without_options(str(error))) from error

    @app.post("/upload/<id>/<int:offset>")
    def upload(id: str, offset: int) -> Json:
        studio.uploads.append(id, request.args.get("name", ""), offset, request.get_data())
        return {}

    @app.get("/export/<id>")
    def export(id: str) -> Response:
        with studio.uploads.used_up(id) as path:
            return _download(path)

    @app.get("/example/<name>.png")
    def example(name: str) -> Response:
        return _png(start_page.thumbnail(name) if name in example_names() else abort(404))

    @app.get("/preview/<token>/<int:index>/<int:width>.png")
    def preview(token: str, index: int, width: int) -> Response:
        pdf, pages = studio.previews.get(token) or abort(404)
        width = min(max(width, NARROWEST_PREVIEW), WIDEST_PREVIEW)
        return _png(page_picture(pdf, index, width) if index < pages else abort(404))

    @app.get("/reference/<file>/<int:index>/<int:turn>.png")
    def reference(file: str, index: int, turn: int) -> Response:
        return _png(png(studio.reference(project_in(studio.folder, file).reference).page(index, turn)))

    @app.get("/printed/<file>/<path:name>")
    def printed(file: str, name: str) -> Response:
        pdf = print_runs.kept_pdfs(project_in(studio.folder, file)).get(name) or abort(404)
        return _download(pdf)

    def results(kind: str, file: str) -> Path:
        return studio.results(project_in(studio.folder, file), trial=kind == "trial")

    @app.get('/<any(results, trial):kind>/<file>/download/<any("results.xlsx", "report.html"):name>')
    def download(kind: str, file: str, name: str) -> Response:
        return _download(studio.reader.published(results(kind, file), name))

    @app.get("/trial/<file>/scan/<int:index>")
    def trial_scan(file: str, index: int) -> Response:
        sheets = sorted(results("trial", file).with_name("scans").glob("sheet-*"))
        return _download(sheets[index]) if index < len(sheets) else abort(404)

    @app.route("/<any(results, trial):kind>/<file>/review/", methods=["GET"], defaults={"rest": ""})
    @app.route("/<any(results, trial):kind>/<file>/review/<path:rest>", methods=["GET", "POST"])
    def review(kind: str, file: str, rest: str) -> Response:
        # Two reviews of one folder could hand the same value to two people.
        if kind == "results" and (served := studio.served.get(project_in(studio.folder, file))):
            if rest:
                raise InputError("Others can now join, so review has moved. Press “Review” in the designer.")
            return Response(status=303, headers={"Location": served[0]})
        back = f"../../../#{quote(file)}/{'try' if kind == 'trial' else 'read'}"
        inner = {**request.environ, "PATH_INFO": "/" + rest.encode().decode("latin-1")}
        return Response.from_app(studio.review(results(kind, file), back), inner)  # type: ignore[return-value]

    return app

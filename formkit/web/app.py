"""Makes a Flask app that has the shared styles and fonts, and answers mistakes in plain words."""

import mimetypes
from pathlib import Path

from flask import Flask, Response, abort, jsonify, send_file, send_from_directory
from werkzeug.exceptions import HTTPException

from formkit.drawing.text import bundled_fonts
from formkit.errors import InputError, cause_of, print_without_values

SHARED = Path(__file__).with_name("static")
FONT_NAMES = ("latin", "devanagari", "arabic")
MAX_REQUEST_MB = 8


def make_app(static: Path) -> Flask:
    """`static/index.html` is the page. It finds its own files at `static/` and the shared ones at `shared/`.

    A route that raises `InputError` answers 400 with `{"error": message}`.
    """
    # The Windows registry may call these plain text, which browsers refuse to run.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    app = Flask(__name__, static_folder=static, static_url_path="/static")
    app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST_MB * 2**20
    app.json.sort_keys = False  # type: ignore[attr-defined]

    @app.get("/")
    def index() -> Response:
        return app.send_static_file("index.html")

    @app.get("/shared/<name>")
    def shared(name: str) -> Response:
        return send_from_directory(SHARED, name)

    @app.get("/shared/fonts/<name>.ttf")
    def font(name: str) -> Response:
        path = dict(zip(FONT_NAMES, bundled_fonts(), strict=True)).get(name) or abort(404)
        return send_file(path, mimetype="font/ttf", max_age=86_400)

    app.register_error_handler(Exception, _explain)
    return app


def _explain(error: Exception) -> tuple[Response, int]:
    if isinstance(error, InputError):
        return jsonify(error=str(error)), 400
    if isinstance(error, OSError):
        return jsonify(error=f"{cause_of(error)}. Put that right, then try again."), 400
    if isinstance(error, HTTPException):
        return jsonify(error=error.description), error.code or 500
    print_without_values(error)
    return jsonify(error="This is a fault in formkit. Please report what its terminal window shows."), 500

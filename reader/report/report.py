"""Writes `report.html`: one file that needs nothing else, and shows no one's personal data."""

from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import jinja2

from formkit.files import write_bytes
from reader.privacy.masking import masked
from reader.report.answers import gather_answers
from reader.report.charts import gather_charts
from reader.report.copies import gather_copies
from reader.report.fonts import embedded_fonts
from reader.report.pages import OUTCOMES, gather_pages
from reader.sheets import views
from reader.sheets.error_rates import rates
from reader.sheets.tasks import work_left
from reader.store.blocks import Blocks
from reader.store.database import Store
from reader.tables.cache import Cache, snapshot_in_blocks

REPORT = "report.html"
FONTS_HERE = "/* fonts */"


class Work(NamedTuple):
    name: str
    seconds: int
    """A guess at what one piece takes. The review screen measures the person's own pace."""


WORK = {
    "void": Work("Rows and pages that look struck out", 6),
    "check": Work("Doubtful values to check", 3),
    "settle": Work("Disagreements to settle", 6),
    "double": Work("Values that await double entry", 16),
    "write": Work("Handwriting to type, if you need it as text", 8),
    "unread": Work("Unread pages to place or set aside", 20),
    "duplicate": Work("Pages that may be there twice", 5),
    "loose": Work("Sheets that lack pages", 10),
}
OTHER_WORK = Work("Other questions", 10)


@cache
def _page() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"masked": masked, "n": "{:,}".format, "share": _share}
    return environment.get_template("report.html.jinja")


def _share(part: float, whole: float = 1) -> str:
    return f"{part / whole if whole else 0:.1%}"


def write_report(store: Store, path: Path | None = None) -> Path:
    path = path or store.folder / REPORT
    with snapshot_in_blocks(store) as blocks:
        update_report(store, path, blocks, Cache(store, REPORT, recalling=False))
    return path


def update_report(store: Store, path: Path, blocks: Blocks, cache: Cache) -> None:
    forms: list[dict[str, Any]] = [
        {
            "title": form.versions[-1].spec.style.wordings(form.versions[-1].spec.title),
            "answers": gather_answers(store, form.versions, blocks, cache),
            "copies": gather_copies(store, form.versions, blocks, cache),
            "charts": gather_charts(store, form, blocks, cache),
        }
        for form in views.forms(store)
    ]
    work = work_left(store)
    kinds = {kind: WORK.get(kind, OTHER_WORK) for kind in work}
    html = _page().render(
        made=f"{datetime.now():%Y-%m-%d %H:%M}",
        pages=gather_pages(store, blocks, cache),
        outcomes=OUTCOMES,
        forms=forms,
        rates=rates(store),
        work=work,
        kinds=kinds,
        labels={name: c.label for form in forms for name, c in form["answers"].columns.items()},
        minutes=-(-sum(kinds[kind].seconds * count for kind, count in work.items()) // 60),
    )
    faces = (
        f"@font-face {{font-family: script{n}; font-weight: 100 900; src: url(data:font/ttf;base64,{font})}}"
        for n, font in enumerate(embedded_fonts(html))
    )
    write_bytes(path, html.replace(FONTS_HERE, "\n".join(faces), 1).encode())

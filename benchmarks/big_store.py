"""Fills a results folder with made-up rosters through the intake, without printing or scanning anything.

python benchmarks/big_store.py DIR 30000 [--first N] [--pictures] [--spec FILE] [--publish] [--quickly]
"""

import argparse
import tempfile
import zlib
from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random

import cv2
import numpy as np

from formkit.building import build
from formkit.form_files import Form
from formkit.page_code import PageCode
from formkit.readings import BLANK, INK, MARK, Reading
from formkit.rules.sampling import keeping_rules
from formkit.spec import load_spec
from formkit.template import Batch, Run, Template
from reader.blank_page import BlankPage
from reader.outcomes import Capture
from reader.results import intake
from reader.results.database import Store
from reader.results.publishing import publish
from reader.results.twins import LEVELS, SIDE
from reader.simulation.filling import sample_values

ROSTER = Path(__file__).parent.parent / "examples" / "shg-roster.json"
RUN = "madeup"
BLOCKS = ("Amas", "Atri", "Barachatti", "Belaganj", "Dobhi", "Guraru", "Manpur", "Wazirganj")
SHEETS_OF_A_MOBILIZER, SHEETS_A_DAY = 25, 100
DOUBTFUL_SHARE = 0.02
FIRST_DAY = datetime(2026, 1, 1, tzinfo=UTC)
POOL = 250
NAME = "printf('scans/roster-%06d.pdf', n)"
COPIES = {
    "files": (f"n, {NAME}, {NAME}, 'made up ' || n, stamp, pages", "number = model"),
    "pages": ("n, page, new, status, reason, form, batch, read_at", "file = model"),
    "captures": ("n, new, new, new, n, page, adds, code, symbols, readings, hand", "number = model"),
    "clues": ("(n << 36) + (clue >> 20), n", "capture = model"),
    "leaves": ("n, new, new, fingerprint, page, run, n, new, note, entries", "number = model"),
    "doubts": ("new, field, confidence", "leaf = old"),
    "tasks": ("new, field, kind, rank + (kind != 'check') * (n - model), typist", "leaf = old"),
}
"""By table, how the rows of sheet `model`, with the id `old`, become those of sheet `n`, with `new`."""


def made_up_capture(
    template: Template,
    values: Mapping[str, str],
    *,
    copy: int,
    page: int = 1,
    doubtful: frozenset[str] = frozenset(),
    picture: bytes = b"",
) -> Capture:
    """What reading a page would give if it saw exactly `values`, and was unsure of the `doubtful` paths."""
    layout = template.pages[page - 1]
    readings = [Reading({})] * len(layout.cells)
    for path, positions in layout.fields.items():
        question, value = template.spec.slots[path].question, values.get(path, "")
        symbols = question.encode(value) if value else [BLANK] * len(positions)
        for position, symbol in zip(positions, symbols, strict=True):
            rival = {"digit": "7", "mark": MARK}.get(layout.cells[position].kind, INK)
            chance = 0.6 if path in doubtful and position == positions[-1] else 0.9999
            readings[position] = Reading({symbol: chance, BLANK if symbol == rival else rival: 0.0001})
    ink = np.random.default_rng(copy).integers(0, LEVELS, (len(readings), SIDE, SIDE), np.uint8, True)
    ink[ink < LEVELS - 2] = 0
    ink[[reading.best == BLANK for reading in readings]] = 0
    carried = tuple(values.get(question.name, "") for question in template.spec.given_at_printing)
    code = PageCode(template.id, template.fingerprint, page, RUN, copy, carried)
    return Capture(template.fingerprint, page, code, readings, zlib.compress(ink.tobytes(), 1), picture)


def _values(template: Template, number: int) -> dict[str, str]:
    """Sheets in a row share a mobilizer and a sub-district, as they do in the field."""
    values = sample_values(template.spec, np.random.default_rng(number))
    values = keeping_rules(template.spec, values, Random(number), {})
    mobilizer = number // SHEETS_OF_A_MOBILIZER
    for path, slot in template.spec.slots.items():
        if slot.question.given_at_printing:
            values[path] = BLOCKS[mobilizer % len(BLOCKS)]
        elif path.startswith("mobilizer"):
            values[path] = slot.question.sample(Random(mobilizer))
    return values


def _blank_pictures(form: Form) -> list[bytes]:
    pages = (BlankPage(form, number + 1).picture for number in range(len(form.template.pages)))
    return [cv2.imencode(".jpg", page, [cv2.IMWRITE_JPEG_QUALITY, 40])[1].tobytes() for page in pages]


def fill(
    folder: Path,
    count: int,
    *,
    first: int = 1,
    spec: Path = ROSTER,
    pictures: bool = False,
    doubtful_share: float = DOUBTFUL_SHARE,
) -> None:
    """Add the sheets numbered from `first` on. A number always gives the same sheet."""
    with tempfile.TemporaryDirectory() as scratch:
        form = build(load_spec(spec), Path(scratch), run=RUN)
        pdf = form.pdf.read_bytes()
        jpegs = _blank_pictures(form) if pictures else [b""] * len(form.template.pages)
    template = replace(form.template, runs=(Run(RUN, (Batch(1, 10**7, {}),)),))
    with Store(folder, create=True) as store, store.writing():
        intake.add_form(store, template, pdf)
        for number in range(first, first + count):
            values, random = _values(template, number), Random(number)
            doubtful = frozenset(
                path
                for path, value in values.items()
                if value not in ("", "no") and random.random() < doubtful_share
            )
            file = intake.File(f"scans/roster-{number:06}.pdf", f"made up {number}", "", len(jpegs))
            day = (FIRST_DAY + timedelta(number // SHEETS_A_DAY)).isoformat()
            for page, jpeg in enumerate(jpegs, 1):
                capture = made_up_capture(
                    template, values, copy=number, page=page, doubtful=doubtful, picture=jpeg
                )
                intake.add_page(store, file, page, capture, day, day)


def fill_quickly(folder: Path, count: int) -> None:
    """Only the first sheets go through the intake. The others repeat their values, under ids of their own."""
    fill(folder, pool := min(count, POOL))
    with Store(folder) as store:
        for table in COPIES:
            store.run(f"CREATE TEMP TABLE pool_{table} AS SELECT * FROM {table}")
        store.db.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
        store.db.executescript(f"""
            CREATE TEMP VIEW copies AS WITH RECURSIVE later (n) AS (
                SELECT {pool + 1} WHERE {count} > {pool} UNION ALL SELECT n + 1 FROM later WHERE n < {count})
            SELECT n, printf('s%015x', n * {16**15 // (count + 1)}) AS new, number AS model, id AS old
            FROM later CROSS JOIN leaves ON number = (n - 1) % {pool} + 1""")
        for table, (columns, link) in COPIES.items():
            store.run(f"INSERT INTO {table} SELECT {columns} FROM copies CROSS JOIN pool_{table} ON {link}")
        store.run("PRAGMA journal_mode = WAL")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("count", type=int)
    parser.add_argument("--first", type=int, default=1, help="the number of the first sheet to add")
    parser.add_argument("--spec", type=Path, default=ROSTER)
    parser.add_argument("--pictures", action="store_true", help="keep the blank page as each one's picture")
    parser.add_argument("--publish", action="store_true", help="also write the folder's tables")
    parser.add_argument("--doubtful", type=float, default=DOUBTFUL_SHARE, help="the share of unsure values")
    parser.add_argument("--quickly", action="store_true", help="repeat a few rosters; takes no other option")
    given = parser.parse_args()
    if given.quickly:
        fill_quickly(given.folder, given.count)
    else:
        fill(
            given.folder,
            given.count,
            first=given.first,
            spec=given.spec,
            pictures=given.pictures,
            doubtful_share=given.doubtful,
        )
    if given.publish:
        with Store(given.folder) as filled:
            publish(filled)

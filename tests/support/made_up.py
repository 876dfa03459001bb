"""Fills a results folder with made-up sheets through the intake, without printing or scanning anything."""

import tempfile
import zlib
from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random

import cv2
import numpy as np

from formkit.checker import load_spec
from formkit.printing.build import build
from formkit.readings import BLANK, INK, MARK, Reading
from formkit.rules.samples import keeping_rules
from formkit.template.files import Form
from formkit.template.model import Batch, Run, Template
from formkit.template.page_code import PageCode
from reader.alignment.blank_page import BlankPage
from reader.outcomes import THUMBNAIL_LEVELS, THUMBNAIL_SIDE, Scan
from reader.sheets import intake
from reader.simulation.writer import sample_values
from reader.store.database import Store
from reader.store.forms import add_form
from reader.store.pages import File

ROSTER = Path(__file__).parents[2] / "examples" / "shg-roster.json"
RUN = "madeup"
BLOCKS = ("Amas", "Atri", "Barachatti", "Belaganj", "Dobhi", "Guraru", "Manpur", "Wazirganj")
SHEETS_OF_A_MOBILIZER, SHEETS_A_DAY = 25, 100
DOUBTFUL_SHARE = 0.02
FIRST_DAY = datetime(2026, 1, 1, tzinfo=UTC)


def made_up_scan(
    template: Template,
    values: Mapping[str, str],
    *,
    copy: int,
    page: int = 1,
    doubtful: frozenset[str] = frozenset(),
    picture: bytes = b"",
) -> Scan:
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
    ink = np.random.default_rng(copy).integers(
        0, THUMBNAIL_LEVELS, (len(readings), THUMBNAIL_SIDE, THUMBNAIL_SIDE), np.uint8, True
    )
    ink[ink < THUMBNAIL_LEVELS - 2] = 0
    ink[[reading.best == BLANK for reading in readings]] = 0
    carried = tuple(values.get(question.name, "") for question in template.spec.given_at_printing)
    code = PageCode(template.id, template.fingerprint, page, RUN, copy, carried)
    return Scan(template.fingerprint, page, code, readings, zlib.compress(ink.tobytes(), 1), picture)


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
        add_form(store, template, pdf)
        for number in range(first, first + count):
            values, random = _values(template, number), Random(number)
            doubtful = frozenset(
                path
                for path, value in values.items()
                if value not in ("", "no") and random.random() < doubtful_share
            )
            file = File(f"scans/roster-{number:06}.pdf", f"made up {number}", "", len(jpegs))
            day = (FIRST_DAY + timedelta(number // SHEETS_A_DAY)).isoformat()
            for page, jpeg in enumerate(jpegs, 1):
                scan = made_up_scan(template, values, copy=number, page=page, doubtful=doubtful, picture=jpeg)
                intake.add_page(store, file, page, scan, day, day)

"""Prints, fills in, scans and reads forms for the tests, with the product's own parts."""

import csv
import subprocess
import sys
from pathlib import Path

import numpy as np

from formkit.checker import parse_spec
from formkit.printing.build import build
from reader import api
from reader.simulation.captures import CAPTURES
from reader.simulation.stack import Printer
from reader.simulation.writer import Writer

ROOT = Path(__file__).parents[2]
DPI = 150
REGISTER = {
    "id": "register",
    "title": "Village register",
    "fields": [
        {"type": "qr", "name": "block"},
        {"type": "digits", "name": "worker", "length": 6},
        {"type": "choice", "name": "meets", "options": ["weekly", "monthly", "never"]},
        {
            "type": "table",
            "name": "people",
            "rows": 8,
            "columns": [
                {"type": "text", "name": "name"},
                {"type": "digits", "name": "number", "length": 10},
                {"type": "checkbox", "name": "pregnant"},
                {"type": "checkbox", "name": "consent"},
            ],
        },
    ],
}


def run_formkit(*arguments, **options):
    command = [sys.executable, "-m", "formkit", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False, **options)


def read_csv(path):
    with open(path, encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


class Office:
    """One form, a folder of its scans, and their results."""

    def __init__(self, folder, spec=REGISTER, *, copies=8, given=None, form=None):
        if given is None:
            given = {field["name"]: "Gaya" for field in spec["fields"] if field["type"] == "qr"}
        self.form = form or build(
            parse_spec(spec), folder / "form", values=[given], copies=copies, run="test"
        )
        self.scans, self.out = folder / "scans", folder / "results"
        self.scans.mkdir(parents=True, exist_ok=True)
        self.printer = Printer(self.form, DPI)

    def sample(self, seed=0):
        return self.printer.sample(0, np.random.default_rng(seed))

    def fill(self, values=None, *, copy=0, seed=0, symbols=None, **habits):
        """The pages of a filled-in copy. `habits` are the writer's: mark, colour or pen_mm."""
        writer = Writer(np.random.default_rng(seed))
        vars(writer).update(habits)
        return list(
            self.printer.filled(copy, writer, self.sample(seed) if values is None else values, symbols)
        )

    def scan(self, pixels, name, capture="flatbed", seed=0):
        """Save a capture of some pixels as `name`, which gets the right ending."""
        shot = CAPTURES[capture](pixels, np.random.default_rng(seed))
        path = self.scans / (name + shot.suffix)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(shot.encoded())
        return path

    def read(self, scans=None, **options):
        return api.read(scans or self.scans, self.form, self.out, **{"jobs": 1, **options})

    def table(self, name):
        return read_csv(self.out / f"{name}.csv")

    def pages(self):
        """The rows of pages.csv by file stem."""
        return {Path(row["file"]).stem: row for row in self.table("pages")}

    def values(self, stem):
        """The rows of values.csv, by field, for the sheet that a file shows."""
        sheet = self.pages()[stem]["sheet"]
        return {row["field"]: row for row in self.table("values") if row["sheet"] == sheet}

    def misread(self, stem, truth):
        """The fields that are wrong and unflagged, and those that are flagged."""
        rows = self.values(stem)
        flagged = {path for path, row in rows.items() if row["status"] == "review"}
        read = {path: row["value"] or "?" * (row["status"] == "image") for path, row in rows.items()}
        wrong = {path for path, true in truth.items() if read.get(path, "no" if true == "no" else "") != true}
        return wrong - flagged, flagged

    def assert_read(self, stem, truth, *, flagged_at_most=2):
        assert self.pages()[stem]["status"] == "read", self.pages()[stem]
        wrong, flagged = self.misread(stem, truth)
        assert not wrong
        assert len(flagged) <= flagged_at_most, flagged

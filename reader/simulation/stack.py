"""Makes a stack of filled-in, scanned sheets, and the truth about them."""

import csv
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import pypdfium2 as pdfium
from numpy.random import Generator

from formkit.errors import InputError, suggest
from formkit.files import replacing
from formkit.rules.rulebook import rulebook_of
from formkit.rules.samples import keeping_rules
from formkit.template.files import Form
from formkit.template.print_runs import PrintRuns
from reader.alignment.blank_page import BlankPage
from reader.alignment.codes import code_anywhere
from reader.arrays import Grey
from reader.ink.places import asks_consent, places_of
from reader.pages.pdfs import render
from reader.simulation.captures import CAPTURES, Shot
from reader.simulation.free_hand import real_lines
from reader.simulation.habits import Habit, Scene, invented
from reader.simulation.handwriting import HandwritingSet, LineSet
from reader.simulation.writer import Writer, sample_values

TRUTH = "truth.csv"


class Paper(NamedTuple):
    """One filled-in page, before anyone scans it."""

    number: int
    pixels: Grey
    values: dict[str, str]
    touched: frozenset[str] = frozenset()
    """The fields that a habit bears on."""


class Printer:
    """Prints the copies in a form's PDF. When they run out it starts again, as a photocopier would."""

    def __init__(self, form: Form, dpi: float = 300) -> None:
        self.template, self.dpi = form.template, dpi
        self._document = pdfium.PdfDocument(form.pdf.read_bytes())
        self._runs = PrintRuns(form.template)
        self._blanks = [BlankPage(form, number + 1) for number in range(len(form.template.pages))]

    def filled(
        self,
        copy: int,
        writer: Writer,
        values: Mapping[str, str],
        symbols: Mapping[str, Sequence[str]] | None = None,
        habits: Sequence[Habit] = (),
    ) -> Iterator[Paper]:
        """The pages of a copy, counted from 0. `symbols` gives a field's cells, in place of its value."""
        spec, pages = self.template.spec, self.template.pages
        questions = [slot.question for slot in spec.slots.values()]
        writer.ticks = any(asks_consent(question) or question.marks for question in questions)
        for index, page in enumerate(pages):
            paper = self._printed(copy, index)
            truth = {path: values.get(path, spec.slots[path].question.typed("")) for path in page.fields}
            given = self._given(paper, index)
            written: dict[int, str] = {}
            for path, positions in page.fields.items():
                if path not in given and not spec.slots[path].question.fixed:
                    cells = (symbols or {}).get(path) or spec.slots[path].question.encode(truth[path])
                    written |= zip(positions, cells, strict=True)
            truth |= {path: value for path, value in given.items() if path in truth}
            truth |= {path: fixed for path in truth if (fixed := spec.slots[path].question.fixed)}
            if not habits:
                yield Paper(index + 1, writer.fill(paper, page, written, self.dpi), truth)
                continue
            scene = Scene(places_of(self._blanks[index]), writer.rng, written, truth)
            for habit in habits:
                habit(scene)
            pixels = writer.fill(paper, page, scene.symbols, self.dpi, scene.strokes)
            for stain in scene.stains:
                pixels = stain(pixels, self.dpi / 25.4)
            yield Paper(index + 1, pixels, scene.truth, frozenset(scene.touched))

    def sample(self, copy: int, rng: Generator) -> dict[str, str]:
        """Values for a copy that keep the form's rules, given what is printed on it."""
        spec = self.template.spec
        given = self._given(self._printed(copy, 0), 0) if rulebook_of(spec) else {}
        return keeping_rules(spec, sample_values(spec, rng), Random(int(rng.integers(2**63))), given)

    def _printed(self, copy: int, index: int) -> Grey:
        printed = len(self._document) - self.template.key_pages
        with closing(self._document[(copy * len(self.template.pages) + index) % printed]) as page:
            return render(page, self.dpi / 72)

    def _given(self, paper: Grey, index: int) -> dict[str, str]:
        page = self.template.pages[index]
        if page.code is None:
            return {}
        x, y, side, _ = (round(value * paper.shape[1] / page.size[0]) for value in page.code)
        code = code_anywhere(paper[y - side // 8 : y + side * 9 // 8, x - side // 8 : x + side * 9 // 8])
        given = (self._runs.values_on(code.run, code.copy) if code else None) or {}
        coded = {question.name: "" for question in self.template.spec.given_at_printing}
        return coded | {path: value for path, value in given.items() if value}


def simulate(
    form: Form,
    out: Path,
    *,
    count: int = 10,
    capture: str = "flatbed",
    handwriting: Sequence[HandwritingSet | LineSet] = (),
    dpi: float = 300,
    seed: int = 0,
    blank: bool = False,
    habits: int = 0,
    progress: Callable[[int, int], None] = lambda done, total: None,
    watch: Callable[[Path, Shot], None] = lambda path, shot: None,
) -> Path:
    """Write `count` sheets, each with so many `habits`, and return the path of their truth."""
    if capture not in CAPTURES:
        raise InputError(f'There is no capture "{capture}". {suggest(capture, CAPTURES)}')
    if out.is_dir() and any(out.iterdir()):
        raise InputError(f"{out} is not empty. Give a new folder, so that no real scan is mixed up or lost.")
    out.mkdir(parents=True, exist_ok=True)
    printer, paged = Printer(form, dpi), len(form.template.pages) > 1
    with replacing(out / TRUTH) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        truth = csv.writer(file)
        truth.writerow(["file", "page", "field", "value"])
        for sheet in range(count):
            rng = np.random.default_rng([seed, sheet])
            values = {} if blank else printer.sample(sheet, rng)
            writer = Writer(rng, handwriting)
            values |= real_lines(writer, form.template, values)
            for paper in printer.filled(
                sheet, writer, values, habits=invented(rng, habits) if habits else ()
            ):
                shot = CAPTURES[capture](paper.pixels, rng).turned(int(rng.integers(4)))
                name = f"sheet-{sheet + 1:05}{f'-{paper.number}' if paged else ''}{shot.suffix}"
                (out / name).write_bytes(shot.encoded())
                watch(out / name, shot)
                truth.writerows((name, 1, path, value) for path, value in paper.values.items())
            progress(sheet + 1, count)
    return out / TRUTH

"""Takes labelled handwriting out of a results folder: what people verified, and collection sheets."""

import re
import tempfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from rapidfuzz.distance import Levenshtein

from formkit.errors import InputError
from formkit.fields import Question
from formkit.readings import BLANK, NOT_A_DIGIT, VOID, Reading
from formkit.template.files import Form
from reader.alignment.blank_page import BlankPage
from reader.arrays import Array, Grey
from reader.recognition.crops import cut, printed_crops
from reader.recognition.digits import SYMBOLS, digit_reader
from reader.recognition.framing import DIGIT
from reader.recognition.free_writing import prepared
from reader.recognition.letters import CHARACTERS, letter_odds
from reader.recognition.line_model import model_for
from reader.recognition.line_view import LOOKS, Writing
from reader.recognition.open_cells import cut_open, is_blotted, own_writing
from reader.sheets import views
from reader.sheets.entries import VERIFIED
from reader.sheets.pictures import picture_of
from reader.simulation.handwriting import NO_WRITER, HandwritingSet, LineSet
from reader.store.database import Store
from reader.store.forms import blank_pdf

DICTATED = re.compile(r"write_([0-9])")
"""A field with such a name tells people which digit to write, so it needs no labelling."""

WRITABLE = r"[A-Z0-9 .,/:='-]+"
"""Nothing is learnt from a ditto mark, a correction or another script."""

Example = tuple[Grey, int, int]


def _without_print(pair: Grey) -> Grey:
    scan, blank = cv2.split(pair)
    printed = cv2.erode(blank, np.ones((3, 3), np.uint8)) < 0.9 * blank.max()
    paper = np.percentile(scan[DIGIT.inside, DIGIT.inside], 75)
    return np.where(printed, paper, scan).astype(np.uint8)[DIGIT.inside, DIGIT.inside]


def _written(pairs: Grey, script: str) -> Array:
    """Which boxes hold a digit. In a script that is new to us, whatever is not blank must pass."""
    reader = digit_reader()
    known = reader.reads([script])
    odds, _ = reader.read(
        pairs, np.zeros(len(pairs), int), [[script] if known else reader.scripts] * len(pairs)
    )
    nothing = [BLANK, VOID, NOT_A_DIGIT] if known else [BLANK]
    return np.asarray(odds[:, [SYMBOLS.index(symbol) for symbol in nothing]].sum(axis=1) < 0.9)


def _examples(
    sheet_page: views.SheetPage, picture: Grey, blank: BlankPage, numerals: str | None, writer: int
) -> Iterator[tuple[str, Example]]:
    if not (cells := blank.positions.get("digit")):
        return
    pairs = np.stack([cut(picture, blank.cell_corners[cells], DIGIT), printed_crops(blank, "digit")], axis=-1)
    for path, positions in blank.page.fields.items():
        boxes = [at for at in positions if blank.page.cells[at].kind == "digit"]
        if not boxes or (entry := sheet_page.entries.get(path)) is None:
            continue
        question = blank.template.spec.slots[path].question
        dictated = DICTATED.fullmatch(question.name)
        scripts = [numerals] if numerals else blank.page.cells[boxes[0]].numerals or ["latin"]
        if len(scripts) > 1 or not (dictated or (entry.status == VERIFIED and entry.value)):
            continue
        own = pairs[[cells.index(at) for at in boxes]]
        written = own[_written(own, scripts[0])]
        if dictated:
            digits = [dictated[1]] * len(written)
        else:
            symbols = dict(zip(positions, question.encode(entry.value), strict=False))
            digits = [symbols[at] for at in boxes if symbols.get(at, "").isdecimal()]
        # Where the counts differ, the person took the value from elsewhere than these boxes.
        if len(digits) == len(written):
            for pair, digit in zip(written, digits, strict=True):
                yield scripts[0], (_without_print(pair), int(digit), writer if dictated else NO_WRITER)


def _verified(page: views.SheetPage, path: str) -> str:
    entry = page.entries.get(path)
    return entry.value if entry and entry.status == VERIFIED else ""


def _capitals(page: views.SheetPage, picture: Grey, blank: BlankPage) -> Iterator[tuple[str, Grey, str]]:
    if not (cells := blank.positions.get("letter")):
        return
    pairs = np.stack(
        [cut(picture, blank.cell_corners[cells], DIGIT), printed_crops(blank, "letter")], axis=-1
    )
    inked = letter_odds(pairs)[:, : len(CHARACTERS)].sum(axis=1) > 0.1
    for path in dict.fromkeys(blank.page.cells[at].field for at in cells):
        own = [index for index, at in enumerate(cells) if blank.page.cells[at].field == path and inked[index]]
        if len(own) == len(characters := _verified(page, path).replace(" ", "")):
            yield from (
                ("letters", _without_print(pairs[at]), c) for at, c in zip(own, characters, strict=True)
            )


def _as_on_paper(question: Question, value: str, odds: dict[str, float]) -> str | None:
    """One value can be written in many ways, and a list's entry may be only hinted at."""
    for text in odds:
        if (decoded := question.decode([Reading({text: 1.0})])).value == value and not decoded.doubt:
            return text
    written = question.encode(value)[0]
    near = any(Levenshtein.distance(written, text) <= 1 + len(written) // 3 for text in odds)
    return written if near and question.value_type != "date" and re.fullmatch(WRITABLE, written) else None


def _lines(page: views.SheetPage, picture: Grey, blank: BlankPage) -> Iterator[tuple[str, Grey, str]]:
    for kind in LOOKS.keys() & blank.positions.keys():
        for at, (size, printed, _) in zip(blank.positions[kind], prepared(blank, kind), strict=True):
            cell = blank.page.cells[at]
            question, model = (
                blank.template.spec.slots[cell.field].question,
                model_for(kind, None, cell.numerals),
            )
            single = len(cell.numerals) < 2 and len(blank.page.fields[cell.field]) == 1
            if not (model and single and (value := _verified(page, cell.field))):
                continue
            found = own_writing(cut_open(picture, blank.cell_corners[at], size), printed)
            if found and not (found.struck or found.spills or (cell.numerals and is_blotted(found))):
                odds = model.read(Writing(found.dark, model.look), cell.numerals).odds
                spoilt = re.fullmatch(WRITABLE, next(iter(odds))) is None
                if not spoilt and (label := _as_on_paper(question, value, odds)):
                    yield "-".join([f"{kind}s", *cell.numerals]), ~found.dark, label


def _pictured_pages(store: Store, scratch: Path) -> Iterator[tuple[views.SheetPage, Grey, BlankPage]]:
    blanks: dict[tuple[str, int], BlankPage] = {}
    for sheet in views.sheets(store):
        fingerprint = sheet.template.fingerprint
        dictated = any(DICTATED.fullmatch(slot.question.name) for slot in sheet.template.spec.slots.values())
        for sheet_page in sheet.pages:
            if not dictated and all(entry.status != VERIFIED for entry in sheet_page.entries.values()):
                continue
            if (fingerprint, sheet_page.number) not in blanks:
                pdf = scratch / f"{len(blanks)}.pdf"
                pdf.write_bytes(blank_pdf(store, fingerprint) or b"")
                blanks[fingerprint, sheet_page.number] = BlankPage(
                    Form(sheet.template, pdf), sheet_page.number
                )
            blank = blanks[fingerprint, sheet_page.number]
            if jpeg := picture_of(store, sheet_page):
                picture = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_GRAYSCALE)
                yield sheet_page, cv2.resize(np.asarray(picture), blank.size), blank


def harvest(folder: Path, numerals: str | None) -> list[HandwritingSet | LineSet]:
    """One set for each kind of cell and script. Nothing in a set says which digits stood side by side."""
    lines: dict[str, list[tuple[Grey, str]]] = defaultdict(list)
    found: dict[str, list[Example]] = defaultdict(list)
    with Store(folder, read_only=True) as store, store.snapshot(), tempfile.TemporaryDirectory() as scratch:
        for writer, (sheet_page, picture, blank) in enumerate(_pictured_pages(store, Path(scratch))):
            for script, example in _examples(sheet_page, picture, blank, numerals, writer):
                found[script].append(example)
            for name, crop, label in (
                *_capitals(sheet_page, picture, blank),
                *_lines(sheet_page, picture, blank),
            ):
                lines[name].append((crop, label))
    if not found and not lines:
        raise InputError(
            f"{folder} holds no words and no digits to learn from. Verify some values with "
            "`formkit review`, or read filled-in collection sheets into it. If a field has several "
            "scripts, give --numerals."
        )
    sets: list[HandwritingSet | LineSet] = [
        LineSet(f"{name}-verified", [crop for crop, _ in pairs], [label for _, label in pairs])
        for name, pairs in sorted(lines.items())
    ]
    for script, examples in found.items():
        # Ordered by their pixels, because a seeded shuffle could be undone.
        examples.sort(key=lambda example: zlib.crc32(example[0].tobytes()))
        sets.append(HandwritingSet(f"{script}-verified", *map(np.array, zip(*examples, strict=True))))
    return sets

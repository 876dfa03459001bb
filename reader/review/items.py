"""Describes one value to the page: its picture, its boxes, and what to edit it with."""

from collections.abc import Sequence
from functools import partial

from formkit.fields import Question
from formkit.files import Json
from formkit.readings import BLANK, NOT_A_DIGIT, VOID, Decoded, Reading
from formkit.template.cell_kinds import cell_kind
from formkit.template.model import Cell
from reader.sheets.open_page import OpenPage
from reader.sheets.values import row_of
from reader.store import reasons as why
from reader.store.decisions import SPOT, TYPED, UNREADABLE, VALUE
from reader.store.reasons import CHANGED, VANISHED

SURE_CELL = 0.98
MAX_PICTURES = 3
NO_KEY = (BLANK, VOID, NOT_A_DIGIT)
NOT_READ = f"({UNREADABLE})"


def item_of(sheet_page: OpenPage, path: str, *, blind: bool = False) -> Json:
    """A blind item holds nothing from which the reading, or another person's entry, could be told."""
    slot, positions = sheet_page.slot(path), sheet_page.page.fields[path]
    question, style = slot.question, sheet_page.template.spec.style
    cells = [sheet_page.page.cells[position] for position in positions]
    editor = _editor(question, cells)
    item = sheet_page.heading() | {
        "field": path,
        "version": sheet_page.version(path),
        "label": style.wordings(question.label),
        "row": slot.row,
        "row_name": row_of(slot),
        "boxes": [cell.box for cell in cells],
        "pictures": _pictures(sheet_page, path),
        "editor": editor,
        "blind": blind,
        "handwriting": question.value_type == "picture",
        "lines": question.settings.get("lines", 1),
    }
    if editor == "boxes":
        item["keys"] = cell_kind(cells[0].kind).keys
    if editor == "options":
        labels = dict(getattr(question, "options", ()))
        item["options"] = [
            [cell.option, style.wordings(labels.get(cell.option, cell.option or ""))] for cell in cells
        ]
        item |= {"multiple": bool(question.settings.get("multiple")), "rtl": style.rtl}
    if question.given_at_printing:
        given = (batch.values.get(path) for run in sheet_page.template.runs for batch in run.batches)
        item["printed"] = sorted(set(filter(None, given)))
    if blind:
        return item
    entry, readings = sheet_page.entry(path), sheet_page.readings(path)
    said = _said(sheet_page, path)
    item |= entry._asdict() | {
        "reason": entry.reason,
        "doubtful": _doubtful(readings, entry.why),
        "said": said,
    }
    item["written"] = question.decode(readings).picture
    if editor == "boxes":
        item["symbols"] = symbols_of(question, readings, entry.value)
    if said and editor != "text":
        spell = partial(symbols_of, question, readings) if editor == "boxes" else question.encode
        rivals = zip(*(spell(value) for value in said if value != NOT_READ), strict=True)
        item["doubtful"] = [at for at, symbols in enumerate(rivals) if len(set(symbols)) > 1]
    return item


def cell_editor(cells: Sequence[Cell]) -> str:
    """That of the cells' kind, if they are all of one."""
    kinds = {cell.kind for cell in cells}
    return cell_kind(kinds.pop()).editor if len(kinds) == 1 else "text"


def _editor(question: Question, cells: Sequence[Cell]) -> str:
    if question.value_type == "boolean":
        return "yes_no"
    if (editor := cell_editor(cells)) == "ticks":
        return "options" if question.value_type == "options" else "text"
    return editor


def _pictures(sheet_page: OpenPage, path: str) -> list[str]:
    """The picture that the reading rests on, and the others too if they differ from it."""
    positions, (scans, cells) = sheet_page.page.fields[path], sheet_page.pictured
    if any(cells.inks[at] or cells.readings[at].doubt in (CHANGED, VANISHED) for at in positions):
        return scans[:1] + scans[1:][1 - MAX_PICTURES :]
    return [cells.sources[min(positions, key=lambda at: sureness(cells.readings[at]))]]


def sureness(reading: Reading) -> float:
    if reading.best == NOT_A_DIGIT:
        return 0
    return reading.chance(BLANK, VOID) if reading.best in (BLANK, VOID) else reading.odds[reading.best]


def _doubtful(readings: Sequence[Reading], reason: str) -> list[int]:
    """The cells to look at. None of them means the value as a whole."""
    if not reason:
        return []
    unsure = [at for at, reading in enumerate(readings) if reading.doubt or sureness(reading) < SURE_CELL]
    if not unsure and reason == why.UNSURE:
        return [min(range(len(readings)), key=lambda at: sureness(readings[at]))]
    return unsure


def decode_symbols(question: Question, symbols: Sequence[str]) -> Decoded:
    return question.decode([Reading({symbol: 1.0}) for symbol in symbols])


def symbols_of(question: Question, readings: Sequence[Reading], value: str) -> list[str]:
    """A value's digits, each under the box in which it was written."""
    likeliest = [
        BLANK if r.best in (BLANK, VOID) else next((s for s in r.odds if s not in NO_KEY), BLANK)
        for r in readings
    ]
    if decode_symbols(question, likeliest).value == value:
        return likeliest
    plain = question.encode(value)
    by_ink = sorted(range(len(readings)), key=lambda at: readings[at].chance(BLANK, VOID))
    digits = list(filter(None, plain))
    inked = dict(zip(sorted(by_ink[: len(digits)]), digits, strict=True))
    moved = [inked.get(at, BLANK) for at in range(len(readings))]
    return moved if decode_symbols(question, moved) == decode_symbols(question, plain) else plain


def _said(sheet_page: OpenPage, path: str) -> list[str]:
    """For a third look: the rival values, in an order that does not tell whose they are."""
    entry = sheet_page.entry(path)
    if entry.why not in (why.DISAGREE, why.DISPUTED):
        return []
    if entry.why == why.DISPUTED:
        rivals, values = sheet_page.standing[SPOT, path], {entry.value}
    else:
        rivals, values = sheet_page.standing.get((VALUE, path)) or sheet_page.standing[TYPED, path], set()
    return sorted(values | {NOT_READ if d.note == UNREADABLE else d.value or "" for d in rivals})

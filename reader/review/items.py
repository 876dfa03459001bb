"""Describes one value to the page: its pictures, its boxes, and what to edit it with."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from itertools import count, islice

from formkit.errors import InputError
from formkit.fields import Question
from formkit.files import Json
from formkit.readings import BLANK, NOT_A_DIGIT, VOID, Decoded, Reading
from formkit.reasons import details_of
from formkit.template.cell_kinds import cell_kind
from formkit.template.model import Box, Cell
from formkit.typed_text import folded
from reader.ink.reasons import DOUBTFUL_SHAPE
from reader.privacy.search import is_signature
from reader.review.crops import Crop, PagePicture, around
from reader.review.request import Request
from reader.review.wording import reason_of
from reader.sheets.entries import REVIEW, Entry, ink_of
from reader.sheets.open_page import OpenPage
from reader.sheets.people import TYPED_OTHERWISE, last_word, typings
from reader.sheets.values import row_of
from reader.store import reasons as why
from reader.store.decisions import SPOT, UNREADABLE, VALUE
from reader.store.reasons import CHANGED, VANISHED

SURE_CELL = 0.98
"""In a flagged value, a box that was read less surely is marked for the eye."""

MAX_PICTURES = 3
MAX_CANDIDATES = 4
MAX_COMPLETIONS = 8
NO_KEY = (BLANK, VOID, NOT_A_DIGIT)
NUMBER_STARTS = {"phone": "+(", "integer": "-", "decimal": "-.", "date": "", "time": ""}
"""By type of value, what it may begin with beside a digit. The screen's own keys must leave those alone."""

# In fiftieths of the page's shorter side, about 4 mm.
MARGIN, MARGIN_OF_MARKS = (0.7, 0.7), (6, 1.6)
TALLEST_WITH_CONTEXT = 5


def item_of(sheet_page: OpenPage, path: str, request: Request, *, blind: bool = False) -> Json:
    """A blind item holds nothing from which the reading, or another person's entry, could be told."""
    slot, positions = sheet_page.slot(path), sheet_page.page.fields[path]
    question, style = slot.question, sheet_page.template.spec.style
    cells = [sheet_page.page.cells[position] for position in positions]
    editor = _editor(question, cells)
    item = _heading(sheet_page, request) | {
        "field": path,
        "version": sheet_page.version(path),
        "label": style.wordings(question.label),
        "row": slot.row,
        "row_name": row_of(slot),
        "boxes": [cell.box for cell in cells],
        "editor": editor,
        "blind": blind,
        "handwriting": question.value_type == "picture",
        "lines": question.settings.get("lines", 1),
        "starts": _starts(question, cells, editor),
        "printed": question.given_at_printing,
        "codes": [[entry.code, style.wordings(entry.label)] for entry in question.key()],
        "completes": bool(_entries_offered(sheet_page, path)),
        "digits_are_free": bool(question.known) and not _begins_with_digits(question.known),
    }
    if editor == "boxes":
        item["keys"] = cell_kind(cells[0].kind).keys
    if editor == "options":
        item |= {"options": _options(question, cells), "multiple": bool(question.settings.get("multiple"))}
        item["rtl"] = style.rtl
    if not blind:
        item |= _reading(sheet_page, path, editor, request)
    return item | _pictures(sheet_page, path, item, request)


def struck_item(sheet_page: OpenPage, row: str, request: Request) -> Json:
    """A row, or with none the page, that seems to be struck out."""
    slots, size = sheet_page.template.spec.slots, sheet_page.page.size
    cells = [cell for cell in sheet_page.page.cells if row and row_of(slots[cell.field]) == row]
    boxes = [cell.box for cell in cells]
    region = around(boxes, size[0], min(size) / 20, size) if row else (0, 0, *size)
    return _heading(sheet_page, request) | {
        "field": row,
        "editor": "struck",
        "row": slots[cells[0].field].row if row else 0,
        "boxes": [around(boxes, 0, 0, size)] if row else [],
        "pictures": [Crop(PagePicture(sheet_page.store, sheet_page.row.shown, size), region)],
    }


def _heading(sheet_page: OpenPage, request: Request) -> Json:
    if request.own_queue_only:  # a file's name may hold a person's
        return {"sheet_page": sheet_page.id, "size": sheet_page.page.size}
    return sheet_page.heading()


def _reading(sheet_page: OpenPage, path: str, editor: str, request: Request) -> Json:
    question, entry = sheet_page.slot(path).question, sheet_page.entry(path)
    readings, said, details = sheet_page.readings(path), _said(sheet_page, path), details_of(entry.why)
    decoded = question.decode(readings)
    item: Json = {
        "value": entry.value,
        "status": entry.status,
        "reason": reason_of(sheet_page, entry.why, request),
        "doubtful": _doubtful(readings, entry.why),
        "said": said,
        "written": decoded.picture,
        "stroke": details.get("box"),
        "shape": request.language.gettext(shape) if (shape := shape_in(entry)) else None,
    }
    rivals = [value for value in said if value is not None]
    possible = [value for value in decoded.candidates if not question.fault(value)]
    offered = [*rivals, *_proposed(question, details), *possible]
    if editor == "boxes":
        item["symbols"] = symbols_of(question, readings, entry.value)
        offered += _with_other_symbols(question, readings, item["symbols"], item["doubtful"])
    if said and editor != "text":
        spell = partial(symbols_of, question, readings) if editor == "boxes" else question.encode
        spelt = zip(*map(spell, rivals), strict=True)
        item["doubtful"] = [at for at, symbols in enumerate(spelt) if len(set(symbols)) > 1]
    asked = entry.status == REVIEW and editor in ("boxes", "text")
    others = (value for value in dict.fromkeys(offered) if asked and value not in ("", entry.value))
    return item | {"candidates": list(islice(others, MAX_CANDIDATES))}


def shape_in(entry: Entry) -> str:
    """The shape of mark that keeps the value flagged, if one does."""
    return str(details_of(entry.why).get("shape", "")) if DOUBTFUL_SHAPE.within(entry.why) else ""


def _proposed(question: Question, details: Json) -> Iterator[str]:
    with suppress(InputError):
        yield question.typed(str(details.get("value", "")))


def _with_other_symbols(
    question: Question, readings: Sequence[Reading], symbols: list[str], doubtful: list[int]
) -> Iterator[str]:
    """The values that keep the field's rules if one marked box holds what else it was taken for."""
    swaps = [
        (chance, at, symbol)
        for at in doubtful
        for symbol, chance in readings[at].odds.items()
        if symbol != NOT_A_DIGIT
    ]
    for _, at, symbol in sorted(swaps, reverse=True)[: 4 * MAX_CANDIDATES]:
        if not (decoded := decode_symbols(question, [*symbols[:at], symbol, *symbols[at + 1 :]])).doubt:
            yield decoded.value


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


def _starts(question: Question, cells: Sequence[Cell], editor: str) -> str | None:
    """None if it may begin with anything."""
    starts = NUMBER_STARTS.get(question.value_type)
    if editor == "boxes" and question.value_type != "options":  # a coded choice may be typed by its name
        return (starts or "") + "".join(cell_kind(cells[0].kind).keys)
    return "" if question.value_type == "identifier" and cells[0].kind == "number" else starts


def _options(question: Question, cells: Sequence[Cell]) -> list[Json]:
    """An option that is a number has that number for its key, so that typing what is ticked is right."""
    labels = dict(getattr(question, "options", ()))
    options: list[Json] = [
        {"value": value, "label": question.style.wordings(labels.get(value, value))}
        for value in (cell.option or "" for cell in cells)
    ]
    numbers = [
        next((name for name in map(folded, [*option["label"], option["value"]]) if name.isdecimal()), "")
        for option in options
    ]
    numbers = [number if numbers.count(number) == 1 else "" for number in numbers]
    free = (str(key) for key in count(1) if str(key) not in numbers)
    return [option | {"key": number or next(free)} for option, number in zip(options, numbers, strict=True)]


def _entries_offered(sheet_page: OpenPage, path: str) -> frozenset[str]:
    if (question := sheet_page.slot(path).question).given_at_printing:
        return frozenset(b.values.get(path, "") for run in sheet_page.template.runs for b in run.batches) - {
            ""
        }
    return question.known or frozenset()


@lru_cache(16)
def _foldings(entries: frozenset[str]) -> list[tuple[str, str]]:
    return sorted((folded(entry), entry) for entry in entries)


@lru_cache(16)
def _begins_with_digits(entries: frozenset[str]) -> bool:
    return any(entry[:1].isdecimal() for entry in entries)


def completions(sheet_page: OpenPage, path: str, text: str) -> list[str]:
    """The entries of the field's list that begin with the text, and then those that hold it."""
    wanted = folded(text)
    holding = [pair for pair in _foldings(_entries_offered(sheet_page, path)) if wanted in pair[0]]
    holding.sort(key=lambda pair: not pair[0].startswith(wanted))
    return [entry for _, entry in holding[:MAX_COMPLETIONS]]


def _pictures(sheet_page: OpenPage, path: str, item: Json, request: Request) -> Json:
    """The value up close, and the page's whole width around it, where a struck row or printed value shows."""
    size, marks = sheet_page.page.size, item["editor"] in ("options", "yes_no")
    unit, (across, down) = min(size) / 50, MARGIN_OF_MARKS if marks else MARGIN
    boxes: list[Box] = [*item["boxes"], *filter(None, [item.get("stroke")])]
    region = around(boxes, unit * across, unit * down, size)
    signature = is_signature(sheet_page.slot(path))
    pages = [
        PagePicture(sheet_page.store, scan, size, signature=signature)
        for scan in _scans_to_show(sheet_page, path)
    ]
    others = [cell.box for cell in sheet_page.page.cells if request.own_queue_only and cell.field != path]
    _, top, _, height = around(item["boxes"], 0, unit * MARGIN[1], size)
    context = None
    if item["printed"]:
        context = Crop(pages[-1], (0, round(unit), size[0], max(1, top + height - round(unit))), others)
    elif height < TALLEST_WITH_CONTEXT * unit and not request.own_queue_only:
        context = Crop(pages[-1], (0, top, size[0], height))
    return {"pictures": [Crop(page, region, others) for page in pages], "context": context}


def _scans_to_show(sheet_page: OpenPage, path: str) -> list[str]:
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


def _said(sheet_page: OpenPage, path: str) -> list[str | None]:
    """The rival values, in an order that does not tell whose they are. None stands for "unreadable"."""
    entry, standing = sheet_page.entry(path), sheet_page.standing
    if entry.why not in (why.DISAGREE, why.DISPUTED, TYPED_OTHERWISE):
        return []
    typed = typings(standing, path, ink_of(sheet_page.cells, sheet_page.page.fields[path]))
    if entry.why == why.DISAGREE:
        values = set()
        rivals = typed if len(typed) > 1 and not last_word(standing, path) else standing[VALUE, path]
    else:
        values, rivals = {entry.value}, standing[SPOT, path] if entry.why == why.DISPUTED else typed
    values |= {decision.value or "" for decision in rivals if decision.note != UNREADABLE}
    return [*sorted(values), *[None] * any(decision.note == UNREADABLE for decision in rivals)]

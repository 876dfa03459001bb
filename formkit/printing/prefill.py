"""Prints given values, such as pupils' names, into their boxes."""

from collections.abc import Mapping

from formkit.drawing.shapes import Drawing, Stroke
from formkit.drawing.style import Style, folded
from formkit.errors import InputError, suggest
from formkit.fields import Question
from formkit.readings import BLANK
from formkit.reasons import worded
from formkit.spec.model import Spec
from formkit.template.model import Cell, Template

INSET = 1.5
TEXT_SIZES = (10.5, 9, 7.5, 6.5)
DIGIT_SIZE = 14


def printable(spec: Spec, path: str, text: str) -> str:
    """The value to print in a field, or "" if it is to be left to the pen."""
    if path not in spec.slots:
        raise InputError(f'"{path}" is not a field of {spec.id}. {suggest(path, spec.slots)}')
    question = spec.slots[path].question
    if question.type_name in ("barcode", "signature") and text.strip():
        raise InputError(f"{path} is a {question.type_name}, which cannot be printed. Leave it out.")
    if question.fixed and text.strip() and folded(text) != folded(question.fixed):
        raise InputError(
            f'{path} is "{question.fixed}" on every sheet. Leave it out, or change "row_labels".'
        )
    try:
        value = question.typed(" ".join(text.split()))
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    if fault := question.fault(value):
        raise InputError(
            f'{path} cannot be "{text}": {worded(fault)}. Correct the value, or the field\'s rule.'
        )
    # A "no" prints nothing, and if it were kept it would overrule a tick made by hand.
    return value if any(symbol != BLANK for symbol in question.encode(value)) else ""


def preprinted(template: Template, page: int, values: Mapping[str, str]) -> Drawing:
    """The values that belong on a page, counted from 1, on a sheet as large as the paper."""
    spec, cells = template.spec, template.pages[page - 1]
    sheet = Drawing(*spec.paper)
    for path, value in values.items():
        question = spec.slots[path].question
        if path in cells.fields and not question.given_at_printing:
            for position, symbol in zip(cells.fields[path], question.encode(value), strict=True):
                if symbol != BLANK:
                    cell = cells.cells[position]
                    x, y, width, height = (pixels * 25.4 / template.dpi for pixels in cell.box)
                    sheet.add(_content(cell, question, symbol, value, (width, height)), x, y)
    return sheet


def _content(cell: Cell, question: Question, symbol: str, value: str, size: tuple[float, float]) -> Drawing:
    style, (width, height) = question.style, size
    if cell.kind == "mark":
        tick = ((0.27 * width, 0.52 * height), (0.43 * width, 0.72 * height), (0.73 * width, 0.28 * height))
        return Drawing(*size).add(Stroke(tick, 0.5))
    if cell.kind in ("digit", "letter"):
        digit = style.text(style.numeral(symbol, question.numerals), size=DIGIT_SIZE * min(1, width / 7.8))
        return Drawing(*size).add_within(digit, 0, 0, *size)
    value = style.numeral(symbol, question.numerals) if cell.kind == "number" else value
    text = _fitted(style, cell.field, value, (width - 2 * INSET, height - 1))
    return Drawing(*size, style.rtl).add_within(text, INSET, 0, width - 2 * INSET, height, "start")


def _fitted(style: Style, path: str, value: str, room: tuple[float, float]) -> Drawing:
    for size in TEXT_SIZES:
        text = style.text(value, room[0], size=size)
        if text.width <= room[0] and text.height <= room[1]:
            return text
    raise InputError(f'"{value}" is too long for the box of {path}. Shorten it, or give the field more room.')

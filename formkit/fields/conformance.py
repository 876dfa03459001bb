"""The one call that tells an author whether a field type will work everywhere in formkit."""

from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import get_args

from formkit.checker import parse_spec
from formkit.errors import InputError
from formkit.fields import Field, Question, Reading, field_types
from formkit.fields.base import ValueType
from formkit.files import Json
from formkit.printing.build import build
from formkit.readings import BLANK, UNTYPED
from formkit.reasons import worded
from formkit.template.cell_kinds import cell_kind
from formkit.template.files import load_form

SAMPLES = 60
TYPING = ("?", "abc", "1 2", "-1", "١٢", "9" * 50, "1/2/3", "1.5")


def check_field_type(kind: type[Field], **settings: object) -> None:
    """Print, reload, fill in and decode a registered type. Raises `AssertionError` with what is wrong.

    `settings` are added to the type's `example`.
    """
    _expect(field_types().get(kind.type_name) is kind, "it is not registered: decorate it with @register")
    field: Json = {"type": kind.type_name, "name": "tested", **kind.example, **settings}
    fields = [{"type": "checkbox", "name": "beside"}, field]
    if kind.fits_in_table:
        fields.append({"type": "table", "name": "rows", "rows": 2, "columns": [field]})
    for language in ("en", "ps"):
        data = {"id": "conformance", "paper": "A3", "languages": [language], "fields": fields}
        with TemporaryDirectory() as folder:
            try:
                template = load_form(build(parse_spec(data), Path(folder)).pdf).template
            except InputError as error:
                raise AssertionError(f"its example cannot be printed and loaded again:\n{error}") from error
    for page in template.pages:
        for path, positions in page.fields.items():
            _check_question(template.spec.slots[path].question, [page.cells[at].kind for at in positions])


def _expect(condition: object, failure: str) -> None:
    if not condition:
        raise AssertionError(failure)


def _clear(symbols: list[str]) -> list[Reading]:
    return [Reading({symbol: 1.0}) for symbol in symbols]


def _check_question(question: Question, kinds: list[str]) -> None:
    random = Random(0)
    _expect(question.value_type in get_args(ValueType), f"value_type must be one of {get_args(ValueType)}")
    blank = question.decode(_clear([BLANK] * len(kinds)))
    _expect(blank.blank and not blank.doubt, f"empty cells decode to {blank}, not to a blank")
    for _ in range(SAMPLES):
        _check_value(question, question.sample(random), len(kinds))
        scrawl = [random.choice(cell_kind(kind).symbols or (BLANK,)) for kind in kinds]
        decoded = question.decode(_clear(scrawl))
        flagged = decoded.doubt or decoded.confidence < 0.5
        _expect(0 <= decoded.confidence <= 1, f"the confidence of {scrawl} is not from 0 to 1")
        _expect(flagged or not question.fault(decoded.value), f"{decoded.value!r} is faulty, but not flagged")
    cut_off = [reading._replace(doubt="cut off") for reading in _clear([BLANK] * len(kinds))]
    _expect(question.decode(cut_off).doubt, "decode drops the doubt of a reading")
    for text in TYPING:
        try:
            value = question.typed(text)
        except InputError:
            continue
        question.fault(value)
        _expect(
            len(question.encode(value)) == len(kinds), f"typed accepts {text!r}, which does not fit the cells"
        )


def _check_value(question: Question, value: str, cells: int) -> None:
    _expect(not question.fault(value), f"the sample {value!r} is faulty: {worded(question.fault(value))}")
    _expect(question.typed(value) == value, f"typing {value!r} gives {question.typed(value)!r}")
    symbols = question.encode(value)
    _expect(len(symbols) == cells, f"encode gives {len(symbols)} symbols for {cells} cells")
    decoded = question.decode(_clear(symbols))
    read = decoded.value or (UNTYPED if decoded.picture else "")
    _expect(read == value and not decoded.doubt, f"{value!r} is written as {symbols}, and read as {decoded}")

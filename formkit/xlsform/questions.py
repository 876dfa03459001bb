"""Chooses the field, and its size, for each type of XLSForm question."""

import ast
import re
from collections.abc import Callable
from decimal import Decimal
from functools import partial

from formkit.fields.digits import LONG_NUMBER
from formkit.fields.number import MAX_LENGTH
from formkit.files import Json
from formkit.rules.syntax import conjuncts
from formkit.xlsform.choices import choice_settings
from formkit.xlsform.elements import YES, Element
from formkit.xlsform.limits import Limits, capitals_in, ceiling, limits_of, lowest_named
from formkit.xlsform.remarks import UnprintableError
from formkit.xlsform.wording import Wording, quotes_answers
from formkit.xlsform.xpath import parse

WHOLE_BOXES, DECIMAL_BOXES, DIGIT_BOXES, TIME_BOXES = 6, 2, 12, 3
SPAN_OF_TIME = re.compile(r"(?i)how many (hours|days|weeks|months|years)|how old|age in (months|years)")
MAX_SCALE, MAX_RANKED, MAX_DECIMALS, MAX_LINES = 11, 12, 6, 20
SOLAR_APPEARANCE = "persian"
OTHER_CALENDARS = {"ethiopian", "coptic", "islamic", "bikram-sambat", "myanmar", "buddhist"}
UNPRINTABLE = {
    "a place needs a device's GPS": "geopoint geotrace geoshape start-geopoint background-geopoint osm",
    "paper holds no photo, sound or file": "image audio video file background-audio",
}
PRECISIONS = {"year": "year", "month-year": "month"}
ECHOES = {"li", "h1", "h2", "h3", "h4"}
"""The appearances of the lines of a summary screen, in the Community Health Toolkit."""


def fields_for(element: Element, wording: Wording) -> list[Json]:
    """Raises `UnprintableError` for a question that paper cannot ask."""
    if element.is_hidden:
        raise UnprintableError("it is hidden, and nobody fills it in", "left empty")
    if (maker := MAKERS.get(element.type)) is None:
        if reasons := [reason for reason, types in UNPRINTABLE.items() if element.type in types.split()]:
            raise UnprintableError(reasons[0])
        raise UnprintableError("a device fills it in", "left empty")
    own, texts = maker(element, _constraint(element), wording), texts_of(element, wording)
    settings = {"type": own.pop("type"), **texts, **own}
    if element.type == "note":
        return [_note(element, settings)]
    _remark_on_extras(element)
    if element.type == "rank":
        places = range(2, len(element.choices) + 1)
        first = settings | {"label": wording.joined([settings.get("label", element.name), "(1)"])}
        return [
            first,
            *({"type": "choice", "label": f"({place})", "options": own["options"]} for place in places),
        ]
    if element.type != "dateTime":
        return [settings]
    element.remark("changed", "it is a date and a time on paper; the time's name ends in _time.")
    return [settings, {**_time(element), **{key: texts[key] for key in ("label",) if key in texts}}]


def _note(element: Element, settings: Json) -> Json:
    on_summary = any("summary" in group.appearance for group in element.ancestors())
    if on_summary and (
        ECHOES.intersection(element.appearance) or quotes_answers(element.source.get("label"))
    ):
        raise UnprintableError("it belongs to a screen that repeats the answers")
    if "label" not in settings and "hint" not in settings:
        raise UnprintableError("it has no text")
    _remark_on_extras(element)
    return settings if "label" in settings else {"type": "note", "label": settings["hint"]}


def texts_of(element: Element, wording: Wording) -> Json:
    if any(quotes_answers(element.source.get(key)) for key in ("label", "hint")):
        element.remark("changed", "its text quotes an answer, which is printed as a name in brackets.")
    texts = [
        element.source.get("hint"),
        *(each.get("label") for each in (element.source, *element.source.get("choices", ()))),
    ]
    if lost := sorted(set().union(*map(wording.lost_from, texts))):
        element.remark("changed", f"no font prints {' '.join(lost)}, so that is left out of its text.")
    return {key: label for key in ("label", "hint") if (label := wording.label(element.source.get(key)))}


def _remark_on_extras(element: Element) -> None:
    source = element.source
    extras = {
        "picture or sound": "media" in source or any("media" in c for c in source.get("choices", ())),
        "guidance hint": "guidance_hint" in source,
        "default answer": "default" in source or "trigger" in source,
    }
    if lost := [what for what, present in extras.items() if present]:
        element.remark("changed", f"its {' and '.join(lost)} is not printed.")
    if element.bound("readonly").lower() in YES and element.type != "note":
        element.remark("changed", "it is read-only on a device, but can be written in on paper.")


def _constraint(element: Element) -> ast.expr | None:
    if not (text := element.bound("constraint")):
        return None
    try:
        tree = parse(text)
    except UnprintableError as error:
        element.remark("not checked", f"the constraint {text} is not checked: {error}.")
        return None
    element.constraints = [tree]
    return tree


def _limits(
    element: Element, constraint: ast.expr | None, step: float | None = None, dates: bool = False
) -> Limits:
    limits = limits_of(constraint, step=step, dates=dates)
    element.constraints = limits.rest
    return limits


def _tidy(number: float) -> float:
    return int(number) if number == int(number) else number


def _most_of(element: Element, path: str) -> float | None:
    """Of an earlier question that limits this one."""
    *_, survey = element.ancestors()
    return next((each.most for each in survey.descendants() if f"${{{each.name}}}" == path), None)


def _number(element: Element, constraint: ast.expr | None, _: Wording) -> Json:
    decimals = element.whole_number("paper_decimals", MAX_DECIMALS) if element.type == "decimal" else 0
    if decimals is None:
        decimals = DECIMAL_BOXES
        element.remark("assumed", f"{decimals} decimals. To change that, add a column paper_decimals.")
    limits, boxes = _limits(element, constraint, 10**-decimals), element.whole_number("paper_boxes")
    if limits.pattern and not decimals and limits.least is None and limits.most is None:
        return _digits(element, limits, boxes)
    if limits.pattern:
        element.remark("not checked", f"only the length of the pattern {limits.pattern} is heeded.")
    lowest = limits.least if limits.least is not None else lowest_named(constraint) if constraint else 0
    most = element.most = ceiling(constraint, partial(_most_of, element)) if constraint else None
    most = most if limits.most is None else limits.most
    needed = len(str(int(max(most, -lowest)))) if most is not None else limits.longest
    if not (length := boxes or needed):
        length = TIME_BOXES if SPAN_OF_TIME.search(str(element.source.get("label"))) else WHOLE_BOXES
        element.remark("assumed", f"{length} digit boxes. To change that, add a column paper_boxes.")
    settings: Json = {"type": "number", "length": min(length, MAX_LENGTH)}
    if decimals:
        settings["decimals"] = decimals
    shortest = limits.shortest or 1
    if least := lowest or (10 ** (shortest - 1) if shortest > 1 else 0):
        settings["min"] = _tidy(max(least, 1 - 10 ** settings["length"]))
    if limits.most is not None and min(least, 0) <= limits.most < 10 ** settings["length"]:
        settings["max"] = _tidy(limits.most)
    return settings | ({"sensitive": True} if length >= LONG_NUMBER else {})


def _digits(element: Element, limits: Limits, boxes: int | None) -> Json:
    length = boxes or limits.longest
    if region := element.source.get("paper_region"):
        if limits.pattern:
            element.remark("changed", f"it is checked as a phone number in {region}, not by its pattern.")
        return {"type": "phone", "region": region.upper(), **({"length": length} if length else {})}
    if not length:
        length = max(DIGIT_BOXES, limits.shortest or 0)
        element.remark("assumed", f"{length} digit boxes. To change that, add a column paper_boxes.")
    settings: Json = {"type": "digits", "length": length, "min_length": min(limits.shortest or 1, length)}
    if limits.pattern and not re.fullmatch(r"\^?(\\d|\[0-9\])(\{[\d,]+\}|[+*])\$?", limits.pattern):
        settings["pattern"] = limits.pattern
    return settings | ({"sensitive": True} if length >= LONG_NUMBER else {})


def _text(element: Element, constraint: ast.expr | None, _: Wording) -> Json:
    limits, boxes = limits_of(constraint), element.whole_number("paper_boxes")
    if not limits.pattern and (capitals := capitals_in(constraint)):
        element.constraints = [part for tree in element.constraints for part in conjuncts(tree)[:-1]]
        return dict(zip(("type", "pattern", "min_length", "length"), ("letters", *capitals), strict=True))
    if "numbers" in element.appearance or limits.pattern or boxes or "paper_region" in element.source:
        return _digits(element, _limits(element, constraint), boxes)
    lines = element.whole_number("paper_lines", MAX_LINES) or (3 if "multiline" in element.appearance else 1)
    return {"type": "text", **({"lines": lines} if lines > 1 else {})}


def _date(element: Element, constraint: ast.expr | None, _: Wording) -> Json:
    limits = _limits(element, constraint, dates=True)
    settings: Json = {"type": "date", "min": limits.least, "max": limits.most}
    if SOLAR_APPEARANCE in element.appearance:
        settings["calendar"] = "solar_hijri"
    elif odd := OTHER_CALENDARS.intersection(element.appearance):
        element.remark("changed", f"paper asks for a Gregorian date, not {min(odd)}.")
    settings["precision"] = next((PRECISIONS[each] for each in element.appearance if each in PRECISIONS), "")
    return {key: value for key, value in settings.items() if value}


def _time(element: Element, *_: object) -> Json:
    return {"type": "time", **({"clock": 12} if element.whole_number("paper_clock") == 12 else {})}


def _select(element: Element, _: ast.expr | None, wording: Wording) -> Json:
    if element.source.get("choices") and not any(a.startswith("search(") for a in element.appearance):
        return choice_settings(element, wording)
    element.remark(
        "changed",
        "its choices come from earlier answers, or from a file that does not lie beside the XLSForm, "
        "so the answer is written out.",
    )
    return {"type": "text"}


def _rank(element: Element, _: ast.expr | None, wording: Wording) -> Json:
    if not 0 < len(element.source.get("choices", ())) <= MAX_RANKED or "choice_filter" in element.source:
        raise UnprintableError(
            f"paper ranks only a fixed list of up to {MAX_RANKED}; ask for the first three instead"
        )
    element.remark("changed", "paper asks for each place in turn, under names that end in _1, _2 and so on.")
    return choice_settings(element, wording)


def _range(element: Element, *_: object) -> Json:
    start, end, step = (Decimal(element.source["parameters"][key]) for key in ("start", "end", "step"))
    least, most = sorted((start, end))
    if step and (count := int((most - least) / abs(step)) + 1) <= MAX_SCALE:
        direction = abs(step) if start <= end else -abs(step)
        element.choices = {
            each: {"name": each} for each in (str(start + n * direction) for n in range(count))
        }
        return {"type": "choice", "options": list(element.choices)}
    decimals = max(0, -int(step.normalize().as_tuple().exponent))
    limits = {"min": _tidy(float(least)), "max": _tidy(float(most))}
    return {"type": "number", **limits, **({"decimals": decimals} if decimals else {})}


def _image(element: Element, *_: object) -> Json:
    if "signature" not in element.appearance:
        raise UnprintableError("paper holds no photo, sound or file")
    return {"type": "signature"}


MAKERS: dict[str, Callable[[Element, ast.expr | None, Wording], Json]] = {
    "integer": _number,
    "decimal": _number,
    "text": _text,
    "date": _date,
    "dateTime": _date,
    "select_one": _select,
    "select_multiple": _select,
    "rank": _rank,
    "range": _range,
    "image": _image,
    "time": _time,
    "acknowledge": lambda *_: {"type": "checkbox"},
    "barcode": lambda *_: {"type": "barcode"},
    "note": lambda *_: {"type": "note"},
}

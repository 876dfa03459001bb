"""Chooses the field, and its size, for each type of XLSForm question."""

import ast
import re
from collections.abc import Callable
from decimal import Decimal

from formkit.fields.digits import LONG_NUMBER
from formkit.fields.number import MAX_LENGTH
from formkit.files import Json
from formkit.xlsform.elements import Element
from formkit.xlsform.from_xpath import parse
from formkit.xlsform.limits import Limits, ceiling, limits_of, lowest_named
from formkit.xlsform.remarks import UnprintableError
from formkit.xlsform.wording import Wording, quotes_answers

WHOLE_BOXES, DECIMAL_BOXES, DIGIT_BOXES = 6, 2, 12
MAX_SCALE, MAX_FILTERED = 11, 40
SOLAR_APPEARANCE = "persian"
OTHER_CALENDARS = {"ethiopian", "coptic", "islamic", "bikram-sambat", "myanmar", "buddhist"}
UNPRINTABLE = {
    "a place needs a device's GPS": "geopoint geotrace geoshape start-geopoint background-geopoint osm",
    "paper holds no photo, sound or file": "image audio video file background-audio",
    "paper cannot be put in order; ask for first and second choice instead": "rank",
    "its choices are in another file": "xml-external csv-external",
    "it is worked out or hidden, and nobody fills it in": "calculate hidden",
}
DEVICE_FILLED = "a device fills it in"


def fields_for(element: Element, wording: Wording) -> list[Json]:
    """Raises `UnprintableError` for a question that paper cannot ask."""
    source = element.source
    if element.bound("calculate") and element.type != "note" and "trigger" not in source:
        raise UnprintableError("it is worked out, and nobody fills it in")
    if (maker := MAKERS.get(element.type)) is None:
        reasons = (reason for reason, types in UNPRINTABLE.items() if element.type in types.split())
        external = "its choices are in another file" if "itemset" in source or "query" in source else None
        raise UnprintableError(next(reasons, external or DEVICE_FILLED))
    own = maker(element, _constraint(element), wording)
    named = {} if element.type == "note" else {"name": element.field_name}
    settings = {"type": own.pop("type"), **named, **texts_of(element, wording), **own}
    if element.type == "note" and "label" not in settings:
        settings["label"] = settings.pop("hint", "")
    _remark_on_extras(element)
    if element.type != "dateTime":
        return [settings]
    element.remark("changed", f"it is a date and a time on paper; the time is {element.field_name}_time.")
    label = {key: settings[key] for key in ("label",) if key in settings}
    return [settings, {**_time(element), "name": f"{element.field_name}_time", **label}]


def texts_of(element: Element, wording: Wording) -> Json:
    if any(quotes_answers(element.source.get(key)) for key in ("label", "hint")):
        element.remark("changed", 'its text quotes an answer, which is printed as "……".')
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
    if element.bound("readonly").lower() in ("yes", "true", "true()") and element.type != "note":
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


def _number(element: Element, constraint: ast.expr | None, _: Wording) -> Json:
    decimals = element.whole_number("paper_decimals") if element.type == "decimal" else 0
    if decimals is None:
        decimals = DECIMAL_BOXES
        element.remark("assumed", f"{decimals} decimals. To change that, add a column paper_decimals.")
    limits, boxes = _limits(element, constraint, 10**-decimals), element.whole_number("paper_boxes")
    if limits.pattern and not decimals and limits.least is None and limits.most is None:
        return _digits(element, limits, boxes)
    if limits.pattern:
        element.remark("not checked", f"only the length of the pattern {limits.pattern} is heeded.")
    lowest = limits.least if limits.least is not None else lowest_named(constraint) if constraint else 0
    most = limits.most if limits.most is not None else ceiling(constraint) if constraint else None
    needed = len(str(int(max(most, -lowest)))) if most is not None else limits.longest
    if not (length := boxes or needed):
        length = WHOLE_BOXES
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
    if "numbers" in element.appearance or limits.pattern or boxes or "paper_region" in element.source:
        return _digits(element, _limits(element, constraint), boxes)
    lines = element.whole_number("paper_lines") or (3 if "multiline" in element.appearance else 1)
    return {"type": "text", **({"lines": lines} if lines > 1 else {})}


def _date(element: Element, constraint: ast.expr | None, _: Wording) -> Json:
    limits = _limits(element, constraint, dates=True)
    settings: Json = {"type": "date", "min": limits.least, "max": limits.most}
    if SOLAR_APPEARANCE in element.appearance:
        settings["calendar"] = "solar_hijri"
    elif odd := {"month-year", "year", *OTHER_CALENDARS}.intersection(element.appearance):
        element.remark("changed", f"paper asks for a whole Gregorian date, not {min(odd)}.")
    return {key: value for key, value in settings.items() if value}


def _time(element: Element, *_: object) -> Json:
    return {"type": "time", **({"clock": 12} if element.whole_number("paper_clock") == 12 else {})}


def _select(element: Element, _: ast.expr | None, wording: Wording) -> Json:
    source = element.source
    if not (choices := source.get("choices")) or any(a.startswith("search(") for a in element.appearance):
        raise UnprintableError("its choices come from another file, or from earlier answers")
    if "choice_filter" in source:
        if len(choices) > MAX_FILTERED:
            raise UnprintableError(f"paper cannot filter its {len(choices)} choices")
        element.remark(
            "not checked", f"choice_filter is not applied: all {len(choices)} choices are printed."
        )
    options: dict[str, Json] = {}
    for choice in choices:
        value = "_".join(choice["name"].split())
        if value != choice["name"]:
            element.values[value] = choice["name"]
        options.setdefault(value, {"value": value, "label": wording.label(choice.get("label")) or value})
    if len(options) < len(choices):
        element.remark("changed", "choices that have the same name are printed once.")
    several = {"multiple": True} if element.type == "select_multiple" else {}
    return {"type": "choice", "options": list(options.values()), **several}


def _range(element: Element, *_: object) -> Json:
    start, end, step = (Decimal(element.source["parameters"][key]) for key in ("start", "end", "step"))
    least, most = sorted((start, end))
    if step and (count := int((most - least) / abs(step)) + 1) <= MAX_SCALE:
        direction = abs(step) if start <= end else -abs(step)
        return {"type": "choice", "options": [str(start + index * direction) for index in range(count)]}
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
    "range": _range,
    "image": _image,
    "time": _time,
    "acknowledge": lambda *_: {"type": "checkbox"},
    "barcode": lambda *_: {"type": "barcode"},
    "note": lambda *_: {"type": "note"},
}

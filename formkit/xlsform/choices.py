"""Turns a list of choices into a field's options, and its choice_filter into a cascade where it is one."""

import ast
from collections import Counter
from itertools import count

from formkit.files import Json
from formkit.rules.syntax import conjuncts
from formkit.xlsform.elements import Element
from formkit.xlsform.remarks import UnprintableError
from formkit.xlsform.wording import Wording
from formkit.xlsform.xpath import parse

MAX_VALUE = 56


def choice_settings(element: Element, wording: Wording) -> Json:
    """Choices may share a name, as districts of two provinces do. On paper each needs its own."""
    names, options = {choice["name"] for choice in element.source["choices"]}, []
    for choice in {str(choice): choice for choice in element.source["choices"]}.values():
        stem = "_".join(choice["name"].split())[:MAX_VALUE]
        values = (f"{stem}_{number}" if number > 1 else stem for number in count(1))
        value = next(
            v for v in values if v not in element.choices and (v == choice["name"] or v not in names)
        )
        element.choices[value] = choice
        if value != choice["name"]:
            element.values[value] = choice["name"]
        options.append({"value": value, "label": wording.label(choice.get("label")) or value})
    if shared := [value for value, name in element.values.items() if name in element.choices]:
        element.remark(
            "changed",
            f"choices that share a name are told apart in the results, as {', '.join(shared[:5])}. "
            "The ODK export gives the name.",
        )
    if text := element.source.get("choice_filter"):
        try:
            element.filters = conjuncts(parse(text))
        except UnprintableError as error:
            element.remark("not checked", f"the choice_filter {text} is not checked: {error}.")
    several = {"multiple": True} if element.type == "select_multiple" else {}
    return {"type": "choice", **several, **_cascade(element, options), "options": options}


def _cascade(element: Element, options: list[Json]) -> Json:
    """The innermost `column = ${question}` of the filter, if it finds each choice's parent."""
    for part, (column, path) in reversed([(p, link) for p in element.filters if (link := _link(p))]):
        *_, survey = element.ancestors()
        named = (each for each in survey.descendants() if f"${{{each.name}}}" == path)
        parent = next(named, None)
        if (
            not parent
            or parent.type != "select_one"
            or not parent.fields
            or parent.repeat not in (None, element.repeat)
        ):
            continue
        above = [link for each in element.filters if (link := _link(each)) and link in parent.links]
        by_name = {
            (c["name"], *(c.get(key) for key, _ in above)): value for value, c in parent.choices.items()
        }
        keys = [(c.get(column), *(c.get(key) for key, _ in above)) for c in element.choices.values()]
        if len(by_name) < len(parent.choices) or 2 * sum(key in by_name for key in keys) < len(keys):
            continue
        for option, key in zip(options, keys, strict=True):
            option |= {"within": by_name[key]} if key in by_name else {}
        if lost := Counter(str(key[0]) for key in keys if key not in by_name):
            element.remark(
                "left off",
                f"{lost.total()} of its choices, which no tablet shows: {parent.name} has no "
                f"{', '.join(list(lost)[:5])}.",
            )
            options[:] = [option for option in options if "within" in option]
            element.choices = {option["value"]: element.choices[option["value"]] for option in options}
        element.links = [*above, (column, path)]
        element.filters = [each for each in element.filters if each is not part and _link(each) not in above]
        element.parent_choice = parent
        return {"within": parent.field_name}
    return {}


def _link(part: ast.expr) -> tuple[str, str] | None:
    match part:
        case ast.Compare(ast.Name(one), [ast.Eq()], [ast.Name(other)]) if one.startswith(
            "$"
        ) != other.startswith("$"):
            return (other, one) if one.startswith("$") else (one, other)
    return None

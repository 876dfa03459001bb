"""Turns an XLSForm into a spec, and says by sheet and row what paper does differently."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from formkit.drawing.phrases import base_language
from formkit.drawing.style import in_language
from formkit.errors import InputError
from formkit.files import Json
from formkit.rules.syntax import spelt
from formkit.rules.terms import Names
from formkit.spec.model import Spec
from formkit.spec.names import MAX_NAME, as_id, is_reserved
from formkit.xlsform import branches
from formkit.xlsform.arrange import Taken, arranged, choose_fields, date_of_interview, number_questions
from formkit.xlsform.calculations import Calculations
from formkit.xlsform.elements import Element
from formkit.xlsform.from_xpath import Rewriter
from formkit.xlsform.instance import instance_of
from formkit.xlsform.remarks import Remark
from formkit.xlsform.rules import RuleReader, skip_of
from formkit.xlsform.wording import Wording
from formkit.xlsform.workbook import ROW, Survey, read_survey

OWN_DIGITS = {
    **dict.fromkeys(("hi", "ne", "mr"), "devanagari"),
    **dict.fromkeys(("fa", "prs"), "dari"),
    "ps": "pashto",
    "ur": "urdu",
    "ar": "arabic",
    "bn": "bengali",
}
Assumed = dict[Element, str]


class Imported(NamedTuple):
    spec: Json
    remarks: list[Remark]


class Offers(NamedTuple):
    """What there is to choose before an import."""

    languages: list[tuple[str, str]]
    """Each as its code and its name."""

    usual: list[str]
    """The codes of those that are printed unless others are asked for."""

    branches: list[tuple[str, str]]
    """Each as a wish for `only`, and in words."""


def import_xlsform(path: Path, languages: Sequence[str] = (), only: Sequence[str] = ()) -> Imported:
    """`languages` are those to print, by name or code, and `only` names a branch as NAME=VALUE."""
    survey = read_survey(path)
    top, wording, taken = Element.of(survey.tree), Wording(survey.tree, languages), Taken()
    choose_fields(top, wording, taken)
    today, added = date_of_interview(top, wording, taken)
    branch = branches.chosen(top, only)
    form = _form(survey.tree, wording, branch)
    asked = [field for element in top.descendants() if element.type != "repeat" for field in element.fields]
    every_question = Spec({**form, "fields": [*asked, *added]})
    calculations = partial(Calculations, top, every_question, wording, taken, today)
    assumed = branch and _implied(branch, top, every_question, calculations({}))
    _leave_off_what_never_applies(top, calculations, assumed)

    fields = arranged(top, wording)
    if not Spec({**form, "fields": fields}).slots:
        raise InputError(
            f"{path.name} has no question that can go on paper.\n" + "\n".join(map(str, top.remarks))
        )
    plain = Spec({**form, "fields": added + fields})
    form |= RuleReader(top, plain, wording, calculations(assumed)).form_keys(branch)
    instance = instance_of(survey, top)
    needs_today = re.search(
        rf"(?<!\w){re.escape(spelt(today))}(?!\w)",
        json.dumps([*_rules([form, fields, instance])], ensure_ascii=False),
    )
    if needs_today or any(element.printed_first for element in top.descendants()):
        fields = added + fields
    number_questions(fields)
    remarks = [
        *top.remarks,
        *_on_the_whole(survey, top, wording),
        *([] if branch else _branches(top, wording)),
    ]
    return Imported(
        {**form, "fields": fields, "xlsform": instance},
        sorted(
            dict.fromkeys(remarks),
            key=lambda remark: (remark.sheet != "settings", remark.sheet != "survey", remark.row),
        ),
    )


def offers_of(path: Path) -> Offers:
    tree = read_survey(path).tree
    top, wording = Element.of(tree), Wording(tree)
    choose_fields(top, wording, Taken())
    found = [
        (f"{each.name}={value}", _in_words(each, value, wording)) for each, value in branches.offered(top)
    ]
    return Offers(wording.offered, wording.languages, found)


def _rules(node: object) -> Iterator[str]:
    if isinstance(node, dict):
        keys = ("relevant", "constraint", "required", "check", "calculation", *["value"] * ("name" in node))
        yield from (node[key] for key in keys if isinstance(node.get(key), str))
        node = list(node.values())
    for child in node if isinstance(node, list) else ():
        yield from _rules(child)


def _form(tree: Json, wording: Wording, branch: Assumed) -> Json:
    """Each branch is a form of its own on paper."""
    ending = "".join(f"-{element.name}-{value}" for element, value in branch.items())[: MAX_NAME // 2]
    id = as_id(tree["id_string"][: MAX_NAME - len(ending)] + ending)
    said = [_in_words(*each, wording) for each in branch.items()]
    form = {
        "id": f"{id}-form" if is_reserved(id) else id,
        "title": " · ".join([in_language(wording.label(tree["title"]), ""), *said]),
        "languages": wording.languages,
        "layout": "dense",
        "numbered": True,
    }
    if numerals := re.findall(r"[a-z]+", tree.get("paper_numerals", "").lower()):
        form["numerals"] = numerals
    return form


def _in_words(element: Element, value: str, wording: Wording) -> str:
    labelled = next((each for each in element.choices.values() if each["name"] == value), element.source)
    return (
        in_language(wording.label(labelled.get("label")), wording.languages[0])[:60]
        or f"{element.name} {value}"
    )


def _implied(branch: Assumed, top: Element, spec: Spec, form: Calculations) -> Assumed:
    for element in top.descendants():
        if element.is_calculated and not element.repeat:
            form.value_of(element, Rewriter(form, element, for_value=True))
    names = {element: name for name, element in form.elements.items()}
    given = {names.get(element, element.field_name): value for element, value in branch.items()}
    found = branches.implied(
        given, form.every, Names(spec.slots.values(), [c for c in form.every if "table" not in c])
    )
    return {form.elements[name]: value for name, value in found.items() if name in form.elements} | branch


def _leave_off_what_never_applies(
    top: Element, calculations: Callable[[Assumed], Calculations], assumed: Assumed
) -> None:
    """In the order of the form, so that what rests on a question goes with it."""
    form = calculations(assumed)
    for element in top.descendants():
        if element.parent and element.parent.never_applies:
            reason = f"it is in {element.parent.name}, which is never shown."
        elif (
            element.bound("relevant") and skip_of(element, form).constant is False and element not in assumed
        ):
            reason = f"its condition is never true{' here' if assumed else ''}: {element.bound('relevant')}."
        else:
            continue
        element.never_applies = True
        if element.fields:
            element.leave_off(reason, "other branch" if assumed else "left off")
    for element in top.descendants():
        if element.fields and element.parent_choice and not element.parent_choice.fields:
            for settings in (element.fields[0], *element.fields[0]["options"]):
                del settings["within"]


def _branches(top: Element, wording: Wording) -> Iterator[Remark]:
    for element, value in branches.offered(top):
        message = (
            f"--only {element.name}={value} prints just one branch: {_in_words(element, value, wording)}."
        )
        yield Remark("choice", "survey", element.row, "", message)


def _on_the_whole(survey: Survey, top: Element, wording: Wording) -> list[Remark]:
    remarks = [Remark(kind, "survey", 1, "", message) for kind, message in wording.remarks()]
    script = next(filter(None, (OWN_DIGITS.get(base_language(code)) for code in wording.languages)), None)
    if script and "paper_numerals" not in survey.tree:
        message = (
            f'people write Latin digits. If they write their own, set paper_numerals to "{script} latin".'
        )
        remarks.append(Remark("assumed", "settings", 2, "", message))
    used = {element.row for element in top.descendants() if ROW in element.source}
    for number, row in enumerate(survey.rows["survey"], 2):
        kind = row.get("type", "")
        if row and number not in used and not kind.startswith("end"):
            reason = (
                "it has no type" if not kind else "it is disabled" if "disabled" in row else "it asks nothing"
            )
            lost: Remark = Remark("left off", "survey", number, row.get("name", ""), f"{reason}.")
            remarks.append(lost._replace(kind="left empty") if kind == "audit" else lost)
    if survey.has_entities:
        remarks.append(Remark("left off", "entities", 2, "", "paper neither creates nor updates entities."))
    return remarks

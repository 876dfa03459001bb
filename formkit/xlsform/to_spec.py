"""Turns an XLSForm into a spec, and says by sheet and row what paper does differently."""

import re
from pathlib import Path
from typing import NamedTuple

from formkit.checker import parse_spec
from formkit.errors import InputError, SpecError
from formkit.files import Json
from formkit.layout.flow import lay_out
from formkit.spec.model import Spec
from formkit.spec.names import as_id
from formkit.xlsform.arrange import Arranger, choose_fields, columns_of
from formkit.xlsform.elements import Element
from formkit.xlsform.instance import instance_of
from formkit.xlsform.remarks import Remark
from formkit.xlsform.rules import RuleReader
from formkit.xlsform.wording import Wording
from formkit.xlsform.workbook import ROW, Survey, read_survey


class Imported(NamedTuple):
    spec: Json
    remarks: list[Remark]


def import_xlsform(path: Path) -> Imported:
    survey = read_survey(path)
    top, wording = Element.of(survey.tree), Wording(survey.tree)
    form = _form(survey.tree, wording)
    choose_fields(top, wording)
    has_font = not set(wording.printed) & set(wording.without_font)
    if has_font:
        _leave_off_misfits(top, form)
    arranger = Arranger(form, wording, has_font)
    tables = [columns_of(element) for element in top.descendants() if element.type == "repeat"]
    if not all(arranger.holds(columns) for columns in tables if columns):
        form["orientation"] = "landscape"
        arranger = Arranger(form, wording, has_font)
    form["fields"] = arranger.fields(top)
    if not Spec(form).slots:
        raise InputError(
            f"{path.name} has no question that can go on paper.\n" + "\n".join(map(str, top.remarks))
        )
    RuleReader(top, Spec(form), wording).add_rules()
    remarks = [*top.remarks, *_on_the_whole(survey, top, wording)]
    return Imported(
        {**form, "xlsform": instance_of(survey, top)},
        sorted(dict.fromkeys(remarks), key=lambda remark: (remark.sheet != "survey", remark.row)),
    )


def _form(tree: Json, wording: Wording) -> Json:
    form = {
        "id": as_id(tree["id_string"]),
        "title": wording.label(tree["title"]),
        "languages": wording.languages,
    }
    if numerals := re.findall(r"[a-z]+", tree.get("paper_numerals", "").lower()):
        form["numerals"] = numerals
    return form


def _leave_off_misfits(top: Element, form: Json) -> None:
    """Whatever a check of the questions, one below the other, refuses: a list longer than a page, say."""
    while placed := [(element, field) for element in top.descendants() for field in element.fields]:
        try:
            lay_out(parse_spec({**form, "fields": [field for _, field in placed]}))
            return
        except SpecError as error:
            found = ((re.match(r"\$\.fields\[(\d+)\]", p.path), p.message) for p in error.problems)
            faults = {placed[int(at[1])][0]: message for at, message in found if at}
        if not faults:
            return
        for element, message in faults.items():
            element.leave_off(message)


def _on_the_whole(survey: Survey, top: Element, wording: Wording) -> list[Remark]:
    remarks = []
    for language in wording.unprinted:
        why = "no font for it comes with formkit" if language in wording.without_font else "paper takes two"
        message = f'the language {language} is kept but not printed: {why}. "languages" in the spec chooses.'
        remarks.append(Remark("left off", "survey", 1, "", message))
    for language in set(wording.printed) & set(wording.without_font):
        message = (
            f'no font for the language {language} comes with formkit. Name one under "fonts" in the spec.'
        )
        remarks.append(Remark("changed", "survey", 1, "", message))
    used = {element.row for element in top.descendants() if ROW in element.source}
    for number, row in enumerate(survey.rows["survey"], 2):
        kind = row.get("type", "")
        if row and number not in used and not kind.startswith("end"):
            reason = (
                "it has no type" if not kind else "it is disabled" if "disabled" in row else "it asks nothing"
            )
            remarks.append(Remark("left off", "survey", number, row.get("name", ""), f"{reason}."))
    if any(survey.rows.get("entities", ())):
        remarks.append(Remark("left off", "entities", 2, "", "paper neither creates nor updates entities."))
    return remarks

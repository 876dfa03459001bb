"""Mistakes and help are in the words of the screen."""

import json
import re

import pytest

from formkit.designer.words import KEYS
from tests.designer.registers import picture_of, register
from tests.support.office import REGISTER

CODE = re.compile(r"[{}`]|\[\]|--\w|\$\.|JSON")


@pytest.mark.parametrize(
    ("field", "path", "words"),
    [
        ({"type": "number"}, "", "Fill in “Highest” or “Boxes”"),
        ({"type": "digits"}, ".length", "“Boxes” is missing. Fill it in."),
        ({"type": "choice", "options": []}, ".options", "There are none yet. Add at least 1."),
        ({"type": "choice", "options": ["a b"]}, ".options[0]", "no spaces. Use “_” in their place."),
        ({"type": "digits", "length": "six"}, ".length", "Type a whole number."),
        ({"type": "time", "min": "10:00", "max": "09:00"}, ".max", "This is before “Earliest”."),
        ({"type": "qr", "sensitive": True}, ".sensitive", "“Handwriting” or “ID or code”"),
        ({"type": "checkbox", "relevant": "rows > 1"}, ".relevant", 'no field "rows"'),
    ],
)
def test_a_mistake_names_the_controls(desk, field, path, words):
    messages = desk.messages({"id": "a", "fields": [{"name": "a", **field}]})
    assert list(messages) == [f"$.fields[0]{path}"]
    assert words in (message := messages[f"$.fields[0]{path}"])
    assert not CODE.search(message)


def test_no_help_shows_json(desk):
    nodes, descriptions = [desk.ask("open")["schema"]], []
    for node in nodes:
        if isinstance(node, dict):
            descriptions += [node["description"]] if isinstance(node.get("description"), str) else []
        nodes += node.values() if isinstance(node, dict) else node if isinstance(node, list) else ()
    assert len(descriptions) > 100
    assert [
        text for text in descriptions + [w for words in KEYS.values() for w in words] if CODE.search(text)
    ] == []


def test_a_lists_mistake_is_on_the_field_that_uses_it(desk):
    (desk.folder / "staff.csv").write_text("code,name\n123456,Asha\n")
    spec = json.loads(json.dumps(REGISTER)) | {"lists": {"staff": "staff.csv"}}
    spec["fields"][1]["list"] = "staff"
    ((path, message),) = desk.messages(spec).items()
    assert path.startswith("$.fields[1].list")
    assert message.lower().startswith("staff.csv")


def test_a_columns_mistake_is_told_once_and_not_for_each_row(desk):
    (desk.folder / "book.reference.png").write_bytes(picture_of(register()))
    column = {
        "type": "checkbox",
        "name": "a",
        "box": [9, 9, 3, 3],
        "below": [[[9, y, 3, 3]] for y in (20, 30, 40)],
    }
    data = {"fields": [{"type": "table", "name": "t", "columns": [column]}]}
    assert len(desk.ask("check", file="book.fields.json", data=data)["problems"]) == 1


def test_only_languages_that_can_be_printed_are_offered(desk):
    offered = desk.ask("words")["LANGUAGES"]
    assert ("ps" in offered, "hi" in offered, "km" in offered) == (True, True, False)
    assert desk.ask("check", data=REGISTER)["printable"] == offered

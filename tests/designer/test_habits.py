"""The editor in a browser, worked key by key as people do."""

import json
import random
import re

import pytest
from playwright.sync_api import expect

YES_NO = {"type": "choice", "name": "ill", "options": ["yes", "no"]}
RULED = {"type": "checkbox", "name": "seen", "relevant": "not selected(ill, 'yes') or ill == 'no' and true"}


def test_typing_a_label_changes_no_rule(opening):
    dangling = {"type": "checkbox", "name": "late", "relevant": "note"}
    person = opening([YES_NO, RULED, dangling])
    for label in ("Notes", "ORS given", "Android"):
        person.add("Checkbox", label)
    fields = person.on_disk()["fields"]
    assert fields[:3] == [YES_NO, RULED, dangling]
    assert [field["name"] for field in fields[3:]] == ["notes", "ors_given", "android"]


def test_a_new_fields_name_follows_its_label_into_rules_and_is_undone_with_it(opening):
    person = opening([YES_NO])
    person.add("Number", "Age")
    person.unfold("Rules")
    person.type_in("The answer must meet", "age > 1 and not age > 90")
    before = person.on_disk()
    person.type_in("Label", "Not known")
    assert person.on_disk()["fields"][1]["constraint"] == "not_known > 1 and not not_known > 90"
    expect(person.control("The answer must meet")).to_have_value("not_known > 1 and not not_known > 90")
    person.press("Undo")
    person.undo_until(before)


def test_a_typed_name_is_saved_without_leaving_its_box_and_never_takes_anothers_rules(opening):
    person = opening([YES_NO, RULED, {"type": "checkbox", "name": "other"}])
    person.select("Other")
    person.type_in("Name in the results", "ill")
    person.sees("Another one is called “ill” already. It is still “other”.")
    person.type("ness")
    person.saved()
    person.page.reload()
    assert person.on_disk()["fields"] == [YES_NO, RULED, {"type": "checkbox", "name": "illness"}]


def test_hints_messages_and_skip_notes_have_a_box_for_each_language(opening):
    person = opening([YES_NO, RULED], languages=["ps", "en"])
    person.select("Seen")
    person.unfold("More")
    person.type_in("Hint in English", 'Ask "twice"')
    person.compose("Hint in Pashto", "پوښتنه")
    person.type_in("Message if it does not in English", "Odd")
    person.type_in("When it applies, in your own words in English", "If well")
    assert person.on_disk()["fields"][1] == RULED | {
        "hint": {"en": 'Ask "twice"', "ps": "پوښتنه"},
        "message": {"en": "Odd"},
        "skip_note": {"en": "If well"},
    }
    person.control("Print no such note").check()
    assert person.on_disk()["fields"][1]["skip_note"] == ""


def test_a_new_choices_options_get_their_own_values(opening):
    person = opening([YES_NO, RULED])
    person.add("Choice", "Sex")
    person.type_in("Option 1", "Girl")
    person.type_in("Option 2", "Boy")
    person.select("Ill")
    person.type_in("Option 1", "Sick")
    ill, seen, sex = person.on_disk()["fields"]
    assert [option["value"] for option in sex["options"]] == ["girl", "boy"]
    assert (ill["options"][0], seen) == ({"value": "yes", "label": "Sick"}, RULED)
    person.type_in("Option 2 in the results", "well")
    ill, seen, _ = person.on_disk()["fields"]
    assert (ill["options"][1], "ill == 'well'" in seen["relevant"]) == (
        {"value": "well", "label": "no"},
        True,
    )


@pytest.mark.parametrize(("language", "code", "word"), [("Hindi", "hi", "बीमार"), ("French", "fr", "Malade")])
def test_english_stays_english_when_another_language_is_put_first(opening, language, code, word):
    person = opening([YES_NO | {"label": "Unwell", "hint": "Today"}], title="Visit")
    person.control("First language").select_option(label=language)
    person.control("Second language").select_option(label="English")
    person.select("Unwell")
    expect(person.control("Label in English")).to_have_value("Unwell")
    person.type_in(f"Label in {language}", word)
    person.type_in(f"Option 1 in {language}", word)
    data = person.on_disk()
    assert (data["title"], data["fields"][0]["hint"]) == ({"en": "Visit"}, {"en": "Today"})
    assert data["fields"][0]["label"] == {"en": "Unwell", code: word}
    assert data["fields"][0]["options"][0] == {"value": "yes", "label": {"en": "yes", code: word}}


def test_a_mistake_is_brought_into_view(opening):
    many = YES_NO | {"options": [f"o{n}" for n in range(30)], "relevant": "lost"}
    person = opening([many, {"type": "text", "name": "a"}])
    person.page.get_by_role("tab", name="JSON").click()
    person.press("1 mistake: show")
    expect(person.page.locator(".panel .problem")).to_be_in_viewport(ratio=1)


def test_a_double_click_does_a_thing_once(opening):
    person = opening([YES_NO, RULED, {"type": "text", "name": "a"}])
    person.select("Seen")
    person.button("Delete").dblclick()
    person.button("Duplicate").dblclick()
    person.sees("Ill 2")
    assert [field["name"] for field in person.on_disk()["fields"]] == ["ill", "ill_2", "a"]


def test_another_type_and_back_loses_nothing(opening):
    person = opening([YES_NO])
    person.select("Ill")
    person.control("Type").select_option(label="Number")
    person.control("Type").select_option(label="Choice")
    assert person.on_disk()["fields"] == [YES_NO]


def test_an_old_field_that_becomes_a_choice_gets_its_own_values(opening):
    person = opening([{"type": "text", "name": "sex"}])
    person.select("Sex")
    person.control("Type").select_option(label="Choice")
    person.type_in("Option 1", "Girl")
    assert person.on_disk()["fields"][0]["options"][0] == {"value": "girl", "label": "Girl"}


def test_no_copies_print_nothing(opening):
    person = opening([YES_NO])
    person.go("Print")
    for count in ("0", "-5", "1.5"):
        person.type_in("Copies", count)
        person.press("Download the PDF")
        person.sees("type a whole number of 1 or more")
    assert not list(person.path.parent.glob(f"{person.path.stem}-files"))
    person.type_in("Copies", "۲")
    person.download("Download the PDF")
    expect(person.page.get_by_role("row").last).to_contain_text("copies 1 to 2")


def test_nothing_overlaps_in_half_a_screen(opening):
    page = opening([YES_NO]).page
    page.set_viewport_size({"width": 683, "height": 700})
    boxes = [each.bounding_box() for each in page.locator("header :is(a, button)").all()]
    page.set_viewport_size({"width": 1366, "height": 768})

    def apart(a, b):
        return any(a[at] + a[size] <= b[at] + 1 for at, size in (("x", "width"), ("y", "height")))

    assert all(apart(a, b) or apart(b, a) for a in boxes for b in boxes if a is not b)


def test_a_second_tab_does_not_overwrite_the_first(opening):
    person = opening([YES_NO])
    with person.page.context.new_page() as other:
        other.goto(person.page.url)
        other.get_by_label("Title", exact=True).press_sequentially("Theirs")
        other.get_by_text("Saving…").wait_for(state="detached")
        expect(other.get_by_text("Saved in")).to_be_visible()
    person.type_in("Title", "Mine")
    person.press("Drop mine and load theirs")
    expect(person.control("Title")).to_have_value("Theirs")


def test_an_indicator_is_made_with_menus(opening):
    columns = [{"type": "number", "name": "muac", "max": 300}, {"type": "number", "name": "age", "max": 59}]
    person = opening([{"type": "table", "name": "children", "rows": 3, "columns": columns}])
    person.unfold("Indicators")
    person.press("+ Add an indicator")
    person.type("Severe")
    person.press("Choose: Only those where")
    person.control("Condition").select_option(label="is less than…")
    person.type_in("Value", "115")
    person.page.keyboard.press("Enter")
    person.press("+ Split by a field")
    person.control("Split by 1").select_option(label="Age, in bands")
    person.type_in("New bands begin at", "6, 24")
    by = [{"field": "age", "bands": [6, 24]}]
    assert person.on_disk()["indicators"] == [
        {"name": "severe", "table": "children", "label": "Severe", "where": "muac < 115", "by": by}
    ]
    person.sees("1 page.")


def test_a_long_list_is_pasted_and_answered_with_a_written_code(opening):
    person = opening([YES_NO], languages=["ps", "en"])
    person.add("Choice", "ولسوالي", "District")
    person.press("Paste a list")
    person.page.keyboard.insert_text("\n".join(f"District {n}\tولسوالي {n}" for n in range(70)) + "\n\n")
    person.press("Add them")
    person.sees("Show all 70")
    person.unfold("Written codes")
    person.page.locator('[data-key="coded"] select').select_option(label="Yes")
    district = person.on_disk()["fields"][1]
    assert (district["coded"], len(district["options"])) == (True, 70)
    assert district["options"][9] == {"value": "district_9", "label": {"en": "District 9", "ps": "ولسوالي 9"}}


def test_a_table_gets_printed_row_labels(opening):
    columns = [{"type": "text", "name": "vaccine"}, {"type": "tally", "name": "given", "max": 10}]
    person = opening([{"type": "table", "name": "doses", "rows": 1, "columns": columns}])
    person.select("Doses")
    person.type_in("Printed in “Vaccine”", "BCG\nOPV 0\n")
    (table,) = person.on_disk()["fields"]
    assert (table["rows"], table["row_labels"]) == (2, {"vaccine": ["BCG", "OPV 0"]})
    person.sees("1 page.")


WORDS = ["Notes", "or", "Age", "ill", "yes", "उम्र", "not x", "Total"]
WALKED = [
    YES_NO,
    RULED,
    {"type": "number", "name": "age", "max": 99, "constraint": "age > 1"},
    {"type": "text", "name": "remark", "label": {"en": "Remark", "ps": "يادښت"}},
]


def without_names(field, names):
    """A rename may change another field only by putting one name for another."""
    text = re.sub(r"\$\{([^}]*)\}", r"\1", json.dumps(field, ensure_ascii=False))
    return re.sub(rf"(?<!\w)({'|'.join(map(re.escape, names))})(?!\w)", "", text) if names else text


def test_a_random_walk_changes_one_field_at_a_time_and_can_be_undone(opening):
    person, rng = opening(WALKED), random.Random(17)
    page, states = person.page, [person.on_disk()]

    def label():
        person.type_in("Label", rng.choice(WORDS))

    def name():
        person.type_in("Name in the results", rng.choice(WORDS) + rng.choice(["", "_2"]))

    def hint():
        person.unfold("More")
        person.type_in("Hint", rng.choice(WORDS))

    def kind():
        person.control("Type").select_option(label=rng.choice(["Number", "Choice", "Checkbox", "Date"]))

    def add():
        person.add(rng.choice(["Checkbox", "Choice", "Number"]), rng.choice(WORDS))

    def duplicate():
        count = page.locator(".outline .entry").count()
        person.press("Duplicate")
        expect(page.locator(".outline .entry")).to_have_count(count + 1)

    def delete():
        person.press("Delete")

    person.control("Second language").select_option(label="No second")
    states.append(person.on_disk())
    for act in rng.sample([label, label, name, name, hint, kind, add, add, duplicate, delete] * 2, 20):
        before = states[-1]["fields"]
        at = rng.randrange(len(before))
        page.locator(f'.entry[data-path="$.fields[{at}]"]').click()
        act()
        states.append(person.on_disk())
        after = states[-1]["fields"]
        if act in (add, duplicate):
            assert after[: at + 1] + after[at + 2 :] == before, act
        elif act is delete:
            assert after == before[:at] + before[at + 1 :]
        else:
            names = sorted({before[at]["name"], after[at]["name"]}, key=len, reverse=True)
            names = names if len(names) > 1 else []
            for index in set(range(len(before))) - {at}:
                assert without_names(after[index], names) == without_names(before[index], names), act
        assert len({field["name"] for field in after}) == len(after)
    for state in reversed(states):
        person.undo_until(state)
    expect(person.button("Undo")).to_be_disabled()
    while person.button("Redo").is_enabled():
        page.keyboard.press("Control+y")
    assert person.on_disk() == states[-1]

import re
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pypdfium2 as pdfium
import pytest
from hypothesis import HealthCheck, event, given, settings
from hypothesis import strategies as st

from formkit.api import SpecError, build, load_form, parse_spec
from formkit.spec.schema import PAPERS
from tests.support.pages import layout_of, words_on

WORDS = ["Name", "of the", "immunisation", "बच्चे का", "स्वास्थ्य", "د ماشوم", "واکسین", "18", "(BCG)"]
wordings = st.lists(st.sampled_from(WORDS), min_size=1, max_size=6).map(" ".join)
labels = wordings | st.fixed_dictionaries({"hi": wordings, "en": wordings})


def field(kind, maybe=None, **keys):
    optional = {"hint": labels, **(maybe or {})}
    return st.fixed_dictionaries({"type": st.just(kind), "label": labels, **keys}, optional=optional)


def options(letters):
    return st.just(list(letters)) | st.tuples(
        *(labels.map(lambda w, v=v: {"value": v, "label": w}) for v in letters)
    ).map(list)


option_keys = {
    "options": st.sampled_from(["ab", "abcde"]).flatmap(options),
    "shape": st.sampled_from(["box", "bubble"]),
}
questions = st.one_of(
    field("digits", length=st.integers(1, 16)),
    field("number", length=st.integers(1, 5), decimals=st.integers(0, 2), unit=labels),
    field("phone", region=st.sampled_from(["IN", "AF", "PK"])),
    field("date", calendar=st.sampled_from(["gregorian", "solar_hijri"])),
    field(
        "choice",
        {"coded": st.just(True), "option_columns": st.integers(1, 4)},
        other=st.booleans(),
        **option_keys,
    ),
    field("tally", max=st.integers(1, 40)),
    field("bubble_digits", length=st.integers(1, 4)),
    field("text", lines=st.integers(1, 4)),
    *(field(kind) for kind in ("time", "checkbox", "signature", "barcode")),
)
headings = st.fixed_dictionaries({}, optional={"under": st.just("Given today"), "turned": st.booleans()})
columns = questions | st.builds(dict.__or__, questions, headings)
register_keys = {"split": st.sampled_from(["lines", "pages", "down"]), "row_height": st.sampled_from([6, 18])}
fields = st.one_of(
    questions,
    field("table", register_keys, rows=st.integers(1, 25), columns=st.lists(columns, min_size=1, max_size=5)),
    field("row", fields=st.lists(questions, min_size=1, max_size=3)),
    field("group", fields=st.lists(questions, min_size=1, max_size=3)),
    field("matrix", questions=st.integers(1, 20), across=st.integers(1, 2), **option_keys),
    st.one_of(field(kind) for kind in ("heading", "note", "page_break", "qr")),
)
specs = st.fixed_dictionaries(
    {
        "id": st.just("random"),
        "title": labels,
        "paper": st.sampled_from(list(PAPERS)),
        "orientation": st.sampled_from(["portrait", "landscape"]),
        "languages": st.sampled_from([["en"], ["hi", "en"], ["ps"], ["ur", "en"]]),
        "numerals": st.sampled_from(["latin", "devanagari", "pashto", "bengali", "kannada"]),
        "fields": st.lists(fields, min_size=1, max_size=5),
    },
    optional={
        "layout": st.just("dense"),
        "writing": st.just("free"),
        "numbered": st.just(True),
        "page_columns": st.integers(1, 2),
    },
)


def named(fields, prefix="f"):
    return [
        {**each, "name": f"{prefix}{n}"}
        | {key: named(each[key], f"{prefix}{n}x") for key in ("fields", "columns") if key in each}
        for n, each in enumerate(fields)
    ]


def overlap(first, second):
    return min(
        min(first[i] + first[i + 2], second[i] + second[i + 2]) - max(first[i], second[i]) for i in (0, 1)
    )


def assert_sound(form):
    document = pdfium.PdfDocument(form.pdf.read_bytes())
    for page, printed in zip(form.template.pages, document, strict=True):
        dark = printed.render(scale=form.template.dpi / 72, grayscale=True).to_numpy().squeeze() < 140
        assert dark.shape[::-1] == page.size
        margin = round(12 / 25.4 * form.template.dpi)
        assert np.count_nonzero(dark) == np.count_nonzero(dark[margin:-margin, margin:-margin])
        cells = [cell for cell in page.cells if cell.box != page.code]
        for cell in cells:
            x, y, width, height = cell.box
            across, down = x + width // 2, y + height // 2
            for column, row in ((x, down), (x + width, down), (across, y), (across, y + height)):
                assert dark[row - 1 : row + 1, column - 1 : column + 1].any(), cell
            if cell.kind != "mark":
                assert not dark[y + 5 : y + height - 5, x + 5 : x + width - 5].any(), cell
        boxes = [*(cell.box for cell in cells), *(mark.box for mark in page.marks), page.code]
        assert all(overlap(*pair) <= 1 for pair in combinations(boxes, 2))


@given(specs)
@settings(
    max_examples=80, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
def test_any_spec_is_printed_soundly_or_refused_because_it_does_not_fit(data):
    with TemporaryDirectory() as folder:
        try:
            form = build(parse_spec({**data, "fields": named(data["fields"])}), Path(folder))
        except SpecError as error:
            event("refused")
            assert all(
                re.search(r"\d mm too (wide|tall)|nothing to fill in", p.message) for p in error.problems
            )
        else:
            event("built")
            assert_sound(load_form(form.pdf))


def table(rows, *columns):
    return {"type": "table", "name": "t", "rows": rows, "columns": list(columns or [ID])}


ID = {"type": "digits", "name": "id", "label": "Card number", "length": 4}


def test_a_long_table_repeats_its_header_on_pages_with_their_own_marks():
    layout = layout_of(table(50))
    assert [words_on(page).count("Card number") for page in layout.drawings] == [1, 1, 1]
    assert len({frozenset(mark.id for mark in page.marks) for page in layout.template.pages}) == 3


def test_sixteen_members_fit_on_one_page_under_a_phone_number():
    phone = {"type": "digits", "name": "phone", "length": 10}
    ticks = [{"type": "checkbox", "name": name} for name in ("pregnant", "nursing", "consent")]
    assert len(layout_of(phone, table(16, {"type": "text", "name": "name"}, phone, *ticks)).drawings) == 1


def test_a_heading_is_never_left_at_the_foot_of_a_page():
    for rows in range(14, 22):
        layout = layout_of(table(rows), {"type": "heading", "label": "Next"}, ID)
        pages = {region.source: region.page for region in layout.regions}
        assert pages["$.fields[1]"] == pages["$.fields[2]"]


def test_page_breaks_leave_no_empty_page():
    stop = {"type": "page_break"}
    assert len(layout_of(stop, ID, stop, stop, {**ID, "name": "b"}, stop).drawings) == 2


def test_a_right_to_left_page_is_mirrored_but_its_digits_are_not():
    (page,) = layout_of(table(1, ID, {"type": "checkbox", "name": "ok"}), languages=["ps"]).template.pages
    *digits, tick = (cell.box[0] for cell in page.cells)
    assert digits == sorted(digits)
    assert tick < digits[0]
    assert page.code[0] < page.size[0] / 2


def test_a_skip_is_printed_as_an_instruction():
    sex = {"type": "choice", "name": "sex", "options": [{"value": "f", "label": "Female"}, "m"]}
    assert "Only if “Sex” = Female" in words_on(layout_of(sex, {**ID, "relevant": "sex == 'f'"}).drawings[0])


@pytest.mark.parametrize(
    ("own", "printed"),
    [
        ({}, ["Only if “Ill” = Yes", "From the card"]),
        ({"skip_note": "For the ill"}, ["For the ill", "From the card"]),
        ({"skip_note": ""}, ["From the card"]),
    ],
)
def test_a_hint_does_not_hide_when_to_skip(own, printed):
    field = {**ID, "relevant": "ill", "hint": "From the card", **own}
    words = words_on(layout_of({"type": "checkbox", "name": "ill"}, field).drawings[0])
    assert [text for text in words if text.startswith(("Only if", "For the", "From the"))] == printed


def test_the_advice_shows_the_forms_own_numerals():
    assert {"२", "०", "७"} <= set(words_on(layout_of(ID, numerals="devanagari").drawings[0]))


@pytest.mark.parametrize(
    ("fields", "form", "message"),
    [
        ([{**ID, "length": 30}], {}, r'8\.0 mm too wide.* 2 digit box.*"A4", "orientation": "landscape"'),
        ([{"type": "text", "name": "a", "lines": 20}], {"paper": "A5"}, r'mm too tall.*"A4"'),
        ([table(38)], {"max_pages": 1}, r'too long for 1 page.* \d+ mm run over.*"A3"'),
        ([ID], {"box_width": 4}, r"\$\.box_width: .*at least 5\.5"),
    ],
)
def test_what_does_not_fit_is_told_by_how_much_and_what_would(fields, form, message):
    with pytest.raises(SpecError, match=message):
        layout_of(*fields, **form)


def test_the_fingerprint_follows_meaning_and_not_wording():
    def fingerprint(**settings):
        return layout_of({"type": "date", "name": "day", **settings}).template.fingerprint

    assert fingerprint() == fingerprint(label="When was it?", min="2020-01-01")
    assert (
        len({fingerprint(), fingerprint(order="mdy"), fingerprint(order="dmy", calendar="solar_hijri")}) == 3
    )

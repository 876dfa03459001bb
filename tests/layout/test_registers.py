import pytest

from formkit.api import InputError, SpecError, build, parse_spec
from formkit.drawing.shapes import TextLine
from formkit.rules.rulebook import broken_rules
from tests.support.office import Office
from tests.support.pages import boxes_of, layout_of, words_on

NAME = {"type": "text", "name": "name"}
PAID = {"type": "number", "name": "paid", "max": 999}


def table(rows, *columns, **keys):
    return {"type": "table", "name": "t", "rows": rows, "columns": list(columns), **keys}


def numbers(count, **keys):
    return [
        {"type": "number", "name": f"n{n}", "label": "Measured", "max": 999, **keys} for n in range(count)
    ]


def ticks(count):
    return [{"type": "checkbox", "name": f"t{n}", "label": "Sent on to the hospital"} for n in range(count)]


def test_free_writing_alone_puts_twenty_rows_of_twenty_columns_on_a4():
    sex = {"type": "choice", "name": "sex", "options": ["female", "male"]}
    columns = [NAME, {**NAME, "name": "mother"}, sex, *numbers(6), *ticks(11)]
    layout = layout_of(table(20, *columns), orientation="landscape", writing="free")
    assert len(layout.drawings) == 1
    assert boxes_of(layout, "t[20].name")[1][0][2] > 30
    assert any(isinstance(shape, TextLine) and shape.turned for shape, _, _ in layout.drawings[0].shapes())


def test_ruled_cells_share_their_rules():
    layout = layout_of(table(2, NAME, PAID, *ticks(1)), writing="free")
    name, paid, tick, below = (
        boxes_of(layout, f"t{at}")[1][0] for at in ("[1].name", "[1].paid", "[1].t0", "[2].name")
    )
    assert (name[0] + name[2], paid[0] + paid[2], name[1] + name[3]) == pytest.approx(
        (paid[0], tick[0], below[1])
    )


def test_a_shared_heading_is_printed_once():
    words = words_on(layout_of(table(2, NAME, *numbers(3, under="Blood pressure"))).drawings[0])
    assert words.count("Blood pressure") == 1


def test_facing_pages_have_each_row_at_the_same_height():
    layout = layout_of(PAID, table(40, NAME, *numbers(9), split="pages", split_at="n3", row_height=10))
    for row in (1, 15, 40):
        (left, before), (right, after) = (boxes_of(layout, f"t[{row}].{name}") for name in ("n2", "n3"))
        assert (left % 2, right, before[0][1]) == (1, left + 1, after[0][1])


@pytest.mark.parametrize("count", [12, 60])
def test_a_table_that_is_too_wide_splits_itself(count):
    layout = layout_of(table(3, NAME, *numbers(count)))
    assert boxes_of(layout, f"t[1].n{count - 1}")[1][0][1] != boxes_of(layout, "t[1].name")[1][0][1]


def test_a_row_is_as_high_as_asked():
    thumb = {"type": "signature", "name": "thumb"}
    for ruled, least in ((True, 18), (False, 16)):
        layout = layout_of(table(2, PAID, thumb, row_height=18, ruled=ruled))
        assert boxes_of(layout, "t[1].thumb")[1][0][3] == pytest.approx(least, abs=0.2)
        *_, width, height = boxes_of(layout, "t[1].paid")[1][0]
        assert height < 1.3 * width  # digit boxes keep their shape


def test_each_page_has_the_total_of_its_own_rows():
    layout = layout_of(table(45, NAME, PAID, page_totals=["paid"], totals=["paid"], row_height=12))
    spec = layout.template.spec
    pages = {row: boxes_of(layout, f"t[{row}].paid")[0] for row in range(1, 46)}
    totals = {f"paid_total_{page}": str(sum(r for r in pages if pages[r] == page)) for page in pages.values()}
    assert [boxes_of(layout, name)[0] for name in totals] == [1, 2, 3]
    values = {**{f"t[{row}].paid": str(row) for row in pages}, **totals, "paid_total": "1035"}
    assert not broken_rules(spec, values)
    assert "paid_total_2" in broken_rules(spec, {**values, "paid_total_2": "5"})


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"rows_per_page": 40, "row_height": 10}, 'too tall for a page. Lower "rows_per_page"'),
        ({"row_labels": {"nme": ["a"]}}, r'row_labels\.nme: .*Did you mean "name"'),
        ({"row_labels": {"name": ["a"] * 41}}, r"\.rows: .*41 or more"),
        ({"split_at": "name"}, "not a column after the first"),
        ({"split": "lines", "ruled": False}, "need a ruled table"),
        ({"page_totals": ["name"]}, "not a number column"),
    ],
)
def test_a_mistake_in_a_register_names_its_fix(keys, message):
    with pytest.raises(SpecError, match=message):
        layout_of(table(40, NAME, PAID, **keys))


DOSES = table(
    3,
    {**NAME, "name": "vaccine"},
    {"type": "tally", "name": "given", "max": 15},
    row_labels={"vaccine": [{"en": "Polio ≤ 1 year"}, {"value": "mr", "label": "Measles"}]},
    totals=["given"],
)


def test_printed_row_labels_are_the_values_of_their_column(tmp_path):
    office = Office(
        tmp_path, {"id": "doses", "layout": "dense", "fields": [{"type": "qr", "name": "at"}, DOSES]}
    )
    (paper,) = office.fill({"t[1].given": "7", "t[2].given": "12", "t[3].vaccine": "?", "given_total": "19"})
    office.scan(paper.pixels, "page", "phone")
    office.read()
    rows = [(row["vaccine"], row["given"]) for row in office.table("doses-t")]
    assert rows[:2] == [("Polio ≤ 1 year", "7"), ("mr", "12")]
    values = office.values("page")
    assert [values[f"t[{row}].vaccine"]["status"] for row in (1, 2, 3)] == ["ok", "ok", "image"]
    assert values["at"]["value"] == "Gaya"


def test_other_row_labels_make_another_version():
    one, other = (
        layout_of(table(2, NAME, PAID, row_labels={"name": list(labels)})) for labels in ("ab", "ba")
    )
    assert one.template.fingerprint != other.template.fingerprint


def test_a_batch_cannot_contradict_a_row_label(tmp_path):
    with pytest.raises(InputError, match='is "mr" on every sheet'):
        build(parse_spec({"id": "f", "fields": [DOSES]}), tmp_path, values=[{"t[2].vaccine": "BCG"}])


def test_the_compact_frame_leaves_more_room_and_tells_when_its_code_is_full(tmp_path):
    full, compact = (layout_of(PAID, frame=frame).frame for frame in ("full", "compact"))
    assert compact.bottom - compact.top(1) > full.bottom - full.top(1) + 18
    spec = {"id": "f", "frame": "compact", "fields": [{"type": "qr", "name": "at"}, PAID]}
    with pytest.raises(InputError, match='"frame": "full"'):
        build(parse_spec(spec), tmp_path, values=[{"at": "x" * 70}])
    build(parse_spec({**spec, "frame": "full"}), tmp_path, values=[{"at": "x" * 70}])

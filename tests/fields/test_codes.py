import pypdfium2 as pdfium
import pytest

from formkit.api import InputError, SpecError, parse_spec
from formkit.fields import Reading
from formkit.fields.choice import Choice
from formkit.fields.conformance import check_field_type
from formkit.reasons import worded
from tests.support.office import Office
from tests.support.pages import layout_of, words_on

PROVINCES = {"type": "choice", "name": "province", "options": [{"value": "n", "label": "North"}, "s"]}
DISTRICTS = {
    "type": "choice",
    "name": "district",
    "within": "province",
    "options": [{"value": f"d{n}", "label": f"District {n}", "within": "ns"[n % 2]} for n in range(419)],
}


def coded(options, **keys):
    field = {"type": "choice", "name": "c", "coded": True, "options": options, **keys}
    return parse_spec({"id": "f", "fields": [field]}).slots["c"].question


def read(question, boxes):
    return question.decode([Reading({box.strip(): 1.0}) for box in boxes])


@pytest.mark.parametrize("multiple", [False, True])
def test_a_coded_choice_is_a_sound_field(multiple):
    check_field_type(Choice, coded=True, multiple=multiple, answers=2)


@pytest.mark.parametrize(
    ("options", "codes"),
    [
        (["a", "b"], ["1", "2"]),
        (list("abcdefghij"), [str(n) for n in range(11, 21)]),
        (["1", "other", "98", "01"], ["1", "2", "98", "3"]),
        ([{"value": "a", "code": "07"}, "b"], ["07", "1"]),
    ],
)
def test_codes_never_change(options, codes):
    assert [entry.code for entry in coded(options).key()] == codes


def test_a_code_that_is_not_on_the_key_is_flagged():
    question = coded(list("abcdefghij"))
    assert read(question, "12")[:3] == ("b", 1, "")
    for boxes in ("99", " 2"):
        decoded = read(question, boxes)
        assert (decoded.value, decoded.blank) == ("", False)
        assert worded(decoded.doubt) == f"{boxes.strip()} is not a code on the key"


def test_several_codes_come_in_the_specs_order():
    question = coded(["a", "b", "c"], multiple=True)
    assert read(question, "3 1").value == "a c"
    assert read(question, "11 ").doubt


def test_a_typist_may_give_the_code_unless_it_is_ambiguous():
    assert coded(["a", "b"]).typed("2") == "b"
    with pytest.raises(InputError, match="several options"):
        coded([{"value": "a", "label": "2"}, "b"]).typed("2")
    with pytest.raises(SpecError, match='stands for "2" too'):
        coded([{"value": "a", "code": "2"}, "2"])


def test_reordering_the_options_makes_another_version():
    one, other = (layout_of(coded(options).settings) for options in (["a", "b"], ["b", "a"]))
    assert one.template.fingerprint != other.template.fingerprint


def test_equal_lists_share_one_key():
    fields = [{**coded(["maize", "rice"]).settings, "name": name} for name in ("a", "b")]
    words = words_on(layout_of(*fields).drawings[0])
    assert (words.count("maize"), words.count("Write the code from key A")) == (1, 2)


def test_options_too_many_for_a_page_become_codes():
    options = [{"value": f"v{n}", "label": "A village with a long name. " * 6} for n in range(61)]
    layout = layout_of({"type": "choice", "name": "c", "options": options})
    assert [cell.kind for cell in layout.template.pages[0].cells] == ["digit"] * 2


def test_a_long_list_is_printed_once_and_read_as_its_values(tmp_path):
    office = Office(tmp_path, {"id": "f", "fields": [PROVINCES, DISTRICTS]}, copies=2)
    template = office.form.template
    document = pdfium.PdfDocument(office.form.pdf.read_bytes())
    assert len(document) == 2 + template.key_pages
    key = " ".join(document[index].get_textpage().get_text_range() for index in range(2, len(document)))
    assert all(text in key for text in ("North", "District 0", "District 418", "519"))
    for copy, province in enumerate("ns"):
        (paper,) = office.fill({"province": province, "district": "d200"}, copy=copy, seed=copy)
        office.scan(paper.pixels, province)
    office.read()
    rows = [office.values(province)["district"] for province in "ns"]
    assert [(row["value"], row["status"]) for row in rows] == [("d200", "ok"), ("d200", "review")]

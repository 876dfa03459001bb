import datetime
import json

import jsonschema_rs
import openpyxl
import pypdfium2 as pdfium
import pytest
import zxingcpp

from formkit.api import InputError, build, find_forms, load_form, parse_spec, read_batch
from formkit.template.page_code import parse_page_code
from tests.support.office import ROOT

COLUMNS = [{"type": "digits", "name": "id", "length": 4}, {"type": "text", "name": "name", "label": "Pupil"}]
DATA = {
    "id": "class",
    "fields": [
        {"type": "qr", "name": "school"},
        {"type": "date", "name": "day"},
        {"type": "checkbox", "name": "meal"},
        {"type": "table", "name": "pupils", "rows": 2, "columns": COLUMNS},
    ],
}
SPEC = parse_spec(DATA)
CLEAN = "school,id,name\nA,0001,आशा\nA,0002,Ravi\nA,0003,زرمینه\nB,0004,Zoë\n"
FORMS = [
    {
        "school": "A",
        "pupils[1].id": "0001",
        "pupils[1].name": "आशा",
        "pupils[2].id": "0002",
        "pupils[2].name": "Ravi",
    },
    {"school": "A", "pupils[1].id": "0003", "pupils[1].name": "زرمینه"},
    {"school": "B", "pupils[1].id": "0004", "pupils[1].name": "Zoë"},
]


def code_texts(form):
    pages = (page.render(scale=2).to_pil() for page in pdfium.PdfDocument(form.pdf.read_bytes()))
    return [zxingcpp.read_barcodes(page, zxingcpp.BarcodeFormat.QRCode)[0].text for page in pages]


def batch(tmp_path, text, encoding="utf-8"):
    (tmp_path / "batch.csv").write_text(text, encoding, newline="")
    return read_batch(tmp_path / "batch.csv", SPEC)


def test_serial_numbers_go_on_from_run_to_run_and_no_run_is_lost(tmp_path):
    first = [parse_page_code(text) for text in code_texts(build(SPEC, tmp_path, copies=2))]
    second = [parse_page_code(text) for text in code_texts(build(SPEC, tmp_path, values=FORMS[1:]))]
    assert [code.copy for code in first + second] == [1, 2, 3, 4]
    assert [code.values for code in second] == [("A",), ("B",)]
    assert [run.id for run in load_form(tmp_path / "class.pdf").template.runs] == [
        first[0].run,
        second[0].run,
    ]


def test_only_qr_fields_go_into_the_code(tmp_path):
    form = build(SPEC, tmp_path, values=FORMS[:1], run="r")
    assert code_texts(form) == [f'FK1|class|{form.template.fingerprint}|1|r|1|["A"]']


def test_builds_with_one_run_id_are_identical(tmp_path):
    folders = ("a", "a", "b")
    assert (
        len({build(SPEC, tmp_path / name, values=FORMS, run="r").pdf.read_bytes() for name in folders}) == 1
    )
    with pytest.raises(InputError, match="other values"):
        build(SPEC, tmp_path / "a", run="r")


def test_runs_from_several_folders_are_all_known_unless_they_contradict(tmp_path):
    for name, run, values in (("a", "r", FORMS[:1]), ("b", "s", FORMS[1:]), ("c", "r", FORMS[2:])):
        build(SPEC, tmp_path / name, values=values, run=run)
    (form,) = find_forms([tmp_path / "a", tmp_path / "b"])
    assert [run.id for run in form.template.runs] == ["r", "s"]
    with pytest.raises(InputError, match='both have a print run "r"'):
        find_forms([tmp_path / "a", tmp_path / "c"])


def test_an_edited_form_keeps_its_earlier_version(tmp_path):
    old = build(SPEC, tmp_path).template.fingerprint
    new = build(parse_spec({**DATA, "fields": DATA["fields"][:2]}), tmp_path).template.fingerprint
    assert [form.template.fingerprint for form in find_forms([tmp_path])] == [new, old]


def test_a_further_copy_costs_under_3_kb(tmp_path):
    one, many = (build(SPEC, tmp_path / str(n), copies=n).pdf.stat().st_size for n in (1, 51))
    assert (many - one) / 50 < 3000


def test_the_template_keeps_to_its_published_schema_and_a_tampered_one_is_refused(tmp_path):
    form = build(SPEC, tmp_path, values=FORMS)
    document = json.loads(form.template_path.read_text("utf-8"))
    jsonschema_rs.validate(json.loads((ROOT / "schemas" / "template.schema.json").read_bytes()), document)
    document["pages"][0]["cells"].pop(1)
    form.template_path.write_text(json.dumps(document))
    with pytest.raises(InputError, match="do not match its spec"):
        load_form(form.template_path)


def test_an_unticked_box_is_left_to_the_pen(tmp_path):
    form = build(SPEC, tmp_path, values=[{"meal": "no", "day": ""}, {"meal": "Y"}])
    assert [each.values for each in form.template.runs[0].batches] == [{}, {"meal": "yes"}]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"values": [{"shool": "A"}]}, 'Did you mean "school"'),
        ({"values": [{"day": "2025-02-30"}]}, "no such date"),
        ({"values": [{"school": "गया" * 30}]}, "too long for the QR code"),
        ({"values": [{"pupils[1].name": "long name " * 60}]}, "too long for the box"),
        ({"copies": 10**9}, "50,000 pages"),
        ({"run": "a|b"}, "run id"),
    ],
)
def test_a_run_that_cannot_be_printed_writes_nothing(tmp_path, options, cause):
    with pytest.raises(InputError, match=cause):
        build(SPEC, tmp_path, **options)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , ").replace("\n", "\n,,\n\n"),
        "Pupils of 2026, by school\n\n" + CLEAN,
        CLEAN.replace("school,id,name", "SCHOOL,pupils.id,Pupil"),
        CLEAN.replace("\nA,0002", "\n,0002"),
        CLEAN.replace("0001", "०००१"),
    ],
    ids=range(9),
)
def test_a_class_list_fills_tables_however_it_was_saved(tmp_path, text):
    assert batch(tmp_path, text) == (FORMS, [], ())


def test_a_row_may_be_a_whole_form_and_unknown_columns_are_reported(tmp_path):
    found = batch(tmp_path, "school,pupils[2].name,remarks\nA,Ravi,new\nA,Ravi,\n")
    assert found == ([{"school": "A", "pupils[2].name": "Ravi"}] * 2, ["remarks"], ())


def test_a_workbook_gives_what_excel_shows(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet()
    for row in (
        ["Term 1"],
        [],
        [None, "School", "Day", "Meal", "ID"],
        [None, 7.0, datetime.date(2026, 2, 1), True, 42],
    ):
        sheet.append(row)
    sheet["E4"].number_format = "0000"
    book.save(tmp_path / "batch.XLSX")
    expected = {"school": "7", "day": "2026-02-01", "meal": "yes", "pupils[1].id": "0042"}
    assert read_batch(tmp_path / "batch.XLSX", SPEC).values == [expected]


@pytest.mark.parametrize(
    ("text", "encoding", "cause"),
    [
        ("name\nZoë\n", "cp1252", "CSV UTF-8"),
        ("", "utf-8", "is empty"),
        ("school\n", "utf-8", "no values"),
        ("skool\nA\n", "utf-8", 'Did you mean "school"'),
        ("name,Pupil\nA,B\n", "utf-8", "two columns"),
        ("school,name\nA,Devi, Rani\n", "utf-8", "row 2 has more cells"),
        ('school,name\nA,"Rani\nB,Ravi\n', "utf-8", "quotes"),
        ("school,name\nGaya,A\nGAYA.,B\n", "utf-8", "Spell it one way"),
        ("school,id\nA,1\nTotal,1\n", "utf-8", "row 3 looks like a row of totals"),
        ("day\n01/02/2026\n", "utf-8", "the day or the month"),
        ("day\n1. 2. 2026\n", "utf-8", "the day or the month"),
        ("id\n1\nx\n123456\n", "utf-8", r"(?s)row 3: pupils\.id.*row 4"),
    ],
)
def test_a_batch_file_that_cannot_be_trusted_says_why(tmp_path, text, encoding, cause):
    with pytest.raises(InputError, match=cause):
        batch(tmp_path, text, encoding)


def test_a_rows_no_overrules_a_tick_that_is_set_for_the_whole_run(tmp_path):
    values = batch(tmp_path, "school,meal\nA,no\nB,\n").with_common({"meal": "yes"})
    printed = [each.values for each in build(SPEC, tmp_path, values=values).template.runs[0].batches]
    assert printed == [{"school": "A"}, {"school": "B", "meal": "yes"}]

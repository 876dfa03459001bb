"""Nothing leaks and nothing is lost on the way from spec to PDF, to store, to another store."""

import re
import shutil
from copy import deepcopy

import pypdfium2 as pdfium
import pytest

from formkit.api import InputError, build, find_forms, load_form, parse_spec
from reader import api
from reader.store.database import Store
from reader.store.forms import blank_pdf
from reader.store.settings import DOUBLE_ENTRY, REVIEW_BELOW
from tests.support import made_up
from tests.support.bench import PHONE, Bench
from tests.support.office import Office, read_csv

CLINIC = {
    "id": "clinic",
    "lists": {"workers": ["4471", "9083"]},
    "fields": [
        {"type": "text", "name": "patient"},
        {"type": "digits", "name": "worker", "length": 4, "list": "workers"},
        {"type": "number", "name": "weight", "max": 99, "unit": "kg"},
        {"type": "checkbox", "name": "young", "label": "Under 5"},
    ],
}
VISIT = {"worker": "4471", "weight": "12", "young": "yes"}


def edited(name, spec=CLINIC, **settings):
    spec = deepcopy(spec)
    next(field for field in spec["fields"] if field["name"] == name).update(settings)
    return spec


def printed(spec, folder, run, *patients, **options):
    values = [{"patient": name} for name in patients] or [{}]
    return build(parse_spec(spec), folder, values=values, run=run, **options)


def alone(form, folder):
    """The PDF, as it comes back from a print shop."""
    folder.mkdir()
    return load_form(shutil.copy(form.pdf, folder))


def attachment(pdf):
    with pdfium.PdfDocument(pdf) as document:
        return bytes(document.get_attachment(0).get_data()).decode()


def add(bench, run, values=VISIT, copy=1):
    return bench.add_page(
        values, copy=copy, edit=lambda s: s._replace(code=s.code._replace(run=run)), name=f"{run}{copy}"
    )


def test_a_pdf_carries_no_list_and_no_other_runs_people(tmp_path):
    printed(CLINIC, tmp_path, "named", "Rani Devi", "Sita Kumari")
    blank = printed(CLINIC, tmp_path, "blank", copies=2)
    assert not any(secret in attachment(blank.pdf) for secret in ("Rani", "Sita", '"4471"', '"9083"'))
    whole = load_form(blank.pdf).template
    assert (whole.spec.lists, [run.id for run in whole.runs]) == (CLINIC["lists"], ["named", "blank"])
    assert list(whole.runs[-1].batches[0].numbers) == [3, 4]
    (earlier,) = (tmp_path / "earlier").glob("*.pdf")
    assert load_form(earlier).template.spec.lists == CLINIC["lists"]


def test_the_pdf_alone_names_the_missing_list_and_flags_what_needed_it(tmp_path):
    form = printed(CLINIC, tmp_path / "forms", "a")
    office = Office(tmp_path, CLINIC, form=alone(form, tmp_path / "shop"))
    office.scan(office.fill(VISIT)[0].pixels, "one", "clean")
    (note,) = office.read().notes
    assert "needs: workers" in note
    assert {path for path, row in office.values("one").items() if row["status"] == "review"} == {"worker"}
    assert api.read(office.scans, tmp_path / "forms", office.out).notes == []
    assert office.read().notes == []  # the PDF alone does not take the list away again
    assert office.values("one")["worker"]["status"] == "ok"


def test_the_store_takes_only_the_forms_and_copies_that_it_read(tmp_path):
    forms = tmp_path / "forms"
    printed(CLINIC | {"id": "other", "lists": {"workers": ["5566"]}}, forms, "x", "Other Form")
    printed(CLINIC, forms, "nalanda", "Other Office")
    office = Office(tmp_path, CLINIC, form=printed(CLINIC, forms, "gaya", "Not Back", "Came Back"))
    office.scan(office.fill(VISIT, copy=1)[0].pixels, "one", "clean")
    api.read(office.scans, forms, office.out, jobs=1)
    assert office.values("one")["patient"]["value"] == "Came Back"
    api.merge(office.out, merged := tmp_path / "merged")
    for folder in (office.out, merged):
        kept = (folder / "results.sqlite").read_bytes()
        assert b"Came Back" in kept
        assert not any(
            secret in kept for secret in (b"Not Back", b"Other Office", b"nalanda", b"Other Form", b'"5566"')
        )
        with (
            Store(folder) as store,
            pdfium.PdfDocument(blank_pdf(store, office.form.template.fingerprint)) as pdf,
        ):
            text = pdf[0].get_textpage().get_text_range()
            assert (len(pdf), pdf.count_attachments(), "Under 5" in text, "Back" in text) == (
                1,
                0,
                True,
                False,
            )
    with api.Results(office.out) as results:
        notes = " ".join(results.export("odk", tmp_path / "odk").notes)
    assert ("clinic.xlsx" in notes, "other" in notes) == (True, False)


@pytest.mark.parametrize("older_comes", ["merged", "read", "first"])
def test_the_newer_spec_wins_in_any_order(tmp_path, older_comes):
    old = alone(printed(CLINIC, tmp_path / "forms", made_up.RUN), tmp_path / "old")
    new = printed(edited("weight", sensitive=True, constraint="weight < 10"), tmp_path / "forms", "b")
    theirs, ours = Bench(tmp_path / "a", form=old), Bench(tmp_path / "b", form=new)
    theirs.add(VISIT)
    add(ours, "b", copy=2)
    if older_comes == "read":
        with Store(ours.out) as store, store.writing():
            (intake := theirs.intake(store)).update_known_forms()
        notes = intake.notes
    else:
        ours, theirs = (theirs, ours) if older_comes == "first" else (ours, theirs)
        notes = api.merge(theirs.out, ours.out).notes
    assert any("another spec" in note for note in notes)
    assert {status for _, status in ours.states("weight")} == {"review"}
    assert "weight" not in read_csv(ours.export("csv", "shared", share="drop")[0] / "clinic.csv")[0]


def test_sensitive_is_lost_only_by_saying_so(tmp_path):
    def shared(spec, run):
        bench = Bench(tmp_path, form=printed(spec, tmp_path / "forms", run))
        add(bench, run, copy=bench.form.template.runs[-1].batches[0].first_copy)
        api.merge(bench.out, backup := tmp_path / f"backup-{run}")
        with api.Results(backup) as results:
            results.export("csv", tmp_path / run, api.ExportOptions(share="drop"))
        return "weight" in read_csv(tmp_path / run / "clinic.csv")[0]

    specs = [CLINIC, edited("weight", sensitive=True), CLINIC, edited("weight", sensitive=False)]
    assert [shared(spec, f"r{n}") for n, spec in enumerate(specs)] == [True, False, False, True]


@pytest.mark.parametrize(("setting", "value"), [(REVIEW_BELOW, 1), (DOUBLE_ENTRY, ["roster-members.phone"])])
@pytest.mark.parametrize("way", ["backup", "strict into lax", "lax into strict"])
def test_the_stricter_setting_survives_a_merge(tmp_path, setting, value, way):
    strict = Bench(tmp_path / "strict")
    lax = Bench(tmp_path / "lax", form=strict.form)
    with Store(strict.out) as store:
        setting.set(store, value)
    strict.add(copy=1)
    lax.add(copy=2)
    source, out = {"backup": (strict, tmp_path / "new"), "strict into lax": (strict, lax.out)}.get(
        way, (lax, strict.out)
    )
    api.merge(source.out, out)
    statuses = [row["status"] for row in read_csv(out / "values.csv") if row["field"] == PHONE]
    assert statuses == ["review"] * (1 if way == "backup" else 2)


def test_a_backup_keeps_a_laxer_threshold(bench, tmp_path):
    with Store(bench.out) as store:
        REVIEW_BELOW.set(store, 0.3)
    bench.add({"block": "Gaya", "meets": "never"}, doubtful=["meets"])
    assert api.merge(bench.out, tmp_path / "new").doubts == 0


def test_a_correction_from_python_is_checked_as_in_review(bench):
    sheet = bench.add(doubtful=[PHONE])
    with api.Results(bench.out) as results:
        with pytest.raises(InputError, match="saved with a name"):
            results.correct(sheet, PHONE, "9431057208", operator=" ")
        with pytest.raises(InputError, match="3 of the 10 digits"):
            results.correct(sheet, PHONE, "123", operator="office")
        assert next(results.sheets()).entries[PHONE].status == "review"
        results.correct(sheet, PHONE, "123", operator="office", insist=True)
    assert bench.states() == [("123", "verified")]
    bench.void(sheet, "members[1]")
    with pytest.raises(InputError, match="void"):
        bench.correct(sheet, PHONE, "9431057208")


@pytest.mark.parametrize("same_folder", [True, False])
def test_each_sheet_keeps_the_unit_and_words_that_it_was_printed_with(tmp_path, same_folder):
    printed(CLINIC, tmp_path / "forms", "kg")
    new = edited("young", edited("weight", unit="lb"), label="Under 2")
    printed(new, tmp_path / "forms" / ("" if same_folder else "new"), "lb")
    (form,) = find_forms([tmp_path / "forms"])
    bench = Bench(tmp_path, form=form)
    add(bench, "kg")
    add(bench, "lb", VISIT | {"weight": "30"}, copy=1 + same_folder)
    assert [(row["weight"], row["weight_unit"], row["printed_as"]) for row in bench.table("clinic")] == [
        ("12", "kg", "weight: Weight, kg; young: Under 5"),
        ("30", "lb", "weight: Weight, lb; young: Under 2"),
    ]
    totals = read_csv(bench.export("totals", "totals.csv")[0])
    assert {row["answer"]: row["settled"] for row in totals if row["measure"] == "sum"} == {
        "kg": "12",
        "lb": "30",
    }
    assert bench.export("odk", "odk")[1].counts["new submissions"] == 1
    assert any("several units: kg, lb" in note for note in api.merge([], bench.out).notes)


def test_one_run_id_cannot_have_two_units(tmp_path):
    printed(CLINIC, tmp_path, "a")
    with pytest.raises(InputError, match="another unit for weight"):
        printed(edited("weight", unit="lb"), tmp_path, "a")


def test_copies_are_counted_once_across_versions(tmp_path):
    for run, spec, copies in (("a", CLINIC, range(1, 5)), ("b", edited("weight", max=999), range(5, 9))):
        bench = Bench(tmp_path, form=printed(spec, tmp_path / "forms", run, copies=4))
        for copy in copies:
            add(bench, run, copy=copy)
    bench.publish()
    row = (bench.out / "report.html").read_text("utf-8").partition("<bdi>all</bdi>")[2].partition("</tr>")[0]
    assert re.sub("<[^>]*>", " ", row).split() == ["8", "8"]

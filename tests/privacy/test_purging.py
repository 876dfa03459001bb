import re
import shutil
import signal
import subprocess
import zlib
from pathlib import Path

import cv2
import numpy as np
import pytest

from formkit.errors import InputError
from reader import api
from reader.outcomes import Unread
from reader.privacy import erase
from reader.review.app import review_app
from reader.store.database import Store
from reader.store.senders import record_sender
from tests.privacy.traces import stored, traces
from tests.support.bench import FILLED, PHONE, Bench, Person
from tests.support.desk import ASHA, BINA, CHAND, DEVI, MOBILIZER, ROSTER, Desk, roster
from tests.support.office import Office, read_csv, run_formkit


def phones(desk):
    return [row["phone"] for row in desk.table("roster-members")]


def test_a_person_is_gone_from_every_file_and_the_others_stay(tmp_path):
    unique = {
        **ROSTER,
        "fields": [*ROSTER["fields"], {"type": "phone", "name": "kin", "region": "IN", "unique": True}],
    }
    desk = Desk(tmp_path, unique)
    telling = f"chat with +91 {ASHA[:5]} {ASHA[5:]}/{ASHA}.pdf"
    first = desk.add(roster(ASHA, BINA), name=telling)
    desk.correct(first, "members[1].name", "आशा देवी")
    desk.add(roster(ASHA, BINA), copy=1, name="again.pdf")
    desk.void(desk.add(roster(CHAND, ASHA)), "members[2]")
    desk.void(desk.add(roster(ASHA, DEVI, kin=ASHA)))
    misread = desk.add(roster(DEVI))
    desk.correct(misread, "members[1].phone", ASHA)
    desk.add(roster(CHAND, kin=ASHA))
    desk.export("contacts", "calls.csv")
    with Store(desk.out) as open_elsewhere:  # keeps the write-ahead log from being removed
        open_elsewhere.templates()
        assert traces(desk.out, ASHA, "आशा देवी") == [ASHA, "आशा देवी"]
        plan = desk.purge(person=[f"+91 {ASHA}"], table_rows="keep")
        assert traces(desk.out, ASHA, ASHA[:5] + " " + ASHA[5:], "आशा देवी", BINA) == [BINA]
    assert plan.counts["rows"] == 4
    for _ in range(2):  # the same file is read again, under its telling name
        desk.add(roster(ASHA, BINA), copy=1, name=telling)
        assert (len(desk.table("pages")), traces(desk.out, ASHA)) == (6, [])
    assert phones(desk) == [BINA, CHAND, CHAND]
    assert "out of the calling system: 1 in all" in " ".join(plan.notes)
    path, exported = desk.export("contacts", "changes.csv", changes=True)
    assert (read_csv(path), "so cannot be named: 1." in exported.notes[0]) == ([], True)


def test_a_later_file_loses_a_purged_number_also_after_files_were_dropped(tmp_path):
    bench = Bench(tmp_path)
    bench.purge(person=[ASHA])
    for names in (
        ["a.jpg", "b.jpg"],
        ["a.jpg", "b.jpg", "b.jpg"],
        [f"{ASHA}.jpg"],
        [f"{ASHA}.jpg"],
        [f"1-{ASHA}.jpg"],
    ):
        for name in names:  # each is copied anew, and takes the place of its broken namesake
            bench.files += 1
            bench.take(Unread("failed", "the file is empty"), name)
        assert ASHA not in str(bench.table("pages"))


def test_a_misreading_that_was_put_right_does_not_cost_someone_else_their_row(desk):
    desk.correct(desk.add(roster(ASHA)), "members[1].phone", BINA)
    desk.export("contacts", "calls.csv")
    desk.purge(person=[ASHA])
    assert phones(desk) == [BINA]
    assert not any(ASHA.encode() in file.read_bytes() for file in desk.out.iterdir())


def test_a_collectors_number_takes_no_members_with_it(desk):
    desk.add(roster(ASHA, BINA))
    desk.purge(person=[MOBILIZER], table_rows="keep")
    assert (phones(desk), traces(desk.out, MOBILIZER)) == ([ASHA, BINA], [])
    assert desk.table("roster")[0]["block"] == "Gaya"


def test_a_purged_person_stays_out_until_readmitted(desk):
    nearly = desk.add(roster(ASHA[:-1] + "9"), doubtful=["members[1].phone"])
    assert "by one digit: 1." in " ".join(desk.purge(person=[ASHA]).notes)
    desk.correct(nearly, "members[1].phone", ASHA)
    desk.add(roster(ASHA, BINA))
    assert (phones(desk), traces(desk.out, ASHA)) == ([BINA], [])
    assert [page["reason"] for page in desk.table("pages")] == ["a row of the sheet is purged"] * 2
    desk.purge(readmit=[ASHA])
    desk.add(roster(CHAND, ASHA))
    assert phones(desk) == [BINA, CHAND, ASHA]
    assert len(read_csv(desk.export("contacts", "calls.csv")[0])) == 3


def test_a_purged_field_is_absent_not_a_no_and_later_sheets_keep_theirs(desk):
    sheet = desk.add(roster({"phone": ASHA, "pregnant": "yes"}, BINA), doubtful=["members[2].phone"])
    desk.correct(sheet, "members[1].phone", DEVI)
    desk.export("contacts", "calls.csv")
    desk.purge(field=["phone", "members.pregnant", "block"])
    assert traces(desk.out, ASHA, BINA, DEVI, MOBILIZER) == [MOBILIZER]
    assert not re.search("Gaya", str(stored(desk.out, "SELECT code FROM scans")))
    rows = desk.table("roster-members")
    assert [(row["phone"], row["pregnant"], row["consent"], row["needs_review"]) for row in rows] == [
        ("", "", "yes", "")
    ] * 2
    assert stored(desk.out, "SELECT count(*) FROM doubts") == [0]
    desk.add(roster(CHAND))
    assert phones(desk) == ["", "", CHAND]


@pytest.mark.parametrize("few", [1, 50])
def test_a_purged_field_leaves_the_record_of_a_long_or_a_short_call_list(desk, monkeypatch, few):
    monkeypatch.setattr("reader.privacy.call_lists.FEW", few)
    desk.add(roster(ASHA, BINA))
    desk.export("contacts", "calls.csv")
    assert "out of the calling system: 2 in all" in " ".join(desk.purge(field=["phone"]).notes)


def test_purging_a_refusal_does_not_put_the_number_back_on_the_list(desk):
    sheet = desk.add(roster(ASHA, {"phone": ASHA, "consent": "no"}, BINA))
    desk.purge(sheet=[sheet], row=["members[2]"])
    assert phones(desk) == [ASHA, BINA]
    assert [row["phone"] for row in read_csv(desk.export("contacts", "calls.csv")[0])] == [f"+91{BINA}"]


def test_a_whole_sheet_goes_and_its_page_is_still_accounted_for(desk):
    sheet = desk.add(roster(ASHA, mobilizer=DEVI))
    desk.add(roster(BINA))
    desk.purge(sheet=[sheet])
    assert (len(desk.table("roster")), phones(desk), len(desk.table("pages"))) == (1, [BINA], 2)
    assert traces(desk.out, ASHA, DEVI) == []


@pytest.mark.parametrize("wish", [{"person": [ASHA]}, {"field": ["phone"]}])
def test_merging_carries_a_purge_both_ways(desk, tmp_path, wish):
    others = [Desk(tmp_path / name, form=desk.form) for name in "ab"]
    values = roster(ASHA, BINA, CHAND, {"phone": DEVI, "saved": "12.5"})
    for office in (desk, *others):
        sheet = office.add(values)
        office.correct(sheet, "members[1].phone", ASHA)
    desk.purge(**wish)
    for source, target in ((others[0], desk), (desk, others[1]), (others[0], desk)):
        api.merge(source.out, target.out)
        assert traces(target.out, ASHA, MOBILIZER) == [MOBILIZER]
        assert len(target.table("roster")) == 1
    api.merge([others[0].out, desk.out], tmp_path / "new")
    assert traces(tmp_path / "new", ASHA) == []


def test_the_index_of_duplicates_is_as_if_the_number_had_never_been_read(desk, tmp_path):
    desk.add(roster(ASHA, BINA))
    before = stored(desk.out, "SELECT hash FROM lookup_keys")
    desk.purge(person=[ASHA])
    api.merge(desk.out, tmp_path / "afresh")
    after = stored(desk.out, "SELECT hash FROM lookup_keys")
    assert before != after == stored(tmp_path / "afresh", "SELECT hash FROM lookup_keys")


def test_an_interrupted_purge_is_finished_by_whatever_runs_next(desk, monkeypatch):
    for phone in (ASHA, BINA):
        desk.add(roster(phone))
    calls = iter([erase.forget_digest])

    def stop_at_the_second_sheet(*arguments):
        next(calls, lambda *_: signal.default_int_handler(signal.SIGINT, None))(*arguments)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("reader.privacy.carry_out.SHEETS_AT_ONCE", 1)
        patch.setattr(erase, "forget_digest", stop_at_the_second_sheet)
        desk.purge(field=["phone"])
    (left,) = traces(desk.out, ASHA, BINA)
    assert left not in desk.export("json", "a.json")[0].read_text("utf-8")
    assert (phones(desk), traces(desk.out, ASHA, BINA)) == (["", ""], [])


def test_review_goes_on_after_a_purge_of_what_it_had_checked(tmp_path):
    bench, sheet_pages = Bench(tmp_path), []
    for phone in (ASHA, BINA, CHAND):
        sheet_pages.append(bench.add({**FILLED, PHONE: phone}, doubtful=[PHONE] * (phone != ASHA)))
    with review_app(bench.out) as app:
        person = Person(app, "first")
        person.correct(sheet_pages[1], PHONE, BINA)
        person.settle("spot", ASHA, column="roster-members.phone")
        bench.purge(person=[ASHA, BINA], pictures=True)
        assert traces(bench.out, ASHA, BINA) == []
        assert person.next()["sheet_page"] == sheet_pages[2]
        person.settle("check", CHAND)
        assert (bench.states(), person.work().get("check")) == ([(CHAND, "verified")], None)


def test_pre_printed_values_leave_the_stored_template_and_pdf(tmp_path):
    printed = [{"members[1].name": "Asha Kumari", "members[1].phone": ASHA, "members[2].phone": BINA}] * 2
    desk = Desk(tmp_path, values=printed, copies=1)
    desk.add(roster(ASHA, BINA))
    desk.purge(person=[ASHA])
    assert traces(desk.out, ASHA, "Asha", BINA) == [BINA]
    desk = Desk(tmp_path, form=desk.form)  # the form is given again, with its template
    desk.add(roster(ASHA, BINA), copy=2)
    assert (phones(desk), traces(desk.out, ASHA, "Asha")) == ([BINA, BINA], [])


def test_a_person_can_be_named_by_any_id_or_name(desk):
    sheet = desk.add(roster(ASHA, BINA))
    desk.correct(sheet, "members[2].name", "Bina  Devi")
    desk.purge(person=["name=binadevi\u200d"])
    assert (phones(desk), traces(desk.out, BINA, "Bina")) == ([ASHA], [])


@pytest.fixture(scope="module")
def scanned(tmp_path_factory):
    office = Office(tmp_path_factory.mktemp("scanned"), ROSTER)
    members = ({"phone": phone, "saved": "12.5"} for phone in (BINA, ASHA, CHAND, DEVI))
    office.page = office.fill(roster(*members))[0].pixels
    office.scan(office.page, "first")
    office.scan(cv2.GaussianBlur(office.page, (0, 0), 9), "blurred")
    office.read()
    with api.Results(office.out) as results:
        results.correct(next(results.sheets()).id, "members[2].phone", ASHA, operator="test")
    return office


def test_the_ink_goes_too_and_neither_the_same_scan_nor_a_new_one_brings_it_back(scanned, tmp_path):
    out = Path(shutil.copytree(scanned.out, tmp_path / "results"))
    page = scanned.form.template.pages[0]

    def ink(path):
        """The most that any picture or thumbnail shows in a field's boxes."""
        most = 0
        for jpeg in stored(out, "SELECT jpeg FROM pictures"):
            picture = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_GRAYSCALE)
            for position in page.fields[path]:
                x, y, width, height = (
                    round(n * picture.shape[1] / page.size[0]) for n in page.cells[position].box
                )
                most = max(most, int(np.ptp(picture[y : y + height, x : x + width])))
        for hand in stored(out, "SELECT hand FROM scans"):
            thumbnails = np.frombuffer(zlib.decompress(hand), np.uint8).reshape(len(page.cells), -1)
            most = max(most, 17 * int(thumbnails[page.fields[path]].max()))
        return most

    refused = run_formkit("purge", out, "--person", ASHA, stdin=subprocess.DEVNULL)
    assert (refused.returncode, "--yes" in refused.stderr, traces(out, ASHA)) == (2, True, [ASHA])
    done = run_formkit("purge", out, "--person", ASHA, "--yes")
    assert done.returncode == 0, done.stderr
    assert ASHA not in done.stdout
    rescan = scanned.scan(scanned.page, "../later/second", seed=5)
    for scans in ([], [scanned.scans], [rescan]):
        if scans:
            api.read(scans, scanned.form, out, jobs=1)
        assert traces(out, ASHA) == []
        assert max(ink("members[2].phone"), ink("members[2].name")) < 25 < 100 < ink("members[3].phone")
        assert [row["row"] for row in read_csv(out / "roster-members.csv")] == ["1", "3", "4"]


def test_a_number_that_travels_in_the_qr_code_goes_from_the_code_and_the_print(tmp_path):
    office = Office(tmp_path, ROSTER, given={"block": DEVI}, copies=2)
    office.scan(office.fill(roster(ASHA))[0].pixels, "a")
    office.read()

    def shown():
        (jpeg,) = stored(office.out, "SELECT jpeg FROM pictures")
        picture = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_GRAYSCALE)
        line, code = picture[50:95, 130:420], picture[110:200, 755:845]
        return line.min() < 120, code.min() < 120

    assert shown() == (True, True)
    with api.Results(office.out) as results:
        results.purge(results.plan_purge(api.PurgeOptions(person=[DEVI], table_rows="keep")))
    office.read()
    assert (shown(), traces(office.out, DEVI)) == ((False, False), [])
    assert len(office.table("roster-members")) == 1


def test_pictures_go_and_stay_gone_while_the_values_stay(scanned, tmp_path):
    out = Path(shutil.copytree(scanned.out, tmp_path / "results"))
    jpegs, before = stored(out, "SELECT jpeg FROM pictures"), read_csv(out / "values.csv")
    with api.Results(out) as results:
        plan = results.plan_purge(api.PurgeOptions(pictures=True, unreviewed_too=True))
        assert "go with them: 4." in " ".join(plan.notes)
        results.purge(plan)
    api.read(shutil.copytree(scanned.scans, tmp_path / "moved"), scanned.form, out, jobs=1)
    api.merge(scanned.out, out)
    assert read_csv(out / "values.csv") == before
    content = b"".join(file.read_bytes() for file in out.iterdir())
    assert jpegs
    assert not any(jpeg[at : at + 64] in content for jpeg in jpegs for at in (len(jpeg) // 3, len(jpeg) // 2))
    assert b"data:image/jpeg" not in content


def test_a_purge_that_excel_holds_up_says_so_and_is_finished_by_the_same_command(desk, monkeypatch):
    desk.add(roster(ASHA))
    desk.publish()
    replace = Path.replace

    def replace_as_windows_does(scratch, target):
        if target.suffix == ".xlsx":
            raise PermissionError(13, "Access is denied")
        replace(scratch, target)

    with monkeypatch.context() as patch, pytest.raises(InputError, match=r"not finished: results\.xlsx"):
        patch.setattr(Path, "replace", replace_as_windows_does)
        desk.purge(person=[ASHA])
    (desk.out / "my copy.csv").write_text("")
    assert "my copy.csv" in desk.purge(person=[ASHA]).notes[-1]
    assert traces(desk.out, ASHA) == []


@pytest.mark.parametrize(
    ("wish", "message"),
    [
        ({}, "Say what to purge"),
        ({"field": ["phnoe"]}, 'a field "phnoe"'),
        ({"person": ["1234"]}, "whole phone number"),
        ({"person": ["pregnant=yes"]}, "does not name a person"),
        ({"sheet": ["s123"]}, "no sheet s123"),
        ({"row": ["members[1]"]}, "one --sheet"),
    ],
)
def test_a_wrong_call_purges_nothing(desk, wish, message):
    desk.add(roster(ASHA))
    with pytest.raises(InputError, match=message):
        desk.purge(**wish)
    assert phones(desk) == [ASHA]


@pytest.mark.parametrize("fields", [["phone"], ["name", "phone", "consent"], ["members"], ["saved", "met"]])
def test_a_purged_column_leaves_each_sheet_as_working_it_out_afresh_would(tmp_path, fields):
    desk = Desk(tmp_path, {**ROSTER, "rules": [{"check": "sum(members.saved) < 50"}]})
    desk.add(roster(ASHA, {"phone": BINA, "name": "", "consent": "no"}), doubtful=["members[2].phone", "met"])
    desk.add(roster({"phone": CHAND, "saved": "40.0"}, {"phone": DEVI, "saved": "0.0", "consent": "no"}))
    desk.add(roster({"phone": CHAND, "saved": "40.0"}, {"saved": "30.0"}), doubtful=["members[1].consent"])
    desk.correct(sheet := desk.add(roster(DEVI, BINA, ASHA)), "members[2].name", "Bina")
    desk.void(sheet, "members[3]")
    desk.purge(field=fields)
    api.merge(desk.out, tmp_path / "afresh")
    for query in (
        "SELECT entries FROM sheet_pages",
        "SELECT sheet_page || field FROM doubts",
        "SELECT sheet_page || field || kind FROM tasks",
        "SELECT symbols FROM scans",
    ):
        assert stored(desk.out, query) == stored(tmp_path / "afresh", query)


def test_a_number_leaves_the_names_of_those_who_sent_pages(desk):
    sheet = desk.add(roster(BINA))
    with Store(desk.out) as store, store.writing():
        record_sender(store, sheet, f"+91 {ASHA[:5]} {ASHA[5:]}")
    desk.purge(person=[ASHA])
    assert stored(desk.out, "SELECT sender FROM senders") == ["+(purged)"]

"""The folder's files are patched block by block, and must hold just what writing them whole gives."""

import os
import re
import shutil
import sqlite3
import zipfile
from collections import Counter
from contextlib import closing, suppress
from itertools import count
from pathlib import Path
from random import Random

import openpyxl
import pytest

from formkit.checker import parse_spec
from formkit.errors import InputError
from formkit.printing.build import build
from reader import api
from reader.outcomes import STORE_NAME, Unread
from reader.publish import publish
from reader.sheets import intake, views
from reader.sheets import refresh as sheets
from reader.sheets.decide import decide, undo
from reader.store import blocks, decisions
from reader.store.database import Store
from reader.store.pages import File
from reader.tables import update
from reader.tables.xlsx import workbook
from tests.support import made_up
from tests.support.bench import Bench
from tests.support.desk import ASHA, BINA, CHAND, DEVI, ESHA, as_libreoffice_shows
from tests.support.office import read_csv

PHONES = [ASHA, BINA, CHAND, DEVI, ESHA, *(f"94310572{n}" for n in range(10, 30))]
PHONE = "members[1].phone"
SEEDS = int(os.environ.get("SEEDS", 4))  # give more after a change to the triggers


def survey(*more, id="survey", sensitive=False):
    columns = [{"type": "phone", "name": "phone", "region": "IN"}, {"type": "checkbox", "name": "consent"}]
    fields = [
        {"type": "qr", "name": "block"},
        {"type": "table", "name": "members", "rows": 3, "columns": columns},
        {"type": "choice", "name": "meets", "options": ["weekly", "never"], "sensitive": sensitive},
        {"type": "page_break"},
        {"type": "digits", "name": "house", "length": 6, "unique": True},
    ]
    return {"id": id, "fields": [*fields, *more]}


def values(random):
    members = {f"members[{row}].phone": random.choice(PHONES) for row in range(1, random.randint(2, 4))}
    answers = {"meets": random.choice(["weekly", "never"]), "house": f"1000{random.randint(10, 40)}"}
    return {"block": random.choice(["Gaya", "Atri"]), **members, **answers}


def contents(folder):
    """Of each file for people. The workbook's parts stand apart, and reading them checks their CRCs."""
    found = {path.name: path.read_bytes() for path in folder.glob("*.csv")}
    with zipfile.ZipFile(folder / "results.xlsx") as book:
        found |= {name: book.read(name) for name in book.namelist()}
    return found | {"report": re.sub(r"formkit on [-\d :]+", "", (folder / "report.html").read_text("utf-8"))}


def written_whole(folder):
    """What the store alone gives."""
    shutil.rmtree(fresh := folder.with_name("whole"), ignore_errors=True)
    fresh.mkdir()
    with Store(folder) as store, closing(sqlite3.connect(fresh / STORE_NAME)) as copy:
        store.db.backup(copy)
        copy.executescript("DELETE FROM cache")
    api.merge([], fresh)
    return contents(fresh)


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_SIZE", 2)
    monkeypatch.setattr(workbook, "MAX_ROWS", 60)


@pytest.fixture
def bench(tmp_path):
    """Six sheets, published."""
    bench = Bench(tmp_path, survey())
    bench.sheets = [
        bench.add({"block": "Gaya", PHONE: phone, "house": f"10000{number}"})
        for number, phone in enumerate(PHONES[:6])
    ]
    bench.publish()
    return bench


class Life:
    """Each `do_` method is one thing that can happen to a folder."""

    def __init__(self, folder, seed):
        self.folder, self.random, self.given = folder, Random(seed), []
        self.benches = [Bench(folder, survey(), copies=30)]
        self.out = self.benches[0].out

    def any_row(self, query):
        with Store(self.out) as store:
            return self.random.choice(store.rows(query) or [None])

    def decide(self, *what):
        with Store(self.out) as store:
            decide(store, *what, operator="test")

    def any_sheet_page(self, condition="1"):
        row = self.any_row(
            f"SELECT id FROM sheet_pages WHERE sheet IS NOT NULL AND {condition} ORDER BY number"
        )
        return row and row[0]

    def do_read(self):
        random = self.random
        for _ in range(random.randint(1, 3)):
            bench, filled, copy = random.choice(self.benches), values(random), random.randint(1, 25)
            doubtful = random.sample(sorted(filled), 1)
            pages, name = random.choice([[1], [2], [1, 2], [1, 2]]), f"{random.choice(PHONES)}/{copy}.pdf"
            bench.add(filled, copy=copy, pages=pages, doubtful=doubtful, name=name)
            self.given.append((bench, filled, copy, pages, name))

    def do_read_again(self):
        bench, filled, copy, pages, name = self.random.choice(self.given)
        more = self.random.choice([{}, {"members[3].consent": "yes"}])
        name = self.random.choice([name, f"again {len(self.given)}.pdf"])
        bench.add(filled | more, copy=copy, pages=pages, name=name)

    def take(self, name, content, outcome):
        with Store(self.out) as store, store.writing():
            intake.add_page(store, File(name, content, "", 1), 1, outcome, "batch", "2026-03-05")

    def do_fail(self):
        """With few names, so that a file is also copied again."""
        name, content = f"bad {self.random.randrange(2)}.jpg", str(self.random.random())
        self.take(name, content, Unread("failed", "it is blurred"))

    def do_read_what_failed(self):
        if file := self.any_row(
            "SELECT digest FROM files JOIN pages ON file = number WHERE status = 'failed'"
        ):
            capture = made_up.made_up_scan(self.benches[0].form.template, values(self.random), copy=26)
            self.take(f"moved {file[0][:5]}.jpg", file[0], capture)

    def do_dismiss(self):
        if page := self.any_row("SELECT id FROM pages WHERE status = 'failed' ORDER BY file"):
            self.decide(page[0], decisions.DISMISS, "", "yes")

    def do_correct(self):
        if sheet_page := self.any_sheet_page("page = 1"):
            self.decide(sheet_page, decisions.VALUE, PHONE, self.random.choice(PHONES))

    def do_void(self):
        self.decide(self.any_sheet_page(), decisions.VOID, self.random.choice(["", "members[1]"]), "yes")

    def kin(self, condition):
        query = (
            "SELECT a.id, b.id FROM sheet_pages a JOIN sheet_pages b USING (fingerprint) WHERE a.sheet = a.id"
        )
        return self.any_row(f"{query} AND b.sheet = b.id AND {condition} ORDER BY a.number, b.number")

    def do_join(self):
        if pair := self.kin("a.page != b.page AND a.note != '' AND b.note != ''"):
            self.decide(pair[0], decisions.JOIN, "", pair[1])

    def do_call_the_same(self):
        if pair := self.kin("a.page = b.page AND a.number > b.number"):
            self.decide(pair[0], decisions.PAIR, pair[1], "same")

    def do_undo(self):
        if row := self.any_row("SELECT id FROM decisions WHERE topic != 'undo' ORDER BY number"):
            with Store(self.out) as store, store.writing():
                undo(store, decisions.find_decision(store, row[0]), operator="test")

    def do_merge(self):
        other = Bench(self.folder / "other", form=self.benches[0].form)
        sheet = other.add(values(self.random), copy=self.random.randint(20, 30))
        other.void(sheet, "members[2]")
        api.merge(other.out, self.out)

    def do_purge(self):
        sheet = self.any_sheet_page("sheet = id")
        wishes = [{"person": [self.random.choice(PHONES)]}] * 3 + [{"sheet": [sheet]}, {"field": ["meets"]}]
        self.benches[0].purge(**self.random.choice(wishes))

    def do_print_another_form(self):
        age = {"type": "number", "name": "age", "max": 99}
        specs = [survey(age), survey(sensitive=True), survey(id="census")]
        self.benches.append(Bench(self.folder, self.random.choice(specs), copies=30))


@pytest.mark.parametrize("seed", range(SEEDS))
def test_after_anything_the_files_are_as_if_written_whole(tmp_path, seed):
    life = Life(tmp_path, seed)
    steps = [name for name in dir(life) if name.startswith("do_")] * 2 + ["do_read", "do_read", "do_fail"] * 3
    life.random.shuffle(steps)
    for step in ["do_read", "do_read", *steps]:
        getattr(life, step)()
        if life.random.random() < 0.8:
            summary = api.merge([], life.out)
            assert contents(life.out) == written_whole(life.out), step
            with api.Results(life.out) as results:
                assert summary.sheets == len(list(results.sheets()))
    life.benches[0].publish()
    exported, _ = life.benches[0].export("csv", "export")  # which knows no blocks
    for table in set(life.out.glob("*.csv")) - {life.out / "pages.csv"}:
        assert table.read_bytes() == (exported / table.name).read_bytes()


def test_only_changed_blocks_are_looked_at_and_new_rows_are_appended(bench, monkeypatch):
    seen, unpack = Counter(), views.unpack_entries
    monkeypatch.setattr(views, "unpack_entries", lambda text: seen.update([text]) or unpack(text))

    def looked_at():
        seen.clear()
        bench.publish()
        return [phone for phone in PHONES if any(phone in text for text in seen)]

    with (bench.out / "values.csv").open("rb") as held:
        held.read()
        bench.add({PHONE: PHONES[6]})
        assert looked_at() == PHONES[5:7]
        assert PHONES[6].encode() in held.read()
    pages = (bench.out / "pages.csv").stat()
    bench.void(bench.sheets[2], "members[2]")
    assert looked_at() == []
    with Store(bench.out) as store:
        decide(store, bench.sheets[1], decisions.VALUE, "meets", "never", operator="test")
    assert looked_at() == [BINA]
    assert (bench.out / "pages.csv").stat().st_mtime_ns == pages.st_mtime_ns


def test_a_new_print_run_costs_only_its_own_sheets(tmp_path, monkeypatch):
    def printed(run, phone):
        return build(parse_spec(survey()), tmp_path / run, run=run, values=[{"block": "Gaya", PHONE: phone}])

    bench = Bench(tmp_path, form=printed("madeup", ASHA))
    bench.add({PHONE: ASHA, "meets": "weekly"})
    early = bench.add_page(
        {PHONE: BINA, "meets": "never"}, edit=lambda c: c._replace(code=c.code._replace(run="second"))
    )
    assert bench.states(PHONE) == [(ASHA, "ok"), (BINA, "review")]
    refreshed, refresh = [], sheets.refresh
    monkeypatch.setattr(sheets, "refresh", lambda store, id: refreshed.append(id) or refresh(store, id))
    Bench(tmp_path, form=printed("second", BINA))
    assert (bench.states(PHONE), refreshed) == ([(ASHA, "ok"), (BINA, "ok")], [early])


def test_a_field_named_unreadable_keeps_its_column(tmp_path):
    bench = Bench(tmp_path, {"id": "tally", "fields": [{"type": "checkbox", "name": "unreadable"}]})
    bench.add({"unreadable": "yes"})
    assert [(row["unreadable"], row["_unreadable"]) for row in bench.table("tally")] == [("yes", "")]


def test_a_patched_workbook_opens_and_shows_the_tables(bench, tmp_path):
    for phone in PHONES[6:14]:
        bench.add({PHONE: phone})
    bench.publish()
    bench.correct(bench.sheets[2], "members[2].phone", ESHA)
    book = openpyxl.load_workbook(bench.out / "results.xlsx")
    shown = as_libreoffice_shows(bench.out / "results.xlsx", tmp_path)
    written = [(row["field"], row["value"]) for row in read_csv(bench.out / "values.csv")]
    names = ["values", "values (2)"]
    assert [(row[3], row[4] or "") for name in names for row in list(book[name].values)[1:]] == written
    assert [(row[3], row[4]) for name in names for row in shown[name][1:]] == written


def swap_a_number(path):
    """With the same size and, as some programs keep it, the same time."""
    before = path.stat()
    path.write_bytes(path.read_bytes().replace(ASHA.encode(), ESHA.encode()))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns + (os.name == "nt") * 10**9))


@pytest.mark.parametrize("and_a_change", [False, True])
def test_files_that_a_user_edited_saved_replaced_or_deleted_are_written_whole(bench, and_a_change):
    swap_a_number(bench.out / "values.csv")
    openpyxl.load_workbook(bench.out / "results.xlsx").save(bench.out / "results.xlsx")
    (bench.out / "pages.csv").replace(bench.out / "survey.csv")
    (bench.out / "report.html").write_text("mine")
    if and_a_change:
        bench.add({PHONE: ESHA})
    bench.publish()
    assert contents(bench.out) == written_whole(bench.out)


def test_an_older_store_that_is_put_back_gets_its_own_files(bench, tmp_path):
    before = contents(bench.out)
    shutil.copy(bench.out / STORE_NAME, tmp_path)
    bench.correct(bench.sheets[0], PHONE, "")
    shutil.copy(tmp_path / STORE_NAME, bench.out)
    bench.publish()
    assert contents(bench.out) == before


@pytest.mark.parametrize("change", ["append", "patch"])
def test_a_stop_before_or_after_any_file_is_made_good(bench, monkeypatch, change):
    for stop in range(10):
        calls = count()

        def stopping(step, calls=calls, stop=stop):
            def run(*arguments):
                step(*arguments)
                if next(calls) == stop:
                    raise KeyboardInterrupt

            return run

        if change == "append":
            bench.add({PHONE: PHONES[stop]})
        else:
            bench.void(bench.sheets[stop % 4], f"members[{1 + stop % 3}]")
            with Store(bench.out) as store:
                decide(store, bench.sheets[0], decisions.VALUE, "members[2].phone", "7" * stop, operator="t")
        with monkeypatch.context() as patch, suppress(KeyboardInterrupt):
            patch.setattr(os, "fsync", stopping(os.fsync))
            patch.setattr(Path, "replace", stopping(Path.replace))
            bench.publish()
        bench.publish()
        assert contents(bench.out) == written_whole(bench.out)


def test_a_decision_made_while_publishing_is_not_lost(bench, monkeypatch):
    bench.add({PHONE: ESHA})
    write_rows = update.write_rows

    def meanwhile(*arguments, **options):
        with Store(bench.out) as store:
            decide(store, bench.sheets[5], decisions.VALUE, PHONE, DEVI, operator="test")
        write_rows(*arguments, **options)

    with monkeypatch.context() as patch, Store(bench.out) as store:
        patch.setattr(update, "write_rows", meanwhile)
        publish(store)
    assert bench.states(PHONE)[5] == (DEVI, "verified")
    assert contents(bench.out) == written_whole(bench.out)


def test_a_file_that_excel_holds_is_not_appended_to_until_it_is_closed(bench, monkeypatch):
    before, open_ = contents(bench.out), Path.open

    def open_as_windows_does(path, mode="r", *arguments, **options):
        if path.name == "values.csv" and mode != "rb":
            raise PermissionError(13, "Access is denied")
        return open_(path, mode, *arguments, **options)

    bench.add({PHONE: ESHA})
    with monkeypatch.context() as patch, pytest.raises(InputError, match=r"bring values\.csv in .* Excel"):
        patch.setattr(Path, "open", open_as_windows_does)
        bench.publish()
    assert contents(bench.out)["values.csv"] == before["values.csv"]
    bench.publish()
    assert contents(bench.out) == written_whole(bench.out)


def test_a_purge_leaves_no_memo_of_its_values_and_nothing_that_a_kill_left(tmp_path):
    bench = Bench(tmp_path, survey())
    bench.add({"block": "Wazirganj", PHONE: ASHA})
    bench.publish()
    with Store(bench.out) as store:
        (memo,) = store.row("SELECT content FROM cache WHERE file = 'results.xlsx' AND topic LIKE 'values %'")
    shutil.copy(bench.out / "values.csv", bench.out / ".pages.csv.partial")
    bench.purge(field=["block"])
    left = b"".join(file.read_bytes() for file in bench.out.iterdir())
    assert b"Wazirganj" not in left
    assert memo.encode() not in left, "its checksum would give a number away"

"""The store's promises: one door, states that outlast their wording, and migrations that are whole."""

import ast
import re
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing

import pytest

from formkit.reasons import WORDINGS
from reader import api
from reader.outcomes import Unread
from reader.pages.reasons import FILE_EMPTY
from reader.sheets.refresh import refresh_all
from reader.store.database import Store
from tests.support.bench import TWO_PAGES, Bench
from tests.support.office import ROOT

KILLED_WHILE_MIGRATING = """
import os, sys
from pathlib import Path
from reader.store import database, from_format_1
from_format_1._split_form = lambda *_: os._exit(9)
database.Store(Path(sys.argv[1]))
"""


def dump(folder):
    with closing(sqlite3.connect(folder / "results.sqlite")) as db:
        return list(db.iterdump())


def layout_of(folder):
    with closing(sqlite3.connect(folder / "results.sqlite")) as db:
        things = db.execute("SELECT type, name FROM sqlite_master WHERE name NOT LIKE 'sqlite_%'").fetchall()
        return {(kind, name): db.execute(f"PRAGMA table_info({name})").fetchall() for kind, name in things}


@pytest.fixture
def format_1(tmp_path):
    with zipfile.ZipFile(ROOT / "tests/stored/format-1-in-full.zip") as archive:
        archive.extract("results/results.sqlite", tmp_path / "old")
    return tmp_path / "old/results"


def test_all_sql_is_in_the_store():
    sql = re.compile(r"\b(SELECT .*FROM|INSERT .*INTO|UPDATE \w+ SET|DELETE FROM|PRAGMA) ", re.DOTALL)
    doors = {"db", "run", "run_each", "rows", "row", "one", "column", "stream", "insert", "update"}
    for path in {*ROOT.glob("formkit/**/*.py"), *ROOT.glob("reader/**/*.py")} - {
        *ROOT.glob("reader/store/*.py")
    }:
        for node in ast.walk(ast.parse(path.read_bytes())):
            assert not (isinstance(node, ast.Constant) and sql.search(str(node.value))), path
            if isinstance(node, ast.Attribute) and node.attr in doors:
                assert not ast.unparse(node.value).endswith("store"), (path, node.lineno)


def test_rewording_every_reason_changes_nothing_that_is_stored(tmp_path, monkeypatch):
    bench = Bench(tmp_path, TWO_PAGES)
    bench.void(bench.add({"house": "123456"}))
    bench.add({"house": "654321"}, pages=[1], doubtful=["house"])
    bench.add({"house": "111222", "clinic": "333444"})
    bench.take(Unread("failed", FILE_EMPTY))
    bench.purge(field=["clinic"])

    def state():
        with Store(bench.out) as store, store.writing():
            refresh_all(store)
        with api.Results(bench.out) as results:
            statuses = [{path: entry[:2] for path, entry in s.entries.items()} for s in results.sheets()]
            reasons = {page.reason for page in results.pages()}
        return (
            [line for line in dump(bench.out) if not re.search("'revision'|\"cache\"", line)],
            statuses,
            reasons,
        )

    stored, statuses, reasons = state()
    assert statuses == [{"house": ("654321", "review")}, {"house": ("111222", "ok")}]
    assert not [words for words in WORDINGS.values() if words in "".join(stored)]
    for code, words in WORDINGS.items():
        monkeypatch.setitem(WORDINGS, code, f"«{words}»")
    after = state()
    assert (after[:2], after[2] & reasons) == ((stored, statuses), {""})


def test_a_migrated_store_is_laid_out_as_a_new_one_and_holds_no_wording(format_1, tmp_path):
    for folder in (format_1, tmp_path / "new"):
        Store(folder, create=True).close()
    assert layout_of(format_1) == layout_of(tmp_path / "new")
    assert not re.search(
        "a person voided|it was purged|differs between|missing from copy", "".join(dump(format_1))
    )


def test_a_migration_that_is_killed_leaves_the_old_store_whole(format_1):
    before = dump(format_1)
    assert (
        subprocess.run([sys.executable, "-c", KILLED_WHILE_MIGRATING, format_1], check=False).returncode == 9
    )
    assert dump(format_1) == before
    with Store(format_1) as store:
        assert store.fingerprints()


def test_a_folder_that_is_only_read_is_not_touched(format_1, bench):
    bench.add()
    for folder in (format_1, bench.out):
        before = {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.iterdir()}
        with Store(folder, read_only=True) as store:
            assert store.fingerprints()
            assert set(folder.iterdir()) == before.keys()
        assert {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.iterdir()} == before


def test_a_backup_sees_what_an_open_review_has_just_saved(bench, tmp_path):
    with Store(bench.out):
        bench.add()
        assert api.merge(bench.out, tmp_path / "backup").sheets == 1

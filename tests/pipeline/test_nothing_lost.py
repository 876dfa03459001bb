"""Interruptions, crashes, full disks and second runs."""

import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress

import psutil
import pytest

from formkit.errors import InputError
from reader import api
from reader.pipeline.read_stack import sole_writer
from tests.support.office import Office, read_csv, run_formkit

SHEETS = 14
TABLES = ("values", "pages", "register", "register-people")
unix_only = pytest.mark.skipif(sys.platform == "win32", reason="uses Unix signals and limits")


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    office = Office(tmp_path_factory.mktemp("unbroken"), copies=SHEETS)
    for number in range(SHEETS):
        (paper,) = office.fill(copy=number, seed=number)
        office.scan(paper.pixels, f"{number}", seed=number)
        if number == 1:
            office.scan(paper.pixels, "9-again", seed=99)
    (office.scans / "3-empty.jpg").touch()
    office.read()
    return office


def arguments(office, out, jobs):
    return ["read", office.scans, "--form", office.form.pdf, "--out", out, "--jobs", jobs]


def start(office, out, *, after_pages):
    """A run that is in the middle of its work."""
    command = [sys.executable, "-m", "formkit", *map(str, arguments(office, out, 2))]
    run = psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    while run.poll() is None:
        with (
            suppress(sqlite3.Error),
            closing(sqlite3.connect(f"{(out / 'results.sqlite').as_uri()}?mode=ro", uri=True)) as db,
        ):
            if db.execute("SELECT count(*) FROM pages").fetchone()[0] >= after_pages:
                break
        time.sleep(0.005)
    return run


def assert_same_tables(office, out):
    for name in TABLES:
        assert (out / f"{name}.csv").read_bytes() == (office.out / f"{name}.csv").read_bytes()


@unix_only
@pytest.mark.parametrize("interruption", ["SIGKILL", "SIGINT"])
def test_an_interrupted_run_carries_on_to_the_same_tables(unbroken, tmp_path, interruption):
    run = start(unbroken, tmp_path, after_pages=3)
    workers = run.children()
    run.send_signal(getattr(signal, interruption))
    _, errors = run.communicate(timeout=120)  # the pipes close only when the workers have gone too
    assert run.returncode in (-signal.SIGKILL, 130)
    assert workers
    assert "Traceback" not in errors
    assert run_formkit(*arguments(unbroken, tmp_path, 1)).returncode == 3
    assert_same_tables(unbroken, tmp_path)


def test_a_crashed_worker_costs_no_page(unbroken, tmp_path):
    run = start(unbroken, tmp_path, after_pages=1)
    next(child for child in run.children() if "spawn_main" in " ".join(child.cmdline())).kill()
    run.communicate(timeout=120)
    assert run.returncode == 3
    assert_same_tables(unbroken, tmp_path)


@unix_only
def test_a_full_disk_says_so_and_loses_nothing(unbroken, tmp_path):
    import resource

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1_500_000,) * 2)

    stopped = run_formkit(*arguments(unbroken, tmp_path, 1), preexec_fn=limit)
    assert (stopped.returncode, "Free some space" in stopped.stderr) == (2, True), stopped.stderr
    run_formkit(*arguments(unbroken, tmp_path, 1))
    assert_same_tables(unbroken, tmp_path)


def test_a_correction_made_during_a_run_is_kept(unbroken, tmp_path):
    run = start(unbroken, tmp_path, after_pages=1)
    with api.Results(tmp_path) as results:
        first = next(results.sheets()).id
        results.correct(first, "worker", "000123", operator="test")
    run.communicate(timeout=120)
    workers = [row["worker"] for row in read_csv(tmp_path / "register.csv")]
    assert (run.returncode, len(workers), workers[0]) == (3, SHEETS, "000123")


def test_a_second_run_on_one_folder_is_turned_away(unbroken, tmp_path):
    with sole_writer(tmp_path):
        second = run_formkit(*arguments(unbroken, tmp_path, 1))
    assert (second.returncode, "Another formkit" in second.stderr) == (2, True)


def test_a_deleted_table_comes_back(unbroken, tmp_path):
    out = shutil.copytree(unbroken.out, tmp_path / "copy")
    (out / "values.csv").unlink()
    run_formkit(*arguments(unbroken, out, 1))
    assert_same_tables(unbroken, out)


def test_a_newer_store_is_refused_by_name(office, paper):
    office.scan(paper.pixels, "page")
    office.read()
    with closing(sqlite3.connect(office.out / "results.sqlite")) as db:
        db.execute("PRAGMA user_version = 7")
    with pytest.raises(InputError, match=r"results\.sqlite has format 7.*Upgrade"):
        office.read()

"""Tries dist/formkit-windows.zip as a user would, on Linux under Wine.

It needs Debian's wine, wine64 and binutils, and a Python in which formkit is installed, to compare with.
"""

import csv
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import urllib.request
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import psutil

ARCHIVE = Path(__file__).resolve().parent.parent / "dist" / "formkit-windows.zip"
PATIENCE = 900
"""Seconds for one step."""

RUNTIME = "msvcp140,msvcp140_1,msvcp140_2,vcruntime140,vcruntime140_1,concrt140,vcomp140"


class Laptop:
    """A new Windows with nothing on it but the unzipped download, in a folder with an awkward name."""

    def __init__(self, scratch: Path) -> None:
        self.windows = scratch / "windows"
        self.environment = os.environ | {
            "WINEPREFIX": str(self.windows),
            "WINEDEBUG": "-all",
            "LANG": "C.UTF-8",
            # "n" forbids Wine's own stand-ins, so the runtime has to come from the download.
            "WINEDLLOVERRIDES": f"mscoree,mshtml,winebrowser.exe=;ucrtbase=n,b;{RUNTIME}=n",
        }
        self.home = self.windows / "drive_c" / "मेरा काम & co"
        self.program = self.home / "formkit"

    def set_up(self) -> None:
        for command in (["wineboot", "--init"], ["wine", "winecfg", "-v", "win10"]):
            subprocess.run(command, env=self.environment, check=True, timeout=PATIENCE)
        # Windows has this library, which wheels written in Rust import. Wine 8 lacks it.
        if not (library := self.windows / "drive_c/windows/system32/bcryptprimitives.dll").exists():
            exports = self.windows / "random.def"
            exports.write_text(
                "LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng=advapi32.SystemFunction036\n"
            )
            subprocess.run(["ld", "-mi386pep", "--shared", "-e", "0", "-o", library, exports], check=True)
        with zipfile.ZipFile(ARCHIVE) as archive:
            archive.extractall(self.home)

    def shut_down(self) -> None:
        subprocess.run(["wineserver", "--kill"], env=self.environment, check=False)

    def start(self, *arguments: str, program: str = "formkit.exe") -> subprocess.Popen[str]:
        return subprocess.Popen(
            ["wine", self.program / program, *arguments], cwd=self.home, env=self.environment,
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
            encoding="utf-8", start_new_session=True,
        )  # fmt: skip

    def formkit(self, *arguments: str, status: int = 0) -> str:
        process = self.start(*arguments)
        said = process.communicate(timeout=PATIENCE)[0]
        expect(
            process.returncode == status, f"formkit {arguments[0]} ended with {process.returncode}:\n{said}"
        )
        return said

    def press_ctrl_c(self) -> None:
        """A terminal sends it to the launcher, to Python and to the workers alike."""
        for process in psutil.process_iter(["cmdline", "environ"]):
            ours = (process.info["environ"] or {}).get("WINEPREFIX") == str(self.windows)
            if ours and re.search(r"(python|formkit)\.exe", " ".join(process.info["cmdline"] or ())):
                process.send_signal(signal.SIGINT)


def expect(holds: object, otherwise: str) -> None:
    if not holds:
        sys.exit(f"FAILED: {otherwise}")


def values_in(results: Path) -> list[tuple[str, ...]]:
    with (results / "values.csv").open(encoding="utf-8", newline="") as file:
        return sorted(
            (Path(r["file"]).name, r["field"], r["value"], r["status"]) for r in csv.DictReader(file)
        )


def the_demo_gives_the_same_values_as_here(laptop: Laptop) -> None:
    laptop.formkit("demo", "demo")
    here = laptop.home / "demo-on-linux"
    subprocess.run([sys.executable, "-m", "formkit", "demo", here], check=True, capture_output=True)
    there, here_values = values_in(laptop.home / "demo/results"), values_in(here / "results")
    expect(there and there == here_values, f"they differ in {sorted(set(there) ^ set(here_values))[:6]}")


def workers_read_and_ctrl_c_loses_nothing(laptop: Laptop) -> None:
    read = ("read", "demo/scans", "--form", "demo/form", "--out", "again", "--jobs", "2")
    process, deadline = laptop.start(*read), time.monotonic() + PATIENCE
    while not (laptop.home / "again/results.sqlite").exists() and time.monotonic() < deadline:
        time.sleep(0.05)
    time.sleep(1)  # the workers are starting
    laptop.press_ctrl_c()
    said = process.communicate(timeout=PATIENCE)[0]
    expect(process.returncode != 0, f"the read did not stop:\n{said}")
    expect("Traceback" not in said, said)
    laptop.formkit(*read)
    expect(values_in(laptop.home / "again") == values_in(laptop.home / "demo/results"), "the values differ")


def exports_are_written(laptop: Laptop) -> None:
    said = laptop.formkit("export", "demo/results", "--format", "xlsx", "--out", "सूची.xlsx")
    expect("सूची.xlsx" in said, f"the name is garbled: {said}")
    expect(zipfile.is_zipfile(laptop.home / "सूची.xlsx"), "there is no workbook")
    laptop.formkit("export", "demo/results", "--format", "odk", "--out", "odk")
    expect(list(laptop.home.glob("odk/forms/*.xlsx")), "there is no XLSForm")


def file_names_are_taken_as_given(laptop: Laptop) -> None:
    first, second, *_ = sorted(laptop.home.glob("demo/scans/flatbed/sheet-*"))
    shutil.copy(first, laptop.home / f"scan[1]{first.suffix}")
    shutil.copy(second, laptop.home / f"scan1{first.suffix}")
    for out, name, count in (("named", f"scan[1]{first.suffix}", 1), ("starred", f"scan*{first.suffix}", 2)):
        laptop.formkit("read", name, "--form", "demo/form", "--out", out, "--jobs", "1")
        files = {row[0] for row in values_in(laptop.home / out)}
        expect(f"scan[1]{first.suffix}" in files and len(files) == count, f"{name} read {files}")


@contextmanager
def designer(laptop: Laptop) -> Iterator[Any]:
    """Double-clicks the launcher, and gives a function that asks what the designer's page would."""
    process = laptop.start(program="Start formkit.exe")
    assert process.stdout
    found = next(filter(None, (re.search(r"http://\S+", line) for line in process.stdout)), None)
    expect(found, "the designer did not start")
    assert found
    browser, page = urllib.request.build_opener(urllib.request.ProxyHandler({})), found[0]

    def ask(path: str, body: bytes | None = None, **wish: object) -> Any:
        data = json.dumps(wish).encode() if path.startswith("api/") else body
        request = urllib.request.Request(page + path, data, {"Content-Type": "application/json"})
        with browser.open(request, timeout=PATIENCE) as response:
            return json.load(response) if data else response.read()

    yield ask
    laptop.press_ctrl_c()
    expect(process.wait(PATIENCE) == 0, "Ctrl+C did not end the designer well")


def the_designer_prints_and_reads_a_form(laptop: Laptop) -> None:
    with designer(laptop) as ask:
        file = ask("api/from-example", example="shg-roster")["file"]
        pdf = ask("api/print", file=file, copies=2, values={"block": "गया"})["pdf"]
        (laptop.home / "printed.pdf").write_bytes(ask(f"printed/{file}/{pdf}"))
        laptop.formkit("simulate", "printed.pdf", "--out", "filled", "--count", "1", "--dpi", "200")
        (scan,) = laptop.home.glob("filled/sheet-*")
        ask(f"upload/{'a' * 16}/0?name={scan.name}", scan.read_bytes())
        status = ask("api/read", file=file, uploads=["a" * 16])
        while status["running"]:
            time.sleep(1)
            status = ask("api/status", file=file)
    (results,) = laptop.windows.glob("drive_c/users/*/formkit-forms/*/results")
    expect((scan.name, "block", "गया", "ok") in values_in(results), f"the sheet was not read: {status}")


def a_missing_runtime_stops_the_run_once(laptop: Laptop) -> None:
    for library in laptop.program.glob("python/msvcp140.dll"):
        library.unlink()
    for jobs in ("1", "2"):
        said = laptop.formkit(
            "read", "demo/scans", "--form", "demo/form", "--out", "x", "--jobs", jobs, status=2
        )
        expect(said.count("Visual C++") == 1 and "Traceback" not in said, said)


STEPS = (
    the_demo_gives_the_same_values_as_here,
    workers_read_and_ctrl_c_loses_nothing,
    exports_are_written,
    file_names_are_taken_as_given,
    the_designer_prints_and_reads_a_form,
    a_missing_runtime_stops_the_run_once,
)


def main() -> None:
    expect(ARCHIVE.is_file(), "there is no download to try. Run `python windows/build.py` first.")
    expect(shutil.which("wine") and shutil.which("ld"), "install the packages wine, wine64 and binutils.")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        laptop = Laptop(Path(scratch))
        try:
            laptop.set_up()
            for step in STEPS:
                print(step.__name__.replace("_", " ").capitalize(), end="... ", flush=True)
                step(laptop)
                print("yes")
        finally:
            laptop.shut_down()


if __name__ == "__main__":
    main()

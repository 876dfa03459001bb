"""Writes an export of several files: as a folder or, if its name ends in .zip, as an archive."""

import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, TypeAlias
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from formkit.errors import InputError
from formkit.files import held_open, replacing
from reader.tables.csv import write_csv
from reader.tables.rows import Table
from reader.tables.xlsx.workbook import split_notes, write_workbook

CONTENTS = ".formkit-export"
"""Lists what an export put in a folder, so that the next one can take it away, and nothing else."""

NewFile: TypeAlias = Callable[[str], IO[bytes]]
"""Opens a file of the bundle by its name, with / between folders. Close each before the next."""


@contextmanager
def bundle(out: Path) -> Iterator[NewFile]:
    """An earlier export there is replaced, but only once the new one is whole."""
    if out.suffix.lower() == ".zip":
        with replacing(out) as scratch, ZipFile(scratch, "w", ZIP_DEFLATED, compresslevel=3) as archive:
            yield lambda name: archive.open(_entry(name), "w", force_zip64=name.endswith((".csv", ".json")))
        return
    if out.is_file():
        raise InputError(f"{out} is a file. Give --out a folder, or a name that ends in .zip.")
    scratch, fresh = out / f"{CONTENTS}.partial", not out.exists()
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir(parents=True)

    def new_file(name: str) -> IO[bytes]:
        (scratch / name).parent.mkdir(parents=True, exist_ok=True)
        return (scratch / name).open("wb")

    try:
        yield new_file
        _move_in(scratch, out)
    except BaseException:
        shutil.rmtree(out if fresh else scratch, ignore_errors=True)
        raise
    shutil.rmtree(scratch)


def _entry(name: str) -> str | ZipInfo:
    """A picture is compressed already, and a plain ZipInfo has it stored as it is."""
    return ZipInfo(name) if name.endswith(".jpg") else name


def _parts(folder: Path, tops: Iterable[str]) -> Iterator[str]:
    """Files, and what stands in folders: people put files of their own beside ours in `forms`, too."""
    for top in tops:
        if (folder / top).is_dir():
            yield from (f"{top}/{path.name}" for path in (folder / top).iterdir())
        else:
            yield top


def _move_in(scratch: Path, out: Path) -> None:
    contents = out / CONTENTS
    listed = set(contents.read_text("utf-8").splitlines() if contents.exists() else ())
    tops = {name.partition("/")[0] for name in listed}.intersection(path.name for path in out.iterdir())
    names = sorted(_parts(scratch, (path.name for path in scratch.iterdir())))
    for name in names:
        if name not in listed and (out / name).exists():
            raise InputError(f"{out / name} is in the way, and no export made it. Give --out a new folder.")
    contents.write_text("\n".join(listed.union(names)), "utf-8")
    try:
        for path in [out / name for name in listed.intersection(_parts(out, tops))]:
            shutil.rmtree(path) if path.is_dir() else path.unlink()
    except PermissionError as error:
        raise held_open(error.filename) from error
    for top in tops:
        with suppress(OSError):
            (out / top).rmdir()  # only if nothing else is in it
    for name in names:
        (out / name).parent.mkdir(exist_ok=True)
        (scratch / name).rename(out / name)
    contents.write_text("\n".join(names), "utf-8")


def one_file(out: Path, example: str) -> Path:
    if out.is_dir():
        raise InputError(f"{out} is a folder. Give --out the name of a file, such as {out / example}.")
    return out


def write_table(table: Table, out: Path) -> list[str]:
    """Returns notes for the user."""
    one_file(out, f"{table.name}.csv")
    if out.suffix.lower() == ".xlsx":
        return split_notes(write_workbook([table], out))
    write_csv(table, out)
    return []

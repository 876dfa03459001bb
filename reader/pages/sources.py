"""Lists the files of a stack, in a steady order, looking into folders and ZIP archives."""

import os
import re
import zipfile
import zlib
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from formkit.errors import InputError
from reader.outcomes import STORE_NAME
from reader.pages.limits import MAX_ARCHIVE_FILES
from reader.pages.reasons import (
    ARCHIVE_DAMAGED,
    ARCHIVE_EMPTY,
    ARCHIVE_NAME_TWICE,
    ARCHIVE_TOO_FULL,
    FILE_CLOSED,
    FOLDER_CLOSED,
    NOT_A_SCAN,
)

LITTER = re.compile(r"(thumbs\.db|ehthumbs\.db|desktop\.ini|\.ds_store|\._.*|~\$.*|\.nomedia)", re.I)
NOTES = frozenset({".csv", ".html", ".json", ".log", ".md", ".rels", ".txt", ".xls", ".xlsx", ".xml"})
CHAT_MEDIA = frozenset(
    {".3gp", ".aac", ".amr", ".m4a", ".mov", ".mp3", ".mp4", ".ogg", ".opus", ".vcf", ".wav", ".webm"}
)
CHAT = re.compile(r"(_chat|.*whatsapp.*)\.txt", re.I)
POSTED = re.compile(
    r"^\W{0,2}\d[^\n\]]{5,30}?(?:\] | - )([^:\n]{1,80}): [^\n]{0,30}?([\w-]{1,80}\.\w{3,4})\b", re.M
)
"""A line of a WhatsApp chat, as Android or iOS exports it in any language: its time, its name, a file."""

MAX_CHAT_BYTES = 2**25
SCAN_SIGNATURES = (b"\xff\xd8", b"\x89PNG", b"%PDF", b"II*", b"MM\0", b"RIFF")


class Source(NamedTuple):
    """A file, on disk or in an archive."""

    path: Path
    member: str | None
    stamp: str
    """The size and then the time or checksum, so that a file which was read need not be opened again."""

    fault: str = ""
    sender: str = ""
    """Its folder among those given, or who posted it in an exported chat."""

    root: Path | None = None
    """A folder that its name leaves out."""

    @property
    def size(self) -> int:
        return int(self.stamp.partition(" ")[0] or 0)

    @property
    def name(self) -> str:
        path = self.path.relative_to(self.root) if self.root else self.path
        return _shown(path.as_posix() + (f"/{self.member}" if self.member else ""))


def _shown(name: str) -> str:
    return os.fsencode(name).decode(errors="backslashreplace")


def _posters(chats: Iterable[bytes]) -> dict[str, str]:
    """By the name of an attached file, who posted it."""
    return {
        file: name.strip("~ \u200e\u202a\u202c\u202f")
        for chat in chats
        for name, file in POSTED.findall(chat.decode(errors="replace"))
    }


def _in_natural_order(name: str) -> list[str]:
    return [*(part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", name.lower())), name]


def list_sources(
    paths: Iterable[Path], skip: Collection[Path] = (), root: Path | None = None
) -> list[Source]:
    """Every file that may hold pages. Folders are searched, but for results folders and `skip`."""
    seen = {path.resolve() for path in skip}
    root = root and root.resolve()
    sources: dict[str, Source] = {}
    for path in paths:
        if not path.exists():
            raise InputError(f"There is no file or folder {path}. Check the path.")
        path = path.resolve()
        for source in _folder(path, seen) if path.is_dir() else _file(path, named=True):
            below = source.path.relative_to(path).parts
            if not source.sender and len(below) > 1:
                source = source._replace(sender=_shown(below[0]))
            source = source._replace(root=root) if root in source.path.parents else source
            sources.setdefault(source.name, source)
    return list(sources.values())


def _folder(folder: Path, seen: set[Path]) -> Iterator[Source]:
    seen.add(folder.resolve())  # links can lead in a circle
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: _in_natural_order(entry.name))
    except OSError as error:
        yield Source(folder, None, "", FOLDER_CLOSED(error=error.strerror))
        return
    chats = (entry for entry in entries if CHAT.fullmatch(entry.name) and entry.is_file())
    posters = _posters(Path(chat).read_bytes() for chat in chats if chat.stat().st_size < MAX_CHAT_BYTES)
    for entry in entries:
        path = Path(entry.path)
        if entry.is_dir():
            if path.resolve() not in seen and not os.path.exists(path / STORE_NAME):
                yield from _folder(path, seen)
        elif not LITTER.fullmatch(entry.name) and path not in seen:
            for source in _file(path, named=False):
                yield source._replace(sender=posters[entry.name]) if entry.name in posters else source


def _file(path: Path, *, named: bool) -> Iterator[Source]:
    try:
        status = path.stat()
        if not path.is_file():
            return
        with path.open("rb") as file:
            start = file.read(4)
        if not named and _is_note(path.name, start):
            return
        if start.startswith(b"PK"):
            yield from _archive(path)
        else:
            yield Source(path, None, f"{status.st_size} {status.st_mtime_ns}", _fault_by_name(path.name))
    except OSError as error:
        yield Source(path, None, "", FILE_CLOSED(error=error.strerror))
    except (zipfile.BadZipFile, zlib.error, NotImplementedError):
        yield Source(path, None, "", ARCHIVE_DAMAGED)


def _fault_by_name(name: str) -> str:
    return NOT_A_SCAN if PurePosixPath(name).suffix.lower() in CHAT_MEDIA else ""


def _is_note(name: str, start: bytes) -> bool:
    return PurePosixPath(name).suffix.lower() in NOTES and not start.startswith(SCAN_SIGNATURES)


def _archive(path: Path) -> Iterator[Source]:
    with zipfile.ZipFile(path) as archive:
        members = {member.filename: member for member in archive.infolist() if not member.is_dir()}
        repeated = len(members) < sum(not member.is_dir() for member in archive.infolist())
        chats = (
            m
            for m in members.values()
            if CHAT.fullmatch(PurePosixPath(m.filename).name) and not m.flag_bits & 1
        )
        posters = _posters(archive.read(chat) for chat in chats if chat.file_size < MAX_CHAT_BYTES)
    names = [n for n in members if not LITTER.fullmatch(PurePosixPath(n).name) and not _is_note(n, b"")]
    if len(names) > MAX_ARCHIVE_FILES:
        yield Source(path, None, "", ARCHIVE_TOO_FULL(most=MAX_ARCHIVE_FILES))
    elif repeated:
        yield Source(path, None, "", ARCHIVE_NAME_TWICE)
    elif not names:
        yield Source(path, None, "", ARCHIVE_EMPTY)
    else:
        for name in sorted(names, key=_in_natural_order):
            yield Source(
                path,
                name,
                f"{members[name].file_size} {members[name].CRC}",
                _fault_by_name(name),
                posters.get(PurePosixPath(name).name, ""),
            )

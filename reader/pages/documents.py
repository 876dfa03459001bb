"""Opens a source by its content, whatever its name ends in."""

import hashlib
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from io import BytesIO
from pathlib import Path
from typing import IO, Protocol, cast

from pypdfium2 import PdfiumError

from formkit.errors import InputError
from formkit.reasons import worded
from reader.arrays import Grey
from reader.pages.images import ImageFile
from reader.pages.limits import MAX_ARCHIVED_FILE_MB, MAX_PAGES_IN_FILE, UnreadableError
from reader.pages.pdfs import PdfFile
from reader.pages.reasons import (
    ARCHIVE_IN_ARCHIVE,
    ARCHIVE_LOCKED,
    ARCHIVED_TOO_LARGE,
    FILE_DAMAGED,
    FILE_EMPTY,
    FILE_TOO_LONG,
)
from reader.pages.sources import Source

MAX_REFERENCE_PAGES = 100
# What decoders raise on a damaged file.
DAMAGE = (
    OSError, ValueError, EOFError, SyntaxError, TypeError, KeyError, IndexError, NotImplementedError,
    struct.error, zlib.error, zipfile.BadZipFile, PdfiumError,
)  # fmt: skip


class Document(Protocol):
    pages: int

    def views(self, index: int) -> Iterator[Grey]: ...
    def upright(self, index: int) -> Grey: ...
    def close(self) -> None: ...


@contextmanager
def _naming_damage() -> Iterator[None]:
    try:
        yield
    except DAMAGE as error:
        raise UnreadableError(FILE_DAMAGED(error=str(error))) from error


class Opener:
    """Keeps the last archive and document open, so that each page of a long one costs the same."""

    def __init__(self) -> None:
        self._archive: zipfile.ZipFile | None = None
        self._current: tuple[Source, Document] | None = None

    def _bytes(self, source: Source) -> IO[bytes]:
        if source.fault:
            raise UnreadableError(source.fault)
        if source.member is None:
            return source.path.open("rb")
        if self._archive is None or self._archive.filename != str(source.path):
            self.close()
            self._archive = zipfile.ZipFile(source.path)
        member = self._archive.getinfo(source.member)
        if member.flag_bits & 1:
            raise UnreadableError(ARCHIVE_LOCKED)
        if member.file_size > MAX_ARCHIVED_FILE_MB * 2**20:
            raise UnreadableError(ARCHIVED_TOO_LARGE(most=MAX_ARCHIVED_FILE_MB))
        return BytesIO(self._archive.read(member))

    def digest(self, source: Source) -> str:
        with _naming_damage(), self._bytes(source) as file:
            return hashlib.file_digest(cast(BytesIO, file), "sha256").hexdigest()[:32]

    def document(self, source: Source) -> Document:
        if self._current is None or self._current[0] != source:
            self._close_document()
            with _naming_damage(), ExitStack() as on_failure:
                file = on_failure.enter_context(self._bytes(source))
                start = file.read(1024)
                if not start:
                    raise UnreadableError(FILE_EMPTY)
                if start.startswith(b"PK\3\4"):
                    raise UnreadableError(ARCHIVE_IN_ARCHIVE)
                document: Document = PdfFile(file) if b"%PDF-" in start else ImageFile(file)
                self._current = source, document
                on_failure.pop_all()
        if self._current[1].pages > MAX_PAGES_IN_FILE:
            raise UnreadableError(FILE_TOO_LONG(most=MAX_PAGES_IN_FILE))
        return self._current[1]

    def views(self, source: Source, index: int) -> Iterator[Grey]:
        with _naming_damage():
            yield from self.document(source).views(index)

    def _close_document(self) -> None:
        if self._current:
            self._current[1].close()
        self._current = None

    def close(self) -> None:
        self._close_document()
        if self._archive:
            self._archive.close()
        self._archive = None


def load_reference(path: Path) -> list[Grey]:
    """The pages of a picture or PDF of someone else's form."""
    if not path.is_file():
        raise InputError(f"There is no file {path}. Check the path.")
    opener = Opener()
    try:
        with _naming_damage():
            document = opener.document(Source(path, None, ""))
            if document.pages > MAX_REFERENCE_PAGES:
                raise UnreadableError(f"it has over {MAX_REFERENCE_PAGES} pages; give one copy of the form")
            return [document.upright(index) for index in range(document.pages)]
    except UnreadableError as error:
        raise InputError(f"{path}: {worded(str(error))}.") from error
    finally:
        opener.close()

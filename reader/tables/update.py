"""Brings a CSV file or the workbook up to date, making only the rows of changed blocks afresh."""

import json
import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from hashlib import sha256
from io import BytesIO, StringIO
from pathlib import Path
from typing import IO, Any

from formkit.files import held_open, replacing
from reader.store.blocks import Block, Blocks
from reader.tables.cache import Cache
from reader.tables.csv import write_rows
from reader.tables.rows import FolderTable, Table
from reader.tables.xlsx.workbook import new_workbook
from reader.tables.xlsx.worksheet import Piece, PieceMaker
from reader.tables.xlsx.zip_pieces import Digest

MOST_APPENDED = 32
"""Blocks. They are held in memory and go out in one write, so that the file is hardly ever seen half made."""


def _topic(table: FolderTable) -> str:
    """Another version of a form may bring other columns, and then every row is another."""
    columns = json.dumps([column[:2] for column in table.columns])
    return f"{table.name} {sha256(columns.encode()).hexdigest()[:16]}"


def _earlier(path: Path, wanted: bool) -> AbstractContextManager[IO[bytes]]:
    return path.open("rb") if wanted else nullcontext(BytesIO())


def _bytes_at(file: IO[bytes], start: int, size: int) -> bytes:
    file.seek(start)
    return file.read(size)


def update_csv(table: FolderTable, path: Path, every: Blocks, cache: Cache) -> None:
    """A block's cache entry is where its bytes stand in the file. The first block's begin with the header."""
    topic, blocks = _topic(table), every[table.kind]
    known = [cache.recall(topic, block) for block in blocks]
    if all(known):
        return

    def fresh(block: Block) -> bytes:
        rows = Table(table.name, table.columns, lambda: table.rows(block.places))
        write_rows(rows, text := StringIO(newline=""), header=block is blocks[0])
        return text.getvalue().encode()

    kept, made = known.index(None), {}
    if kept and not any(known[kept:]) and len(blocks) - kept <= MOST_APPENDED:
        start, made = sum(known[kept - 1]), {block: fresh(block) for block in blocks[kept:]}
        if _extend(path, start, b"".join(made.values())):
            for block, data in made.items():
                cache.note(topic, block, [start, len(data)])
                start += len(data)
            return
    with replacing(path) as scratch, scratch.open("wb") as file, _earlier(path, any(known)) as earlier:
        for block, extent in zip(blocks, known, strict=True):
            data = _bytes_at(earlier, *extent) if extent else made.get(block) or fresh(block)
            cache.note(topic, block, [file.tell(), len(data)])
            file.write(data)


def _extend(path: Path, start: int, ending: bytes) -> bool:
    """Give the file this ending from `start` on, if that only adds to what is there."""
    try:
        file = path.open("r+b")
    except PermissionError as error:
        raise held_open(path) from error
    with file:
        if not ending.startswith(there := _bytes_at(file, start, len(ending) + 1)):
            return False
        file.write(ending[len(there) :])
        file.flush()
        os.fsync(file.fileno())
    return True


def update_workbook(tables: list[FolderTable], path: Path, every: Blocks, cache: Cache) -> None:
    """The cache lists a block's pieces. A ZIP archive cannot grow in the middle, so the rest is copied."""
    topics = [_topic(table) for table in tables]
    known = [
        {block: cache.recall(topic, block) for block in every[table.kind]}
        for table, topic in zip(tables, topics, strict=True)
    ]
    kept = [cached is not None for of_table in known for cached in of_table.values()]
    if all(kept):
        return
    with replacing(path) as scratch, new_workbook(scratch) as book, _earlier(path, any(kept)) as earlier:
        for table, topic, of_table in zip(tables, topics, known, strict=True):
            maker = PieceMaker(table.columns)
            with book.table(table.name, table.columns) as add:
                for block, cached in of_table.items():
                    pieces = (
                        maker.pieces(table.rows(block.places)) if cached is None else _copied(earlier, cached)
                    )
                    cache.note(
                        topic, block, [(add(piece), len(piece.packed), *piece[1:]) for piece in pieces]
                    )


def _copied(earlier: IO[bytes], cached: list[Any]) -> Iterator[Piece]:
    for start, size, digest, rows, widths in cached:
        yield Piece(_bytes_at(earlier, start, size), Digest(*digest), rows, widths)

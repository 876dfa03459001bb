"""Looks for what a purge should have left nowhere."""

import json
import sqlite3
import zipfile
from contextlib import closing

import pypdfium2 as pdfium

from reader.store.database import Store


def _in_pdf(pdf):
    with pdfium.PdfDocument(pdf) as document:
        yield from (bytes(document.get_attachment(n).get_data()) for n in range(document.count_attachments()))
        yield from (page.get_textpage().get_text_range().replace(" ", "").encode() for page in document)


def _in_store(file):
    with closing(sqlite3.connect(file)) as db:
        for (readings,) in db.execute("SELECT readings FROM scans"):
            yield "".join(next(iter(odds)) for odds, *_ in json.loads(readings)).encode()
        for (pdf,) in db.execute("SELECT pdf FROM forms"):
            yield from _in_pdf(pdf)


def traces(folder, *texts):
    """Those of the texts that are in any file's bytes, in a workbook, in a PDF or in the readings."""
    content = []
    for file in [path for path in folder.rglob("*") if path.is_file()]:
        content.append(file.read_bytes())
        if file.suffix == ".xlsx":
            with zipfile.ZipFile(file) as book:
                content += map(book.read, book.namelist())
        elif file.suffix == ".pdf":
            content += _in_pdf(content[-1])
    for file in folder.rglob("results.sqlite"):
        content += _in_store(file)
    return [text for text in texts if any(text.encode() in part for part in content)]


def stored(folder, query):
    with Store(folder) as store:
        return [row[0] for row in store.rows(query)]

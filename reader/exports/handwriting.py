"""Puts the pictures of text and signature fields into an export."""

import re
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

from reader.exports.base import Exported
from reader.exports.bundle import NewFile
from reader.exports.dataset import Dataset

THREADS, SHEETS_AT_ONCE = 3, 100


def file_name(path: str) -> str:
    """`members[3].name` becomes `members.3.name.jpg`."""
    return re.sub(r"[\[\].]+", ".", path) + ".jpg"


def picture_name(sheet: str, path: str) -> str:
    return f"pictures/{sheet}/{file_name(path)}"


def save_pictures(data: Dataset, new_file: NewFile, exported: Exported) -> dict[str, str]:
    """Returns, by sheet, the paths of the fields that have one, joined by spaces to save memory."""
    saved, sheets = {}, data.sheets()
    exported.counts["pictures"] = 0
    with ThreadPoolExecutor(THREADS) as pool:  # decoding the pages is most of the work, and frees the GIL
        while some := list(islice(sheets, SHEETS_AT_ONCE)):
            cutting = {sheet.id: pool.submit(data.cutter(sheet)) for sheet in some}
            for sheet, cut in cutting.items():
                for path, jpeg in cut.result().items():
                    with new_file(picture_name(sheet, path)) as file:
                        file.write(jpeg)
                saved[sheet] = " ".join(cut.result())
                exported.counts["pictures"] += len(cut.result())
    return saved

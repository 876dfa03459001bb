"""Finds sheets by a value, a file's name or their id."""

from formkit.drawing.style import ascii_digits
from formkit.files import Json
from reader.review.request import Request
from reader.sheets.open_page import OpenLeaf
from reader.store.database import Store

MAX_HITS = 50
LEAVES = """
    SELECT id FROM leaves WHERE sheet IS NOT NULL AND number > :after AND (
        sheet = :text
        OR id IN (SELECT leaf FROM captures JOIN pages USING (id) JOIN files ON files.number = pages.file
                  WHERE name LIKE :pattern ESCAPE '\\')
        OR (:odd OR entries LIKE :value ESCAPE '\\') AND EXISTS (
            SELECT 1 FROM json_each(entries) WHERE json_extract(value, '$[0]') LIKE :value ESCAPE '\\'))
    ORDER BY number LIMIT :limit"""


def search(store: Store, request: Request) -> Json:
    """With no text, all pages. `after` goes on from an earlier answer."""
    text = request.text("text", "").strip()
    wanted = _as_stored(text)
    parameters = {
        "text": text,
        "pattern": _containing(text),
        "value": _containing(wanted),
        "odd": any(char in '"\\' for char in wanted),  # the packed entries escape these
        "after": request.get("after", int, 0),
        "limit": MAX_HITS + 1,
    }
    leaves = [OpenLeaf(store, id) for (id,) in store.db.execute(LEAVES, parameters).fetchall()]
    return {
        "hits": [_hit(leaf, wanted.casefold()) for leaf in leaves[:MAX_HITS]],
        "after": leaves[MAX_HITS - 1].row["number"] if len(leaves) > MAX_HITS else None,
    }


def _as_stored(text: str) -> str:
    """A number may be typed in any script, and in groups."""
    digits = text.replace(" ", "")
    return ascii_digits(digits) if digits.isdecimal() else text


def _containing(text: str) -> str:
    return "%" + "".join(f"\\{char}" if char in "%_\\" else char for char in text) + "%"


def _hit(leaf: OpenLeaf, wanted: str) -> Json:
    matches = [[path, e.value] for path, e in leaf.entries.items() if wanted and wanted in e.value.casefold()]
    doubts = leaf.store.one("SELECT count(*) FROM doubts WHERE leaf = ?", leaf.id)
    return leaf.heading() | {"matches": matches[:3], "doubts": doubts, "note": leaf.row["note"]}

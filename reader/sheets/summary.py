"""How a results folder stands after a command."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

from reader.sheets import views
from reader.store.database import Store
from reader.store.decisions import is_dismissed


@dataclass(frozen=True)
class Summary:
    pages: Counter[str]
    """How many of the pages given have each status."""

    new_pages: int
    unread: list[views.PageRecord]
    """The pages given that failed or are foreign, but for those that a person set aside."""

    remarks: list[views.PageRecord]
    """The pages given that were read, but lack their other pages or may be there twice."""

    sheets: int
    doubts: int
    """Values that await review. Like `sheets`, it counts the whole folder."""


def summarise(store: Store, batch: str | None = None, paths: Collection[str] | None = None) -> Summary:
    """`paths` are the files given; by default all."""
    counts: Counter[str] = Counter()
    new, unread, remarks = 0, [], []
    for page in views.pages(store) if paths is None else views.pages_of_files(store, paths):
        counts[page.status] += 1
        new += page.batch == batch
        if page.status in ("failed", "foreign") and not is_dismissed(store, page.id):
            unread.append(page)
        elif page.status == "read" and page.reason:
            remarks.append(page)
    doubts = store.one("SELECT count(*) FROM doubts")
    return Summary(counts, new, unread, remarks, views.count_sheets(store), doubts)

"""How a results folder stands after a command."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

from reader.pages.reasons import NOT_A_SCAN
from reader.sheets import views
from reader.store.database import Store
from reader.store.decisions import NOT_A_FORM, TAKEN_AGAIN, set_aside_as
from reader.store.sheet_pages import count_sheets
from reader.store.tasks import DUPLICATE, LOOSE, count_doubts, count_tasks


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

    pages_to_settle: int
    """Pages that a person must join to others, or compare with a possible duplicate, in the whole folder."""

    notes: list[str]
    """What the user should know about the forms."""


def summarise(
    store: Store, batch: str | None = None, paths: Collection[str] | None = None, notes: Iterable[str] = ()
) -> Summary:
    """`paths` are the files given; by default all."""
    counts: Counter[str] = Counter()
    new, unread, remarks = 0, [], []
    for page in views.pages(store) if paths is None else views.pages_of_files(store, paths):
        counts[page.status] += 1
        new += page.batch == batch
        if (
            page.status in ("failed", "foreign")
            and page.why != NOT_A_SCAN
            and set_aside_as(store, page.id) not in (NOT_A_FORM, TAKEN_AGAIN)
        ):
            unread.append(page)
        elif page.status == "read" and page.why:
            remarks.append(page)
    doubts = count_doubts(store)
    return Summary(
        counts,
        new,
        unread,
        remarks,
        count_sheets(store),
        doubts,
        count_tasks(store, LOOSE) + count_tasks(store, DUPLICATE),
        [*notes, *_form_notes(store)],
    )


def _form_notes(store: Store) -> Iterator[str]:
    for form in views.forms(store):
        if withheld := sorted(
            {n for each in form.versions for n, entries in each.spec.lists.items() if not entries}
        ):
            yield (
                f"A PDF does not carry its form's lists, and {form.id} needs: {', '.join(withheld)}. "
                f"The values that depend on them are flagged. Put {form.id}.template.json, which was made "
                "with the PDF, beside it, and read again."
            )
        for column in filter(form.has_several_units, form.reworded):
            units = ", ".join(dict.fromkeys(wording.unit or "none" for wording in form.reworded[column]))
            yield f"{column} of {form.id} was printed with several units: {units}. The tables say which."
        if reworded := ", ".join(form.reworded):
            yield (
                f"Not all sheets of {form.id} have the same words for: {reworded}. "
                "The column printed_as says what each sheet has."
            )

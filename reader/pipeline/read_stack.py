"""Reads a stack of scans into a results folder, adding only what is new."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from formkit.errors import InputError
from formkit.template.files import Form
from reader.outcomes import Unread
from reader.pages.documents import Opener
from reader.pages.limits import UnreadableError
from reader.pages.reasons import NOT_A_SCAN
from reader.pages.sources import Source
from reader.pipeline.workers import Job, Outcome, Workers
from reader.publish import publish
from reader.sheets.added_fields import extends, same_print
from reader.sheets.intake import Intake, new_batch
from reader.sheets.refresh import refresh_all
from reader.sheets.summary import Summary, summarise
from reader.store.database import Store, now
from reader.store.pages import File, is_finished, settled_parts
from reader.store.senders import record_sender
from reader.store.settings import MODEL, REVIEW_BELOW

Progress = Callable[[int, int], None]
"""Is told how many pages are done, and how many there are as far as is known."""

BYTES_FOR_A_WORKER = 6_000_000
"""A stack has to be this large for another process to earn its start."""

PAGES_A_COMMIT = 8
WORKER_MEMORY = 400_000_000
MAX_JOBS = 12
"""About as many as the one process that writes the store keeps up with."""


class BusyError(InputError):
    """Another program is adding pages to the folder."""


class Page(NamedTuple):
    file: File
    number: int
    sender: str
    known: Sequence[Unread | None] = ()
    """For a page that needs no reading: its fault, or None for each paper that the store knows it to show."""


@contextmanager
def sole_writer(folder: Path) -> Iterator[Store]:
    """The store, for a command that adds pages. Review may go on beside it, but no second such command."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / ".reading.lock").acquire(blocking=False)
    except Timeout as error:
        raise BusyError(
            f"Another formkit is adding pages to {folder}. Let it finish, then run this again."
        ) from error
    with lock, Store(folder, create=True) as store:
        yield store


def read_stack(
    sources: Sequence[Source],
    forms: Sequence[Form],
    out: Path,
    *,
    jobs: int | None = None,
    model: Path | None = None,
    review_below: float | None = None,
    progress: Progress = lambda done, total: None,
) -> Summary:
    if review_below is not None and not 0 <= review_below <= 1:
        raise InputError(f"The confidence below which to review is {review_below}. Give one from 0 to 1.")
    model = model and model.resolve()
    _refuse_unknown_numerals(forms, model)
    forms = latest_forms(forms)
    with sole_writer(out) as store:
        pdfs = {form.template.fingerprint: form.pdf for form in forms}
        intake = Intake(store, [form.template for form in forms], lambda each: pdfs[each].read_bytes())
        with store.writing():
            intake.update_known_forms()
            MODEL.set(store, str(model or ""))
            if review_below is not None and REVIEW_BELOW.set(store, review_below):
                refresh_all(store)
        unfinished = [source for source in sources if not is_finished(store, source.name, source.stamp)]
        batch = new_batch()
        with Workers(jobs or _default_jobs(unfinished), forms, model) as workers, closing(Opener()) as opener:
            work = (page for source in unfinished for page in _pages_of(source, opener, store))
            outcomes = _reporting(workers.read(work), len(unfinished), progress)
            while handful := list(islice(outcomes, PAGES_A_COMMIT)):
                with store.writing():
                    for page, outcome in handful:
                        for part, paper in enumerate(outcome or page.known):
                            intake.add_page(page.file, page.number, paper, batch, now(), part)
                            if page.sender:
                                record_sender(store, page.file.page_id(page.number, part), page.sender)
        with store.writing():
            intake.finish()
        publish(store)
        return summarise(store, batch, {source.name for source in sources}, intake.notes)


def latest_forms(forms: Sequence[Form]) -> list[Form]:
    """A folder of forms keeps an adopted form's earlier versions, whose print is the same."""
    return [form for form in forms if not any(_replaces(other, form) for other in forms)]


def _replaces(new: Form, old: Form) -> bool:
    return extends(new.template, old.template) and same_print(
        new.template, new.pdf.read_bytes(), old.pdf.read_bytes()
    )


def _reporting(
    outcomes: Iterable[tuple[Page, Outcome | None]], total: int, progress: Progress
) -> Iterator[tuple[Page, Outcome | None]]:
    """`total` starts as the number of files, and grows as their pages become known."""
    for done, (page, outcome) in enumerate(outcomes, 1):
        total += page.file.pages - 1 if page.number == 1 else 0
        progress(done, total)
        yield page, outcome


def _refuse_unknown_numerals(forms: Sequence[Form], model: Path | None) -> None:
    wanted = {cell.numerals for form in forms for page in form.template.pages for cell in page.cells}
    if model or wanted - {(), ("latin",)}:
        from reader.recognition.digits import digit_reader

        for numerals in sorted(wanted - {()}):
            digit_reader(model).refuse_unknown(numerals)


def _default_jobs(sources: Sequence[Source]) -> int:
    worth = max(sum(source.size for source in sources) // BYTES_FOR_A_WORKER, len(sources) // 16)
    if worth < 2:
        return 1
    import psutil

    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return int(max(1, min(cores, worth, psutil.virtual_memory().available // WORKER_MEMORY, MAX_JOBS)))


def _pages_of(source: Source, opener: Opener, store: Store) -> Iterator[tuple[Page, Job | None]]:
    file = File(source.name, "", source.stamp, 1)
    try:
        file = file._replace(digest=opener.digest(source))
        file = file._replace(pages=opener.document(source).pages)
    except UnreadableError as error:
        yield (
            Page(
                file,
                1,
                source.sender,
                [Unread("foreign" if str(error) == NOT_A_SCAN else "failed", str(error))],
            ),
            None,
        )
        return
    for number in range(1, file.pages + 1):
        known = [None] * settled_parts(store, file, number)
        yield Page(file, number, source.sender, known), None if known else Job(source, number - 1)

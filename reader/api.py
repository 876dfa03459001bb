"""The reader for Python programs. The command line uses nothing else for these jobs."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from os import PathLike
from pathlib import Path
from typing import Self

from formkit.errors import InputError
from formkit.files import AnyPath
from formkit.template.files import Form, find_forms
from reader.exports.base import Exported
from reader.exports.base import Options as ExportOptions
from reader.exports.run import export
from reader.pages.arrivals import Arrivals
from reader.pages.sources import list_sources
from reader.pipeline.read_stack import BusyError, Progress, read_stack, sole_writer
from reader.privacy.plan import Plan as PurgePlan
from reader.privacy.plan import PurgeOptions, plan_purge
from reader.publish import HeldOpenError, publish
from reader.purge import purge
from reader.sending.base import SendOptions, SendPlan, SendReport
from reader.sheets import views
from reader.sheets.decide import correct
from reader.sheets.entries import Entry
from reader.sheets.merge import merge_into
from reader.sheets.summary import Summary, summarise
from reader.sheets.views import PageRecord, Sheet
from reader.store.database import Store

__all__ = [
    "Entry",
    "ExportOptions",
    "Exported",
    "PageRecord",
    "PurgeOptions",
    "PurgePlan",
    "Results",
    "SendOptions",
    "SendPlan",
    "SendReport",
    "Sheet",
    "Summary",
    "merge",
    "read",
    "save_secret",
    "saved_secret",
    "simulate",
    "watch",
]


def _paths(places: AnyPath | Iterable[AnyPath]) -> list[Path]:
    return [Path(places)] if isinstance(places, str | PathLike) else [Path(place) for place in places]


def _forms(forms: AnyPath | Form | Iterable[AnyPath | Form]) -> list[Form]:
    given = [forms] if isinstance(forms, str | PathLike | Form) else forms
    return find_forms(form.pdf if isinstance(form, Form) else form for form in given)


def read(
    scans: AnyPath | Iterable[AnyPath],
    forms: AnyPath | Form | Iterable[AnyPath | Form],
    out: AnyPath,
    *,
    jobs: int | None = None,
    model: AnyPath | None = None,
    review_below: float | None = None,
    root: AnyPath | None = None,
    progress: Progress = lambda done, total: None,
) -> Summary:
    """Read files, folders and archives of scans into the results folder `out`.

    Files below `root` are named by their path from there. Workers are fresh processes,
    so a script must call this under `if __name__ == "__main__":`.
    """
    found = _forms(forms)
    skip = [Path(out), *(form.pdf for form in found)]
    if not (sources := list_sources(given := _paths(scans), skip, Path(root) if root else None)):
        raise InputError(
            f"There are no scans in {', '.join(map(str, given))}. Give pictures, PDFs or ZIP archives."
        )
    return read_stack(
        sources, found, Path(out),
        jobs=jobs, model=Path(model) if model else None, review_below=review_below, progress=progress,
    )  # fmt: skip


def watch(
    scans: AnyPath | Iterable[AnyPath],
    forms: AnyPath | Form | Iterable[AnyPath | Form],
    out: AnyPath,
    *,
    jobs: int | None = None,
    model: AnyPath | None = None,
    review_below: float | None = None,
) -> Iterator[Summary | InputError]:
    """As `read`, without end: a summary for each lot of files that has arrived whole.

    What merely holds it up, such as a workbook that is open in Excel, is yielded, and tried again later.
    """
    given = [forms] if isinstance(forms, str | PathLike | Form) else list(forms)
    pdfs = [form.pdf for form in _forms(given)]
    folder = Arrivals(_paths(scans), skip=[Path(out), *pdfs])
    told = ""
    for files in folder.lots():
        try:
            yield read_stack(
                files,
                _forms(given),
                Path(out),
                jobs=jobs,
                model=Path(model) if model else None,
                review_below=review_below,
            )
            told = ""
        except (BusyError, HeldOpenError) as error:
            folder.put_back(files)
            if str(error) != told:
                told = str(error)
                yield error


def simulate(
    form: Form,
    out: AnyPath,
    *,
    count: int = 10,
    capture: str = "flatbed",
    handwriting: AnyPath | Iterable[AnyPath] = (),
    dpi: float = 300,
    seed: int = 0,
    blank: bool = False,
    habits: int = 0,
    progress: Progress = lambda done, total: None,
) -> Path:
    """Fill the form in and scan it, as `formkit simulate` does. Returns the truth's path."""
    from reader.simulation import stack
    from reader.simulation.handwriting import TEST, load_set

    sets = [load_set(path, TEST) for path in _paths(handwriting)]
    return stack.simulate(
        form, Path(out), count=count, capture=capture, handwriting=sets,
        dpi=dpi, seed=seed, blank=blank, habits=habits, progress=progress,
    )  # fmt: skip


def merge(folders: AnyPath | Iterable[AnyPath], out: AnyPath) -> Summary:
    """Add the pages and decisions of results folders to `out`, which may hold results already."""
    sources = [folder for folder in _paths(folders) if folder.resolve() != Path(out).resolve()]
    with ExitStack() as opened:
        # All are opened first, so that a wrong folder is refused before anything is changed.
        stores = [opened.enter_context(Store(folder, read_only=True)) for folder in sources]
        store = opened.enter_context(sole_writer(Path(out)))
        notes = [note for source in stores for note in merge_into(store, source)]
        publish(store)
        return summarise(store, notes=dict.fromkeys(notes))


def saved_secret(options: SendOptions) -> str | None:
    """The server's password or token, from FORMKIT_SECRET or the system's keyring."""
    from reader.sending import secrets

    return secrets.saved_secret(options)


def save_secret(options: SendOptions, secret: str) -> None:
    """In the system's keyring."""
    from reader.sending import secrets

    secrets.save_secret(options, secret)


class Results:
    """A results folder. Use it in a `with` block, at whose end its tables are brought up to date."""

    def __init__(self, folder: AnyPath) -> None:
        self.store = Store(Path(folder))
        self._corrected = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self.store:
            if self._corrected:
                publish(self.store)

    def pages(self) -> Iterator[PageRecord]:
        return views.pages(self.store)

    def sheets(self, form: str | None = None) -> Iterator[Sheet]:
        return views.sheets(self.store, form)

    def summary(self) -> Summary:
        return summarise(self.store)

    def correct(self, sheet: str, field: str, value: str, *, operator: str, insist: bool = False) -> None:
        """Record what a person read. It outlasts rescans and merges.

        As in review, a value that breaks a rule is refused unless you `insist`.
        """
        correct(self.store, sheet, field, value, operator=operator, insist=insist)
        self._corrected = True

    def export(self, format: str, out: AnyPath, options: ExportOptions | None = None) -> Exported:
        return export(self.store, format, Path(out), options)

    def plan_send(self, options: SendOptions) -> SendPlan:
        """Says what would go and where, and connects to nothing."""
        from reader.sending.run import plan_send  # reading pages should not wait for the HTTP client to load

        return plan_send(self.store, options)

    def send(
        self, options: SendOptions, secret: str, progress: Progress = lambda done, total: None
    ) -> SendReport:
        """Sends what is new or corrected. After any failure, the same call carries on."""
        from reader.sending.run import send

        return send(self.store, options, secret, progress)

    def plan_purge(self, options: PurgeOptions) -> PurgePlan:
        """Says what would go, and changes nothing."""
        return plan_purge(self.store, options)

    def purge(self, plan: PurgePlan) -> list[str]:
        """It cannot be undone. Returns what is left for the user to do."""
        return purge(self.store, plan)

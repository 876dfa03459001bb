"""The class that export formats extend, what they are asked, and what they answer."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar

from reader.exports.dataset import Dataset
from reader.sheets.entries import REVIEW
from reader.sheets.views import Sheet
from reader.store.database import Store

LIMITS = frozenset({"period", "date", "batch", "only"})
"""The options that every format takes."""

AWAITING = "values that await review"


@dataclass(frozen=True)
class Options:
    """The options of `formkit export`, under the same names. docs/exports.md explains them."""

    form: str | None = None
    share: str | None = None
    key: Path | None = None
    pictures: bool = False
    changes: bool = False
    phone: str | None = None
    region: str | None = None
    consent: str | None = None
    waive_consent: bool = False
    column: Sequence[str] = ()
    do_not_call: Sequence[Path] = ()
    may_call: Sequence[Path] = ()
    list_name: str | None = None
    by: Sequence[str] = ()
    month: str | None = None
    odk_id: str | None = None
    odk_version: str | None = None
    afresh: bool = False
    period: str | None = None
    date: str | None = None
    batch: str | None = None
    only: Sequence[str] = ()
    spec: Path | None = None
    every: str | None = None
    trace: bool = False
    mapping: Path | None = None
    metadata: Sequence[Path] = ()
    provisional: bool = False


@dataclass
class Exported:
    """What to tell the user. It is printed, so it holds no field's value."""

    counts: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)


class Exporter(ABC):
    """One export. Decorate the class with `register`."""

    name: ClassVar[str]
    takes: ClassVar[frozenset[str]] = frozenset({"form", "share", "key"})
    """The options that it heeds; any other is refused. The dataset sees to these three, and to `LIMITS`."""

    dates_rows_itself: ClassVar[bool] = False
    """Whether it is given the sheets of all periods, and applies the dataset's `span` to its own figures."""

    def __init__(self, options: Options) -> None:
        self.options = options

    def prepare(self, store: Store) -> None:  # noqa: B027
        """Called first, to put into the store what the options ask it to keep."""

    @abstractmethod
    def write(self, data: Dataset, out: Path) -> Exported:
        """The data do not change meanwhile, and the store must not be written to."""

    def remember(self, store: Store) -> None:  # noqa: B027
        """Called once the files are safely written, to record what went out."""


def counted(sheets: Iterable[Sheet], exported: Exported) -> Iterator[Sheet]:
    exported.counts["sheets"] += 0
    for sheet in sheets:
        exported.counts["sheets"] += 1
        if doubts := sum(
            e.status == REVIEW for sheet_page in sheet.pages for e in sheet_page.entries.values()
        ):
            exported.counts[AWAITING] += doubts
        yield sheet

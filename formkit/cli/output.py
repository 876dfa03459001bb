"""What the commands show while they work and when they end."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from reader.api import PageRecord, Summary

LISTED = 8


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[int, int], None]]:
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, refresh_per_second=4) as bar:
        task = bar.add_task(title, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def printable(text: object) -> str:
    """A file's name must not be able to steer the terminal."""
    return "".join(char if char >= " " and not "\x7f" <= char <= "\x9f" else "?" for char in str(text))


def _list(title: str, pages: "list[PageRecord]") -> None:
    if pages:
        print(f"\n{title}")
        for page in pages[:LISTED]:
            print(printable(f"  {page.file}, page {page.page}: {page.reason}"))
        if len(pages) > LISTED:
            print(f"  and {len(pages) - LISTED:,} more, all in pages.csv")


def print_summary(summary: "Summary", out: Path) -> None:
    outcomes = ", ".join(f"{count:,} {status}" for status, count in summary.pages.most_common())
    print(f"{counted(summary.pages.total(), 'page')}: {outcomes}.")
    _list("Not read:", summary.unread)
    _list("Read, but look at these:", summary.remarks)
    for note in summary.notes:
        print(f"\n{printable(note)}")
    print(f"\n{out / 'results.xlsx'} holds {counted(summary.sheets, 'sheet')}.")
    if summary.unread:
        print("Scan the pages that were not read again, and run the same command: it adds only what is new.")
    work = [f"check {counted(summary.doubts, 'value')}"] * bool(summary.doubts)
    work += [f"join or compare {counted(summary.pages_to_settle, 'page')}"] * bool(summary.pages_to_settle)
    if work:
        print(f'A person should {" and ".join(work)}. Next: formkit review "{out}"')
    else:
        print("No value awaits review.")

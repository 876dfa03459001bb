"""The supervisor's view: pages in, work left, each clerk's pace and errors, and what senders still owe."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from itertools import groupby, pairwise

from formkit.files import Json
from reader.pages.reasons import NOT_A_SCAN
from reader.recognition.reasons import BLURRED, CUT_OFF
from reader.review.request import Request
from reader.sheets.error_rates import Rate, rates, wilson_interval
from reader.sheets.tasks import work_left
from reader.store import senders
from reader.store.database import Store
from reader.store.decisions import (
    NOT_A_FORM,
    TAKEN_AGAIN,
    count_by_operator,
    set_aside_as,
    values_decided_since,
)
from reader.store.pages import unread_page
from reader.store.reasons import PAGES_MISSING
from reader.store.sheet_pages import copies_within, count_sheets, last_number

LATELY = timedelta(hours=24)
BREAK_SECONDS = 60
"""A longer gap between two decisions is a break, and does not count against the pace."""

MAX_LISTED = 30
Delivery = tuple[str, str, tuple[str, ...]]
"""Copies of one form and print run that carry the same `qr` values, and so went to one place."""


def overview(store: Store, request: Request) -> Json:
    since = (datetime.now(UTC) - LATELY).isoformat(timespec="seconds")
    total, lately = senders.count_pages(store, since)
    return {
        "pages": total,
        "lately": lately,
        "sheets": count_sheets(store),
        "work": work_left(store),
        "clerks": _clerks(store, since),
        "senders": _senders(store, request),
    }


def _clerks(store: Store, since: str) -> list[Json]:
    times, checks = defaultdict(list), defaultdict[str, list[Rate]](list)
    for name, at in values_decided_since(store, since):
        times[name].append(datetime.fromisoformat(at).timestamp())
    for rate in rates(store):
        checks[rate.operator].append(rate)
    clerks = []
    for name, count in count_by_operator(store).items():
        gaps = [gap for one, other in pairwise(times[name]) if (gap := other - one) <= BREAK_SECONDS]
        checked, wrong = sum(rate.checked for rate in checks[name]), sum(rate.wrong for rate in checks[name])
        clerks.append({
            "name": name, "decisions": count, "lately": len(times[name]),
            "pace": round(3600 * len(gaps) / sum(gaps)) if sum(gaps) else None,
            "checked": checked, "wrong": wrong, "interval": checked and wilson_interval(wrong, checked),
        })  # fmt: skip
    return clerks


def _senders(store: Store, request: Request) -> list[Json]:
    again, language = defaultdict[str, list[Json]](list), request.language
    for sender, id in senders.unread_by_sender(store):
        page, settled = unread_page(store, id), set_aside_as(store, id) in (NOT_A_FORM, TAKEN_AGAIN)
        if page and not settled and page.state.reason != NOT_A_SCAN:
            again[sender].append(
                {"file": page.name, "page": page.page, "reason": language.worded(page.state.reason)}
            )
    deliveries = defaultdict[Delivery, set[str]](set)
    for page_in in senders.sheet_pages_sent(store, (CUT_OFF, BLURRED)):
        notes = [
            note for note in page_in.note.splitlines() if any(each.within(note) for each in PAGES_MISSING)
        ]
        for reason in filter(None, [page_in.flag, *notes]):
            about = {"copy": page_in.copy, "sheet_page": page_in.id, "reason": language.worded(reason)}
            again[page_in.sender].append(about)
        if batch := store.print_runs(page_in.fingerprint).batch_of(page_in.run, page_in.copy):
            key = page_in.fingerprint, page_in.run, _coded(store, page_in.fingerprint, batch.values)
            deliveries[key].add(page_in.sender)
    out = _still_out(store, deliveries)
    return [
        {
            "name": name, "pages": count, "last": last,
            "again": again[name][:MAX_LISTED], "more": max(0, len(again[name]) - MAX_LISTED),
            "out": [
                {"values": key[2], "copies": _ranges(out[key]), "count": len(out[key]),
                 "shared": len(who) > 1}
                for key, who in deliveries.items() if name in who and out[key]
            ],
        }
        for name, count, last in senders.count_by_sender(store)
    ]  # fmt: skip


def _coded(store: Store, fingerprint: str, values: dict[str, str]) -> tuple[str, ...]:
    return tuple(
        values.get(question.name, "") for question in store.template(fingerprint).spec.given_at_printing
    )


def _still_out(store: Store, deliveries: Iterable[Delivery]) -> dict[Delivery, list[int]]:
    """No one says who took which copy, so a sender is shown the rest of each delivery that they sent from."""
    out = {key: list[int]() for key in deliveries}
    for fingerprint in {key[0] for key in out}:
        every = copies_within(store, fingerprint, range(last_number(store) + 1))
        back = {(run, copy) for run, _, copy in every}
        for run in store.template(fingerprint).runs:
            for batch in run.batches:
                if (key := (fingerprint, run.id, _coded(store, fingerprint, batch.values))) in out:
                    out[key] += (copy for copy in batch.numbers if (run.id, copy) not in back)
    return out


def _ranges(numbers: list[int]) -> str:
    runs = [
        [n for _, n in run] for _, run in groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0])
    ]
    shown = [f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs[:MAX_LISTED]]
    return ", ".join(shown + ["…"] * (len(runs) > MAX_LISTED))

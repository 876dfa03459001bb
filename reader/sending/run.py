"""Plans one sending, and carries it out."""

import re
from dataclasses import fields, replace
from urllib.parse import urlsplit

from filelock import FileLock, Timeout

from formkit.errors import InputError, suggest
from reader.exports.odk import fix_time_zone
from reader.exports.run import dataset
from reader.privacy.enforce import enforce_purges
from reader.sending.base import Progress, SendOptions, SendPlan, SendReport
from reader.sending.central import Central
from reader.sending.connection import Connection, StoppedError, checked_address
from reader.sending.figures import FigureSending
from reader.sending.kobo import Kobo
from reader.sending.openrosa import OdkServer
from reader.sending.sheets import SheetSending
from reader.store.database import Store

ODK_SERVERS: dict[str, type[OdkServer]] = {"central": Central, "kobo": Kobo}
OF_SHEETS = {"form", "odk_id", "pictures", "overwrite", "date", "batch"}
TAKES = {
    "central": {*OF_SHEETS, "user", "project", "odk_version"},
    "kobo": {*OF_SHEETS, "submission_url"},
    "dhis2": {"user", "mapping", "spec", "provisional"},
}
"""Beside the options that all take."""

OWN_PAGES = {
    "central": "/(v1|projects|login)",
    "kobo": "/(api|accounts)",
    "dhis2": "/(api|apps|login|dhis-web-[^/]*)",
}
"""People copy an address from the page that they have open."""


def address_of(options: SendOptions) -> str:
    if options.to not in TAKES:
        raise InputError(f'formkit cannot send to "{options.to}". {suggest(options.to, TAKES)}')
    path = urlsplit(address := checked_address(options.url)).path
    return address.removesuffix(path) + re.sub(f"{OWN_PAGES[options.to]}(/.*)?$", "", path)


def _checked(options: SendOptions) -> SendOptions:
    address_of(options)
    for option in fields(options):
        theirs = (
            any(option.name in names for names in TAKES.values()) and option.name not in TAKES[options.to]
        )
        if theirs and getattr(options, option.name) not in (option.default, None):
            raise InputError(
                f"--{option.name.replace('_', '-')} means nothing to {options.to}. Leave it out."
            )
    if (
        options.to == "central"
        and options.project is None
        and (found := re.search(r"/projects/(\d+)", options.url))
    ):
        return replace(options, project=int(found[1]))
    return options


def _sending(store: Store, options: SendOptions) -> SheetSending | FigureSending:
    address, kind = address_of(options := _checked(options)), ODK_SERVERS.get(options.to)
    enforce_purges(store)
    with store.noting():
        fix_time_zone(store)
    with store.snapshot():
        data = dataset(store, options.for_export(), dating=kind is not None)
        sending = (
            SheetSending(data, kind, address, options) if kind else FigureSending(data, address, options)
        )
    sending.plan.counts.update(data.limits.counts())
    sending.plan.notes += data.limits.notes()
    return sending


def plan_send(store: Store, options: SendOptions) -> SendPlan:
    return _sending(store, options).plan


def send(store: Store, options: SendOptions, secret: str, progress: Progress) -> SendReport:
    report = SendReport()
    try:
        with FileLock(store.folder / ".sending.lock", timeout=0):
            if (sending := _sending(store, options)).plan.empty:
                return report
            store.sync(every_change=True)
            with Connection(address_of(options), secret, options.timeout) as connection:
                sending.send(connection, secret, report, progress)
    except Timeout:
        raise InputError(f"{store.folder} is being sent already. Wait until that has ended.") from None
    except StoppedError as error:
        report.stopped = f"{error} What was accepted is noted, and will not be sent twice."
        report.notes.append(report.stopped)
    return report

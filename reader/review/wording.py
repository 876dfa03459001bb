"""Words a sheet's reasons for the screen, where people know a sheet by its file and not by its id."""

import posixpath

from formkit.reasons import details_of
from reader.review.request import Request
from reader.sheets.open_page import OpenPage
from reader.store.decisions import UNREADABLE
from reader.store.reasons import MAY_BE_DUPLICATE
from reader.store.scans import source_of
from reader.store.sheet_pages import rows_of_sheet


def reason_of(sheet_page: OpenPage, reasons: str, request: Request) -> str:
    def one(reason: str) -> str:
        if reason == UNREADABLE:
            return request.language.say("unreadable")
        if MAY_BE_DUPLICATE.within(reason) and not request.own_queue_only:
            for row in rows_of_sheet(sheet_page.store, details_of(reason)["sheet"]):
                if row.page == sheet_page.row.page:
                    file, page = source_of(sheet_page.store, row.shown)
                    return request.language.say(
                        "it may be a second picture of {file}, page {page}",
                        file=posixpath.basename(file),
                        page=page,
                    )
        return request.language.worded(reason)

    return "; ".join(map(one, reasons.splitlines()))

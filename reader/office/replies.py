"""Tells a sender what became of a page, and what to do now. It says nothing of what is written on it."""

from statistics import fmean

from formkit.files import Json
from reader.recognition.reasons import BLURRED, CUT_OFF, TOO_SMALL
from reader.review.languages import Language, noted
from reader.review.request import Request
from reader.sheets.open_page import OpenPage
from reader.store.database import Store
from reader.store.decisions import NOT_A_FORM, TAKEN_AGAIN, set_aside_as
from reader.store.pages import unread_page
from reader.store.reasons import PAGES_MISSING, UNFILLED
from reader.store.scans import sheet_page_of
from reader.store.senders import latest_sent_by, sending_of

DONE, LACKING, AGAIN = "done", "lacking", "again"
"""What is left for the sender: nothing, the sheet's other pages, or a better photo."""

LISTED = 40
FEWEST_BOXES = 2
"""With fewer boxes spoilt, a clerk settles them sooner than the sender takes another photo."""

PLACES = (noted("at the top"), noted("in the middle"), noted("at the foot"))
PHOTO_FAULTS = {
    CUT_OFF: noted("Cut off {place}: take it again."),
    BLURRED: noted("Too blurred {place}: take it again."),
    TOO_SMALL: noted("Too far away {place}: take it again."),
}


def sent(store: Store, request: Request) -> Json:
    """The person's own latest pages, as they stand now."""
    latest = latest_sent_by(store, request.operator, LISTED)
    settled = (NOT_A_FORM, TAKEN_AGAIN)
    ids = (each.page for each in latest if set_aside_as(store, each.page) not in settled)
    return {"name": request.operator, "pages": [_reply(store, id, request.language) for id in ids]}


def replies_to(store: Store, ids: list[str], sender: str, upload: str, language: Language) -> list[Json]:
    """A repeat of one upload, whose answer was lost on the way, gets the first answer again."""
    replies = []
    for id in ids:
        reply = _reply(store, id, language)
        if (first := sending_of(store, id, sender)) and first.upload != upload:
            reply["lines"].insert(0, language.say("You sent this already."))
        replies.append(reply)
    return replies


def refusal(id: str, reason: str, language: Language) -> Json:
    return {"id": id, "state": AGAIN, "title": language.say("Not read"), "lines": [language.worded(reason)]}


def _reply(store: Store, id: str, language: Language) -> Json:
    if page := unread_page(store, id):
        return refusal(id, page.state.reason, language)
    if not sheet_page_of(store, id):
        lines = [language.say("The page is blank.")]
        return {"id": id, "state": LACKING, "title": language.say("Not read"), "lines": lines}
    sheet_page = OpenPage(store, id)
    row, fault = sheet_page.row, _photo_fault(sheet_page, language)
    if row.copy is None:
        title = language.say("Page {page}: read", page=row.page)
    else:
        title = language.say("Copy {copy}, page {page}: read", copy=row.copy, page=row.page)
    lacks = [
        note
        for note in row.note.splitlines()
        if any(each.within(note) for each in (*PAGES_MISSING, UNFILLED))
    ]
    lines = [
        fault,
        *map(language.worded, lacks),
        language.say("This page was in already.") * (row.shown != id),
    ]
    state = AGAIN if fault else LACKING if lacks else DONE
    return {"id": id, "state": state, "title": title, "lines": list(filter(None, lines))}


def _photo_fault(sheet_page: OpenPage, language: Language) -> str:
    """What all pictures of the page together still leave unreadable, and where."""
    for reason, advice in PHOTO_FAULTS.items():
        pairs = zip(sheet_page.page.cells, sheet_page.cells.readings, strict=True)
        tops = [
            cell.box[1] / sheet_page.page.size[1] for cell, reading in pairs if reason.within(reading.doubt)
        ]
        if len(tops) >= FEWEST_BOXES:
            return language.gettext(advice).format(
                place=language.gettext(PLACES[int(fmean(tops) * len(PLACES))])
            )
    return ""

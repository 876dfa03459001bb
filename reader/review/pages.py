"""Pages that need a person as a whole: unread ones, suspected duplicates, and those without their sheet."""

from formkit.errors import InputError
from formkit.files import Json
from reader.review.answers import saved
from reader.review.request import OvertakenError, Request
from reader.review.wording import reason_of
from reader.sheets.decide import decide
from reader.sheets.open_page import OpenPage, pages_of
from reader.sheets.refresh import unsettled_duplicates
from reader.sheets.tasks import unread_pages
from reader.store import decisions as topic
from reader.store.database import Store
from reader.store.decisions import NOT_A_FORM, SCAN_AGAIN, Decision, set_aside_as
from reader.store.pages import GivenPage, has_picture, unread_page
from reader.store.senders import senders_of
from reader.store.sheet_pages import loose_partners
from reader.store.tasks import DUPLICATE, LOOSE, first_tasks

LISTED = 100
MAX_CANDIDATES = 30


def _pages_with(store: Store, task: str) -> list[OpenPage]:
    return [OpenPage(store, id) for id, _ in first_tasks(store, task, LISTED)]


def _unread(store: Store, page: GivenPage, request: Request) -> Json:
    about = {"id": page.id, "file": page.name, "page": page.page, "pictured": has_picture(store, page.id)}
    about["senders"] = senders_of(store, page.id)
    return (
        about
        | page.state._asdict()
        | {"reason": request.language.worded(page.state.reason), "aside": set_aside_as(store, page.id)}
    )


def listing(store: Store, request: Request) -> Json:
    pairs = {
        tuple(row.id for row in sorted((sheet_page.row, other), key=lambda row: row.number)): None
        for sheet_page in _pages_with(store, DUPLICATE)
        for other in unsettled_duplicates(store, sheet_page.id)
    }
    aside, loose = unread_pages(store, dismissed=True)[-LISTED:], _pages_with(store, LOOSE)
    return {
        "unread": [_unread(store, page, request) for page in unread_pages(store)[:LISTED]],
        "dismissed": [_unread(store, page, request) for page in aside],
        "duplicates": [[OpenPage(store, id).heading() for id in pair] for pair in pairs],
        "loose": [page.heading() | {"note": reason_of(page, page.row.note, request)} for page in loose],
        "layouts": [
            {
                "fingerprint": template.fingerprint, "form": template.id, "number": number,
                "title": template.spec.style.wordings(template.spec.title), "size": page.size,
                "boxes": [cell.box for cell in page.cells], "marks": [mark.box for mark in page.marks],
            }
            for template in store.templates()
            for number, page in enumerate(template.pages, 1)
        ],
    }  # fmt: skip


def dismiss(store: Store, request: Request) -> Json:
    """Set a page aside as not a form or, with `again`, as one to be scanned again, which keeps its reason."""
    id = request.text("id")
    if not unread_page(store, id):
        raise OvertakenError("Someone has settled this page in the meantime.")
    verdict = None if request.flag("restore") else SCAN_AGAIN if request.flag("again") else NOT_A_FORM
    return saved(decide(store, id, topic.DISMISS, "", verdict, operator=request.operator))


def pair(store: Store, request: Request) -> Json:
    earlier, later = request.text("earlier"), request.text("later")
    suspected = [row.id for row in unsettled_duplicates(store, later)]
    if OpenPage(store, later).id != later or earlier not in suspected:
        raise OvertakenError("Someone has settled this page in the meantime.")
    verdict = "same" if request.get("same", bool) else "different"
    return saved(decide(store, later, topic.PAIR, earlier, verdict, operator=request.operator))


def candidates(store: Store, request: Request) -> Json:
    """The pages that a loose one may belong with: those of its copy number first, then the nearest."""
    sheet_page = OpenPage(store, request.text("sheet_page"))
    partners = loose_partners(store, sheet_page.row, MAX_CANDIDATES)
    return {"candidates": [OpenPage(store, id).heading() for id in partners]}


def join(store: Store, request: Request) -> Json:
    """Make one sheet of two; or, with no `other`, leave a sheet without its missing pages."""
    sheet_page = OpenPage(store, request.text("sheet_page"))
    if not request.has("other"):
        return saved(decide(store, sheet_page.id, topic.ALONE, "", "yes", operator=request.operator))
    other = OpenPage(store, request.text("other"))
    if sheet_page.template.fingerprint != other.template.fingerprint:
        raise InputError("These pages are of different forms or versions. Choose another page.")
    ours, theirs = (pages_of(store, each.row.sheet) for each in (sheet_page, other))
    if {page.row.page for page in ours} & {page.row.page for page in theirs}:
        raise OvertakenError("Someone has settled this page in the meantime.")
    return saved(
        *(decide(store, page.id, topic.JOIN, "", other.id, operator=request.operator) for page in ours)
    )


def joinings(sheet_page: OpenPage) -> list[Decision]:
    standing = (decision for found in sheet_page.standing.values() for decision in found)
    return [d for d in standing if d.topic == topic.JOIN or (d.topic, d.value) == (topic.PAIR, "same")]


def split(store: Store, request: Request) -> Json:
    """Take back what people joined or called the same on a sheet, so that it is asked again."""
    sheet_pages = pages_of(store, OpenPage(store, request.text("sheet_page")).row.sheet)
    wrong = [decision for sheet_page in sheet_pages for decision in joinings(sheet_page)]
    return saved(*(decide(store, d.scan, d.topic, d.field, None, operator=request.operator) for d in wrong))

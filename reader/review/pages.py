"""Pages that need a person as a whole: unread ones, suspected duplicates, and those without their sheet."""

from formkit.errors import InputError
from formkit.files import Json
from reader.review.answers import saved
from reader.review.request import OvertakenError, Request
from reader.sheets.decide import decide
from reader.sheets.open_page import OpenLeaf, leaves_of
from reader.sheets.refresh import open_suspicions
from reader.sheets.tasks import LOOSE, TWIN, unread_pages
from reader.store import decisions as topic
from reader.store.database import Store
from reader.store.decisions import Decision

LISTED = 100
MAX_CANDIDATES = 30


def _leaves_with(store: Store, task: str) -> list[OpenLeaf]:
    query = "SELECT leaf FROM tasks WHERE kind = ? ORDER BY rank LIMIT ?"
    return [OpenLeaf(store, id) for (id,) in store.rows(query, task, LISTED)]


def listing(store: Store, request: Request) -> Json:
    pairs = {
        tuple(row["id"] for row in sorted((leaf.row, other), key=lambda row: row["number"])): None
        for leaf in _leaves_with(store, TWIN)
        for other in open_suspicions(store, leaf.id)
    }
    return {
        "unread": unread_pages(store)[:LISTED],
        "dismissed": unread_pages(store, dismissed=True)[-LISTED:],
        "twins": [[OpenLeaf(store, id).heading() for id in pair] for pair in pairs],
        "loose": [leaf.heading() | {"note": leaf.row["note"]} for leaf in _leaves_with(store, LOOSE)],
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
    id = request.text("id")
    if not store.one("SELECT 1 FROM pages WHERE id = ? AND status IN ('failed', 'foreign')", id):
        raise OvertakenError("This page has been read in the meantime.")
    verdict = None if request.flag("restore") else "yes"
    return saved(decide(store, id, topic.DISMISS, "", verdict, operator=request.operator))


def pair(store: Store, request: Request) -> Json:
    earlier, later = request.text("earlier"), request.text("later")
    suspected = [row["id"] for row in open_suspicions(store, later)]
    if OpenLeaf(store, later).id != later or earlier not in suspected:
        raise OvertakenError("These two pages were settled in the meantime.")
    verdict = "same" if request.get("same", bool) else "different"
    return saved(decide(store, later, topic.PAIR, earlier, verdict, operator=request.operator))


def candidates(store: Store, request: Request) -> Json:
    """The pages that a loose one may belong with: those of its copy number first, then the nearest."""
    leaf = OpenLeaf(store, request.text("leaf"))
    query = """
        SELECT id FROM leaves WHERE fingerprint = :fingerprint AND sheet = id AND sheet != :sheet
            AND (id IN (SELECT leaf FROM tasks WHERE kind = :loose)
                OR id IN (SELECT capture FROM decisions WHERE topic = :alone))
            AND NOT EXISTS (SELECT 1 FROM leaves AS theirs JOIN leaves AS ours USING (page)
                WHERE theirs.sheet = leaves.id AND ours.sheet = :sheet)
        ORDER BY (run, copy) IS NOT (:run, :copy), copy IS NOT NULL, abs(number - :number - page + :page)
        LIMIT :limit"""
    parameters = dict(leaf.row) | {"loose": LOOSE, "alone": topic.ALONE, "limit": MAX_CANDIDATES}
    rows = store.db.execute(query, parameters).fetchall()
    return {"candidates": [OpenLeaf(store, id).heading() for (id,) in rows]}


def join(store: Store, request: Request) -> Json:
    """Make one sheet of two; or, with no `other`, leave a sheet without its missing pages."""
    leaf = OpenLeaf(store, request.text("leaf"))
    if not request.has("other"):
        return saved(decide(store, leaf.id, topic.ALONE, "", "yes", operator=request.operator))
    other = OpenLeaf(store, request.text("other"))
    if leaf.template.fingerprint != other.template.fingerprint:
        raise InputError("These pages are of different forms or versions. Choose another page.")
    ours, theirs = (leaves_of(store, each.row["sheet"]) for each in (leaf, other))
    if {page.row["page"] for page in ours} & {page.row["page"] for page in theirs}:
        raise OvertakenError("One of these sheets has that page already.")
    return saved(
        *(decide(store, page.id, topic.JOIN, "", other.id, operator=request.operator) for page in ours)
    )


def joinings(leaf: OpenLeaf) -> list[Decision]:
    standing = (decision for found in leaf.standing.values() for decision in found)
    return [d for d in standing if d.topic == topic.JOIN or (d.topic, d.value) == (topic.PAIR, "same")]


def split(store: Store, request: Request) -> Json:
    """Take back what people joined or called the same on a sheet, so that it is asked again."""
    leaves = leaves_of(store, OpenLeaf(store, request.text("leaf")).row["sheet"])
    wrong = [decision for leaf in leaves for decision in joinings(leaf)]
    return saved(
        *(decide(store, d.capture, d.topic, d.field, None, operator=request.operator) for d in wrong)
    )

"""Pages that need a person as a whole: unread ones, suspected duplicates, and those without their sheet."""

from formkit.errors import InputError
from formkit.files import Json
from reader.results import decisions as topic
from reader.results.database import Store
from reader.results.deciding import decide
from reader.results.decisions import Decision, standing_for_page
from reader.results.sheets import open_suspicions
from reader.results.tasks import LOOSE, TWIN
from reader.review.answers import saved
from reader.review.asked import Asked, OvertakenError
from reader.review.leaves import OpenLeaf, leaves_of

LISTED = 100
MAX_CANDIDATES = 30


def unread_pages(store: Store, *, dismissed: bool = False) -> list[Json]:
    query = """
        SELECT id, name AS file, page, status, reason, form, id IN (SELECT id FROM pictures) AS pictured,
            id IN (SELECT capture FROM decisions WHERE topic = ?) AS decided
        FROM pages JOIN files ON files.number = file WHERE status IN ('failed', 'foreign')
        GROUP BY id ORDER BY pages.file, page"""
    return [
        dict(row)
        for row in store.rows(query, topic.DISMISS)
        if bool(row["decided"] and (topic.DISMISS, "") in standing_for_page(store, row["id"])) == dismissed
    ]


def _leaves_with(store: Store, task: str) -> list[OpenLeaf]:
    query = "SELECT leaf FROM tasks WHERE kind = ? ORDER BY rank LIMIT ?"
    return [OpenLeaf(store, id) for (id,) in store.rows(query, task, LISTED)]


def listing(store: Store, asked: Asked) -> Json:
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


def dismiss(store: Store, asked: Asked) -> Json:
    id = asked.text("id")
    if not store.one("SELECT 1 FROM pages WHERE id = ? AND status IN ('failed', 'foreign')", id):
        raise OvertakenError("This page has been read in the meantime.")
    verdict = None if asked.flag("restore") else "yes"
    return saved(decide(store, id, topic.DISMISS, "", verdict, operator=asked.operator))


def pair(store: Store, asked: Asked) -> Json:
    earlier, later = asked.text("earlier"), asked.text("later")
    suspected = [row["id"] for row in open_suspicions(store, later)]
    if OpenLeaf(store, later).id != later or earlier not in suspected:
        raise OvertakenError("These two pages were settled in the meantime.")
    verdict = "same" if asked.get("same", bool) else "different"
    return saved(decide(store, later, topic.PAIR, earlier, verdict, operator=asked.operator))


def candidates(store: Store, asked: Asked) -> Json:
    """The pages that a loose one may belong with: those of its copy number first, then the nearest."""
    leaf = OpenLeaf(store, asked.text("leaf"))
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


def join(store: Store, asked: Asked) -> Json:
    """Make one sheet of two; or, with no `other`, leave a sheet without its missing pages."""
    leaf = OpenLeaf(store, asked.text("leaf"))
    if not asked.has("other"):
        return saved(decide(store, leaf.id, topic.ALONE, "", "yes", operator=asked.operator))
    other = OpenLeaf(store, asked.text("other"))
    if leaf.template.fingerprint != other.template.fingerprint:
        raise InputError("These pages are of different forms or versions. Choose another page.")
    ours, theirs = (leaves_of(store, each.row["sheet"]) for each in (leaf, other))
    if {page.row["page"] for page in ours} & {page.row["page"] for page in theirs}:
        raise OvertakenError("One of these sheets has that page already.")
    return saved(
        *(decide(store, page.id, topic.JOIN, "", other.id, operator=asked.operator) for page in ours)
    )


def joinings(leaf: OpenLeaf) -> list[Decision]:
    standing = (decision for found in leaf.standing.values() for decision in found)
    return [d for d in standing if d.topic == topic.JOIN or (d.topic, d.value) == (topic.PAIR, "same")]


def split(store: Store, asked: Asked) -> Json:
    """Take back what people joined or called the same on a sheet, so that it is asked again."""
    leaves = leaves_of(store, OpenLeaf(store, asked.text("leaf")).row["sheet"])
    wrong = [decision for leaf in leaves for decision in joinings(leaf)]
    return saved(*(decide(store, d.capture, d.topic, d.field, None, operator=asked.operator) for d in wrong))

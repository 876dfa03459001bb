"""Decides which sheet a page belongs to, and which pages people found to be one."""

from reader.sheets.refresh import Fresh, is_lone_copy, is_shared, refresh
from reader.store import scans, sheet_pages
from reader.store.database import Store
from reader.store.decisions import JOIN, PAIR, standing_for_page
from reader.store.sheet_pages import PageRow, page_row, rows_of_copy, rows_of_sheet, update_row
from reader.store.tasks import set_doubts, set_tasks


def join_into_sheets(store: Store, ids: list[str], fresh: Fresh | None = None) -> None:
    """Put these sheet pages, and all that belong with them, into their sheets, and refresh those."""
    sheets: dict[str, None] = {}
    for id in ids:
        if not (row := page_row(store, id)).sheet:
            continue
        paged = len(store.template(row.fingerprint).pages) > 1
        for members in _grouped(store, row) if paged else [[row]]:
            sheet = min(members, key=lambda member: member.number).id
            for member in members:
                if member.sheet != sheet:
                    update_row(store, member.id, sheet=sheet)
                sheets |= dict.fromkeys([member.sheet, sheet])
    for sheet in sheets:
        refresh(store, sheet, fresh)


def _grouped(store: Store, start: PageRow) -> list[list[PageRow]]:
    """The sheets that a page and its kin make: by people's word first, and then by copy number."""
    rows, waiting = {start.id: start}, [start]
    by_people, by_copy = [], []
    for row in waiting:
        joins = standing_for_page(store, row.id).get((JOIN, ""), ())
        joined = [other for join in joins if (other := scans.sheet_page_of(store, join.value))]
        kin = rows_of_copy(store, row)
        by_people += [(row.id, other) for other in joined]
        by_copy += [] if is_shared(kin) or is_lone_copy(store, row) else [(row.id, other.id) for other in kin]
        for id in (*joined, *(other.id for other in (*kin, *rows_of_sheet(store, row.sheet)))):
            if id not in rows:
                rows[id] = page_row(store, id)
                waiting.append(rows[id])
    groups = {id: [row] for id, row in rows.items()}
    for one, other in by_people + by_copy:
        together = groups[one] + groups[other]
        if not is_shared(together):  # a sheet has each page once
            groups |= {row.id: together for row in together}
    return [group for id, group in groups.items() if group[0].id == id]


def follow_pair_decisions(store: Store, id: str) -> None:
    """Fold a sheet page into the one that a person says it is a picture of, or take it out again."""
    if sheet_pages.find_row(store, id) is None:  # the scan was another picture of a known page all along
        return
    touched: dict[str, None] = {}
    for home in scans.homes_within(store, scans.sheet_page_of(store, id)):
        target, sheet = _folded_into(store, home), page_row(store, home).sheet
        related = (*sheet_pages.possible_duplicates(store, home), *rows_of_sheet(store, sheet))
        touched |= dict.fromkeys([home, target, *(row.id for row in related)])
        scans.move_home(store, home, target)
        update_row(store, home, sheet=(sheet or home) if target == home else None)
        set_doubts(store, home, {})
        set_tasks(store, home, [])
    join_into_sheets(store, list(touched))
    refresh(store, id)  # a folded page gives up its claims


def _folded_into(store: Store, home: str) -> str:
    """The end of the chain of pages that people called the same. Two offices can make a circle of it."""
    chain = [home]
    while True:
        pairs = [
            found[-1] for (topic, _), found in standing_for_page(store, chain[-1]).items() if topic == PAIR
        ]
        homes = (scans.home_of(store, pair.field) for pair in pairs if pair.value == "same")
        if (same := next((other for other in homes if other and other != chain[-1]), None)) is None:
            return chain[-1]
        if same in chain:
            return min(chain[chain.index(same) :])
        chain.append(same)

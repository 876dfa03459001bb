"""Decides which sheet a leaf belongs to, and which leaves people found to be one."""

from sqlite3 import Row

from reader.sheets.refresh import Fresh, is_shared, leaves_of_copy, refresh
from reader.store.database import Store
from reader.store.decisions import JOIN, PAIR, standing_for_page


def leaf_row(store: Store, id: str | None) -> Row:
    row: Row = store.row("SELECT * FROM leaves WHERE id = ?", id)
    return row


def leaf_of(store: Store, capture: str | None) -> str | None:
    leaf: str | None = store.one("SELECT leaf FROM captures WHERE id = ?", capture)
    return leaf


def bind(store: Store, leaves: list[str], fresh: Fresh | None = None) -> None:
    """Put these leaves, and all that belong with them, into their sheets, and refresh those."""
    sheets: dict[str, None] = {}
    for id in leaves:
        if (leaf := leaf_row(store, id))["sheet"] is None:
            continue
        paged = len(store.template(leaf["fingerprint"]).pages) > 1
        for members in _grouped(store, leaf) if paged else [[leaf]]:
            sheet = min(members, key=lambda member: member["number"])["id"]
            for member in members:
                if member["sheet"] != sheet:
                    store.run("UPDATE leaves SET sheet = ? WHERE id = ?", sheet, member["id"])
                sheets |= dict.fromkeys([member["sheet"], sheet])
    for sheet in sheets:
        refresh(store, sheet, fresh)


def _grouped(store: Store, start: Row) -> list[list[Row]]:
    """The sheets that a leaf and its kin make: by people's word first, and then by copy number."""
    leaves, waiting = {start["id"]: start}, [start]
    by_people, by_copy = [], []
    for leaf in waiting:
        joins = standing_for_page(store, leaf["id"]).get((JOIN, ""), ())
        joined = [other for join in joins if (other := leaf_of(store, join.value))]
        kin = leaves_of_copy(store, leaf)
        by_people += [(leaf["id"], other) for other in joined]
        by_copy += [] if is_shared(kin) else [(leaf["id"], other["id"]) for other in kin]
        mates = store.rows("SELECT id FROM leaves WHERE sheet = ?", leaf["sheet"])
        for id in (*joined, *(row["id"] for row in (*kin, *mates))):
            if id not in leaves:
                leaves[id] = leaf_row(store, id)
                waiting.append(leaves[id])
    groups = {id: [leaf] for id, leaf in leaves.items()}
    for one, other in by_people + by_copy:
        together = groups[one] + groups[other]
        if not is_shared(together):  # a sheet has each page once
            groups |= {leaf["id"]: together for leaf in together}
    return [group for id, group in groups.items() if group[0]["id"] == id]


def follow_pair_decisions(store: Store, id: str) -> None:
    """Fold a leaf into the one that a person says it is a picture of, or take it out again."""
    if leaf_row(store, id) is None:  # the capture was another picture of a known leaf all along
        return
    homes = store.rows("SELECT DISTINCT home FROM captures WHERE leaf = ?", leaf_of(store, id))
    touched: dict[str, None] = {}
    for (home,) in homes:
        target, sheet = _folded_into(store, home), leaf_row(store, home)["sheet"]
        related = "SELECT other FROM suspects WHERE leaf = ? UNION ALL SELECT id FROM leaves WHERE sheet = ?"
        touched |= dict.fromkeys([home, target, *(row[0] for row in store.rows(related, home, sheet))])
        store.run("UPDATE captures SET leaf = ?, adds = 1 WHERE home = ?", target, home)
        store.run(
            "UPDATE leaves SET sheet = ? WHERE id = ?", (sheet or home) if target == home else None, home
        )
        for table in ("doubts", "tasks"):
            store.run(f"DELETE FROM {table} WHERE leaf = ?", home)
    bind(store, list(touched))
    refresh(store, id)  # a folded leaf gives up its claims


def _folded_into(store: Store, home: str) -> str:
    """The end of the chain of leaves that people called the same. Two offices can make a circle of it."""
    chain = [home]
    while True:
        pairs = [
            found[-1] for (topic, _), found in standing_for_page(store, chain[-1]).items() if topic == PAIR
        ]
        homes = (
            store.one("SELECT home FROM captures WHERE id = ?", p.field) for p in pairs if p.value == "same"
        )
        if (twin := next((other for other in homes if other and other != chain[-1]), None)) is None:
            return chain[-1]
        if twin in chain:
            return min(chain[chain.index(twin) :])
        chain.append(twin)

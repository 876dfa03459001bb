"""Takes a purged person's number out of the places that mention it outside their own rows."""

from reader.privacy.people import masked
from reader.sheets.duplicates import UNSURE
from reader.sheets.refresh import refresh
from reader.store.blocklist import Barred
from reader.store.database import Store
from reader.store.decisions import SPOT, path_of


def mask_decisions(store: Store, numbers: Barred, after: int) -> None:
    """Such as a note, or the misreading that a person put right: that row is someone else's, and stays."""
    for row in store.rows("SELECT * FROM decisions WHERE number > ?", after):
        value, old = (text and masked(text, numbers) for text in (row["value"], row["old"]))
        note = row["note"] if row["topic"] == SPOT else masked(row["note"], numbers)
        if (value, old, note) == (row["value"], row["old"], row["note"]):
            continue
        store.run(
            "UPDATE decisions SET value = ?, old = ?, note = ? WHERE id = ?", value, old, note, row["id"]
        )
        query = "SELECT leaves.* FROM captures JOIN leaves ON leaves.id = leaf WHERE captures.id = ?"
        if leaf := store.row(query, row["capture"]):
            fields = store.template(leaf["fingerprint"]).pages[leaf["page"] - 1].fields
            hidden = set(fields.get(path_of(row["field"]), ()) if old != row["old"] else ())
            for id, symbols in store.rows("SELECT id, symbols FROM captures WHERE leaf = ?", leaf["id"]):
                symbols = "".join(UNSURE if at in hidden else symbol for at, symbol in enumerate(symbols))
                store.run("UPDATE captures SET symbols = ? WHERE id = ?", symbols, id)
            refresh(store, leaf["sheet"])


def mask_file_names(store: Store, numbers: Barred, after: int) -> None:
    """A chat app names files and folders after the sender's number."""
    for file in store.rows("SELECT * FROM files WHERE number > ?", after):
        if (path := masked(file["path"], numbers)) == file["path"]:
            continue
        number = file["number"]
        read_before = store.one("SELECT 1 FROM files WHERE path = ? AND digest = ?", path, file["digest"])
        if read_before and not store.one("SELECT 1 FROM captures WHERE file = ?", number):
            store.run("DELETE FROM pages WHERE file = ?", number)
            store.run("DELETE FROM files WHERE number = ?", number)
        else:
            name = f"{path} ({number})" if store.one("SELECT 1 FROM files WHERE name = ?", path) else path
            store.run("UPDATE files SET name = ?, path = ? WHERE number = ?", name, path, number)

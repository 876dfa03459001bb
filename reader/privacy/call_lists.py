"""Takes purged numbers out of the record of what the last call lists held."""

from collections.abc import Iterable

from phonenumbers import region_code_for_country_code

from reader.sheets.phones import international, national
from reader.store.blocklist import Barred
from reader.store.database import Store

FEW, ENDING = 50, 4
"""However a number is written, it ends in the same digits."""


def _drop(store: Store, name: str, phone: str) -> None:
    if store.db.execute("DELETE FROM listed WHERE list = ? AND phone = ?", (name, phone)).rowcount:
        tally = f"purged from {name}"
        store.insert("settings", name=tally, value=store.setting(tally, 0) + 1)


def _lists_and_countries(store: Store) -> Iterable[tuple[str, str]]:
    """Each list with each country's code in it, found by leaping along the index."""
    name, code = "", ""
    while row := store.row(
        "SELECT list, phone FROM listed WHERE (list, phone) > (?, ?) LIMIT 1", name, f"{code}~"
    ):
        name, code = row[0], row[1].removesuffix(national(row[1]))
        yield name, code


def unlist(store: Store, values: Iterable[str]) -> None:
    """`values` are as the forms hold them."""
    values = list(filter(None, values))
    for name, code in _lists_and_countries(store) if values else ():
        # A few strays give a long list many countries, and parsing each value for each of them is slow.
        query = "SELECT phone FROM listed WHERE list = ? AND phone BETWEEN ? AND ? LIMIT ?"
        endings = [phone[-ENDING:] for (phone,) in store.rows(query, name, code, f"{code}~", FEW)]
        for value in values:
            if (
                len(endings) < FEW
                and value.isascii()
                and value.isdecimal()
                and value[-ENDING:] not in endings
            ):
                continue
            _drop(store, name, international(value, region_code_for_country_code(int(code))))


def unlist_barred(store: Store, numbers: Barred) -> None:
    listed = store.db.execute("SELECT list, phone FROM listed")
    for name, phone in [row for row in listed if national(row[1]) in numbers]:
        _drop(store, name, phone)

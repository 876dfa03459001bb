"""Takes purged numbers out of the record of what the last call lists held."""

from collections.abc import Iterable

from phonenumbers import region_code_for_country_code

from reader.sheets.phones import international, national
from reader.store.blocklist import Blocklist
from reader.store.database import Store
from reader.store.exported import all_listed, first_listed_after, listed_starting, purge_listed

FEW, ENDING = 50, 4
"""However a number is written, it ends in the same digits."""


def _lists_and_countries(store: Store) -> Iterable[tuple[str, str]]:
    """Each list with each country's code in it, found by leaping along the index."""
    name, code = "", ""
    while row := first_listed_after(store, name, f"{code}~"):
        name, code = row[0], row[1].removesuffix(national(row[1]))
        yield name, code


def unlist(store: Store, values: Iterable[str]) -> None:
    """`values` are as the forms hold them."""
    values = list(filter(None, values))
    for name, code in _lists_and_countries(store) if values else ():
        # A few strays give a long list many countries, and parsing each value for each of them is slow.
        endings = [phone[-ENDING:] for phone in listed_starting(store, name, code, FEW)]
        for value in values:
            if (
                len(endings) < FEW
                and value.isascii()
                and value.isdecimal()
                and value[-ENDING:] not in endings
            ):
                continue
            purge_listed(store, name, international(value, region_code_for_country_code(int(code))))


def unlist_blocked(store: Store, numbers: Blocklist) -> None:
    for name, phone in [row for row in all_listed(store) if national(row[1]) in numbers]:
        purge_listed(store, name, phone)

"""What a search looks through."""

from collections.abc import Iterator

from reader.store.database import Store


def searchable_pages(store: Store, after: int) -> Iterator[tuple[str, str, str, str]]:
    """Of each sheet page after that number: its id, its sheet, the names of its files, and its entries."""
    files = """
        SELECT group_concat(name, '|') FROM scans JOIN pages USING (id)
        JOIN files ON files.number = pages.file WHERE sheet_page = sheet_pages.id"""
    query = f"""
        SELECT id, sheet, coalesce(({files}), ''), entries FROM sheet_pages
        WHERE +sheet IS NOT NULL AND number > ? ORDER BY number"""
    return store.stream(query, after)

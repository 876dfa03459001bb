"""What reading one page gives. It travels from the workers to the store."""

from typing import Literal, NamedTuple

from formkit.readings import Reading
from formkit.template.page_code import PageCode

STORE_NAME = "results.sqlite"
"""A folder that holds this file is a results folder, and so holds no scans."""

THUMBNAIL_SIDE, THUMBNAIL_LEVELS = 12, 15
"""Of the small picture of each cell's ink: its pixels each way, and the level of its darkest."""


class Scan(NamedTuple):
    """One picture of one page of a form, read."""

    fingerprint: str
    number: int
    code: PageCode | None
    readings: list[Reading]
    """In the order of the page's cells."""

    hand: bytes
    """The ink's thumbnails, compressed."""

    picture: bytes
    """The aligned page, as a JPEG."""


class Unread(NamedTuple):
    status: Literal["blank", "foreign", "failed"]
    reason: str = ""
    form: str = ""
    picture: bytes | None = None
    """The page as it came, for a person to look at."""

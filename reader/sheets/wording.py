"""Puts any stored reason into words. Importing a module is what makes its reasons known."""

from formkit.reasons import worded
from formkit.rules import rulebook
from reader.ink import reasons as of_ink
from reader.pages import reasons as of_pages
from reader.recognition import reasons as of_cells
from reader.store import reasons as of_sheets

__all__ = ["SOURCES", "worded"]

SOURCES = (rulebook, of_pages, of_cells, of_ink, of_sheets)
"""A field type has its reasons in its own file, which is loaded with the first form."""

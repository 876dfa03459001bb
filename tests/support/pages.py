"""Small helpers for tests of what is printed."""

from formkit.api import lay_out, parse_spec
from formkit.drawing.shapes import TextLine

MM = 300 / 25.4


def layout_of(*fields, **form):
    return lay_out(parse_spec({"id": "f", "fields": list(fields), **form}))


def words_on(drawing):
    return [shape.text for shape, _, _ in drawing.shapes() if isinstance(shape, TextLine)]


def boxes_of(layout, path):
    """The page of a field, from 1, and its boxes in millimetres."""
    ((number, page),) = [(n, p) for n, p in enumerate(layout.template.pages, 1) if path in p.fields]
    return number, [tuple(side / MM for side in page.cells[at].box) for at in page.fields[path]]

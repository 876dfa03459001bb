"""The ruled bands that tables and matrices are made of."""

from itertools import accumulate

from formkit.drawing.shapes import Drawing, Rect, Stroke

PADDING = 1.0
FRAME_LINE = 0.3
RULE_GREY = 0.62
HEADER_GREY = 0.9


def band(
    contents: list[Drawing],
    widths: list[float],
    height: float,
    *,
    rtl: bool,
    shaded: bool = False,
    last: bool = False,
) -> Drawing:
    """One row. The rules are lighter than the boxes, so that the eye and the reader find the boxes."""
    width = sum(widths)
    row = Drawing(width, height, rtl)
    if shaded:
        row.add(Rect(width, height, line=0, fill=HEADER_GREY))
    for index, (content, own, end) in enumerate(zip(contents, widths, accumulate(widths), strict=True)):
        row.add_within(content, end - own, 0, own, height)
        if index:
            row.add(Stroke(((0, 0), (0, height)), grey=RULE_GREY), end - own)
    across, down = ((0, 0), (width, 0)), Stroke(((0, 0), (0, height)), FRAME_LINE)
    row.add(Stroke(across, FRAME_LINE) if shaded or last else Stroke(across, grey=RULE_GREY), 0, height)
    if shaded:
        row.add(Stroke(across, FRAME_LINE))
    return row.add(down).add(down, width)

"""Sets out a choice's options: as a list with their labels, or as the columns of a table."""

from math import ceil
from typing import NamedTuple

from formkit.drawing.shapes import (
    Drawing,
    Place,
    Stroke,
    centred,
    even_spans,
    flowed,
    in_a_row,
    in_columns,
    stacked,
    turned,
)
from formkit.drawing.style import Label, Style
from formkit.fields.base import Room
from formkit.fields.grid import LARGEST_TICK_CELL, tick_cell_width
from formkit.fields.marks import BUBBLE_GAP, LABEL_GAP

MIN_COLUMN = 8.5
DENSE_GAPS = 3.8, 1.2
DENSE_LABEL_GAP = 1.3
NARROWEST_LIST, TIGHT_GAP = 26.0, 2.6
HALF_A_WORD = 6.0
LONGEST_UPRIGHT, LONGEST_TURNED = 10.0, 24.0
"""In a ruled table, the width beyond which a caption is turned, and the length at which it then wraps."""


class Option(NamedTuple):
    value: str
    label: Label
    box: Drawing
    is_bubble: bool
    lettered: bool
    """Its label is one letter, which stands inside its bubble."""

    picture: Drawing | None


def listed(options: list[Option], room: Room, style: Style, columns: int) -> Drawing:
    """Each box with its label. With `columns` at 0, in as many as suit them."""
    rtl, gaps = style.rtl, DENSE_GAPS if room.dense else (6.5, 2.6)
    if options[0].lettered:
        return flowed([option.box for option in options], room.width, (BUBBLE_GAP, BUBBLE_GAP), rtl=rtl)
    if not columns:
        whole = [_with_label(option, room.width, room, style) for option in options]
        line = flowed(whole, room.width, gaps, rtl=rtl)
        if not room.dense or line.height <= max(each.height for each in whole):
            return line
        if (tight := in_a_row(whole, TIGHT_GAP, rtl=rtl)).width <= room.width:
            return tight
        counts = range(1, max(1, min(len(options), int((room.width + gaps[0]) // NARROWEST_LIST))) + 1)
        columns = min(counts, key=lambda count: _likely_height(whole, count, room))
    width = (room.width + gaps[0]) / columns - gaps[0]
    wrapped = [_with_label(option, width, room, style) for option in options]
    if columns > 1 and max(each.width for each in wrapped) > width + 0.01:
        return listed(options, room, style, columns - 1)
    return in_columns(wrapped, columns, width, gaps, rtl=rtl)


def _with_label(option: Option, width: float, room: Room, style: Style) -> Drawing:
    gap = DENSE_LABEL_GAP if room.dense else LABEL_GAP
    before = [option.box, *([option.picture] if option.picture else [])]
    beside = width - sum(part.width + gap for part in before)
    label = style.text(option.label, beside, size=8 if room.dense else 9.5, inline=True)
    if room.dense and not option.picture and label.height > option.box.height:
        start = option.box.width + gap  # the box stands by the label's first line
        return Drawing(start + label.width, label.height, style.rtl).add(option.box).add(label, start)
    return in_a_row([*before, label], gap, rtl=style.rtl)


def _likely_height(whole: list[Drawing], count: int, room: Room) -> float:
    """Without setting the text again, which is what takes time."""
    box, line = room.mark_box + DENSE_LABEL_GAP, 3.4
    beside = (room.width + DENSE_GAPS[0]) / count - DENSE_GAPS[0] - box
    wrapped = max(beside - HALF_A_WORD, 1)
    lengths = [(each.width - box) * max(1, each.height // line) for each in whole]
    heights = [
        max(each.height, line * ceil(length / wrapped) * (length > beside)) + DENSE_GAPS[1]
        for each, length in zip(whole, lengths, strict=True)
    ]
    return max(sum(heights[span]) for span in even_spans(heights, count))


def _caption(option: Option, words: Drawing, style: Style) -> Drawing:
    return stacked([option.picture, words], 0.6, rtl=style.rtl, align="centre") if option.picture else words


def column_captions(options: list[Option], room: Room, style: Style) -> list[Drawing]:
    """What a table prints above each option's boxes, as wide as that option's column."""
    if options[0].lettered:
        return [centred(style.text(option.label, size=7), room.mark_box + BUBBLE_GAP) for option in options]
    if room.row_height:
        return _ruled_captions(options, room, style)
    share = room.width / len(options) - 1.6
    captions = [_caption(o, style.text(o.label, share, size=7, align="centre"), style) for o in options]
    widths = [max(caption.width + 1.6, MIN_COLUMN) for caption in captions]
    spare = room.width - sum(widths)
    if len(widths) * max(widths) <= room.width + 0.01:
        widths, spare = [room.width / len(widths)] * len(widths), 0
    return [centred(c, w + max(spare, 0) / len(widths)) for c, w in zip(captions, widths, strict=True)]


def _ruled_captions(options: list[Option], room: Room, style: Style) -> list[Drawing]:
    width = max(room.width / len(options), tick_cell_width(room))
    words = [style.text(option.label, width - 0.8, size=7, align="centre") for option in options]
    widest = max(each.width for each in words) + 0.8
    if widest > max(width, LONGEST_UPRIGHT) + 0.01 or max(each.height for each in words) > LONGEST_TURNED:
        words = [turned(style.text(option.label, LONGEST_TURNED, size=7, inline=True)) for option in options]
    words = [_caption(option, each, style) for option, each in zip(options, words, strict=True)]
    width = max(width, *(each.width + 0.8 for each in words))
    height = max(each.height for each in words) + 1.2
    captions = []
    for index, each in enumerate(words):
        caption = Drawing(width, height, style.rtl).add(
            each, (width - each.width) / 2, height - each.height - 0.6
        )
        caption.add(Stroke(((0, 0), (width, 0))))
        captions.append(caption.add(Stroke(((0, 0), (0, height)))) if index else caption)
    return captions


def column_boxes(options: list[Option], room: Room, style: Style) -> Drawing:
    """One table row's boxes. In a ruled table each is a whole cell, unless that is very large."""
    cells = []
    for option, caption in zip(options, column_captions(options, room, style), strict=True):
        size = caption.width, room.row_height
        if room.row_height and not option.is_bubble and max(size) <= LARGEST_TICK_CELL:
            cells.append(Drawing(*size).add_box(Place("mark", *size, option.value)))
        else:
            cells.append(centred(option.box, caption.width))
    return in_a_row(cells, 0, rtl=style.rtl)

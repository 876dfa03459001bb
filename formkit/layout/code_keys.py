"""Prints the keys of written codes: a short one below its question, a long one on a sheet of its own."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count, groupby, product
from math import ceil
from string import ascii_uppercase

from formkit.drawing.phrases import phrase
from formkit.drawing.shapes import RULE_LINE, Drawing, Rect, even_spans, in_columns, stacked
from formkit.drawing.style import BOLD, Label, Style
from formkit.fields import Field, KeyEntry, Piece, Question
from formkit.fields.choice import Choice
from formkit.fields.grid import HEADER_GREY
from formkit.fields.groups import Group
from formkit.layout.page_frame import MARGIN
from formkit.layout.pagination import Space, paginate
from formkit.spec.model import Spec

LONGEST_ON_PAGE = 45
"""A longer key would take much of every copy, so by default it is printed once, on a sheet."""

TALLEST_BOX = 80.0
SHORT_GROUP = 8
SIZE, PADDING, GAP = 7.5, 1.4, 3.0
NARROWEST, WIDEST = 26.0, 58.0


@dataclass
class Key:
    name: str
    entries: Sequence[KeyEntry]
    question: Question
    """The first that uses it."""

    follows: Field
    """That question, or the table or row that it stands in."""

    parents: dict[str, Label]
    """The labels of the answers that its entries are grouped by."""

    @property
    def on_sheet(self) -> bool:
        usual = "page" if len(self.entries) <= LONGEST_ON_PAGE else "sheet"
        return bool(self.question.settings.get("code_key", usual) == "sheet")

    def title(self, width: float, size: float) -> Drawing:
        style = self.question.style
        return style.text(
            phrase("key", style.languages, self.name), width, size=size, weight=BOLD, inline=True
        )

    def column_width(self) -> float:
        """In which most of its entries take one line. A sample of them tells."""
        style, sample = self.question.style, self.entries[:: 1 + len(self.entries) // 40]
        widths = sorted(style.text(entry.label, size=SIZE, inline=True).width for entry in sample)
        return min(WIDEST, max(NARROWEST, self._code_width() + widths[len(widths) * 9 // 10]))

    def _code_width(self) -> float:
        return 1.7 * max(len(entry.code) for entry in self.entries) + 1.5

    def groups(self, width: float) -> Iterator[tuple[Drawing, list[Drawing]]]:
        """Each heading, which may be empty, and the entries under it."""
        style, indent = self.question.style, self._code_width()
        order = {value: rank for rank, value in enumerate(dict.fromkeys(e.within for e in self.entries))}
        for within, entries in groupby(
            sorted(self.entries, key=lambda e: order[e.within]), lambda e: e.within
        ):
            words = style.text(
                self.parents.get(within, within), width - 1, size=SIZE, weight=BOLD, inline=True
            )
            heading = Drawing(width, words.height + 0.8 * bool(words.height), style.rtl)
            heading.add(Rect(width, heading.height, 0, HEADER_GREY)).add(words, 0.5, 0.4)
            yield heading, [_entry(entry, indent, width, style) for entry in entries]


def _entry(entry: KeyEntry, indent: float, width: float, style: Style) -> Drawing:
    code = style.text(style.numeral(entry.code), size=SIZE, weight=BOLD)
    label = style.text(entry.label, width - indent, size=SIZE, inline=True)
    line = Drawing(max(width, indent + label.width), max(code.height, label.height) + 0.3, style.rtl)
    return line.add(code).add(label, indent)


def keys_of(spec: Spec) -> dict[Question, Key]:
    """Questions with the same codes share one key."""
    names = ("".join(letters) for length in count(1) for letters in product(ascii_uppercase, repeat=length))
    choices = {
        slot.question.name: slot.question for slot in spec.slots.values() if isinstance(slot.question, Choice)
    }
    by_entries: dict[str, Key] = {}
    keys = {}
    for field in _outside_groups(spec.fields):
        for question in dict.fromkeys(slot.question for slot in field.slots()):
            if entries := question.key():
                if (printed := repr(entries)) not in by_entries:
                    parent = choices.get(question.settings.get("within", ""))
                    parents = dict(parent.options) if parent else {}
                    by_entries[printed] = Key(next(names), entries, question, field, parents)
                keys[question] = by_entries[printed]
    return keys


def _outside_groups(fields: Sequence[Field]) -> Iterator[Field]:
    for field in fields:
        yield from _outside_groups(list(field.children().values())) if isinstance(field, Group) else [field]


def _distinct(keys: dict[Question, Key]) -> list[Key]:
    return list({key.name: key for key in keys.values()}.values())


def keys_on_pages(keys: dict[Question, Key]) -> dict[Field, Callable[[float], list[Piece]]]:
    """By the field that they follow."""
    following: dict[Field, list[Key]] = {}
    for key in _distinct(keys):
        if not key.on_sheet:
            following.setdefault(key.follows, []).append(key)
    return {field: partial(_boxed, own) for field, own in following.items()}


def _boxed(keys: list[Key], width: float) -> list[Piece]:
    pieces, inside = [], width - 2 * PADDING
    for key in keys:
        rtl, most = key.question.style.rtl, max(1, int((inside + GAP) // (key.column_width() + GAP)))
        for columns in range(most, 0, -1):
            each = (inside + GAP) / columns - GAP
            lines = [line for group in key.groups(each) for line in _kept_with_heading(*group, rtl=rtl)]
            if all(line.width <= each + 0.01 for line in lines):
                break
        heights = [line.height for line in lines]
        for span in even_spans(heights, ceil(sum(heights) / columns / TALLEST_BOX)):
            listed = in_columns(lines[span], columns, each, (GAP, 0), rtl=rtl)
            words = stacked([key.title(inside, SIZE + 0.5), listed], 0.6, rtl=rtl)
            box = Drawing(max(width, words.width + 2 * PADDING), words.height + 2 * PADDING, rtl)
            pieces.append(Piece(box.add(Rect(box.width, box.height, RULE_LINE)).add(words, PADDING, PADDING)))
    return pieces


def _kept_with_heading(heading: Drawing, entries: list[Drawing], *, rtl: bool) -> list[Drawing]:
    """A short group stays in one column."""
    kept = len(entries) if heading.height and len(entries) <= SHORT_GROUP else 1
    return [stacked([heading, *entries[:kept]], 0, rtl=rtl), *entries[kept:]]


def key_pages(spec: Spec, keys: dict[Question, Key], fingerprint: str) -> list[Drawing]:
    """They carry the form's version, since its codes may change with it."""
    if not (on_sheets := [key for key in _distinct(keys) if key.on_sheet]):
        return []
    style, (paper_width, paper_height) = spec.style, spec.paper
    width = paper_width - 2 * MARGIN
    advice = style.text(phrase("keep_key", style.languages), width, size=8, inline=True)
    head = stacked(
        [style.text(spec.title, width, size=13, weight=BOLD, inline=True), advice], 0.5, rtl=style.rtl
    )
    top, columns = (
        MARGIN + head.height + 3,
        max(1, int(width // (max(k.column_width() for k in on_sheets) + 4))),
    )
    while True:
        space = Space(top, top, paper_height - MARGIN - 6, width, 1.5, columns)
        pieces = [piece for key in on_sheets for piece in _listed(key, space.column_width)]
        if columns == 1 or all(piece.width <= space.column_width + 0.01 for piece in pieces):
            break
        columns -= 1
    pages, sheets = paginate(pieces, space), []
    for number, page in enumerate(pages, 1):
        foot = style.text(f"{spec.id} · {fingerprint} · {number} / {len(pages)}", size=7)
        sheet = Drawing(*spec.paper, style.rtl).add(head, MARGIN, MARGIN)
        for band in page:
            sheet.add(band.drawing, MARGIN + band.left, band.top)
        sheets.append(sheet.add(foot, MARGIN, paper_height - MARGIN - foot.height))
    return sheets


def _listed(key: Key, width: float) -> Iterator[Piece]:
    style = key.question.style
    label = style.text(key.question.label, width, size=SIZE, inline=True)
    yield Piece(stacked([key.title(width, 11), label], 0, rtl=style.rtl), keep_with_next=True)
    for heading, entries in key.groups(width):
        yield from (
            Piece(entry, heading if heading.height else None, index > 0)
            for index, entry in enumerate(entries)
        )

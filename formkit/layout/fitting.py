"""Finds the way to set a form that suits it, trying denser ones before it gives up."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from functools import cached_property
from math import ceil
from typing import NamedTuple

from formkit.drawing.shapes import Place, Rect
from formkit.errors import InputError, Problem, SpecError
from formkit.fields import Field, Piece, Room
from formkit.fields.choice import Choice
from formkit.fields.nesting import TOO_WIDE, pieces_of, walk
from formkit.fields.room import ROOMY_BOX, USUAL_ROW
from formkit.fields.table import Table
from formkit.fields.tally import Tally
from formkit.files import Json
from formkit.layout.code_keys import keys_of, keys_on_pages
from formkit.layout.page_frame import MARGIN, CompactFrame, PageFrame
from formkit.layout.pagination import TOO_TALL, Band, Space, end_of, paginate
from formkit.layout.words import words_of
from formkit.spec.model import Spec

MAX_PAGES = 100
TOO_LONG = "too long"
TIGHT_BOX, LAST_RESORT_BOX = 7.2, 6.4
LAST_RULED_BOX = 6.0
"""In a ruled table boxes grow into any room that is left, so few end up this narrow."""

LOWER_ROWS = (8.0, 7.4, 6.8, 6.4, 6.0)
FEW_PAGES = 2
"""Rows are made lower than the first of `LOWER_ROWS` only to bring a form down to so many pages."""

MOST_BOXES, MOST_BOXES_IF_DENSE = 200, 30
"""A choice with more options is answered with a written code."""

REGISTER_KEYS = {"row_height", "row_labels", "page_totals", "rows_per_page"}
NARROWEST_COLUMN = 80.0
WIDEST_NUMBER = 14.0


class Flow(NamedTuple):
    spec: Spec
    """As it is read: with whatever the layout chose that changes the cells, such as written codes."""

    frame: PageFrame
    pages: list[list[Band]]


class Way(NamedTuple):
    box_width: float
    columns: int
    tallest_row: float = USUAL_ROW
    may_split: bool = False


def best_flow(spec: Spec) -> Flow:
    """Raises a `SpecError` with what does not fit in any way."""
    coded = _too_many_boxes(spec, MOST_BOXES_IF_DENSE if spec.style.dense else MOST_BOXES)
    spec = _with(spec, {path: {"coded": True} for path in coded})
    try:
        return _with_page_totals(spec)
    except SpecError as error:
        misfits = tuple(p.path for p in error.problems if TOO_WIDE in p.message or TOO_TALL in p.message)
        long_form = any(TOO_LONG in problem.message for problem in error.problems)
        lists = _too_many_boxes(spec, MOST_BOXES_IF_DENSE if long_form else 8)
        if coded := [path for path in lists if long_form or path.startswith(misfits)]:
            with suppress(SpecError):
                return _with_page_totals(_with(spec, {path: {"coded": True} for path in coded}))
        raise


def _too_many_boxes(spec: Spec, most: int) -> list[str]:
    return [
        path
        for path, field in walk(spec.children)
        if isinstance(field, Choice)
        and not ("coded" in field.settings or field.pictures)
        and (len(field.options) > most or "within" in field.settings)
    ]


def _with(spec: Spec, additions: dict[str, Json]) -> Spec:
    """With more keys on the fields at these places."""
    if not additions:
        return spec
    data = {**spec.data, "fields": deepcopy(spec.data["fields"])}
    for path, keys in additions.items():
        field = data
        for key, index in re.findall(r"(\w+)\[(\d+)\]", path):
            field = field[key][int(index)]
        field.update(keys)
    return replace(spec, data=data)


def _with_page_totals(spec: Spec) -> Flow:
    """A page's total is a value of its own, so the rows of each page have to be settled in the spec."""
    flow = _roomy_or_dense(spec)
    for path, table in walk(spec.children):
        if (
            isinstance(table, Table)
            and table.settings.get("page_totals")
            and "rows_per_page" not in table.settings
        ):
            pages = sum(any(band.source == path[1:] for band in page) for page in flow.pages)
            least = pages // 2 if table.settings.get("split") == "pages" else pages
            counts = dict.fromkeys(
                ceil(len(table.rows) / n) for n in range(max(1, least), ceil(1.3 * least) + 3)
            )
            flows, failure = [], None
            for count in counts:
                try:
                    flows.append(_roomy_or_dense(_with(flow.spec, {path: {"rows_per_page": count}})))
                except SpecError as error:
                    failure = error
                if flows and len(flows[-1].pages) <= len(flow.pages):
                    break
            if failure and not flows:
                raise failure
            flow = min(flows, key=lambda each: len(each.pages))
    return flow


def _is_like_register(field: Field) -> bool:
    """Only then is a form made dense unasked just to save paper. Others keep the look that they have."""
    if isinstance(field, Table) and (field.ruled or field.settings.keys() & REGISTER_KEYS):
        return True
    return field.style.writing == "free"


def _roomy_or_dense(spec: Spec) -> Flow:
    if "layout" in spec.data:
        return _Setter(spec, spec).best()
    dense = _Setter(spec, replace(spec, data={**spec.data, "layout": "dense"}))
    try:
        roomy = _Setter(spec, spec).best(may_split=False)
    except SpecError as error:
        if not all(any(w in p.message for w in (TOO_WIDE, TOO_TALL, TOO_LONG)) for p in error.problems):
            raise
        return dense.best()
    if len(roomy.pages) > 1 and any(_is_like_register(field) for _, field in walk(spec.children)):
        with suppress(SpecError):
            return min(roomy, dense.best(), key=lambda flow: len(flow.pages))
    return roomy


class _Setter:
    """Sets `printed`, which is `spec` or its dense twin, in one way after another."""

    def __init__(self, spec: Spec, printed: Spec) -> None:
        self.spec, self.printed = spec, printed
        self._failure = SpecError([])

    def best(self, *, may_split: bool = True) -> Flow:
        """Roomy boxes and rows, unless tighter ones save a page. Small boxes and split rows come last."""
        data, dense = self.printed.data, self.printed.style.dense
        tables = [f for _, f in walk(self.printed.children) if isinstance(f, Table) and f.ruled]
        own = [data["box_width"]] if "box_width" in data else []
        usual, small = own or ([TIGHT_BOX] if dense else [ROOMY_BOX, TIGHT_BOX]), own or [LAST_RESORT_BOX]
        steps = [
            (usual, False),
            (small, False),
            (own or [LAST_RULED_BOX] if tables and may_split else small, False),
            *[(usual[-1:], True), (small, True)] * bool(tables and may_split),
        ]
        for boxes, split in dict.fromkeys((tuple(boxes), split) for boxes, split in steps):
            ways = [Way(box, columns, may_split=split) for columns in self._column_counts() for box in boxes]
            found = self._fewest_pages(ways)
            lowers = any("row_height" not in table.settings for table in tables)
            is_narrow_enough = found or not any(TOO_WIDE in p.message for p in self._failure.problems)
            if lowers and is_narrow_enough and not (found and len(found[1].pages) == 1):
                found = self._with_lower_rows(found[0] if found else ways[-1], found)
            if found:
                return found[1]
        raise self._failure

    def _column_counts(self) -> list[int]:
        if "page_columns" in self.printed.data:
            return [int(self.printed.data["page_columns"])]
        most = (
            int((self.printed.paper[0] - 2 * MARGIN) // NARROWEST_COLUMN) if self.printed.style.dense else 1
        )
        asks = sum(slot.table is None for slot in self.printed.slots.values()) > 8
        return [1, min(most, 3)] if most > 1 and asks else [1]

    def _fewest_pages(self, ways: Iterable[Way]) -> tuple[Way, Flow] | None:
        best, too_wide = None, set()
        for way in ways:
            if way.box_width in too_wide:
                continue
            if best and len(best[1].pages) == 1:
                break
            try:
                flow = self._flow(way)
            except SpecError as error:
                self._failure = error
                if any(TOO_WIDE in problem.message for problem in error.problems):
                    too_wide.add(way.box_width)  # more columns cannot mend that
            else:
                best = best if best and len(best[1].pages) <= len(flow.pages) else (way, flow)
        return best

    def _with_lower_rows(self, way: Way, found: tuple[Way, Flow] | None) -> tuple[Way, Flow] | None:
        """The highest rows that save as many pages as the lowest would."""
        lowest = self._fewest_pages([way._replace(tallest_row=LOWER_ROWS[-1])])
        if not lowest or (found and len(found[1].pages) <= len(lowest[1].pages)):
            return found
        aim = len(lowest[1].pages)
        for height in LOWER_ROWS[:-1]:
            lower = self._fewest_pages([way._replace(tallest_row=height)])
            if lower and (not found or len(lower[1].pages) < len(found[1].pages)):
                found = lower
            if found and (len(found[1].pages) <= aim or aim > FEW_PAGES):
                return found
        return lowest

    @cached_property
    def _room(self) -> Room:
        keys, fields = keys_of(self.printed), [field for _, field in walk(self.printed.children)]
        return Room(
            self.printed.paper[0] - 2 * MARGIN,
            words=words_of(self.printed, keys),
            keys=keys_on_pages(keys),
            dense=self.printed.style.dense,
            number_width=min(WIDEST_NUMBER, max(field.number_width() for field in fields)),
        )

    def _flow(self, way: Way) -> Flow:
        spec, room = self.printed, self._room
        space = Space(0, 0, 0, room.width, 0, way.columns)
        room = replace(
            room,
            width=space.column_width,
            page_width=room.width,
            box_width=way.box_width,
            tallest_row=way.tallest_row,
            may_split=way.may_split,
        )
        pieces, problems = [], []
        try:
            pieces = pieces_of(spec.children, room)
        except SpecError as error:
            problems = [problem.below("$") for problem in error.problems]
        compact = spec.data.get("frame", "compact" if room.dense else "full") == "compact"
        frame = (CompactFrame if compact else PageFrame)(spec, frozenset(_answers(spec, pieces)))
        try:
            space = space._replace(
                first_top=frame.top(1), top=frame.top(2), bottom=frame.bottom, gap=room.gap
            )
        except InputError as error:
            problems.insert(0, Problem("$.title", str(error)))
        if problems:
            raise SpecError(problems)
        pages = paginate(pieces, space)
        if len(pages) > (most := int(min(spec.data.get("max_pages", MAX_PAGES), MAX_PAGES))):
            excess = sum(end_of(page) - space.top for page in pages[most:])
            message = (
                f"the form is {TOO_LONG} for {most} page(s): {excess:.0f} mm run over, "
                f"from ${pages[most][0].source} on. Take out that much, or make several forms."
            )
            raise SpecError([Problem("$.fields", message)])
        return Flow(self.spec, frame, pages)


def _answers(spec: Spec, pieces: list[Piece]) -> Iterator[str]:
    """The ways in which the form is filled in."""
    for piece in (side for each in pieces for side in (each, each.opposite) if side):
        oval = False
        for shape, _, _ in piece.drawing.shapes():
            if isinstance(shape, Rect):
                oval = shape.oval
            elif isinstance(shape, Place):
                question = spec.slots[shape.field].question if shape.field in spec.slots else None
                yield "strike" if isinstance(question, Tally) else "bubble" if oval else shape.kind
                if (
                    shape.kind == "mark"
                    and not oval
                    and (not shape.option or getattr(question, "multiple", False))
                ):
                    yield "lone_mark"

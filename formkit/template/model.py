"""A form as the reader needs it: where each cell lies, in pixels."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, TypeAlias

from formkit.errors import InputError, SpecError
from formkit.files import Json, parse_json
from formkit.spec.model import Spec, Wording
from formkit.spec.schema import TEMPLATE_FORMAT, template_schema

Box: TypeAlias = tuple[float, float, float, float]
ATTACHMENT_NAME = "formkit.template.json"
SUFFIX = ".template.json"
MAX_TEMPLATE_MB = 64
ALIKE_WITHIN = 6
"""Pixels by which the sides of like boxes differ, from rounding or from being drawn by hand."""


@dataclass(frozen=True)
class Cell:
    field: str
    kind: str
    box: Box
    option: str | None = None
    numerals: tuple[str, ...] = ()

    @property
    def family(self) -> tuple[int, int, str | None]:
        """The same for boxes that are printed alike."""
        return round(self.box[2] / ALIKE_WITHIN), round(self.box[3] / ALIKE_WITHIN), self.option


@dataclass(frozen=True)
class AlignmentMark:
    id: int
    box: Box


@dataclass(frozen=True)
class Page:
    size: tuple[int, int]
    cells: tuple[Cell, ...]
    marks: tuple[AlignmentMark, ...] = ()
    code: Box | None = None
    stamped: tuple[Box, ...] = ()
    """Where a compact frame prints the copy's number and values."""

    @property
    def varying(self) -> list[Box]:
        """Where the frame's words differ from copy to copy. A full frame has them between its top marks."""
        return list(self.stamped) or [
            (x + 1.25 * side, y, after[0] - x - 1.5 * side, side)
            for (x, y, side, _), after in pairwise(mark.box for mark in self.marks[:3])
        ]

    @cached_property
    def fields(self) -> dict[str, list[int]]:
        """The positions in `cells` of each field's cells."""
        positions: dict[str, list[int]] = {}
        for position, cell in enumerate(self.cells):
            positions.setdefault(cell.field, []).append(position)
        return positions


@dataclass(frozen=True)
class Batch:
    """Copies with consecutive numbers that were printed with the same values."""

    first_copy: int
    copies: int
    values: dict[str, str]
    """By slot path: those in the QR code, and those that are printed in their boxes."""

    @property
    def numbers(self) -> range:
        return range(self.first_copy, self.first_copy + self.copies)


@dataclass(frozen=True)
class Run:
    id: str
    batches: tuple[Batch, ...]
    wording: dict[str, Wording] = field(default_factory=dict)
    """By column, what its sheets say where the spec has been reworded since."""


@dataclass(frozen=True)
class Template:
    spec: Spec
    fingerprint: str
    dpi: float
    pages: tuple[Page, ...]
    runs: tuple[Run, ...] = ()
    edited: str = ""
    """When this spec was first built, in UTC. Of two templates of one layout, the later counts."""

    key_pages: int = 0
    """How many pages of codes its PDF has after the last copy."""

    @property
    def id(self) -> str:
        return self.spec.id

    @property
    def adopted(self) -> bool:
        return not self.pages[0].marks

    def as_attached(self, run: str | None) -> "Template":
        """A PDF goes to print shops, so it carries nothing personal that its own pages do not show."""
        own = tuple(each for each in self.runs if each.id == run)
        return replace(self, spec=self.spec.without_lists(), runs=own)

    def to_json(self) -> bytes:
        def given(pairs: list[tuple[str, Any]]) -> Json:
            return {k: v for k, v in pairs if k == "cells" or v not in (None, ())}

        document = {
            "format": TEMPLATE_FORMAT,
            "id": self.id,
            "dpi": self.dpi,
            "fingerprint": self.fingerprint,
            "spec": self.spec.data,
            **({"edited": self.edited} if self.edited else {}),
            **({"key_pages": self.key_pages} if self.key_pages else {}),
            "runs": [
                {"id": run.id, "batches": list(map(vars, run.batches))}
                | ({"wording": {c: w._asdict() for c, w in run.wording.items()}} if run.wording else {})
                for run in self.runs
            ],
            "pages": [asdict(page, dict_factory=given) for page in self.pages],
        }
        return json.dumps(document, ensure_ascii=False).encode()


def fingerprint_of(spec: Spec, pages: Sequence[Page], print_digest: str = "") -> str:
    """Changes when a cell moves or comes to mean something else, but not when a label is reworded."""
    geometry = [[p.size, [[c.field, c.kind, c.box, c.option] for c in p.cells]] for p in pages]
    legends = [slot.question.legend() for slot in spec.slots.values()]
    return hashlib.sha256(json.dumps([spec.id, print_digest, geometry, legends]).encode()).hexdigest()[:8]


def restore_template(document: Json) -> Template:
    """The template of a JSON document that is known to be valid."""

    def page(data: Json) -> Page:
        cells = tuple(
            Cell(c["field"], c["kind"], tuple(c["box"]), c.get("option"), tuple(c.get("numerals", ())))
            for c in data["cells"]
        )
        marks = tuple(AlignmentMark(m["id"], tuple(m["box"])) for m in data.get("marks", ()))
        code = tuple(data["code"]) if "code" in data else None
        return Page(tuple(data["size"]), cells, marks, code, tuple(map(tuple, data.get("stamped", ()))))

    def run(data: Json) -> Run:
        wording = {column: Wording(**words) for column, words in data.get("wording", {}).items()}
        return Run(data["id"], tuple(Batch(**batch) for batch in data["batches"]), wording)

    pages, runs = tuple(map(page, document["pages"])), tuple(map(run, document["runs"]))
    later = {key: document[key] for key in ("edited", "key_pages") if key in document}
    return Template(Spec(document["spec"]), document["fingerprint"], document["dpi"], pages, runs, **later)


def parse_template(data: bytes, source: object) -> Template:
    from formkit.spec.validate import refuse_newer, validate

    document = parse_json(data, source)
    refuse_newer(document, TEMPLATE_FORMAT, f"The template {source}")
    if isinstance(document, dict) and "fields" in document:
        raise InputError(f"{source} is a spec, not a template. Give the PDF that `formkit build` made of it.")
    try:
        validate(document, template_schema())
    except SpecError as error:
        raise InputError(f"{source} is not a template that this formkit can use:\n{error}") from error
    template = restore_template(document)
    counts = {(path, len(cells)) for page in template.pages for path, cells in page.fields.items()}
    if counts != {(path, len(slot.question.encode(""))) for path, slot in template.spec.slots.items()}:
        raise InputError(
            f"The cells of {source} do not match its spec. Use the template as it was built, "
            "and the version of any plug-in that it was built with."
        )
    return template

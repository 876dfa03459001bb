"""Prints a run of copies of a form."""

import re
import secrets
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from tempfile import gettempdir

from filelock import FileLock

from formkit.drawing.shapes import Drawing
from formkit.errors import InputError
from formkit.files import AnyPath
from formkit.layout.flow import Layout, lay_out
from formkit.printing.pdf import drawn_pdf
from formkit.printing.prefill import preprinted, printable
from formkit.spec.model import Spec
from formkit.template.files import Form, current_template, save_form
from formkit.template.model import MAX_TEMPLATE_MB, Batch, Run, Template
from formkit.template.page_code import PageCode
from formkit.template.versions import edit_time, runs_under

MAX_PRINTED_PAGES = 50_000


def build(
    spec: Spec,
    out: AnyPath,
    *,
    values: Sequence[Mapping[str, str]] = ({},),
    copies: int = 1,
    run: str | None = None,
) -> Form:
    """Write `out`/ID.pdf and its template, with `copies` numbered copies for each item of `values`.

    Each item holds the values to print, by path: `{"block": "Bodhgaya", "members[3].name": "Rani"}`.
    """
    if run is not None and not re.fullmatch("[A-Za-z0-9_-]{1,12}", run):
        raise InputError(f'The run id "{run}" is not allowed. Use up to 12 Latin letters and digits.')
    layout = lay_out(spec)
    spec = layout.template.spec  # with what the layout has settled, such as the rows on each page
    total = len(values) * copies * len(layout.drawings)
    if not 1 <= total <= MAX_PRINTED_PAGES:
        raise InputError(
            f"One run prints 1 to {MAX_PRINTED_PAGES:,} pages, not {total:,}. Print several runs."
        )
    printed = [_printed(given, spec) for given in values]
    out = Path(out)
    out.mkdir(parents=True, exist_ok=True)
    # Two builds at once would hand out the same serial numbers.
    with FileLock(Path(gettempdir()) / f"formkit-{sha256(bytes(out.resolve())).hexdigest()[:16]}.lock"):
        previous = current_template(spec.id, out)
        runs = runs_under(spec, previous) if previous else ()
        own = _numbered(run or secrets.token_hex(3), printed, copies, runs)
        if previous and previous.fingerprint == layout.template.fingerprint:
            _refuse_other_unit(own.id, runs, spec)
        runs = tuple({each.id: each for each in (*runs, own)}.values())
        template = replace(layout.template, runs=runs, edited=edit_time(spec, previous))
        if len(template.to_json()) > MAX_TEMPLATE_MB * 2**20:
            raise InputError(
                f"The print runs in {out} hold over {MAX_TEMPLATE_MB} MB. Build in a new folder."
            )
        attached = template.as_attached(own.id)
        if run and len(runs) == 1 and (not previous or previous.spec.data == spec.data):
            attached = replace(attached, edited="")  # a named run gives the same PDF in any new folder
        pdf = drawn_pdf(attached, layout.drawings, _stamps(layout, own), layout.key_pages)
        return save_form(template, pdf, out)


def _printed(given: Mapping[str, str], spec: Spec) -> dict[str, str]:
    return {path: value for path, text in given.items() if (value := printable(spec, path, text))}


def _numbered(run: str, values: list[dict[str, str]], copies: int, earlier: Sequence[Run]) -> Run:
    """Numbers go on from the last run's, unless this run is being made again."""
    repeated = next((other for other in earlier if other.id == run), None)
    first = max((batch.numbers.stop for other in earlier for batch in other.batches), default=1)
    if repeated:
        first = repeated.batches[0].first_copy
    numbered = Run(
        run, tuple(Batch(first + index * copies, copies, given) for index, given in enumerate(values))
    )
    if repeated and repeated.batches != numbered.batches:
        raise InputError(f'The run "{run}" was printed with other values or copies. Choose another run id.')
    return numbered


def _refuse_other_unit(run: str, earlier: Sequence[Run], spec: Spec) -> None:
    """Only the run tells the sheets with one unit from those with another."""
    for column, printed in next((each.wording for each in earlier if each.id == run), {}).items():
        if printed.unit != spec.wording[column].unit:
            raise InputError(
                f'The run "{run}" was printed with another unit for {column}. Choose another run id.'
            )


def page_code(template: Template, page: int, run: str, copy: int, values: Mapping[str, str]) -> PageCode:
    carried = tuple(values.get(field.name, "") for field in template.spec.given_at_printing)
    return PageCode(template.id, template.fingerprint, page, run, copy, carried)


def _stamps(layout: Layout, run: Run) -> Iterator[Drawing]:
    for batch in run.batches:
        pages = range(1, len(layout.drawings) + 1)
        entries = {page: preprinted(layout.template, page, batch.values) for page in pages}
        for copy in batch.numbers:
            for page in pages:
                code = page_code(layout.template, page, run.id, copy, batch.values)
                yield layout.frame.stamp(code).add(entries[page])

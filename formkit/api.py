"""Loading, checking and printing forms from Python. `reader.api` reads the scans.

    spec = load_spec("attendance.json")
    form = build(spec, "out", values=read_batch("pupils.csv", spec).values)

A mistake of the caller's raises `InputError`, whose message names the cause and the fix.
"""

from formkit.checker import load_spec, parse_spec
from formkit.errors import InputError, Problem, SpecError
from formkit.files import AnyPath
from formkit.layout.flow import Layout, lay_out
from formkit.plugins import load_plugin
from formkit.printing.batches import BatchFile, read_batch
from formkit.printing.build import build
from formkit.spec.examples import example_names, start_from
from formkit.spec.model import Spec
from formkit.spec.schema import spec_schema
from formkit.template.files import Form, find_forms, load_form

__all__ = [
    "BatchFile", "Form", "InputError", "Layout", "Problem", "Spec", "SpecError", "build", "check",
    "example_names", "find_forms", "lay_out", "load_form", "load_plugin", "load_spec", "parse_spec",
    "read_batch", "spec_schema", "start_from",
]  # fmt: skip


def check(path: AnyPath) -> Layout:
    """Lay a spec out without printing it. Raises a `SpecError` with all of its mistakes."""
    return lay_out(load_spec(path))

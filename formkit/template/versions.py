"""Brings together two templates of one layout, whose specs may differ in wording, rules and lists."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

from formkit.spec.model import Spec
from formkit.template.model import Run, Template


def edit_time(spec: Spec, previous: Template | None) -> str:
    """When the spec was first built. It comes after the previous one's, also if the clock was put back."""
    if previous and previous.edited and previous.spec.data == spec.data:
        return previous.edited
    time = datetime.now(UTC)
    if previous and previous.edited:
        time = max(time, datetime.fromisoformat(previous.edited) + timedelta(microseconds=1))
    return time.isoformat(timespec="microseconds")


def is_newer(one: Template, other: Template) -> bool:
    """Without their times, a later build shows by knowing more print runs."""
    if one.edited != other.edited:
        return one.edited > other.edited
    if (ours := {run.id for run in one.runs}) != (
        theirs := {run.id for run in other.runs}
    ) and not one.edited:
        return ours > theirs
    return not all(other.spec.lists.values()) and all(one.spec.lists.values())


def runs_under(spec: Spec, template: Template) -> tuple[Run, ...]:
    """The template's runs, each with the words that it was printed with where `spec` has others."""
    if template.spec.data == spec.data:
        return template.runs

    def under(run: Run) -> Run:
        printed = template.spec.wording | run.wording
        return replace(run, wording={c: w for c, w in printed.items() if spec.wording.get(c, w) != w})

    return tuple(map(under, template.runs))


def combined(known: Template, given: Template) -> Template:
    """The newer spec, or in doubt the known one, with the runs of both.

    A field stays sensitive unless the newer spec says `"sensitive": false`.
    """
    newer, older = (given, known) if is_newer(given, known) else (known, given)
    spec = newer.spec
    released = {s.column for s in spec.slots.values() if s.question.settings.get("sensitive") is False}
    if kept := older.spec.sensitive_columns - spec.sensitive_columns - (released if newer.edited else set()):
        spec = replace(spec)
        spec.mark_sensitive(kept | newer.spec.sensitive_columns)
    # The older template is nearer to the time at which a run that both know was printed.
    wordings = {run.id: run.wording for each in (newer, older) for run in runs_under(spec, each)}
    runs = {run.id: run for run in (*known.runs, *given.runs, *known.runs)}
    return replace(
        newer, spec=spec, runs=tuple(replace(run, wording=wordings[id]) for id, run in runs.items())
    )

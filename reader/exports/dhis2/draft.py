"""Drafts a mapping, or adds to one. The same name in DHIS2 is filled in, and a like one is only a hint."""

import os
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from pathlib import Path

from formkit.drawing.style import Label
from formkit.fields import Question
from formkit.rules.indicators import ROW, Split
from formkit.spec.model import Spec
from formkit.typed_text import folded
from reader.exports.dataset import Dataset
from reader.exports.dhis2 import mapping
from reader.exports.dhis2.mapping import Entry
from reader.exports.dhis2.metadata import Catalogue, DataSet, Metadata
from reader.indicators.count import Count, is_solar
from reader.indicators.measures import BLANK
from reader.sheets.entries import REVIEW

HINTS, LIKENESS = 5, 0.45
"""How many of DHIS2's names are offered at most, and how like ours they are, from 0 to 1."""

Drafted = tuple[Entry, str]
"""With a hint for whoever fills it in."""


def draft(data: Dataset, specs: dict[str, Spec], out: Path, files: Sequence[Path]) -> list[Drafted]:
    """What the file at `out` says already is kept."""
    known = {entry.key: entry for entry in (mapping.read_entries(out) if out.exists() else ())}
    files = files or mapping.metadata_files(out, list(known.values()))
    metadata = Metadata(files)
    drafted = [(Entry("", mapping.FORMAT, value=mapping.MAPPING_FORMAT), "")]
    drafted += [(Entry("", mapping.METADATA, value=_seen_from(out, path)), "") for path in files]
    for id, spec in specs.items():
        entry, hint = _matched(Entry(id, mapping.DATA_SET), metadata.names, [id, spec.title], only=True)
        drafted.append((entry := _kept(entry, known), hint))
        if len(ids := metadata.names.ids(entry.dhis2)) == 1:
            places = (e.name for e in known.values() if (e.form, e.kind) == (id, mapping.PLACE))
            drafted += _of_form(data, spec, metadata.data_sets[ids[0]], next(places, None))
    rows = {entry.key: (_kept(entry, known), hint) for entry, hint in drafted}
    others = (
        (entry, "") for key, entry in known.items() if key not in rows and entry.kind != mapping.METADATA
    )
    return [(entry, "" if entry.dhis2 else hint) for entry, hint in (*rows.values(), *others)]


def _kept(entry: Entry, known: dict[tuple[str, ...], Entry]) -> Entry:
    return entry._replace(dhis2=known[entry.key].dhis2 or entry.dhis2) if entry.key in known else entry


def _seen_from(out: Path, path: Path) -> str:
    """Relative, so that the two can be moved together. Windows has no such path between two drives."""
    path, folder = path.resolve(), out.resolve().parent
    return Path(os.path.relpath(path, folder) if path.drive == folder.drive else path).as_posix()


def _matched(entry: Entry, catalogue: Catalogue, labels: Iterable[Label], *, only: bool = False) -> Drafted:
    """With `only`, a catalogue of one thing needs no likeness."""
    words = [word for label in labels for word in ([label] if isinstance(label, str) else label.values())]
    ids = {id for word in words for id in catalogue.ids(word.replace("_", " "))}
    if len(ids := ids or (set(catalogue.things) if only else ids)) == 1:
        return entry._replace(dhis2=catalogue.plain_name(ids.pop())), ""
    names = {name.casefold(): name for name in catalogue.names()}
    close = [name for word in words for name in get_close_matches(word.casefold(), names, HINTS, LIKENESS)]
    offered = list(dict.fromkeys([*close, *(names if len(names) <= 2 * HINTS else ())]))
    return entry, "; ".join(names[name] for name in offered[: 2 * HINTS])


def _of_form(data: Dataset, spec: Spec, data_set: DataSet, place: str | None) -> Iterator[Drafted]:
    count = Count(data.store, spec, spec.data["indicators"])
    solar = any(is_solar(indicator, spec) for indicator in count.indicators.values())
    yield Entry(spec.id, mapping.CALENDAR, dhis2=mapping.CALENDARS[solar]), ""
    if data_set.attributes.things:
        yield _matched(Entry(spec.id, mapping.ATTRIBUTE), data_set.attributes, [], only=True)
    yield from _places(data, spec, data_set.units, place)
    for name, indicator in count.indicators.items():
        yield _matched(
            Entry(spec.id, mapping.INDICATOR, name), data_set.element_names, [name, indicator.label]
        )
    answers: dict[str, dict[str, Label]] = {}
    for indicator in count.indicators.values():
        for split in indicator.by:
            answers.setdefault(split.name, {}).update(_answers(split, spec, indicator.table))
    for where, figure in count.figures(data.sheets(spec.id)).items():
        for split, answer in zip(count.indicators[where.indicator].by, where.group, strict=True):
            if figure.settled:
                answers[split.name].setdefault(answer, answer)
    for name, labels in answers.items() if data_set.options.things else ():
        for answer, label in labels.items():
            yield _matched(Entry(spec.id, mapping.SPLIT, name, answer), data_set.options, [answer, label])


def _answers(split: Split, spec: Spec, table: str | None) -> dict[str, Label]:
    """Those that the form itself lists."""
    if split.name == ROW:
        return {str(slot.row): "" for slot in spec.slots.values() if slot.table == table}
    if split.field and split.field.question.value_type == "boolean":
        return {"yes": "true", "no": "false"}
    return dict(split.listed) or {band: band for band in split.bands}


def _places(data: Dataset, spec: Spec, units: Catalogue, chosen: str | None) -> Iterator[Drafted]:
    """Unless one is `chosen`, they go by the field with most units' names, or by a `qr` field."""
    questions = [slot.question for slot in spec.slots.values() if not slot.table]
    labels = {q.name: dict(getattr(q, "options", ())) for q in questions if _may_say_where(q, chosen)}
    for sheet in data.sheets(spec.id):
        for name, entry in sheet.rows(None).get(0, {}).items():
            if name in labels and entry.status != REVIEW:
                labels[name].setdefault(entry.value or BLANK, "")
    drafts = {
        name: [_matched(Entry(spec.id, mapping.PLACE, name, v), units, [v, label]) for v, label in of.items()]
        for name, of in labels.items()
    }
    matches = {name: sum(bool(entry.dhis2) for entry, _ in rows) for name, rows in drafts.items()}
    coded = {question.name for question in spec.given_at_printing}
    best = max(drafts, key=lambda name: (matches[name], name in coded), default="")
    if best and (chosen or matches[best] or (best in coded and len(units.things) != 1)):
        yield from drafts[best]
    elif not chosen:
        yield _matched(Entry(spec.id, mapping.PLACE), units, [], only=True)


def _may_say_where(question: Question, chosen: str | None) -> bool:
    if chosen is not None:
        return folded(question.name) == folded(chosen)
    listed = question.given_at_printing or question.value_type == "options" or "list" in question.settings
    return listed and not question.sensitive

"""Runs one export."""

from dataclasses import fields
from pathlib import Path

from formkit.errors import InputError
from reader.exports.base import LIMITS, Exported, Options
from reader.exports.dataset import Dataset
from reader.exports.limits import Limits
from reader.exports.registry import exporter_for
from reader.exports.sharing import shared_columns
from reader.indicators.periods import span_named
from reader.privacy.enforce import enforce_purges
from reader.publish import own_files
from reader.sheets import views
from reader.sheets.names import forms_named
from reader.store.database import Store


def export(store: Store, format: str, out: Path, options: Options | None = None) -> Exported:
    options, kind = options or Options(), exporter_for(format)
    for option in fields(options):
        if getattr(options, option.name) and option.name not in kind.takes | LIMITS:
            flag = option.name.replace("_", "-")
            raise InputError(f"--{flag} means nothing to the format {kind.name}. Leave it out.")
    _refuse_own_files(store, out)
    given = (
        options.key,
        *options.do_not_call,
        *options.may_call,
        *options.metadata,
        options.mapping,
        options.spec,
    )
    if out.resolve() in (Path(path).resolve() for path in given if path):
        raise InputError(f"{out} is one of the files that this export reads. Give --out another name.")
    enforce_purges(store)
    exporter, data = kind(options), dataset(store, options, dating=not kind.dates_rows_itself)
    with store.noting():
        exporter.prepare(store)
    out.parent.mkdir(parents=True, exist_ok=True)
    with store.snapshot():
        exported = exporter.write(data, out)
    exported.counts.update(data.limits.counts())
    exported.notes += data.limits.notes()
    if options.share:
        exported.notes[:0] = shared_columns(data.forms)
    with store.noting():
        exporter.remember(store)
    return exported


def dataset(store: Store, options: Options, *, dating: bool = True) -> Dataset:
    """Without `dating`, the period is left to whoever takes the sheets."""
    forms = forms_named(views.forms(store), options.form)
    dates = (options.period, options.date) if dating else (None, None)
    limits = Limits(store, forms, *dates, options.batch, options.only)
    span = span_named(options.period) if options.period else None
    return Dataset(store, forms, limits, span=span, share=options.share, key=options.key)


def _refuse_own_files(store: Store, out: Path) -> None:
    folder, target = store.folder.resolve(), out.resolve()
    own = {name.casefold() for name in own_files(store)}
    if target == folder or (target.parent == folder and target.name.casefold() in own):
        raise InputError(f"{out} belongs to the results themselves. Give --out another place.")

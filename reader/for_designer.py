"""The reader as the designer page uses it. Imports wait until needed, so that the page opens fast."""

import secrets
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from wsgiref.types import WSGIApplication

from formkit.designer.reader_port import Progress
from formkit.files import Json
from formkit.plugins import load_plugin
from reader.arrays import Grey

TRIAL_SHEETS, TRIAL_DPI = 3, 200


def _told(counts: Mapping[str, int], notes: list[str]) -> list[str]:
    return [*(f"{what[0].upper()}{what[1:]}: {count:,}." for what, count in counts.items() if count), *notes]


@dataclass(frozen=True)
class ReaderForDesigner:
    plugins: Sequence[Path]

    def load_reference(self, path: Path) -> list[Grey]:
        from reader.pages.documents import load_reference

        return load_reference(path)

    def _load_plugins(self) -> None:
        for path in self.plugins:
            load_plugin(path)

    def read(self, scans: Path, forms: Path, results: Path, progress: Progress) -> Json:
        from reader import api

        self._load_plugins()
        summary = api.read(scans, forms, results, root=scans, progress=partial(progress, "Reading"))
        return {"pages": dict(summary.pages), "new": summary.new_pages, "notes": summary.notes}

    def try_out(self, scans: Path, forms: Path, results: Path, progress: Progress) -> Json:
        from formkit.template.files import load_form
        from reader.simulation.stack import simulate

        self._load_plugins()
        filling = partial(progress, "Filling in")
        seed = secrets.randbits(30)
        simulate(load_form(forms), scans, count=TRIAL_SHEETS, dpi=TRIAL_DPI, seed=seed, progress=filling)
        return self.read(scans, forms, results, progress)

    def status(self, results: Path) -> Json | None:
        from reader.outcomes import STORE_NAME
        from reader.sheets.summary import summarise
        from reader.sheets.tasks import work_left
        from reader.store.database import Store

        if not (results / STORE_NAME).is_file():
            return None
        with Store(results) as store:
            summary, work = summarise(store), work_left(store)
        listed = {
            name: [{"file": page.file, "page": page.page, "reason": page.reason} for page in pages]
            for name, pages in (("unread", summary.unread), ("remarks", summary.remarks))
        }
        return {
            "sheets": summary.sheets,
            "doubts": summary.doubts,
            "work": work,
            "notes": summary.notes,
            **listed,
        }

    def published(self, results: Path, name: str) -> Path:
        from reader.publish import HeldOpenError, publish
        from reader.store.database import Store

        with Store(results) as store:
            try:
                publish(store)
            except HeldOpenError as error:
                if name in error.names:
                    raise
        return results / name

    def export(self, results: Path, format: str, out: Path, options: Json) -> list[str]:
        from reader import api

        with api.Results(results) as opened:
            exported = opened.export(format, out, api.ExportOptions(**options))
        return _told(exported.counts, exported.notes)

    def plan_send(self, results: Path, options: Json) -> Json:
        from reader import api

        with api.Results(results) as opened:
            plan = opened.plan_send(api.SendOptions(**options))
        return {"where": plan.where, "empty": plan.empty, "notes": _told(plan.counts, plan.notes)}

    def send(self, results: Path, options: Json, secret: str, progress: Progress) -> Json:
        from reader import api

        self._load_plugins()
        with api.Results(results) as opened:
            report = opened.send(api.SendOptions(**options), secret, partial(progress, "Sending"))
        return {
            "complete": report.complete,
            "refused": report.refused,
            "notes": _told(report.counts, report.notes),
        }

    def review(self, results: Path, back: str) -> AbstractContextManager[WSGIApplication]:
        from reader.review.app import review_app

        return review_app(results, plugins=self.plugins, back=back)

    @contextmanager
    def serve(self, results: Path, forms: Path, place: Json) -> Iterator[str]:
        from reader.office.serving import serving

        with serving(results, forms=[forms], plugins=self.plugins, **place) as office:
            yield office.host_url

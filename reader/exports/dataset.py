"""What an export may see of a results folder. A copy for sharing loses its personal data here."""

from collections.abc import Callable, Iterator
from pathlib import Path

from formkit.errors import InputError
from reader.exports.limits import Limits
from reader.exports.sharing import Sharing
from reader.indicators.knowledge import open_questions
from reader.indicators.periods import Span
from reader.sheets import views
from reader.sheets.entries import REVIEW
from reader.sheets.pictures import cut_out, picture_of, written_in
from reader.sheets.views import Exclusion, FormRecord, Sheet
from reader.store.database import Store
from reader.store.pages import read_at


class Dataset:
    def __init__(
        self,
        store: Store,
        forms: list[FormRecord],
        limits: Limits,
        *,
        span: Span | None = None,
        share: str | None = None,
        key: Path | None = None,
    ) -> None:
        if key and share != "hash":
            raise InputError("--key is the secret for hashing. Add --share hash, or leave it out.")
        self.store, self.limits, self.span = store, limits, span
        self._only = forms[0].id if len(forms) == 1 else None
        self._sharing = Sharing(store, forms, share, key) if share else None
        self.forms: list[FormRecord] = self._sharing.forms if self._sharing else forms

    def sheets(self, form: str | None = None, *, whole: bool = False) -> Iterator[Sheet]:
        """Of one form id or of all, in the order of reading, each once however often it was scanned.

        Rows whose own date is outside the period are left out, unless the sheets are needed `whole`.
        """
        sheets = views.sheets(self.store, form or self._only)
        if self.limits:
            sheets = filter(None, (self.limits.applied(sheet, whole=whole) for sheet in sheets))
        return map(self._sharing.sheet, sheets) if self._sharing else sheets

    def exclusions(self, form: str) -> Iterator[Exclusion]:
        for exclusion in views.exclusions(self.store, form):
            if sheet := self.limits.applied(exclusion.sheet):
                yield exclusion._replace(sheet=self._sharing.sheet(sheet) if self._sharing else sheet)

    def pictures(self, sheet: Sheet) -> dict[str, bytes]:
        """A JPEG, by path, of each text or signature field that has writing in it."""
        return self.cutter(sheet)()

    def cutter(self, sheet: Sheet) -> Callable[[], dict[str, bytes]]:
        """The slow part of `pictures`, which any thread may run."""
        template, pages = sheet.template, []
        hidden = self._sharing.personal[template.fingerprint] if self._sharing else {}
        for sheet_page in sheet.pages:
            paths = [path for path in written_in(template, sheet_page) if path not in hidden]
            if paths and (jpeg := picture_of(self.store, sheet_page)):
                pages.append((jpeg, template, sheet_page.number, paths))
        return lambda: {path: crop for page in pages for path, crop in cut_out(*page).items()}

    def awaits_review(self, sheet: Sheet) -> bool:
        """Whether it has a doubtful value, or people have yet to say whether all of it counts."""
        entries = (entry for sheet_page in sheet.pages for entry in sheet_page.entries.values())
        return any(entry.status == REVIEW for entry in entries) or bool(open_questions(self.store, sheet))

    def month_read(self, sheet: Sheet) -> str:
        return read_at(self.store, sheet.id)[:7]

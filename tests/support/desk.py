"""Fills results folders with sheets whose readings are known exactly, and opens files as a user would."""

import csv
import subprocess
from hashlib import sha256

from formkit.checker import parse_spec
from formkit.printing.build import build
from formkit.readings import Reading
from reader import api
from reader.ink.reasons import STRUCK_PAGE, STRUCK_ROW
from reader.publish import publish
from reader.sheets.decide import decide
from reader.sheets.intake import Intake
from reader.store.database import Store
from reader.store.decisions import VOID
from reader.store.pages import File
from tests.support import made_up
from tests.support.office import read_csv

ROSTER = {
    "id": "roster",
    "title": {"hi": "सूची", "en": "Roster"},
    "fields": [
        {"type": "qr", "name": "block"},
        {"type": "phone", "name": "mobilizer", "region": "IN"},
        {"type": "date", "name": "met"},
        {"type": "choice", "name": "topics", "options": ["food", "loans", "health"], "multiple": True},
        {
            "type": "table",
            "name": "members",
            "rows": 6,
            "columns": [
                {"type": "text", "name": "name"},
                {"type": "phone", "name": "phone", "region": "IN", "label": {"hi": "फ़ोन", "en": "Phone"}},
                {"type": "number", "name": "saved", "max": 99, "decimals": 1},
                {"type": "checkbox", "name": "pregnant"},
                {"type": "checkbox", "name": "consent"},
            ],
        },
    ],
}
ASHA, BINA, CHAND, DEVI, ESHA = "9431057208", "8210493657", "7004518362", "9934720158", "6201839475"
MOBILIZER = "9835261740"


def roster(*members, **head):
    """A sheet's values. A member is a phone number, who consents, or a dict of columns."""
    values = {"block": "Gaya", "mobilizer": MOBILIZER, "met": "2026-02-11", **head}
    for number, member in enumerate(members, 1):
        columns = {
            "name": "?",
            "consent": "yes",
            **({"phone": member} if isinstance(member, str) else member),
        }
        values |= {f"members[{number}].{name}": value for name, value in columns.items()}
    return values


class Desk:
    """One form and a results folder, whose pages go straight to the intake."""

    def __init__(self, folder, spec=ROSTER, *, form=None, **printing):
        printing = {"copies": 8, **printing}
        self.form = form or build(parse_spec(spec), folder / "form", run=made_up.RUN, **printing)
        self.out, self.copies = folder / "results", 0
        with Store(self.out, create=True) as store, store.writing():
            (forms := self.intake(store)).update_known_forms()
            forms.finish()

    def intake(self, store):
        return Intake(store, [self.form.template], lambda _: self.form.pdf.read_bytes())

    def add(
        self,
        values,
        *,
        doubtful=(),
        name=None,
        copy=None,
        pages=None,
        day="2026-03-05",
        picture=b"",
        struck=None,
    ):
        """Returns the sheet's id. The same `copy` under another `name` is a second scan of one sheet.

        `struck` is a row that is struck out, such as members[2], or "" for the page.
        """
        self.copies += copy is None
        copy, template = copy or self.copies, self.form.template
        pages = pages or range(1, len(template.pages) + 1)
        digest = sha256(f"{template.fingerprint} {name} {copy}".encode()).hexdigest()
        file = File(name or f"{copy}.pdf", digest, "", len(pages))
        with Store(self.out) as store, store.writing():
            for number, page in enumerate(pages, 1):
                scan = made_up.made_up_scan(
                    template, values, copy=copy, page=page, doubtful=frozenset(doubtful), picture=picture
                )
                for at, cell in enumerate(template.pages[page - 1].cells if struck is not None else ()):
                    if cell.field.startswith(struck):
                        scan.readings[at] = Reading(
                            scan.readings[at].odds, STRUCK_ROW if struck else STRUCK_PAGE
                        )
                self.intake(store).add_page(file, number, scan, day, f"{day}T10:00:00+00:00")
            return store.one(
                "SELECT sheet FROM scans JOIN sheet_pages ON sheet_pages.id = sheet_page WHERE scans.id = ?",
                file.page_id(1),
            )

    def correct(self, sheet, path, value):
        with api.Results(self.out) as results:
            results.correct(sheet, path, value, operator="test", insist=True)

    def void(self, sheet, row=""):
        with Store(self.out) as store:
            decide(store, sheet, VOID, row, "yes", operator="test")

    def export(self, format, name, **options):
        """Returns the path written to, and what the user is told."""
        with api.Results(self.out) as results:
            path = self.out.parent / name
            return path, results.export(format, path, api.ExportOptions(**options))

    def purge(self, **options):
        with api.Results(self.out) as results:
            plan = results.plan_purge(api.PurgeOptions(**options))
            plan.notes += results.purge(plan)
            return plan

    def publish(self):
        with Store(self.out) as store:
            publish(store)

    def table(self, name):
        self.publish()
        return read_csv(self.out / f"{name}.csv")


def as_libreoffice_shows(path, scratch):
    """The text of each sheet's cells, by the sheet's name, once LibreOffice has opened the file."""
    subprocess.run(
        [
            "soffice", "--headless", f"-env:UserInstallation={(scratch / 'profile').as_uri()}",
            *(["--infilter=CSV:44,34,76,1,,0,false,true,false,false,false,0,true"] * (path.suffix == ".csv")),
            "--convert-to", "csv:Text - txt - csv (StarCalc):44,34,76,1,,0,false,true,true,false,false,-1",
            "--outdir", scratch / "shown", path,
        ],
        check=True, capture_output=True,
    )  # fmt: skip
    shown = {}
    for file in (scratch / "shown").glob(f"{path.stem}-*.csv"):
        with file.open(encoding="utf-8", newline="") as text:
            shown[file.stem.removeprefix(f"{path.stem}-")] = list(csv.reader(text))
    return shown

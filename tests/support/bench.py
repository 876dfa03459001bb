"""A results folder whose readings are known exactly, and people who review it."""

import cv2
import numpy as np

from formkit.readings import Reading
from reader.store.database import Store
from reader.store.pages import File
from tests.support import made_up
from tests.support.desk import Desk

ROSTER = {
    "id": "roster",
    "title": {"hi": "समूह की सूची", "en": "Group roster"},
    "fields": [
        {"type": "qr", "name": "block"},
        {"type": "choice", "name": "meets", "options": ["weekly", "monthly", "never"]},
        {
            "type": "table",
            "name": "members",
            "rows": 3,
            "columns": [
                {"type": "text", "name": "name"},
                {"type": "phone", "name": "phone", "region": "IN", "label": {"hi": "फ़ोन", "en": "Phone"}},
                {"type": "checkbox", "name": "consent"},
            ],
        },
    ],
}
TWO_PAGES = {
    "id": "survey",
    "fields": [
        {"type": "digits", "name": "house", "length": 6},
        {"type": "page_break"},
        {"type": "digits", "name": "clinic", "length": 6},
    ],
}
PHONE, SECOND = "members[1].phone", "members[2].phone"
FILLED = {"block": "Gaya", "meets": "weekly", PHONE: "9876543210", "members[1].consent": "yes"}
PICTURE = cv2.imencode(".jpg", np.full((297, 210), 230, np.uint8))[1].tobytes()


class Bench(Desk):
    def __init__(self, folder, spec=ROSTER, **printing):
        if any(field["type"] == "qr" for field in spec["fields"]):
            printing = {"values": [{"block": "Gaya"}], **printing}
        super().__init__(folder, spec, **{"copies": 6, **printing})
        self.files = 0

    def add(self, values=FILLED, **options):
        return super().add(values, picture=PICTURE, **options)

    def add_page(self, values, *, page=1, copy=1, ink=None, edit=lambda scan: scan, name=None):
        """One page in a file of its own. Another `ink` is another paper with the same copy number."""
        self.files += 1
        scan, hand = (
            made_up.made_up_scan(self.form.template, values, copy=number, page=page, picture=PICTURE)
            for number in (copy, ink or copy)
        )
        return self.take(edit(scan._replace(hand=hand.hand)), name)

    def take(self, outcome, name=None):
        file = File(name or f"page-{self.files}.jpg", f"{self.out} {name} {self.files}", "", 1)
        with Store(self.out) as store, store.writing():
            self.intake(store).add_page(file, 1, outcome, "batch", "2026-03-05T10:00:00+00:00")
        return file.page_id(1)

    def states(self, path=PHONE):
        """The value and status of a field on each sheet, from values.csv."""
        return [(row["value"], row["status"]) for row in self.table("values") if row["field"] == path]


class Person:
    """Asks the app what the page would ask it."""

    def __init__(self, app, name):
        self.client, self.name = app.test_client(), name

    def post(self, path, **body):
        return self.client.post(f"/api/{path}", json={"operator": self.name, "tab": self.name, **body})

    def __call__(self, path, **body):
        response = self.post(path, **body)
        assert response.status_code == 200, response.json
        return response.json

    def next(self, queue="check", **body):
        return self("next", queue=queue, **body)["item"]

    def answer(self, item, queue="check", **body):
        return self("answer", queue=queue, **about(item), **body)

    def settle(self, queue, text, **pool):
        answer = self.answer(self.next(queue, **pool), queue, text=text, **pool)
        self("leave")
        return answer

    def correct(self, sheet_page, path, text, **body):
        return self("correct", **about(self("value", sheet_page=sheet_page, field=path)), text=text, **body)

    def work(self):
        return {kind: count for kind, count in self("status")["work"].items() if count}


def about(item):
    return {key: item[key] for key in ("sheet_page", "field", "version")}


def rereading(bench, path, cells):
    """An edit that gives some of a field's cells other odds, or whole other readings."""
    positions = bench.form.template.pages[0].fields[path]

    def edit(scan):
        for index, odds in cells.items():
            scan.readings[positions[index]] = odds if isinstance(odds, Reading) else Reading(odds)
        return scan

    return edit

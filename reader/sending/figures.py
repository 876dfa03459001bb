"""Sends the data values that DHIS2 does not have yet, and reads what it says of each."""

from base64 import b64encode
from itertools import groupby

from requests import Response

from formkit.errors import InputError
from formkit.files import Json
from reader.exports.dataset import Dataset
from reader.exports.dhis2.values import Cell, DataValues
from reader.sending.base import Progress, SendOptions, SendPlan, SendReport
from reader.sending.connection import Connection

NEW, CORRECTED, THERE = "new figures", "corrected figures", "figures that are there already"
CONFLICT = 409
"""Since version 2.38 it comes with the same summary that earlier ones send with a 200."""


class FigureSending:
    def __init__(self, data: Dataset, address: str, options: SendOptions) -> None:
        self._store, self._user = data.store, options.user
        self._values = values = DataValues(data, options.for_export(), address)
        self._due = values.changed()
        self._new = {cell for cell in self._due if values.earlier_value(cell) is None}
        self.plan = SendPlan(f"DHIS2 at {address}", notes=values.notes, empty=not self._due)
        self.plan.counts.update({NEW: len(self._new), CORRECTED: len(self._due) - len(self._new)})
        self.plan.counts.update(+values.counts)
        if there := len(values.values) - len(self._due):
            self.plan.counts[THERE] = there
        for id, cells in groupby(self._due, lambda cell: cell.data_set):
            periods = ", ".join(dict.fromkeys(cell.period for cell in cells))
            self.plan.notes.insert(0, f"They are of the data set {values.data_sets[id].name}, for {periods}.")

    def send(self, connection: Connection, secret: str, report: SendReport, progress: Progress) -> None:
        """One request for each period and place, as on DHIS2's own entry form. Repeating one is safe."""
        if self._user:
            connection.authorize("Basic", b64encode(f"{self._user}:{secret}".encode()).decode())
        else:
            connection.authorize("ApiToken", secret.strip())
        report.counts.update({f"{NEW} sent": 0, f"{CORRECTED} sent": 0})
        done = 0
        for _, group in groupby(self._due, lambda cell: cell[:3]):
            self._post(connection, cells := list(group), report)
            progress(done := done + len(cells), len(self._due))

    def _post(self, connection: Connection, cells: list[Cell], report: SendReport) -> None:
        self._remember(cells, accepted=False)
        body = {"dataSet": cells[0].data_set, "dataValues": [cell.as_json(self._due[cell]) for cell in cells]}
        response = connection.call(
            "POST", "/api/dataValueSets", json=body, headers={"Accept": "application/json"}
        )
        if (refused := _refusals(connection, response, len(cells))) is None:
            for cell in cells:  # an older server does not say which, so each is asked of alone
                self._post(connection, [cell], report)
            return
        report.refused += [
            (self._values.described(cells[index]), why) for index, why in sorted(refused.items())
        ]
        self._remember(
            taken := [cell for index, cell in enumerate(cells) if index not in refused], accepted=True
        )
        report.counts.update(f"{NEW if cell in self._new else CORRECTED} sent" for cell in taken)

    def _remember(self, cells: list[Cell], *, accepted: bool) -> None:
        with self._store.noting():
            self._values.remember(self._store, {cell: self._due[cell] for cell in cells}, accepted=accepted)


def _summary(response: Response) -> Json | None:
    try:
        summary = (body := response.json()).get("response", body)
        return dict(summary) if "importCount" in summary else None
    except (ValueError, AttributeError, TypeError):
        return None


def _refusals(connection: Connection, response: Response, count: int) -> dict[int, str] | None:
    """By a value's place in the request. None if some were refused, and the answer does not say which.

    The count of ignored values says nothing, since one that has not changed is ignored too.
    """
    if (summary := _summary(response)) is None:
        if response.ok:
            raise connection.stranger()
        if response.status_code != CONFLICT:
            raise InputError(f"{connection.address} refused the figures: {connection.message(response)}")
        return dict.fromkeys(range(count), connection.message(response))
    conflicts = summary.get("conflicts") or ()
    reasons = [connection.harmless(f"{each.get('value')} ({each.get('object')})") for each in conflicts]
    if summary.get("status") == "ERROR" or (conflicts and count == 1):
        return dict.fromkeys(
            range(count), "; ".join(reasons) or connection.harmless(str(summary.get("description")))
        )
    if not all(each.get("indexes") for each in conflicts):
        return None
    refused = dict.fromkeys(summary.get("rejectedIndexes") or (), "DHIS2 gives no reason")
    return refused | {
        index: why for each, why in zip(conflicts, reasons, strict=True) for index in each["indexes"]
    }

"""What Central and Kobo have in common: a submission goes by OpenRosa, with its pictures, in one request."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import ClassVar

from requests import Response

from formkit.errors import InputError
from reader.exports.odk_forms import OdkForm
from reader.sending.base import SendOptions
from reader.sending.connection import Connection, StoppedError, openrosa_message
from reader.store.exported import ServerForm

XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
FINGERPRINT = re.compile("[0-9a-f]{8}")
"""The version of an XLSForm that formkit wrote."""

ACCEPTED = (201, 202)
TAKES_NO_MORE = (402, 405)
"""Kobo's answers when an account is over its quota, and when a form is archived."""


class OdkServer(ABC):
    title: ClassVar[str]

    def __init__(self, connection: Connection, options: SendOptions) -> None:
        self.connection, self.options = connection, options
        self.notes: list[str] = []

    @classmethod
    def place(cls, address: str, options: SendOptions) -> str:
        """Where on the server the forms are. It raises `InputError` if the options do not say."""
        return address

    @abstractmethod
    def log_in(self, secret: str) -> None: ...

    def log_out(self) -> None:  # noqa: B027
        """If logging in started a session."""

    @abstractmethod
    def find(self, form: OdkForm) -> str | None:
        """The id of the form there, if it is there."""

    @abstractmethod
    def published(self, form: OdkForm, id: str | None, older: set[str]) -> ServerForm:
        """Publishes the version unless the server can take its sheets. `older` are the versions before it."""

    def resumes(self, form: ServerForm) -> bool:
        """Whether a version that was published before can be used as it was noted."""
        return False

    @abstractmethod
    def names(self, form: ServerForm, first_id: str | None) -> dict[str, str]:
        """What a submission calls the form. A correction has the submission's `first_id`."""

    @abstractmethod
    def current(self, form: str, first_id: str) -> str | None:
        """The instance id that a submission has now, or None if the server lacks it."""

    @abstractmethod
    def _submission_address(self, form: str) -> str: ...

    def submit(self, form: str, xml: bytes, pictures: Mapping[str, bytes]) -> Response | None:
        """Returns the refusal, if it is one. Both servers take the very same request twice without harm."""
        parts = [("xml_submission_file", ("submission.xml", xml, "text/xml"))]
        parts += [(name, (name, jpeg, "image/jpeg")) for name, jpeg in pictures.items()]
        response = self.connection.call(
            "POST", "", at=self._submission_address(form), files=parts, headers={"X-OpenRosa-Version": "1.0"}
        )
        if response.status_code in TAKES_NO_MORE:
            raise StoppedError(f"{self.title} takes no more: {self.connection.message(response)}")
        if not response.ok:
            return response
        if response.status_code not in ACCEPTED or openrosa_message(response) is None:
            raise StoppedError(str(self.connection.stranger()))
        return None

    def workbook(self, form: OdkForm) -> bytes:
        if not form.xlsform:
            raise InputError(
                f"{self.title} lacks the XLSForm that {form.template.id} was imported from. Publish it "
                "there yourself. If it is there under another id, give that with --odk-id."
            )
        return form.xlsform.workbook()

    def note_published(self, form: OdkForm, id: str) -> None:
        self.notes.append(
            f"Version {form.template.fingerprint} of {form.template.id} is now published as {id}, "
            "and is the one that tablets get."
        )

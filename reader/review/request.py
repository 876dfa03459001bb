"""What a reviewer's page asks for, and the refusals of a request that is too late or not theirs to make."""

from typing import Any

from formkit.errors import InputError
from formkit.web.request import JsonRequest
from reader.review.languages import ENGLISH, Language
from reader.sheets.decide import operator_named


class OvertakenError(InputError):
    """Someone else changed the thing after this page showed it."""


class NotAllowedError(InputError):
    """The person's role does not reach that far."""


class Request(JsonRequest):
    longest_text = 5000

    def __init__(
        self, body: Any, language: Language = ENGLISH, signed_in: str = "", *, own_queue_only: bool = False
    ) -> None:
        super().__init__(body)
        self.language, self.signed_in = language, signed_in
        self.own_queue_only = own_queue_only
        """Whether the person may see nothing of a sheet but the value that they are asked about."""

    @property
    def operator(self) -> str:
        """Where people sign in, the page's own word for who it is does not count."""
        return self.signed_in or operator_named(self.text("operator", ""))

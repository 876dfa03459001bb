"""What a reviewer's page asks for, and the refusal of a request that comes too late."""

from formkit.errors import InputError
from formkit.web.request import JsonRequest
from reader.sheets.decide import operator_named


class OvertakenError(InputError):
    """Someone else changed the thing after this page showed it."""


class Request(JsonRequest):
    longest_text = 5000

    @property
    def operator(self) -> str:
        return operator_named(self.text("operator", ""))

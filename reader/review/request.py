"""What a reviewer's page asks for, and the refusal of a request that comes too late."""

from formkit.errors import InputError
from formkit.web.request import JsonRequest


class OvertakenError(InputError):
    """Someone else changed the thing after this page showed it."""


class Request(JsonRequest):
    longest_text = 5000

    @property
    def operator(self) -> str:
        if not (name := " ".join(self.text("operator", "").split())):
            raise InputError("Every decision is saved with a name. Give yours first.")
        return name

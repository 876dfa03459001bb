"""What a page asks for, with each part checked before it is used."""

from typing import Any, ClassVar, TypeVar

from formkit.errors import InputError
from formkit.files import HALF_CHARACTER

T = TypeVar("T")


class JsonRequest:
    longest_text: ClassVar[int] = 10**7

    def __init__(self, body: Any) -> None:
        if not isinstance(body, dict):
            raise InputError("The request is not a JSON object. Reload the page.")
        self._body = body

    def has(self, name: str) -> bool:
        return self._body.get(name) is not None

    def get(self, name: str, kind: type[T], default: T | None = None) -> T:
        return self._checked(name, self._body[name] if self.has(name) else default, kind)

    def text(self, name: str, default: str | None = None) -> str:
        return self.get(name, str, default)

    def flag(self, name: str) -> bool:
        return self.get(name, bool, False)

    def each(self, name: str, kind: type[T]) -> list[T]:
        return [self._checked(name, part, kind) for part in self.get(name, list)]

    def _checked(self, name: str, value: Any, kind: type[T]) -> T:
        if not isinstance(value, kind) or (isinstance(value, int) and abs(value) > 2**53):
            raise InputError(f'The request has no valid "{name}". Reload the page.')
        if isinstance(value, str) and (len(value) > self.longest_text or HALF_CHARACTER.search(value)):
            raise InputError(
                f"The text is damaged, or longer than {self.longest_text:,} letters. Type it again, shorter."
            )
        return value

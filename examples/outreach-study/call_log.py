"""Reads an IVR system's call log: CSV of any length, or XLSX."""

import re
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import NamedTuple, TypeVar

from formkit.drawing.style import ascii_digits
from formkit.errors import InputError
from formkit.spreadsheets import Row, stream_rows
from reader.sheets.phones import typed_number

HEADERS = {
    **dict.fromkeys(["phone", "phone number", "number", "mobile", "caller id", "msisdn"], "phone"),
    **dict.fromkeys(["direction", "call type"], "direction"),
    **dict.fromkeys(["started", "start", "start time", "timestamp", "date"], "started"),
    **dict.fromkeys(["seconds", "duration", "duration (s)", "duration seconds"], "seconds"),
    "district": "district",
}
NEEDED = ("phone", "direction", "started", "seconds")
PUSH, PULL = "push", "pull"
DIRECTIONS = {
    **dict.fromkeys([PUSH, "out", "outbound", "outgoing", "obd"], PUSH),
    **dict.fromkeys([PULL, "in", "inbound", "incoming"], PULL),
}
Value = TypeVar("Value")


class Call(NamedTuple):
    phone: str
    direction: str
    started: datetime
    seconds: float
    district: str


def _direction(text: str) -> str:
    if text.casefold() not in DIRECTIONS:
        raise InputError("it is neither push (outbound) nor pull (inbound). Write one of those.")
    return DIRECTIONS[text.casefold()]


def _moment(text: str, time_format: str | None) -> datetime:
    text = ascii_digits(text)
    try:
        return datetime.strptime(text, time_format) if time_format else datetime.fromisoformat(text)
    except ValueError:
        raise InputError(
            f'"{text[:30]}" is not a time like {time_format or "2026-03-21 14:05:00"}. '
            'Say how the log writes it, as with --time-format "%d/%m/%Y %H:%M".'
        ) from None


def _seconds(text: str) -> float:
    """Empty for a call that no one picked up."""
    text = ascii_digits(text)
    if clock := re.fullmatch(r"(\d+):([0-5]\d):([0-5]\d)", text):
        return int(clock[1]) * 3600 + int(clock[2]) * 60 + int(clock[3])
    # 1,234 and 1.234 could each be a second or twenty minutes.
    if not re.fullmatch(r"(\d+([.,]\d\d?)?)?", text):
        raise InputError(f'"{text[:30]}" is not clear as seconds. Write it like 1234, 12.5 or 0:20:34.')
    return float(text.replace(",", ".") or 0)


def read_calls(path: Path, region: str, time_format: str | None = None) -> Iterator[Call]:
    phone = cache(lambda text: typed_number(text, region))

    def cell(row: Row, name: str, convert: Callable[[str], Value]) -> Value:
        try:
            return convert(row.cells[name])
        except InputError as error:
            raise InputError(f"{path}, row {row.number}, {name}: {error}") from error

    for row in stream_rows(path, HEADERS):
        if missing := [name for name in NEEDED if name not in row.cells]:
            raise InputError(f'{path} has no column "{missing[0]}". It needs {", ".join(NEEDED)}.')
        if (direction := cell(row, "direction", _direction)) == PULL and not row.cells["seconds"]:
            raise InputError(f"{path}, row {row.number}: a pull call has no length. Give its seconds.")
        yield Call(
            cell(row, "phone", phone),
            direction,
            cell(row, "started", lambda text: _moment(text, time_format)).replace(tzinfo=None),
            cell(row, "seconds", _seconds),
            row.cells.get("district", ""),
        )

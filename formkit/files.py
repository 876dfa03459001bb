"""Reading the JSON that users type, and replacing files without ever leaving half of one."""

import json
import math
import os
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeAlias

from formkit.errors import InputError

Json: TypeAlias = dict[str, Any]
AnyPath: TypeAlias = str | os.PathLike[str]
HALF_CHARACTER = re.compile("[\ud800-\udfff]")
"""JSON can spell one, but UTF-8 cannot."""


def _without_repeats(pairs: list[tuple[str, Any]]) -> Json:
    if len(mapping := dict(pairs)) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f'the key "{key}" stands twice in one object; keep one')
    return mapping


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(f"{text} is not a number that JSON allows; write an ordinary one")
    return number


def parse_json(data: bytes, source: object) -> Any:
    try:
        return json.loads(
            data, object_pairs_hook=_without_repeats, parse_float=_finite, parse_constant=_finite
        )
    except UnicodeDecodeError as error:
        raise InputError(f"{source} is not UTF-8 text. Save it again as UTF-8.") from error
    except json.JSONDecodeError as error:
        raise InputError(
            f"{source}, line {error.lineno}, column {error.colno}: not valid JSON ({error.msg}). "
            'Use straight "double quotes", a comma between items but none after the last, '
            "and no comments."
        ) from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{source}: {error}.") from error


def read_bytes(path: Path, limit_mb: int) -> bytes:
    try:
        if path.stat().st_size > limit_mb * 2**20:
            raise InputError(f"{path} is over the limit of {limit_mb} MB. Is it the right file?")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot open {path}: {error.strerror}. Check the path.") from error


def held_open(path: object) -> InputError:
    return InputError(
        f"Cannot write {path}. If Excel or another program has it open, close it there, "
        "then run the same command again."
    )


def scratch_for(path: Path) -> Path:
    return path.with_name(f".{path.name}.partial")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path, which takes the place of `path` in one step if all goes well."""
    scratch = scratch_for(path)
    try:
        yield scratch
        with scratch.open("r+b") as written:
            os.fsync(written.fileno())
        scratch.replace(path)
    except PermissionError as error:
        raise held_open(path) from error
    finally:
        scratch.unlink(missing_ok=True)


def write_bytes(path: Path, data: bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(data)

"""Starts a new spec as a copy of an example."""

import json
from pathlib import Path

from formkit.errors import InputError, suggest
from formkit.files import write_bytes
from formkit.spec.names import as_id

_PACKAGE = Path(__file__).parents[1]
EXAMPLES = _PACKAGE / "examples" if (_PACKAGE / "examples").is_dir() else _PACKAGE.parent / "examples"
"""Inside the package when it is installed from a wheel, and beside it in a checkout."""


def example_names() -> list[str]:
    return sorted(path.stem for path in EXAMPLES.glob("*.json"))


def start_from(example: str, path: Path) -> list[Path]:
    """Write the spec, with the file's name as its id, and the files that go with it. Returns them all."""
    if example not in example_names():
        raise InputError(f'There is no example "{example}". {suggest(example, example_names())}')
    form_id = json.dumps(as_id(path.stem), ensure_ascii=False)
    text = (EXAMPLES / f"{example}.json").read_text("utf-8")
    files = {path: text.replace(f'"id": "{example}"', f'"id": {form_id}', 1).encode()}
    for companion in sorted(EXAMPLES.glob(f"{example}.*.*")):
        files[path.with_name(companion.name)] = companion.read_bytes()
    for target, content in files.items():
        if target.exists() and (target == path or target.read_bytes() != content):
            raise InputError(f"{target} exists already. Choose another name or folder.")
    path.parent.mkdir(parents=True, exist_ok=True)
    for target, content in files.items():
        write_bytes(target, content)
    return list(files)

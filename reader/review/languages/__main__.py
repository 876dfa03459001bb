"""`python -m reader.review.languages` brings the template and each language's file in line with the code."""

from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.pofile import read_po, write_po

from reader.review.languages import SHIPPED

ROOT = SHIPPED.parents[2]
TEMPLATE = SHIPPED / "formkit.pot"
SCREENS = (
    "reader/review/**/*.py", "reader/review/static/*.js", "reader/office/static/*.js",
    "reader/office/app.py", "reader/office/people.py", "reader/office/receiving.py",
    "reader/office/replies.py", "reader/sheets/decide.py", "reader/sheets/open_page.py",
)  # fmt: skip
ON_SCREENS = dict.fromkeys(
    ["_", "say", "noted", "InputError", "OvertakenError", "NotAllowedError", "LaneBrokeError"]
)


def _found(paths: list[Path], keywords: dict[str, tuple[int] | None]) -> Iterator[tuple[str, Path]]:
    for path in paths:
        method = "python" if path.suffix == ".py" else "javascript"
        for _, message, *_ in extract_from_file(
            method, path, keywords, options={"parse_template_string": True}
        ):
            if isinstance(message, str):
                yield message, path.relative_to(ROOT)


def screen_words() -> Iterator[tuple[str, Path]]:
    paths = [path for pattern in SCREENS for path in sorted(ROOT.glob(pattern))]
    return _found(paths, dict(ON_SCREENS))


def reasons() -> Iterator[tuple[str, Path]]:
    paths = [path for package in ("formkit", "reader") for path in sorted((ROOT / package).rglob("*.py"))]
    return _found([path for path in paths if b"Reason(" in path.read_bytes()], {"Reason": (2,)})


def _write(path: Path, catalog: Catalog, *, places: bool) -> None:
    with path.open("wb") as file:
        write_po(file, catalog, width=0, no_location=not places, ignore_obsolete=True, include_lineno=False)


def main() -> None:
    heading = "# The words of formkit's review. docs/review.md says how to add a language."
    template = Catalog(project="formkit", header_comment=heading, fuzzy=False)
    for message, path in (*screen_words(), *reasons()):
        template.add(message, locations=[(path.as_posix(), 0)])
    _write(TEMPLATE, template, places=True)
    for path in sorted(SHIPPED.glob("*.po")):
        with path.open("rb") as file:
            catalog = read_po(file)
        catalog.update(template, no_fuzzy_matching=True, update_creation_date=False)
        _write(path, catalog, places=False)
        print(f"{path.name}: {sum(not message.string for message in catalog)} messages to translate")


if __name__ == "__main__":
    main()

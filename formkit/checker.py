"""Loads a spec and finds all its mistakes in one go: a faulty field is set aside, and the checks go on."""

import json
import re
from collections.abc import Callable, Iterator
from copy import deepcopy
from difflib import get_close_matches
from itertools import accumulate
from pathlib import Path
from typing import Any

from formkit.drawing.pictures import picture_fault
from formkit.drawing.style import NUMERAL_ALIASES, NUMERALS, scripts_of
from formkit.errors import Problem, SpecError, suggest
from formkit.fields import Field
from formkit.fields.choice import Choice
from formkit.fields.groups import Container
from formkit.fields.nesting import walk
from formkit.fields.table import Table
from formkit.files import HALF_CHARACTER, AnyPath, Json, parse_json, read_bytes
from formkit.rules.indicators import indicator_problems
from formkit.rules.problems import expression_problems, list_problems, with_lists, without_unused_columns
from formkit.spec.model import Spec
from formkit.spec.names import is_reserved
from formkit.spec.schema import SPEC_FORMAT, spec_schema
from formkit.spec.validate import problems_of, refuse_newer

MAX_SPEC_MB = 20
MAX_VALUES = 10_000
MAX_BOXES = 30_000
MAX_WORDING = 150_000
RESULT_COLUMNS = ("sheet", "file", "page", "needs_review")

SET_ASIDE = "set aside"
FIELD_PATH = re.compile(r"\$(?:\.(?:fields|columns)\[\d+\])+")


def load_spec(path: AnyPath) -> Spec:
    path = Path(path)
    return parse_spec(parse_json(read_bytes(path, MAX_SPEC_MB), path), path.parent)


def parse_spec(data: Any, folder: Path = Path()) -> Spec:
    """Check a spec's JSON, and raise a `SpecError` with all of its mistakes."""
    return checked_spec(data, folder)


def checked_spec(data: Any, folder: Path, *, laid_out: bool = True) -> Spec:
    """With `laid_out`, a faulty spec's layout is tried too, so that what does not fit is reported with it."""
    refuse_newer(data, SPEC_FORMAT, "The spec")
    problems = problems_of(data, spec_schema()) or list(_broken_text(data))
    if not _can_go_on(problems):
        raise SpecError(problems)
    mended, set_aside = deepcopy(data), set[str]()
    set_faults_aside(mended, problems, set_aside)
    lists = mended.pop("lists", {})
    stages: list[Callable[[Spec], Iterator[Problem]]] = [
        _file_problems,
        _misspelt_numerals,
        _own_problems,
        _naming_problems,
        _cascade_problems,
    ]
    for stage in stages:
        found = list(stage(Spec(mended, folder)))
        problems += found
        if not _can_go_on(found):
            raise SpecError(problems)
        set_faults_aside(mended, found, set_aside)
    spec = Spec(mended, folder)
    lists, found = with_lists(spec, lists)
    if not found and not any(problem.path.startswith("$.lists") for problem in problems):
        found += list_problems(spec, lists, set_aside)
    found += expression_problems(spec, set_aside)
    found += indicator_problems(spec, set_aside)
    if problems or found:
        misfits = _layout_problems(Spec(_without_skips(mended), folder)) if laid_out else []
        raise SpecError(sorted([*problems, *found, *misfits], key=_place))
    return Spec({**data, "lists": without_unused_columns(spec, lists)} if lists else data, folder)


def _broken_text(data: Json) -> Iterator[Problem]:
    if half := HALF_CHARACTER.search(json.dumps(data, ensure_ascii=False)):
        yield Problem("$", f"it holds \\u{ord(half[0]):x}, which is half of a character. Remove that.")


def _place(problem: Problem) -> list[int]:
    return [int(index) for index in re.findall(r"\[(\d{1,9})\]", problem.path)]


def _can_go_on(problems: list[Problem]) -> bool:
    """Whether there is still a list of fields to check."""
    return not any(problem.path in ("$", "$.fields") for problem in problems)


def _without_skips(node: Any) -> Any:
    """A skip's printed note needs a sound expression."""
    if isinstance(node, dict):
        return {key: _without_skips(child) for key, child in node.items() if key != "relevant"}
    return [_without_skips(child) for child in node] if isinstance(node, list) else node


def _file_problems(spec: Spec) -> Iterator[Problem]:
    if is_reserved(spec.id):
        yield Problem("$.id", f'{spec.id}.csv is a file name that is taken. Use "{spec.id}-form".')
    for index, font in enumerate(spec.style.extra_fonts):
        from formkit.drawing.text import font_fault

        if fault := font_fault(font):
            yield Problem(f"$.fonts[{index}]", fault)
    if "logo" in spec.data and (fault := picture_fault(spec.folder / spec.data["logo"])):
        yield Problem("$.logo", fault)


def _misspelt_numerals(spec: Spec) -> Iterator[Problem]:
    """Any other name is a script that the team has trained itself."""
    known = [*NUMERALS, *NUMERAL_ALIASES]
    for path, settings in [
        ("$", spec.data),
        *((path, field.settings) for path, field in walk(spec.children)),
    ]:
        for script in scripts_of(settings.get("numerals", [])):
            if script not in known and (close := get_close_matches(script, known, 1, 0.8)):
                yield Problem(f"{path}.numerals", f'"{script}" is not a script. Did you mean "{close[0]}"?')


def _own_problems(spec: Spec) -> Iterator[Problem]:
    faulty: list[str] = []
    for path, field in reversed(list(walk(spec.children))):
        # A table's own checks look at its columns, so they wait until those are sound.
        if not any(inner.startswith(f"{path}.") for inner in faulty) and (found := list(field.problems())):
            faulty.append(path)
            yield from (problem.below(path) for problem in found)


def _cascade_problems(spec: Spec) -> Iterator[Problem]:
    names = {slot.question.name for slot in spec.slots.values()}
    if any(name.startswith(SET_ASIDE) for name in names):
        return
    for path, field in walk(spec.children):
        if isinstance(field, Choice) and (parent := field.settings.get("within")) and parent not in names:
            yield Problem(f"{path}.within", f'there is no field "{parent}". {suggest(parent, names)}')


def _naming_problems(spec: Spec) -> Iterator[Problem]:
    counts = (len(field.slots()) for _, field in walk(spec.children) if not isinstance(field, Container))
    if any(count > MAX_VALUES for count in accumulate(counts)):
        yield Problem("$.fields", f"a form holds at most {MAX_VALUES:,} values. Make it two forms.")
        return
    if sum(len(slot.question.encode("")) for slot in spec.slots.values()) > MAX_BOXES:
        yield Problem("$.fields", f"a form holds at most {MAX_BOXES:,} boxes. Make it two forms.")
    if spec.wording_length > MAX_WORDING:
        yield Problem(
            "$.fields", f"a form's labels hold at most {MAX_WORDING:,} characters. Make it two forms."
        )
    yield from _clashes(spec.children, "$", set(), RESULT_COLUMNS)


def _clashes(
    fields: dict[str, Field], above: str, seen: set[str], reserved: tuple[str, ...]
) -> Iterator[Problem]:
    """Names that would be the same column of one table of results, whatever their letter case."""
    for path, field in fields.items():
        if isinstance(field, Table):
            yield from _clashes(field.children(), above + path, set(), (*RESULT_COLUMNS, "row"))
            names = [field.name, *(total.name for total in field.all_totals)]
        elif field.children():
            yield from _clashes(field.children(), above + path, seen, reserved)
            continue
        else:
            names = [slot.question.name for slot in field.slots()]
        for name in names:
            if name.casefold() in reserved:
                fix = f'Use another name, such as "{name}_no".'
                yield Problem(
                    f"{above}{path}.name", f'the results have a column "{name}" of their own. {fix}'
                )
            elif name.casefold() in seen:
                yield Problem(f"{above}{path}.name", f'"{name}" names another field too. Rename one.')
            seen.add(name.casefold())


def _layout_problems(spec: Spec) -> list[Problem]:
    from formkit.layout.flow import lay_out

    try:
        lay_out(spec)
    except SpecError as error:
        return error.problems
    return []


def set_faults_aside(data: Json, problems: list[Problem], names: set[str]) -> None:
    """Put a plain checkbox in the place of each faulty field, and drop each other faulty key."""
    paths = {found[0] for problem in problems if (found := FIELD_PATH.match(problem.path))}
    for number, path in enumerate(sorted(paths, key=len, reverse=True)):
        siblings, index = [data], 0
        for key, digits in re.findall(r"(\w+)\[(\d+)\]", path):
            parent = siblings[index]
            siblings, index = parent[key], int(digits)
        names.update(_names_in(siblings[index]))
        if "totals" in parent:
            names.update(f"{column}_total" for column in _names_in(parent))
        for about_columns in (
            ("totals", "page_totals", "row_labels", "split_at") if "columns" in parent else ()
        ):
            parent.pop(about_columns, None)
        siblings[index] = {"type": "checkbox", "name": f"{SET_ASIDE} {len(names)} {number}", "label": ""}
    for problem in problems:
        if not FIELD_PATH.match(problem.path):
            data.pop(re.split(r"[.\[]", problem.path.removeprefix("$."))[0], None)
    data.setdefault("id", "form")


def _names_in(node: Any) -> Iterator[str]:
    if isinstance(node, dict):
        yield from [node["name"]] if isinstance(node.get("name"), str) else []
        node = list(node.values())
    for child in node if isinstance(node, list) else ():
        yield from _names_in(child)

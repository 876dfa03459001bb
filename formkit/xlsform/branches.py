"""Finds the branches of a form, such as neonate, child and adult, and what follows from choosing one."""

import ast
from collections import Counter
from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import product
from math import prod
from typing import Any

from formkit.errors import InputError, suggest
from formkit.fields.choice import Choice
from formkit.files import Json
from formkit.rules.expressions import Calculation, prepare_calculations
from formkit.rules.syntax import parse
from formkit.rules.terms import Names, Remembering
from formkit.xlsform.elements import Element
from formkit.xlsform.remarks import UnprintableError
from formkit.xlsform.xpath import parse as parse_xpath

OFFERED, MIN_SKIPS = 4, 10
"""How many branches are offered, and how many skips must turn on each."""

MAX_CASES = 5000
HAIR = Decimal("1e-9")
Branch = tuple[Element, str]


def _tested(survey: Element) -> Counter[Branch]:
    """How many skips test each value."""
    named = {f"${{{each.name}}}": each for each in survey.descendants() if not each.repeat}
    counts = Counter[Branch]()
    for element in survey.descendants():
        try:
            nodes = list(ast.walk(parse_xpath(skip))) if (skip := element.bound("relevant")) else []
        except UnprintableError:
            continue
        for node in nodes:
            match node:
                case ast.Compare(ast.Name(path), [ast.Eq()], [ast.Constant(value)]) | ast.Call(
                    ast.Name("selected"), [ast.Name(path), ast.Constant(value)]
                ) if path in named and (named[path].is_calculated or named[path].type == "select_one"):
                    counts[named[path], str(value)] += 1 + sum(1 for _ in element.descendants())
    return counts


def offered(survey: Element) -> list[Branch]:
    """Values that many skips turn on: flags such as isChild, or else several answers to one question."""
    counts = _tested(survey)
    often = [branch for branch, count in counts.most_common() if count >= MIN_SKIPS]
    rivals = Counter(
        element for element, _ in often if len(element.choices) > 2 or "sex" in element.name.lower()
    )
    first = next((element for element, count in rivals.items() if count > 1), None)
    flags = [
        b for b in often if b[0].is_calculated and b[0].source.get("label") and b[0].name[:2].lower() == "is"
    ]
    return (flags or [branch for branch in often if branch[0] is first])[:OFFERED]


def chosen(survey: Element, wishes: Iterable[str]) -> dict[Element, str]:
    """Each wish is NAME=VALUE, or a word that only one of the offered branches has."""
    named = {e.name: e for e in survey.descendants() if not e.repeat and (e.is_calculated or e.choices)}
    found = {}
    for wish in wishes:
        name, equals, value = (part.strip() for part in wish.partition("="))
        if not equals:
            every = offered(survey)
            fits = [
                (e, v)
                for e, v in every
                if name.casefold() in f"{e.name} {v} {e.source.get('label')}".casefold()
            ]
            if len(fits) != 1:
                examples = ", ".join(f"{e.name}={v}" for e, v in every) or "sex=female"
                raise InputError(f'"{wish}" does not name one branch. Give NAME=VALUE, such as {examples}.')
            found[fits[0][0]] = fits[0][1]
            continue
        if (element := named.get(name)) is None or (
            element.type != "select_one" and not element.is_calculated
        ):
            raise InputError(
                f'There is no select_one or calculation "{name}" outside the repeats. {suggest(name, named)}'
            )
        known = [each["name"] for each in element.choices.values()] or [
            v for e, v in _tested(survey) if e is element
        ]
        if value not in known:
            raise InputError(f'The form has no branch where {name} is "{value}". {suggest(value, known)}')
        found[element] = value
    return found


def implied(given: dict[str, str], calculations: list[Json], names: Names) -> dict[str, str]:
    """The calculations that have just one value whenever those `given` have theirs: a neonate is no adult.

    It tries a value on each side of every limit, so it passes over whatever does more than compare.
    """
    prepare_calculations(names)
    texts = {each["name"]: each["value"] for each in calculations if "table" not in each}
    limits = {name: found for name in texts if (found := _limits(name, texts, names)) is not None}
    leaves = {leaf for name in given for leaf in limits.get(name, ())} | {
        n for n in given if names.field(n, None)
    }
    others = [name for name, own in limits.items() if own.keys() <= leaves]
    cases = {
        leaf: _cases(leaf, {c for n in others for c in limits[n].get(leaf, ())}, names) for leaf in leaves
    }
    if not leaves or not 0 < prod(map(len, cases.values())) <= MAX_CASES:
        return {}
    formulas = {name: Calculation(f"${{{name}}}", names) for name in (*others, *leaves & given.keys())}
    seen: dict[str, set[str]] = {name: set() for name in others}
    for case in product(*cases.values()):
        values = dict(zip(cases, case, strict=True))
        sheet = Remembering({leaf: str(value or "") if value != 0 else "0" for leaf, value in values.items()})
        sheet.results = {(leaf, 0): value for leaf, value in values.items()}
        results = {name: formula.text_on(sheet, 0) for name, formula in formulas.items()}
        if all(results.get(name, value) == value for name, value in given.items()):
            for name in others:
                seen[name].add(results[name])
    return {name: results.pop() for name, results in seen.items() if len(results) == 1}


def _limits(name: str, texts: dict[str, str], names: Names) -> dict[str, set[Any]] | None:
    """For a calculation that chooses among constants, what it compares with which constants."""
    if not (calculated := names.calculated(name, None)) or calculated.outcomes is None:
        return None
    parsed, limits = parse(texts[name]), dict[str, set[Any]]()
    try:
        for node, constants in _tests(parsed.tree):
            leaf = str(parsed.name(node))
            inner = _limits(leaf, texts, names) if leaf in texts else None
            for each, own in ({leaf: constants} if inner is None else inner).items():
                limits.setdefault(each, set()).update(own)
    except UnprintableError:
        return None
    return limits


def _tests(node: ast.expr) -> Iterator[tuple[ast.expr, set[Any]]]:
    match node:
        case ast.Name() | ast.Call(ast.Name("filled"), [ast.Name()]):
            yield (node.args[0] if isinstance(node, ast.Call) else node), set()
        case ast.Compare(ast.Name() as field, _, [ast.Constant(value)]) | ast.Call(
            ast.Name("selected"), [ast.Name() as field, ast.Constant(value)]
        ):
            yield field, {value}
        case ast.IfExp() | ast.BoolOp() | ast.UnaryOp(ast.Not()):
            for child in ast.iter_child_nodes(node):
                yield from _tests(child) if isinstance(child, ast.expr) else ()
        case ast.Constant():
            pass
        case _:
            raise UnprintableError


def _cases(leaf: str, limits: set[Any], names: Names) -> list[Any]:
    field = names.field(leaf, None)
    if field and isinstance(field.question, Choice):
        return [] if field.question.multiple else [None, *(value for value, _ in field.question.options)]
    if Calculation(f"${{{leaf}}}", names).kind != "number":
        return []
    return [None, *(Decimal(str(limit)) + HAIR * side for limit in limits | {0} for side in (-1, 0, 1))]

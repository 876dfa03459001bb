"""Makes a made-up sheet keep its form's rules, so that whatever is flagged in a simulation was misread."""

from collections.abc import Iterator, Mapping
from decimal import Decimal
from random import Random

from formkit.fields import Slot
from formkit.fields.choice import Choice
from formkit.fields.number import Number
from formkit.rules.expressions import Expression
from formkit.rules.rulebook import Rulebook, RuledSlot, rulebook_of
from formkit.spec.model import Spec

PASSES = 12
ATTEMPTS = 30
MANY, MOSTLY_SKIPPED = 50, 0.85
"""A long form of which a greater share is skipped, as after a refusal, tests little, and is made up again."""

FEW = 4
"""Small numbers and few options meet most rules that large ones break."""


def keeping_rules(
    spec: Spec, sampled: Mapping[str, str], random: Random, fixed: Mapping[str, str]
) -> dict[str, str]:
    """`sampled`, changed as far as trying can mend it. `fixed` holds what is printed on the sheet."""
    if (rulebook := rulebook_of(spec)) is None:
        return {**sampled, **fixed}
    for _ in range(FEW):
        values = _mended(spec, rulebook, {**sampled, **fixed}, random, fixed)
        skipped = sum(_is_skipped(ruled, values) for ruled in rulebook.ruled_slots)
        if skipped <= max(MANY, MOSTLY_SKIPPED * len(values)):
            break
        sampled = {path: slot.question.sample(random) for path, slot in spec.slots.items()}
    return values


def _is_skipped(ruled: RuledSlot, values: dict[str, str]) -> bool:
    return any(condition.holds(values, ruled.slot.row) is False for condition in ruled.conditions)


def _mended(
    spec: Spec, rulebook: Rulebook, values: dict[str, str], random: Random, fixed: Mapping[str, str]
) -> dict[str, str]:
    for turn in range(PASSES):
        if not (broken := rulebook.broken(values)):
            break
        for path in broken if turn > 1 else ():  # it may be another answer that leaves none for this one
            if path not in fixed:
                values[path] = spec.slots[path].question.sample(random)
        for ruled in rulebook.ruled_slots:
            if ruled.slot.path not in fixed:
                _mend(rulebook, ruled, values, random)
        for check, _ in rulebook.checks:
            if check.holds(values) is False:
                changes = (c for c in _changes(spec, check, values, random) if c.keys().isdisjoint(fixed))
                values |= next((change for change in changes if check.holds(values | change)), {})
    return values


def _mend(rulebook: Rulebook, ruled: RuledSlot, values: dict[str, str], random: Random) -> None:
    slot = ruled.slot
    if _is_skipped(ruled, values):
        values[slot.path] = slot.question.typed("")
        return
    candidates = _candidates(slot, [check for check, _ in ruled.checks], values, random)
    if ruled.parent and isinstance(choice := slot.question, Choice):
        parent = values.get(ruled.parent.paths_from(slot.row)[0])
        within = [value for value, own in choice.parents.items() if own == parent]
        candidates = iter([*random.sample(within, len(within)), ""]) if within else candidates
    while any(rulebook.broken_by(ruled, values)) and (value := next(candidates, None)) is not None:
        values[slot.path] = value


def _changes(
    spec: Spec, check: Expression, values: dict[str, str], random: Random
) -> Iterator[dict[str, str]]:
    """Another value for one field, or else fewer rows in a table."""
    slots = [spec.slots[path] for path in check.paths(values)]
    for slot in slots:
        yield from ({slot.path: value} for value in _candidates(slot, [check], values, random))
    for table in dict.fromkeys(slot.table for slot in slots if slot.table):
        cleared: dict[str, str] = {}
        for slot in reversed([each for each in spec.slots.values() if each.table == table]):
            cleared[slot.path] = slot.question.typed("")
            yield dict(cleared)


def _candidates(
    slot: Slot, checks: list[Expression], values: dict[str, str], random: Random
) -> Iterator[str]:
    """What an equation asks for, such as a total; values at random; and then those that seldom come up."""
    question = slot.question
    if isinstance(question, Number):
        for side in (side for check in checks for side in check.sides(values, slot.row)):
            if isinstance(side, Decimal) and not question.fault(value := question.formatted(side)):
                yield value
    yield from (question.sample(random) for _ in range(ATTEMPTS))
    rare: list[str] = []
    if isinstance(question, Number):
        rare = [question.formatted(Decimal(number)) for number in range(FEW + 1)]
    elif isinstance(question, Choice) and question.multiple:
        options = [value for value, _ in question.options]
        sizes = (min(random.randint(1, FEW), len(options)) for _ in range(ATTEMPTS))
        rare = [" ".join(sorted(random.sample(options, size), key=options.index)) for size in sizes] + options
    elif question.value_type == "date":
        others = (values[path] for check in checks for path in check.paths(values, slot.row))
        rare = [other for other in others if other.count("-") == 2]
    yield from (value for value in rare if not question.fault(value))

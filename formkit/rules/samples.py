"""Makes a made-up sheet keep its form's rules, so that whatever is flagged in a simulation was misread."""

from collections.abc import Iterator, Mapping
from decimal import Decimal
from random import Random

from formkit.fields import Slot
from formkit.fields.number import Number
from formkit.rules.expressions import Expression
from formkit.rules.rulebook import Rulebook, RuledSlot, rulebook_of
from formkit.spec.model import Spec

PASSES = 4
ATTEMPTS = 30


def keeping_rules(
    spec: Spec, sampled: Mapping[str, str], random: Random, fixed: Mapping[str, str]
) -> dict[str, str]:
    """`sampled`, changed as far as trying can mend it. `fixed` holds what is printed on the sheet."""
    values = {**sampled, **fixed}
    if (rulebook := rulebook_of(spec)) is None:
        return values
    for _ in range(PASSES):
        if not rulebook.broken(values):
            break
        for ruled in rulebook.ruled_slots:
            if ruled.slot.path not in fixed:
                _mend(rulebook, ruled, values, random)
        for check, _ in rulebook.checks:
            for path in check.paths(values):
                for value in _candidates(spec.slots[path], [check], values, random):
                    broken = path not in fixed and check.holds(values) is False
                    if broken and check.holds({**values, path: value}):
                        values[path] = value
    return values


def _mend(rulebook: Rulebook, ruled: RuledSlot, values: dict[str, str], random: Random) -> None:
    slot = ruled.slot
    if any(condition.holds(values, slot.row) is False for condition in ruled.conditions):
        values[slot.path] = slot.question.typed("")
        return
    candidates = _candidates(slot, [check for check, _ in ruled.checks], values, random)
    while any(rulebook.broken_by(ruled, values)) and (value := next(candidates, None)) is not None:
        values[slot.path] = value


def _candidates(
    slot: Slot, checks: list[Expression], values: dict[str, str], random: Random
) -> Iterator[str]:
    """What an equation asks for, such as a total, and then values at random."""
    if isinstance(number := slot.question, Number):
        for side in (side for check in checks for side in check.sides(values, slot.row)):
            if isinstance(side, Decimal) and not number.fault(value := number.formatted(side)):
                yield value
    yield from (slot.question.sample(random) for _ in range(ATTEMPTS))

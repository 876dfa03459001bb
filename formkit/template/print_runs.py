"""Looks up what was printed on a numbered copy."""

from bisect import bisect_right
from functools import cached_property

from formkit.spec.model import Wording
from formkit.template.model import Batch, Template


class PrintRuns:
    def __init__(self, template: Template) -> None:
        self._batches = {run.id: sorted(run.batches, key=lambda b: b.first_copy) for run in template.runs}
        self.numbered = any(sum(batch.copies for batch in run.batches) > 1 for run in template.runs)
        """Whether sheets have numbers of their own, and are not all photocopies of one."""

        given = {path for run in template.runs for batch in run.batches for path in batch.values}
        coded = {question.name for question in template.spec.given_at_printing}
        self.preprinted = (given - coded) & template.spec.slots.keys()
        """The fields whose boxes have a value printed in them on some copy."""

        self._spec, self._runs = template.spec, template.runs

    @cached_property
    def _wordings(self) -> dict[str | None, dict[str, Wording]]:
        current = self._spec.wording
        unknown = dict(current)
        for run in self._runs:
            for column in run.wording.keys() & current.keys():
                both = zip(unknown[column], run.wording[column], strict=True)
                unknown[column] = Wording(*(one if one == other else "?" for one, other in both))
        return {None: unknown, **{r.id: current | r.wording if r.wording else current for r in self._runs}}

    def wording_on(self, run: str | None) -> dict[str, Wording]:
        """By column. Where runs differ and this one is not known, the words are "?"."""
        return self._wordings.get(run) or self._wordings[None]

    def values_on(self, run: str | None, copy: int | None) -> dict[str, str] | None:
        return batch.values if (batch := self.batch_of(run, copy)) else None

    def batch_of(self, run: str | None, copy: int | None) -> Batch | None:
        """None if the template does not know the copy."""
        if copy is None or not (batches := self._batches.get(run or "")):
            return None
        batch = batches[bisect_right(batches, copy, key=lambda b: b.first_copy) - 1]
        return batch if copy in batch.numbers else None

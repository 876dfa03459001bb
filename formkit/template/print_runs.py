"""Looks up what was printed on a numbered copy."""

from bisect import bisect_right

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

    def values_on(self, run: str | None, copy: int | None) -> dict[str, str] | None:
        return batch.values if (batch := self.batch_of(run, copy)) else None

    def batch_of(self, run: str | None, copy: int | None) -> Batch | None:
        """None if the template does not know the copy."""
        if copy is None or not (batches := self._batches.get(run or "")):
            return None
        batch = batches[bisect_right(batches, copy, key=lambda b: b.first_copy) - 1]
        return batch if copy in batch.numbers else None

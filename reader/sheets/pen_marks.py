"""Heeds what a pen did beside filling boxes: striking out, marking in another shape, writing ditto."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from formkit.errors import InputError
from formkit.fields import Decoded, Question
from formkit.fields.reasons import DITTO
from formkit.readings import BLANK, INK, MARK, Reading
from formkit.reasons import Reason, details_of, joined
from reader.ink import reasons as ink
from reader.store.decisions import KEEP, Standing

ABOUT_INK = [reason for reason in vars(ink).values() if isinstance(reason, Reason) and reason != ink.FAINT]


def is_about_ink(doubt: str) -> bool:
    """Whether the doubt is about what is on the paper, which no better picture would remove."""
    return bool(doubt) and any(reason.within(doubt) for reason in ABOUT_INK)


def is_taken_back(doubt: str) -> bool:
    return any(
        reason.within(doubt) for reason in (ink.STRUCK_PAGE, ink.STRUCK_ROW, ink.STRUCK, ink.TAKEN_BACK)
    )


def struck_out(readings: Sequence[Reading], standing: Standing, row: str) -> tuple[str, list[Reading]]:
    """The reason if a field's page or row awaits a person's word on being struck out, and its readings.

    Once a person has kept it, a box with ink in it still needs a look, since the stroke may be that ink.
    """
    readings, waiting = list(readings), ""
    for reason, field in ((ink.STRUCK_ROW, row), (ink.STRUCK_PAGE, "")):
        for at, reading in enumerate(readings):
            if reason.within(reading.doubt):
                waiting = waiting if (KEEP, field) in standing else reason
                inked = reading.best not in (BLANK, INK)
                readings[at] = reading._replace(doubt=reason.taken_from(reading.doubt) or ink.CROSSED * inked)
    return waiting, readings


def with_shape_settled(reading: Reading, shapes: Mapping[str, str]) -> Reading:
    if (
        shapes
        and ink.DOUBTFUL_SHAPE.within(reading.doubt)
        and (said := shapes.get(details_of(reading.doubt)["shape"]))
    ):
        return Reading({MARK if said == "yes" else BLANK: 1.0}, ink.DOUBTFUL_SHAPE.taken_from(reading.doubt))
    return reading


def with_proposal(decoded: Decoded, readings: Sequence[Reading], question: Question, above: str) -> Decoded:
    """With the value that the strokes suggest. `above` is that of the row above."""
    doubts = joined(reading.doubt for reading in readings if is_about_ink(reading.doubt))
    if not doubts:
        return decoded._replace(value=above) if above and DITTO.within(decoded.doubt) else decoded
    value = above if ink.DITTO.within(doubts) and above else decoded.value
    if (proposed := details_of(doubts).get("value")) is not None:
        with suppress(InputError):  # the field cannot hold it
            value = question.typed(proposed)
    return decoded._replace(value=value, doubt=doubts.partition("\n")[0])

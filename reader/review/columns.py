"""The fields of a results folder's forms, as people choose among them."""

from formkit.files import Json
from reader.results.database import Store
from reader.results.overlaying import column_of


def columns(store: Store) -> list[Json]:
    found = {
        column_of(template, slot): {
            "column": column_of(template, slot),
            "label": template.spec.style.wordings(slot.question.label) or [slot.question.name],
            "form": template.id,
            "handwriting": slot.question.value_type == "picture",
            "always_double": slot.question.review == "double",
        }
        for template in store.templates()
        for slot in template.spec.slots.values()
        if slot.row <= 1 and not slot.question.given_at_printing
    }
    return list(found.values())

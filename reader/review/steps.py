"""Remembers each thing that a person does as one step, and takes back exactly the last."""

import json

from formkit.errors import InputError
from formkit.files import Json
from reader.review.double_entry import catch_up, set_doubled
from reader.review.request import Request
from reader.sheets.decide import undo
from reader.sheets.join_pages import join_into_sheets
from reader.sheets.open_page import OpenPage
from reader.sheets.place_scan import lookup_keys
from reader.sheets.refresh import refresh
from reader.store import decisions as topic
from reader.store import placings, scans, steps
from reader.store.database import Store
from reader.store.decisions import Decision, find_decision, is_replaced, path_of, standing_for_page, stands

LONGEST_PLACE = 200_000
"""Letters of JSON. A Grid's place names each of its tiles."""

TYPED_TOPICS = (topic.VALUE, topic.TYPED, topic.SPOT)


def remember(store: Store, request: Request, result: Json) -> None:
    """`place` is the page's own note of where the person was. `goes_on` adds to the step before."""
    step: Json = {key: result[key] for key in ("saved", "doubled_before", "reopened_of") if key in result}
    if step.get("saved") or "doubled_before" in step:
        place = request.get("place", dict, {})
        step["place"] = place if len(json.dumps(place)) < LONGEST_PLACE else {}
        steps.add_step(store, request.operator, step, goes_on=request.flag("goes_on"))


def take_back(store: Store, request: Request) -> Json:
    """Says what was undone and where. With `more`, the step is large and the page must call again."""
    if (last := steps.pop_step(store, request.operator)) is None:
        raise InputError("There is nothing to undo.")
    step, more = last
    about: Json = {"place": step["place"], "more": more}
    if "doubled_before" in step:
        set_doubled(store, step["doubled_before"])
        return about | {"deed": "choose-double"}
    found = (find_decision(store, id) for id in step["saved"])
    standing = [decision for decision in found if decision and not _is_replaced(store, decision)]
    if not standing and not more:  # no error, since that would bring the step back
        return {"refused": request.language.say("That was changed again since, so it cannot be undone.")}
    if "reopened_of" in step:
        about |= {"deed": topic.REOPEN, "label": [step["reopened_of"]]}
    elif standing:
        about |= _described(store, standing)
    for decision in reversed(standing):
        if decision.topic == topic.RESCUE and not _unplace(store, decision):
            return {"refused": request.language.say("That was changed again since, so it cannot be undone.")}
        undo(store, decision, operator=request.operator, lazily=True)
    if any(decision.topic == topic.SHAPE for decision in standing):
        catch_up(store)
    return about


def _is_replaced(store: Store, decision: Decision) -> bool:
    return is_replaced(store, decision) if decision.value is None else not stands(store, decision)


def _described(store: Store, decisions: list[Decision]) -> Json:
    first = decisions[0]
    about: Json = {"deed": first.topic, "taken_back": first.value is None, "count": len(decisions)}
    if first.topic in TYPED_TOPICS:
        about["typed"] = first.value
    if len(decisions) == 1 and scans.sheet_page_of(store, first.scan):
        about |= field_named(OpenPage(store, first.scan), first)
    return about


def field_named(sheet_page: OpenPage, decision: Decision) -> Json:
    """The label and row that a decision is about, as far as it has them."""
    spec = sheet_page.template.spec
    if decision.topic in (topic.VOID, topic.KEEP):
        return {"row": int(decision.field.rpartition("[")[2].rstrip("]") or 0)}
    if decision.topic != topic.SHAPE and (slot := spec.slots.get(path_of(decision.field))):
        return {"label": spec.style.wordings(slot.question.label), "row": slot.row}
    return {}


def _unplace(store: Store, placing: Decision) -> bool:
    """Makes the page unread again, unless a purge, another picture or another person has built on it."""
    id, sheet_page = placing.scan, scans.sheet_page_of(store, placing.scan)
    if not sheet_page or not placings.is_kept(store, id):
        return False
    pictures = {likeness.id: likeness for likeness in scans.likenesses_of(store, sheet_page)}
    if len(standing_for_page(store, id)) > 1 or (len(pictures) > 1 and scans.home_of(store, id) == id):
        return False
    sheet = OpenPage(store, id).row.sheet
    scans.drop_keys(store, pictures[id].number, lookup_keys(scans.load_scan(store, id), pictures[id].symbols))
    join_into_sheets(store, placings.unplace(store, id))
    refresh(store, sheet)
    return True

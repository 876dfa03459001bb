"""Joins the results of another office into a store. Doing it again changes nothing."""

from reader.outcomes import Scan, Unread
from reader.sheets.decide import record
from reader.sheets.intake import Intake
from reader.sheets.refresh import refresh_all
from reader.store import forms, pages, purges
from reader.store.blocklist import merge_blocklists
from reader.store.database import Store
from reader.store.decisions import decisions_after, find_decision
from reader.store.exported import merge_sent
from reader.store.housekeeping import merge_signatures
from reader.store.scans import load_scan
from reader.store.schema import RECOGNISED
from reader.store.senders import merge_senders
from reader.store.settings import merge_settings


def merge_into(store: Store, source: Store) -> list[str]:
    """Returns how their forms differ. Publishing then carries out the purges that came along."""
    with source.snapshot():
        templates = [forms.with_prefilled(source, fingerprint) for fingerprint in source.fingerprints()]
        intake = Intake(store, templates, lambda fingerprint: forms.blank_pdf(source, fingerprint) or b"")
        with store.writing():
            if merge_settings(store, source):
                refresh_all(store)
            intake.update_known_forms()
        for page in pages.in_order_of_scans(source):
            with store.writing():
                outcome = None if pages.settled_state(store, page.id) else _outcome(source, page)
                intake.add_page(page.file, page.page, outcome, page.batch, page.read_at, page.part)
        with store.writing():
            for decision in decisions_after(source):
                if not find_decision(store, decision.id):
                    record(store, decision)
            merge_signatures(store, source)
            purges.record(store, purges.all_orders(source))
            merge_blocklists(store, source)
            merge_senders(store, source)
            merge_sent(store, source)
            intake.finish()
    return intake.notes


def _outcome(source: Store, page: pages.GivenPage) -> Scan | Unread:
    picture = pages.picture(source, page.id)
    if page.state.status == RECOGNISED:
        return load_scan(source, page.id)._replace(picture=picture or b"")
    return Unread._make([*page.state, picture])

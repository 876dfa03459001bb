"""What all who review one folder share: the lanes to its store, who holds which value, and its tables."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from formkit.errors import InputError
from reader.review.double_entry import catch_up
from reader.review.lanes import Lane
from reader.review.leases import Leases
from reader.review.publisher import Publisher
from reader.store.database import Store
from reader.store.settings import REFRESH_UP_TO

TURN_SECONDS = 0.03
"""Of CPU: how long catching up may keep a key waiting."""


@dataclass
class Service:
    folder: Path
    quick: Lane
    """For all that a clerk waits for at each key."""

    slow: Lane
    """For what looks through the whole folder, or reads a page."""

    publisher: Publisher
    leases: Leases = field(default_factory=Leases)
    changed: threading.Event = field(default_factory=threading.Event)
    ending: threading.Event = field(default_factory=threading.Event)

    def notice_change(self) -> None:
        self.publisher.notice_change()
        self.changed.set()

    def keep_up(self) -> None:
        """Brings the sheets in line with a choice that bears on them all, in turns between people's keys."""
        while self.changed.wait() and not self.ending.is_set():
            self.changed.clear()
            try:
                while self.quick.do(REFRESH_UP_TO.get) and not self.ending.wait(TURN_SECONDS):
                    self.quick.do(catch_up, TURN_SECONDS)
                    self.publisher.notice_change()
            except InputError:  # the store is held or the disk full, which the next decision will say
                pass
            if self.ending.is_set():
                return


@contextmanager
def open_service(folder: Path, plugins: Sequence[Path], *, shared: bool = False) -> Iterator[Service]:
    """At its end the folder's tables are brought up to date. If `shared`, slow work gets a process."""
    with ExitStack() as stack:
        quick = stack.enter_context(closing(Lane(folder)))
        # A missing plug-in is named now, and not on some later screen.
        quick.do(lambda store: [template.spec.slots for template in store.templates()])
        slow = stack.enter_context(closing(Lane(folder, plugins, apart=shared)))
        service = Service(folder, quick, slow, stack.enter_context(closing(Publisher(folder, plugins))))
        keeping_up = threading.Thread(target=service.keep_up, daemon=True)
        keeping_up.start()
        for last_first in (keeping_up.join, service.changed.set, service.ending.set):
            stack.callback(last_first)
        service.notice_change()  # the last review may have been killed
        yield service
    from reader.publish import publish

    with Store(folder) as store:
        while catch_up(store):
            pass
        publish(store)

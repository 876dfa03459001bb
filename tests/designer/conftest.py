from contextlib import contextmanager

import pytest

from tests.designer.person import Person
from tests.support import browser


@pytest.fixture(scope="module")
def chromium():
    with browser.chromium() as opened:
        yield opened


@pytest.fixture
def designing(chromium, tmp_path):
    """`with designing() as person:` runs `formkit design` on the folder `forms`, and opens its page."""

    @contextmanager
    def start(place=tmp_path / "forms", *options):
        with browser.Server("design", place, *options) as server, browser.tab(chromium, server.url) as page:
            yield Person(page, tmp_path)

    return start

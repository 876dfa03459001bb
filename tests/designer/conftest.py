import json
import os
from contextlib import ExitStack, contextmanager
from itertools import count

import pytest

from formkit.designer.app import designer_app
from reader.for_designer import ReaderForDesigner
from tests.designer.desk import Desk
from tests.designer.person import Person
from tests.support import browser
from tests.support.office import REGISTER


@pytest.fixture
def desk(tmp_path):
    """The designer's server without a browser, on a folder that holds register.json."""
    (folder := tmp_path / "forms").mkdir()
    (folder / "register.json").write_text(json.dumps(REGISTER))
    with designer_app(folder, ReaderForDesigner([])) as app:
        yield Desk(app, folder)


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


@pytest.fixture(scope="module")
def studio(chromium, tmp_path_factory):
    """One server and one tab for a whole module."""
    folder = tmp_path_factory.mktemp("forms")
    with ExitStack() as stack:
        # Sharing keeps its certificate with the user's settings.
        settings = dict.fromkeys(
            ("XDG_CONFIG_HOME", "LOCALAPPDATA"), str(tmp_path_factory.mktemp("settings"))
        )
        server = stack.enter_context(
            browser.Server("design", folder / "first.json", env=os.environ | settings)
        )
        page = stack.enter_context(browser.tab(chromium, server.url, {"width": 1366, "height": 768}))
        page.get_by_text("Saved in").wait_for()
        yield page, folder, count(1)


@pytest.fixture
def opening(studio, tmp_path):
    """`opening(fields, **keys)` opens a new form, or with `picture` an adopted one."""
    page, folder, numbers = studio
    faults = []
    page.on("pageerror", heed := lambda error: faults.append(error.stack))

    def start(fields=(), picture=None, **keys):
        stem = f"form-{next(numbers)}"
        path = folder / (f"{stem}.json" if picture is None else f"{stem}.fields.json")
        path.write_text(json.dumps({"id": stem, **keys, "fields": list(fields)}))
        if picture is not None:
            (folder / f"{stem}.reference.png").write_bytes(picture)
        page.evaluate(
            "(file) => { document.querySelector('dialog')?.close(); location.hash = file }", path.name
        )
        person = Person(page, tmp_path, path)
        person.sees(f"Saved in {path.name}")
        return person

    yield start
    page.remove_listener("pageerror", heed)
    assert not faults

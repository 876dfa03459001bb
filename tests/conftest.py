import os
from contextlib import ExitStack

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")

import pytest

pytest.register_assert_rewrite("tests.support")

from formkit import plugins  # noqa: E402
from formkit.fields import registry  # noqa: E402
from formkit.template import cell_kinds  # noqa: E402
from reader.review.app import review_app  # noqa: E402
from tests.support.bench import Bench, Person  # noqa: E402
from tests.support.desk import Desk  # noqa: E402
from tests.support.office import Office  # noqa: E402


@pytest.fixture
def office(tmp_path):
    return Office(tmp_path)


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path)


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path)


@pytest.fixture(scope="session")
def paper(tmp_path_factory):
    """The one page of a filled-in register; the same as `office.fill()[0]`."""
    return Office(tmp_path_factory.mktemp("paper")).fill()[0]


@pytest.fixture
def reviewers():
    """Opens the review of a folder, for as many people as are named."""
    with ExitStack() as opened:

        def start(folder, *names):
            app = opened.enter_context(review_app(folder))
            return [Person(app, name) for name in names]

        yield start


@pytest.fixture
def own_plugins(monkeypatch):
    """What the test loads is gone again afterwards."""
    for each in (registry._types, cell_kinds._kinds):
        monkeypatch.setattr(each, "_things", dict(each.all()))
    monkeypatch.setattr(plugins, "_plugins", [])

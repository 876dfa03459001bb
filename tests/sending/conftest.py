import pytest

from reader.sending import connection


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    """The seconds that sending would have waited."""
    waited = []
    monkeypatch.setattr(connection, "sleep", waited.append)
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    return waited

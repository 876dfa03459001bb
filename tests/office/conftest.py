import pytest


@pytest.fixture(autouse=True, scope="package")
def own_settings(tmp_path_factory):
    """The certificate that a test makes is not left among the user's settings."""
    with pytest.MonkeyPatch.context() as patch:
        for name in ("XDG_CONFIG_HOME", "LOCALAPPDATA"):
            patch.setenv(name, str(tmp_path_factory.getbasetemp() / "settings"))
        yield

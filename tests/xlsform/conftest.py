import pytest

from tests.support.xlsforms import Import, grids, save

YES_NO = [{"list_name": "yn", "name": name, "label": name.title()} for name in ("yes", "no")]


@pytest.fixture
def imported(tmp_path):
    def from_rows(*rows, choices=(), **wishes):
        survey = [{"type": kind, "name": name, "label": name, **dict(*more)} for kind, name, *more in rows]
        cells = grids({"survey": survey, "choices": [*YES_NO, *choices]})
        return Import(save(tmp_path / "form.xlsx", cells), **wishes)

    return from_rows

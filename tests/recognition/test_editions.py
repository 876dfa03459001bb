"""An adopted roster, and another edition whose columns stand in another order."""

import json

from formkit.adopt.adopt import adopt
from reader.pages.documents import load_reference
from tests.support.office import ROOT, Office


def test_a_heading_that_a_longer_one_replaces_is_not_taken_for_written_over(tmp_path):
    spec = json.loads((ROOT / "examples" / "shg-roster.json").read_bytes())
    printed = Office(tmp_path / "first", spec, copies=1).form
    boxes = [cell for cell in printed.template.pages[0].cells if cell.field.startswith("members")]
    fields = [
        {"name": f"box{number}", "type": "checkbox", "box": list(cell.box)}
        for number, cell in enumerate(boxes)
        if cell.kind == "mark"
    ]
    office = Office(
        tmp_path, given={}, form=adopt(load_reference(printed.pdf), {"fields": fields}, tmp_path, "a")
    )
    columns = spec["fields"][-1]["columns"]
    columns[2:] = columns[:1:-1]
    office.scan(Office(tmp_path / "second", spec).fill()[0].pixels, "page")
    office.read()
    assert {row["status"] for row in office.values("page").values()} == {"review"}

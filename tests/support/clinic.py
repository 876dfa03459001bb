"""A nutrition register with indicators, and its sheets' values."""

import json

import openpyxl

SEXES = [{"value": "f", "label": "Female"}, {"value": "m", "label": "Male"}]
CLINIC = {
    "id": "clinic",
    "fields": [
        {"type": "qr", "name": "centre"},
        {"type": "date", "name": "visit"},
        {
            "type": "table",
            "name": "children",
            "rows": 6,
            "columns": [
                {"type": "text", "name": "name"},
                {"type": "choice", "name": "sex", "options": SEXES},
                {"type": "number", "name": "age", "max": 59},
                {"type": "number", "name": "muac", "max": 250, "unit": "mm"},
                {"type": "number", "name": "sachets", "max": 99, "unit": "small"},
            ],
        },
    ],
    "indicators": [
        {"name": "sessions"},
        {"name": "screened", "table": "children", "by": ["sex", {"field": "age", "bands": [6, 24]}]},
        {"name": "sam", "label": "SAM cases", "table": "children", "where": "muac < 115", "by": "sex"},
        {"name": "sachets", "table": "children", "sum": "sachets"},
        {"name": "sam_rate", "table": "children", "where": "muac < 115", "out_of": "screened"},
    ],
}


def session(*children, centre="Gaya", visit="2026-02-11"):
    """A child is its sex, its age, its arm and, if it got any, its sachets."""
    values = {"centre": centre, "visit": visit}
    for row, child in enumerate(children, 1):
        columns = zip(("name", "sex", "age", "muac", "sachets"), ("?", *child), strict=False)
        values |= {f"children[{row}].{name}": str(value) for name, value in columns}
    return values


def _uid(name):
    return "".join(filter(str.isalnum, name)).ljust(11, "0")[:11]


def _things(*names, **more):
    return [{"id": _uid(name), "name": name, **more} for name in names]


def _links(*names):
    return [{"id": _uid(name)} for name in names]


def _in(combo):
    return {"categoryCombo": {"id": _uid(combo)}}


AGES = ("Infant", "Toddler", "Older")
ELEMENTS = [
    *_things("Sessions", "Sachets given", valueType="INTEGER_ZERO_OR_POSITIVE", **_in("default")),
    *_things("SAM cases", valueType="INTEGER_ZERO_OR_POSITIVE", **_in("Sex")),
    *_things("Screened", valueType="INTEGER_POSITIVE", **_in("Sex and age")),
    *_things("SAM share", valueType="PERCENTAGE", **_in("default")),
]
METADATA = {
    "dataSets": _things(
        "Nutrition",
        periodType="Monthly",
        dataSetElements=[{"dataElement": {"id": element["id"]}} for element in ELEMENTS],
        organisationUnits=_links("Gaya", "Atri PHC"),
        **_in("default"),
    ),
    "dataElements": ELEMENTS,
    "categoryOptions": _things("default", "Female", "Male", *AGES),
    "categoryOptionCombos": [
        *_things("default", categoryOptions=_links("default"), **_in("default")),
        *(_things(f"Only {sex}", categoryOptions=_links(sex), **_in("Sex"))[0] for sex in ("Female", "Male")),
        *(
            _things(f"{sex}, {age}", categoryOptions=_links(sex, age), **_in("Sex and age"))[0]
            for sex in ("Female", "Male")
            for age in AGES
        ),
    ],
    "organisationUnits": _things("Gaya", "Atri PHC", "Patna"),
}
"""As DHIS2 exports a data set with its dependencies. An id is its name, padded with zeros."""

TYPED_IN = {
    "Atri": "atri phc", "sachets": "Sachets given", "sam_rate": "SAM share",
    "under 6": "Infant", "6 to under 24": "Toddler", "24 and over": "Older",
}  # fmt: skip


def mapped(desk, typed=TYPED_IN):
    """Drafts the mapping, and fills it in as a person would in Excel."""
    (metadata := desk.out.parent / "metadata.json").write_text(json.dumps(METADATA))
    path, _ = desk.export("dhis2-mapping", "mapping.xlsx", metadata=[metadata])
    book = openpyxl.load_workbook(path)
    for _, _, name, value, dhis2, _ in book.active.iter_rows():
        dhis2.value = typed.get(value.value or name.value, dhis2.value)
    book.save(path)
    return path

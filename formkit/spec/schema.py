"""The one source of the JSON Schemas. The key `fix` holds the advice shown when a rule is broken."""

from formkit.drawing.style import NUMERAL_ALIASES, NUMERALS
from formkit.fields import Field, Question, field_types
from formkit.fields.keys import MARKS, PICTURE_FILE, WRITING
from formkit.files import Json
from formkit.spec.names import FORBIDDEN_IN_NAMES, MAX_NAME

DIALECT = "https://json-schema.org/draft/2020-12/schema"
SPEC_FORMAT = 1
TEMPLATE_FORMAT = 1
PAPERS = {
    "A3": (297, 420),
    "A4": (210, 297),
    "A5": (148, 210),
    "Letter": (215.9, 279.4),
    "Legal": (215.9, 355.6),
}
NEEDS_PLUGIN = "If it is a plug-in's type, install that, or give its file with --plugin FILE."
LANGUAGE = {
    "type": "string",
    "pattern": "^[A-Za-z]{2,3}([-_][A-Za-z0-9]{1,8})*$",
    "fix": "Name a language by its code, such as en, hi, ps, ur, fa or ar.",
}
EXPRESSION = {"type": "string", "minLength": 1, "maxLength": 10_000}
COMMON_KEYS: Json = {
    "number": {
        "type": "string",
        "maxLength": 12,
        "title": "Question number",
        "description": "Printed before the label, such as B3. Empty text prints none.",
    },
    "hint": {"$ref": "#/$defs/label", "description": "Small print under the label."},
    "relevant": {**EXPRESSION, "description": "When the field applies. An answer at other times is flagged."},
    "skip_note": {
        "$ref": "#/$defs/label",
        "description": "Your own words for when the field applies. Empty text prints none.",
    },
}
QUESTION_KEYS: Json = {
    "required": {
        **EXPRESSION,
        "type": ["boolean", "string"],
        "description": "True, or a condition: a blank is flagged. In a table, only in rows that are in use.",
    },
    "constraint": {**EXPRESSION, "description": "A condition that an answer must meet."},
    "message": {
        "$ref": "#/$defs/label",
        "description": "What the reviewer reads when `constraint` is broken.",
    },
    "unique": {"type": "boolean", "description": "A value that comes twice in the stack is flagged."},
    "list": {"type": "string", "description": "The master list that the value must be on."},
    "list_column": {"type": "string", "description": "That list's column. By default the field's name."},
    "list_match": {
        "type": "object",
        "additionalProperties": {"type": "string"},
        "description": 'Fields that must agree with the entry, by list column: `{"block": "block"}`.',
    },
    "sensitive": {
        "type": "boolean",
        "description": "Marks it as personal. By default true for phones, text, signatures and long ids.",
    },
    "review": {
        "enum": ["doubtful", "always", "double"],
        "description": "A person sees it if it is doubtful (the default), or always; or two people type it.",
    },
}
PLACING_KEYS: Json = {
    "label_at": {
        "enum": ["above", "beside"],
        "title": "Place of the label",
        "description": "Above the answer, or beside it where there is room. By default beside on a dense "
        "form.",
    },
    "under": {
        "$ref": "#/$defs/label",
        "title": "Shared heading",
        "description": "In a table: a heading over this column and those of its neighbours that give the "
        "same.",
    },
    "turned": {
        "type": "boolean",
        "title": "Turned heading",
        "description": "In a table: its heading runs upwards. By default only if the table needs the room.",
    },
}


def ref(name: str) -> Json:
    return {"$ref": f"#/$defs/{name}"}


def record(properties: Json, *required: str) -> Json:
    """An object with no keys but these."""
    return {
        "type": "object",
        "properties": properties,
        "required": list(required),
        "additionalProperties": False,
    }


def list_of(items: Json, **limits: int) -> Json:
    return {"type": "array", "items": items, **limits}


def by_type(variants: dict[str, Json], fix: str) -> Json:
    """An object whose key `type` says which of the variants it is."""
    return {
        "type": "object",
        "properties": {"type": {"enum": list(variants), "fix": fix}},
        "required": ["type"],
        "allOf": [
            {
                "if": {"properties": {"type": {"const": name}}, "required": ["type"], "type": "object"},
                "then": variant,
            }
            for name, variant in variants.items()
        ],
    }


def _definitions() -> Json:
    script = {
        "type": "string",
        "pattern": "^[a-z][a-z0-9_]{1,31}$",
        "examples": [*NUMERALS, *NUMERAL_ALIASES],
        "fix": f"Use one of {', '.join([*NUMERALS, *NUMERAL_ALIASES])}, or a script that you trained.",
    }
    wording = {"type": "string", "maxLength": 2000}
    kinds = field_types()
    return {
        "name": {
            "type": "string",
            "minLength": 1,
            "maxLength": MAX_NAME,
            "not": {"pattern": FORBIDDEN_IN_NAMES},
            "description": "Names the value in the results, and in rules.",
            "fix": 'A name becomes a column or a file name: use letters, digits, "_" and "-".',
        },
        "label": {
            "type": ["string", "object"],
            "maxLength": 2000,
            "minProperties": 1,
            "additionalProperties": wording,
            "propertyNames": LANGUAGE,
            "description": 'Text, or text by language: `{"hi": "…", "en": "…"}`.',
        },
        "numerals": {"if": {"type": "array"}, "then": list_of(script, minItems=1), "else": script},
        "box": list_of({"type": "number", "minimum": 0}, minItems=4, maxItems=4),
        **COMMON_KEYS,
        **QUESTION_KEYS,
        **PLACING_KEYS,
        "field": by_type(
            {name: ref(f"{name}-field") for name in kinds},
            NEEDS_PLUGIN,
        ),
        "column": by_type(
            {name: ref(f"{name}-field") for name, kind in kinds.items() if kind.fits_in_table},
            f"A column is a question that is answered in each row. {NEEDS_PLUGIN}",
        ),
        "beside": by_type(
            {name: ref(f"{name}-field") for name, kind in kinds.items() if kind.fits_in_row},
            f"A row holds questions and notes. {NEEDS_PLUGIN}",
        ),
        **{f"{name}-field": field_schema(kind) for name, kind in kinds.items()},
    }


def field_schema(kind: type[Field]) -> Json:
    shared = [*COMMON_KEYS, *(QUESTION_KEYS | PLACING_KEYS if issubclass(kind, Question) else ())]
    properties = {"type": {}, "name": ref("name"), "label": ref("label"), **kind.properties}
    properties |= {key: ref(key) for key in shared if key not in kind.properties}
    schema = record(properties, *["name"] * kind.needs_name, *kind.required)
    return {"description": (kind.__doc__ or "").strip().partition("\n")[0], **schema}


BANDS = record(
    {
        "field": {**EXPRESSION, "description": "A number field, or a sum such as `(visit - born) / 30.4`."},
        "bands": {
            **list_of({"type": "number"}, minItems=1, maxItems=50),
            "description": "Where each band starts: 5 and 15 give under 5, 5 to under 15, and 15 and over.",
        },
        "name": ref("name"),
    },
    "field",
    "bands",
)
INDICATOR = record(
    {
        "name": ref("name"),
        "label": ref("label"),
        "table": {
            "type": "string",
            "description": "The table whose rows are counted. By default sheets are.",
        },
        "where": {**EXPRESSION, "description": "Only those that meet this condition."},
        "sum": {**EXPRESSION, "description": "A number to add up, in place of counting."},
        "out_of": {
            "type": "string",
            "description": "Another indicator to divide by, which makes this a ratio.",
        },
        "per": {
            "type": "integer",
            "minimum": 1,
            "description": "What a ratio is multiplied by. By default 100.",
        },
        "by": {
            "type": ["string", "array"],
            "maxItems": 6,
            "items": {"if": {"type": "object"}, "then": BANDS, "else": {"type": "string"}},
            "description": "Fields to split it by, `row`, or bands of a number.",
        },
        "date": {
            "type": "string",
            "description": "The field that gives the period. By default the first date that is no date of "
            "birth.",
        },
        "period": {"enum": ["week", "month", "quarter", "year"], "description": "By default month."},
    },
    "name",
)
CALCULATION = record(
    {"name": ref("name"), "value": EXPRESSION, "label": ref("label"), "table": {"type": "string"}},
    "name",
    "value",
)
FORM_PROPERTIES: Json = {
    "$schema": {"type": "string", "description": "Lets an editor complete and check the spec."},
    "format": {"type": "integer", "minimum": 1, "description": "The format's version. By default 1."},
    "id": {**ref("name"), "description": "Names the form, its files and its tables."},
    "title": {**ref("label"), "description": "Printed at the top of each page."},
    "numerals": {**ref("numerals"), "description": "What people write in. By default latin."},
    "correction": {
        "enum": ["fill", "none"],
        "description": "With `fill`, the default, a blacked-out box beside a fresh mark is a cancelled one.",
    },
    "writing": WRITING,
    "marks": MARKS,
    "lists": {
        "type": "object",
        "description": "Master lists by name: a CSV or XLSX file relative to the spec, or the entries.",
        "additionalProperties": {
            "type": ["string", "array"],
            "items": {"type": ["string", "object"], "additionalProperties": {"type": "string"}},
        },
    },
    "rules": {
        **list_of(record({"check": EXPRESSION, "message": ref("label")}, "check"), maxItems=500),
        "description": 'Conditions that each sheet must meet: `{"check", "message"}`.',
    },
    "calculations": {
        **list_of(CALCULATION, maxItems=2000),
        "description": "Named values that rules can use. With a table, there is one for each row.",
    },
    "indicators": {
        **list_of(INDICATOR, maxItems=200),
        "description": "Counts, sums and ratios for the monthly report.",
    },
}


def _spec() -> Json:
    return record(
        {
            **FORM_PROPERTIES,
            "paper": {"enum": list(PAPERS), "description": "By default A4."},
            "orientation": {"enum": ["portrait", "landscape"], "description": "By default portrait."},
            "layout": {
                "enum": ["roomy", "dense"],
                "title": "Layout",
                "description": "A dense form has smaller type, answers beside their labels, like "
                "questions in "
                "one grid, and ruled tables. By default roomy, unless the form would not fit, or has free "
                "writing and would take more pages.",
            },
            "frame": {
                "enum": ["full", "compact"],
                "title": "Page frame",
                "description": "A compact frame puts the title, the marks and the code on one line. "
                "By default compact on a dense form.",
            },
            "page_columns": {
                "type": "integer",
                "minimum": 1,
                "maximum": 3,
                "title": "Columns on a page",
                "description": "By default 1, or more on a dense form if that saves a page.",
            },
            "numbered": {
                "type": "boolean",
                "title": "Number the questions",
                "description": "Skips then say which number to go to.",
            },
            "languages": {
                **list_of(LANGUAGE, minItems=1, maxItems=2),
                "description": "The labels' languages to print, the first one setting the page's direction. "
                "By default the first two.",
            },
            "instructions": {**ref("label"), "description": "Replaces the advice on filling in."},
            "fonts": {
                **list_of({"type": "string"}),
                "description": "Font files for other scripts, relative to the spec.",
            },
            "logo": {**PICTURE_FILE, "description": "A PNG or JPEG file, relative to the spec."},
            "box_width": {
                "type": "number",
                "minimum": 1,
                "maximum": 15,
                "description": "Of a digit box, in millimetres. By default 7.8, or less to save a page.",
            },
            "xlsform": {
                "type": "object",
                "description": "What `formkit import` keeps for the ODK export. Do not edit it.",
            },
            "max_pages": {"type": "integer", "minimum": 1, "description": "A longer form is refused."},
            "fields": {
                **list_of(ref("field"), minItems=1, maxItems=3000),
                "description": "From top to bottom.",
            },
        },
        "id",
        "fields",
    )


def document(title: str, body: Json) -> Json:
    return {"$schema": DIALECT, "title": title, **body, "$defs": _definitions()}


def spec_schema() -> Json:
    return document("formkit spec", _spec())


def template_schema() -> Json:
    text, count = {"type": "string"}, {"type": "integer", "minimum": 1}
    cell = {"field": text, "kind": text, "box": ref("box"), "option": text, "numerals": list_of(text)}
    page = {
        "size": list_of(count, minItems=2, maxItems=2),
        "cells": list_of(record(cell, "field", "kind", "box")),
        "marks": list_of(record({"id": {"type": "integer"}, "box": ref("box")}, "id", "box")),
        "code": ref("box"),
        "stamped": list_of(ref("box")),
    }
    values = {"type": "object", "additionalProperties": text}
    batch = record({"first_copy": count, "copies": count, "values": values}, "first_copy", "copies", "values")
    wording = record({"label": text, "unit": text, "options": text}, "label", "unit", "options")
    run = {
        "id": text,
        "batches": list_of(batch),
        "wording": {"type": "object", "additionalProperties": wording},
    }
    template = {
        "format": {"const": TEMPLATE_FORMAT},
        "id": ref("name"),
        "dpi": {"type": "number", "exclusiveMinimum": 0},
        "fingerprint": text,
        "spec": _spec(),
        "runs": list_of(record(run, "id", "batches")),
        "pages": list_of(record(page, "size", "cells"), minItems=1),
    }
    return document("formkit template", record({**template, "edited": text, "key_pages": count}, *template))

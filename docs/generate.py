"""Writes what is made from the code: the schemas, the spec reference and the pictures of forms."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

import pypdfium2 as pdfium
from PIL import Image

from formkit import api
from formkit.adopt.adopt import fields_file_schema
from formkit.fields import field_types
from formkit.spec.examples import EXAMPLES
from formkit.spec.schema import COMMON_KEYS, QUESTION_KEYS, template_schema

ROOT = Path(__file__).parent.parent
PICTURES = ROOT / "docs" / "pictures"
BUILT_IN = {name: kind for name, kind in field_types().items() if kind.__module__.startswith("formkit.")}
PRINTED = {
    "shg-roster": {"block": "बोधगया"},
    "vaccination-register": {"district": "کامه"},
    "household-survey": {"district": "Kisumu"},
    "antenatal-register": {"facility": "Bodh Gaya"},
    "immunisation-tally": {"facility": "Bodh Gaya"},
    "cash-list": {"block": "बोधगया"},
}
WORDS = {"string": "text", "integer": "whole number", "boolean": "true or false", "array": "list"}


def resolved(rule: dict, schema: dict) -> dict:
    name = rule.get("$ref", "").rpartition("/")[2]
    if name in ("label", "numerals", "name"):
        return {"kind": name, "description": schema["$defs"][name].get("description", ""), **rule}
    return {**resolved(schema["$defs"][name], schema), **rule} if name else rule


def kind_of(rule: dict) -> str:
    if "kind" in rule:
        return rule["kind"]
    if "enum" in rule:
        return ", ".join(f"`{value}`" for value in rule["enum"])
    if "if" in rule:
        return f"{kind_of(rule['if'])}, or {kind_of(rule['else']) if 'type' in rule['else'] else 'label'}"
    types = rule["type"] if isinstance(rule["type"], list) else [rule["type"]]
    limits = f", {rule['minimum']} to {rule['maximum']:,}" if "maximum" in rule else ""
    return ", or ".join(WORDS.get(name, name) for name in types) + limits


def table(properties: dict, required: list, schema: dict) -> str:
    rules = {key: resolved(rule, schema) for key, rule in properties.items()}
    rows = [
        f"| `{key}`{' (required)' * (key in required)} | {kind_of(rule)} | {rule.get('description', '')} |"
        for key, rule in rules.items()
    ]
    return "\n".join(["| Key | Value | Meaning |", "|---|---|---|", *rows]) if rows else ""


def reference() -> str:
    schema = api.spec_schema()
    definitions = schema["$defs"]
    common = {"name": {"$ref": "name"}, "label": {"$ref": "label"}, **COMMON_KEYS}
    parts = [
        "# Spec reference",
        "Made from the schema by `python docs/generate.py`; `formkit schema` prints the schema itself.",
        "## The form",
        table(schema["properties"], schema["required"], schema),
        f"Numerals are a name or a list of names: {', '.join(definitions['numerals']['else']['examples'])}, "
        "or a script that you trained.",
        "## Every field",
        "Each has a `type`. One that yields values needs a `name`, which is also its label by default.",
        table(common, [], schema),
        "## Every question",
        "A question is a field with one value. [Rules](rules.md) explains these keys.",
        table(QUESTION_KEYS, [], schema),
        "## Field types",
    ]
    for name, kind in BUILT_IN.items():
        own = table(kind.properties, list(kind.required), schema)
        parts += [f"### {name}", definitions[f"{name}-field"]["description"], own]
    return "\n\n".join(filter(None, parts)) + "\n"


def texts() -> dict[Path, str]:
    schemas = {"spec": api.spec_schema(), "template": template_schema(), "fields": fields_file_schema()}
    files = {
        ROOT / "schemas" / f"{n}.schema.json": json.dumps(s, indent=2) + "\n" for n, s in schemas.items()
    }
    return {**files, ROOT / "docs" / "spec-reference.md": reference()}


def pages(spec: api.Spec, values: dict[str, str], dpi: int) -> list[Image.Image]:
    with TemporaryDirectory() as folder:
        pdf = api.build(spec, Path(folder), values=[values], run="docs").pdf.read_bytes()
    return [page.render(scale=dpi / 72, grayscale=True).to_pil() for page in pdfium.PdfDocument(pdf)]


def save(picture: Image.Image, name: str) -> None:
    picture.convert("L").quantize(16).save(PICTURES / f"{name}.png", optimize=True, bits=4)


def picture_examples() -> None:
    for name in api.example_names():
        spec, values = api.load_spec(EXAMPLES / f"{name}.json"), PRINTED.get(name, {})
        if name == "attendance":
            values = api.read_batch(EXAMPLES / "attendance.pupils.csv", spec).values[0]
        for number, page in enumerate(pages(spec, values, 90), 1):
            save(page, f"example-{name}-{number}")


def picture_field_types() -> None:
    dpi = 100
    for name, kind in BUILT_IN.items():
        if not kind.example:
            continue
        fields = [{"type": name, "name": "example", **kind.example}, {"type": "checkbox", "name": "last"}]
        spec = api.parse_spec({"id": "example", "title": "Example", "fields": fields})
        layout = api.lay_out(spec)
        boxes = [region.box for region in layout.regions if region.source.startswith("$.fields[0]")]
        page = layout.template.pages[0]
        boxes = boxes or [page.marks[0].box, page.code]
        (picture,) = pages(spec, {"example": "Kisumu"} if name == "qr" else {}, dpi)
        top, bottom = (y * dpi / layout.template.dpi for y in (boxes[0][1], boxes[-1][1] + boxes[-1][3]))
        save(picture.crop((44, round(top) - 6, picture.width - 44, round(bottom) + 6)), f"field-{name}")


if __name__ == "__main__":
    for path, text in texts().items():
        path.write_text(text, "utf-8", newline="\n")
    PICTURES.mkdir(exist_ok=True)
    picture_examples()
    picture_field_types()

"""The schemas of keys that the form and several field types share."""

from formkit.files import Json

MARK_SHAPES = ("tick", "cross", "fill", "ring", "dash", "slash", "letter", "dot")
MARKS: Json = {
    "type": "object",
    "properties": {shape: {"enum": ["yes", "no"]} for shape in MARK_SHAPES},
    "additionalProperties": False,
    "title": "What marks mean",
    "description": "Whether each shape in a box means yes or no. The paper says the same.",
}
WRITING: Json = {
    "enum": ["boxes", "free"],
    "title": "How numbers are written",
    "description": "One digit to a box, or freely in one open cell. By default in boxes.",
}
PICTURE_FILE: Json = {
    "type": "string",
    "minLength": 1,
    "contentMediaType": "image/*",
    "title": "Picture",
    "description": "A PNG or JPEG file, relative to the spec.",
}


def millimetres(title: str, description: str, least: float, most: float) -> Json:
    return {"type": "number", "minimum": least, "maximum": most, "title": title, "description": description}

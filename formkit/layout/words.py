"""The words that a field gets from the rest of its form: skips, the name of its key, a note given before."""

from collections.abc import Mapping

from formkit.drawing.phrases import phrase
from formkit.fields import Field, Question, Room
from formkit.fields.nesting import walk
from formkit.fields.room import Words
from formkit.layout.code_keys import Key
from formkit.rules.skip_notes import skips_of
from formkit.spec.model import Spec

LONG_HINT = 90
"""Characters. On a dense form a longer hint is printed once, and later questions point to it."""


def words_of(spec: Spec, keys: Mapping[Question, Key]) -> dict[Field, Words]:
    fields, style = [field for _, field in walk(spec.children)], spec.style
    skips = skips_of(spec, {field: field.number for field in fields if field.number})
    first_with: dict[str, Field] = {}
    every = {}
    for field in fields:
        words = field.words(Room(0))
        if skip := skips.get(field):
            words = words._replace(before=field.settings.get("skip_note", skip.before), after=skip.after)
        if isinstance(field, Question) and field in keys:
            words = words._replace(key=phrase("from_key", style.languages, keys[field].name))
        is_long = style.dense and field.number and len(style.first_wording(words.hint)) > LONG_HINT
        if is_long and (first := first_with.setdefault(repr(words.hint), field)) is not field:
            words = words._replace(hint=phrase("see_note", style.languages, first.shown_number))
        every[field] = words
    return every

"""Text against HarfBuzz's own glyphs. Shaped text cannot be extracted from a PDF, so glyphs are compared."""

from pathlib import Path

import numpy as np
import pypdfium2 as pdfium
import pytest
import uharfbuzz as hb
from reportlab import __file__ as reportlab_file

from formkit.api import SpecError, build, lay_out, parse_spec
from formkit.drawing.phrases import PHRASES
from formkit.drawing.shapes import TextLine
from formkit.drawing.style import Style
from formkit.drawing.text import bundled_fonts

LATIN, DEVANAGARI, ARABIC = bundled_fonts()


def font_of(family):
    return hb.Font(hb.Face(Path(family).read_bytes()))


def harfbuzz(text, family, direction="ltr", language="en"):
    buffer = hb.Buffer()
    buffer.add_str(text)
    buffer.direction, buffer.language = direction, language
    buffer.guess_segment_properties()
    hb.shape(font_of(family), buffer)
    return [(family, info.codepoint) for info in buffer.glyph_infos]


def lines_of(text, language, width=1000, numerals="latin"):
    drawing = Style((language,), language in ("ps", "ur"), (numerals,), "fill").text(text, width)
    return [shape for shape, _, _ in drawing.shapes() if isinstance(shape, TextLine)]


def printed(text, language, **options):
    """The glyphs from left to right, without the spaces."""
    (line,) = lines_of(text, language, **options)
    spaces = {harfbuzz(" ", family)[0] for family in (LATIN, DEVANAGARI, ARABIC)}
    return [(glyph.font, glyph.number) for glyph in line.glyphs if (glyph.font, glyph.number) not in spaces]


def unshaped(text, family):
    return [(family, font_of(family).get_nominal_glyph(ord(char))) for char in text]


@pytest.mark.parametrize("word", ["क्षेत्र", "स्वास्थ्य", "गर्भवती", "किश्त", "श्रद्धा"])
def test_hindi_conjuncts(word):
    assert printed(word, "hi") == harfbuzz(word, DEVANAGARI, language="hi") != unshaped(word, DEVANAGARI)


@pytest.mark.parametrize("word", ["پښتو", "ټولنه", "ځوان", "کورنۍ", "نېټه", "لګښت"])
def test_pashto_letters_join(word):
    assert printed(word, "ps") == harfbuzz(word, ARABIC, "rtl", "ps") != unshaped(word[::-1], ARABIC)


@pytest.mark.parametrize(
    ("text", "left_to_right"),
    [
        ("عمر 18 کاله", ["کاله", "18", "عمر"]),
        ("د BCG vaccine نېټه", ["نېټه", "BCG", "vaccine", "د"]),
        ("BCG واکسین", ["واکسین", "BCG"]),
        ("وزن 12.5 کیلو", ["کیلو", "12.5", "وزن"]),
    ],
)
def test_latin_words_and_numbers_keep_their_order_in_right_to_left_text(text, left_to_right):
    runs = [harfbuzz(w, LATIN) if w.isascii() else harfbuzz(w, ARABIC, "rtl", "ps") for w in left_to_right]
    assert printed(text, "ps") == [glyph for run in runs for glyph in run]


def test_persian_numbers_run_left_to_right_and_brackets_are_mirrored():
    number, word = harfbuzz("۱۸", ARABIC), harfbuzz("عمر", ARABIC, "rtl", "ps")
    assert printed("عمر (۱۸)", "ps") == harfbuzz("(", LATIN) + number + harfbuzz(")", LATIN) + word


def test_urdu_digits_get_their_own_shapes():
    assert (
        printed("۴۷", "en", numerals="urdu") == harfbuzz("۴۷", ARABIC, language="ur") != printed("۴۷", "ps")
    )


def test_right_to_left_text_wraps_in_reading_order():
    assert [line.text for line in lines_of("لومړی دویم", "ps", width=5)] == ["لومړی", "دویم"]


@pytest.mark.parametrize("language", PHRASES)
def test_the_built_in_phrases_need_no_other_font(language):
    for wording in PHRASES[language].values():
        assert all(glyph for _, glyph in printed(wording, language))


def test_a_font_named_in_the_spec_supplies_a_missing_character(tmp_path):
    vera = str(tmp_path.joinpath(reportlab_file).parent / "fonts" / "Vera.ttf")
    data = {"id": "f", "fields": [{"type": "checkbox", "name": "a", "label": "∞"}]}
    with pytest.raises(SpecError, match=r"U\+0C95 \(KANNADA LETTER KA\)"):
        lay_out(parse_spec({**data, "title": "ಕ"}))
    (page,) = lay_out(parse_spec({**data, "fonts": [vera]})).drawings
    assert vera in {
        g.font for shape, _, _ in page.shapes() if isinstance(shape, TextLine) for g in shape.glyphs
    }


@pytest.mark.parametrize(
    "text", ["Children ≤ 5 years", "≥ ≠ ≈ ± × ÷ ° µ ½ ‰ ₹ ؋", "→ ← ⇒ ✓ ✔ ✗ ☐ ☑ ● ★ ♀ ♂ ①", "শিশু"]
)
def test_common_signs_print(text):
    assert all(glyph for _, glyph in printed(text, "en"))
    assert lines_of(text, "en")[0].text == text


def test_the_pdf_shows_the_glyphs_where_they_were_set(tmp_path):
    spec = parse_spec({"id": "f", "title": "स्वास्थ्य", "fields": [{"type": "checkbox", "name": "a"}]})
    shapes = lay_out(spec).drawings[0].shapes()
    line, x, y = next(found for found in shapes if getattr(found[0], "text", "") == "स्वास्थ्य")
    page = pdfium.PdfDocument(build(spec, tmp_path).pdf.read_bytes())[0]
    dark = page.render(scale=254 / 72, grayscale=True).to_numpy().squeeze() < 128  # ten pixels a millimetre
    word = dark[round(10 * (y - line.size)) : round(10 * y), round(10 * x) :][
        :, : round(10 * line.width * line.size)
    ]
    assert np.mean(word, axis=1).max() > 0.75  # the headline that joins Devanagari letters
    assert word.mean() < 0.5

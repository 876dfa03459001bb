"""The few letters of Hindi and Arabic script that a report uses, since its reader may lack the fonts."""

from base64 import b64encode

import uharfbuzz as hb

from formkit.drawing.text import bundled_fonts, load_font

FIRST_BEYOND_LATIN = 0x0590


def embedded_fonts(text: str) -> list[str]:
    """Each in base 64."""
    letters = {ord(char) for char in set(text) if ord(char) >= FIRST_BEYOND_LATIN and char.isalnum()}
    everything = {ord(char) for char in set(text) if ord(char) >= FIRST_BEYOND_LATIN}
    fonts = []
    for path in bundled_fonts()[1:] if letters else ():
        face = load_font(path, 400).face
        if letters.intersection(face.unicodes):
            wanted = hb.SubsetInput()
            wanted.unicode_set.update(everything)
            fonts.append(b64encode(hb.subset(face, wanted).blob.data).decode())
    return fonts

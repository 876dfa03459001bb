"""Registers the kinds of cell that come with formkit, as a plug-in registers its own."""

from dataclasses import replace

from formkit.readings import BLANK, FILL, INK, MARK, NOT_A_DIGIT, VOID
from reader.recognition import framing
from reader.recognition.codes import read_codes
from reader.recognition.digits import read_digits
from reader.recognition.free_writing import read_free_writing
from reader.recognition.handwriting import read_writing
from reader.recognition.letters import CHARACTERS, read_letters
from reader.recognition.marks import read_marks
from reader.recognition.registry import CellKind, register_kind
from reader.simulation.free_hand import write_freely, write_in_letter_box
from reader.simulation.writer import Writer

DIGITS = tuple("1234567890")

DIGIT_BOX = CellKind(
    "digit",
    read_digits,
    symbols=(*DIGITS, BLANK, VOID, NOT_A_DIGIT),
    smallest=(5.5, 6.5),
    framing=framing.DIGIT,
    least_pixels=14,
    enough_pixels=34,
    editor="boxes",
    keys=DIGITS,
    write=Writer.write_in_digit_box,
)
register_kind(DIGIT_BOX)
register_kind(
    CellKind(
        "mark",
        read_marks,
        symbols=(BLANK, MARK, FILL),
        smallest=(3.5, 3.5),
        framing=framing.MARK,
        least_pixels=9,
        enough_pixels=15,
        editor="ticks",
        keys=(MARK,),
        write=Writer.write_mark,
        may_be_blacked_out=True,
    )
)
register_kind(
    replace(
        DIGIT_BOX,
        name="letter",
        read=read_letters,
        symbols=(*CHARACTERS, BLANK, VOID, NOT_A_DIGIT),
        keys=tuple(CHARACTERS),
        write=write_in_letter_box,
    )
)
for name in ("number", "word"):
    register_kind(
        CellKind(
            name,
            read_free_writing,
            smallest=(8, 5),
            least_pixels=16,
            enough_pixels=42,
            write=write_freely,
            follows_rules=True,
            kept_as_picture=name == "word",
        )
    )
register_kind(CellKind("image", read_writing, symbols=(BLANK, INK), smallest=(10, 6), kept_as_picture=True))
register_kind(CellKind("code", read_codes, smallest=(15, 10), write=Writer.stick_code, by_hand=False))

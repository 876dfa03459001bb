"""Why the reading of a cell cannot be trusted, whatever its odds."""

from formkit.reasons import Reason

CUT_OFF = Reason("cut_off", "it is cut off")
OUT_OF_PLACE = Reason(
    "out_of_place", "the printed box is not where it should be: the paper is torn, bent or covered"
)
COVERED = Reason("covered", "it is blotted or covered")
TOO_SMALL = Reason("too_small", "the picture is too small to be sure")
BLURRED = Reason("blurred", "the picture is too blurred to be sure")
BESIDE_DAMAGE = Reason("beside_damage", "the page is torn or covered right beside it")
PAGE_DAMAGED = Reason("page_damaged", "the page is damaged, and this part of it may be out of place")
RELABELLED = Reason(
    "relabelled",
    "its label or the title differs from the adopted form's; if this is another edition, adopt it too",
)
CODE_UNREADABLE = Reason("code_unreadable", "the QR code cannot be read")
STICKER_UNREADABLE = Reason("sticker_unreadable", "something is there that cannot be read as one barcode")
OTHER_NUMERALS = Reason("other_numerals", "it looks like {script} numerals, which the form does not expect")
PLACED_BY_HAND = Reason(
    "placed_by_hand", "the page was placed by hand, and its print does not confirm the place"
)
SPILLS = Reason("runs_over", "the writing runs over into the next cell")
RUBBED_OUT = Reason("rubbed_out", "it is much fainter than the rest of the page, and may be rubbed out")
TWO_LINES = Reason("two_lines", "there is more in it than one line of writing")
NUMERALS_UNREAD = Reason("numerals_unread", "{script} numerals are read in boxes only")

OF_THE_PICTURE = (CUT_OFF, OUT_OF_PLACE, COVERED, TOO_SMALL, BLURRED, BESIDE_DAMAGE, PAGE_DAMAGED, RELABELLED)
"""The doubts that stand whatever a cell turns out to hold."""

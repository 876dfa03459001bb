"""Why a value or a sheet needs a person, or what has become of it."""

from formkit.reasons import Reason

# Of one value.
UNSURE = Reason("unsure", "the reading is not sure")
ALWAYS = Reason("always", "the form asks for a check of it")
AWAITS_DOUBLE_ENTRY = Reason("awaits_double_entry", "it awaits double entry")
DISAGREE = Reason("disagree", "two people decided differently")
DISPUTED = Reason("disputed", "a spot check read it differently")
REOPENED = Reason("reopened", "the decision on it was reopened")
BOX_DISPUTED = Reason("box_disputed", "people read one of its boxes differently")
INK_CHANGED = Reason("ink_changed", "the ink has changed since it was checked")
OVERWRITTEN = Reason("overwritten", "it was pre-printed, and seems to have been changed by hand")
COPY_UNKNOWN = Reason("copy_unknown", "it may be pre-printed, and the copy is not known")
CHANGED = Reason("changed", "it differs between two pictures of this sheet")
VANISHED = Reason("vanished", "a later picture of this sheet lacks this entry")
REPEATED = Reason("repeated", "the same value stands elsewhere in the stack, where it should be unique")
PURGED = Reason("purged", "it was purged")
SHORTER = Reason("shorter", "it has fewer digits than the others in its column")
ADDED_LATER = Reason("added_later", "the field was added after this page was read; read its scan again")

# Of a page or a sheet.
VOIDED = Reason("voided", "a person voided this sheet")
MAY_BE_DUPLICATE = Reason("may_be_duplicate", "it may be a second picture of sheet {sheet}")
ONE_PAGE = Reason("one_page", "page {page} is")
SEVERAL_PAGES = Reason("several_pages", "pages {pages} are")
MISSING_UNNUMBERED = Reason(
    "missing_unnumbered",
    "{cause} missing: this page has no copy number, so a person must join it to the others",
)
MISSING_SHARED = Reason(
    "missing_shared", "{cause} missing: several sheets have copy number {copy}, so a person must join them"
)
MISSING_FROM_COPY = Reason("missing_from_copy", "{cause} missing from copy {copy}")
MISSING_LONE = Reason(
    "missing_lone",
    "{cause} missing: only one copy was printed, "
    "and it may have been photocopied, so a person must join the pages",
)
UNFILLED = Reason("unfilled", "nothing is written on it")
TO_SCAN_AGAIN = Reason("to_scan_again", "to be scanned again: {cause}")
SAME_SHEET = Reason("same_sheet", "it shows the same sheet as {file}, page {page}")
DISMISSED = Reason("dismissed", "a person said that it is not a form")
SHEET_PURGED = Reason("sheet_purged", "the sheet is purged")
ROW_PURGED = Reason("row_purged", "a row of the sheet is purged")

PAGES_MISSING = (MISSING_UNNUMBERED, MISSING_SHARED, MISSING_LONE, MISSING_FROM_COPY)

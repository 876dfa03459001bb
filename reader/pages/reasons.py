"""Why a file or a page was not read."""

from formkit.reasons import Reason

FILE_DAMAGED = Reason("file_damaged", "the file is damaged or cut short ({error}); copy or scan it again")
FILE_EMPTY = Reason("file_empty", "the file is empty; copy or scan it again")
FILE_CLOSED = Reason("file_closed", "the file cannot be opened: {error}")
FOLDER_CLOSED = Reason("folder_closed", "the folder cannot be opened: {error}")
FILE_TOO_LONG = Reason("file_too_long", "the file is over the limit of {most:,} pages; split it")
NOT_A_PICTURE = Reason("not_a_picture", "the file is not a picture or a PDF, or its start is damaged")
NOT_A_SCAN = Reason("not_a_scan", "it is a sound, a video or a contact card, and not a picture")
PICTURE_TOO_LARGE = Reason(
    "picture_too_large",
    "at {width} x {height} the picture is over the limit of {most} megapixels; scan it at 300 dpi",
)
PDF_LOCKED = Reason("pdf_locked", "the PDF is locked with a password; save a copy without one")
PDF_DAMAGED = Reason("pdf_damaged", "the PDF is damaged or cut short; copy or scan it again")
PAGE_TOO_LARGE = Reason(
    "page_too_large", "the page is over the limit of {most} megapixels; scan it at 300 dpi"
)
ARCHIVE_LOCKED = Reason("archive_locked", "the archive is locked with a password; unpack it first")
ARCHIVED_TOO_LARGE = Reason(
    "archived_too_large", "it is over the limit of {most} MB in an archive; unpack it first"
)
ARCHIVE_IN_ARCHIVE = Reason(
    "archive_in_archive", "it is an archive inside an archive; unpack the outer one first"
)
ARCHIVE_DAMAGED = Reason("archive_damaged", "the archive is damaged or cut short; copy it again")
ARCHIVE_TOO_FULL = Reason("archive_too_full", "the archive holds over {most:,} files; split it")
ARCHIVE_NAME_TWICE = Reason(
    "archive_name_twice", "two files in the archive have one name; unpack it and keep both"
)
ARCHIVE_EMPTY = Reason("archive_empty", "the archive holds no scans")

# The page was decoded, but not read.
NO_KNOWN_FORM = Reason(
    "no_known_form", "it is none of the forms given, or is too blurred or cut to recognise"
)
PRINT_ASTRAY = Reason(
    "print_astray", "its print is out of place: it is blurred, crumpled, cut or jammed; scan it again"
)
OTHER_VERSION = Reason(
    "other_version",
    "it was printed from version {version} of {form}; add the PDF of that version to the forms",
)
PAGE_TOO_SMALL = Reason("page_too_small", "at {width} x {height} the picture is too small; send a larger one")
TAKE_AGAIN = Reason("take_again", "{cause}; scan or photograph the page again")
READER_BROKE = Reason("reader_broke", "formkit broke on this page ({error}); please report it")
READER_CRASHED = Reason(
    "reader_crashed", "the reader crashed on this page, perhaps for lack of memory; scan it again"
)

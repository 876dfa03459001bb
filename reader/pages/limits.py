"""How large an input may be, and the error for one that cannot be decoded."""

MAX_PIXELS = 220_000_000
MAX_PAGES_IN_FILE = 20_000
MAX_ARCHIVE_FILES = 200_000
MAX_ARCHIVED_FILE_MB = 1024


class UnreadableError(Exception):
    """A file or page that cannot be decoded. Its message is a reason, and the rest of the stack is read."""

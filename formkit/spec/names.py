"""Which names can stand for a form, a field or a file on any system."""

import re

FORBIDDEN_IN_NAMES = r"""[\s\x00-\x1f/\\:*?"<>|\[\]=+@']|^[-.]|\.$"""
MAX_NAME = 64
WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)[0-9]", re.IGNORECASE)


def as_id(wish: str) -> str:
    return re.sub(FORBIDDEN_IN_NAMES, "_", wish[:MAX_NAME])


def is_device(file_name: str) -> bool:
    return bool(WINDOWS_DEVICES.fullmatch(file_name.partition(".")[0]))


def is_reserved(form_id: str) -> bool:
    """Whether ID.csv would be a device, or one of the results folder's own files."""
    return is_device(form_id) or form_id.casefold() in ("values", "pages")

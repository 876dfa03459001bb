"""What a double click on "Start formkit.exe" runs: the designer."""

import sys
import traceback
from pathlib import Path

FORMS = Path.home() / "formkit-forms"
"""Not in the program's folder, which an upgrade replaces, nor in Documents, which OneDrive may be syncing."""


def designer() -> bool:
    """Whether it ended well."""
    try:
        from formkit.cli import main

        print(f"Your forms and results are kept in {FORMS}.")
        sys.argv[1:] = ["design", *(sys.argv[1:] or [str(FORMS)])]  # a form may be dropped on the program
        main()
    except SystemExit as end:
        return not end.code
    except Exception:
        traceback.print_exc()
    return False


if __name__ == "__main__" and not designer():
    input("\nPress Enter to close this window.")  # or it would vanish before anyone has read the message
    sys.exit(1)

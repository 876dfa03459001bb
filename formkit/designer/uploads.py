"""Takes files from the page piece by piece, so that a scan may be of any size."""

import re
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain, count
from pathlib import Path
from tempfile import mkdtemp

from filelock import FileLock, Timeout

from formkit.errors import InputError
from formkit.spec.names import is_device

MAX_NAME, MAX_DEPTH = 100, 6
HIDDEN, IN_USE, DROPPED = ".formkit-", "in-use.lock", ".dropped"


class Uploads:
    """They wait in a hidden folder beside the forms, not in the computer's shared temporary one."""

    def __init__(self, beside: Path) -> None:
        self._beside = beside
        self._folder: Path | None = None
        self._paths: dict[str, Path] = {}
        self._folders: dict[str, Path] = {}
        self._held = ExitStack()
        self._sweep()

    def _sweep(self) -> None:
        """Closing the terminal's window leaves no time to tidy up, and these may hold people's data."""
        abandoned = list(self._beside.glob(f"{HIDDEN}*/{IN_USE}"))
        try:
            for path in abandoned:
                with FileLock(path, blocking=False):
                    pass
        except Timeout:
            return  # another designer is at work in this folder
        for folder in [lock.parent for lock in abandoned] + list(self._beside.glob(f"*-files/{DROPPED}")):
            shutil.rmtree(folder, ignore_errors=True)

    def scratch(self) -> Path:
        """A new folder that lasts until the designer stops."""
        if self._folder is None:
            self._folder = Path(mkdtemp(prefix=HIDDEN, dir=self._beside))
            self._held.enter_context(FileLock(self._folder / IN_USE, thread_local=False))
        return Path(mkdtemp(prefix="", dir=self._folder))

    def reserve(self, id: str, name: str) -> Path:
        """A place for a file that is on its way in, or out. `name` may have folders before it."""
        *folders, own = name.split("/")
        self._folders[id] = Path(*(_file_name(each) for each in folders[-MAX_DEPTH:] if each))
        self._paths[id] = self.scratch() / _file_name(own)
        return self._paths[id]

    def append(self, id: str, name: str, offset: int, piece: bytes) -> None:
        if offset == 0:
            self.reserve(id, name)
        with self.path(id).open("ab") as file:
            if file.tell() != offset:
                raise InputError(f"A part of {name} did not arrive. Choose the file again.")
            file.write(piece)

    def path(self, id: str) -> Path:
        if id not in self._paths:
            raise InputError("That file is no longer here. Choose it again.")
        return self._paths[id]

    def name(self, id: str) -> Path:
        """As the user has it, with the folders that were dropped."""
        own = self.path(id).name
        return self._folders[id] / own

    def move(self, id: str, target: Path) -> Path:
        """To `target`, or to a numbered name if that is taken."""
        source, numbered = self.path(id), (target.with_stem(f"{target.stem} ({n})") for n in count(2))
        free = next(path for path in chain([target], numbered) if not path.exists())
        free.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(source, free)
        self._paths.pop(id).parent.rmdir()
        return free

    @contextmanager
    def used_up(self, id: str) -> Iterator[Path]:
        """The file, which is then deleted. Messages about it give only its name."""
        path = self.path(id)
        try:
            yield path
        except InputError as error:
            raise InputError(str(error).replace(str(path), path.name)) from error
        finally:
            self._paths.pop(id, None)
            shutil.rmtree(path.parent, ignore_errors=True)

    def close(self) -> None:
        self._held.close()
        if self._folder:
            shutil.rmtree(self._folder, ignore_errors=True)


def _file_name(name: str) -> str:
    plain = re.sub(r'[\x00-\x1f/\\:*?"<>|]', "_", name).rstrip(". ") or "file"
    plain = plain.encode(errors="replace")[-2 * MAX_NAME :].decode(errors="ignore")[-MAX_NAME:]
    return f"_{plain}" if is_device(plain) else plain

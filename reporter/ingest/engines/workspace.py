"""A private temporary folder for unpacked files and for what the engine spills."""

import os
import shutil
import sys
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

PREFIX = "reporter-ingest-"
LOCK = "in-use"  # a file in the folder that its run keeps locked


@dataclass(frozen=True)
class Workspace:
    """The temporary folder of a run, which only its user can read."""

    folder: Path

    def new_path(self, suffix: str = "") -> Path:
        """Return a path in the folder that nothing uses yet."""
        return self.folder / f"{uuid.uuid4().hex}{suffix}"


@contextmanager
def workspace() -> Iterator[Workspace]:
    """Create a workspace, and remove it with all that it holds when the block ends."""
    _remove_abandoned()
    with tempfile.TemporaryDirectory(prefix=PREFIX) as name:
        folder = Path(name).resolve()
        with (folder / "new").open("w") as held:
            # Locked before it gets its name, so that no other run finds it unlocked.
            if _lock(held.fileno()):
                (folder / "new").rename(folder / LOCK)
            yield Workspace(folder)


def _remove_abandoned() -> None:
    """Remove what killed runs left. The system frees a process's lock however it dies."""
    for lock in Path(tempfile.gettempdir()).glob(f"{PREFIX}*/{LOCK}"):
        with suppress(OSError), lock.open("r+") as file:
            if _lock(file.fileno()) and lock.parent.lstat().st_uid == os.getuid():
                shutil.rmtree(lock.parent)


def _lock(descriptor: int) -> bool:
    """Try to lock an open file without waiting, and tell whether that worked."""
    if sys.platform == "win32":
        return False
    import fcntl

    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        return False
    return True

"""Puts the outputs in place so that a failure leaves the earlier report as it was.

Names and globs are relative to the report's folder, and may lead into a subfolder.
"""

import contextlib
import io
import os
import shutil
import signal
import stat
import threading
import time
import uuid
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path

from reporter.errors import InputError, UnfinishedError

_PARTIAL = ".reporter-partial"  # ends the name of a file that is not yet in place
_ABANDONED_AFTER_SECONDS = 3600
_STOP_SIGNALS = [
    number for number in signal.Signals if number.name in ("SIGINT", "SIGTERM", "SIGHUP")
]
_ONE_BUILD_AT_A_TIME = threading.Lock()


def existing_outputs(folder: Path, globs: Iterable[str]) -> list[Path]:
    """What lies in `folder` under names that match the globs, in the globs' order."""
    paths: list[Path] = []
    for glob in globs:
        paths += sorted(folder.glob(glob))
    return [path for path in dict.fromkeys(paths) if not path.name.endswith(_PARTIAL)]


def check_destination(folder: Path, globs: Collection[str], inputs: Iterable[Path]) -> None:
    """Refuses a folder in which files that match the globs cannot, or must not, be written."""
    for glob in globs:
        for parent in (folder / glob).parents:
            if parent.exists() and not parent.is_dir():
                raise InputError(f"{parent} is a file, but the report needs a folder. Change -o.")
    targets = existing_outputs(folder, globs)
    for target in targets:
        if target.is_dir():
            raise InputError(f"{target} is a folder, so it cannot be written. Change -o.")
    for source in inputs:
        for target in targets:
            if source.exists() and target.exists() and target.samefile(source):
                raise InputError(
                    f"{target} is an input, and an input is never overwritten. "
                    "Choose another folder with -o."
                )


def write_files(
    folder: Path,
    contents: Mapping[str, bytes | Path],
    *,
    private: bool = False,
    outdated: Iterable[Path] = (),
) -> None:
    """Writes all the files or none. A content is bytes, or a file to copy.

    Every file is on disk under a hidden name before any earlier file is replaced. `private` files
    are for their owner alone. The `outdated` files are removed as the new ones take their places.
    """
    targets = {folder / name: content for name, content in contents.items()}
    # Beside its target, since a subfolder may be on another disk, where renaming would fail.
    hidden = {
        path: path.with_name(f".{path.name}.{uuid.uuid4().hex}{_PARTIAL}") for path in targets
    }
    try:
        for parent in {folder, *(target.parent for target in targets)}:
            parent.mkdir(parents=True, exist_ok=True)
            _remove_abandoned(parent)
        for target, content in targets.items():
            _write_hidden(hidden[target], content, target, private=private)
        with _ONE_BUILD_AT_A_TIME, _uninterrupted():
            for path in outdated:
                path.unlink(missing_ok=True)
            for target, path in hidden.items():
                path.replace(target)
    except OSError as error:
        raise UnfinishedError(
            f"Could not write to {folder}: {error.strerror}. "
            "Make room or choose another folder with -o."
        ) from error
    finally:
        for path in hidden.values():
            with contextlib.suppress(OSError):
                path.unlink()


def _write_hidden(path: Path, content: bytes | Path, target: Path, *, private: bool) -> None:
    """Writes the file that will replace `target`. It never has wider permissions than that."""
    earlier = target.stat() if target.exists() else None
    opener = partial(os.open, mode=0o600 if private or earlier else 0o666)
    source = content.open("rb") if isinstance(content, Path) else io.BytesIO(content)
    with source, open(path, "xb", opener=opener) as file:
        shutil.copyfileobj(source, file)
        file.flush()
        os.fsync(file.fileno())
    if earlier:
        _copy_permissions(earlier, path, private=private)


def _copy_permissions(earlier: os.stat_result, path: Path, *, private: bool) -> None:
    mode = stat.S_IMODE(earlier.st_mode) & (stat.S_IRWXU if private else 0o777)
    try:
        if earlier.st_gid != path.stat().st_gid:
            os.chown(path, -1, earlier.st_gid)
    except PermissionError:
        # The file stays in our group, which gets no more than anyone had.
        what_anyone_had = (mode & stat.S_IRWXO) << 3
        mode &= ~stat.S_IRWXG | what_anyone_had
    with contextlib.suppress(PermissionError):  # some file systems have no permissions
        path.chmod(mode)


def _remove_abandoned(folder: Path) -> None:
    """Removes what a killed build left. A recent file may belong to a build that still runs."""
    for path in folder.glob(f".*{_PARTIAL}"):
        with contextlib.suppress(FileNotFoundError):
            if time.time() - path.stat().st_mtime > _ABANDONED_AFTER_SECONDS:
                path.unlink()


@contextlib.contextmanager
def _uninterrupted() -> Iterator[None]:
    """Holds Ctrl-C and a polite kill back, so that old and new files are never mixed."""
    held_signals: list[int] = []
    earlier_handlers = {}

    def hold(number: int, _frame: object) -> None:
        held_signals.append(number)

    with contextlib.suppress(ValueError):  # only the main thread gets signals
        for stop_signal in _STOP_SIGNALS:
            earlier_handlers[stop_signal] = signal.signal(stop_signal, hold)
    try:
        yield
    finally:
        for stop_signal, handler in earlier_handlers.items():
            signal.signal(stop_signal, handler)
        for number in held_signals:
            signal.raise_signal(number)

"""Puts the outputs in place so that a failure leaves the earlier report as it was."""

import contextlib
import io
import os
import shutil
import signal
import stat
import threading
import time
import uuid
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path

from reporter.errors import InputError, UnfinishedError

_PARTIAL = ".reporter-partial"
_ABANDONED_AFTER_SECONDS = 3600
_STOPS = ("SIGINT", "SIGTERM", "SIGHUP")
_ONE_BUILD_AT_A_TIME = threading.Lock()


def check_destination(folder: Path, names: Iterable[str], inputs: Iterable[Path]) -> None:
    for parent in (folder, *folder.parents):
        if parent.exists() and not parent.is_dir():
            raise InputError(f"{parent} is a file, but the report needs a folder. Change -o.")
    existing = [folder / name for name in names if (folder / name).exists()]
    for target in existing:
        if target.is_dir():
            raise InputError(f"{target} is a folder, so it cannot be written. Change -o.")
    for source in inputs if existing else ():
        for target in existing:
            if source.exists() and target.samefile(source):
                raise InputError(
                    f"{target} is an input, and an input is never overwritten. "
                    "Choose another folder with -o."
                )


def write_files(
    folder: Path, contents: Mapping[str, bytes | Path], *, private: bool = False
) -> None:
    """Every file is on disk under a hidden name before any earlier one is replaced."""
    hidden = {name: folder / f".{name}.{uuid.uuid4().hex}{_PARTIAL}" for name in contents}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        _remove_abandoned(folder)
        for name, content in contents.items():
            _write_like(folder / name, hidden[name], content, private=private)
        with _ONE_BUILD_AT_A_TIME, _uninterrupted():
            for name, path in hidden.items():
                path.replace(folder / name)
    except OSError as error:
        raise UnfinishedError(
            f"Could not write to {folder}: {error.strerror}. "
            "Make room or choose another folder with -o."
        ) from error
    finally:
        for path in hidden.values():
            with contextlib.suppress(OSError):
                path.unlink()


def _write_like(target: Path, path: Path, content: bytes | Path, *, private: bool) -> None:
    """With the permissions of the file that it will replace, and never with wider ones."""
    earlier = target.stat() if target.exists() else None
    opener = partial(os.open, mode=0o600 if private or earlier else 0o666)
    source = content.open("rb") if isinstance(content, Path) else io.BytesIO(content)
    with source, open(path, "xb", opener=opener) as file:
        shutil.copyfileobj(source, file)
        file.flush()
        os.fsync(file.fileno())
    if earlier:
        mode = stat.S_IMODE(earlier.st_mode) & (stat.S_IRWXU if private else 0o777)
        try:
            if earlier.st_gid != path.stat().st_gid:
                os.chown(path, -1, earlier.st_gid)
        except PermissionError:
            mode &= ~stat.S_IRWXG | (mode & stat.S_IRWXO) << 3  # our group gets what anyone had
        with contextlib.suppress(PermissionError):  # some file systems have no permissions
            path.chmod(mode)


def _remove_abandoned(folder: Path) -> None:
    """What a killed build left. A recent file may belong to a build that is still running."""
    for path in folder.glob(f".*{_PARTIAL}"):
        with contextlib.suppress(FileNotFoundError):
            if time.time() - path.stat().st_mtime > _ABANDONED_AFTER_SECONDS:
                path.unlink()


@contextlib.contextmanager
def _uninterrupted() -> Iterator[None]:
    """Holds Ctrl-C and a polite kill back, so that old and new files are never mixed."""
    held: list[int] = []
    earlier = {}
    with contextlib.suppress(ValueError):  # only the main thread gets signals
        for number in (one for one in signal.Signals if one.name in _STOPS):
            earlier[number] = signal.signal(number, lambda caught, _: held.append(caught))
    try:
        yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)
        for caught in held:
            signal.raise_signal(caught)

"""Puts the outputs in place so that a failure leaves the earlier report as it was."""

import contextlib
import os
import signal
import time
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from reporter.errors import InputError, UnfinishedError

_PARTIAL = ".reporter-partial"
_ABANDONED_AFTER_SECONDS = 3600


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


def write_files(folder: Path, contents: Mapping[str, bytes]) -> None:
    """Every file is on disk under a hidden name before any earlier one is replaced."""
    partials = {name: folder / f".{name}.{os.getpid()}{_PARTIAL}" for name in contents}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        _remove_abandoned(folder)
        for name, content in contents.items():
            with partials[name].open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
        with _uninterrupted():
            for name, partial in partials.items():
                partial.replace(folder / name)
    except OSError as error:
        raise UnfinishedError(
            f"Could not write to {folder}: {error.strerror}. "
            "Make room or choose another folder with -o."
        ) from error
    finally:
        for partial in partials.values():
            with contextlib.suppress(OSError):
                partial.unlink()


def _remove_abandoned(folder: Path) -> None:
    """What a killed build left. A recent file may belong to a build that is still running."""
    for partial in folder.glob(f".*{_PARTIAL}"):
        with contextlib.suppress(FileNotFoundError):
            if time.time() - partial.stat().st_mtime > _ABANDONED_AFTER_SECONDS:
                partial.unlink()


@contextlib.contextmanager
def _uninterrupted() -> Iterator[None]:
    """Holds Ctrl-C and a polite kill back, so that old and new files are never mixed."""
    held: list[int] = []
    earlier = {}
    with contextlib.suppress(ValueError):  # only the main thread gets signals
        for number in (signal.SIGINT, signal.SIGTERM):
            earlier[number] = signal.signal(number, lambda caught, _: held.append(caught))
    try:
        yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)
        for caught in held:
            signal.raise_signal(caught)

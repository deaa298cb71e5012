"""Computes each file's SHA-256, and makes sure that it is of the bytes that were counted."""

import hashlib
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from reporter.errors import InputError
from reporter.ingest.table import Origin

CHUNK_BYTES = 1 << 22


@contextmanager
def hashing(origins: Sequence[Origin]) -> Iterator[Future[dict[Origin, str]]]:
    """Hash the files in the background while the block runs, and refuse any that changes.

    Take the result inside the block, since hashing is given up when the block ends.
    """
    stop = threading.Event()

    def sha256(path: Path) -> str:
        digest = hashlib.sha256()
        with path.open("rb") as file:
            while not stop.is_set() and (chunk := file.read(CHUNK_BYTES)):
                digest.update(chunk)
        return digest.hexdigest()

    paths = {origin: origin.path for origin in origins if origin.path}
    before = {origin: _version(path) for origin, path in paths.items()}
    with ThreadPoolExecutor(1) as worker:
        try:
            yield worker.submit(lambda: {origin: sha256(path) for origin, path in paths.items()})
        finally:
            stop.set()
            # Also in place of another refusal, which may be about a line that was half written.
            for origin, path in paths.items():
                if _version(path) != before[origin]:
                    raise InputError(
                        f"{origin} changed while it was being read. Wait until it is written, "
                        "or give a copy of it."
                    )


def _version(path: Path) -> tuple[int, ...] | None:
    """Return what changes when a file is written or replaced, or None if it is gone."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns

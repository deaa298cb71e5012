"""Expands paths, folders and globs into the files and frames to read, and hashes the files."""

import glob
import hashlib
import os
import re
import shutil
import sys
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from reporter.errors import InputError
from reporter.ingest.wording import printable
from reporter.ingest.workspace import Workspace

DATA_SUFFIXES = frozenset(
    {".csv", ".tsv", ".tab", ".txt", ".json", ".jsonl", ".ndjson", ".gz", ".npy"}
    | {".parquet", ".pq", ".xlsx", ".xlsm", ".xls", ".ods"}
)
UNREADABLE_FOLDERS = {
    "_temporary": "is the output of a Spark job that has not finished. Run the job again",
    "_delta_log": "is a Delta table, whose files include old versions. Pass it as a Spark frame",
}
URL = re.compile(r"[a-z][a-z0-9+.-]+://", re.IGNORECASE)


@dataclass(eq=False)
class Origin:
    """A file, a frame or a cluster's URL."""

    name: str  # for the report: no folder above the input
    shown: str  # for messages: as the user spelt it
    path: Path | None = None
    frame: object = None
    url: str | None = None
    in_folder: bool = False
    is_truth: bool = False
    sha256: str | None = None


def expand(inputs: Sequence[object], skipped: list[str]) -> list[Origin]:
    """Each file once, however often the paths name it. `skipped` collects files left out."""
    origins: dict[object, Origin] = {}
    for number, item in enumerate(inputs, start=1):
        if isinstance(item, str | os.PathLike):
            for origin in _expand_path(os.fsdecode(item), skipped):
                origins.setdefault(origin.path or origin.shown, origin)
        else:
            name = f"frame {number}" if len(inputs) > 1 else "frame"
            origins[number] = Origin(name, name, frame=item)
    return list(origins.values())


def _expand_path(typed: str, skipped: list[str]) -> Iterator[Origin]:
    if typed == "-":
        yield Origin("standard input", "standard input")
    elif URL.match(typed):
        name = typed.split("?")[0].rstrip("/").rsplit("/", 1)[-1].rsplit("@", 1)[-1]
        yield Origin(printable(name), printable(typed), url=typed)
    else:
        for match in _matches(typed):
            # Links are kept, since a link's name may be what holds the budget.
            path = Path(os.path.abspath(match))  # noqa: PTH100
            if path.is_dir():
                yield from _expand_folder(path, Path(match), skipped)
            else:
                yield Origin(printable(path.name), printable(match), path)


def _matches(typed: str) -> list[str]:
    spelt = os.path.expanduser(typed)  # noqa: PTH111
    if os.path.exists(spelt):  # noqa: PTH110 (it takes any text, and "" is not ".")
        return [spelt]
    found = [] if "\0" in spelt else glob.glob(spelt, recursive=True)  # noqa: PTH207
    matches = sorted(match for match in found if not _is_bookkeeping(Path(match).name))
    if not matches:
        problem = "matches no file" if re.search(r"[*?]", typed) else "does not exist"
        raise InputError(f"{printable(typed) or 'An empty path'} {problem}. Check the path.")
    return matches


def _is_bookkeeping(name: str) -> bool:
    return name.startswith((".", "~$")) or (name.startswith("_") and "=" not in name)


def _expand_folder(folder: Path, typed: Path, skipped: list[str]) -> list[Origin]:
    def refuse(error: OSError) -> None:
        raise InputError(f"{printable(error.filename)} cannot be listed: {error.strerror}.")

    origins = []
    visited = set()
    for parent, folders, files in os.walk(folder, onerror=refuse, followlinks=True):
        visited.add(Path(parent).resolve())
        for marker in UNREADABLE_FOLDERS.keys() & folders:
            raise InputError(f"{printable(str(typed))} {UNREADABLE_FOLDERS[marker]}.")
        folders[:] = sorted(
            name
            for name in folders
            if not _is_bookkeeping(name) and Path(parent, name).resolve() not in visited
        )
        for file in sorted(files):
            path = Path(parent, file)
            shown = printable(str(typed / path.relative_to(folder)))
            is_data = path.suffix.lower() in DATA_SUFFIXES or file.startswith("part-")
            if is_data and not _is_bookkeeping(file):
                name = printable(path.relative_to(folder.parent).as_posix())
                origins.append(Origin(name, shown, path, in_folder=True))
            elif is_data or not _is_bookkeeping(file):
                skipped.append(shown)
    if not origins:
        raise InputError(
            f"{printable(str(typed))} holds no CSV, TSV, JSON, Parquet, Excel or .npy file. "
            "Name the file or the folder that has the results."
        )
    return origins


def make_rereadable(origin: Origin, space: Workspace) -> None:
    """Copies standard input and pipes, which can be read only once, and checks access."""
    if origin.frame is not None or origin.url:
        return
    try:
        stream = origin.path.open("rb") if origin.path else None
    except OSError as error:
        raise InputError(f"{origin.shown} cannot be read: {error.strerror}.") from None
    if stream is None and (sys.stdin is None or sys.stdin.isatty()):
        raise InputError("Nothing is piped to standard input. Pipe a file to it, or name one.")
    try:
        if origin.path is None or not origin.path.is_file():
            origin.path = space.new_path()
            with origin.path.open("wb") as copy:
                shutil.copyfileobj(stream or sys.stdin.buffer, copy)
    finally:
        if stream:
            stream.close()


def hash_files(origins: Sequence[Origin], stop: threading.Event) -> None:
    for origin in origins:
        if origin.path:
            digest = hashlib.sha256()
            with origin.path.open("rb") as file:
                while chunk := file.read(1 << 22):
                    if stop.is_set():
                        return
                    digest.update(chunk)
            origin.sha256 = digest.hexdigest()

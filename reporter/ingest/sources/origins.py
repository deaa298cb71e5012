"""Expands paths, folders and globs into the files and frames to read."""

import glob
import os
import re
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

from reporter.errors import InputError
from reporter.ingest.engines.workspace import Workspace
from reporter.ingest.table import Origin
from reporter.ingest.wording import printable

DATA_SUFFIXES = frozenset(
    {".csv", ".tsv", ".tab", ".txt", ".json", ".jsonl", ".ndjson", ".gz", ".npy"}
    | {".parquet", ".pq", ".xlsx", ".xlsm", ".xls", ".ods"}
)
# What is wrong with a folder, by the name of the subfolder that shows it.
UNREADABLE_FOLDERS = {
    "_temporary": "is output of a Spark job that has not finished. Run the job again",
    "_delta_log": "is or lies in a Delta table, whose files include old versions. In Python, pass "
    'spark.read.format("delta").load(PATH) in its place',
}
STANDARD_INPUT = "standard input"
URL = re.compile(r"[a-z][a-z0-9+.-]+://", re.IGNORECASE)


def find_origins(inputs: Sequence[object], truth: object) -> tuple[list[Origin], list[str]]:
    """List the inputs followed by the truth, and the files in their folders that were left out."""
    truths, skipped = expand(_as_sequence(truth), is_truth=True)
    releases, also_skipped = expand(inputs)
    # A folder or a glob may take in the truth as well. Named outright, it is meant.
    true_paths = {origin.path for origin in truths} - {None}
    releases = [origin for origin in releases if origin.path not in true_paths] or releases
    if not releases:
        raise InputError(
            "No input is given. Name a file, a folder or a frame, or give --config with [[tables]]."
        )
    if sum(str(origin) == STANDARD_INPUT for origin in releases + truths) > 1:
        raise InputError("Standard input can hold the release or the truth, but not both.")
    return releases + truths, skipped + also_skipped


def _as_sequence(truth: object) -> Sequence[object]:
    if truth is None:
        return []
    if isinstance(truth, list | tuple):
        return truth
    return [truth]


def expand(inputs: Sequence[object], *, is_truth: bool = False) -> tuple[list[Origin], list[str]]:
    """List each file or frame once, however often it is named, and the files left out."""
    origins: dict[object, Origin] = {}
    skipped = []
    for number, item in enumerate(inputs, start=1):
        if not isinstance(item, str | os.PathLike):
            name = "truth frame" if is_truth else "frame"
            if len(inputs) > 1:
                name += f" {number}"
            origins[number] = Origin(name, name, frame=item)
            continue
        for origin in _expand_path(os.fsdecode(item)):
            if _is_data(origin):
                origins.setdefault(origin.path or str(origin), origin)
            else:
                skipped.append(str(origin))
    return [replace(origin, is_truth=is_truth) for origin in origins.values()], skipped


def _expand_path(typed: str) -> Iterator[Origin]:
    if typed == "-":
        yield Origin(STANDARD_INPUT, STANDARD_INPUT)
    elif URL.match(typed):
        name = typed.split("?")[0].rstrip("/").rsplit("/", 1)[-1].rsplit("@", 1)[-1]
        yield Origin(printable(name), printable(typed), url=typed)
    else:
        for match in _matches(typed):
            # Links are kept, since a link's name may be what holds the budget.
            path = Path(os.path.abspath(match))  # noqa: PTH100
            _refuse_part_of_unreadable_folder(path, match)
            if path.is_dir():
                yield from _expand_folder(path, Path(match))
            else:
                yield Origin(printable(path.name), printable(match), path)


def _refuse_part_of_unreadable_folder(path: Path, typed: str) -> None:
    """Look in the folders above a part, since a glob reaches it without passing through them."""
    inside = path.resolve()
    while "=" in inside.name or inside.name.startswith("part-") or inside.suffix == ".parquet":
        inside = inside.parent
        for marker, problem in UNREADABLE_FOLDERS.items():
            if (inside / marker).is_dir():
                raise InputError(f"{printable(typed)} {problem}.")


def _matches(typed: str) -> list[str]:
    """Return a path if it exists, and otherwise what it matches as a glob."""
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
    """Spot a hidden file, Excel's lock, or a marker of Spark's such as _SUCCESS."""
    return name.startswith((".", "~$")) or (name.startswith("_") and "=" not in name)


def _has_data_name(name: str) -> bool:
    return Path(name).suffix.lower() in DATA_SUFFIXES or name.startswith("part-")


def _is_data(origin: Origin) -> bool:
    """Tell whether to read a file. What the user names outright is always read."""
    if not origin.in_folder or origin.path is None:
        return True
    return _has_data_name(origin.path.name) and not _is_bookkeeping(origin.path.name)


def _expand_folder(folder: Path, typed: Path) -> list[Origin]:
    """List the files in and below a folder. `typed` is its path as the user spelt it."""

    def refuse(error: OSError) -> None:
        raise InputError(f"{printable(error.filename)} cannot be listed: {error.strerror}.")

    origins = []
    visited = set()
    for parent, folders, files in os.walk(folder, onerror=refuse, followlinks=True):
        visited.add(Path(parent).resolve())
        if markers := UNREADABLE_FOLDERS.keys() & {*folders, folder.name}:
            raise InputError(f"{printable(str(typed))} {UNREADABLE_FOLDERS[min(markers)]}.")
        # This steers the walk, and keeps a link from leading it in circles.
        folders[:] = sorted(
            name
            for name in folders
            if not _is_bookkeeping(name) and Path(parent, name).resolve() not in visited
        )
        for file in sorted(files):
            if _has_data_name(file) or not _is_bookkeeping(file):
                path = Path(parent, file)
                name = printable(path.relative_to(folder.parent).as_posix())
                spelt = printable(str(typed / path.relative_to(folder)))
                origins.append(Origin(name, spelt, path, in_folder=True))
    if not any(map(_is_data, origins)):
        raise InputError(
            f"{printable(str(typed))} holds no CSV, TSV, JSON, Parquet, Excel or .npy file. "
            "Name the file or the folder that has the results."
        )
    return origins


def rereadable(origin: Origin, workspace: Workspace) -> Origin:
    """Check that a file can be read, and copy it if only once, as with standard input or a pipe."""
    if origin.frame is not None or origin.url:
        return origin
    if origin.path is None and (sys.stdin is None or sys.stdin.isatty()):
        raise InputError("Nothing is piped to standard input. Pipe a file to it, or name one.")
    try:
        opened = origin.path.open("rb") if origin.path else nullcontext(sys.stdin.buffer)
    except OSError as error:
        raise InputError(f"{origin} cannot be read: {error.strerror}.") from None
    with opened as stream:
        if origin.path and origin.path.is_file():
            return origin
        path = workspace.new_path()
        with path.open("wb") as copy:
            shutil.copyfileobj(stream, copy)
    return replace(origin, path=path)

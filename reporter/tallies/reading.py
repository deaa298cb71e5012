"""The account of how an input was read, shown by `reporter inspect` and in the audit record.

It goes into reports, so it never holds a query's name, an answer or a folder above the input.
"""

from dataclasses import dataclass
from typing import Literal

Shape = Literal["answers", "errors", "release", "truth", "wide", "dpbench"]


@dataclass(frozen=True)
class Source:
    """One file or frame."""

    name: str
    sha256: str | None  # None for frames and for files that only a cluster can reach
    rows: int | None
    is_truth: bool = False
    is_map: bool = False  # it gives the keys of a total


@dataclass(frozen=True)
class ColumnUse:
    name: str
    role: str  # a role's name, or "key", "by", "ignored", "row_number", "unused", ...


@dataclass(frozen=True)
class Inference:
    """Something that nobody stated: ("delimiter", "semicolon", "the file's content")."""

    subject: str
    value: str
    origin: str


@dataclass(frozen=True)
class Layout:
    """How a group of sources that look alike was read."""

    sources: tuple[str, ...]
    format: str  # as people say it: "CSV (gzip)", "Parquet", "pandas frame"
    shape: Shape
    columns: tuple[ColumnUse, ...]
    inferences: tuple[Inference, ...]
    table: str | None = None


@dataclass(frozen=True)
class Mixture:
    """A setting whose trials fall into clearly different groups."""

    setting: int  # its index
    names: tuple[str, ...]  # of the unused columns that divide them, or "folder" or "file"


@dataclass(frozen=True)
class Reading:
    engine: Literal["DuckDB", "Spark"]
    layouts: tuple[Layout, ...]
    unused_columns: tuple[str, ...]  # had no role and no part in any figure
    near_miss_keys: int  # unmatched keys that would match but for case or spacing
    mixtures: tuple[Mixture, ...] = ()

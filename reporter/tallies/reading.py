"""The account of how an input was read, shown by `reporter inspect` and in the audit record.

It goes into reports, so it never holds a query's name, an answer or a folder above the input.
"""

from dataclasses import dataclass
from typing import Literal

# What the rows of an input hold.
Shape = Literal[
    "answers",  # a true and a noisy answer
    "errors",  # the errors of a trial, already computed
    "release",  # a noisy answer, to be joined to its truth
    "truth",  # a true answer, for a release
    "wide",  # a true answer, and a noisy one for each of several budgets
    "dpbench",  # errors, as DPBench writes them
]

MARGINS_LEFT_OUT = "margins of totals and shares"  # the subject of an inference


@dataclass(frozen=True)
class Source:
    """A file or a frame that was read, with what identifies its content."""

    name: str
    sha256: str | None  # None for frames and for files that only a cluster can reach
    rows: int | None
    is_truth: bool = False  # it holds the true counts of a release
    is_map: bool = False  # it gives the keys of a total


@dataclass(frozen=True)
class ColumnUse:
    """A column of an input, and what it was used for."""

    name: str
    role: str  # a role's name, or "key", "by", "ignored", "row_number", "unused", ...


@dataclass(frozen=True)
class Inference:
    """Something about an input that nobody stated, and that was worked out from the input."""

    subject: str  # what was in question: "delimiter"
    value: str  # what it was taken to be: "semicolon"
    origin: str  # what showed that: "the file's content"


@dataclass(frozen=True)
class Layout:
    """How a group of sources that look alike was read."""

    sources: tuple[str, ...]  # their names
    format: str  # as people say it: "CSV (gzip)", "Parquet", "pandas frame"
    shape: Shape
    columns: tuple[ColumnUse, ...]
    inferences: tuple[Inference, ...]
    table: str | None = None  # the table of the release that they belong to, if it has a name


@dataclass(frozen=True)
class Mixture:
    """A setting whose trials fall into clearly different groups."""

    setting: int  # its index
    names: tuple[str, ...]  # of the unused columns that divide them, or "folder" or "file"


@dataclass(frozen=True)
class Reading:
    """How all the inputs of a report were read, and what seemed odd about them."""

    engine: Literal["DuckDB", "Spark"]
    layouts: tuple[Layout, ...]
    unused_columns: tuple[str, ...]  # had no role and no part in any figure
    near_miss_keys: int  # unmatched keys that would match but for case or spacing
    mixtures: tuple[Mixture, ...] = ()

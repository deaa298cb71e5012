"""From a release and its report to a copy that carries the guidance."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, get_args

from reporter.api.analyzing import Analysis, OnStep, PathName, quietly
from reporter.api.annotation_sources import GuideSource, ReportSource
from reporter.api.looking_up import sentence
from reporter.api.requests import as_list, user_path
from reporter.config.load import load_config
from reporter.errors import InputError
from reporter.ingest.annotate.columns import Described
from reporter.ingest.annotate.copy import Noting, noted_copy
from reporter.ingest.annotate.counts import Lookup
from reporter.ingest.annotate.output import Format, Note
from reporter.ingest.read import input_files
from reporter.language.numbers import per_hundred
from reporter.narrative.guide import RATINGS
from reporter.narrative.legend import UNTESTED, Legend, legend_of, margin_and_use, size_edges
from reporter.record.disclosure import PublicTable
from reporter.record.guide_file import PublicGuide, load_guide_or_report
from reporter.record.report import Report
from reporter.render.context import templates_for
from reporter.render.files import write_files
from reporter.render.templates import Templates

LEGEND_ENDING = ".legend.txt"  # follows the whole name of the copy
# The input options that `annotate` takes. Some add to the recorded ones, and some replace them.
_ADDING = ("ignore", "suppressed")
_REPLACING = ("sheet", "decimal", "delimiter", "encoding")


@dataclass(frozen=True)
class Annotated:
    """The result of `annotate`: the copy that it wrote, and what to tell the user."""

    path: Path
    rows: int
    uses: dict[str, int]  # how many values got each use
    summary: str  # the rows and uses in words
    notices: tuple[str, ...]  # what the copy discloses, and any doubt about its numbers
    legend: Path  # the text that explains `margin` and `use`, to publish with the copy


def annotate(
    release: object,
    report: PathName | Analysis,
    out: PathName,
    *,
    table: str | None = None,
    focus: Mapping[str, str | float] | None = None,
    on_step: OnStep = quietly,
    **reading: Any,
) -> Annotated:
    """Copy a release to `out`, a .csv or .parquet file, with a margin and a use for each count.

    `release` is a path, a glob, a frame or a list of those. `report` is a stored report, a
    guide.json or an analysis. `table` and `focus` choose among its settings where the rows do not.
    `reading` takes `ignore`, `suppressed`, `sheet`, `decimal`, `delimiter` and `encoding`.
    """
    inputs = as_list(release)
    path = user_path(out)
    if not inputs:
        raise InputError("No release is given. Name a file, a folder or a frame.")
    stored: Report | PublicGuide
    if isinstance(report, Analysis):
        stored = report.report
        report_name = "The analysis"
        report_paths = report.input_paths
    else:
        report_paths = (user_path(report),)
        stored = load_guide_or_report(report_paths[0])
        report_name = str(report)
    file_format = _check_output(path, inputs, report_paths)
    legend_path = path.with_name(path.name + LEGEND_ENDING)
    _refuse_input(legend_path, inputs, report_paths)
    if legend_path.is_dir():
        raise InputError(f"{legend_path} is a folder, so the legend cannot be written. Change -o.")

    source: GuideSource | ReportSource
    if isinstance(stored, PublicGuide):
        source = GuideSource(stored, report_name, table, focus or {})
    else:
        source = ReportSource(stored, report_name, table, focus or {})
    names = dict.fromkeys(public.table for public in source.tables)
    choices = [_with_reading(source.described(name), reading) for name in names]
    used: dict[int, PublicTable] = {}

    def note_for(lookup: Lookup) -> Note:
        if lookup.size is None:
            return Note()
        public = source.table_for(lookup)
        used[public.index] = public
        return Note(*margin_and_use(public, lookup.size, lookup.keys))

    noting = Noting(size_edges(source.tables), note_for, file_format)
    with noted_copy(inputs, choices, noting, on_step) as copy:
        legend = _legend_text(path.name, legend_of(source.release, list(used.values())))
        write_files(path.parent, {path.name: copy.path, legend_path.name: legend})

    uses = {use: copy.uses[use] for use in (*RATINGS, UNTESTED) if use in copy.uses}
    templates = templates_for(stored, "audit") if isinstance(stored, Report) else Templates({})
    ground = source.ground(list(used.values()))
    summary = templates.fill(
        "terminal/annotate.text",
        path=str(path),
        legend_path=str(legend_path),
        rows=copy.rows,
        uses=uses,
    )
    disclosed = templates.fill("terminal/disclosure.text", ground=ground, has_truth=copy.has_truth)
    notices = (*disclosed.splitlines(), *copy.notices)
    return Annotated(path, copy.rows, uses, summary.strip(), notices, legend_path)


def _legend_text(name: str, legend: Legend) -> bytes:
    text = Templates({}).fill(
        "terminal/legend.text",
        file_name=name,
        legend=legend,
        covered=per_hundred(legend.coverage, legend.coverage, 6),
        cautions=[sentence(case) for case in legend.cautions],
    )
    return (text.strip() + "\n").encode(errors="replace")


def _refuse_input(path: Path, inputs: Sequence[object], report_paths: Sequence[Path]) -> None:
    if not path.exists():
        return
    for source in (*input_files(inputs), *report_paths):
        if source.exists() and path.samefile(source):
            raise InputError(f"{path} is an input, and an input is never overwritten. Change -o.")


def _check_output(path: Path, inputs: Sequence[object], report_paths: Sequence[Path]) -> Format:
    """Refuses a path that cannot or must not be written. Gives the format that its ending names."""
    _refuse_input(path, inputs, report_paths)
    formats: dict[str, Format] = {f".{name}": name for name in get_args(Format)}
    if path.suffix.lower() not in formats:
        raise InputError(f"{path}: its ending names no format. End -o with .csv or .parquet.")
    if path.is_dir() or any(parent.is_file() for parent in path.parents):
        raise InputError(f"{path} is a folder, or lies below a file. Change -o.")
    folders = [user_path(item) for item in inputs if isinstance(item, str | Path)]
    for folder in folders:
        if path.resolve().is_relative_to(folder.resolve()):
            raise InputError(f"{path} would become a part of the release {folder}. Change -o.")
    return formats[path.suffix.lower()]


def _with_reading(described: Described, reading: Mapping[str, Any]) -> Described:
    """How to read a table: as it was recorded, but for the options in `reading`."""
    unknown = reading.keys() - {*_ADDING, *_REPLACING}
    if unknown:
        known = ", ".join(("table", "focus", *_ADDING, *_REPLACING))
        raise InputError(f"annotate has no option {min(unknown)!r}. Use one of: {known}.")
    recorded = described.options
    given = load_config(None, {"input": reading}).input
    changes = {name: getattr(recorded, name) + getattr(given, name) for name in _ADDING}
    changes |= {name: getattr(given, name) or getattr(recorded, name) for name in _REPLACING}
    changes["decimal"] = given.decimal
    return replace(described, options=recorded.model_copy(update=changes))

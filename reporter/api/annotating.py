"""From a release and its report to a copy that carries the guidance."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

from reporter import steps
from reporter.analysis.figures.setting import Setting, grouped
from reporter.analysis.matching import Matcher
from reporter.api.analyzing import Analysis, OnStep, PathName, quietly
from reporter.api.requests import as_list
from reporter.config.load import load_config
from reporter.errors import InputError
from reporter.ingest.annotate.columns import Described
from reporter.ingest.annotate.copy import Noting, noted_copy
from reporter.ingest.annotate.counts import Lookup
from reporter.ingest.annotate.output import Format, Note
from reporter.ingest.read import input_files
from reporter.narrative.guide import RATINGS
from reporter.narrative.margins import Band, band_of, bands_of, ground_of
from reporter.record.published import guided_settings, layouts_of, options_of
from reporter.record.report import Report
from reporter.record.storage import load_report
from reporter.render.context import templates_for
from reporter.render.files import write_files

UNTESTED = "untested"
_ADDING = ("ignore", "suppressed")
_REPLACING = ("sheet", "decimal", "delimiter", "encoding")


@dataclass(frozen=True)
class Annotated:
    """What `annotate` wrote."""

    path: Path
    rows: int
    uses: dict[str, int]  # how many values got each use
    summary: str
    notices: tuple[str, ...]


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

    `release` is a path, a glob, a frame or a list of those. `report` is a stored report or an
    analysis. `table` and `focus` choose among its settings where the rows do not. `reading` takes
    `ignore`, `suppressed`, `sheet`, `decimal`, `delimiter` and `encoding`.
    """
    inputs, path = as_list(release), Path(out).expanduser()
    if not inputs:
        raise InputError("No release is given. Name a file, a folder or a frame.")
    if isinstance(report, Analysis):
        stored, place, sources = report.report, "The analysis", report.input_paths
    else:
        source = Path(report).expanduser()
        stored, place, sources = load_report(source), str(report), (source,)
    kind = _check_output(path, inputs, sources)
    settings = guided_settings(stored, place, table, focus or {})
    tables = dict.fromkeys(one.table for one in settings)
    choices = [_described(stored, name, reading) for name in tables]
    notes = _Notes(stored, settings, focus or {})
    with noted_copy(inputs, choices, Noting(notes.edges, notes.of, kind), on_step) as copy:
        write_files(path.parent, {path.name: copy.path})
    uses = {use: copy.uses[use] for use in (*RATINGS, UNTESTED) if use in copy.uses}
    templates = templates_for(stored, "audit")
    ground = ground_of(notes.used, stored.options)
    summary = templates.fill("terminal/annotate.text", path=str(path), rows=copy.rows, uses=uses)
    notices = templates.fill("terminal/disclosure.text", ground=ground, has_truth=copy.has_truth)
    return Annotated(path, copy.rows, uses, summary.strip(), tuple(notices.splitlines()))


def _check_output(path: Path, inputs: Sequence[object], sources: Sequence[Path]) -> Format:
    kinds: dict[str, Format] = {f".{kind}": kind for kind in get_args(Format)}
    if path.exists() and any(
        s.exists() and path.samefile(s) for s in (*input_files(inputs), *sources)
    ):
        raise InputError(f"{path} is an input, and an input is never overwritten. Change -o.")
    if path.suffix.lower() not in kinds:
        raise InputError(f"{path}: its ending names no format. End -o with .csv or .parquet.")
    if path.is_dir() or any(parent.is_file() for parent in path.parents):
        raise InputError(f"{path} is a folder, or lies below a file. Change -o.")
    for folder in (Path(one).expanduser() for one in inputs if isinstance(one, str | Path)):
        if path.resolve().is_relative_to(folder.resolve()):
            raise InputError(f"{path} would become a part of the release {folder}. Change -o.")
    return kinds[path.suffix.lower()]


def _described(report: Report, table: str | None, reading: Mapping[str, Any]) -> Described:
    if unknown := reading.keys() - {*_ADDING, *_REPLACING}:
        known = ", ".join(("table", "focus", *_ADDING, *_REPLACING))
        raise InputError(f"annotate has no option {min(unknown)!r}. Use one of: {known}.")
    recorded, given = options_of(report, table), load_config(None, {"input": reading}).input
    changes = {name: getattr(recorded, name) + getattr(given, name) for name in _ADDING}
    changes |= {name: getattr(given, name) or getattr(recorded, name) for name in _REPLACING}
    by_count = any(s.sized_by_count for s in report.settings if s.table == table and not s.derived)
    return Described(
        table, recorded.model_copy(update=changes), layouts_of(report, table), by_count
    )


class _Notes:
    """Looks cells up, and remembers which settings that took."""

    def __init__(
        self, report: Report, settings: Sequence[Setting], focus: Mapping[str, object]
    ) -> None:
        self._report, self._focus = report, focus
        self._settings = grouped(settings, lambda one: (one.table, one.measure_column))
        self._matchers: dict[object, Matcher] = {}
        self._bands: dict[int, tuple[Band, ...]] = {}
        self.used: list[Setting] = []
        occupied = {step.step for one in settings for step in one.published_steps or ()}
        self.edges = sorted({steps.high_of(step - back) for step in occupied for back in (0, 1)})

    def of(self, lookup: Lookup) -> Note:
        if lookup.size is None:
            return Note()
        setting = self._setting(lookup)
        if id(setting) not in self._bands:
            self._bands[id(setting)] = bands_of(setting, self._report.options)
            self.used.append(setting)
        band = band_of(self._bands[id(setting)], lookup.size)
        if band is None:
            return Note(use=UNTESTED)
        return Note(band.margin.value if band.margin else None, band.rating)

    def _setting(self, lookup: Lookup) -> Setting:
        own = self._settings.get((lookup.table, lookup.measure))
        if not own:
            raise InputError("--focus leaves out one of its measures. Focus on the other fields.")
        key = lookup.table, lookup.measure, *lookup.fields
        if key not in self._matchers:
            formats = (layout.format for layout in self._report.reading.layouts)
            typed = not all(name.startswith(("CSV", "TSV")) for name in formats)
            self._matchers[key] = Matcher(
                own, list(lookup.fields), typed=typed, is_narrowed=bool(self._focus)
            )
        return self._matchers[key].find(lookup.fields)

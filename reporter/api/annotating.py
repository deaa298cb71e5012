"""From a release and its report to a copy that carries the guidance."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

from reporter import steps
from reporter.analysis.figures.setting import Setting, grouped
from reporter.analysis.matching import Matcher, may_be_same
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

UNTESTED = "untested"  # the use of a value whose size the report knows nothing about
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
    notices: tuple[str, ...]  # what the copy discloses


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
    inputs = as_list(release)
    path = Path(out).expanduser()
    if not inputs:
        raise InputError("No release is given. Name a file, a folder or a frame.")
    if isinstance(report, Analysis):
        stored = report.report
        report_name = "The analysis"
        report_paths = report.input_paths
    else:
        report_paths = (Path(report).expanduser(),)
        stored = load_report(report_paths[0])
        report_name = str(report)
    file_format = _check_output(path, inputs, report_paths)

    settings = guided_settings(stored, report_name, table, focus or {})
    tables = dict.fromkeys(setting.table for setting in settings)
    choices = [_describe_table(stored, name, reading) for name in tables]
    notes = _NoteFinder(stored, settings, is_narrowed=bool(focus))
    noting = Noting(_band_edges(settings), notes.note_for, file_format)
    with noted_copy(inputs, choices, noting, on_step) as copy:
        write_files(path.parent, {path.name: copy.path})

    uses = {use: copy.uses[use] for use in (*RATINGS, UNTESTED) if use in copy.uses}
    templates = templates_for(stored, "audit")
    ground = ground_of(notes.used_settings, stored.options)
    summary = templates.fill("terminal/annotate.text", path=str(path), rows=copy.rows, uses=uses)
    notices = templates.fill("terminal/disclosure.text", ground=ground, has_truth=copy.has_truth)
    return Annotated(path, copy.rows, uses, summary.strip(), (*notices.splitlines(), *copy.notices))


def _check_output(path: Path, inputs: Sequence[object], report_paths: Sequence[Path]) -> Format:
    """Refuses a path that cannot or must not be written. Gives the format that its ending names."""
    if path.exists():
        for source in (*input_files(inputs), *report_paths):
            if source.exists() and path.samefile(source):
                raise InputError(
                    f"{path} is an input, and an input is never overwritten. Change -o."
                )
    formats: dict[str, Format] = {f".{name}": name for name in get_args(Format)}
    if path.suffix.lower() not in formats:
        raise InputError(f"{path}: its ending names no format. End -o with .csv or .parquet.")
    if path.is_dir() or any(parent.is_file() for parent in path.parents):
        raise InputError(f"{path} is a folder, or lies below a file. Change -o.")
    folders = [Path(item).expanduser() for item in inputs if isinstance(item, str | Path)]
    for folder in folders:
        if path.resolve().is_relative_to(folder.resolve()):
            raise InputError(f"{path} would become a part of the release {folder}. Change -o.")
    return formats[path.suffix.lower()]


def _describe_table(report: Report, table: str | None, reading: Mapping[str, Any]) -> Described:
    """How to read a table of the report: as it was recorded, but for the options in `reading`."""
    unknown = reading.keys() - {*_ADDING, *_REPLACING}
    if unknown:
        known = ", ".join(("table", "focus", *_ADDING, *_REPLACING))
        raise InputError(f"annotate has no option {min(unknown)!r}. Use one of: {known}.")
    recorded = options_of(report, table)
    given = load_config(None, {"input": reading}).input
    changes = {name: getattr(recorded, name) + getattr(given, name) for name in _ADDING}
    changes |= {name: getattr(given, name) or getattr(recorded, name) for name in _REPLACING}
    changes["decimal"] = given.decimal
    settings = [setting for setting in report.settings if setting.table == table]
    sized_by_count = any(setting.sized_by_count and not setting.derived for setting in settings)
    keys = {weak.key for setting in settings for weak in setting.weak_subgroups or ()}
    options = recorded.model_copy(update=changes)
    layouts = layouts_of(report, table)
    return Described(table, options, layouts, sized_by_count, tuple(sorted(keys)), recorded.decimal)


def _band_edges(settings: Sequence[Setting]) -> list[float]:
    """The sizes at which a note may change: both edges of each step that holds published values."""
    edges = set()
    for setting in settings:
        for published in setting.published_steps or ():
            edges.add(steps.high_of(published.step - 1))
            edges.add(steps.high_of(published.step))
    return sorted(edges)


def _excepted_use(setting: Setting, keys: Mapping[str, str]) -> str | None:
    """The best use that a row can have if it is in a weak subgroup, or may be. Otherwise None."""
    subgroups = setting.weak_subgroups or ()
    if any(weak.key not in keys for weak in subgroups):
        return UNTESTED
    uses = {weak.use for weak in subgroups if may_be_same(weak.value, keys[weak.key])}
    if "unreliable" in uses:
        return "unreliable"
    return "rough" if uses else None


class _NoteFinder:
    """A look-up of the margin and use for a cell, which remembers the settings that it used."""

    def __init__(self, report: Report, settings: Sequence[Setting], *, is_narrowed: bool) -> None:
        self._report = report
        self._is_narrowed = is_narrowed  # whether --focus chose among the settings
        self._settings = grouped(settings, lambda setting: (setting.table, setting.measure_column))
        self._matchers: dict[object, Matcher] = {}
        self._bands: dict[int, tuple[Band, ...]] = {}  # by the id of a setting
        self.used_settings: list[Setting] = []

    def note_for(self, lookup: Lookup) -> Note:
        """The margin and the use of a cell, or an empty note if it holds no value."""
        if lookup.size is None:
            return Note()
        setting = self._setting_for(lookup)
        if id(setting) not in self._bands:
            self._bands[id(setting)] = bands_of(setting, self._report.options)
            self.used_settings.append(setting)
        band = band_of(self._bands[id(setting)], lookup.size)
        if band is None:
            return Note(use=UNTESTED)
        exception = _excepted_use(setting, lookup.keys)
        if exception:
            # The band's margin was counted mostly from other groups, and is not true of these.
            is_usable = band.rating in ("dependable", "rough")
            return Note(use=exception if is_usable else band.rating)
        return Note(band.margin.value if band.margin else None, band.rating)

    def _setting_for(self, lookup: Lookup) -> Setting:
        candidates = self._settings.get((lookup.table, lookup.measure))
        if not candidates:
            raise InputError("--focus leaves out one of its measures. Focus on the other fields.")
        key = (lookup.table, lookup.measure, *lookup.fields)
        if key not in self._matchers:
            formats = [layout.format for layout in self._report.reading.layouts]
            is_text = all(name.startswith(("CSV", "TSV")) for name in formats)
            self._matchers[key] = Matcher(
                candidates, list(lookup.fields), typed=not is_text, is_narrowed=self._is_narrowed
            )
        return self._matchers[key].find(lookup.fields)

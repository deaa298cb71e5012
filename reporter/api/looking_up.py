"""`reporter.lookup`: finds the table that is meant, in a guide or a report."""

from collections.abc import Sequence
from functools import cache
from os import PathLike
from typing import TYPE_CHECKING

from reporter.analysis.figures.identity import KEY_FIELDS
from reporter.analysis.filters import equals, field_named, has_value
from reporter.analysis.findings.focus import select_settings
from reporter.analysis.matching import only_setting
from reporter.api.requests import user_path
from reporter.errors import InputError
from reporter.ingest.vocabulary.roles import SETTING_FIELDS
from reporter.ingest.wording import argument, listed, nearest, quoted
from reporter.narrative.labels import Labels
from reporter.narrative.lookup import Lookup
from reporter.record.disclosure import PublicTable, disclosure_of
from reporter.record.guide_file import PublicGuide, load_guide_or_report
from reporter.record.published import Focus, guided_settings, no_guide_error
from reporter.record.report import Report
from reporter.render.templates import Templates

if TYPE_CHECKING:
    from reporter.api.analyzing import Analysis


def lookup(
    report: "str | PathLike[str] | Analysis | Report",
    *,
    table: str | None = None,
    focus: Focus | None = None,
) -> Lookup:
    """Ranges for published figures: `.count(420)`, `.gap(431, 420)` and `.total([420, 77])`.

    `report` is an analysis, or the path of a guide.json, report.json or report.pdf. Its own focus
    is used, as far as `table` and `focus` do not say otherwise.
    """
    if isinstance(report, str | PathLike):
        return lookup_in(load_guide_or_report(user_path(report)), str(report), table, focus or {})
    source = getattr(report, "report", report)
    if not isinstance(source, Report):
        raise InputError(
            f"lookup cannot read a {type(report).__name__}. "
            "Give an analysis, or the path of a guide.json, report.json or report.pdf."
        )
    return lookup_in(source, "The report", table, focus or {})


def lookup_in(source: PublicGuide | Report, place: str, table: str | None, focus: Focus) -> Lookup:
    """The lookup of one table of a guide or a report. `place` names that in messages."""
    if isinstance(source, PublicGuide):
        position = _position_in_guide(source, place, table, focus)
        chosen = source.release.tables[position]
        if chosen.typical_error is not None:
            raise no_guide_error(place, "from average errors")
        return Lookup(source.release, chosen, source.names[position], sentence)
    index = _setting_in_report(source, place, table, focus)
    release = disclosure_of(source, [index])
    if not release.tables:
        raise InputError(
            f"{place}: its totals and shares have no ranges, because their errors could give away "
            "a group that was left out. Add up the published counts with --total instead."
        )
    return Lookup(release, release.tables[0], _name_in_report(source, index), sentence)


def sentence(case: str, **numbers: str) -> str:
    """One sentence of an answer, from the built-in template."""
    return _templates().fill("lookup/sentence.text", case=case, **numbers).strip()


@cache
def _templates() -> Templates:
    return Templates({})


def _setting_in_report(report: Report, place: str, table: str | None, focus: Focus) -> int:
    guided_settings(report, place, None, {})  # refuses a report that has no guide at all
    settings = report.settings
    indices = [index for index, setting in enumerate(settings) if setting.guide is not None]
    if table is not None:
        names = [setting.table for setting in settings if setting.table]
        indices = [index for index in indices if settings[index].table == table]
        if not indices:
            raise InputError(
                f"--table: {place} has no table {quoted(table)}. {nearest(table, names)}"
            )
    selected = select_settings([settings[index] for index in indices], focus)
    indices = [indices[position] for position in selected]

    for name, value in report.options.focus.items():
        field = field_named(name, settings, "focus")
        indices = _preferring(indices, [i for i in indices if has_value(settings[i], field, value)])
    indices = _preferring(indices, [index for index in indices if not settings[index].derived])
    indices = _preferring(indices, [index for index in indices if settings[index].kind == "count"])
    indices = _preferring(indices, [report.focus])
    indices = _preferring(indices, report.release)
    model = settings[report.focus]
    for field in (*model.by, *KEY_FIELDS):
        wanted = model.value_of(field)
        alike = [index for index in indices if settings[index].value_of(field) == wanted]
        indices = _preferring(indices, alike)
    try:
        only_setting([settings[index] for index in indices])
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
    return indices[0]


def _preferring(candidates: list[int], preferred: Sequence[int]) -> list[int]:
    """The candidates that are preferred, or all of them if none is."""
    wanted = set(preferred)
    return [candidate for candidate in candidates if candidate in wanted] or candidates


def _name_in_report(report: Report, index: int) -> str:
    """What tells a setting from the others: its part, and the fields that vary within that."""
    setting = report.settings[index]
    names = [name for name in Labels(report.options, report.settings).part(setting) if name]
    rivals = [other for other in report.settings if other.part == setting.part]
    for field in (*SETTING_FIELDS, *setting.tuned):
        value = setting.value_of(field)
        if value is not None and any(other.value_of(field) != value for other in rivals):
            names.append(f"{field} {value if isinstance(value, str) else f'{value:.12g}'}")
    return ", ".join(names)


def _position_in_guide(guide: PublicGuide, place: str, table: str | None, focus: Focus) -> int:
    tables = guide.release.tables
    asked = list(focus.items())
    if table is not None:
        asked.insert(0, ("table", table))
    positions = list(range(len(tables)))
    for field, wanted in asked:
        values = {i: _fields_of(tables[i]).get(field) for i in positions}
        positions = [i for i in positions if equals(values[i], wanted)]
        if not positions:
            known = listed(quoted(value) for value in dict.fromkeys(values.values()) if value)
            remedy = f"It has {known}." if known else "Leave that out."
            raise InputError(f"{place} has no table with {field} {quoted(str(wanted))}. {remedy}")

    if guide.focus is not None:
        positions = _preferring(positions, [guide.focus])
    positions = _preferring(positions, [i for i in positions if not tables[i].derived])
    positions = _preferring(positions, [i for i in positions if tables[i].kind == "count"])
    if len(positions) > 1:
        raise InputError(f"{place}: {_how_to_choose([tables[i] for i in positions])}")
    return positions[0]


def _fields_of(table: PublicTable) -> dict[str, str | None]:
    return {"table": table.table, "measure": table.measure, "kind": table.kind, **table.by}


def _how_to_choose(tables: Sequence[PublicTable]) -> str:
    choices, flags = [], []
    for field in _fields_of(tables[0]):
        values = dict.fromkeys(_fields_of(table).get(field) for table in tables)
        known = [value for value in values if value]
        if len(values) > 1 and known:
            choices.append(f"{field} ({listed(known, 6)})")
            flags.append("--focus " + argument(f"{field}={known[0]}"))
    return (
        f"{len(tables):,} of its tables fit, which differ in {'; '.join(choices)}. "
        f"Choose one, as with {' '.join(flags)}."
    )

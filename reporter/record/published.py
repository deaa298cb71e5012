"""What a stored report says of the tables that were published: their settings and their columns."""

from collections.abc import Mapping

from reporter.analysis.figures.setting import Setting
from reporter.analysis.findings.focus import select_settings
from reporter.errors import InputError
from reporter.ingest.options import InputOptions
from reporter.ingest.wording import nearest, quoted
from reporter.record.report import Report
from reporter.tallies.reading import Layout


def guided_settings(
    report: Report, place: str, table: str | None, focus: Mapping[str, str | float]
) -> list[Setting]:
    """Not totals and shares: nobody published them, and they depend on the dropped groups."""
    settings = [one for one in report.settings if one.guide is not None and not one.derived]
    if not settings:
        has_answers = any(one.size_classes for one in report.settings)
        origin = "by an earlier release of reporter" if has_answers else "from a table of errors"
        raise InputError(
            f"{place} has no guide to counts of each size, because it was made {origin}. "
            "Build it again from true and noisy answers."
        )
    if table is not None:
        names = [one.table for one in settings if one.table]
        settings = [one for one in settings if one.table == table]
        if not settings:
            raise InputError(
                f"--table: {place} has no published table {quoted(table)}. {nearest(table, names)}"
            )
    return [settings[index] for index in select_settings(settings, focus)]


def options_of(report: Report, table: str | None) -> InputOptions:
    """With the measures that this table has, whichever option named them."""
    read = next((one for one in report.options.tables if one.name == table), report.options.input)
    own = (one for one in report.settings if one.table == table and not one.derived)
    measures = {one.measure_column: one.kind for one in own if one.measure_column}
    fields = read.model_dump(include=set(InputOptions.model_fields))
    return InputOptions.model_validate(fields | {"measure": measures})


def layouts_of(report: Report, table: str | None) -> tuple[Layout, ...]:
    own = (layout for layout in report.reading.layouts if layout.table == table)
    return tuple(layout for layout in own if layout.shape not in ("truth", "errors", "dpbench"))
